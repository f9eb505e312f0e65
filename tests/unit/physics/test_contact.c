/* The shapes that touch the ground: the wheel at kerbs and gaps, and the chassis's box. Loops run
 * each case on triangles and on heights. */
#include "rig.h"

static const truck CAR = {.axles = 2, .tire = "magic_formula"};
#define WEIGHT (total_mass(CAR) * G)
#define SQUASHED (WHEEL_RADIUS - WEIGHT / 4 / TRUCK_TIRE)

static void use_either(int heights, const char *profile, const char *formula)
{
    add_file("ground.obj", profile_mesh(profile));
    use_road(heights ? text("surface: '%s'", formula) : "terrain: ground.obj");
}

static void use_kerb(int heights, double x, double height)
{
    use_either(heights, text("-99 0, %g 0, %g %g, 99 %g", x, x, height, height),
               text("x > %g and %g or 0", x, height));
}

/* The circle meets the edge sqrt(R^2 - (hub - height)^2) ahead of the hub. */
START_TEST(a_wheel_meets_a_kerb_before_its_hub_does)
{
    load_truck(CAR);
    use_kerb(_i, 3, 0.2);
    rig.rate = 2000;
    start(1, 0);
    while (get("wheel_0l.z") < SQUASHED + 1e-4)
        step();
    assert_near(3 - get("wheel_0l.x"), sqrt(pow(WHEEL_RADIUS, 2) - pow(SQUASHED - 0.2, 2)), 5e-3);
}

START_TEST(a_wheel_rests_in_a_gap_on_both_its_edges)
{
    const double half = 0.2, cosine = sqrt(1 - pow(half / WHEEL_RADIUS, 2));
    load_truck(CAR);
    set("wheel_*.friction", 0);
    use_either(_i, "-99 0, 1.6 0, 1.6 -1, 2 -1, 2 0, 99 0", "abs(x - 1.8) < 0.2 and -1 or 0");
    start(0, 0);
    run(3);
    for (int i = 0; i < 10; i++) {
        step();
        assert_near(get("wheel_0l.x"), 1.8, 2e-3);
        assert_near(get("wheel_0l.z"), WHEEL_RADIUS * cosine, 3e-3);
        assert_close(2 * (get("wheel_0l.load") * cosine + get("wheel_1l.load")), WEIGHT, 2e-3);
    }
}

START_TEST(a_wheel_passes_close_beside_a_kerb)
{
    load_truck(CAR);
    set("wheel_*.width", 0.3);
    use_kerb(_i, TRUCK_TRACK / 2 + 0.17, 0.4);
    start_at((dg_placement){.y = -15, .yaw = DG_PI / 2, .speed = 10});
    run(3);
    assert_near(get("chassis.x"), 0, 1e-6);
    assert_near(get("wheel_0r.z"), SQUASHED, 1e-6);
}

START_TEST(a_kerb_chocks_a_wheel_on_a_slope)
{
    load_truck(CAR);
    use_either(_i, "-50 5, 2.4 -0.24, 2.4 0.1, 50 0.1", "x < 2.4 and -0.1 * x or 0.1");
    start(0, 0);
    run(15);
    const double x = get("chassis.x"), load = get("wheel_0l.load");
    for (int i = 0; i < 100; i++) {
        step();
        assert_close(get("wheel_0l.load"), load, 2e-3);
    }
    assert_near(get("chassis.x"), x, 1e-4);
    assert_near(hypot(get("wheel_0l.x") - 2.4, get("wheel_0l.z") - 0.1), WHEEL_RADIUS, 2e-3);
}

START_TEST(a_shallow_crease_is_no_stiffer_than_a_plane)
{
    load_truck(CAR);
    set("wheel_*.tire_stiffness", 2e5);
    set("wheel_*.braking_torque", 1e4);
    use_either(_i, "-9 0.36, -1.8 0, 0 0.09, 1.8 0, 9 0.36", "0.05 * abs(abs(x) - 1.8)");
    start(0, 0);
    assert_near(get("wheel_0l.z"), WHEEL_RADIUS - WEIGHT / 4 / 2e5, 4e-3);
}

/* Each of its two touches is 16 cm deep, and counts for little more than half of that. */
START_TEST(a_soft_tyre_stays_put_in_a_crease)
{
    load_truck(CAR);
    set("wheel_*.tire_stiffness", 5e4);
    set("wheel_*.braking_torque", 1e4);
    use_either(_i, "-9 0.36, -1.8 0, 0 0.09, 1.8 0, 9 0.36", "0.05 * abs(abs(x) - 1.8)");
    start(0, 0);
    for (int i = 0; i < 60; i++) {
        step();
        assert_near(get("wheel_0l.z"), WHEEL_RADIUS - WEIGHT / 4 / 5e4, 4e-3);
    }
}

static double speed_after_kerb(int heights, double rate)
{
    load_file("awd_8x8.xml");
    use_kerb(heights, 6, 0.2);
    rig.rate = rate;
    start(12, 0);
    run(1.5);
    return get("chassis.speed");
}

START_TEST(a_kerb_costs_the_same_speed_at_any_rate)
{
    const double lost = 12 - speed_after_kerb(_i, 4000);
    assert_close(12 - speed_after_kerb(_i, 30), lost, 0.1);
    const dg_statistics *counts = dg_vehicle_statistics(rig.vehicle);
    ck_assert(counts->substeps > counts->steps && counts->steps == 45);
}

START_TEST(the_rim_stops_a_hard_landing)
{
    load_truck(CAR);
    set("wheel_*.tire_stiffness", 2e5);
    set("wheel_*.tire_travel", 0.1);
    use_either(_i, "-9 0, 9 0", "0");
    start_at((dg_placement){.has_z = true, .z = 30, .unsettled = true});
    double lowest = INFINITY;
    for (int i = 0; i < 200; i++) {
        step();
        lowest = fmin(lowest, get("wheel_0l.z"));
    }
    assert_near(lowest, WHEEL_RADIUS - 0.1, 1e-3);
}

static void load_crate(void)
{
    load("<chassis name='chassis' mass='100' inertia='20 40 50' size='2 1 0.5' "
         "size_center='0 0 0.1' box_friction='0.5'/>");
}

static void use_slope(int kind, double percent)
{
    add_file("slope.obj", profile_mesh(text("-100 %g, -7 %g, -1 %g, 100 %g", -percent,
                                            -0.07 * percent, -0.01 * percent, percent)));
    use_road(kind == 0   ? text("grade: %g %%", percent)
             : kind == 1 ? "terrain: slope.obj"
                         : text("surface: %g * x / 100", percent));
}

START_TEST(a_box_stays_on_a_slope_below_its_friction)
{
    load_crate();
    use_slope(_i, 45);
    start(0, 0.5);
    assert_near(get("chassis.z"), 0.15 * hypot(1, 0.45), 1e-6);
    run(20);
    assert_near(hypot(get("chassis.x"), get("chassis.y")), 0, 1e-5);
    assert_close(get("chassis.box_load"), 100 * G / hypot(1, 0.45), 1e-6);
}

START_TEST(a_box_slides_down_a_slope_above_its_friction)
{
    load_crate();
    use_slope(_i, 70);
    start(0, 0.5);
    run(0.5);
    assert_close(slope("chassis.speed", 3), G * (0.7 - 0.5) / hypot(1, 0.7), 0.01);
}

START_TEST(a_vehicle_comes_to_rest_on_its_roof)
{
    load_truck(CAR);
    set_text("chassis.size", "4.4 2.2 1.2");
    set_text("chassis.size_center", "0 0 0.5");
    use_slope(_i, 0);
    start_at((dg_placement){
        .has_z = true, .z = 2, .unsettled = true, .roll = 2.8, .pitch = 0.1, .speed = 4});
    run(6);
    assert_near(fabs(get("chassis.roll")), DG_PI, 1e-6);
    assert_near(get("chassis.z"), 1.1 - TRUCK_CENTER, 1e-6);
    assert_near(get("chassis.speed"), 0, 1e-6);
    assert_close(get("chassis.box_load"), WEIGHT, 1e-5);
}

/* No corner of the box is near it, and the wheels hang on either side. */
START_TEST(a_belly_rests_on_a_ridge)
{
    load_truck(CAR);
    set_text("chassis.size", "4.4 1.5 1");
    set_text("chassis.size_center", "0 0 0.5");
    use_either(_i, "-9 0, -1 0, -0.3 0.8, 0.3 0.8, 1 0, 9 0",
               "clamp((1 - abs(x)) * 8 / 7, 0, 0.8)");
    start(0, 0);
    for (int i = 0; i < 2; i++) {
        assert_near(get("chassis.z"), 0.8 + TRUCK_CENTER, 1e-4);
        assert_close(get("chassis.box_load"), WEIGHT, 1e-4);
        ck_assert_double_eq(wheel_sum(CAR, "load"), 0);
        run(2);
    }
}

START_TEST(a_wall_stops_a_box)
{
    load_crate();
    use_kerb(_i, 10, 3);
    start(25, 0);
    for (int i = 0; i < 120; i++) {
        step();
        ck_assert_double_lt(get("chassis.x"), 9.02);
    }
    assert_near(get("chassis.x"), 9, 0.05);
    assert_near(get("chassis.z"), 0.15, 1e-3);
}

START_TEST(a_low_bridge_stops_a_tall_vehicle)
{
    const double roof = _i ? 2.2 : 1.8;
    load_truck(CAR);
    set_text("chassis.size", text("4 2 %g", roof - 0.35));
    set_text("chassis.size_center", text("0 0 %g", (roof - 0.35) / 2));
    add_file("bridge.obj", text("%s%s", profile_mesh("-9 0, 99 0"),
                                profile_mesh("10 2, 14 2, 14 3, 10 3, 10 2")));
    use_road("terrain: bridge.obj");
    start(3, 0);
    run(6);
    ck_assert(_i ? get("chassis.x") < 8.5 : get("chassis.x") > 17.9);
}

SUITE(contact)
{
    tcase_add_loop_test(tests, a_wheel_meets_a_kerb_before_its_hub_does, 0, 2);
    tcase_add_loop_test(tests, a_wheel_rests_in_a_gap_on_both_its_edges, 0, 2);
    tcase_add_loop_test(tests, a_wheel_passes_close_beside_a_kerb, 0, 2);
    tcase_add_loop_test(tests, a_kerb_chocks_a_wheel_on_a_slope, 0, 2);
    tcase_add_loop_test(tests, a_shallow_crease_is_no_stiffer_than_a_plane, 0, 2);
    tcase_add_loop_test(tests, a_soft_tyre_stays_put_in_a_crease, 0, 2);
    tcase_add_loop_test(tests, a_kerb_costs_the_same_speed_at_any_rate, 0, 2);
    tcase_add_loop_test(tests, the_rim_stops_a_hard_landing, 0, 2);
    tcase_add_loop_test(tests, a_box_stays_on_a_slope_below_its_friction, 0, 3);
    tcase_add_loop_test(tests, a_box_slides_down_a_slope_above_its_friction, 0, 3);
    tcase_add_loop_test(tests, a_vehicle_comes_to_rest_on_its_roof, 0, 3);
    tcase_add_loop_test(tests, a_belly_rests_on_a_ridge, 0, 2);
    tcase_add_loop_test(tests, a_wall_stops_a_box, 0, 2);
    tcase_add_loop_test(tests, a_low_bridge_stops_a_tall_vehicle, 0, 2);
}
