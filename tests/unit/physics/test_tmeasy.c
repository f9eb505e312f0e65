/* The TMeasy tyre, and the radii of a flattened tyre. */
#include "rig.h"

#define SPEED 15.0

/* Project Chrono's generic truck tyre. */
static void load_tire(double load, double tread_speed, double side_speed)
{
    load_belt(load, (dg_vec){SPEED, side_speed, 0}, tread_speed / SPEED - 1, NULL);
    set_text("w.tire_type", "tmeasy");
    set_text("w.tmeasy_x",
             "17.7764 0.89965 0.10811 0.46183 0.66667 14.5301 0.77751 0.12389 0.42349 0.66667");
    set_text("w.tmeasy_y",
             "7.4013 0.75876 0.33167 0.68276 1.0296 6.8505 0.72628 0.33216 0.65319 1.0296");
    set("w.tmeasy_load", 4905);
    set("w.friction", 1 / BELT_FRICTION);
}

/* Samples of its curves, from Project Chrono 10.0. */
static const struct {
    double load, slip, fx, fy;
} SAMPLES[] = {{3000, 0.01, 563, 220},  {3000, 0.125, 2773, 1761}, {4905, 0.06, 3781, 1734},
               {4905, 0.2, 3825, 3444}, {6300, 0.4, 3472, 4664},   {8000, 0.125, 6571, 4456},
               {8000, 0.7, 3501, 5456}, {10000, 0.02, 2674, 1275}, {10000, 0.5, 4571, 6974},
               {10000, 1.5, 4220, 6520}};

START_TEST(it_gives_the_published_curves)
{
    const double slip = SAMPLES[_i].slip;
    load_tire(SAMPLES[_i].load, SPEED / (1 + slip), 0);
    run(5);
    assert_near(get("w.fx"), -SAMPLES[_i].fx, 1.5);
    if (slip < 1) {
        load_tire(SAMPLES[_i].load, SPEED / (1 - slip), 0);
        run(5);
        assert_near(get("w.fx"), SAMPLES[_i].fx, 1.5);
    }
    load_tire(SAMPLES[_i].load, SPEED, -SPEED * slip);
    run(5);
    assert_near(get("w.fy"), SAMPLES[_i].fy, 1.5);
}

/* Slips of 0.06 and 0.08, on a road of half the friction. */
START_TEST(combined_slip_blends_the_two_curves)
{
    const double tread = SPEED / 0.94;
    load_tire(4905, tread, -0.08 * tread);
    set("w.friction", 0.5 / BELT_FRICTION);
    run(5);
    const double slope = hypot(0.6 * 17.7764, 0.8 * 7.4013);
    const double peak = 0.5 * hypot(0.6 * 0.89965, 0.8 * 0.75876);
    const double at = 0.5 * hypot(0.6 * 0.10811, 0.8 * 0.33167), n = 0.1 / at;
    const double force = 4905 * slope * 0.1 / (1 + (n + slope * at / peak - 2) * n);
    assert_close(get("w.fx"), 0.6 * force, 1e-3);
    assert_close(get("w.fy"), 0.8 * force, 1e-3);
}

START_TEST(the_trail_is_a_share_of_the_patch_and_falls_with_slip)
{
    const double slip = 0.05 + 0.1 * _i;
    load_tire(8000, SPEED, -SPEED * slip);
    run(5);
    const double trail = 0.17 * 2 * sqrt(BELT_RADIUS * 8000 / 1e6) * fmax(1 - slip / 0.2, 0);
    assert_near(get("w.mz"), -trail * get("w.fy"), 0.05);
}

/* A locked wheel, at 0.9, 2 and 3.1 m/s. */
START_TEST(it_slides_with_its_rest_friction_when_slow)
{
    load_belt(4000, (dg_vec){0.9 + 1.1 * _i, 0, 0}, -1, NULL);
    set_text("w.tire_type", "tmeasy");
    set("w.tmeasy_rest_friction", 1.25);
    run(5);
    assert_close(get("w.fx"), -4000 * BELT_FRICTION * (1.25 - 0.2 * _i), 1e-4);
}

START_TEST(it_stops_and_parks_without_creep)
{
    load_truck((truck){.axles = 2, .tire = "tmeasy"});
    use_road("{grade: 30 %, bank: 25 %}");
    set("wheel_*.braking_torque", 2e4);
    set("wheel_*.rolling_radius_loss", 1.0 / 3);
    set_text("wheel_*.torque_arm", "loaded");
    start(-5, 0.3);
    run(15);
    const double x = get("chassis.x"), y = get("chassis.y");
    run(60);
    assert_near(hypot(get("chassis.x") - x, get("chassis.y") - y), 0, 1e-5);
}

/* 30 mm flat, it rolls on 10 mm less than its radius. */
START_TEST(a_flattened_tyre_has_two_radii)
{
    const double rolling = BELT_RADIUS - 0.01, arm = _i ? BELT_RADIUS - 0.03 : rolling;
    load_belt(3e4, (dg_vec){SPEED, 0, 0}, 0, NULL);
    set("w.rolling_radius_loss", 1.0 / 3);
    set_text("w.torque_arm", _i ? "loaded" : "rolling");
    set("w.tire_damping", 1e4);
    set("dyno.speed", 1.001 * SPEED / rolling);
    run(5);
    assert_close(get("w.fx"), 3e4 * 15 * 0.001, 1e-3);
    assert_close(get("w.torque"), get("w.fx") * arm, 1e-6);
}

START_TEST(a_bad_curve_is_refused)
{
    static const char *const CURVES[][2] = {
        {"18 1 0.1", "has 3 numbers; expected 5"},
        {"18 1 0.1 1.2 0.5", "no more than its peak"},
        {"18 1 0.1 0.8 0.1", "after that peak's slip"},
        {"18 1 0.1 0.8 0.5 16 0.9 0.1 0.7 0.5", "set tmeasy_load"}};
    load_belt(4000, DG_ZERO, 0, NULL);
    set_text("w.tmeasy_y", CURVES[_i][0]);
    ck_assert_int_ne(dg_vehicle_start(rig.vehicle, NULL, rig.errors), DG_OK);
    assert_errors(text("tmeasy_y|%s", CURVES[_i][1]));
}

SUITE(tmeasy)
{
    ADD_LOOP(tests, it_gives_the_published_curves, SAMPLES);
    tcase_add_test(tests, combined_slip_blends_the_two_curves);
    tcase_add_loop_test(tests, the_trail_is_a_share_of_the_patch_and_falls_with_slip, 0, 3);
    tcase_add_loop_test(tests, it_slides_with_its_rest_friction_when_slow, 0, 3);
    tcase_add_test(tests, it_stops_and_parks_without_creep);
    tcase_add_loop_test(tests, a_flattened_tyre_has_two_radii, 0, 2);
    tcase_add_loop_test(tests, a_bad_curve_is_refused, 0, 4);
}
