/* Where a scene's vehicle starts on a terrain, and when it cannot. */
#include "rig.h"

#define GRID(x, y) "ncols 2 nrows 2 xllcenter " #x " yllcenter " #y " cellsize 100 300 300 300 300"
#define FACE "f -4 -3 -2 -1\n"
#define PATCH(x0, x1, y0, y1)                                                             \
    "v " #x0 " " #y0 " 300\nv " #x1 " " #y0 " 300\nv " #x1 " " #y1 " 300\nv " #x0 " " #y1 \
    " 300\n" FACE
#define Y_UP "v -9 300 -9\nv 9 300 -9\nv 9 300 9\nv -9 300 9\n" FACE

typedef struct attempt {
    const char *file, *road, *entry;
    double x, y;
    const char *complaint;
} attempt;

static dg_status load_scene(attempt a, dg_scene **scene)
{
    const char *name = *a.file == 'v' ? "a.obj" : "a.asc";
    const dg_scene_def def = {.size = sizeof def, .file = "scene.yaml"};
    add_file(name, a.file);
    add_file(def.file, text("road: {terrain: %s, %s}\nfleet: [{blueprint: awd_4x4.xml, %s}]", name,
                            a.road, a.entry));
    return dg_scene_load(rig.context, &def, scene, rig.errors);
}

static const attempt STARTS[] = {
    {GRID(500000, 5400000), "", "", .x = 500050, .y = 5400050},
    {GRID(500000, 5400000), "", "x0: 500010", .x = 500010, .y = 5400050},
    {GRID(500, 500), "", "", .x = 550, .y = 550},
    {GRID(20, 20), "", "", .x = 0, .y = 0},
    {GRID(500, -50), "", "", .x = 0, .y = 0},
    {GRID(500, -50), "", "x0: 0, yaw0: 180 deg", .x = 0, .y = 0},
    {GRID(500, 500), "", "driver: {path: [[0, 0], [550, 550]]}", .x = 0, .y = 0},
    {PATCH(500000, 500100, 5400000, 5400100), "", "", .x = 500050, .y = 5400050},
    {PATCH(10, 30, -9, 9), "", "", .x = 20, .y = 0},
    {PATCH(-9, 9, 0.5, 1.5) PATCH(-9, 9, -1.5, -0.5), "", "", .x = 0, .y = 0},
    {PATCH(0, 100, 0, 60), "", "", .x = 50, .y = 30},
    {PATCH(0, 100, -9, 9), "", "y0: 0", .x = 50, .y = 0},
    {Y_UP, "up: y", "", .x = 0, .y = 0},
};

static double read_field(const dg_entrant *entrant, const char *path)
{
    const dg_field *found = NULL;
    double value = NAN;
    assert_ok(dg_model_find(entrant->model, path, &found, rig.errors));
    assert_ok(dg_get_numbers(entrant->vehicle, found, &value, 1, NULL));
    return value;
}

START_TEST(a_vehicle_starts_on_its_terrain)
{
    dg_scene *scene = NULL;
    assert_ok(load_scene(STARTS[_i], &scene));
    assert_ok(dg_scene_start(scene, rig.errors));
    const dg_entrant *entrant = dg_scene_entrant(scene, 0);
    assert_near(read_field(entrant, "chassis.x"), STARTS[_i].x, 0.1);
    assert_near(read_field(entrant, "chassis.y"), STARTS[_i].y, 0.1);
    assert_near(read_field(entrant, "chassis.z"), 301, 0.5);
    dg_scene_destroy(scene);
}

static const attempt REFUSALS[] = {
    {GRID(500000, 5400000), "", "x0: 12",
     .complaint = "scene.yaml:2: |a.asc|x from 500000 to 500100"},
    {GRID(2500, -50), "", "x0: 0, y0: 0", .complaint = "a.asc has no ground"},
    {PATCH(10, 30, -9, 9), "", "x0: 8", .complaint = "a.obj has no ground"},
    {PATCH(10, 30, -9, 9) PATCH(-30, -10, -9, 9), "", "", .complaint = "give x0 and y0"},
    {PATCH(0, 2, 0, 6), "", "", .complaint = "give x0 and y0"},
    {Y_UP, "", "", .complaint = "a.obj: |`up: y`"},
    {"v -9 -2 -9\nv 9 2 -9\nv 9 4 9\nv -9 0 9\n" FACE, "", "", .complaint = "`up: y`"},
    {"v -9 0 -4\nv 90 9 -4\nv 90 9 0\nv -9 0 0\n" FACE
     "v -9 0 0\nv 90 9 0\nv 90 11 4\nv -9 2 4\n" FACE,
     "", "", .complaint = "`up: y`"},
    {Y_UP, "up: z", "", .complaint = "a.obj has no ground"},
};

START_TEST(a_start_off_the_terrain_is_refused)
{
    dg_scene *scene = NULL;
    ck_assert_int_eq(load_scene(REFUSALS[_i], &scene), DG_BAD_INPUT);
    assert_errors(REFUSALS[_i].complaint);
}

START_TEST(a_vehicle_may_be_thrown_at_a_mesh)
{
    dg_scene *scene = NULL;
    assert_ok(load_scene((attempt){PATCH(10, 30, -9, 9), "", .entry = "x0: 0, z0: 305, vx0: 20"},
                         &scene));
    dg_scene_destroy(scene);
}

START_TEST(a_lane_between_high_walls_does_not_stand_on_edge)
{
    const char *lane = "v -9 -4 0\nv 90 -4 0\nv 90 4 0\nv -9 4 0\n" FACE
                       "v -9 -4 20\nv 90 -4 20\nv 90 4 20\nv -9 4 20\nf 1 2 6 5\nf 3 4 8 7\n";
    dg_scene *scene = NULL;
    assert_ok(load_scene((attempt){lane, "", .entry = ""}, &scene));
    dg_scene_destroy(scene);
}

SUITE(terrain_starts)
{
    ADD_LOOP(tests, a_vehicle_starts_on_its_terrain, STARTS);
    ADD_LOOP(tests, a_start_off_the_terrain_is_refused, REFUSALS);
    tcase_add_test(tests, a_lane_between_high_walls_does_not_stand_on_edge);
    tcase_add_test(tests, a_vehicle_may_be_thrown_at_a_mesh);
}
