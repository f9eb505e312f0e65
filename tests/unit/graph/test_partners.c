/* Parts that agree within a step: a battery and its motors, and a gearbox and its engine. */
#include "rig.h"

#define CONTROL "vehicle_control."
#define MOTOR "max_torque='1000' max_power='200 kW' inertia='0.1'"
/* It gives V^2 / 4 R = 80 kW at most, at 200 V. */
#define BATTERY "<battery name='battery' capacity='50 kWh' open_voltage='400' resistance='0.5'/>"
#define MOST 80e3

static const double RATES[] = {30, 1000};

static void load_two_motors(void)
{
    load(text("<electric_motor name='a' " MOTOR "/><electric_motor name='z' " MOTOR "/>" BATTERY
              "<dynamometer name='dyno_a' speed='300'/><dynamometer name='dyno_z' speed='100'/>"
              "<script name='heater' file='heater.lua'/><connections name='bus'><connect "
              "from='*.electric_power heater.power' to='battery.power' combine='sum'/>"
              "</connections>%s",
              links("a.shaft dyno_a.shaft; z.shaft dyno_z.shaft")));
}

static void add_heater(void)
{
    add_file("heater.lua", "input('power', {unit = 'W'})");
}

/* They want 200 and 100 kW. */
START_TEST(motors_share_what_a_battery_has_from_the_first_step)
{
    rig.rate = RATES[_i % 2];
    const double heater = _i / 2 ? 20e3 : 0;
    add_heater();
    load_two_motors();
    set("heater.power", heater);
    set("*.throttle", 1);
    for (int i = 0; i < 10; i++) {
        step();
        assert_close(get("a.power"), (MOST - heater) * 2 / 3, 1e-6);
        assert_close(get("z.power"), (MOST - heater) / 3, 1e-6);
        assert_close(get("battery.voltage"), 200, 1e-3);
    }
    assert_close(0.8 - get("battery.charge"), 2 * MOST * 10 / rig.rate / 180e6, 1e-3);
}

START_TEST(a_generator_adds_to_what_a_battery_has)
{
    add_heater();
    load_two_motors();
    set("*.efficiency", 0.9);
    set("a.throttle", 1);
    set("z.throttle", -0.5);
    run(0.1);
    assert_close(get("a.power"), 0.9 * (MOST + 0.9 * 50e3), 1e-6);
}

static void load_flywheel(const char *battery, double speed)
{
    load(text("<electric_motor name='m' " MOTOR "/>%s<shaft name='s' inertia='1.9' "
              "initial_speed='%g'/>%s",
              battery, speed, links("m.shaft s.shaft; m.electric_power battery.power")));
}

/* It reaches 80 rad/s in 0.16 s, and from there gains 80 kW. */
START_TEST(a_motor_speeds_up_on_a_battery_s_most_power)
{
    rig.rate = RATES[_i];
    load_flywheel(BATTERY, 0);
    set("m.throttle", 1);
    for (int i = 0; i < 3 * rig.rate; i++) {
        step();
        ck_assert_double_le(get("m.power"), 1.001 * MOST);
    }
    assert_close(get("s.speed"), sqrt(80 * 80 + MOST * (3 - 0.16)), 0.01);
}

/* So small that a step at full power would empty or fill it several times. */
START_TEST(a_battery_neither_overdraws_nor_overfills)
{
    const double way = _i ? -1 : 1;
    load_flywheel("<battery name='battery' capacity='2 kJ' initial_charge='0.5'/>", 300);
    set(_i == 2 ? "m.regeneration" : "m.throttle", _i == 1 ? -1 : 1);
    run(2);
    assert_near(get("battery.charge"), _i ? 1 : 0, 1e-6);
    assert_close(get("s.speed") * get("s.speed") - 300 * 300, way * 1000, 0.005);
}

START_TEST(an_overload_goes_short_and_leaves_no_debt)
{
    load(BATTERY);
    set("battery.capacity", 1e6);
    set("battery.power", 2 * MOST);
    run(1);
    assert_close(get("battery.voltage"), 200, 1e-9);
    assert_close(get("battery.shortfall"), MOST, 1e-9);
    run(9);
    assert_near(get("battery.current"), 0, 1e-6);
    set("battery.power", -(400 * 10 + 0.5 * 10 * 10));
    run(1);
    assert_close(get("battery.charge"), 400 * 10 / 1e6, 1e-6);
}

/* How a motor's power comes to its battery, and the electric power for each watt of the motor's. */
static const struct {
    const char *wires;
    double gain;
} ROUTES[] = {
    {"<connect from='m.electric_power' to='battery.power' delay='true'/>", 1},
    {"<connect from='m.power' to='battery.power'/>", 1},
    {"<connect from='m.electric_power' to='i.load'/><connect from='i.power' to='battery.power'/>",
     4},
    {"<connect from='m.electric_power' to='i.load'/><connect from='i.power' to='battery.power'/>"
     "<connect from='battery.drive_limit' to='m.drive_limit'/>",
     4},
};

START_TEST(a_motor_is_held_to_its_battery_however_it_is_wired)
{
    rig.rate = RATES[_i % 2];
    add_file("inverter.lua",
             "input('load', {unit = 'W'}) output('power', {unit = 'W'})\n"
             "function pre_step(self) self.outputs.power = 4 * self.inputs.load end");
    load(text("<electric_motor name='m' throttle='1' " MOTOR "/>" BATTERY
              "<dynamometer name='d' speed='300'/><script name='i' file='inverter.lua'/>"
              "<connections name='bus'>%s</connections>%s",
              ROUTES[_i / 2].wires, links("m.shaft d.shaft")));
    set("battery.capacity", 200e3);
    step();
    step();
    for (int i = 0; i < 10; i++) {
        step();
        assert_close(get("m.power"), MOST / ROUTES[_i / 2].gain, 1e-9);
    }
    run(2);
    assert_near(get("m.power"), 0, 1e-3);
    set("m.throttle", -1);
    run(4);
    assert_close(get("battery.charge"), 1, 1e-6);
    assert_near(get("m.power"), 0, 1);
}

/* Each engine's torque falls to nothing at `top_rpm`. */
static const struct {
    const char *graph;
    double top_rpm;
} VEHICLES[] = {{"awd_4x4", 4400}, {"awd_8x8", 3000}, {"sedan_comfort", 6900}};
static const char *const MODES[] = {"automatic", "semi_automatic", "manual_auto_shift"};

/* It brakes from 27 m/s with first or reverse selected, and has that gear by the time it stops. */
START_TEST(a_gear_waits_until_it_does_the_engine_no_harm)
{
    const int gear = _i % 2 ? -1 : 1;
    load_file(VEHICLES[_i / 6].graph);
    set_text("transmission.mode", MODES[_i / 2 % 3]);
    set(CONTROL "gear_selection", 5);
    start(27, 0);
    set(CONTROL "gear_selection", gear);
    set(CONTROL "brake_input", 0.3);
    double least = INFINITY, most = 0;
    while (get(CONTROL "speed") > 0.1) {
        step();
        least = fmin(least, get("engine.rpm"));
        most = fmax(most, get("transmission.input_speed") / DG_RPM);
    }
    ck_assert_double_gt(least, 0.9 * get("engine.idle_rpm"));
    ck_assert_double_le(most, VEHICLES[_i / 6].top_rpm);
    ck_assert_int_eq((int)get(CONTROL "gear"), gear);
}

START_TEST(downhill_it_gives_up_a_gear_that_would_overrun_the_engine)
{
    load_file("awd_8x8");
    use_ground(-0.35, 0, 1);
    set(CONTROL "gear_selection", 1);
    while (get(CONTROL "gear") < 3) {
        step();
        ck_assert_double_lt(get("engine.rpm"), 1.1 * 3000);
    }
}

START_TEST(max_input_rpm_decides_when_a_gear_is_taken)
{
    load(text(
        "<transmission name='box' gear_ratios='3 2 1' gear_selection='1' "
        "mode='semi_automatic' max_input_rpm='3000'/><dynamometer name='d' speed='2000 rpm'/>%s",
        links("box.output d.shaft")));
    static const double steps[][2] = {{1501, 3}, {1499, 2}, {999, 1}, {1099, 1}, {1101, 2}};
    start(0, 0);
    for (size_t i = 0; i < DG_COUNT(steps); i++) {
        set("d.speed", steps[i][0] * DG_RPM);
        run(1);
        ck_assert_int_eq((int)get("box.gear"), (int)steps[i][1]);
    }
}

#define ENGINE \
    "<engine name='e' torque_table='0 300' limiter_rpm='6000' inertia='0.3' idle_rpm='0'/>"

/* What drives `box`, and the speed of its input at which that reaches 6000 rpm. */
static const struct {
    const char *parts, *shafts;
    double top_rpm;
} SUPPLIES[] = {
    {ENGINE "<gear name='g' ratio='2'/>", "e.shaft g.input; g.output box.input", 3000},
    {ENGINE "<gear name='g' ratio='-2'/><gear name='h' ratio='-0.25'/>",
     "e.shaft g.input; g.output h.input; h.output box.input", 12000},
    {ENGINE "<transmission name='a' gear_ratios='3' mode='manual' gear_selection='1'/>",
     "e.shaft a.input; a.output box.input", 2000},
    {ENGINE "<transmission name='a' gear_ratios='3'/><shaft name='s' inertia='1'/>",
     "e.shaft a.input box.input; a.output s.shaft", 6000},
    {"<electric_motor name='e' max_rpm='6000' " MOTOR "/>", "e.shaft box.input", -6000},
};

START_TEST(it_protects_whatever_drives_it_by_any_way)
{
    load(text("<transmission name='box' gear_ratios='4 2 1' gear_selection='1' "
              "mode='semi_automatic'/><dynamometer name='d'/>%s%s",
              SUPPLIES[_i].parts, links(text("box.output d.shaft; %s", SUPPLIES[_i].shafts))));
    static const double steps[][2] = {{0.9, 3}, {0.501, 3}, {0.499, 2}, {0.251, 2}, {0.249, 1}};
    for (size_t i = 0; i < DG_COUNT(steps); i++) {
        set("d.speed", steps[i][0] * SUPPLIES[_i].top_rpm * DG_RPM);
        run(1);
        ck_assert_int_eq((int)get("box.gear"), (int)steps[i][1]);
    }
}

START_TEST(rolling_back_in_gear_does_not_reverse_the_engine)
{
    load_file("awd_8x8");
    use_ground(0.5, 0, 1);
    set(CONTROL "gear_selection", 1);
    start(0, 0);
    while (get(CONTROL "speed") > -10) {
        step();
        ck_assert_double_gt(get("engine.rpm"), 0);
    }
    assert_close(get("engine.rpm"), get("engine.idle_rpm"), 1e-6);
    set(CONTROL "brake_input", 1);
    run(8);
    ck_assert_int_eq((int)get(CONTROL "gear"), 1);
}

START_TEST(an_automated_manual_burns_no_fuel_in_an_upshift)
{
    load_file("awd_4x4");
    set_text("transmission.mode", "manual_auto_shift");
    set(CONTROL "gear_selection", 6);
    set(CONTROL "throttle", 1);
    start(0, 0);
    for (double rpm = 0; get(CONTROL "gear") < 5; rpm = get("engine.rpm")) {
        step();
        if (!get("transmission.shifting"))
            continue;
        assert_near(get("engine.fuel_rate"), 0, 1e-12);
        ck_assert_double_lt(get("engine.rpm"), rpm);
    }
}

SUITE(partners)
{
    tcase_add_loop_test(tests, motors_share_what_a_battery_has_from_the_first_step, 0, 4);
    tcase_add_test(tests, a_generator_adds_to_what_a_battery_has);
    ADD_LOOP(tests, a_motor_speeds_up_on_a_battery_s_most_power, RATES);
    tcase_add_loop_test(tests, a_battery_neither_overdraws_nor_overfills, 0, 3);
    tcase_add_test(tests, an_overload_goes_short_and_leaves_no_debt);
    tcase_add_loop_test(tests, a_motor_is_held_to_its_battery_however_it_is_wired, 0,
                        2 * DG_COUNT(ROUTES));
    tcase_add_loop_test(tests, a_gear_waits_until_it_does_the_engine_no_harm, 0,
                        6 * DG_COUNT(VEHICLES));
    tcase_add_test(tests, downhill_it_gives_up_a_gear_that_would_overrun_the_engine);
    tcase_add_test(tests, max_input_rpm_decides_when_a_gear_is_taken);
    ADD_LOOP(tests, it_protects_whatever_drives_it_by_any_way, SUPPLIES);
    tcase_add_test(tests, rolling_back_in_gear_does_not_reverse_the_engine);
    tcase_add_test(tests, an_automated_manual_burns_no_fuel_in_an_upshift);
}
