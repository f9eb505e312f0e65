/* The shipped loader, whose pumps all draw on one engine. */
#include "rig.h"

#define CONTROL "vehicle_control."

static void load_loader(double rate)
{
    rig.rate = rate;
    load_file("hydrostatic_loader.xml");
}

START_TEST(it_holds_a_pose_with_its_engine_off)
{
    load_loader(30);
    set(CONTROL "engine_running", false);
    set(CONTROL "park", true);
    set("bucket.mass", 5000);
    start(0, 0);
    pose("lift=0.6,tilt=-0.4,waist=0.3");
    const double pressure = get("lift.pressure_a");
    run(20);
    assert_near(get("lift.position"), 0.6, 1e-6);
    assert_near(get("tilt.position"), -0.4, 1e-6);
    assert_near(get("waist.position"), 0.3, 1e-6);
    assert_close(get("lift.pressure_a"), pressure, 0.01);
}

/* At its stop, the boom takes the pump's whole stroke at the relief valve's pressure. */
START_TEST(its_engine_bogs_when_the_boom_stalls)
{
    load_loader(_i ? 200 : 30);
    set("tool_control.hand_throttle", 0.3);
    start(0, 0);
    pose("lift=63.9 deg");
    run(1);
    const double free = get("engine.rpm");
    set("tool_control.lift", 1);
    run(0.3);
    assert_close(get("tool_pump.torque"), -260e5 * 200e-6 / (2 * DG_PI), 1e-4);
    run(0.7);
    ck_assert_double_lt(get("engine.rpm"), 0.75 * free);
}

START_TEST(it_drives_and_reverses_alike_at_any_rate)
{
    double speeds[2][2];
    for (int i = 0; i < 2; i++) {
        load_loader(i ? 200 : 30);
        set(CONTROL "throttle", 0.5);
        for (int k = 0; k < 2; k++) {
            set(CONTROL "gear_selection", k ? -1 : 1);
            run(4 + 3 * k);
            speeds[i][k] = get("chassis.vx");
        }
    }
    ck_assert(speeds[1][0] > 2 && speeds[1][1] < -1);
    assert_close(speeds[0][0], speeds[1][0], 0.03);
    assert_close(speeds[0][1], speeds[1][1], 0.05);
}

START_TEST(it_starts_on_the_move_without_a_jolt)
{
    load_loader(60);
    set(CONTROL "gear_selection", 1);
    set(CONTROL "throttle", 0.8);
    start(8, 0);
    assert_close(get("engine.speed"), get("drive_motor.speed") * 0.18 * 430 / 160, 1e-9);
    run(0.1);
    assert_close(get("chassis.vx"), 8, 0.01);
}

SUITE(hydrostatic_loader)
{
    tcase_add_test(tests, it_holds_a_pose_with_its_engine_off);
    tcase_add_loop_test(tests, its_engine_bogs_when_the_boom_stalls, 0, 2);
    tcase_add_test(tests, it_drives_and_reverses_alike_at_any_rate);
    tcase_add_test(tests, it_starts_on_the_move_without_a_jolt);
}
