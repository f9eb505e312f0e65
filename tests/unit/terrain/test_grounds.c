/* Each ground's shape and material, how a scene's keys choose them, and their mistakes. */
#include <pthread.h>

#include "rig.h"

static double plane(double x, double y)
{
    return 0.2 * x - tan(0.1) * y;
}

static double hill(double x, double y)
{
    return 2 * exp(-((x - 3) * (x - 3) + (y + 1) * (y + 1)) / 25);
}

static double crater(double x, double y)
{
    return -1 / (1 + x * x + y * y);
}

static double kerb(double x, double y)
{
    (void)y;
    return x > 2 ? 0.15 : 0;
}

static double cone(double x, double y)
{
    return (hypot(x - 1, y - 20) - 15) * tan(0.3);
}

static double loop(double x, double y)
{
    (void)y;
    return 13 - sqrt(144 - (x - 1) * (x - 1));
}

static double ramp(double x, double y)
{
    (void)y;
    return x < -2 || x > 5 ? 0 : x > 3 ? 0.8 : 0.4 * (1 - cos(DG_PI * (x + 2) / 5));
}

static double rough(double x, double y)
{
    (void)y;
    return 0.05 * (sin(2 * DG_PI * x / 4) + 0.5 * sin(2 * DG_PI * x / (0.37 * 4) + 1.3));
}

static double rough_plane(double x, double y)
{
    return rough(x, y) + plane(x, y);
}

static double ditch(double x, double y)
{
    (void)y;
    return x > -1 && x < 4 ? -0.7 : 0;
}

static double rough_hillside(double x, double y)
{
    return rough_plane(x, y) + hill(x, y);
}

static const struct {
    const char *road;
    double (*height)(double x, double y);
} SHAPES[] = {
    {"{grade: 20 %, bank: -0.1}", plane},
    {"{hill: {height: 2, center: [3, -100 cm], sigma: 5}}", hill},
    {"{surface: -1/(1+x^2+y^2)}", crater},
    {"{surface: '2 * exp(-((x - 3)^2 + math.abs(y + 1)^2) / 25) -- a hill'}", hill},
    {"{step: {x: 2, height: 150 mm}}", kerb},
    {"{trench: {x: -1, width: 5, depth: 70 cm}}", ditch},
    {"{surface: x > 2 and 0.15 or 0}", kerb},
    {"{banked_turn: {center: [1, 20], radius: 15, bank: 0.3}}", cone},
    {"{bank: 0.3, stunt: {ground: banked, center_x: 1, center_z: 20, radius_m: 15}}", cone},
    {"{loop: {center: [1, 13], radius: 12}}", loop},
    {"{stunt: {ground: loop, center_x: 1, center_z: 13, radius_m: 12, rail_guide: false}}", loop},
    {"{ramp: {x_start: -2, x_top: 3, height: 0.8, lip: 2}}", ramp},
    {"{stunt: {ground: ramp, x_start: -2, x_top: 3, height_m: 0.8, lip_m: 2}}", ramp},
    {"{rough: {amplitude: 0.05}}", rough},
    {"{rough_amp: 0.05, rough_wl: 4, grade: 0}", rough},
    {"{rough_amp: 0.05, grade: 20 %, bank: -0.1}", rough_plane},
    {"{hill: {height: 2, center: [3, -1], sigma: 5}, rough_amp: 0.05, grade: 20 %, bank: -0.1}",
     rough_hillside},
    {"{terrain: flat.obj, grade: 20 %, bank: -0.1}", plane},
    {"{terrain: flat.asc, grade: 20 %, bank: -0.1, rough_amp: 0.05}", rough_plane},
};

START_TEST(each_shape_has_its_height_and_its_normal)
{
    double (*height)(double, double) = SHAPES[_i].height;
    add_file("flat.obj", profile_mesh("-9 0, 9 0"));
    add_file("flat.asc", "ncols 2 nrows 2 xllcenter -9 yllcenter -9 cellsize 18 0 0 0 0");
    use_road(SHAPES[_i].road);
    ck_assert_ptr_null(dg_ground_note(rig.ground, 0));
    seed_random(1);
    for (int i = 0; i < 50; i++) {
        const double x = uniform(-8, 8), y = uniform(-8, 8), e = 1e-6;
        const dg_touch touch = ground_at(x, y);
        const dg_vec normal = dg_normalized((dg_vec){height(x - e, y) - height(x + e, y),
                                                     height(x, y - e) - height(x, y + e), 2 * e});
        assert_near(touch.point[2], height(x, y), 1e-9);
        assert_near(dg_length(dg_sub(dg_load(touch.normal), normal)), 0, 1e-5);
    }
}

/* The variance in a band is the integral of G(n) = G0 (n / 0.1)^-2. That of the heights comes from
 * the longest waves, and that of the slopes from all alike. */
START_TEST(an_iso_road_has_the_spectrum_of_its_class)
{
    use_road(text("{iso_class: %c}", "Ad7"[_i]));
    const double level = 16e-6 * pow(4, (const int[]){0, 3, 7}[_i]) * 0.01;
    const int count = 20000;
    double heights = 0, slopes = 0;
    for (int i = 0; i < count; i++) {
        const dg_touch touch = ground_at(-1000 + 2048.0 * i / count, i);
        heights += pow(touch.point[2], 2) / count;
        slopes += pow(touch.normal[0] / touch.normal[2], 2) / count;
    }
    assert_close(heights, level * (1 / 0.011 - 1 / 4.0), 0.03);
    assert_close(slopes, level * 4 * DG_PI * DG_PI * (4 - 0.011), 0.05);
}

static double iso_height(int seed)
{
    const dg_ground_def def = {.size = sizeof def, .file = "scene.yaml"};
    add_file(def.file, text("{seed: %d, iso_class: 3}", seed));
    dg_ground_destroy(rig.ground);
    assert_ok(dg_ground_load(rig.context, &def, &rig.ground, rig.errors));
    return ground_at(10, 0).point[2];
}

START_TEST(the_seed_chooses_the_road)
{
    ck_assert_double_eq(iso_height(5), iso_height(5));
    ck_assert_double_ne(iso_height(5), iso_height(6));
}

START_TEST(a_heightmap_is_bilinear_and_keeps_its_edge)
{
    add_file("a.asc", "ncols 2\nnrows 2\nxllcenter 10\nyllcenter 20\ncellsize 4\n3 8\n1 2\n");
    use_road("{terrain: a.asc}");
    assert_near(ground_at(11, 22).point[2], 1 + 0.25 * 1 + 0.5 * 2 + 0.25 * 0.5 * 4, 1e-12);
    assert_near(ground_at(12, -500).point[2], 1.5, 1e-12);
    assert_near(ground_at(1e7, 1e7).point[2], 8, 1e-12);
    const dg_ground_info *info = dg_ground_describe(rig.ground);
    ck_assert(info->bounded && info->max[0] == 14 && info->min[2] == 1 && info->cell[1] == 4);
}

START_TEST(a_plumb_line_finds_the_ground_below_it)
{
    add_file("bridge.obj", text("%s%s", profile_mesh("-9 0, 9 0"), profile_mesh("2 5, -2 4")));
    use_road("{terrain: bridge.obj}");
    assert_near(ground_at(0, 0).point[2], 4.5, 1e-12);
    ck_assert_double_gt(ground_at(0, 0).normal[2], 0.9);
    dg_touch touch;
    bool found = false;
    assert_ok(dg_ground_sample(rig.ground, 0, 0, 4, &touch, &found, rig.errors));
    ck_assert(found && touch.point[2] == 0);
    assert_ok(dg_ground_sample(rig.ground, 10, 0, 4, &touch, &found, rig.errors));
    ck_assert(!found);
}

START_TEST(later_patches_lie_on_top_and_inherit_the_rest)
{
    use_road("{hill: {height: 1, sigma: 9}, mu: 0.8, mu_right: 0.3, mu_boundary: -5, patches: ["
             "{x: [0, 10], material: sand}, {x: [5, 20], y: [-1, 1], mu: 0.1},"
             "{x: [30, 40], material: {like: snow, depth: 10 cm}}]}");
    ck_assert(ground_at(-1, 0).friction == 0.8 && !ground_at(-1, 0).soil);
    ck_assert_double_eq(ground_at(-1, -6).friction, 0.3);
    ck_assert(ground_at(2, 99).friction == 0.8 && ground_at(2, 99).soil == dg_soil_named("sand"));
    ck_assert(ground_at(6, 0).friction == 0.1 && !ground_at(6, 0).soil);
    ck_assert(ground_at(35, 0).soil->depth == 0.1 &&
              ground_at(35, 0).soil->n == dg_soil_named("snow")->n);
}

START_TEST(an_iso_road_lies_on_a_slope_with_split_friction)
{
    use_road("iso_class: C");
    const double bump = ground_at(37, 0).point[2];
    use_road("{iso_class: C, grade: 20 %, mu_right: 0.2}");
    assert_near(ground_at(37, 0).point[2], bump + 0.2 * 37, 1e-12);
    ck_assert(bump != 0 && ground_at(0, -1).friction == 0.2 && ground_at(0, 1).friction == 1);
    ck_assert_ptr_null(dg_ground_note(rig.ground, 0));
}

START_TEST(vdsims_stunt_hides_what_cannot_be_added_to_it)
{
    use_road("stunt: {ground: loop, radius_m: 9}\nterrain: absent.obj\niso_class: 0");
    ck_assert_str_eq(dg_ground_describe(rig.ground)->kind, "loop");
    ck_assert(dg_ground_note(rig.ground, 0)->line == 2 && dg_ground_note(rig.ground, 1)->line == 3);
}

static const char *const UNKNOWN[][2] = {{"a.bmp", "BM6\x14\x01\x02"},
                                         {"a.crg", "* a road\n$ROAD_CRG\n"},
                                         {"a.xyz", "0 0 1\n0 1 1\n"},
                                         {"a.txt", "north: 20\nsouth: 0\n"}};

START_TEST(a_file_of_an_unknown_format_is_not_taken_for_a_scene)
{
    const dg_ground_def def = {.size = sizeof def, .file = UNKNOWN[_i][0]};
    add_file(def.file, UNKNOWN[_i][1]);
    ck_assert_int_eq(dg_ground_load(rig.context, &def, &rig.ground, rig.errors), DG_BAD_INPUT);
    assert_errors(text("%s: cannot tell what kind of terrain", def.file));
}

START_TEST(a_scene_or_a_grid_is_known_under_any_name)
{
    const dg_ground_def def = {.size = sizeof def, .file = "a.txt"};
    add_file(def.file, _i ? "{\"surface\": 7}"
                          : "ncols 2 nrows 2 xllcenter 0 yllcenter 0 cellsize 1 7 7 7 7");
    assert_ok(dg_ground_load(rig.context, &def, &rig.ground, rig.errors));
    ck_assert_double_eq(ground_at(0, 0).point[2], 7);
}

static const char *const MISTAKES[][2] = {
    {"hil: {}", "road:1: |did you mean 'hill'?"},
    {"hill: 3", "expected a mapping"},
    {"hill: {height: 1}", "hill needs 'sigma'"},
    {"hill:", "hill needs 'height'"},
    {"hill: {height: 1, sigma: 0}", "sigma: 0 is out of range"},
    {"hill: {height: 1, sigma: 1, center: [1]}", "center: expected two numbers"},
    {"hill: {height: 1 kg, sigma: 1}", "the unit 'kg' does not fit"},
    {"grade: 0.1\nstep: {x: 1, height: 1}", "road:1: |'grade' cannot be added to a step"},
    {"terrain: flat.obj\niso_class: A", "road:2: |'iso_class' cannot be added to a mesh"},
    {"trench: {x: 1, width: 0}", "road:1: |width"},
    {"trench: {x: 1}", "road:1: |trench needs 'width'"},
    {"surface: x\nstep: {x: 1, height: 1}", "road:2: |'surface' and 'step' are two grounds"},
    {"{rough: {amplitude: 1}, rough_amp: 1}", "are two grounds"},
    {"{terrain: flat.obj, unit: deg}", "expected a length for a mesh"},
    {"{terrain: flat.obj, unit: kg}", "unit: got 'kg'"},
    {"{terrain: flat.obj, height_unit: deg}", "height_unit: got 'deg'"},
    {"{terrain: short.bin, unit: ft}", "which is in metres"},
    {"banked_turn: {radius: 5}", "needs 'bank'"},
    {"ramp: {x_start: 2, x_top: 2, height: 1}", "expected it beyond x_start"},
    {"ramp: {x_start: 1, x_top: 2, height: 1, height_m: 1}", "are the same"},
    {"iso_class: 8", "expected A to H, or 0 to 7"},
    {"iso_class: I", "expected A to H"},
    {"stunt: {ground: loop, radius_m: 9, rail_guide: true}", "rail_guide is not supported"},
    {"stunt: {ground: lop}", "did you mean 'loop'?"},
    {"mu: 1\nsurface: x +", "road:2: surface: |expected a Lua expression in x and y"},
    {"surface: x * z", "global 'z'"},
    {"surface: x > 1", "got a boolean; expected a number"},
    {"surface: os.exit()", "global 'os'"},
    {"surface: (function() while true do end end)()", "endless loop"},
    {"terrain: absent.bin", "road:1: cannot find the file 'absent.bin'"},
    {"terrain: short.bin", "short.bin: "},
    {"{terrain: flat.obj, size: [1, 1]}", "'size' is for images"},
    {"up: y", "'up' needs 'terrain'"},
    {"material: sandy", "did you mean 'sand'?"},
    {"material: {n: 1}", "a soil needs 'kphi'"},
    {"patches: [{x: [2, 1], mu: 1}]", "with min below max"},
    {"patches: [{x: [1, 2]}]", "needs 'mu' or 'material'"},
    {"patches: [{mu: -1}]", "out of range"},
};

START_TEST(a_mistake_is_named_and_gives_no_ground)
{
    add_file("short.bin", "12345678");
    add_file("flat.obj", profile_mesh("-9 0, 9 0"));
    ck_assert_int_eq(try_road(MISTAKES[_i][0]), DG_BAD_INPUT);
    ck_assert_ptr_null(rig.ground);
    assert_errors(MISTAKES[_i][1]);
}

START_TEST(a_formula_that_fails_on_the_way_stops_the_vehicle)
{
    load_truck((truck){.axles = 2});
    use_road(_i ? "surface: x < 20 and 0 or nil" : "surface: 0 * sqrt(20 - x)");
    start(10, 0);
    dg_status status = DG_OK;
    for (int i = 0; i < 300 && status == DG_OK; i++)
        status = dg_vehicle_step(rig.vehicle, 0.01, rig.errors);
    ck_assert_int_eq(status, DG_FAILED);
    assert_errors(_i ? "road:1: surface: at x = 20|got a nil" : "road:1: |no finite height");
    assert_near(get("wheel_0l.x"), 19.4, 0.2);
}

START_TEST(a_formula_may_have_a_removable_singularity)
{
    use_road("surface: sin(sqrt(x^2 + y^2)) / sqrt(x^2 + y^2)");
    assert_near(ground_at(0, 0).point[2], 1, 1e-9);
}

static void *sample_many(void *worst)
{
    for (int i = 0; i < 3000; i++) {
        dg_touch touch;
        bool found;
        dg_ground_sample(rig.ground, 0.01 * i, 1, INFINITY, &touch, &found, NULL);
        *(double *)worst = fmax(*(double *)worst, fabs(touch.point[2] - crater(0.01 * i, 1)));
    }
    return NULL;
}

START_TEST(threads_share_a_formula)
{
    pthread_t other;
    double worst[2] = {0, 0};
    use_road("surface: -1/(1+x^2+y^2)");
    ck_assert_int_eq(pthread_create(&other, NULL, sample_many, &worst[0]), 0);
    sample_many(&worst[1]);
    pthread_join(other, NULL);
    assert_near(worst[0] + worst[1], 0, 1e-12);
}

static double hosted_hill(void *user, double x, double y)
{
    return *(const double *)user + hill(x, y);
}

START_TEST(a_host_gives_heights_alone)
{
    double base = 700;
    load_truck((truck){.axles = 2});
    ck_assert_int_eq(dg_ground_create_surface(hosted_hill, &base, 0, 1, &rig.ground, rig.errors),
                     DG_BAD_INPUT);
    assert_ok(dg_ground_create_surface(hosted_hill, &base, 1, 0.7, &rig.ground, rig.errors));
    assert_ok(dg_vehicle_set_ground(rig.vehicle, rig.ground));
    start(0, 0);
    const double x = get("wheel_0l.x"), y = get("wheel_0l.y");
    assert_near((get("wheel_0l.z") - base - hill(x, y)) * ground_at(x, y).normal[2], WHEEL_RADIUS,
                0.01);
    base = NAN;
    ck_assert_int_eq(dg_vehicle_step(rig.vehicle, 0.01, rig.errors), DG_FAILED);
    assert_errors("the ground's answer near x = ");
}

SUITE(grounds)
{
    ADD_LOOP(tests, each_shape_has_its_height_and_its_normal, SHAPES);
    tcase_add_loop_test(tests, an_iso_road_has_the_spectrum_of_its_class, 0, 3);
    tcase_add_test(tests, the_seed_chooses_the_road);
    tcase_add_test(tests, a_heightmap_is_bilinear_and_keeps_its_edge);
    tcase_add_test(tests, a_plumb_line_finds_the_ground_below_it);
    tcase_add_test(tests, later_patches_lie_on_top_and_inherit_the_rest);
    tcase_add_test(tests, an_iso_road_lies_on_a_slope_with_split_friction);
    tcase_add_test(tests, vdsims_stunt_hides_what_cannot_be_added_to_it);
    ADD_LOOP(tests, a_file_of_an_unknown_format_is_not_taken_for_a_scene, UNKNOWN);
    tcase_add_loop_test(tests, a_scene_or_a_grid_is_known_under_any_name, 0, 2);
    ADD_LOOP(tests, a_mistake_is_named_and_gives_no_ground, MISTAKES);
    tcase_add_loop_test(tests, a_formula_that_fails_on_the_way_stops_the_vehicle, 0, 2);
    tcase_add_test(tests, a_formula_may_have_a_removable_singularity);
    tcase_add_test(tests, threads_share_a_formula);
    tcase_add_test(tests, a_host_gives_heights_alone);
}
