/* Ground from a terrain file. */
#include "formats/table/headings.h"
#include "formats/terrain/terrain.h"
#include "scene/road_keys.h"

static dg_terrain_key first_given(const dg_yaml *road, const char *const *keys)
{
    DG_EACH (dg_yaml_item, item, road->items)
        if (dg_word_index(keys, item->key) >= 0)
            return (dg_terrain_key){item->key, item->where};
    return (dg_terrain_key){0};
}

/* In metres; or in degrees, where `in_degrees` allows and then says so. 0 if it is not given. */
static double read_unit(dg_scene_reader *r, const dg_yaml *road, const char *key, bool *in_degrees)
{
    const dg_yaml *node = dg_scalar_key(r, road, key);
    const dg_unit degree = {DG_PI / 180, {[DG_ANGLE] = 1}};
    double size = 0;
    if (!node || dg_length_named(node->text, &size))
        return size;
    if (in_degrees && dg_loose_unit(node->text, strlen(node->text), degree, &size))
        *in_degrees = true;
    else
        dg_report(r->errors, node->where,
                  "%s: got '%s'; expected a unit such as m, mm, ft or ftUS%s", key, node->text,
                  in_degrees ? ", or deg" : "");
    return size;
}

static dg_terrain_options read_options(dg_scene_reader *r, const dg_yaml *road)
{
    static const char *const axes[] = {"z", "y", NULL};
    dg_spec spec = {.unit = "m", .range = DG_BETWEEN(-DG_MAX_COORDINATE, DG_MAX_COORDINATE)};
    dg_terrain_options options = {.mesh_key = first_given(road, DG_KEYS("up")),
                                  .image_key =
                                      first_given(road, DG_KEYS("size", "height", "origin")),
                                  .unit_key = first_given(road, DG_KEYS("unit", "height_unit"))};
    double up = 0;
    dg_read_key(r, road, (dg_spec){.name = "up", .type = DG_ENUM, .choices = axes}, &up);
    options.y_up = up == 1;
    spec.name = "origin";
    dg_read_pair(r, road, spec, options.origin);
    spec.name = "height";
    options.has_height = dg_read_pair(r, road, spec, options.height);
    spec.name = "size";
    spec.range.min = 1e-3;
    options.has_size = dg_read_pair(r, road, spec, options.size);
    options.unit = read_unit(r, road, "unit", &options.in_degrees);
    options.height_unit = read_unit(r, road, "height_unit", NULL);
    return options;
}

/* A mesh as seen along one axis. Areas are doubled. */
typedef struct view {
    double area;     /* of all faces */
    double net_area; /* with their signs, so that a solid has none */
    double low, high;
    bool has_face_at_zero;
} view;

static view view_along(const dg_triangles *mesh, dg_vec axis)
{
    view seen = {.low = INFINITY, .high = -INFINITY};
    for (size_t i = 0; i < mesh->count; i++) {
        dg_vec v[3];
        int zeros = 0;
        for (int k = 0; k < 3; k++) {
            v[k] = mesh->vertices[mesh->corners[i][k]];
            seen.low = dg_min(seen.low, dg_dot(v[k], axis));
            seen.high = dg_max(seen.high, dg_dot(v[k], axis));
            zeros += dg_dot(v[k], axis) == 0;
        }
        const double area = dg_dot(dg_cross(dg_sub(v[1], v[0]), dg_sub(v[2], v[0])), axis);
        seen.area += fabs(area);
        seen.net_area += area;
        seen.has_face_at_zero |= zeros == 3;
    }
    return seen;
}

/* Many programs write a mesh whose y is up. Ground is a sheet that faces up, or a solid that is
 * wider than it is high; and if it is drawn, it is mostly drawn on a floor at zero. */
static bool seems_y_up(const dg_triangles *mesh)
{
    const view y = view_along(mesh, (dg_vec){0, 1, 0}), z = view_along(mesh, (dg_vec){0, 0, 1});
    if (z.has_face_at_zero && !y.has_face_at_zero && z.area > y.area / 100)
        return false;
    const bool is_sheet =
        fabs(y.net_area) > dg_max(1.5 * fabs(z.net_area), y.area / 2) && y.area > z.area / 2;
    return is_sheet || y.area > (y.high - y.low < (z.high - z.low) / 2 ? 1 : 10) * z.area;
}

static bool read_file(dg_scene_reader *r, const dg_yaml *road, dg_reader *reader,
                      dg_terrain *terrain)
{
    const size_t raised = r->errors->raised;
    const dg_yaml *name = dg_scalar_key(r, road, "terrain");
    dg_file file;
    const dg_terrain_reader source = {reader, r->pool, r->ground->notes, &file,
                                      read_options(r, road)};
    if (!name || !dg_file_load(reader, name->text, name->where, &file) ||
        r->errors->raised != raised || !dg_terrain_read(&source, terrain))
        return false;
    if (!source.options.mesh_key.name && seems_y_up(&terrain->triangles))
        return DG_FAIL(
            r->errors, ((dg_where){file.path, 0}),
            "the mesh stands on edge, as if its y were up; give `up: y` beside `terrain` "
            "in the scene, or `up: z` if it is right as it is");
    r->assets.terrain.path = dg_copy(r->pool, file.path);
    return true;
}

static const dg_ground_shape *sloped_mesh(dg_scene_reader *r, dg_triangles *mesh,
                                          const double slope[2])
{
    for (dg_vec *v = mesh->vertices; v < mesh->vertices + mesh->vertex_count; v++)
        v->z += slope[0] * v->x + slope[1] * v->y;
    return dg_mesh_shape(r->pool, mesh);
}

static void load(dg_scene_reader *r, const dg_yaml *road, dg_loaded_terrain *loaded)
{
    dg_reader reader = {.pool = dg_pool_child(r->pool),
                        .errors = r->errors,
                        .sources = r->reader.sources,
                        .max_size = DG_MAX_TERRAIN_FILE_SIZE};
    dg_terrain terrain = {0};
    dg_quota *const quota = r->pool->quota;
    r->pool->quota = NULL; /* terrain has limits of its own */
    const bool read = read_file(r, road, &reader, &terrain);
    dg_pool_free(reader.pool);
    loaded->grid = terrain.grid;
    loaded->shape = !read                  ? NULL
                    : terrain.grid.heights ? dg_grid_shape(r->pool, &terrain.grid)
                                           : sloped_mesh(r, &terrain.triangles, loaded->slope);
    r->pool->quota = quota;
}

/* The file's name counts together with the file that names it, beside which it is looked for. */
static const char *spell_keys(dg_pool *pool, const dg_yaml *road)
{
    const char *named_in = dg_yaml_get(road, "terrain")->where.file;
    const char *text = named_in ? named_in : "";
    DG_EACH (dg_yaml_item, item, road->items) {
        if (dg_word_index(DG_KEYS(DG_TERRAIN_KEYS), item->key) < 0)
            continue;
        const dg_yaml *value = item->value;
        text = dg_format(pool, "%s\n%s: %s", text, item->key, value->text);
        for (size_t i = 0; i < value->items.count && i < 2; i++)
            text = dg_format(pool, "%s, %s", text, value->items.items[i].value->text);
    }
    return text;
}

/* A slope is laid over a heightmap, but is built into a mesh. */
static bool is_same(const dg_loaded_terrain *shared, const dg_loaded_terrain *wanted)
{
    return shared->shape && dg_same(shared->keys, wanted->keys) &&
           (shared->grid.heights ||
            (shared->slope[0] == wanted->slope[0] && shared->slope[1] == wanted->slope[1]));
}

const dg_ground_shape *dg_read_terrain(dg_scene_reader *r, const dg_yaml *road)
{
    dg_loaded_terrain *own = &r->assets.terrain;
    dg_errors *notes = r->ground->notes;
    *own = (dg_loaded_terrain){
        .keys = spell_keys(r->pool, road),
        .slope = {tan(dg_read_slope(r, road, "grade")), tan(dg_read_slope(r, road, "bank"))},
        .notes = notes,
        .first_note = notes->count};
    if (!r->shared || !is_same(&r->shared->terrain, own)) {
        load(r, road, own);
        own->end_note = notes->count;
        return own->shape;
    }
    *own = r->shared->terrain;
    for (size_t i = own->first_note; i < own->end_note; i++) {
        const dg_error *note = dg_errors_at(own->notes, i);
        dg_report(notes, (dg_where){note->file, note->line}, "%s", note->message);
    }
    return own->shape;
}
