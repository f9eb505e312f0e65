/* Makes a scene's vehicles. Values arrive in layers: parts, presets, tuning file, `set`, the
 * overrides. */
#include "model/preset.h"
#include "scene/road_keys.h"
#include "scene/sections.h"
#include "vehicle/posture/targets.h"

#define MAX_VEHICLES 10000

static bool succeeded(dg_scene_reader *r, dg_status status)
{
    if (status == DG_NO_MEMORY)
        dg_pool_exhausted(r->pool);
    return status == DG_OK;
}

static void destroy_model(void *model)
{
    dg_model_destroy(model);
}

static const dg_model *find_model(dg_scene_reader *r, const char *name, dg_where where)
{
    dg_file file;
    if (!dg_file_load(&r->reader, dg_graph_file_name(r->pool, name), where, &file))
        return NULL;
    void **owned = dg_map_get(&r->assets.models, file.identity);
    if (!owned && r->shared)
        owned = dg_map_get(&r->shared->models, file.path);
    if (!owned) {
        dg_model *model = NULL;
        owned = dg_pool_adopt(r->pool, destroy_model);
        succeeded(r, dg_model_load(r->context, file.path, &model, r->errors));
        *owned = model;
    }
    dg_map_put(r->pool, &r->assets.models, file.identity, owned);
    dg_map_put(r->pool, &r->assets.models, file.path, owned);
    return *owned;
}

static dg_actor *add_actor(dg_scene_reader *r, const char *id, const dg_model *model)
{
    dg_vehicle **owned = DG_PUSH(r->pool, r->scene->vehicles);
    succeeded(r, dg_vehicle_create(model, owned, r->errors));
    dg_vehicle *vehicle = *owned;
    vehicle->runtime.dt = r->scene->dt; /* for callbacks before the first step */
    dg_vehicle_set_ground(vehicle, r->ground);
    dg_vehicle_set_gravity(vehicle, r->gravity);
    dg_vehicle_set_seed(vehicle, (uint64_t)r->seed + ((uint64_t)r->scene->fleet.count << 53));
    dg_actor *actor = DG_PUSH(r->pool, r->scene->fleet);
    actor->entrant = (dg_entrant){.id = id, .model = model, .vehicle = vehicle};
    return actor;
}

/* They are kept, for a snapshot that was made without them. */
static bool apply(dg_scene_reader *r, dg_actor *actor, const dg_setting *settings, size_t count)
{
    for (const dg_setting *s = settings; count && s < settings + count; s++) {
        dg_spend(r->pool, (dg_where){s->file, s->line},
                 dg_is_pattern(s->path) ? actor->entrant.model->parts.count : 1);
        *DG_PUSH(r->pool, actor->settings) = *dg_copy_settings(r->pool, s, 1);
    }
    return succeeded(r, dg_vehicle_apply(actor->entrant.vehicle, settings, count, r->errors));
}

/* Whether a setting's path is meant for this vehicle. Without an id, it is for those that have it.
 */
static bool is_for(dg_scene_reader *r, const dg_actor *actor, const dg_setting *setting)
{
    const char *path = dg_path_within(actor, setting->path);
    dg_lookup lookup = {.pool = r->pool, .scope = actor->entrant.model->root};
    return path && (path != setting->path || dg_resolve_all(&lookup, path, &(dg_fields){0}));
}

/* An override takes the place of a timeline for the same field. */
static void apply_overrides(dg_scene_reader *r, dg_actor *actor)
{
    dg_settings settings = {0};
    for (size_t i = 0; i < r->def.setting_count; i++) {
        dg_setting setting = r->def.settings[i];
        setting.path = dg_path_within(actor, setting.path);
        if (is_for(r, actor, &r->def.settings[i]))
            *DG_PUSH(r->pool, settings) = setting;
    }
    actor->first_override = actor->settings.count;
    if (!apply(r, actor, settings.items, settings.count))
        return;
    dg_fields fields = {0};
    dg_lookup lookup = dg_lookup_in(r, actor->entrant.model, DG_NOWHERE);
    DG_EACH (dg_setting, setting, settings)
        dg_resolve_all(&lookup, setting->path, &fields);
    DG_EACH (dg_field *, field, fields)
        DG_EACH (dg_target, target, (*field)->targets)
            dg_take_over(actor, target->field);
    DG_EACH (dg_timeline, timeline, actor->timelines)
        timeline->overridden = timeline->ended;
}

void dg_refuse_id(dg_scene_reader *r, const char *path, dg_where where)
{
    dg_hint hint = {.word = dg_copy_part(r->pool, path, strcspn(path, "/"))};
    dg_spend(r->pool, where, DG_HINT_COST * r->scene->fleet.count);
    DG_EACH (dg_actor, actor, r->scene->fleet)
        dg_hint_offer(&hint, actor->entrant.id);
    dg_report(r->errors, where, "%s: no vehicle has the id '%s'%s", path, hint.word,
              dg_hint_text(&hint));
}

static void check_overrides(dg_scene_reader *r)
{
    for (size_t i = 0; i < r->def.setting_count; i++) {
        const dg_setting *setting = &r->def.settings[i];
        bool known = false;
        DG_EACH (dg_actor, actor, r->scene->fleet)
            known = known || is_for(r, actor, setting);
        if (!known && strchr(setting->path, '/'))
            dg_refuse_id(r, setting->path, (dg_where){setting->file, setting->line});
        else if (!known)
            apply(r, r->scene->fleet.items, setting, 1); /* which says why not */
    }
}

static void finish_actor(dg_scene_reader *r, dg_actor *actor)
{
    const size_t raised = r->errors->raised;
    apply_overrides(r, actor);
    dg_seat_driver(&actor->driver, actor->entrant.vehicle);
    actor->first_driver = actor->driver;
    if (!dg_play_timelines(&actor->timelines, actor->entrant.vehicle, 0))
        dg_pool_exhausted(r->pool);
    if (r->errors->raised == raised)
        succeeded(r, dg_vehicle_check(actor->entrant.vehicle, r->errors));
}

/* VDSim's levels of fidelity all get the one full model. */
static const dg_spec LEVEL = {
    .name = "level", .type = DG_ENUM, .choices = DG_KEYS("L0", "L1", "L2", "L3", "L4", "L5")};

static void read_placement(dg_scene_reader *r, const dg_yaml *entry, dg_placement *at)
{
    double settle = 1;
    dg_read_key(r, entry, (dg_spec){.name = "x0", .unit = "m"}, &at->x);
    dg_read_key(r, entry, (dg_spec){.name = "y0", .unit = "m"}, &at->y);
    at->has_z = dg_read_key(r, entry, (dg_spec){.name = "z0", .unit = "m"}, &at->z);
    dg_read_key(r, entry, (dg_spec){.name = "yaw0", .unit = "rad"}, &at->yaw);
    dg_read_key(r, entry, (dg_spec){.name = "vx0", .unit = "m/s"}, &at->speed);
    dg_read_key(r, entry, (dg_spec){.name = "settle", .type = DG_BOOL}, &settle);
    at->unsettled = settle == 0;
}

static void apply_settings(dg_scene_reader *r, dg_actor *actor, const dg_yaml *mapping,
                           const char *what)
{
    const dg_settings settings = dg_yaml_settings(&r->reader, mapping, what);
    apply(r, actor, settings.items, settings.count);
}

/* A name, or a list of them. */
static void apply_presets(dg_scene_reader *r, dg_actor *actor, const dg_yaml *node)
{
    if (node && node->kind == DG_MAPPING)
        dg_report(r->errors, node->where, "preset: expected a name, or a list of names");
    const char *names =
        node && node->kind != DG_MAPPING ? dg_yaml_value_text(&r->reader, node, DG_PRESET) : NULL;
    if (!names ||
        apply(r, actor, &(dg_setting){DG_PRESET, names, node->where.file, node->where.line}, 1))
        return;
    if (!node->where.line && !r->scene->info.is_graph && !actor->entrant.model->root->presets.count)
        dg_report(r->errors, node->where, "'%s' has no presets; choose one vehicle's as ID/preset",
                  actor->entrant.id);
}

/* A file, or the same mapping in place. */
static void apply_tuning(dg_scene_reader *r, dg_actor *actor, const dg_yaml *tuning)
{
    if (tuning && tuning->kind == DG_SCALAR && *tuning->text)
        tuning = dg_yaml_load_tuning(&r->reader, tuning->text, tuning->where);
    apply_settings(r, actor, tuning, "a tuning");
}

/* VDSim's names for its tyres. */
static void apply_parts(dg_scene_reader *r, dg_actor *actor, const dg_yaml *parts)
{
    static const char *const tires[] = {"tire.lugre_on", "tire.kinematic_fallback", NULL};
    static const char *const types[] = {"lugre", "magic_formula"};
    double tire = 0;
    if (!dg_check_keys(r, parts, "parts", DG_KEYS("tire")) ||
        !dg_read_key(r, parts, (dg_spec){.name = "tire", .type = DG_ENUM, .choices = tires}, &tire))
        return;
    const dg_where where = dg_yaml_get(parts, "tire")->where;
    const dg_setting setting = {"**.tire_type", types[(int)tire], where.file, where.line};
    apply(r, actor, &setting, 1);
}

/* The posture that it starts in. */
static void read_joints(dg_scene_reader *r, dg_actor *actor, const dg_yaml *joints)
{
    const size_t raised = r->errors->raised;
    const dg_settings settings = dg_yaml_settings(&r->reader, joints, "joints");
    dg_joint_target *targets = DG_NEW(r->pool, dg_joint_target, settings.count);
    for (size_t i = 0; i < settings.count; i++)
        dg_read_target(&r->reader, actor->entrant.model, &settings.items[i], &targets[i]);
    if (!settings.count || r->errors->raised != raised)
        return;

    const dg_posture_def def = {
        .size = sizeof def, .targets = targets, .target_count = settings.count};
    dg_posture *posture = NULL;
    dg_errors found = {0};
    const dg_status status = dg_posture_compute(actor->entrant.vehicle, &def, &posture, &found);
    if (status == DG_OK)
        dg_posture_apply(posture, actor->entrant.vehicle, 0, &found);
    dg_posture_destroy(posture);
    dg_errors_move(r->errors, &found, joints->where);
    succeeded(r, status);
}

const char *dg_read_id(dg_scene_reader *r, const dg_yaml *entry, const char *prefix, size_t index)
{
    const dg_yaml *node = dg_scalar_key(r, entry, "id");
    const char *id = node ? node->text : dg_format(r->pool, "%s%zu", prefix, index);
    const dg_where where = node ? node->where : entry->where;
    const dg_yaml *earlier = dg_map_get(&r->ids, id);
    if (!*id || strpbrk(id, "/,\"\t\r\n") || strchr("=+-@", *id))
        dg_report(r->errors, where,
                  "'%s' cannot be an id, since ids name columns; use letters, digits and '_'", id);
    else if (earlier)
        dg_report(r->errors, where, "the id '%s' is taken, on line %d", id, earlier->where.line);
    dg_map_put(r->pool, &r->ids, id, (void *)entry);
    return id;
}

static void read_entry(dg_scene_reader *r, const dg_yaml *entry, const char *id)
{
    static const char *const keys[] = {"id",    "label",  "blueprint", "x0",     "y0",
                                       "z0",    "yaw0",   "vx0",       "settle", "tuning",
                                       "set",   "inputs", "events",    "driver", "joints",
                                       "parts", "level",  "preset",    NULL};
    dg_placement placement = {.size = sizeof placement};
    dg_check_keys(r, entry, "a vehicle", keys);
    read_placement(r, entry, &placement);
    dg_read_key(r, entry, LEVEL, &(double){0});
    const dg_yaml *blueprint = dg_scalar_key(r, entry, "blueprint");
    if (!dg_yaml_get(entry, "blueprint"))
        dg_report(r->errors, entry->where, "a vehicle needs a blueprint, such as awd_8x8.xml");
    const dg_model *model = blueprint ? find_model(r, blueprint->text, blueprint->where) : NULL;
    if (!model)
        return;
    if (!model->chassis && placement.speed != 0)
        dg_report(r->errors, dg_yaml_get(entry, "vx0")->where,
                  "vx0: this graph has no chassis; give a shaft an initial_speed instead");

    /* A graph by itself goes by its own name, unless a setting has had to find it by its file's. */
    dg_actor *actor =
        add_actor(r, r->scene->info.is_graph && !r->keys.count ? model->info.name : id, model);
    actor->where = entry->where;
    actor->placement = placement;
    if (model->chassis)
        dg_start_on_terrain(r, entry, id, &actor->placement);
    apply_parts(r, actor, dg_yaml_get(entry, "parts"));
    apply_presets(r, actor, dg_yaml_get(entry, DG_PRESET));
    apply_tuning(r, actor, dg_yaml_get(entry, "tuning"));
    apply_settings(r, actor, dg_yaml_get(entry, "set"), "set");
    dg_read_timelines(r, actor, dg_yaml_get(entry, "inputs"));
    actor->events = dg_read_events(r, model, dg_yaml_get(entry, "events"));
    dg_read_driver(r, actor, dg_yaml_get(entry, "driver"));
    finish_actor(r, actor);
    read_joints(r, actor, dg_yaml_get(entry, "joints"));
}

void dg_read_fleet(dg_scene_reader *r, const dg_yaml *fleet)
{
    if (fleet->items.count > MAX_VEHICLES) {
        dg_report(r->errors, fleet->items.items[MAX_VEHICLES].where,
                  "the fleet has more than %d vehicles", MAX_VEHICLES);
        return;
    }
    for (size_t i = 0; i < fleet->items.count; i++) {
        const dg_yaml *entry = fleet->items.items[i].value;
        if (dg_yaml_expect(&r->reader, entry, DG_MAPPING, "a vehicle"))
            read_entry(r, entry, dg_read_id(r, entry, "", i));
    }
    r->lost_vehicle = r->scene->fleet.count < fleet->items.count;
    if (!r->lost_vehicle)
        check_overrides(r);
}
