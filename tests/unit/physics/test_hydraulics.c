/* Pumps, valves, rams and accumulators, against their closed forms. */
#include "rig.h"

#define BAR 1e5
#define ATMOSPHERE 101325.0
#define LPM (1e-3 / 60)
#define TANK "<tank name='tank'/>"

static const double RATES[] = {30, 1000};

/* The pump sweeps 10 cm^3/rad and the motor 40, and the relief valve is at 200 bar. */
static void load_drive(const char *source, const char *sink)
{
    load(text("%s%s" TANK "<pump name='pump' displacement='10 cm^3/rad'/>"
              "<pump name='motor' displacement='40 cm^3/rad' inertia='0.5'/>"
              "<relief_valve name='ahead' pressure='200 bar'/>"
              "<relief_valve name='astern' pressure='200 bar'/>"
              "<check_valve name='fill_a'/><check_valve name='fill_b'/>%s",
              source, sink,
              links("source.shaft pump.shaft; motor.shaft sink.shaft; tank.a fill_a.a fill_b.a;"
                    "pump.b motor.a ahead.a astern.b fill_b.b;"
                    "pump.a motor.b ahead.b astern.a fill_a.b")));
}

#define SOURCE "<dynamometer name='source' speed='200'/>"

START_TEST(a_drive_loses_only_what_leaks)
{
    rig.rate = RATES[_i];
    load_drive(SOURCE, "<torque_source name='sink' torque='-480'/>");
    set("pump.stroke", 0.7);
    set_text("pump.leakage", "0.05 L/min/bar");
    run(1);
    const double rise = 480 / 40e-6, leak = 0.05 * LPM / BAR * rise;
    assert_close(get("pump.pressure"), rise, 1e-6);
    assert_close(get("pump.flow"), 0.7 * 10e-6 * 200 - leak, 1e-6);
    assert_close(get("motor.speed"), (0.7 * 10e-6 * 200 - leak) / 40e-6, 1e-6);
    assert_close(get("pump.loss"), leak * rise, 1e-6);
    assert_close(-get("source.power"), get("motor.power") + leak * rise, 1e-6);
}

START_TEST(a_relief_valve_passes_what_a_stalled_motor_cannot)
{
    rig.rate = RATES[_i];
    load_drive(SOURCE, "<dynamometer name='sink' speed='10'/>");
    set_text("ahead.resistance", "0.1 bar/(L/min)");
    run(0.2);
    const double flow = 200 * 10e-6 - 10 * 40e-6, rise = 200 * BAR + 0.1 * BAR * flow / LPM;
    assert_close(get("sink.torque"), rise * 40e-6, 1e-6);
    assert_close(get("ahead.flow"), flow, 1e-6);
    assert_close(get("ahead.loss"), flow * rise, 1e-6);
    ck_assert_double_eq(get("astern.flow"), 0);
}

START_TEST(a_stroke_through_zero_reverses_the_motor)
{
    rig.rate = RATES[_i];
    load_drive(SOURCE, "<shaft name='sink' inertia='2.5'/>");
    step();
    for (int i = 1; i <= 2 * rig.rate; i++) {
        set("pump.stroke", 1 - i / rig.rate);
        step();
        assert_near(get("sink.speed"), 50 * (1 - i / rig.rate), 1e-5);
        assert_close(get("pump.pressure"), -3 * 50 / 40e-6, 1e-3);
    }
}

/* The motor is braked at the relief valve's pressure, and then held. */
START_TEST(a_stroke_that_is_cut_brakes_the_motor)
{
    rig.rate = RATES[_i];
    load_drive(SOURCE, "<shaft name='sink' inertia='15.5'/>");
    start(0, 0);
    set("pump.stroke", 0);
    assert_close(slope("sink.speed", 0.5), -200 * BAR * 40e-6 / 16, 1e-4);
    run(0.6);
    assert_near(get("sink.speed"), 0, 1e-9);
    set("motor.stroke", 0);
    set("pump.stroke", 1);
    run(0.1);
    assert_close(get("ahead.flow"), 200 * 10e-6, 1e-6);
    assert_near(get("sink.speed"), 0, 1e-9);
}

START_TEST(initial_speeds_pass_through_oil_either_way)
{
    load_drive("<shaft name='source' inertia='1'/>",
               "<shaft name='sink' inertia='5' initial_speed='30'/>");
    set("pump.stroke", -0.5);
    start(0, 0);
    assert_close(get("source.speed"), -240, 1e-12);
    run(1);
    assert_close(get("sink.speed"), 30, 1e-6);
}

/* Without the check valve, the motor would draw a vacuum. */
START_TEST(a_check_valve_lets_a_motor_overrun_and_never_run_back)
{
    rig.rate = RATES[_i];
    load(text(TANK "<pump name='motor' displacement='20 cm^3/rad' inertia='2'/>"
                   "<check_valve name='check' pressure='0.5 bar'/>"
                   "<torque_source name='load' torque='9'/>%s",
              links("load.shaft motor.shaft; check.b motor.a; tank.a check.a motor.b")));
    run(1);
    assert_close(get("motor.speed"), (9 - 0.5 * BAR * 20e-6) / 2, 1e-4);
    set("load.torque", -100);
    run(1);
    assert_near(get("motor.speed"), 0, 1e-9);
    assert_close(get("check.pressure_b"), 100 / 20e-6, 1e-6);
}

START_TEST(a_starved_pump_moves_only_what_comes_to_it)
{
    rig.rate = RATES[_i];
    load(text(TANK SOURCE "<pump name='pump' displacement='10 cm^3/rad'/>"
                          "<check_valve name='filter' resistance='0.05 bar/(L/min)'/>%s",
              links("source.shaft pump.shaft; filter.b pump.a; tank.a filter.a pump.b")));
    run(1);
    assert_close(get("pump.flow"), ATMOSPHERE / BAR / 0.05 * LPM, 1e-4);
    set("filter.resistance", 0);
    run(0.2);
    assert_close(get("pump.flow"), 200 * 10e-6, 1e-6);
}

/* A pump of 120 L/min and a relief valve at 100 bar feed a valve, which feeds a motor. */
static void load_valve(const char *more, const char *sink)
{
    load(text(TANK SOURCE "<pump name='pump' displacement='10 cm^3/rad'/>"
                          "<relief_valve name='relief' pressure='100 bar'/>"
                          "<valve name='valve' rated_flow='40 L/min' rated_drop='10 bar' %s/>"
                          "<pump name='motor' displacement='20 cm^3/rad' inertia='0.01'/>%s%s",
              more, sink,
              links("source.shaft pump.shaft; motor.shaft sink.shaft; pump.b relief.a valve.p;"
                    "valve.a motor.a; valve.b motor.b; tank.a pump.a relief.b valve.t")));
}

/* The load takes 36 bar, which leaves 32 for each land. Backwards it helps, and they get 68. */
START_TEST(a_valve_s_flow_goes_as_the_root_of_its_drop)
{
    rig.rate = RATES[_i];
    load_valve("overlap='0.2' spool='0.6'", "<torque_source name='sink' torque='-72'/>");
    run(0.3);
    assert_close(get("valve.flow_a"), 0.5 * 40 * LPM * sqrt(3.2), 1e-5);
    assert_close(get("valve.loss"), 64 * BAR * get("valve.flow_a"), 1e-5);
    assert_close(-get("source.power"), get("motor.power") + get("valve.loss") + get("relief.loss"),
                 1e-6);
    set("valve.spool", -0.4);
    run(0.3);
    assert_close(get("valve.flow_b"), 0.25 * 40 * LPM * sqrt(6.8), 1e-5);
    set("valve.spool", -0.19);
    run(0.1);
    assert_near(get("motor.speed"), 0, 1e-9);
}

START_TEST(a_valve_that_takes_all_the_flow_sets_the_pressure)
{
    rig.rate = RATES[_i];
    load_valve("spool='1' rated_flow_b='20 L/min'", "<torque_source name='sink'/>");
    set("pump.stroke", 0.25);
    run(0.2);
    assert_close(get("pump.pressure"), 10 * BAR * (pow(30 / 40.0, 2) + pow(30 / 20.0, 2)), 1e-5);
}

START_TEST(a_compensated_valve_meters_whatever_the_load)
{
    rig.rate = RATES[_i];
    load_valve("spool='0.5' compensated='true' load_check='true'", "<torque_source name='sink'/>");
    for (int torque = -120; torque <= 120; torque += 120) {
        set("sink.torque", torque);
        run(0.1);
        assert_close(get("motor.speed"), 20 * LPM / 20e-6, 1e-6);
    }
    set("sink.torque", -300); /* more than the supply can hold */
    run(0.1);
    assert_near(get("valve.flow_a"), 0, 1e-12);
    set("valve.load_check", false);
    run(0.3);
    ck_assert_double_lt(get("motor.speed"), -10);
}

START_TEST(a_hose_fills_by_its_bulk_modulus)
{
    rig.rate = RATES[_i];
    load(text(TANK SOURCE "<pump name='pump' displacement='0.1 cm^3/rad'/>"
                          "<hose name='hose' volume='3 L' bulk_modulus='1.5 GPa'/>"
                          "<relief_valve name='relief' pressure='100 bar'/>%s",
              links("source.shaft pump.shaft; pump.b hose.a relief.a; tank.a pump.a relief.b")));
    run(0.5);
    assert_close(get("hose.pressure"), 1.5e9 * 2e-5 * 0.5 / 3e-3, 1e-5);
    run(1);
    assert_close(get("hose.pressure"), 100 * BAR, 1e-6);
    assert_close(get("relief.flow"), 2e-5, 1e-5);
}

/* Its gas has P V^1.4 fixed, and takes (P V - P0 V0) / 0.4, of which the air gives a little. */
START_TEST(an_accumulator_gives_back_a_flywheel_s_energy)
{
    rig.rate = RATES[_i];
    load(text(TANK "<shaft name='wheel' inertia='4' initial_speed='150'/>"
                   "<pump name='pump' displacement='20 cm^3/rad'/>"
                   "<accumulator name='store' volume='10 L' precharge='80 bar'/>%s",
              links("wheel.shaft pump.shaft; pump.b store.a; tank.a pump.a")));
    double oil = 0, pressure = 0;
    do {
        step();
        oil = fmax(oil, get("store.oil"));
        pressure = fmax(pressure, get("store.pressure") + ATMOSPHERE);
    } while (get("store.oil") > 0.01 * oil);
    const double first = 80 * BAR + ATMOSPHERE;
    assert_close(pressure, first * pow(0.01 / (0.01 - oil), 1.4), 1e-9);
    assert_close((pressure * (0.01 - oil) - first * 0.01) / 0.4 - ATMOSPHERE * oil,
                 4 * 150 * 150 / 2.0, 0.015);
    run(0.2);
    ck_assert_double_eq(get("store.oil"), 0);
    assert_close(get("wheel.speed"), -150, 0.015);
}

/* A flywheel charges it and is driven by it in turn, twenty steps each way. */
START_TEST(reversing_a_pump_on_an_accumulator_makes_no_energy)
{
    rig.rate = RATES[_i];
    load(text(TANK "<shaft name='wheel' inertia='400' initial_speed='100'/>"
                   "<pump name='pump' displacement='%g cm^3/rad'/>"
                   "<accumulator name='store' volume='10 L' precharge='50 bar' "
                   "initial_pressure='80 bar'/>%s",
              rig.rate, links("wheel.shaft pump.shaft; pump.b store.a; tank.a pump.a")));
    double speed = 0, oil = 0;
    for (int i = 0; i <= 240; i++) {
        set("pump.stroke", i % 40 < 20 ? 1 : -1);
        step();
        if (i == 40)
            speed = get("wheel.speed"), oil = get("store.oil");
    }
    const double stored = get("store.pressure") * (get("store.oil") - oil);
    const double gain = stored + 400 * (pow(get("wheel.speed"), 2) - speed * speed) / 2;
    ck_assert_double_lt(gain, 0);
}

/* It fills in a step or two at 30 Hz. */
START_TEST(a_small_accumulator_survives_a_blow)
{
    rig.rate = RATES[_i];
    load(text(TANK "<shaft name='wheel' inertia='0.2' initial_speed='300'/>"
                   "<pump name='pump' displacement='20 cm^3/rad'/>"
                   "<accumulator name='store' volume='0.3 L' precharge='20 bar'/>%s",
              links("wheel.shaft pump.shaft; pump.b store.a; tank.a pump.a")));
    for (int i = 0; i < rig.rate / 2; i++) {
        step();
        ck_assert_double_lt(get("store.oil"), 0.3e-3);
        ck_assert_double_lt(fabs(get("wheel.speed")), 300);
    }
    ck_assert_double_lt(get("wheel.speed"), 0);
}

/* 500 kg on an upright ram of 40 and 25 cm^2. */
static const char *jack(const char *more)
{
    return text(
        MACHINE_BASE TANK "%s%s", body_at("load", "0 0 0", 500, 100),
        joint("ram", "ram", "base load", text("area_a='40 cm^2' area_b='25 cm^2' %s", more)));
}

#define WEIGHT (500 * G)

static void load_jack_and_valve(const char *ram, const char *more, const char *on_a)
{
    load(text("%s%s" SOURCE "<pump name='pump' displacement='2 cm^3/rad'/>"
              "<relief_valve name='relief' pressure='100 bar'/>"
              "<valve name='valve' rated_flow='60 L/min'/>%s",
              jack(ram), more,
              links(text("source.shaft pump.shaft; pump.b relief.a valve.p; valve.a ram.a %s;"
                         "valve.b ram.b; tank.a pump.a relief.b valve.t",
                         on_a))));
}

START_TEST(a_ram_moves_by_its_areas_and_is_held_without_creep)
{
    rig.rate = RATES[_i];
    load_jack_and_valve("", "", "");
    set("valve.spool", 1);
    run(0.1);
    assert_close(slope("ram.position", 0.5), 4e-4 / 40e-4, 1e-5);
    assert_close(get("valve.flow_b"), -4e-4 * 25 / 40, 1e-5);
    assert_close(get("ram.thrust"), WEIGHT, 1e-4);
    assert_close(get("ram.force"), WEIGHT, 1e-4);
    set("valve.spool", 0);
    run(0.1);
    assert_near(slope("ram.position", 3000 / rig.rate), 0, 1e-10);
    assert_close(get("ram.thrust"), WEIGHT, 1e-4);
}

START_TEST(a_ram_at_its_end_opens_the_relief_valve)
{
    rig.rate = RATES[_i];
    load_jack_and_valve("max='0.03'", "", "");
    set("valve.spool", 1);
    run(0.5);
    assert_near(get("ram.position"), 0.03, 1e-7);
    assert_close(get("ram.pressure_a"), 100 * BAR, 1e-6);
    assert_close(get("relief.flow"), 4e-4, 1e-5);
}

/* The load hangs from the rod's side, which a pump drains, while nothing comes to the other. */
START_TEST(a_cavity_pulls_with_one_atmosphere_and_must_be_refilled)
{
    rig.rate = RATES[_i];
    load(text("%s<dynamometer name='fill'/><dynamometer name='drain' speed='50'/>"
              "<pump name='filler' displacement='4 cm^3/rad'/>"
              "<pump name='drainer' displacement='5 cm^3/rad'/>%s",
              jack("axis='0 0 -1'"),
              links("fill.shaft filler.shaft; drain.shaft drainer.shaft; filler.b ram.a;"
                    "drainer.a ram.b; tank.a filler.a drainer.b")));
    run(1);
    assert_close(get("ram.position"), 0.1, 0.01);
    assert_close(get("ram.pressure_a"), -ATMOSPHERE, 1e-9);
    assert_close(get("ram.pressure_b"), (WEIGHT - ATMOSPHERE * 40e-4) / 25e-4, 1e-4);
    const double needed = get("ram.position") * 40e-4 / (4e-6 * 100);
    set("drain.speed", 0);
    set("fill.speed", 100);
    run(needed - 0.1);
    assert_close(get("ram.pressure_a"), -ATMOSPHERE, 1e-9);
    for (int i = 0; i < 0.2 * rig.rate && get("ram.pressure_a") < 0; i++)
        step();
    ck_assert_double_gt(get("ram.pressure_a"), 0);
}

START_TEST(a_pump_with_nowhere_to_deliver_fails_the_step)
{
    load(text("%s" SOURCE "\n<pump name='pump' displacement='2 cm^3/rad'/>%s", jack("max='0.01'"),
              links("source.shaft pump.shaft; pump.b ram.a; tank.a pump.a ram.b")));
    dg_status status = DG_OK;
    for (int i = 0; i < 10 && status == DG_OK; i++)
        status = dg_vehicle_step(rig.vehicle, 1.0 / 60, rig.errors);
    assert_errors(":5: pump: its pressure has passed|relief_valve");
}

/* The gas is a spring of 1.4 P A^2 / V. */
START_TEST(a_load_settles_on_gas_and_bounces_on_it)
{
    rig.rate = RATES[_i];
    load(text("%s<accumulator name='gas' volume='4 L' precharge='6 bar'/>%s", jack(""),
              links("gas.a ram.a; tank.a ram.b")));
    run(0.5);
    assert_near(get("ram.position"), 0, 2e-5);
    assert_close(get("gas.pressure"), WEIGHT / 40e-4, 1e-4);
    set("load.mass", 505);
    const double pressure = 505 * G / 40e-4 + ATMOSPHERE;
    const double gas = 4e-3 * pow((6 * BAR + ATMOSPHERE) / pressure, 1 / 1.4);
    const double stiffness = 1.4 * pressure * 40e-4 * 40e-4 / gas;
    const double period = 2 * DG_PI * sqrt(505 / stiffness), sag = 5 * G / stiffness;
    run(2.25 * period);
    assert_close(get("ram.position"), -sag, 0.25);
    double lowest = 0;
    for (int i = 0; i < rig.rate * period / 2; i++, step())
        lowest = fmin(lowest, get("ram.position"));
    assert_close(lowest, -2 * sag, 0.04);
}

START_TEST(oil_with_a_volume_begins_under_its_load)
{
    rig.rate = RATES[_i];
    load_jack_and_valve("", "<hose name='hose' volume='20 L'/>", "hose.a");
    run(0.3);
    assert_near(get("ram.position"), 0, 1e-6);
    pose("ram=0.2");
    run(0.3);
    assert_near(get("ram.position"), 0.2, 1e-6);
}

/* The boom is pushed at 4 0 0 from 0 0 -3, so the ram's length is sqrt(25 + 24 sin(angle)). Both
 * machines are that: a ram on two pins, and a hinge that stands for all three. */
START_TEST(a_boom_rises_by_the_oil_in_its_ram)
{
    rig.rate = RATES[_i / 2];
    const char *areas = "area_a='100 cm^2' area_b='0'", *ram = _i % 2 ? "ram" : "lift";
    const char *parts =
        _i % 2 ? text("%s%s%s%s%s%s", body_at("barrel", "0 0 -3", 1, 0.1),
                      body_at("rod", "4 0 0", 1, 0.1),
                      joint("hinge", "lift", "base boom", "axis='0 -1 0'"),
                      joint("hinge", "foot", "base barrel", "anchor='0 0 -3' axis='0 -1 0'"),
                      joint("ram", "ram", "barrel rod",
                            text("anchor='0 0 -3' axis='4 0 3' %s", areas)),
                      joint("hinge", "eye", "rod boom", "anchor='4 0 0' axis='0 -1 0'"))
               : joint("ram_hinge", "lift", "base boom",
                       text("axis='0 -1 0' foot='0 0 -3' eye='4 0 0' %s", areas));
    load(text(MACHINE_BASE TANK SOURCE "%s%s<pump name='pump' displacement='25 cm^3/rad'/>%s",
              body_at("boom", "5 0 0", 1000, 2000), parts,
              links(text("source.shaft pump.shaft; pump.b %s.a; tank.a pump.a", ram))));
    start(0, 0);
    assert_close(get("pump.pressure") * 0.01, 1000 * G * 5 / 2.4, 0.01);
    run(1);
    const double length = 5 + 200 * 25e-6 / 0.01, angle = asin((length * length - 25) / 24);
    assert_close(get("lift.position"), angle, 1e-3);
    assert_close(get(_i % 2 ? "ram.position" : "lift.extension"), length - 5, 1e-3);
    set("source.speed", 0);
    run(1);
    assert_close(get("pump.pressure") * 0.01, 1000 * G * 5 * length / 12, 0.005);
}

START_TEST(a_data_sheet_s_units_are_read)
{
    static const struct {
        const char *path, *text;
        double value;
    } CASES[] = {
        {"pump.displacement", "50 cm^3/rev", 50e-6 / (2 * DG_PI)},
        {"pump.displacement", "50 cc/rev", 50e-6 / (2 * DG_PI)},
        {"pump.displacement", "2 in^3/rev", 32.774128e-6 / (2 * DG_PI)},
        {"relief.pressure", "3000 psi", 20.684272e6},
        {"valve.rated_flow", "90 l/min", 1.5e-3},
        {"valve.rated_flow", "90 LPM", 1.5e-3},
        {"valve.rated_flow", "10 gpm", 37.854118 * LPM},
        {"valve.rated_flow", "10 gal/min", 37.854118 * LPM},
    };
    load_valve("", "<torque_source name='sink'/>");
    for (size_t i = 0; i < DG_COUNT(CASES); i++) {
        set_text(CASES[i].path, CASES[i].text);
        assert_close(get(CASES[i].path), CASES[i].value, 1e-7);
    }
}

#define PUMP SOURCE "\n<pump name='pump' displacement='1 cm^3/rad'/>\n"
#define RELIEF "<relief_valve name='relief' pressure='1 bar'/>"
#define CLOSED ":3: pump drives into a closed line with no relief|pump.b"

static const struct {
    const char *parts, *links, *error;
} MISTAKES[] = {
    {PUMP RELIEF, "pump.b relief.a; relief.b pump.a",
     ":3: pump is in a circuit that has no tank or accumulator"},
    {PUMP TANK, "tank.a pump.a", CLOSED},
    {PUMP TANK RELIEF, "tank.a pump.a relief.a; pump.b relief.b", CLOSED},
    {PUMP TANK RELIEF, "tank.a pump.a; pump.b relief.a", CLOSED},
    {PUMP TANK "<hose name='h' volume='1 L'/><check_valve name='c'/>",
     "tank.a pump.a; pump.b c.a; c.b h.a", CLOSED},
    {PUMP TANK "<valve name='v' rated_flow='1 L/s'/>", "tank.a pump.a v.t v.a v.b; pump.b v.p",
     CLOSED},
    {PUMP TANK "<pump name='twin' displacement='1 cm^3/rad'/>",
     "tank.a pump.a twin.a; pump.b twin.b; pump.shaft twin.shaft", CLOSED},
    {PUMP TANK, "tank.a pump.shaft", "cannot connect tank.a, a fluid port, to pump.shaft"},
};

START_TEST(a_circuit_that_cannot_work_is_refused)
{
    ck_assert(try_graph(text("%s%s", MISTAKES[_i].parts,
                             links(text("source.shaft pump.shaft; %s", MISTAKES[_i].links)))) !=
              DG_OK);
    assert_errors(MISTAKES[_i].error);
}

START_TEST(a_ram_that_cannot_turn_its_hinge_is_refused)
{
    ck_assert(try_graph(text(MACHINE_BASE TANK "%s%s%s", body_at("boom", "5 0 0", 1000, 2000),
                             joint("ram_hinge", "lift", "base boom",
                                   "foot='0 0 -3' eye='4 0 0' area_a='0.01' area_b='0.01'"),
                             links("tank.a lift.a lift.b"))) != DG_OK);
    assert_errors("lift: its foot is on its axis");
}

START_TEST(a_line_has_a_limit_of_ports)
{
    const char *hoses = "";
    for (int i = 0; i < 64; i++)
        hoses = text("%s<hose name='h%d' volume='1 L'/>", hoses, i);
    ck_assert(try_graph(text("%s<accumulator name='gas' volume='1 L' precharge='1 bar'/>%s", hoses,
                             links("gas.a h*.a"))) != DG_OK);
    assert_errors("has 65 ports; the limit is 64");
}

/* Its tank and its relief valve are left to the graph that uses it. */
START_TEST(an_assembly_may_expose_fluid_ports)
{
    add_graph("unit.xml", text(PUMP "%s<interface name='oil'><port name='in' to='pump.a'/>"
                                    "<port name='out' to='pump.b'/></interface>",
                               links("source.shaft pump.shaft")));
    assert_ok(try_file("unit.xml"));
    load(text("<assembly name='unit' file='unit.xml'/>" TANK RELIEF "%s",
              links("unit.oil.out relief.a; tank.a unit.oil.in relief.b")));
    run(0.1);
    assert_close(get("relief.flow"), 200e-6, 1e-6);
    ck_assert_int_eq(dg_field_describe(field("relief.a"))->type, DG_FLUID);
}

SUITE(hydraulics)
{
    ADD_LOOP(tests, a_drive_loses_only_what_leaks, RATES);
    ADD_LOOP(tests, a_relief_valve_passes_what_a_stalled_motor_cannot, RATES);
    ADD_LOOP(tests, a_stroke_through_zero_reverses_the_motor, RATES);
    ADD_LOOP(tests, a_stroke_that_is_cut_brakes_the_motor, RATES);
    tcase_add_test(tests, initial_speeds_pass_through_oil_either_way);
    ADD_LOOP(tests, a_check_valve_lets_a_motor_overrun_and_never_run_back, RATES);
    ADD_LOOP(tests, a_starved_pump_moves_only_what_comes_to_it, RATES);
    ADD_LOOP(tests, a_valve_s_flow_goes_as_the_root_of_its_drop, RATES);
    ADD_LOOP(tests, a_valve_that_takes_all_the_flow_sets_the_pressure, RATES);
    ADD_LOOP(tests, a_compensated_valve_meters_whatever_the_load, RATES);
    ADD_LOOP(tests, a_hose_fills_by_its_bulk_modulus, RATES);
    ADD_LOOP(tests, an_accumulator_gives_back_a_flywheel_s_energy, RATES);
    ADD_LOOP(tests, reversing_a_pump_on_an_accumulator_makes_no_energy, RATES);
    ADD_LOOP(tests, a_small_accumulator_survives_a_blow, RATES);
    ADD_LOOP(tests, a_ram_moves_by_its_areas_and_is_held_without_creep, RATES);
    ADD_LOOP(tests, a_ram_at_its_end_opens_the_relief_valve, RATES);
    ADD_LOOP(tests, a_cavity_pulls_with_one_atmosphere_and_must_be_refilled, RATES);
    tcase_add_test(tests, a_pump_with_nowhere_to_deliver_fails_the_step);
    ADD_LOOP(tests, a_load_settles_on_gas_and_bounces_on_it, RATES);
    ADD_LOOP(tests, oil_with_a_volume_begins_under_its_load, RATES);
    tcase_add_loop_test(tests, a_boom_rises_by_the_oil_in_its_ram, 0, 4);
    tcase_add_test(tests, a_data_sheet_s_units_are_read);
    ADD_LOOP(tests, a_circuit_that_cannot_work_is_refused, MISTAKES);
    tcase_add_test(tests, a_ram_that_cannot_turn_its_hinge_is_refused);
    tcase_add_test(tests, a_line_has_a_limit_of_ports);
    tcase_add_test(tests, an_assembly_may_expose_fluid_ports);
}
