/* Engine, torque converter and transmission on the bench. */
#include "rig.h"

#define ENGINE                                                                  \
    "<engine name='engine' torque_table='500 150; 2500 350; 4500 250; 5000 0' " \
    "braking_torque_table='0 15; 5000 65' inertia='0.25' idle_rpm='700'/>"
#define CONVERTER "<torque_converter name='tc' stall_rpm='1800' stall_torque='600' "
#define GEARBOX "<transmission name='box' gear_ratios='3 2 1' reverse_ratios='3.5' "

static void load_loaded_engine(void)
{
    load(text(ENGINE "<torque_source name='load'/>%s", links("engine.shaft load.shaft")));
}

START_TEST(the_engine_blends_its_tables_by_throttle)
{
    const double throttle = _i / 2.0;
    load(text(ENGINE "<dynamometer name='dyno' speed='1500 rpm'/>%s",
              links("engine.shaft dyno.shaft")));
    set("engine.torque_scale", 1.2);
    set("engine.braking_torque_scale", 2);
    set("engine.throttle", throttle);
    run(0.1);
    const double torque = throttle * 1.2 * 250 - (1 - throttle) * 2 * 30;
    assert_close(get("dyno.torque"), torque, 1e-7);
    assert_close(get("engine.power"), torque * 1500 * DG_RPM, 1e-7);
}

START_TEST(idle_holds_any_load_up_to_full_throttle)
{
    load_loaded_engine();
    start(0, 0);
    assert_close(get("engine.rpm"), 700, 1e-12);
    set("load.torque", -169);
    run(1);
    assert_close(get("engine.rpm"), 700, 1e-9);
    assert_close(get("engine.torque"), 169, 1e-7);
    set("load.torque", -180);
    step();
    assert_close(get("engine.torque"), 170, 1e-7);
}

/* I dw/dt = -(a + b w) stops after (I / b) ln(1 + b w0 / a). */
START_TEST(friction_stops_a_dead_engine_and_never_reverses_it)
{
    const double b = 50 / (5000 * DG_RPM), stop = 0.25 / b * log(1 + b * 700 * DG_RPM / 15);
    rig.rate = 1000;
    load_loaded_engine();
    start(0, 0);
    set("engine.running", 0);
    set("engine.throttle", 1);
    run(0.99 * stop);
    ck_assert_double_gt(get("engine.rpm"), 1);
    run(0.02 * stop);
    assert_near(get("engine.rpm"), 0, 1e-9);
    run(1);
    assert_near(get("engine.rpm"), 0, 1e-9);
    set("engine.running", 1);
    set("engine.throttle", 0);
    run(1);
    assert_close(get("engine.rpm"), 700, 1e-9);
}

START_TEST(a_steep_governor_does_not_overshoot_at_30_hz)
{
    rig.rate = 30;
    load_loaded_engine();
    set("engine.inertia", 0.05);
    set("engine.throttle", 1);
    double highest = 0;
    for (int i = 0; i < 60; i++) {
        step();
        highest = fmax(highest, get("engine.rpm"));
    }
    assert_close(highest, 5000, 1e-6);
}

/* In free space, the body turns against the crankshaft so that the momentum stays zero. */
START_TEST(a_mounted_part_adds_its_mass_and_its_reaction)
{
    load(
        text("<chassis name='c' mass='100' inertia='20 30 40'/><torque_source name='t' torque='5'/>"
             "<shaft name='s' inertia='2' shaft_mass='25'/>%s",
             links("c.body s.mount; s.shaft t.shaft")));
    assert_ok(dg_vehicle_set_gravity(rig.vehicle, 0));
    run(1);
    assert_close(get("c.roll_rate"), -5.0 / 20, 1e-9);
    assert_close(get("s.speed"), 5.0 / 2 + 5.0 / 20, 1e-9);
    assert_ok(dg_vehicle_push(rig.vehicle, (double[]){250, 0, 0}, NULL, NULL, rig.errors));
    step();
    assert_close(get("c.ax"), 250.0 / 125, 1e-9);
}

static void run_converter(const char *fields, double pump_rpm, double turbine_rpm)
{
    load(text(CONVERTER "%s/><dynamometer name='pump' speed='%g rpm'/><dynamometer name='turbine' "
                        "speed='%g rpm'/>%s",
              fields, pump_rpm, turbine_rpm,
              links("pump.shaft tc.input; tc.output turbine.shaft")));
    run(0.1);
}

START_TEST(a_stalled_converter_absorbs_with_the_square_of_speed)
{
    run_converter("torque_multiplication='2.5'", 1200, 0);
    assert_close(-get("pump.torque"), 600 * 4.0 / 9, 1e-7);
    assert_close(get("turbine.torque"), 2.5 * 600 * 4.0 / 9, 1e-7);
    assert_close(get("tc.torque"), get("turbine.torque"), 1e-7);
}

START_TEST(a_converter_follows_its_tables_and_couples_on_overrun)
{
    static const char tables[] = "capacity_table='0 4; 0.5 3; 1 0' torque_ratio_table='0 1.8; 1 1'";
    run_converter(tables, 1800, 900);
    assert_close(-get("pump.torque"), 600 * 0.75, 1e-7);
    assert_close(get("turbine.torque"), 600 * 0.75 * 1.4, 1e-7);
    run_converter(tables, 900, 1800);
    assert_close(get("pump.torque"), 600 * 0.75, 1e-7);
    assert_close(get("turbine.torque"), -600 * 0.75, 1e-7);
}

START_TEST(capacity_falls_to_nothing_over_the_coupling_band)
{
    run_converter("capacity_table='0 1' coupling_band='0.2'", 1800, 1710);
    assert_close(-get("pump.torque"), 600 * 0.05 / 0.2, 1e-7);
}

START_TEST(a_converter_never_gives_out_more_power_than_it_takes)
{
    for (int pump = -1000; pump <= 2000; pump += 500)
        for (int turbine = -2000; turbine <= 2000; turbine += 250) {
            run_converter("torque_ratio_table='0 3; 1 2.5'", pump, turbine);
            ck_assert_double_le(get("pump.power") + get("turbine.power"), 1e-3);
        }
}

/* With the turbine free, the engine has only the two inertias to speed up. */
START_TEST(a_converter_in_neutral_is_stable_and_quick_at_30_hz)
{
    rig.rate = 30;
    load(text("<torque_source name='t' torque='100'/><shaft name='a' inertia='0.5' "
              "initial_speed='100'/>" CONVERTER "/><shaft name='b' inertia='0.002'/>%s",
              links("t.shaft a.shaft tc.input; tc.output b.shaft")));
    run(0.5);
    assert_close(slope("a.speed", 1), 100 / 0.502, 1e-3);
    assert_near(get("tc.speed_ratio"), 1, 1e-3);
}

static void load_box(const char *fields)
{
    load(text("<torque_source name='drive' torque='80'/>" GEARBOX "inertia='0.03' %s/>"
              "<shaft name='out' inertia='300'/>%s",
              fields, links("drive.shaft box.input; box.output out.shaft")));
}

START_TEST(a_shift_takes_its_time_and_never_breaks_the_drive)
{
    const int from = 1 + _i, to = 2 - _i;
    load_box("mode='semi_automatic' shift_time='0.4'");
    set("box.gear_selection", from);
    run(10);
    set("box.gear_selection", to);
    for (int i = 1; i <= 30; i++) {
        const double pull = 300 * slope("out.speed", 1 / rig.rate);
        ck_assert_msg(pull > 0.98 * 160 && pull < 240, "pull %g in step %d", pull, i);
        ck_assert_int_eq((int)get("box.shifting"), i < 24);
    }
    const double ratio = 4 - to;
    assert_close(slope("out.speed", 1), 80 * ratio / (300 + 0.03 * ratio * ratio), 1e-7);
}

START_TEST(efficiency_and_reverse_apply_to_the_output_torque)
{
    load_box("efficiency='0.85' gear_selection='-4'");
    set("box.inertia", 1e-9);
    run(0.5);
    ck_assert_int_eq((int)get("box.gear"), -1);
    assert_close(slope("out.speed", 1), -80 * 3.5 * 0.85 / 300, 1e-6);
}

static void load_box_on_dynamometer(double throttle, double rpm)
{
    load(text(GEARBOX
              "gear_selection='9' throttle='%g' light_upshift_rpm='1500' full_upshift_rpm='3500' "
              "light_downshift_rpm='600' full_downshift_rpm='2000'/>"
              "<dynamometer name='dyno' speed='%g rpm'/>%s",
              throttle, rpm, links("box.output dyno.shaft")));
    start(0, 0);
}

START_TEST(shift_points_move_with_the_throttle)
{
    const double throttle = _i / 2.0;
    double rpm = 100;
    load_box_on_dynamometer(throttle, rpm);
    for (; get("box.gear") == 1; step())
        set("dyno.speed", ++rpm * DG_RPM);
    assert_near(3 * rpm, 1500 + 2000 * throttle, 7);
    for (run(2); get("box.gear") == 2; step())
        set("dyno.speed", --rpm * DG_RPM);
    assert_near(2 * rpm, 600 + 1400 * throttle, 5);
}

/* First turns at 1.5 times second's speed, so this downshift lands 4 % below the upshift point. */
START_TEST(a_fixed_schedule_keeps_no_margin)
{
    load_box_on_dynamometer(0, 600);
    set_text("box.schedule", _i ? "fixed" : "adaptive");
    set("box.light_downshift_rpm", 980);
    set("dyno.speed", 480 * DG_RPM);
    run(2);
    ck_assert_int_eq((int)get("box.gear"), _i ? 1 : 2);
}

START_TEST(it_starts_in_the_right_gear_kicks_down_and_obeys_limits)
{
    load_box_on_dynamometer(0, 900);
    ck_assert_int_eq((int)get("box.gear"), 3);
    set("box.throttle", 1);
    step();
    ck_assert_int_eq((int)get("box.gear"), 1);
    set("box.min_gear_selection", 2);
    step();
    ck_assert_int_eq((int)get("box.gear"), 2);
    set("box.throttle", 0);
    set("box.gear_selection", 2);
    run(3);
    ck_assert_int_eq((int)get("box.gear"), 2);
}

START_TEST(a_kick_down_soon_after_an_upshift_does_not_bar_the_next_gear)
{
    load_file("awd_4x4.xml");
    set("vehicle_control.gear_selection", 6);
    set("vehicle_control.throttle", 0.4);
    start(7, 0);
    run(5);
    set("vehicle_control.throttle", 0.1);
    run(3);
    const double cruising = get("transmission.gear");
    set("vehicle_control.throttle", 1);
    run(0.5);
    ck_assert_double_lt(get("transmission.gear"), cruising);
    run(30);
    ck_assert_double_gt(get("transmission.gear"), cruising);
}

START_TEST(park_waits_until_the_output_is_slow_and_then_holds_it)
{
    load(text(GEARBOX
              "park='true' gear_selection='1'/><shaft name='out' inertia='1' initial_speed='30'/>"
              "<torque_source name='load' torque='-10'/>%s",
              links("box.output out.shaft load.shaft")));
    run(1);
    assert_close(get("out.speed"), 20, 1e-9);
    run(1.1);
    assert_near(get("out.speed"), 0, 1e-9);
    set("load.torque", 1e4);
    run(1);
    assert_near(get("out.speed"), 0, 1e-9);
}

/* Near stall, the two torques together rise with the speed, faster than light shafts can take. */
START_TEST(a_light_converter_locks_up_from_stall)
{
    load(text("<torque_source name='drive' torque='400'/><shaft name='pump' inertia='0.01'/>"
              "<torque_converter name='c' stall_rpm='1500' stall_torque='400'/>"
              "<shaft name='turbine' inertia='0.01'/><brake name='b' max_torque='2000' "
              "engagement='1'/>%s",
              links("drive.shaft pump.shaft c.input; c.output turbine.shaft b.shaft")));
    rig.rate = 30;
    run(1);
    assert_close(get("pump.speed"), 1500 * DG_RPM, 0.02);
    set("b.engagement", 0.1);
    set("c.lockup_torque", 2000);
    run(0.2);
    assert_near(get("pump.speed"), get("turbine.speed"), 1e-3);
}

SUITE(powertrain)
{
    tcase_add_loop_test(tests, the_engine_blends_its_tables_by_throttle, 0, 3);
    tcase_add_test(tests, idle_holds_any_load_up_to_full_throttle);
    tcase_add_test(tests, friction_stops_a_dead_engine_and_never_reverses_it);
    tcase_add_test(tests, a_steep_governor_does_not_overshoot_at_30_hz);
    tcase_add_test(tests, a_mounted_part_adds_its_mass_and_its_reaction);
    tcase_add_test(tests, a_stalled_converter_absorbs_with_the_square_of_speed);
    tcase_add_test(tests, a_converter_follows_its_tables_and_couples_on_overrun);
    tcase_add_test(tests, a_converter_never_gives_out_more_power_than_it_takes);
    tcase_add_test(tests, a_converter_in_neutral_is_stable_and_quick_at_30_hz);
    tcase_add_loop_test(tests, a_shift_takes_its_time_and_never_breaks_the_drive, 0, 2);
    tcase_add_test(tests, efficiency_and_reverse_apply_to_the_output_torque);
    tcase_add_loop_test(tests, shift_points_move_with_the_throttle, 0, 3);
    tcase_add_loop_test(tests, a_fixed_schedule_keeps_no_margin, 0, 2);
    tcase_add_test(tests, capacity_falls_to_nothing_over_the_coupling_band);
    tcase_add_test(tests, it_starts_in_the_right_gear_kicks_down_and_obeys_limits);
    tcase_add_test(tests, a_kick_down_soon_after_an_upshift_does_not_bar_the_next_gear);
    tcase_add_test(tests, park_waits_until_the_output_is_slow_and_then_holds_it);
    tcase_add_test(tests, a_light_converter_locks_up_from_stall);
}
