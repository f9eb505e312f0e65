/* Engines and motors that are given by maps, each at a low rate and a high one. */
#include "rig.h"

#define TORQUE "torque_map='0 0.5 1; 1000 -20 120 200; 3000 -40 160 400; 4000 -50 -50 -50'"

static const double RATES[] = {30, 1000};

static void load_engine(const char *fields, double rpm, int rate)
{
    rig.rate = RATES[rate];
    load(text("<engine name='e' inertia='0.3' idle_rpm='800' %s/>"
              "<dynamometer name='d' speed='%g rpm'/>%s",
              fields, rpm, links("e.shaft d.shaft")));
}

static double torque_at(double throttle)
{
    set("e.throttle", throttle);
    run(0.1);
    return get("d.torque");
}

START_TEST(an_engine_gives_its_map_s_net_torque)
{
    load_engine(TORQUE " torque_table='0 999' friction_torque='77'", 1500, _i);
    assert_close(torque_at(0), -25, 1e-6);
    assert_close(torque_at(0.25), (130 - 25) / 2.0, 1e-6);
    assert_close(torque_at(0.9), 130 + 0.8 * (250 - 130), 1e-6);
    set("e.running", 0);
    assert_close(torque_at(1), -25, 1e-6);
}

START_TEST(a_map_without_a_closed_throttle_runs_down_to_the_friction)
{
    load_engine("torque_map='20 100; 1000 50 200' friction_torque='30'", 1500, _i);
    assert_close(torque_at(0.6), 125, 1e-6);
    assert_close(torque_at(0.1), 10, 1e-6);
    assert_close(torque_at(0), -30, 1e-6);
    ck_assert_int_ne(try_graph("<engine name='e' inertia='1' idle_rpm='800' "
                               "torque_map='1000 3000; 0 -20 -40; 1 200 400'/>"),
                     DG_OK);
    assert_errors("e: torque_map has columns from 1000 to 3000|throttle along its first row");
}

/* At half throttle its torque passes zero 160 / 210 of the way from 3000 to 4000 rpm. */
START_TEST(a_free_engine_idles_and_finds_the_zero_of_its_map)
{
    rig.rate = RATES[_i];
    load("<engine name='e' inertia='0.02' idle_rpm='800' " TORQUE "/>");
    run(0.5);
    assert_close(get("e.rpm"), 800, 1e-6);
    set("e.throttle", 0.5);
    run(1);
    assert_close(get("e.rpm"), 3000 + 1000 * 160 / 210.0, 1e-6);
    set("e.limiter_rpm", 3200);
    set("e.limiter_cut_time", 0);
    run(1);
    assert_close(get("e.rpm"), 3200, 1e-6);
}

/* At 2000 rpm it gives 140 N m at half throttle, 38 at a fifth, and brakes with 30. */
START_TEST(fuel_follows_its_map_and_a_willans_line_below_that)
{
    load_engine(TORQUE " fuel_map='[rpm, N*m, g/s] 100 300; 1000 1 2; 3000 2 7'", 2000, _i);
    set("e.throttle", 0.5);
    run(2);
    assert_close(get("e.fuel_used"), 2 * 2.1e-3, 1e-6);
    torque_at(0.2);
    assert_close(get("e.fuel_rate"), 1.5e-3 * (38 + 30) / (100 + 30), 1e-6);
    torque_at(0);
    assert_near(get("e.fuel_rate"), 0, 1e-12);

    load_engine(TORQUE " bsfc_map='[rpm, N*m, g/kWh] 100 300; 1000 260 200; 3000 280 220'", 2000,
                _i);
    torque_at(0.5);
    assert_close(get("e.fuel_rate"), 258 / 3.6e9 * 140 * 2000 * DG_RPM, 1e-6);
}

static void load_motor(const char *more, int rate)
{
    rig.rate = RATES[rate];
    load(text("<electric_motor name='m' max_torque='200' max_power='1e6' inertia='0.1' "
              "efficiency_map='-200 0 200; 0 0.3 0.5 0.7; 4000 0.5 0.7 0.9'/>"
              "<dynamometer name='d' speed='-2000 rpm'/>%s",
              more));
}

START_TEST(a_motor_has_its_map_s_efficiency_each_way)
{
    load_motor(links("m.shaft d.shaft"), _i);
    set("m.throttle", -0.5);
    run(0.1);
    assert_close(get("m.electric_power"), 100 * 2000 * DG_RPM / 0.7, 1e-9);
    set("m.throttle", 0.5);
    run(0.1);
    assert_close(get("m.electric_power"), -100 * 2000 * DG_RPM * 0.5, 1e-9);
}

/* The battery gives V^2 / 4 R = P, so T w = P (0.6 + T / 1000). */
START_TEST(a_weak_battery_holds_a_mapped_motor_to_its_power)
{
    load_motor(text("<battery name='b' capacity='10 kWh' open_voltage='200' resistance='0.5'/>%s",
                    links("m.shaft d.shaft; m.electric_power b.power")),
               _i);
    set("m.throttle", -1);
    run(0.1);
    assert_close(get("m.electric_power"), 20e3, 1e-3);
    assert_close(get("m.torque"), -0.6 * 20e3 / (2000 * DG_RPM - 20), 1e-3);
}

SUITE(measured)
{
    ADD_LOOP(tests, an_engine_gives_its_map_s_net_torque, RATES);
    ADD_LOOP(tests, a_map_without_a_closed_throttle_runs_down_to_the_friction, RATES);
    ADD_LOOP(tests, a_free_engine_idles_and_finds_the_zero_of_its_map, RATES);
    ADD_LOOP(tests, fuel_follows_its_map_and_a_willans_line_below_that, RATES);
    ADD_LOOP(tests, a_motor_has_its_map_s_efficiency_each_way, RATES);
    ADD_LOOP(tests, a_weak_battery_holds_a_mapped_motor_to_its_power, RATES);
}
