/* State files carry all state. A scene runs on, while a twin is restored from a file again and
 * again. The twin starts from nothing but the file, so whatever that leaves out makes it stray. */
#include <stdlib.h>

#include "rig.h"
#include "scene/scene.h"
#include "vehicle/access.h"
#include "vehicle/snapshot/restoring.h"

#define RATE "60"
#define WORD sizeof(double)
#define STOPS 24 /* in each scene */

static const char *const SCENES[] = {
    "tests/snapshots/parts.yaml",
    "tests/snapshots/ruts.yaml",
    "tests/snapshots/climb.yaml",
    "tests/snapshots/tracks.yaml",
    "examples/abs.yaml",
    "examples/demo.yaml",
    "examples/hill_start.yaml",
    "examples/jump.yaml",
    "examples/loading.yaml",
    "examples/loop.yaml",
    "examples/obstacle_course.yaml",
    "examples/stall.yaml",
    "examples/towing.yaml",
    "tests/snapshots/world.yaml",
    "examples/hydrostatic.yaml",
};

static dg_scene *load_scene(const char *file)
{
    dg_scene *scene = NULL;
    const dg_scene_def def = {
        .size = sizeof def, .file = text("%s/%s", DG_SOURCE_TREE, file), .rate = RATE};
    assert_ok(dg_scene_load(rig.context, &def, &scene, rig.errors));
    return scene;
}

static void copy_through_file(dg_scene *from, dg_scene *to, dg_snapshot *snapshot)
{
    const void *bytes;
    size_t size;
    assert_ok(dg_scene_save(from, snapshot, rig.errors));
    assert_ok(dg_snapshot_encode(snapshot, &bytes, &size, rig.errors));
    assert_ok(dg_snapshot_decode(snapshot, bytes, size, rig.errors));
    assert_ok(dg_scene_restore(to, snapshot, rig.errors));
}

static void compare(const dg_actor *original, const dg_actor *twin, const char *file, double time)
{
    const dg_model *model = original->entrant.model;
    for (size_t i = 0; i < model->fields.count; i++) {
        const dg_field *field = model->fields.items[i];
        if (field->info.role == DG_PORT)
            continue;
        const dg_value a = dg_read_value(original->entrant.vehicle, field);
        const dg_value b =
            dg_read_value(twin->entrant.vehicle, twin->entrant.model->fields.items[i]);
        if (a.count != b.count || memcmp(a.numbers, b.numbers, a.count * sizeof(double)) != 0)
            ck_abort_msg("%s at %g s: %s/%s is %.17g, and after a restore %.17g. Some state is "
                         "missing from a SAVED table (components/sdk/saved.h), or from "
                         "lib/vehicle/snapshot.",
                         file, time, original->entrant.id, field->info.path, *a.numbers,
                         *b.numbers);
    }
}

/* Whether the word at `offset` has a bool or an int that is saved, and so may have padding too. */
static bool is_padded(const dg_saved *table, size_t offset)
{
    for (const dg_saved *saved = table; saved && saved->name; saved++) {
        if (saved->kind == DG_SAVED_STRUCTS && offset - saved->offset < saved->size)
            return is_padded(saved->members,
                             (offset - saved->offset) % (saved->size / saved->count));
        if (saved->size < WORD && saved->offset - offset < WORD)
            return true;
    }
    return false;
}

static bool is_pointer(const dg_model *model, size_t offset)
{
    DG_EACH (size_t, each, model->indirect)
        if (*each == offset)
            return true;
    return false;
}

/* As compiled, such as a pointer into the model, which differs between the twins' models. */
static bool is_as_compiled(const dg_actor *actor, size_t offset)
{
    return !memcmp(actor->entrant.vehicle->state + offset, actor->entrant.model->values + offset,
                   WORD);
}

/* Some state seldom shows. But a step has now rewritten whatever is only scratch, so any other
 * difference is a member that the file should have had. */
static void compare_structs(const dg_actor *original, const dg_actor *twin, const char *file)
{
    const dg_model *model = original->entrant.model;
    DG_EACH (dg_part *, each, model->physical) {
        const dg_part *part = *each;
        const unsigned char *a = dg_self(original->entrant.vehicle, part);
        const unsigned char *b = twin->entrant.vehicle->state + part->offset;
        for (size_t at = 0; !part->lane && at + WORD <= part->type->size; at += WORD)
            if (memcmp(a + at, b + at, WORD) != 0 && !is_pointer(model, part->offset + at) &&
                !is_padded(part->type->saved, at) &&
                !(is_as_compiled(original, part->offset + at) &&
                  is_as_compiled(twin, part->offset + at)))
                ck_abort_msg("%s: byte %zu of a <%s> outlasts a step, and is not in its SAVED "
                             "table (components/sdk/saved.h)",
                             file, at, part->type->name);
    }
}

/* Shifts are short, so it stops in each of them too. */
static bool is_in_mid_shift(const dg_scene *scene)
{
    DG_EACH (dg_actor, actor, scene->fleet)
        DG_EACH (dg_part *, part, actor->entrant.model->physical) {
            double progress = 0;
            if (dg_same((*part)->type->name, "transmission"))
                dg_get(actor->entrant.vehicle, dg_group_find(&(*part)->group, "shift_progress"),
                       &progress);
            if (progress > 0 && progress < 1)
                return true;
        }
    return false;
}

/* In steps. Leaving a rut takes very few. STATE_FILES_EVERY in the environment overrides it. */
static uint64_t gap_between_stops(const dg_scene *scene, const char *file)
{
    const char *every = getenv("STATE_FILES_EVERY");
    if (every)
        return strtoull(every, NULL, 10);
    return strstr(file, "ruts") ? 1 : scene->last_step / STOPS | 1;
}

START_TEST(a_twin_restored_from_files_never_strays)
{
    dg_scene *original = load_scene(SCENES[_i]), *twin = load_scene(SCENES[_i]);
    dg_snapshot *snapshot = NULL;
    const uint64_t gap = gap_between_stops(original, SCENES[_i]);
    assert_ok(dg_snapshot_create(&snapshot, rig.errors));
    assert_ok(dg_scene_start(original, rig.errors));
    for (uint64_t step = 0, compared = 0; !original->info.finished; step++, compared++) {
        if (step % gap == 0 || (step % 7 == 0 && is_in_mid_shift(original))) {
            copy_through_file(original, twin, snapshot);
            compared = 0;
        }
        if (dg_scene_step(original, rig.errors) != DG_OK ||
            dg_scene_step(twin, rig.errors) != DG_OK)
            ck_abort_msg("%s", dg_errors_text(rig.errors));
        for (size_t i = 0; (compared < 2 || step % gap == gap - 1) && i < twin->fleet.count; i++)
            compare(&original->fleet.items[i], &twin->fleet.items[i], SCENES[_i], twin->info.time);
        for (size_t i = 0; compared == 0 && i < twin->fleet.count; i++)
            compare_structs(&original->fleet.items[i], &twin->fleet.items[i], SCENES[_i]);
    }
    ck_assert(twin->info.finished);
    dg_snapshot_destroy(snapshot);
    dg_scene_destroy(twin);
    dg_scene_destroy(original);
}

/* A track has names for as many wheels as it can have. */
static void assert_rows_named(const dg_model *model, const dg_part *part)
{
    size_t rows = 0;
    for (int i = part->first.elements; i < part->end.elements; i++)
        rows += (size_t)model->layout.elements.items[i]->row_count;
    size_t named = 0;
    while (part->type->row_names && part->type->row_names[named])
        named++;
    if (part->type->probe_count ? rows > named : rows != named)
        ck_abort_msg("a <%s> has %zu rows; name each in its row_names", part->type->name, rows);
}

START_TEST(those_scenes_have_every_type_with_its_rows_named)
{
    const char *present = "";
    for (size_t i = 0; i < DG_COUNT(SCENES); i++) {
        dg_scene *scene = load_scene(SCENES[i]);
        DG_EACH (dg_actor, actor, scene->fleet)
            DG_EACH (dg_part *, part, actor->entrant.model->physical) {
                assert_rows_named(actor->entrant.model, *part);
                if (!strstr(present, text(" %s,", (*part)->type->name)))
                    present = text("%s %s,", present, (*part)->type->name);
            }
        dg_scene_destroy(scene);
    }
    for (const dg_component_type *const *type = dg_component_types; *type; type++)
        ck_assert_msg(strstr(present, text(" %s,", (*type)->name)),
                      "add a <%s> to a graph in tests/snapshots", (*type)->name);
}

SUITE(state_files)
{
    ADD_LOOP(tests, a_twin_restored_from_files_never_strays, SCENES);
    tcase_add_test(tests, those_scenes_have_every_type_with_its_rows_named);
}
