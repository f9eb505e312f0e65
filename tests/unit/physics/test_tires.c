/* Driving, braking, cornering and standing, against closed forms. */
#include "rig.h"

static const char *const TIRES[] = {"coulomb", "magic_formula"};

static double distance(void)
{
    return hypot(get("chassis.x"), get("chassis.y"));
}

static const struct {
    int driven;
    double rate, speed;
} DRIVES[] = {{2, 30, 0}, {4, 60, 35}, {8, 200, -10}, {8, 1000, 0}};

START_TEST(torque_gives_one_acceleration_through_any_driveline)
{
    const truck t = {4, DRIVES[_i].driven, TIRES[_i % 2]};
    rig.rate = DRIVES[_i].rate;
    load_truck(t);
    set("drive.torque", 1800);
    start(DRIVES[_i].speed, 0);
    run(2);
    assert_close(slope("chassis.vx", 2), 1800 / WHEEL_RADIUS / rolling_mass(t), 2e-3);
}

START_TEST(brakes_slow_it_stop_it_and_hold_it)
{
    const truck t = {2, 0, TIRES[_i]};
    load_truck(t);
    set("wheel_*.braking_torque", 1100);
    start(16, 0);
    run(1.5);
    assert_close(slope("chassis.vx", 2), -4 * 1100 / WHEEL_RADIUS / rolling_mass(t), 2e-3);
    run(10);
    assert_near(get("chassis.speed"), 0, 1e-7);
    assert_near(get("wheel_0l.speed"), 0, 1e-9);
}

START_TEST(rolling_resistance_and_spin_damping_slow_it)
{
    const truck t = {2, 0, TIRES[_i]};
    load_truck(t);
    set("wheel_*.rolling_resistance", 0.03);
    start(20, 0);
    run(1);
    assert_close(slope("chassis.vx", 2), -0.03 * total_mass(t) * G / rolling_mass(t), 2e-3);

    set("wheel_*.rolling_resistance", 0);
    set("wheel_*.spin_damping", 5);
    const double before = get("chassis.vx");
    run(10);
    assert_close(log(before / get("chassis.vx")),
                 10 * 4 * 5 / pow(WHEEL_RADIUS, 2) / rolling_mass(t), 5e-3);
}

static const double HEADINGS_AND_STEERING[][2] = {
    {0, 0}, {0.6, 0}, {DG_PI / 2, 0}, {0, 0.8}, {2, 1.5}};

START_TEST(locked_wheels_slide_straight_on_a_friction_circle)
{
    const double heading = HEADINGS_AND_STEERING[_i][0];
    rig.rate = 500;
    load_truck((truck){.axles = 2});
    use_ground(0, 0, 1.4);
    set("wheel_*.friction", 0.5);
    set("wheel_*.braking_torque", 1e6);
    set("wheel_*.steering_angle", HEADINGS_AND_STEERING[_i][1]);
    start(18, heading);
    run(5);
    assert_close(distance(), 18 * 18 / (2 * 0.7 * G), 0.005);
    assert_near(atan2(get("chassis.y"), get("chassis.x")), heading, 1e-3);
}

static const struct {
    double grade, heading, rate;
} SLOPES[] = {{0.6, 0, 30}, {0.6, DG_PI, 60}, {0.3, DG_PI / 2, 60}, {0.35, 4, 30}};

START_TEST(parked_on_a_slope_it_does_not_creep)
{
    rig.rate = SLOPES[_i / 2].rate;
    load_truck((truck){4, 8, TIRES[_i % 2]});
    use_ground(atan(SLOPES[_i / 2].grade), 0, 0.8);
    set("wheel_*.braking_torque", 1e4);
    set("diff_*.lock_torque", 1e4);
    start(0, SLOPES[_i / 2].heading);
    run(10);
    assert_near(distance(), 0, 1e-3);
    const double x = get("chassis.x"), y = get("chassis.y");
    run(300);
    assert_near(hypot(get("chassis.x") - x, get("chassis.y") - y), 0, 1e-6);
}

START_TEST(it_slides_where_the_slope_beats_friction)
{
    const double angle = atan(0.5);
    load_truck((truck){.axles = 2});
    use_ground(0, angle, _i ? 0.35 : 0);
    set("wheel_*.braking_torque", 1e5);
    run(2);
    assert_close(slope("chassis.speed", 2), G * (sin(angle) - _i * 0.35 * cos(angle)), 1e-3);
}

static const double SLIPS[] = {-1, -0.3, -0.05, 0.002, 0.02, 0.1, 0.1744, 0.6};

START_TEST(the_generic_tyre_follows_its_curve)
{
    const double slip = SLIPS[_i];
    load_belt(5000, (dg_vec){20, 0, 0}, slip, NULL);
    run(10);
    assert_close(get("w.slip_ratio"), slip, 2e-3);
    assert_close(get("w.fx") / get("w.load"), 0.9 * sin(1.4 * atan(15 / (1.4 * 0.9) * slip)), 2e-3);
}

static void steer(double radius)
{
    set("wheel_0l.steering_angle", atan(TRUCK_LENGTH / (radius - TRUCK_TRACK / 2)));
    set("wheel_0r.steering_angle", atan(TRUCK_LENGTH / (radius + TRUCK_TRACK / 2)));
}

START_TEST(a_slow_turn_follows_the_geometry)
{
    load_truck((truck){2, 0, TIRES[_i]});
    steer(8);
    start(1, 0);
    run(6);
    assert_close(get("chassis.vx") / get("chassis.yaw_rate"), 8, 2e-3);
    assert_close(get("chassis.vy") / get("chassis.yaw_rate"), TRUCK_LENGTH / 2, 0.01);
}

/* The bicycle model: steer = L / R + (1 / front stiffness - 1 / rear stiffness) ay / g. */
START_TEST(understeer_matches_the_bicycle_model)
{
    rig.rate = _i ? 500 : 30;
    load_truck((truck){2, 0, "magic_formula"});
    set("wheel_0*.slip_stiffness", 8);
    set("wheel_0*.steering_angle", 0.004);
    start(25, 0);
    run(6);
    const double speed = get("chassis.vx");
    const double curvature = 0.004 / (TRUCK_LENGTH + (1.0 / 8 - 1.0 / 15) * speed * speed / G);
    assert_close(get("chassis.yaw_rate"), speed * curvature, 5e-3);
    assert_close(get("chassis.ay"), speed * speed * curvature, 5e-3);
    assert_close(get("wheel_0l.slip_angle"), -get("chassis.ay") / (8 * G), 0.02);
}

START_TEST(cornering_on_rigid_tyres_costs_no_energy_at_30_hz)
{
    rig.rate = 30;
    load_truck((truck){.axles = 2});
    steer(20);
    start(8, 0);
    run(5);
    const double speed = get("chassis.speed");
    run(20);
    assert_close(get("chassis.speed"), speed, 5e-3);
}

START_TEST(trail_turns_a_wheel_back_towards_its_path)
{
    load_truck((truck){2, 0, "magic_formula"});
    set("wheel_*.pneumatic_trail", 0.04);
    set("wheel_0*.steering_angle", 0.001);
    start(20, 0);
    run(3);
    ck_assert_double_gt(get("wheel_0l.fy"), 10);
    assert_close(get("wheel_0l.mz"), -0.04 * get("wheel_0l.fy"), 0.01);
    assert_close(get("wheel_0l.steering_torque"), get("wheel_0l.mz"), 0.01);
}

START_TEST(a_lock_drives_the_wheel_that_has_grip)
{
    const truck t = {2, 2, "coulomb"};
    load_truck(t);
    set("wheel_1r.friction", 0);
    set("drive.torque", 900);
    set("diff_*.lock_torque", _i ? 1e5 : 200);
    run(1);
    const double spinning = _i ? 0 : WHEEL_INERTIA / pow(WHEEL_RADIUS, 2);
    assert_close(slope("chassis.vx", 1),
                 (_i ? 900 : 450 + 200) / WHEEL_RADIUS / (rolling_mass(t) - spinning), 2e-3);
}

SUITE(tires)
{
    ADD_LOOP(tests, torque_gives_one_acceleration_through_any_driveline, DRIVES);
    ADD_LOOP(tests, brakes_slow_it_stop_it_and_hold_it, TIRES);
    ADD_LOOP(tests, rolling_resistance_and_spin_damping_slow_it, TIRES);
    ADD_LOOP(tests, locked_wheels_slide_straight_on_a_friction_circle, HEADINGS_AND_STEERING);
    tcase_add_loop_test(tests, parked_on_a_slope_it_does_not_creep, 0, 2 * DG_COUNT(SLOPES));
    tcase_add_loop_test(tests, it_slides_where_the_slope_beats_friction, 0, 2);
    ADD_LOOP(tests, the_generic_tyre_follows_its_curve, SLIPS);
    ADD_LOOP(tests, a_slow_turn_follows_the_geometry, TIRES);
    tcase_add_loop_test(tests, understeer_matches_the_bicycle_model, 0, 2);
    tcase_add_test(tests, cornering_on_rigid_tyres_costs_no_energy_at_30_hz);
    tcase_add_test(tests, trail_turns_a_wheel_back_towards_its_path);
    tcase_add_loop_test(tests, a_lock_drives_the_wheel_that_has_grip, 0, 2);
}
