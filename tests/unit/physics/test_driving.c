/* Whole vehicles on the road: the shift schedule, driver aids, and the other powertrains. */
#include "rig.h"

#define CONTROL "vehicle_control."
#define ABS_8X8 DG_SOURCE_TREE "/examples/abs_8x8.xml"
#define ASSISTED DG_SOURCE_TREE "/examples/assisted_4x4.xml"

static const double RATES[] = {30, 60, 500};

static void set_off(const char *graph, double grade, double friction, double throttle)
{
    load_file(graph);
    use_ground(atan(grade), 0, friction);
    set(CONTROL "gear_selection", 9);
    set(CONTROL "throttle", throttle);
}

static const double ROADS[][2] = {{0.02, 1}, {0.08, 1},   {0.2, 1}, {0.35, 1},
                                  {0, 0.1},  {0.04, 0.3}, {0, 0.4}};

START_TEST(under_a_steady_throttle_it_never_shifts_back_down)
{
    const double *road = ROADS[_i / 4];
    rig.rate = 30;
    set_off(_i % 2 ? "awd_8x8" : "awd_4x4", road[0], road[1], _i / 2 % 2 ? 1 : 0.6);
    double gear = 0;
    for (int i = 0; i < 240; i++) {
        run(0.5);
        ck_assert_double_ge(get(CONTROL "gear"), gear);
        gear = get(CONTROL "gear");
    }
    /* On ice, the pickup spins round instead of getting anywhere. Up 4 % at part throttle, the
     * 8x8 would lose speed in third. */
    if (road[0] < 0.05 && (_i % 2 || road[1] == 1))
        ck_assert_double_ge(gear, road[0] > 0.03 && get(CONTROL "throttle") < 1 ? 2 : 3);
}

START_TEST(reverse_at_walking_pace_is_smooth)
{
    rig.rate = RATES[_i];
    set_off("awd_4x4", 0, 1, 0.15);
    start(2, 0);
    run(0.5);
    set(CONTROL "gear_selection", -1);
    for (int i = 0; i < 5 * rig.rate; i++) {
        step();
        if (fabs(get("chassis.ax")) > 3)
            ck_abort_msg("a jolt of %g m/s^2", get("chassis.ax"));
    }
    ck_assert_double_lt(get(CONTROL "speed"), -1);
}

static double stopping_distance(bool anti_lock, double steering)
{
    load_file(ABS_8X8);
    use_ground(0, 0, 0.4);
    set("braking_tuning.abs", anti_lock);
    set(CONTROL "brake_input", 1);
    start(20, 0);
    run(1);
    set(CONTROL "steering_input", steering);
    run(9);
    assert_near(get("chassis.speed"), 0, 0.01);
    return get("chassis.x");
}

START_TEST(abs_stops_shorter_than_locked_wheels_and_still_steers)
{
    rig.rate = RATES[_i];
    const double ideal = 20 * 20 / (2 * 0.4 * G), distance = stopping_distance(true, 0);
    ck_assert_double_lt(distance, 0.93 * stopping_distance(false, 0));
    assert_close(distance, ideal, 0.06);
    stopping_distance(false, 0.15);
    assert_near(get("chassis.y"), 0, 0.05);
    stopping_distance(true, 0.15);
    ck_assert_double_gt(get("chassis.y"), 2);
}

static double launch_on_snow(bool controlled)
{
    set_off(ASSISTED, 0, 0.2, 1);
    set("traction.enable", controlled);
    set("locks.lock_torque", 0);
    run(2);
    return slope(CONTROL "speed", 3);
}

START_TEST(traction_control_ends_the_wheelspin_and_keeps_the_pull)
{
    rig.rate = RATES[_i];
    const double spinning = launch_on_snow(false);
    ck_assert_double_gt(get("wheel_rl.slip_ratio"), 0.4);
    ck_assert_double_gt(launch_on_snow(true), 0.9 * spinning);
    for (int i = 0; i < 20; i++, run(0.1))
        ck_assert_double_lt(get("wheel_rl.slip_ratio"), 0.3);
}

static double worst_sideslip(bool controlled)
{
    double worst = 0;
    set_off(ASSISTED, 0, 0.5, 0);
    set("stability.enable", controlled);
    set("wheel_r*.friction", 0.85);
    set(CONTROL "steering_input", 0.12);
    start(25, 0);
    for (int i = 0; i < 40; i++) {
        run(0.1);
        worst = fmax(worst, fabs(atan2(get("chassis.vy"), get("chassis.vx"))));
    }
    return worst;
}

START_TEST(stability_control_prevents_a_spin)
{
    rig.rate = RATES[_i];
    ck_assert_double_gt(worst_sideslip(false), 0.5);
    ck_assert_double_lt(worst_sideslip(true), 0.2);
}

START_TEST(cruise_control_holds_its_speed_uphill_until_the_brake_cancels_it)
{
    rig.rate = RATES[_i];
    set_off(ASSISTED, 0.06, 1, 0);
    set(CONTROL "cruise", 1);
    set(CONTROL "cruise_speed", 22);
    start(18, 0);
    run(40);
    assert_near(get(CONTROL "speed"), 22, 0.02);
    set(CONTROL "brake_input", 0.1);
    step();
    set(CONTROL "brake_input", 0);
    run(1);
    ck_assert_double_eq(get("engine.throttle"), 0);
}

START_TEST(the_automatic_lock_frees_a_truck_with_one_side_on_ice_and_ignores_a_turn)
{
    for (int locks = 0; locks < 2; locks++) {
        set_off(ASSISTED, 0.12, 0.9, 0.5);
        set("wheel_*l.friction", 0.05);
        set("locks.lock_torque", 3000 * locks);
        set("traction.enable", 0);
        set("stability.enable", 0);
        run(3);
        ck_assert_int_eq(get(CONTROL "speed") > 1, locks);
    }
    set_off(ASSISTED, 0, 1, 0.15);
    set(CONTROL "steering_input", 1);
    run(8);
    ck_assert_double_eq(get("diff_axle_r.lock_torque"), 0);
}

START_TEST(the_converter_locks_up_at_speed_and_opens_to_stop)
{
    rig.rate = RATES[_i];
    set_off("hybrid_4x4", 0, 1, 0.6);
    run(40);
    assert_close(get("converter.speed_ratio"), 1, 1e-8);
    set(CONTROL "throttle", 0);
    set(CONTROL "brake_input", 0.2);
    const double charge = get("battery.charge");
    run(30);
    assert_close(get("engine.rpm"), 750, 1e-6);
    ck_assert_double_gt(get("battery.charge"), charge + 0.02);
}

START_TEST(skid_steering_turns_on_the_spot_and_on_the_move)
{
    rig.rate = RATES[_i];
    load_file("skid_8x8");
    use_ground(0, 0, 0.7);
    set(CONTROL "steering_input", 0.5);
    run(8);
    assert_close(get("chassis.yaw_rate"), 0.35, 0.01);
    /* It pivots somewhere between its middle axles, which are 1.34 m apart. */
    assert_near(hypot(get("chassis.x"), get("chassis.y")), 0, 1.4);
    set(CONTROL "steering_input", -0.1);
    set(CONTROL "throttle", 0.15);
    run(4);
    ck_assert(get("chassis.yaw_rate") < -0.05 && get(CONTROL "speed") > 1);
}

START_TEST(the_manual_pickup_stalls_and_bump_starts_downhill)
{
    rig.rate = RATES[_i];
    load_file("manual_4x4");
    use_ground(-0.12, 0, 1);
    set(CONTROL "gear_selection", 2);
    set(CONTROL "clutch", 0);
    set(CONTROL "handbrake", 1);
    set(CONTROL "front_drive", 0);
    run(3);
    assert_near(get(CONTROL "speed"), 0, 1e-3);
    set(CONTROL "clutch", 1);
    run(1);
    ck_assert(get(CONTROL "firing") == 0);
    set(CONTROL "clutch", 0);
    set(CONTROL "handbrake", 0);
    run(4);
    ck_assert(get(CONTROL "firing") == 0);
    set(CONTROL "clutch", 1);
    run(0.5);
    set(CONTROL "clutch", 0);
    run(3);
    assert_close(get(CONTROL "rpm"), 750, 1e-6);
}

SUITE(driving)
{
    tcase_add_loop_test(tests, under_a_steady_throttle_it_never_shifts_back_down, 0,
                        4 * DG_COUNT(ROADS));
    ADD_LOOP(tests, reverse_at_walking_pace_is_smooth, RATES);
    ADD_LOOP(tests, abs_stops_shorter_than_locked_wheels_and_still_steers, RATES);
    ADD_LOOP(tests, traction_control_ends_the_wheelspin_and_keeps_the_pull, RATES);
    ADD_LOOP(tests, stability_control_prevents_a_spin, RATES);
    ADD_LOOP(tests, cruise_control_holds_its_speed_uphill_until_the_brake_cancels_it, RATES);
    tcase_add_test(tests, the_automatic_lock_frees_a_truck_with_one_side_on_ice_and_ignores_a_turn);
    ADD_LOOP(tests, the_converter_locks_up_at_speed_and_opens_to_stop, RATES);
    ADD_LOOP(tests, skid_steering_turns_on_the_spot_and_on_the_move, RATES);
    ADD_LOOP(tests, the_manual_pickup_stalls_and_bump_starts_downhill, RATES);
}
