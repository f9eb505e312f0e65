/* Jointed bodies in motion, at 60 Hz. */
#include "rig.h"

/* The time between the first and the last rise through zero, over the swings between them. */
static double period_of(const char *path, double seconds)
{
    double first = NAN, last = NAN;
    int swings = -1;
    for (int i = 0; i < seconds * rig.rate; i++) {
        const double before = get(path);
        step();
        if (before < 0 && get(path) >= 0) {
            last = (i + before / (before - get(path))) / rig.rate;
            first = ++swings ? first : last;
        }
    }
    return (last - first) / swings;
}

/* 2 pi sqrt(I / (m g l)), over the arithmetic-geometric mean of 1 and cos(amplitude / 2). */
static double pendulum_period(double inertia, double moment, double amplitude)
{
    double a = 1, b = cos(amplitude / 2);
    for (int i = 0; i < 8; i++) {
        const double mean = (a + b) / 2;
        b = sqrt(a * b);
        a = mean;
    }
    return 2 * DG_PI * sqrt(inertia / (moment * G)) / a;
}

static const struct {
    const char *type, *angle;
    double amplitude;
} PENDULUMS[] = {{"hinge", "position", 0.05},
                 {"hinge", "position", 1.5},
                 {"hinge", "position", 2.6},
                 {"ball", "position", 1},
                 {"cylindrical", "angle", 1}};

START_TEST(a_pendulum_keeps_its_period_and_its_swing_for_ten_minutes)
{
    const double amplitude = PENDULUMS[_i].amplitude;
    const char *angle = text("pin.%s", PENDULUMS[_i].angle);
    load(text(MACHINE_BASE "%s%s", body_at("bob", "0 0 -1.5", 20, 3),
              joint(PENDULUMS[_i].type, "pin", "base bob", "axis='0 1 0'")));
    pose(text("%s=%g", angle, amplitude));
    start(0, 0);
    assert_near(get(angle), amplitude, 1e-9);
    const double period = pendulum_period(3 + 20 * 1.5 * 1.5, 20 * 1.5, amplitude);
    assert_close(period_of(angle, 30), period, 0.005);
    run(570);
    double highest = 0;
    for (int i = 0; i < 300; i++) {
        step();
        highest = fmax(highest, get(angle));
        ck_assert_double_lt(get("pin.gap"), 3e-5);
    }
    assert_close(highest, amplitude, 0.01);
}

START_TEST(a_conical_pendulum_keeps_its_cone)
{
    const double angle = 0.5, length = 2, speed = sqrt(G * length * sin(angle) * tan(angle));
    load(text(
        MACHINE_BASE "%s%s",
        body_at("bob", text("0 %.17g %.17g", length * sin(angle), -length * cos(angle)), 20, 0.01),
        joint("ball", "pin", "base bob", "")));
    rig.rate = 500;
    start(speed, 0); /* the base soon stops, and leaves the bob its speed */
    set("base.box_friction", 1e4);
    run(0.1);
    double lowest = INFINITY, highest = -INFINITY;
    for (int i = 0; i < 5000; i++) {
        step();
        lowest = fmin(lowest, get("bob.z"));
        highest = fmax(highest, get("bob.z"));
    }
    assert_near(highest - lowest, 0, 0.05);
    assert_close(get("pin.load"), 20 * G / cos(angle), 0.05);
}

/* Three links of a kilogram carry a tonne. */
static void load_chain(const char *type)
{
    const char *graph = MACHINE_BASE;
    const char *names[] = {"base", "a", "b", "c", "bob"};
    for (int i = 1; i < 5; i++)
        graph =
            text("%s%s%s", graph,
                 body_at(names[i], text("0 0 %g", 0.5 - i), i < 4 ? 1 : 1000, i < 4 ? 0.08 : 100),
                 joint(type, text("pin%d", i), text("%s %s", names[i - 1], names[i]),
                       text("anchor='0 0 %d' axis='0 1 0'", 1 - i)));
    load(graph);
}

static double chain_gap(void)
{
    return get("pin1.gap") + get("pin2.gap") + get("pin3.gap") + get("pin4.gap");
}

START_TEST(a_light_chain_holds_a_thousand_times_its_mass)
{
    load_chain(_i ? "ball" : "hinge");
    pose("pin1=0.6");
    start(0, 0);
    const double top = get("bob.z");
    assert_close(period_of("bob.x", 40), pendulum_period(100 + 1000 * 3.5 * 3.5, 3500, 0.6), 0.01);
    for (int i = 0; i < 560 * 60; i++) {
        step();
        ck_assert_double_lt(chain_gap(), 1e-4);
        ck_assert_double_lt(get("bob.z"), top + 0.02);
    }
}

/* As the height that the bob could reach. The links are too light to count. */
static double chain_energy(void)
{
    return get("bob.z") +
           (pow(get("bob.speed"), 2) + 0.1 * pow(get("bob.pitch_rate"), 2)) / (2 * G);
}

/* Each fall is chaotic, so there are many. Positions lead speeds by half a step, in which the bob
 * rises by up to 0.1 m. */
START_TEST(a_chain_that_snaps_taut_neither_opens_nor_gains_energy)
{
    for (int fall = 0; fall < 48; fall++) {
        load_chain("hinge");
        pose(fall % 2 ? text("pin1=%g", 2 + 0.015 * fall)
                      : text("pin1=%g, pin2=-1.5, pin3=1", 1 + 0.015 * fall));
        start(0, 0);
        double widest = 0, lowest = chain_energy(), rise = 0;
        for (int i = 0; i < 6 * 60; i++) {
            step();
            widest = fmax(widest, chain_gap());
            lowest = fmin(lowest, chain_energy());
            rise = fmax(rise, chain_energy() - lowest);
        }
        ck_assert_double_lt(widest, 0.03);
        ck_assert_double_lt(rise, 0.25);
    }
}

static const char *const FLIERS[] = {"hub", "arm", "hand"};
static const double FLIER_MASSES[] = {50, 20, 5};
static const dg_vec FLIER_INERTIAS[] = {{4, 8, 10}, {1, 3, 3.5}, {0.4, 0.4, 0.4}};

/* Over one step, from how each body moves and turns in it. */
static void find_momentum(dg_vec *linear, dg_vec *angular)
{
    dg_pose before[3], after[3];
    for (int pass = 0; pass < 2; pass++) {
        for (int i = 0; i < 3; i++)
            dg_get_numbers(rig.vehicle, field(text("%s.pose", FLIERS[i])),
                           (double *)&(pass ? after : before)[i], 7, NULL);
        if (!pass)
            step();
    }
    *linear = *angular = DG_ZERO;
    for (int i = 0; i < 3; i++) {
        const dg_vec p =
            dg_scale(dg_sub(after[i].position, before[i].position), FLIER_MASSES[i] * rig.rate);
        const dg_quat q = dg_quat_times(dg_quat_inverse(before[i].rotation), after[i].rotation);
        const dg_vec turn = dg_scale(dg_normalized((dg_vec){q.x, q.y, q.z}), 2 * acos(q.w));
        const dg_quat halfway =
            dg_quat_times(before[i].rotation, dg_quat_from_turn(dg_scale(turn, 0.5)));
        const dg_vec inertia = dg_scale(FLIER_INERTIAS[i], rig.rate);
        const dg_vec own = {inertia.x * turn.x, inertia.y * turn.y, inertia.z * turn.z};
        *linear = dg_add(*linear, p);
        *angular =
            dg_add(*angular, dg_add(dg_cross(after[i].position, p), dg_rotate(halfway, own)));
    }
}

/* The stronger motor goes round and round, and flings the hand against its stop. */
START_TEST(free_flight_keeps_momentum)
{
    load(text("<chassis name='hub' mass='50' inertia='4 8 10'/>%s%s%s%s",
              body_at("arm", "1 0.2 0", 20, 3), body_at("hand", "2 0 0.3", 5, 0.4),
              joint("cylindrical", "shoulder", "hub arm",
                    "anchor='0.5 0 0' axis='0 1 1' stiffness='300' min='-0.2' max='0.2' "
                    "angle_motor_speed='1' angle_motor_limit='4'"),
              joint("ball", "wrist", "arm hand", "anchor='1.5 0 0' max_swing='1'")));
    set_text("arm.inertia", "1 3 3.5");
    set("shoulder.angle_motor_limit", _i ? 400 : 4);
    assert_ok(dg_vehicle_set_gravity(rig.vehicle, 0));
    start(0, 0);
    assert_ok(dg_vehicle_push(rig.vehicle, (double[]){600, 0, -300}, (double[]){0, 0, 0},
                              (double[]){600, 1800, -1200}, rig.errors));
    for (int i = 0; i < 6; i++) {
        dg_vec linear, angular;
        run(10);
        find_momentum(&linear, &angular);
        assert_near(dg_length(dg_sub(linear, (dg_vec){10, 0, -5})), 0, 1e-5);
        assert_near(dg_length(dg_sub(angular, (dg_vec){10, 30, -20})), 0, _i ? 0.08 : 0.04);
    }
    if (_i)
        assert_close(get("shoulder.angle"), 60, 0.002);
}

static void load_slider(const char *more)
{
    load(text(MACHINE_BASE "%s%s", body_at("weight", "0 0 0", 100, 10),
              joint("prismatic", "j", "base weight", more)));
}

START_TEST(a_motor_has_its_speed_up_to_its_limit)
{
    load_slider("motor_speed='0.5' motor_limit='1200'");
    run(0.05);
    assert_close(slope("j.speed", 0.1), 12 - G, 1e-5);
    run(1);
    assert_close(slope("j.position", 1), 0.5, 1e-6);
    assert_close(get("j.force"), 100 * G, 1e-6);
    set("j.motor_limit", 900);
    assert_close(slope("j.speed", 1), 9 - G, 1e-4);
}

START_TEST(stops_and_locks_are_rigid)
{
    load_slider("min='-2' max='0.3'");
    run(0.3);
    const double caught = get("j.position");
    set("j.locked", 1);
    run(60);
    assert_near(get("j.position"), caught, 1e-9);
    set("j.locked", 0);
    for (int i = 0; i < 120; i++) {
        step();
        ck_assert_double_gt(get("j.position"), -2 - 1e-7);
    }
    assert_close(get("j.force"), 100 * G, 1e-6);
    set("j.motor_speed", 3);
    set("j.motor_limit", 1e5);
    run(2);
    assert_near(get("j.position"), 0.3, 1e-7);
}

START_TEST(a_spring_settles_and_rings_as_it_should)
{
    load_slider("stiffness='2500' rest='0.3924'");
    start(0, 0);
    assert_near(get("j.position"), 0.3924 - 100 * G / 2500, 1e-7);
    pose("j=0.1");
    assert_close(period_of("j.position", 20), 2 * DG_PI / 5, 0.002);
    set("j.damping", 40);
    pose("j=0.1");
    run(4 * 2 * DG_PI / 5);
    assert_close(get("j.position"), 0.1 * exp(-0.2 * 4 * 2 * DG_PI / 5), 0.02);
}

START_TEST(a_hinge_counts_its_turns)
{
    load(text(MACHINE_BASE "%s%s", body_at("rotor", "0 0 0", 10, 1),
              joint("hinge", "j", "base rotor", "motor_speed='-200' motor_limit='1e5'")));
    run(1);
    assert_close(slope("j.position", 2), -200, 1e-6);
}

START_TEST(a_ball_stops_at_its_cone_and_locks_any_way_round)
{
    load(text(MACHINE_BASE "%s%s", body_at("arm", "0.3 0.4 1", 10, 1),
              joint("ball", "j", "base arm", "max_swing='0.7' locked='false' motor_limit='1e3'")));
    run(5);
    assert_near(get("j.swing"), 0.7, 1e-5);
    assert_near(hypot(get("arm.x"), get("arm.y")), 0.5 * cos(0.7) + sin(0.7), 1e-4);
    set_text("j.max_swing", "none");
    run(0.3);
    const double z = get("arm.z");
    set("j.locked", 1);
    run(5);
    assert_near(get("arm.z"), z, 1e-7);
}

/* It falls from near the top, so its axis is all but reversed at the bottom of each swing. Without
 * its spring's energy, it may have no more than it began with. Positions lead speeds by half a
 * step.
 */
START_TEST(a_ball_that_swings_right_round_gains_no_energy)
{
    static const char *const TWISTS[] = {"stiffness='2'", "stiffness='50'", "stiffness='5000'",
                                         "damping='5'", "min='-0.5' max='0.5'"};
    seed_random(_i + 1);
    for (int k = 0; k < 6; k++) {
        rig.rate = k % 2 ? 30 : 120;
        const double x = uniform(0.05, 0.4), y = uniform(-0.3, 0.3);
        load(text(MACHINE_BASE
                  "<body name='arm' position='%g %g 1' mass='10' inertia='1 2 2.5'/>%s",
                  x, y, joint("ball", "j", "base arm", TWISTS[_i])));
        start_at((dg_placement){.unsettled = true});
        const double top = get("arm.z");
        double furthest = 0;
        for (int i = 0; i < 6 * rig.rate; i++) {
            step();
            const double speed = get("arm.speed");
            const double turning = pow(get("arm.roll_rate"), 2) +
                                   2 * pow(get("arm.pitch_rate"), 2) +
                                   2.5 * pow(get("arm.yaw_rate"), 2);
            ck_assert_double_lt(get("arm.z") + (speed * speed + turning / 10) / (2 * G),
                                top + speed / rig.rate / 2 + 1e-3);
            furthest = fmax(get("j.swing"), furthest);
        }
        ck_assert_double_gt(furthest, 2.7);
    }
}

/* The ram's length squared is 25 + 24 sin(lift), so by virtual work it pushes with
 * m g 5 cos(lift) length / (12 cos(lift)). */
START_TEST(a_ram_works_a_loop_for_ten_minutes)
{
    load(text(MACHINE_BASE "%s", boom_and_ram()));
    set("ram.motor_limit", 1e6);
    for (int i = 0; i < 60; i++) {
        set("ram.motor_speed", i % 2 ? -0.15 : 0.15);
        run(10);
        const double length = 5 + get("ram.position");
        assert_near(length, sqrt(25 + 24 * sin(get("lift.position"))), 1e-3);
        ck_assert_double_lt(get("lift.gap") + get("foot.gap") + get("ram.gap") + get("eye.gap"),
                            1e-3);
    }
    set("ram.motor_speed", 0);
    run(1);
    assert_near(get("ram.position"), 0, 1e-3);
    assert_close(get("ram.force"), 1000.8 * G * 25 / 12, 1e-3);
}

START_TEST(a_loop_that_is_locked_twice_builds_no_stress)
{
    load_file("loader.xml");
    use_road("iso_class: E");
    set("ram.locked", 1);
    set("lift.locked", 1);
    set("ram_eye.locked", 1);
    set("vehicle_control.gear_selection", 2);
    set("vehicle_control.throttle", 0.6);
    set("vehicle_control.steering_input", 0.7);
    for (int i = 0; i < 3600; i++) {
        step();
        ck_assert_double_lt(get("lift.load"), 1e6);
    }
}

static const char *const TOWING_ROADS[] = {"{}", "{grade: 0.15, bank: -0.1}",
                                           "hill: {height: 2, center: [3, 4], sigma: 12}"};

START_TEST(a_trailer_starts_settled)
{
    load_file("towing_4x4.xml");
    use_road(TOWING_ROADS[_i]);
    set("vehicle_control.brake_input", 1);
    pose("trailer.hitch=20 deg");
    start(0, 1);
    const double z = get("trailer.box.z"), load = get("trailer.hitch.load");
    assert_near(get("trailer.hitch.position"), DG_PI / 9, 1e-6);
    run(3);
    assert_near(get("trailer.box.z"), z, 1e-3);
    if (_i == 0)
        assert_close(load, 824 * G * 0.2 / 2.6, 0.03);
}

/* Its hitch is c behind the rear axle, which runs on the radius R, and its own axle L behind that:
 * the angle between them is atan(c / R) + asin(L / hypot(R, c)). */
START_TEST(a_trailer_cuts_the_corner)
{
    load_file("towing_4x4.xml");
    set("vehicle_control.gear_selection", 1);
    set("vehicle_control.steering_input", 0.5);
    set("trailer.hitch.motor_limit", 0);
    run(60);
    const double radius = get("chassis.vx") / get("chassis.yaw_rate");
    assert_close(-get("trailer.hitch.position"),
                 atan(1.1 / radius) + asin(2.6 / hypot(radius, 1.1)), 0.02);
}

/* With the waist l from each axle, both run on the radius l / tan(angle / 2). */
START_TEST(the_loader_turns_on_the_circle_of_its_waist)
{
    load_file("loader.xml");
    set("vehicle_control.gear_selection", 1);
    set("vehicle_control.steering_input", 1);
    run(30);
    assert_near(get("waist.position"), 0.66, 1e-3);
    assert_close(get("chassis.vx") / get("chassis.yaw_rate"), 1.65 / tan(0.33), 0.02);
}

START_TEST(the_loader_keeps_four_wheels_down_on_twisted_ground)
{
    load_file("loader.xml");
    use_road("surface: 0.03 * x * y");
    start(0, 0);
    assert_near(get("cradle.position"), -2 * 0.03 * 1.65, 0.01);
    assert_close(get("wheel_rl.load"), get("wheel_rr.load"), 0.3);
    pose("cradle=0");
    ck_assert_double_lt(get("wheel_rl.load") * get("wheel_rr.load") * get("wheel_fl.load") *
                            get("wheel_fr.load"),
                        1);
}

static const char *const MISTAKES[][2] = {
    {"", "graph.xml:2: arm does not hang from the chassis"},
    {"<hinge name='j'/><connections name='c'><connect from='base.body' "
     "to='j.parent'/></connections>",
     "j.child is not connected to a body"},
    {"<hinge name='j'/><connections name='c'><connect from='base.body' to='j.parent "
     "j.child'/></connections>",
     "j joins base to itself"},
    {"<connections name='c'><connect from='base.body' to='arm.body'/></connections>",
     "put a joint between"},
};

START_TEST(a_broken_structure_is_refused)
{
    ck_assert_int_eq(
        try_graph(text(MACHINE_BASE "%s%s", body_at("arm", "0 0 0", 1, 1), MISTAKES[_i][0])),
        DG_BAD_INPUT);
    assert_errors(MISTAKES[_i][1]);
}

START_TEST(a_joint_checks_its_axis_and_its_range)
{
    load_slider("max='-1'");
    set_text(_i ? "j.axis" : "j.min", _i ? "0 0 0" : "1");
    ck_assert_int_eq(dg_vehicle_check(rig.vehicle, rig.errors), DG_BAD_INPUT);
    assert_errors(_i ? "j: axis is 0 0 0" : "j: min is 1; expected at most max, -1");
}

SUITE(joints)
{
    ADD_LOOP(tests, a_pendulum_keeps_its_period_and_its_swing_for_ten_minutes, PENDULUMS);
    tcase_add_test(tests, a_conical_pendulum_keeps_its_cone);
    tcase_add_loop_test(tests, a_light_chain_holds_a_thousand_times_its_mass, 0, 2);
    tcase_add_test(tests, a_chain_that_snaps_taut_neither_opens_nor_gains_energy);
    tcase_add_loop_test(tests, free_flight_keeps_momentum, 0, 2);
    tcase_add_test(tests, a_motor_has_its_speed_up_to_its_limit);
    tcase_add_test(tests, stops_and_locks_are_rigid);
    tcase_add_test(tests, a_spring_settles_and_rings_as_it_should);
    tcase_add_test(tests, a_hinge_counts_its_turns);
    tcase_add_loop_test(tests, a_ball_that_swings_right_round_gains_no_energy, 0, 5);
    tcase_add_test(tests, a_ball_stops_at_its_cone_and_locks_any_way_round);
    tcase_add_test(tests, a_ram_works_a_loop_for_ten_minutes);
    tcase_add_test(tests, a_loop_that_is_locked_twice_builds_no_stress);
    ADD_LOOP(tests, a_trailer_starts_settled, TOWING_ROADS);
    tcase_add_test(tests, a_trailer_cuts_the_corner);
    tcase_add_test(tests, the_loader_turns_on_the_circle_of_its_waist);
    tcase_add_test(tests, the_loader_keeps_four_wheels_down_on_twisted_ground);
    ADD_LOOP(tests, a_broken_structure_is_refused, MISTAKES);
    tcase_add_loop_test(tests, a_joint_checks_its_axis_and_its_range, 0, 2);
}
