/* Clutches, manual boxes, limited-slip differentials, motors and brakes, at 30 Hz. */
#include "rig.h"

static void load_clutch(const char *fields, double a_inertia)
{
    rig.rate = 30;
    load(text("<clutch name='c' %s/><shaft name='a' inertia='%g' initial_speed='150'/>"
              "<shaft name='b' inertia='4' initial_speed='0'/><torque_source name='t'/>%s",
              fields, a_inertia, links("a.shaft c.input t.shaft; c.output b.shaft")));
}

/* The heat is the energy of the relative motion. */
START_TEST(a_friction_clutch_slips_locks_and_counts_its_heat)
{
    load_clutch("max_torque='120' engagement='0.5'", 1);
    run(1);
    assert_close(get("a.speed"), 90, 1e-9);
    assert_close(get("c.input_power") - get("c.power"), 60 * (90 - 15), 1e-9);
    run(2);
    assert_close(get("b.speed"), 30, 1e-7);
    assert_close(get("c.heat"), 0.8 * 150 * 150 / 2, 1e-7);
}

/* Slipping at w, the capacity decays as exp(-max_torque w t / wear_energy). */
START_TEST(a_worn_clutch_slips_and_wears_further)
{
    load_clutch("max_torque='500' wear='0.8'", 1);
    set("t.torque", 200);
    run(1);
    assert_close(get("c.torque"), 100, 1e-9);

    load(text(
        "<clutch name='c' max_torque='100' wear_energy='100 kJ'/><dynamometer name='a' speed='50'/>"
        "<dynamometer name='b'/>%s",
        links("a.shaft c.input; c.output b.shaft")));
    run(20);
    assert_close(get("b.torque"), 100 * exp(-1), 2e-3);
}

START_TEST(a_lock_ratio_clutch_closes_at_its_rate_whatever_the_inertia_and_step)
{
    load_clutch("kind='lock_ratio' engagement='0.2'", _i % 2 ? 0.01 : 50);
    rig.rate = _i / 2 ? 1000 : 30;
    run(1);
    assert_close(get("c.slip_speed"), 150 * exp(-5 * 0.25), 1e-6);
    set("c.engagement", 1);
    set("t.torque", -1000);
    step();
    assert_near(get("c.slip_speed"), 0, 1e-8);
}

/* A light engine settles where the shoes' grip equals its torque, without ringing. */
START_TEST(a_centrifugal_clutch_grips_with_the_square_of_speed)
{
    rig.rate = 30;
    load(text("<clutch name='c' kind='centrifugal' max_torque='40' engage_rpm='2000' "
              "full_rpm='3000' inertia='0.002'/>"
              "<torque_source name='t' torque='10'/><dynamometer name='held'/>%s",
              links("t.shaft c.input; c.output held.shaft")));
    step();
    assert_near(get("held.torque"), 0, 1e-9);
    run(0.5);
    for (int i = 0; i < 3; i++, step()) {
        assert_close(get("c.input_speed") / DG_RPM, sqrt(4e6 + 5e6 / 4), 1e-6);
        assert_close(get("held.torque"), 10, 1e-5);
        assert_close(get("c.torque"), 10, 1e-5);
    }
}

static void load_box(const char *mode)
{
    rig.rate = 30;
    load(text(
        "<transmission name='box' mode='%s' gear_ratios='3 2 1' reverse_ratios='4 2' inertia='0.2' "
        "shift_time='0.3' "
        "throttle='0.1'/><torque_source name='t' torque='50'/><shaft name='out' inertia='20'/>%s",
        mode, links("t.shaft box.input; box.output out.shaft")));
}

START_TEST(a_manual_box_breaks_the_drive_for_its_shift_time)
{
    load_box("manual");
    set("box.gear_selection", 1);
    run(20);
    ck_assert_double_eq(get("box.gear"), 1);
    set("box.gear_selection", 2);
    assert_near(slope("out.speed", 0.3), 0, 1e-12);
    assert_close(get("box.shift_progress"), 0.75, 1e-9);
    run(0.1);
    assert_close(get("box.input_speed"), 2 * get("out.speed"), 1e-8);
}

START_TEST(a_box_that_shifts_by_itself_does_so_in_reverse_too)
{
    load_box(_i ? "manual_auto_shift" : "automatic");
    set("box.gear_selection", -9);
    step();
    ck_assert_double_eq(get("box.gear"), -1);
    run(10);
    ck_assert_double_eq(get("box.ratio"), -2);
}

static void load_differential(const char *fields, double torque, double a, double b)
{
    rig.rate = 30;
    load(text("<torque_source name='t' torque='%g'/><differential name='d' ratio='2' %s/>"
              "<dynamometer name='a' speed='%g'/><dynamometer name='b' speed='%g'/>%s",
              torque / 2, fields, a, b,
              links("t.shaft d.input; d.output_a a.shaft; d.output_b b.shaft")));
    run(0.1);
}

/* Output a turns at 10 and b at 25 rad/s, or the other way round. */
static const struct {
    const char *fields;
    double torque, slow_side, fast_side;
    bool b_is_slow;
} LIMITED_SLIPS[] = {
    {"kind='viscous' viscosity='6'", 600, 390, 210, false},
    {"kind='torsen' bias_ratio='4'", 600, 480, 120, true},
    {"kind='torsen' bias_ratio='4'", -600, -120, -480, false},
    {"kind='torsen' bias_ratio='4' split='0.4'", 600, 480, 120, false},
    {"kind='torsen' bias_ratio='4' split='0.4'", 600, 480, 120, true},
    {"kind='torsen' bias_ratio='4' split='0.4'", -600, -120, -480, true},
    {"kind='torsen' bias_ratio='4'", 0, 0, 0, false},
    {"kind='clutch_pack' preload='50' pack_friction='0.5'", 0, 50, -50, false},
    {"kind='clutch_pack' preload='50' pack_friction='0.5'", 600, 500, 100, true},
    {"kind='clutch_pack' preload='50' coast_ramp='90 deg'", -600, -250, -350, false},
    {"split='0.25' efficiency='0.9'", 600, 135, 405, false},
    {"efficiency='0.8'", -600, -375, -375, false},
};

START_TEST(each_kind_of_differential_favours_the_slower_side)
{
    const bool swap = LIMITED_SLIPS[_i].b_is_slow;
    load_differential(LIMITED_SLIPS[_i].fields, LIMITED_SLIPS[_i].torque, swap ? 25 : 10,
                      swap ? 10 : 25);
    assert_near(get(swap ? "b.torque" : "a.torque"), LIMITED_SLIPS[_i].slow_side, 1e-4);
    assert_near(get(swap ? "a.torque" : "b.torque"), LIMITED_SLIPS[_i].fast_side, 1e-4);
    assert_near(get("d.torque_a"), get("a.torque"), 1e-4);
    assert_near(get("d.power"), get("a.power") + get("b.power"), 1e-2);
    assert_near(get("d.input_power"), get("t.power"), 1e-2);
}

START_TEST(a_torsen_stays_locked_within_its_bias)
{
    rig.rate = 30;
    load(text("<torque_source name='t' torque='100'/><differential name='d' kind='torsen' "
              "bias_ratio='3'/>"
              "<shaft name='a' inertia='1'/><shaft name='b' inertia='%d'/>%s",
              _i ? 5 : 2, links("t.shaft d.input; d.output_a a.shaft; d.output_b b.shaft")));
    run(1);
    assert_close(get("a.speed"), _i ? 25 : 100 / 3.0, 1e-6);
}

START_TEST(a_splitter_passes_torque_as_its_first_output_slips)
{
    load(text("<torque_source name='t' torque='300'/><torque_splitter name='s' preload='20' "
              "viscosity='10'/>"
              "<dynamometer name='a' speed='15'/><dynamometer name='b' speed='11'/>%s",
              links("t.shaft s.input; s.output_a a.shaft; s.output_b b.shaft")));
    run(0.1);
    assert_close(get("b.torque"), 60, 1e-6);
    assert_close(get("a.torque"), 240, 1e-6);
    assert_close(get("s.power"), 240 * 15 + 60 * 11, 1e-6);
}

START_TEST(a_transfer_case_splits_disconnects_and_changes_range_when_slow)
{
    load(text("<torque_source name='t' torque='100'/><transfer_case name='c' split='0.4' "
              "low_ratio='3' efficiency='0.9'/>"
              "<dynamometer name='f' speed='20'/><dynamometer name='r' speed='20'/>%s",
              links("t.shaft c.input; c.front f.shaft; c.rear r.shaft")));
    start(0, 0);
    assert_close(get("c.input_speed"), 20, 1e-9);
    set("c.low_range", 1);
    run(0.1);
    assert_close(get("f.torque"), 36, 1e-6);
    set("r.speed", 5);
    set("c.front_drive", 0);
    run(0.1);
    assert_close(get("r.torque"), 270, 1e-6);
    assert_near(get("f.torque"), 0, 1e-6);
    assert_close(get("c.input_speed"), 15, 1e-8);
}

START_TEST(a_motor_gives_constant_torque_then_constant_power_up_to_its_top_speed)
{
    const double way = _i ? -1 : 1;
    rig.rate = 30;
    load(
        "<electric_motor name='m' max_torque='100' max_power='15 kW' max_rpm='6000' inertia='1'/>");
    set("m.throttle", way);
    run(1);
    assert_close(get("m.speed"), 100 * way, 1e-9);
    run(4.5);
    assert_close(get("m.speed"), sqrt(150 * 150 + 2 * 15e3 * 4) * way, 5e-3);
    run(30);
    assert_close(get("m.rpm"), 6000 * way, 1e-6);
}

static void load_electric(const char *battery)
{
    load(text(
        "<electric_motor name='m' max_torque='100' max_power='1 MW' efficiency='0.8' inertia='5'/>"
        "<shaft name='s' initial_speed='200'/><battery name='b' capacity='1 MJ' %s/>%s",
        battery,
        links("m.shaft s.shaft; m.electric_power b.power; b.drive_limit m.drive_limit; "
              "b.regeneration_limit m.regeneration_limit")));
}

START_TEST(regeneration_stores_the_energy_and_never_reverses)
{
    load_electric("initial_charge='0.5'");
    set("m.regeneration", 1);
    run(15);
    assert_near(get("s.speed"), 0, 1e-9);
    assert_close(get("b.charge") - 0.5, 0.8 * 5 * 200 * 200 / 2 / 1e6, 3e-3);
}

START_TEST(a_battery_stops_a_motor_when_it_is_empty_or_full)
{
    load_electric(_i ? "initial_charge='1'" : "initial_charge='0.05'");
    set("m.throttle", _i ? -1 : 1);
    run(60);
    assert_close(get("s.speed"), sqrt(200 * 200 + (_i ? 0 : 2 * 0.8 * 5e4 / 5)), 1e-3);
}

START_TEST(a_battery_s_resistance_drops_its_voltage)
{
    load("<battery name='b' capacity='1 kWh' open_voltage='100' resistance='0.5' power='1800'/>");
    run(36);
    assert_close(get("b.current"), 20, 1e-12);
    assert_close(get("b.voltage"), 90, 1e-12);
    assert_close(get("b.charge"), 0.8 - 2000 * 36 / 3.6e6, 1e-9);
}

static const struct {
    const char *fields;
    double rpm, torque;
} BRAKES[] = {{"", 30, 400},
              {"", -30, -400},
              {"kind='retarder'", 150, 100},
              {"kind='retarder'", 900, 400},
              {"kind='retarder' max_power='20 kW'", 100 / DG_RPM, 200}};

START_TEST(a_brake_holds_its_torque_and_a_retarder_fades)
{
    load(text("<brake name='b' max_torque='800' engagement='0.5' %s/><dynamometer name='d' "
              "speed='%.17g rpm'/>%s",
              BRAKES[_i].fields, BRAKES[_i].rpm, links("b.shaft d.shaft")));
    step();
    assert_close(-get("d.torque"), BRAKES[_i].torque, 1e-6);
    assert_close(get("b.power"), -get("d.power"), 1e-6);
}

SUITE(driveline)
{
    tcase_add_test(tests, a_friction_clutch_slips_locks_and_counts_its_heat);
    tcase_add_test(tests, a_worn_clutch_slips_and_wears_further);
    tcase_add_loop_test(tests, a_lock_ratio_clutch_closes_at_its_rate_whatever_the_inertia_and_step,
                        0, 4);
    tcase_add_test(tests, a_centrifugal_clutch_grips_with_the_square_of_speed);
    tcase_add_test(tests, a_manual_box_breaks_the_drive_for_its_shift_time);
    tcase_add_loop_test(tests, a_box_that_shifts_by_itself_does_so_in_reverse_too, 0, 2);
    ADD_LOOP(tests, each_kind_of_differential_favours_the_slower_side, LIMITED_SLIPS);
    tcase_add_loop_test(tests, a_torsen_stays_locked_within_its_bias, 0, 2);
    tcase_add_test(tests, a_splitter_passes_torque_as_its_first_output_slips);
    tcase_add_test(tests, a_transfer_case_splits_disconnects_and_changes_range_when_slow);
    tcase_add_loop_test(
        tests, a_motor_gives_constant_torque_then_constant_power_up_to_its_top_speed, 0, 2);
    tcase_add_test(tests, regeneration_stores_the_energy_and_never_reverses);
    tcase_add_loop_test(tests, a_battery_stops_a_motor_when_it_is_empty_or_full, 0, 2);
    tcase_add_test(tests, a_battery_s_resistance_drops_its_voltage);
    ADD_LOOP(tests, a_brake_holds_its_torque_and_a_retarder_fades, BRAKES);
}
