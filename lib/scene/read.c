/* Loads a scene: its clock and its ground here, the rest in the files beside this one. */
#include <stdlib.h>

#include "scene/scene.h"

static const dg_spec RATE = {.name = "rate", .unit = "Hz", .range = DG_BETWEEN(1, 1e6)};
static const dg_spec DURATION = {.name = "duration", .unit = "s", .range = DG_BETWEEN(0, 1e9)};
static const dg_spec EVERY = {.name = "every", .unit = "s", .range = DG_POSITIVE};
static const dg_spec MU = {.name = "mu", .range = DG_AT_LEAST(0)};

static void read_clock(dg_scene_reader *r, const dg_yaml *root)
{
    dg_scene *scene = r->scene;
    dg_scene_info *info = &scene->info;
    info->rate = 200;
    info->duration = 10;
    dg_read_key(r, root, RATE, &info->rate);
    dg_read_key(r, root, DURATION, &info->duration);
    dg_read_text(r, r->def.rate, DG_NOWHERE, RATE, &info->rate);
    dg_read_text(r, r->def.duration, DG_NOWHERE, DURATION, &info->duration);
    dg_read_text(r, r->def.every, DG_NOWHERE, EVERY, &scene->every);
    scene->last_step = (uint64_t)ceil(dg_max(info->duration * info->rate - 1e-6, 0));
}

/* An angle, or a percentage of rise over run. */
static bool read_slope(dg_scene_reader *r, const dg_yaml *mapping, const char *key, double *angle)
{
    const dg_yaml *node = dg_scalar_key(r, mapping, key);
    if (!node || !strchr(node->text, '%')) {
        const dg_spec spec = {
            .name = key, .unit = "rad", .range = DG_STRICTLY_BETWEEN(-DG_PI / 2, DG_PI / 2)};
        return dg_read_key(r, mapping, spec, angle);
    }
    if (!dg_read_key(r, mapping, (dg_spec){.name = key, .range = DG_BETWEEN(-1e6, 1e6)}, angle))
        return false;
    *angle = atan(*angle);
    return true;
}

static void destroy_ground(void *ground)
{
    dg_ground_destroy(ground);
}

/* The ground's keys may stand under `road` or at the top level, but not in both places. */
static void read_ground(dg_scene_reader *r, const dg_yaml *root)
{
    static const char *const keys[] = {"grade", "bank", "mu", NULL};
    const dg_yaml *road = root ? dg_yaml_get(root, "road") : NULL;
    if (road && !dg_yaml_expect(&r->reader, road, DG_MAPPING, "road"))
        road = NULL;
    if (road) {
        dg_check_keys(r, road, "a road", keys);
        DG_EACH (dg_yaml_item, item, road->items)
            if (dg_word_index(keys, item->key) >= 0 && dg_yaml_get(root, item->key))
                dg_report(r->errors, item->where, "'%s' is also given at the top level", item->key);
    }
    double grade = 0, bank = 0, mu = 1;
    for (int i = 0; i < 2; i++) {
        read_slope(r, i ? road : root, "grade", &grade);
        read_slope(r, i ? road : root, "bank", &bank);
        dg_read_key(r, i ? road : root, MU, &mu);
    }
    void **owned = dg_pool_adopt(r->pool, destroy_ground);
    if (dg_ground_create_plane(grade, bank, mu, &r->ground, r->errors) == DG_NO_MEMORY)
        dg_pool_exhausted(r->pool);
    *owned = r->ground;
}

static void read_world(dg_scene_reader *r, const dg_yaml *root)
{
    r->gravity = 9.81;
    read_clock(r, root);
    read_ground(r, root);
    dg_read_key(r, root, (dg_spec){.name = "gravity", .unit = "m/s^2", .range = DG_AT_LEAST(0)},
                &r->gravity);
    dg_read_key(r, root, (dg_spec){.name = "seed", .type = DG_INTEGER, .range = DG_AT_LEAST(0)},
                &r->seed);
}

static void read_scene_file(dg_scene_reader *r, const dg_file *file)
{
    static const char *const keys[] = {"version", "id",    "label", "rate", "duration",
                                       "gravity", "seed",  "mu",    "road", "grade",
                                       "bank",    "fleet", "log",   NULL};
    const dg_yaml *root = dg_yaml_read(&r->reader, file);
    if (!root || !dg_yaml_expect(&r->reader, root, DG_MAPPING, "a scene"))
        return;
    const dg_yaml *version = dg_scalar_key(r, root, "version");
    if (version && !dg_same(version->text, "1")) {
        dg_report(r->errors, version->where, "version '%s' is not known; this release reads 1",
                  version->text);
        return;
    }
    dg_check_keys(r, root, "a scene", keys);
    const dg_yaml *label = dg_scalar_key(r, root, "label"), *fleet = dg_yaml_get(root, "fleet");
    r->scene->info.label = label ? label->text : dg_base_name(file->path);
    read_world(r, root);
    if (!fleet || (fleet->kind != DG_MAPPING && !fleet->items.count))
        dg_report(r->errors, fleet ? fleet->where : root->where,
                  "a scene needs vehicles, as in 'fleet: [{blueprint: awd_8x8.xml}]'");
    else if (dg_yaml_expect(&r->reader, fleet, DG_SEQUENCE, "fleet"))
        dg_read_fleet(r, fleet);
    dg_read_log(r, dg_yaml_get(root, "log"));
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
    if (info->is_graph) {
        info->label = dg_base_name(file.path);
        read_world(r, NULL);
        dg_add_lone_vehicle(r, file.path);
        dg_read_log(r, NULL);
    } else {
        read_scene_file(r, &file);
    }
    info->vehicle_count = r->scene->fleet.count;
    info->column_count = r->scene->columns.count;
    r->scene->row = DG_NEW(r->pool, double, info->column_count);
}

dg_status dg_scene_load(const dg_context *context, const dg_scene_def *def, dg_scene **scene,
                        dg_errors *errors)
{
    dg_errors found = {0};
    dg_scene_reader r = {.context = context, .errors = &found};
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
    r.reader = (dg_reader){.pool = r.pool, .errors = &found, .sources = dg_sources_of(context)};
    const dg_status status = !dg_pool_run(r.pool, read_everything, &r) ? DG_OUT_OF_MEMORY(&found)
                             : found.raised                            ? DG_BAD_INPUT
                                                                       : DG_OK;
    dg_errors_move(errors, &found, DG_NOWHERE);
    if (status == DG_OK)
        *scene = r.scene;
    else
        dg_scene_destroy(r.scene);
    return status;
}

void dg_scene_destroy(dg_scene *scene)
{
    if (scene)
        dg_pool_free(&scene->pool);
    free(scene);
}
