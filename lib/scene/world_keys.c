/* Reads a scene's `world`. */
#include "scene/sections.h"
#include "sdk/hull_file.h"
#include "world/motion.h"

#define MAX_THINGS 10000 /* objects, and ropes */

static bool succeeded(dg_scene_reader *r, dg_status status)
{
    if (status == DG_NO_MEMORY)
        dg_pool_exhausted(r->pool);
    return status == DG_OK;
}

static dg_name name_of(const char *id, dg_where where)
{
    return (dg_name){id, where.file, where.line};
}

static const dg_field *vector_field(dg_scene_reader *r, dg_spec spec)
{
    spec.type = DG_VECTOR;
    return dg_field_of_key(r, &spec);
}

static void read_vector(dg_scene_reader *r, const dg_yaml *mapping, dg_spec spec, double vector[3])
{
    const dg_yaml *node = dg_yaml_get(mapping, spec.name);
    dg_value value;
    if (node && dg_read_node(r, vector_field(r, spec), node, &value))
        dg_store(vector, dg_load(value.numbers));
}

/* ---- Objects ---- */

static void read_hull(dg_scene_reader *r, const dg_yaml *entry, dg_object_def *def)
{
    const dg_yaml *name = dg_scalar_key(r, entry, "hull");
    const dg_spec spec = {.name = "scale", .unit = "m", .range = DG_POSITIVE};
    double scale = 1;
    dg_file file;
    if (dg_read_key(r, entry, spec, &scale) && !name)
        dg_report(r->errors, entry->where, "%s: only a hull has a scale", def->name.id);
    if (!name || !dg_file_load(&r->reader, name->text, name->where, &file))
        return;
    const void *content = dg_map_get(&r->hulls, file.identity);
    size_t size;
    if (!content && !dg_load_hull_file(&r->reader, &file, &content, &size))
        return;
    dg_map_put(r->pool, &r->hulls, file.identity, (void *)content);
    const dg_hull *hull = content;
    char fault[256] = "";
    dg_check_hull(hull, scale, name->text, &(dg_writer){fault, sizeof fault, 0});
    if (*fault) {
        dg_report(r->errors, name->where, "%s: %s", def->name.id, fault);
        return;
    }
    double *points = DG_NEW(r->pool, double, 3 * (size_t)hull->vertex_count);
    for (ptrdiff_t i = 0; i < hull->vertex_count; i++)
        dg_store(points + 3 * i, dg_scale(dg_add(hull->middle, hull->vertices[i]), scale));
    def->points = points;
    def->point_count = (size_t)hull->vertex_count;
}

static void read_shape(dg_scene_reader *r, const dg_yaml *entry, dg_object_def *def)
{
    dg_spec size = {.name = "box", .unit = "m", .range = DG_POSITIVE};
    double cylinder[2];
    read_vector(r, entry, size, def->box);
    size.name = "sphere";
    const bool is_sphere = dg_read_key(r, entry, size, &def->radius);
    size.name = "cylinder";
    if (dg_read_pair(r, entry, size, cylinder)) {
        def->radius = cylinder[0];
        def->length = cylinder[1];
    }
    if (is_sphere && def->length > 0)
        dg_report(r->errors, entry->where, "%s: expected a sphere or a cylinder, and not both",
                  def->name.id);
    read_hull(r, entry, def);
}

static dg_points read_course(dg_scene_reader *r, const dg_yaml *entry, const char *key,
                             const char *unit)
{
    const dg_yaml *node = dg_yaml_get(entry, key);
    const dg_spec spec = {.name = key, .unit = unit, .range = DG_BETWEEN(-500, 500)};
    dg_points points = {0};
    if (node)
        dg_read_timeline(r, vector_field(r, spec), node, &points);
    return points;
}

static bool read_object(dg_scene_reader *r, const dg_yaml *entry, dg_name name)
{
    const size_t raised = r->errors->raised;
    dg_object_def def = {.size = sizeof def, .name = name};
    double angles[3] = {0}, position[3] = {0};
    dg_check_keys(r, entry, "an object",
                  DG_KEYS("id", "label", "box", "sphere", "cylinder", "hull", "scale", "position",
                          "rotation", "velocity", "spin", "friction"));
    read_shape(r, entry, &def);
    read_vector(r, entry, (dg_spec){.name = "position", .unit = "m"}, position);
    read_vector(r, entry, (dg_spec){.name = "rotation", .unit = "rad"}, angles);
    dg_put_pose(&def.motion, (dg_pose){dg_load(position), dg_quat_from_angles(dg_load(angles))});
    def.has_friction = dg_read_key(r, entry, (dg_spec){.name = "friction", .range = DG_AT_LEAST(0)},
                                   &def.friction);
    dg_course course = {.velocity = read_course(r, entry, "velocity", "m/s"),
                        .spin = read_course(r, entry, "spin", "rad/s")};
    if (r->errors->raised != raised ||
        !succeeded(r, dg_world_add_object(r->scene->world, &def, &course.object, r->errors)))
        return false;
    dg_steer_object(r->scene->world, &course, 0);
    *DG_PUSH(r->pool, r->scene->courses) = course;
    return true;
}

/* ---- Ropes ---- */

/* "ID/PATH"; of the only vehicle, "PATH" too; or for its chassis, "ID". */
static void read_component(dg_scene_reader *r, const dg_yaml *node, dg_rope_end *end)
{
    const dg_scene *scene = r->scene;
    dg_spend(r->pool, node->where, DG_SCAN_COST(scene->fleet));
    DG_EACH (dg_actor, actor, scene->fleet) {
        const bool is_whole = dg_same(node->text, actor->entrant.id);
        const char *path = dg_path_within(actor, node->text);
        if (is_whole || (path && (path != node->text || scene->fleet.count == 1))) {
            end->vehicle = actor->entrant.vehicle;
            end->component = is_whole ? NULL : path;
            return;
        }
    }
    dg_refuse_id(r, node->text, node->where);
}

static void read_object_end(dg_scene_reader *r, const dg_yaml *node, dg_rope_end *end)
{
    dg_hint hint = {.word = node->text};
    dg_spend(r->pool, node->where, DG_SCAN_COST(r->scene->courses));
    DG_EACH (dg_course, course, r->scene->courses)
        if (dg_same(course->object->def->name.id, node->text))
            end->object = course->object;
    if (end->object)
        return;
    dg_spend(r->pool, node->where, DG_HINT_COST * r->scene->courses.count);
    DG_EACH (dg_course, course, r->scene->courses)
        dg_hint_offer(&hint, course->object->def->name.id);
    dg_report(r->errors, node->where, "no object has the id '%s'%s", node->text,
              dg_hint_text(&hint));
}

static void read_end(dg_scene_reader *r, const dg_yaml *rope, const char *key, dg_rope_end *end)
{
    const dg_yaml *node = dg_yaml_get(rope, key);
    if (node && !dg_check_keys(r, node, "a rope's end", DG_KEYS("body", "winch", "object", "at")))
        return;
    const dg_yaml *body = dg_scalar_key(r, node, "body"), *winch = dg_scalar_key(r, node, "winch");
    const dg_yaml *object = dg_scalar_key(r, node, "object");
    const dg_yaml *at = node ? dg_yaml_get(node, "at") : NULL;
    const int named = !!body + !!winch + !!object;
    if (named > 1 || (winch && at) || (!named && !at)) {
        dg_report(r->errors, (node ? node : rope)->where,
                  "%s: expected {body: ID/PATH, at: [x, y, z]}, {object: ID, at: [x, y, z]}, "
                  "{at: [x, y, z]} or {winch: ID/PATH}",
                  key);
        return;
    }
    read_vector(r, node, (dg_spec){.name = "at", .unit = "m"}, end->at);
    if (object)
        read_object_end(r, object, end);
    else if (named)
        read_component(r, body ? body : winch, end);
}

/* The library takes either for a component. */
static void check_kind(dg_scene_reader *r, const dg_yaml *node, const dg_rope_end *end)
{
    const dg_yaml *winch = dg_yaml_get(node, "winch"), *body = dg_yaml_get(node, "body");
    if (!end->vehicle)
        return;
    DG_EACH (dg_part *, part, end->vehicle->model->physical)
        if (dg_same((*part)->group.info.path, end->component) && (*part)->type->is_body != !!body)
            dg_report(r->errors, (body ? body : winch)->where, "%s is a %s, and not a %s",
                      (body ? body : winch)->text, body ? "winch" : "body",
                      body ? "body" : "winch");
}

static bool read_rope(dg_scene_reader *r, const dg_yaml *entry, dg_name name)
{
    static const dg_spec numbers[] = {
        {"length", offsetof(dg_rope_def, length), .unit = "m", .range = DG_POSITIVE},
        {"stiffness", offsetof(dg_rope_def, stiffness), .unit = "N/m", .range = DG_POSITIVE},
        {"damping", offsetof(dg_rope_def, damping), .unit = "N*s/m", .range = DG_AT_LEAST(0)},
        {"strength", offsetof(dg_rope_def, strength), .unit = "N", .range = DG_POSITIVE}};
    const size_t raised = r->errors->raised;
    dg_rope_def def = {.size = sizeof def, .name = name};
    const dg_rope *rope;
    dg_check_keys(
        r, entry, "a rope",
        DG_KEYS("id", "label", "from", "to", "length", "stiffness", "damping", "strength"));
    for (size_t i = 0; i < DG_COUNT(numbers); i++)
        dg_read_key(r, entry, numbers[i], dg_numbers_at((unsigned char *)&def, numbers[i].offset));
    if (r->lost_thing)
        return false;
    read_end(r, entry, "from", &def.from);
    read_end(r, entry, "to", &def.to);
    if (r->errors->raised != raised ||
        !succeeded(r, dg_world_add_rope(r->scene->world, &def, &rope, r->errors)))
        return false;
    check_kind(r, dg_yaml_get(entry, "from"), &rope->def->from);
    check_kind(r, dg_yaml_get(entry, "to"), &rope->def->to);
    return true;
}

/* ---- The whole ---- */

/* `kind` begins the id of one that has none. */
static void read_things(dg_scene_reader *r, const dg_yaml *world, const char *key, const char *kind,
                        bool (*read)(dg_scene_reader *, const dg_yaml *, dg_name))
{
    const dg_yaml *list = dg_yaml_get(world, key);
    if (!list)
        return;
    bool whole = dg_yaml_expect(&r->reader, list, DG_SEQUENCE, key) &&
                 (list->items.count <= MAX_THINGS ||
                  DG_FAIL(r->errors, list->items.items[MAX_THINGS].where,
                          "the world has more than %d %s", MAX_THINGS, key));
    for (size_t i = 0, count = whole ? list->items.count : 0; i < count; i++) {
        const dg_yaml *entry = list->items.items[i].value;
        whole &=
            dg_yaml_expect(&r->reader, entry, DG_MAPPING, dg_format(r->pool, "each of %s", key)) &&
            read(r, entry, name_of(dg_read_id(r, entry, kind, i), entry->where));
    }
    r->lost_thing |= !whole;
}

void dg_begin_world(dg_scene_reader *r, const dg_yaml *node)
{
    const dg_spec spec = {.name = "threads", .type = DG_INTEGER, .range = DG_BETWEEN(1, 1024)};
    double threads = 1;
    if (!dg_check_keys(r, node, "a world", DG_KEYS("objects", "ropes", "threads")))
        return;
    dg_read_key(r, node, spec, &threads);
    succeeded(r, dg_world_create(&(dg_world_def){sizeof(dg_world_def), (size_t)threads},
                                 &r->scene->world, r->errors));
    r->world = r->scene->world;
}

static void fill_world(dg_scene_reader *r, const dg_yaml *node)
{
    dg_scene *scene = r->scene;
    r->lost_thing = r->lost_vehicle || !scene->fleet.count;
    DG_EACH (dg_actor, actor, scene->fleet) {
        const dg_resident_def def = {sizeof def, name_of(actor->entrant.id, actor->where),
                                     actor->entrant.vehicle, &actor->placement};
        succeeded(r, dg_world_add_vehicle(scene->world, &def, r->errors));
    }
    read_things(r, node, "objects", "object_", read_object);
    read_things(r, node, "ropes", "rope_", read_rope);
}

void dg_read_world_keys(dg_scene_reader *r, const dg_yaml *node)
{
    if (r->world)
        fill_world(r, node);
    else
        r->lost_thing = node != NULL;
    DG_EACH (dg_actor, actor, r->scene->fleet)
        dg_read_world_events(r, &actor->events, actor->entrant.id);
}
