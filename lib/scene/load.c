/* Loads a scene: its top level here, the rest in the files beside this one. */
#include <stdlib.h>

#include "scene/expect.h"
#include "scene/road_keys.h"
#include "scene/sections.h"
#include "scene/setup.h"

static const dg_spec RATE = {.name = "rate", .unit = "Hz", .range = DG_BETWEEN(1, 1e6)};
static const dg_spec DURATION = {.name = "duration", .unit = "s", .range = DG_BETWEEN(0, 1e9)};
static const dg_spec EVERY = {.name = "every", .unit = "s", .range = DG_POSITIVE};

static void read_clock(dg_scene_reader *r, const dg_yaml *root)
{
    dg_scene *scene = r->scene;
    dg_scene_info *info = &scene->info;
    info->rate = 200;
    info->duration = 10;
    dg_read_key(r, root, RATE, &info->rate);
    scene->has_duration = dg_read_key(r, root, DURATION, &info->duration) || r->def.duration;
    dg_read_text(r, r->def.rate, DG_NOWHERE, RATE, &info->rate);
    dg_read_text(r, r->def.duration, DG_NOWHERE, DURATION, &info->duration);
    dg_read_text(r, r->def.every, DG_NOWHERE, EVERY, &scene->every);
    scene->dt = 1 / info->rate;
    scene->last_step = (uint64_t)ceil(dg_max(info->duration * info->rate - 1e-6, 0));
}

/* Its driver and its inputs act once a step. A test bench has nothing to steer or to hold. */
static void check_rate(dg_scene_reader *r, const dg_yaml *root)
{
    const dg_yaml *key = r->def.rate ? NULL : dg_yaml_get(root, "rate");
    const double rate = r->scene->info.rate;
    DG_EACH (dg_vehicle *, vehicle, r->scene->vehicles)
        if (rate < DG_LOWEST_RATE && ((*vehicle)->model->chassis || r->scene->world)) {
            dg_report(r->errors, key ? key->where : DG_NOWHERE,
                      "rate: %g Hz is too low to drive a vehicle; expected at least %g Hz. For "
                      "fewer rows in the log, use --every",
                      rate, DG_LOWEST_RATE);
            return;
        }
}

/* `id` and `cmd_timeout` are VDSim's, and have no effect. */
const dg_yaml *dg_read_root(dg_scene_reader *r, const dg_file *file)
{
    const dg_yaml *root = dg_yaml_read(&r->reader, file);
    if (!root || !dg_yaml_expect(&r->reader, root, DG_MAPPING, "a scene"))
        return NULL;
    const dg_yaml *version = dg_scalar_key(r, root, "version");
    if (version && !dg_same(version->text, "1")) {
        dg_report(r->errors, version->where, "version '%s' is not known; this release reads 1",
                  version->text);
        return NULL;
    }
    dg_check_keys(r, root, "a scene",
                  DG_KEYS("version", "id", "label", "rate", "duration", "gravity", "seed", "road",
                          "fleet", "world", "log", "expect", "cmd_timeout", DG_ROAD_KEYS));
    return root;
}

static void read_scene(dg_scene_reader *r, const dg_file *file, const dg_yaml *root)
{
    root = dg_override_keys(r, root);
    const dg_yaml *label = dg_scalar_key(r, root, "label"), *fleet = dg_yaml_get(root, "fleet");
    r->scene->info.label = label ? label->text : dg_base_name(file->path);
    r->gravity = 9.81;
    r->scene->ground = r->ground = DG_NEW(r->pool, dg_ground, 1);
    read_clock(r, root);
    dg_read_road(r, root, dg_yaml_get(root, "road"));
    dg_read_key(r, root, (dg_spec){.name = "gravity", .unit = "m/s^2", .range = DG_AT_LEAST(0)},
                &r->gravity);
    dg_begin_world(r, dg_yaml_get(root, "world"));
    if (!fleet || (fleet->kind != DG_MAPPING && !fleet->items.count))
        dg_report(r->errors, fleet ? fleet->where : root->where,
                  "a scene needs vehicles, as in 'fleet: [{blueprint: awd_8x8.xml}]'");
    else if (dg_yaml_expect(&r->reader, fleet, DG_SEQUENCE, "fleet"))
        dg_read_fleet(r, fleet);
    dg_read_world_keys(r, dg_yaml_get(root, "world"));
    dg_read_log(r, dg_yaml_get(root, "log"));
    dg_read_expectations(r, root);
}

static bool is_graph(dg_scene_reader *r, const dg_file *file)
{
    const char *text = dg_decode(r->pool, file->bytes, file->size);
    return dg_has_extension(file->path, ".xml") || (text && *dg_skip_space(text) == '<');
}

static void read_everything(void *argument)
{
    dg_scene_reader *r = argument;
    dg_scene_info *info = &r->scene->info;
    dg_file file;
    if (!dg_file_load(&r->reader, dg_graph_file_name(r->pool, r->def.file), DG_NOWHERE, &file))
        return;
    info->is_graph = is_graph(r, &file);
    const dg_yaml *root = info->is_graph ? dg_scene_of_graph(r, file.path) : dg_read_root(r, &file);
    if (!root)
        return;
    read_scene(r, &file, root);
    check_rate(r, root);
    dg_note_setup(r, root);
    info->vehicle_count = r->scene->fleet.count;
    DG_EACH (dg_actor, actor, r->scene->fleet)
        actor->entrant.placement = &actor->placement;
    r->scene->assets = r->assets;
}

dg_status dg_scene_load_like(const dg_context *context, const dg_scene_def *def,
                             const dg_scene *like, dg_scene **scene, dg_errors *errors)
{
    dg_errors found = {0};
    dg_scene_reader r = {
        .context = context, .errors = &found, .shared = like ? &like->assets : NULL};
    if (!dg_copy_sized(&r.def, sizeof r.def, def, errors))
        return DG_MISUSE;
    if (!scene || !r.def.file || !dg_settings_are_complete(r.def.settings, r.def.setting_count))
        return DG_REFUSE(errors, DG_MISUSE,
                         "loading needs a file, whole settings and a place for the scene");
    *scene = NULL;
    r.scene = calloc(1, sizeof *r.scene);
    if (!r.scene)
        return DG_OUT_OF_MEMORY(errors);
    r.pool = &r.scene->pool;
    const dg_status status = dg_run_reader(&r, read_everything, &r, errors);
    if (status == DG_OK)
        *scene = r.scene;
    else
        dg_scene_destroy(r.scene);
    return status;
}

dg_status dg_scene_load(const dg_context *context, const dg_scene_def *def, dg_scene **scene,
                        dg_errors *errors)
{
    return dg_scene_load_like(context, def, NULL, scene, errors);
}
