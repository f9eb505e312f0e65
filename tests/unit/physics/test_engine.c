/* The engine beyond its tables: brochure, idle, limiter, stalling, delay and fuel. */
#include "rig.h"

#define FLAT "torque_table='0 200' braking_torque_table='0 20' inertia='0.25' idle_rpm='900' "

static void load_engine(const char *fields)
{
    load(text("<engine name='e' %s/><torque_source name='load'/>%s", fields,
              links("e.shaft load.shaft")));
}

static void load_on_dynamometer(const char *fields, double rpm)
{
    load(text("<engine name='e' %s/><dynamometer name='dyno' speed='%g rpm'/>%s", fields, rpm,
              links("e.shaft dyno.shaft")));
}

static double torque_at(double rpm)
{
    set("dyno.speed", rpm * DG_RPM);
    run(2 / rig.rate);
    return get("dyno.torque");
}

/* Torque, its rpm, power and its rpm: a diesel, a peaky petrol engine, and one of constant power.
 */
static const double BROCHURES[][4] = {
    {430, 2500, 133e3, 3500}, {210, 6500, 172e3, 8300}, {2000, 1200, 252e3, 1900}};

START_TEST(a_brochure_s_peaks_are_the_curve_s_peaks)
{
    const double *b = BROCHURES[_i];
    load_on_dynamometer(text("peak_torque='%g' peak_torque_rpm='%g' peak_power='%g' "
                             "peak_power_rpm='%g' max_rpm='%g' "
                             "idle_rpm='600' idle_torque='90' inertia='1' throttle='1'",
                             b[0], b[1], b[2], b[3], b[3] + 1000),
                        600);
    assert_close(torque_at(600), 90, 1e-6);
    assert_close(torque_at(b[1]), b[0], 1e-6);
    assert_close(torque_at(b[3]) * b[3] * DG_RPM, b[2], 1e-6);
    assert_near(torque_at(b[3] + 1000), 0, 1e-4);
    for (int rpm = 600; rpm < b[3] + 1000; rpm += 50) {
        const double torque = torque_at(rpm);
        ck_assert(torque > 0 && torque < b[0] * (1 + 1e-6) &&
                  torque * rpm * DG_RPM < b[2] * (1 + 1e-6));
    }
}

START_TEST(friction_is_a_polynomial_in_speed)
{
    load_on_dynamometer(FLAT "friction_torque='5' friction_linear='0.1' friction_quadratic='2e-4'",
                        0);
    assert_close(torque_at(300 / DG_RPM), -(20 + 5 + 30 + 18), 1e-7);
}

/* Passive idle is a constant power, so friction plus load, times speed, stays the same. */
START_TEST(passive_idle_sags_under_load)
{
    rig.rate = 30;
    load_engine(FLAT "idle_control='passive'");
    run(3);
    assert_close(get("e.rpm"), 900, 1e-9);
    set("load.torque", -10);
    run(20);
    assert_close(get("e.rpm"), 900 * 20 / 30.0, 1e-6);
}

START_TEST(a_cutting_limiter_bounces_below_its_limit)
{
    rig.rate = _i ? 1000 : 30;
    load_engine(FLAT "limiter_rpm='5000' limiter_cut_time='0.1' throttle='1'");
    run(2);
    double least = INFINITY, most = 0;
    for (int i = 0; i < rig.rate; i++) {
        step();
        least = fmin(least, get("e.rpm"));
        most = fmax(most, get("e.rpm"));
    }
    assert_close(most, 5000, 1e-9);
    assert_close(5000 - least, 20 / 0.25 * 0.1 / DG_RPM, 1e-6);
}

START_TEST(a_tapering_limiter_closes_the_throttle_over_its_band)
{
    load_on_dynamometer(
        FLAT "limiter_rpm='5000' limiter_mode='taper' limiter_band_rpm='400' throttle='1'", 0);
    assert_close(torque_at(4500), 200, 1e-6);
    assert_close(torque_at(4700), 0.75 * 200 - 0.25 * 20, 1e-6);
    assert_close(torque_at(5200), -20, 1e-6);
    assert_near(get("e.fuel_rate"), 0, 1e-15);
}

static void stall(void)
{
    set("load.torque", -250);
    while (get("e.firing") != 0)
        step();
    set("load.torque", 0);
    run(1);
}

static bool crank(void)
{
    set("e.starter", 1);
    run(1);
    set("e.starter", 0);
    run(1);
    return get("e.firing") != 0;
}

START_TEST(it_stalls_stays_stalled_and_restarts)
{
    rig.rate = 30;
    load_engine(FLAT "can_stall='true' stalled_friction='30'");
    step();
    stall();
    set("load.torque", 49);
    set("e.throttle", 1);
    run(1);
    assert_near(get("e.rpm"), 0, 1e-9);
    set("load.torque", 0);
    set("e.throttle", 0);
    set("e.running", 0);
    ck_assert(!crank());
    set("e.running", 1);
    ck_assert(crank());
    assert_close(get("e.rpm"), 900, 1e-9);
}

static int count_starts(uint64_t seed)
{
    int starts = 0;
    load_engine(FLAT "can_stall='true' starter_torque='100' starter_reliability='0.3'");
    assert_ok(dg_vehicle_set_seed(rig.vehicle, seed));
    step();
    for (int i = 0; i < 300; i++) {
        stall();
        starts += crank();
    }
    return starts;
}

/* Three standard deviations of a binomial count are 24. */
START_TEST(the_starter_works_as_often_as_it_is_reliable)
{
    rig.rate = 30;
    const int starts = count_starts(1);
    assert_near(starts, 90, 24);
    ck_assert_int_eq(count_starts(1), starts);
    ck_assert_int_ne(count_starts(2), starts);
}

START_TEST(the_throttle_delay_is_a_first_order_lag)
{
    rig.rate = _i ? 500 : 30;
    load_on_dynamometer(FLAT "throttle_delay='0.4'", 3000);
    start(0, 0);
    set("e.throttle", 1);
    run(0.4);
    assert_close(get("dyno.torque"), -20 + 220 * (1 - exp(-1)), 1e-6);
}

START_TEST(fuel_follows_the_indicated_work)
{
    static const double cases[][3] = {{0.5, 3000, 110}, {0, 3000, 0}, {0, 900, 20}};
    const double per_joule = 0.25 / 3.6e6;
    if (_i == 2)
        load_engine(FLAT "specific_consumption='250 g/kWh'");
    else
        load_on_dynamometer(FLAT "specific_consumption='250 g/kWh'", cases[_i][1]);
    set("e.throttle", cases[_i][0]);
    run(10);
    assert_near(get("e.fuel_used"), 10 * per_joule * cases[_i][2] * cases[_i][1] * DG_RPM, 1e-9);
}

SUITE(engine)
{
    ADD_LOOP(tests, a_brochure_s_peaks_are_the_curve_s_peaks, BROCHURES);
    tcase_add_test(tests, friction_is_a_polynomial_in_speed);
    tcase_add_test(tests, passive_idle_sags_under_load);
    tcase_add_loop_test(tests, a_cutting_limiter_bounces_below_its_limit, 0, 2);
    tcase_add_test(tests, a_tapering_limiter_closes_the_throttle_over_its_band);
    tcase_add_test(tests, it_stalls_stays_stalled_and_restarts);
    tcase_add_test(tests, the_starter_works_as_often_as_it_is_reliable);
    tcase_add_loop_test(tests, the_throttle_delay_is_a_first_order_lag, 0, 2);
    tcase_add_loop_test(tests, fuel_follows_the_indicated_work, 0, 3);
}
