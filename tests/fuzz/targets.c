#include "targets.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

#include "base/bytes.h"
#include "base/text.h"
#include "drivegraph.h"
#include "formats/file/files.h"

#define STEPS 3
#define DT (1.0 / 60)
#define MAX_TEXT 65536
#define CART DG_SOURCE_TREE "/tests/fuzz/cart.xml"

#define REQUIRE(condition) ((condition) ? (void)0 : give_up(#condition))

/* What outlives one input. */
static struct {
    dg_errors *errors;
    dg_context *context;
    const void *bytes; /* of any file named input.* */
    size_t size;
    bool names_anything; /* every file is that, which spares a search of the disk */
} rig;

_Noreturn static void give_up(const char *condition)
{
    fprintf(stderr, "expected %s\n%s", condition, dg_errors_text(rig.errors));
    abort();
}

/* What follows a form feed in an input is the .prj beside it. */
static bool offer_grid(bool is_projection, const void **bytes, size_t *size)
{
    const char *all = rig.bytes, *feed = rig.size ? memchr(all, '\f', rig.size) : NULL;
    const size_t grid = feed ? (size_t)(feed - all) : rig.size;
    *bytes = is_projection && feed ? feed + 1 : all;
    *size = is_projection && feed ? rig.size - grid - 1 : grid;
    return feed || !is_projection;
}

/* An input may name the project's files, and sees any other as empty. */
static bool offer(void *user, const char *path, const void **bytes, size_t *size)
{
    (void)user;
    const bool is_projection = strcasecmp(path, "input.prj") == 0;
    if (is_projection || dg_same(path, "input.asc"))
        return offer_grid(is_projection, bytes, size);
    const bool is_input = rig.names_anything || dg_starts_with(dg_base_name(path), "input.");
    *bytes = rig.bytes;
    *size = is_input ? rig.size : 0;
    if (!is_input && dg_starts_with(path, DG_SOURCE_TREE "/"))
        return strstr(path + strlen(DG_SOURCE_TREE), "..") != NULL;
    return is_input || *path == '/' || strstr(path, "..");
}

static void begin(const void *bytes, size_t size)
{
    const dg_context_def def = {.size = sizeof def,
                                .search_path =
                                    DG_SOURCE_TREE "/examples:" DG_SOURCE_TREE "/tests/snapshots",
                                .data_directory = DG_SOURCE_TREE,
                                .read = offer};
    if (!rig.errors) {
        rig.errors = dg_errors_create();
        REQUIRE(dg_context_create(&def, &rig.context, rig.errors) == DG_OK);
    }
    rig.bytes = bytes;
    rig.size = size;
}

static bool accepted(dg_status status)
{
    REQUIRE(status != DG_MISUSE);
    REQUIRE((status == DG_OK) == !dg_errors_at(rig.errors, 0));
    dg_errors_clear(rig.errors);
    return status == DG_OK;
}

/* A new vehicle of a model that is loaded once. */
static dg_vehicle *create(dg_model **model, const char *file)
{
    dg_vehicle *vehicle = NULL;
    REQUIRE(*model || dg_model_load(rig.context, file, model, rig.errors) == DG_OK);
    REQUIRE(dg_vehicle_create(*model, &vehicle, rig.errors) == DG_OK);
    return vehicle;
}

static void drive(dg_vehicle *vehicle, const dg_placement *placement)
{
    bool running = accepted(dg_vehicle_start(vehicle, placement, rig.errors));
    for (int i = 0; running && i < STEPS; i++)
        running = accepted(dg_vehicle_step(vehicle, DT, rig.errors));
    dg_vehicle_destroy(vehicle);
}

/* Gives each text to every field of fields.lua. What is accepted must be so when written out. */
static bool set_fields(const char *const *texts, size_t count, bool tables_only)
{
    static dg_model *model;
    static char written[MAX_TEXT];
    dg_vehicle *vehicle = create(&model, DG_SOURCE_TREE "/tests/fuzz/fields.xml");
    const dg_field *field;
    bool any = false;
    rig.names_anything = true;
    for (size_t i = 0; (field = dg_group_field(dg_model_component(model, 0), i / count)); i++) {
        size_t length = 0;
        if ((tables_only && dg_field_describe(field)->type != DG_TABLE &&
             dg_field_describe(field)->type != DG_MAP) ||
            !accepted(dg_set_text(vehicle, field, texts[i % count], rig.errors)))
            continue;
        any = true;
        REQUIRE(dg_get_text(vehicle, field, written, sizeof written, &length) == DG_OK);
        REQUIRE(length >= sizeof written ||
                dg_set_text(vehicle, field, written, rig.errors) == DG_OK);
    }
    dg_vehicle_destroy(vehicle);
    return any;
}

static bool fuzz_quantity(const void *bytes, size_t size)
{
    begin("", 0);
    char *text = strndup(bytes, size);
    const bool read = set_fields((const char *const[]){text}, 1, false);
    free(text);
    return read;
}

static bool fuzz_table(const void *bytes, size_t size)
{
    static const char *const sources[] = {"input.csv", "input.csv#3,1", "input.csv#speed,torque"};
    begin(bytes, size);
    return set_fields(sources, DG_COUNT(sources), true);
}

static bool fuzz_tir(const void *bytes, size_t size)
{
    static dg_model *model;
    begin(bytes, size);
    dg_tire *tire = NULL;
    if (!accepted(dg_tire_load(rig.context, "input.tir", &tire, rig.errors)))
        return false;
    double forces[3];
    if (accepted(dg_tire_forces(tire, 4000, 0.1, 0.05, 0.01, forces, rig.errors)))
        REQUIRE(isfinite(forces[0]) && isfinite(forces[1]) && isfinite(forces[2]));
    dg_tire_destroy(tire);

    dg_vehicle *vehicle = create(&model, CART);
    REQUIRE(dg_vehicle_set_tuning(vehicle, "front.tire_file: input.tir", rig.errors) == DG_OK);
    drive(vehicle, &(dg_placement){.size = sizeof(dg_placement), .speed = 10});
    return true;
}

static bool fuzz_terrain(const char *name)
{
    static dg_model *model;
    dg_ground *ground = NULL;
    const dg_ground_def def = {.size = sizeof def, .file = name};
    if (!accepted(dg_ground_load(rig.context, &def, &ground, rig.errors)))
        return false;
    const dg_ground_info *info = dg_ground_describe(ground);
    const dg_placement middle = {.size = sizeof middle,
                                 .x = (info->min[0] + info->max[0]) / 2,
                                 .y = (info->min[1] + info->max[1]) / 2,
                                 .speed = 5};
    dg_touch touch;
    bool found = false;
    if (accepted(
            dg_ground_sample(ground, middle.x, middle.y, INFINITY, &touch, &found, rig.errors)))
        REQUIRE(!found || (isfinite(touch.point[2]) && isfinite(touch.normal[2])));
    dg_vehicle *vehicle = create(&model, CART);
    dg_vehicle_set_ground(vehicle, ground);
    drive(vehicle, &middle);
    dg_ground_destroy(ground);
    return true;
}

static bool fuzz_bin(const void *bytes, size_t size)
{
    begin(bytes, size);
    return fuzz_terrain("input.bin");
}

static bool fuzz_asc(const void *bytes, size_t size)
{
    begin(bytes, size);
    return fuzz_terrain("input.asc");
}

static bool fuzz_obj(const void *bytes, size_t size)
{
    begin(bytes, size);
    return fuzz_terrain("input.obj");
}

static void play(dg_scene *scene)
{
    for (int i = 0; i < STEPS && !dg_scene_describe(scene)->finished; i++)
        if (!accepted(dg_scene_step(scene, rig.errors)))
            break;
    dg_scene_row(scene);
}

/* Mends a state file's length and checksum, which no mutation would get past. */
static void reseal(dg_bytes *file, const unsigned char *bytes, size_t size)
{
    const size_t word = sizeof(uint64_t), heading = strlen("drivegraph state") + word;
    if (size < heading + 2 * word) {
        dg_put(file, bytes, size);
        return;
    }
    dg_put(file, bytes, heading);
    const size_t start = dg_begin_block(file);
    dg_put(file, bytes + heading + word, size - heading - 2 * word);
    dg_end_block(file, start);
    dg_put_word(file, dg_hash_bytes(DG_FIRST_HASH, file->data, file->size));
}

static bool fuzz_snapshot(const void *bytes, size_t size)
{
    static const char *const files[] = {DG_SOURCE_TREE "/tests/fuzz/resumed_car.yaml",
                                        DG_SOURCE_TREE "/tests/fuzz/resumed_parts.yaml"};
    static dg_scene *scenes[DG_COUNT(files)];
    begin("", 0);
    dg_snapshot *snapshot = NULL;
    dg_bytes file = {0};
    reseal(&file, bytes, size);
    REQUIRE(dg_snapshot_create(&snapshot, rig.errors) == DG_OK);
    const bool decoded = accepted(dg_snapshot_decode(snapshot, file.data, file.size, rig.errors));
    bool restored = false;
    for (size_t i = 0; decoded && !restored && i < DG_COUNT(files); i++) {
        const dg_scene_def def = {.size = sizeof def, .file = files[i]};
        REQUIRE(scenes[i] || dg_scene_load(rig.context, &def, &scenes[i], rig.errors) == DG_OK);
        restored = accepted(dg_scene_restore(scenes[i], snapshot, rig.errors));
        if (restored)
            play(scenes[i]);
    }
    dg_snapshot_destroy(snapshot);
    dg_bytes_free(&file);
    return restored;
}

static bool fuzz_graph(const void *bytes, size_t size)
{
    begin(bytes, size);
    dg_model *model = NULL;
    dg_vehicle *vehicle = NULL;
    if (!accepted(dg_model_load(rig.context, "input.xml", &model, rig.errors)))
        return false;
    if (accepted(dg_vehicle_create(model, &vehicle, rig.errors)))
        drive(vehicle, NULL);
    dg_model_destroy(model);
    return true;
}

static bool run_scene(const char *file)
{
    dg_scene *scene = NULL;
    const dg_scene_def def = {.size = sizeof def, .file = file};
    if (!accepted(dg_scene_load(rig.context, &def, &scene, rig.errors)))
        return false;
    if (accepted(dg_scene_start(scene, rig.errors)))
        play(scene);
    dg_scene_destroy(scene);
    return true;
}

static bool fuzz_scene(const void *bytes, size_t size)
{
    begin(bytes, size);
    return run_scene("input.yaml");
}

/* As a body's shape, on the ground and on an object of the same file. */
static bool fuzz_hull(const void *bytes, size_t size)
{
    begin(bytes, size);
    return run_scene(DG_SOURCE_TREE "/tests/fuzz/hulls.yaml");
}

static bool fuzz_log(const void *bytes, size_t size)
{
    begin(bytes, size);
    const dg_scene_def scene = {.size = sizeof scene, .file = CART};
    const dg_fit_def def = {sizeof def, &scene, "input.csv", .start = "first", .threads = 1};
    dg_fit *fit = NULL;
    if (!accepted(dg_fit_load(rig.context, &def, &fit, rig.errors)))
        return false;
    const dg_fit_info *info = dg_fit_describe(fit);
    for (size_t row = 0; row < info->row_count; row++)
        REQUIRE(isfinite(info->times[row]) && (!row || info->times[row] >= info->times[row - 1]));
    dg_fit_destroy(fit);
    return true;
}

fuzz_target *fuzz_target_named(const char *name)
{
    static const char *const names[] = {"quantity", "table", "tir",   "bin",  "asc", "obj",
                                        "snapshot", "graph", "scene", "hull", "log", NULL};
    static fuzz_target *const targets[] = {fuzz_quantity, fuzz_table, fuzz_tir,      fuzz_bin,
                                           fuzz_asc,      fuzz_obj,   fuzz_snapshot, fuzz_graph,
                                           fuzz_scene,    fuzz_hull,  fuzz_log};
    const int index = dg_word_index(names, name);
    return index < 0 ? NULL : targets[index];
}
