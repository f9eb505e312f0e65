/* Ropes and winches, against closed forms. */
#include "world_rig.h"

static const double RATES[] = {30, 240};

static const dg_rope *rope(void)
{
    return dg_world_rope(world(), 0);
}

/* A crate at `x0` and 20 m up, on a rope to the point 25 m above the origin. */
static void hang(double rate, double x0, const char *keys)
{
    add_crate_and_truck("");
    start_world(rate, text("fleet: [{id: c, blueprint: crate.xml, x0: %g, z0: 20, settle: false}],"
                           "world: {ropes: [{from: {at: [0, 0, 25]}, to: {body: c}, %s}]}",
                           x0, keys));
}

START_TEST(a_pendulum_keeps_its_swing)
{
    hang(RATES[_i], 5, "");
    run_world(30);
    double highest = 0, most = 0;
    for (int i = 0; i < 6 * rig.rate; i++) {
        step_world();
        highest = fmax(of("c/chassis.z"), highest);
        most = fmax(rope()->tension, most);
    }
    assert_near(highest, 20, 0.02);
    assert_close(most, CRATE_MASS * G * (3 - 2 * sqrt(0.5)), 0.01);
    assert_near(rope()->distance, 5 * sqrt(2), 1e-4);
}

/* Dropped through its slack d, it stretches by x with k x^2 / 2 = m g (d + x). */
START_TEST(a_rope_stretches_as_a_spring)
{
    hang(1000, 0, "length: 6, stiffness: 2 kN/m");
    double lowest = 20;
    for (int i = 0; i < 1200; i++) {
        step_world();
        lowest = fmin(of("c/chassis.z"), lowest);
    }
    const double sag = CRATE_MASS * G / 2000;
    assert_close(19 - lowest, sag + sqrt(sag * sag + 2 * sag), 0.005);
}

START_TEST(a_damped_rope_comes_to_rest)
{
    hang(RATES[_i], 0, "stiffness: 2 kN/m, damping: 500");
    run_world(6);
    assert_close(rope()->distance - rope()->length, CRATE_MASS * G / 2000, 1e-4);
    assert_close(rope()->tension, CRATE_MASS * G, 1e-4);
}

/* Let go as it is taut, it pulls with twice the weight at most. */
START_TEST(a_rope_breaks_at_its_strength)
{
    hang(240, 0, text("stiffness: 2 kN/m, strength: %g", CRATE_MASS * G * (_i ? 1.95 : 2.05)));
    run_world(1);
    ck_assert(rope()->broken == _i);
    const double speed = of("c/chassis.vz");
    run_world(0.5);
    if (_i) {
        assert_close(of("c/chassis.vz") - speed, -G / 2, 1e-9);
        ck_assert_double_eq(rope()->tension, 0);
    }
}

START_TEST(a_snatch_shares_momentum)
{
    add_crate_and_truck("");
    start_world(RATES[_i], "mu: 0, fleet: [{id: a, blueprint: crate.xml, x0: 3, vx0: 30}, "
                           "{id: b, blueprint: crate.xml, set: {chassis.mass: 200}}],"
                           "world: {ropes: [{length: 7, from: {body: a, at: [-0.5, 0, 0]}, "
                           "to: {body: b/chassis, at: [0.5, 0, 0]}}]}");
    run_world(1);
    assert_close(of("a/chassis.vx"), 10, 1e-5);
    assert_close(of("b/chassis.vx"), 10, 1e-5);
    assert_near(rope()->distance, 7, 1e-4);
}

START_TEST(an_object_tows)
{
    add_crate_and_truck("");
    start_world(RATES[_i],
                "mu: 0.3, fleet: [{id: c, blueprint: crate.xml}], world: {"
                "objects: [{id: tug, sphere: 0.1, position: [9, 0, 0.5], velocity: [2, 0, 0]}],"
                "ropes: [{from: {object: tug}, to: {body: c}}]}");
    run_world(1);
    assert_close(of("c/chassis.vx"), 2, 1e-6);
    assert_close(rope()->tension, 0.3 * CRATE_MASS * G, 1e-3);
}

static void start_winching(double rate, double torque, double distance)
{
    add_crate_and_truck("");
    add_graph("hoist.xml",
              text("<chassis name='chassis' mass='300' inertia='99 99 99' size='1 1 1'/>"
                   "<winch name='w' radius='0.1' inertia='0.5' position='0.5 0 0'/>"
                   "<gear name='g' ratio='10'/><shaft name='s' inertia='0.01' shaft_axis='0 0 0'/>"
                   "<torque_source name='t' torque='%g'/>%s",
                   torque, links("t.shaft s.shaft g.input; g.output w.shaft")));
    start_world(rate,
                text("mu: 0, fleet: [{id: a, blueprint: hoist.xml}, "
                     "{id: b, blueprint: crate.xml, x0: %g}],"
                     "world: {ropes: [{from: {body: b, at: [-0.8, 0, 0]}, to: {winch: a/w}}]}",
                     distance));
}

/* The drum's force of 200 N moves the reduced mass of the two, and its own (0.5 + 1) / 0.1^2. */
START_TEST(a_winch_draws_two_bodies_together)
{
    start_winching(RATES[_i], 2, 20);
    run_world(2);
    const double reduced = 300 * CRATE_MASS / (300 + CRATE_MASS), closing = 200 / (reduced + 150);
    assert_close(rope()->tension, reduced * closing, 1e-4);
    assert_close(of("a/w.tension"), reduced * closing, 1e-4);
    assert_close(of("b/chassis.vx"), -2 * reduced * closing / CRATE_MASS, 1e-4);
    assert_close(300 * of("a/chassis.vx"), -CRATE_MASS * of("b/chassis.vx"), 1e-6);
    assert_close(rope()->length, 18.7 - of("a/w.wound"), 1e-9);
    assert_close(rope()->distance, rope()->length, 1e-6);
}

START_TEST(a_winch_stalls_at_the_end_of_its_rope_and_cannot_push)
{
    start_winching(60, 2, 2);
    run_world(3);
    assert_near(rope()->length, 0.1, 1e-6);
    assert_near(of("a/w.speed"), 0, 1e-6);
    start_winching(60, -2, 2);
    run_world(1);
    ck_assert_double_gt(rope()->length, 1);
    assert_near(of("b/chassis.x"), 2, 1e-9);
}

SUITE(ropes)
{
    ADD_LOOP(tests, a_pendulum_keeps_its_swing, RATES);
    tcase_add_test(tests, a_rope_stretches_as_a_spring);
    ADD_LOOP(tests, a_damped_rope_comes_to_rest, RATES);
    tcase_add_loop_test(tests, a_rope_breaks_at_its_strength, 0, 2);
    ADD_LOOP(tests, a_snatch_shares_momentum, RATES);
    ADD_LOOP(tests, an_object_tows, RATES);
    ADD_LOOP(tests, a_winch_draws_two_bodies_together, RATES);
    tcase_add_test(tests, a_winch_stalls_at_the_end_of_its_rope_and_cannot_push);
}
