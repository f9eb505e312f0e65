/* What a host needs in order to show a scene and to take part in it. */
#include "rig.h"

#define SCENE                                                         \
    "fleet:\n- blueprint: awd_4x4.xml\n  driver: {speed: 10}\n"       \
    "  inputs: {vehicle_control.steering_input: [[0, 0], [10, 1]]}\n" \
    "  events: [{when: time >= 1, set: {chassis.mass: 3 t}, stop: true}]\n"

static const dg_field *scene_field(const char *path)
{
    const dg_field *found = NULL;
    assert_ok(dg_model_find(dg_scene_entrant(rig.scene, 0)->model, path, &found, rig.errors));
    return found;
}

static double scene_value(const char *path)
{
    double value = NAN;
    assert_ok(dg_get(dg_scene_entrant(rig.scene, 0)->vehicle, scene_field(path), &value));
    return value;
}

static void start_scene(void)
{
    const dg_scene_def def = {.size = sizeof def, .file = "scene.yaml"};
    add_file("scene.yaml", SCENE);
    assert_ok(dg_scene_load(rig.context, &def, &rig.scene, rig.errors));
    assert_ok(dg_scene_start(rig.scene, rig.errors));
}

static double run_scene_until(double time)
{
    const dg_scene_info *info = dg_scene_describe(rig.scene);
    while (!info->finished && info->time < time)
        assert_ok(dg_scene_step(rig.scene, rig.errors));
    return info->time;
}

START_TEST(a_released_field_is_left_alone_while_the_rest_goes_on)
{
    start_scene();
    assert_ok(dg_scene_release(rig.scene, 0, scene_field("vehicle_control.steering_input")));
    ck_assert_double_eq(run_scene_until(2), 1);
    ck_assert_double_eq(scene_value("vehicle_control.steering_input"), 0);
    ck_assert_double_gt(scene_value("vehicle_control.throttle"), 0.5);
}
END_TEST

START_TEST(a_released_vehicle_has_no_timelines_no_driver_and_no_events)
{
    start_scene();
    assert_ok(dg_scene_release(rig.scene, 0, NULL));
    ck_assert_double_eq(run_scene_until(2), 2);
    ck_assert_double_eq(scene_value("vehicle_control.steering_input"), 0);
    ck_assert_double_eq(scene_value("vehicle_control.throttle"), 0);
    ck_assert_double_lt(scene_value("chassis.mass"), 3000);
}
END_TEST

START_TEST(only_its_own_vehicles_and_fields_are_released)
{
    load_file("awd_4x4.xml");
    start_scene();
    ck_assert_int_eq(dg_scene_release(NULL, 0, NULL), DG_MISUSE);
    ck_assert_int_eq(dg_scene_release(rig.scene, 1, NULL), DG_MISUSE);
    ck_assert_int_eq(dg_scene_release(rig.scene, 0, field("engine.throttle")), DG_MISUSE);
}
END_TEST

START_TEST(areas_come_in_the_order_that_they_lie_in)
{
    dg_ground_area area = {.size = sizeof area};
    use_road("{mu: 0.8, patches: [{x: [1, 2], material: sand}]}");
    ck_assert(dg_ground_get_area(rig.ground, 0, &area));
    ck_assert(area.x[0] == -INFINITY && area.friction == 0.8 && !area.soil);
    ck_assert(dg_ground_get_area(rig.ground, 1, &area));
    ck_assert(area.x[0] == 1 && area.x[1] == 2 && area.y[1] == INFINITY);
    ck_assert_ptr_eq(area.soil, dg_soil_named("sand"));
    ck_assert(!dg_ground_get_area(rig.ground, 2, &area));
    ck_assert(!dg_ground_get_area(rig.ground, 0, &(dg_ground_area){0}));
}
END_TEST

START_TEST(the_triangles_of_a_mesh_cover_it)
{
    double corners[3][3], area = 0;
    add_file("slope.obj", profile_mesh("0 0, 4 3, 10 3"));
    use_road("{terrain: slope.obj}");
    for (size_t i = 0; dg_ground_get_triangle(rig.ground, i, corners); i++) {
        const dg_vec a = dg_load(corners[0]), b = dg_load(corners[1]), c = dg_load(corners[2]);
        area += dg_length(dg_cross(dg_sub(b, a), dg_sub(c, a))) / 2;
    }
    assert_near(area, (5 + 6) * 40, 1e-9);
    use_road("{hill: {height: 1, sigma: 1}}");
    ck_assert(!dg_ground_get_triangle(rig.ground, 0, corners));
}
END_TEST

SUITE(hosted_scenes)
{
    tcase_add_test(tests, a_released_field_is_left_alone_while_the_rest_goes_on);
    tcase_add_test(tests, a_released_vehicle_has_no_timelines_no_driver_and_no_events);
    tcase_add_test(tests, only_its_own_vehicles_and_fields_are_released);
    tcase_add_test(tests, areas_come_in_the_order_that_they_lie_in);
    tcase_add_test(tests, the_triangles_of_a_mesh_cover_it);
}
