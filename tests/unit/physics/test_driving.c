/* Whole vehicles on the road: the shift schedule, and the manual pickup. */
#include "rig.h"

#define CONTROL "vehicle_control."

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
    ADD_LOOP(tests, the_manual_pickup_stalls_and_bump_starts_downhill, RATES);
}
