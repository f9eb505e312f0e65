/* Bodies and wheels that touch, against closed forms. */
#include "world_rig.h"

static const double RATES[] = {30, 240};

/* Through a gap, so that the second is hit within the step in which the first is. */
START_TEST(a_row_of_crates_shares_a_blow)
{
    add_crate_and_truck("");
    start_world(RATES[_i], "mu: 0, world: {}, fleet: ["
                           "{id: a, blueprint: crate.xml, vx0: 30, set: {chassis.mass: 700}},"
                           "{id: b, blueprint: crate.xml, x0: 3.1},"
                           "{id: c, blueprint: crate.xml, x0: 4.3},"
                           "{id: d, blueprint: crate.xml, x0: 5.45}]");
    double impulse = 0;
    for (int i = 0; i < rig.rate / 2; i++) {
        step_world();
        impulse += dg_world_resident(world(), 3)->contact_force / rig.rate;
        ck_assert_double_gt(of("c/chassis.x") - of("b/chassis.x"), 1 - 1e-6);
        ck_assert_double_gt(of("d/chassis.x") - of("c/chassis.x"), 1 - 1e-6);
    }
    assert_close(of("a/chassis.vx"), 21, 1e-6);
    assert_close(of("d/chassis.vx"), 21, 1e-6);
    assert_close(impulse, CRATE_MASS * 21, 1e-6);
}

/* Their faces overlap by 0.2 m. By symmetry, the impulse acts 0.4 m to the side of each centre. */
START_TEST(a_glancing_blow_keeps_angular_momentum)
{
    add_crate_and_truck("");
    start_world(1000, "gravity: 0, world: {}, fleet: ["
                      "{id: a, blueprint: crate.xml, z0: 5, settle: false, vx0: 1,"
                      " set: {chassis.box_friction: 0}},"
                      "{id: b, blueprint: crate.xml, z0: 5, settle: false, x0: 1.01, y0: 0.8}]");
    run_world(0.012);
    const double inertia = CRATE_MASS / 6, arm = 0.4;
    const double impulse = 1 / (2 / CRATE_MASS + 2 * arm * arm / inertia);
    assert_close(of("b/chassis.vx"), impulse / CRATE_MASS, 1e-3);
    assert_close(of("a/chassis.yaw_rate"), impulse * arm / inertia, 1e-2);
    assert_close(of("b/chassis.yaw_rate"), impulse * arm / inertia, 1e-2);
}

START_TEST(a_stack_on_a_slope_does_not_creep)
{
    add_crate_and_truck("");
    const char *fleet = "";
    for (int i = 0; i < 5; i++)
        fleet = text("%s{id: c%d, blueprint: crate.xml, x0: %g, z0: %g, yaw0: %g, set: "
                     "{chassis.mass: %d}},",
                     fleet, i, -0.08 * i, 0.7 + 1.02 * i, 0.2 * (i % 2), i == 4 ? 5000 : 100);
    start_world(RATES[_i] / (1 + 3 * _i), text("grade: 0.06, world: {}, fleet: [%s]", fleet));
    run_world(1);
    const double x = of("c4/chassis.x"), z = of("c4/chassis.z");
    run_world(10);
    assert_near(of("c4/chassis.x"), x, 1e-6);
    assert_near(of("c4/chassis.z"), z, 1e-6);
    assert_near(z, 4.5, 0.02);
    const dg_contact *top = dg_world_contact(world(), 3);
    ck_assert_ptr_null(dg_world_contact(world(), 4));
    ck_assert_ptr_eq(top->parties[1].vehicle, dg_scene_entrant(rig.scene, 4)->vehicle);
    ck_assert_str_eq(dg_group_describe(top->parties[0].component)->path, "chassis");
    assert_close(top->force[2], -5000 * G, 1e-6);
    assert_close(top->load, 5000 * G * cos(0.06), 1e-6);
    assert_near(top->point[0], x, 1e-6);
}

START_TEST(friction_is_the_product_of_the_two)
{
    add_crate_and_truck("");
    start_world(RATES[_i],
                "fleet: [{id: a, blueprint: crate.xml, z0: 2, vx0: 4, yaw0: 0.6, "
                "set: {chassis.box_friction: 0.5}}], "
                "world: {objects: [{box: [20, 20, 1], position: [0, 0, 0.5], friction: 0.4}]}");
    run_world(1);
    assert_close(of("a/chassis.vx"), 4 - 0.2 * G, 1e-3);
    assert_near(of("a/chassis.vy"), 0, 1e-3);
}

static const char *const OBSTACLES[] = {"box: [0.02, 9, 9]", "cylinder: [0.05, 9]", "sphere: 0.2",
                                        "hull: plate.obj"};

/* Wherever in a step it arrives. */
START_TEST(nothing_tunnels)
{
    add_crate_and_truck("");
    add_file("plate.obj", "v 0 -4 -4\nv 0 4 -4\nv 0 0 4\nv 0.03 0 0\n");
    for (int i = 0; i < 4; i++) {
        start_world(30, text("mu: 0, fleet: [{id: a, blueprint: crate.xml, vx0: 30, set: "
                             "{chassis.size: 0.2 1 1}}], "
                             "world: {objects: [{%s, position: [%g, 0, 0.5]}]}",
                             OBSTACLES[_i], 3 + 0.26 * i));
        run_world(0.3);
        ck_assert_double_lt(of("a/chassis.x"), 3 + 0.26 * i - 0.099);
        assert_near(of("a/chassis.speed"), 0, 1e-3);
    }
}

START_TEST(a_near_miss_is_not_felt)
{
    start_world(30, "world: {objects: [{cylinder: [0.2, 4], position: [20, -1.6, 2]}]}, fleet: ["
                    "{id: a, blueprint: awd_8x8.xml, vx0: 25},"
                    "{id: b, blueprint: awd_8x8.xml, vx0: 25, x0: 30, y0: 2.75, yaw0: 180 deg}]");
    for (int i = 0; i < 40; i++) {
        step_world();
        ck_assert_ptr_null(dg_world_contact(world(), 0));
    }
}

/* The barge slides freely, so all the momentum that the wheels give the truck comes from it. Its
 * acceleration a and the truck's A have m A = -M a, and the wheels turn at (A - a) / r. */
START_TEST(a_truck_drives_its_deck_backwards)
{
    add_crate_and_truck("");
    start_world(RATES[_i],
                "mu: 0, world: {}, fleet: ["
                "{id: t, blueprint: truck.xml, z0: 2, inputs: {drive.torque: 900}},"
                "{id: barge, blueprint: crate.xml, set: {chassis: {mass: 500, size: 40 8 0.5, "
                "inertia: 3e3 6e4 6e4}}}]");
    run_world(1.5);
    const double m = total_mass(WORLD_TRUCK), spinning = rolling_mass(WORLD_TRUCK) - m;
    const double speed = of("t/chassis.vx"), pull = 900 / WHEEL_RADIUS;
    assert_close(m * speed, -500 * of("barge/chassis.vx"), 1e-3);
    assert_close(speed, 1.5 * pull / (m + spinning * (1 + m / 500)), 0.005);
    assert_close(dg_world_resident(world(), 1)->contact_force, m * G, 0.002);
}

/* Its driveline, with meshes and a converter, goes through the border. */
START_TEST(a_heavy_deck_is_as_the_ground)
{
    add_crate_and_truck("");
    start_world(60, text("world: {}, fleet: ["
                         "{id: on, blueprint: %s, z0: 4, inputs: &go {vehicle_control.throttle: 1, "
                         "vehicle_control.gear_selection: 3, vehicle_control.steering_input: 0.2}},"
                         "{id: off, blueprint: %s, y0: 500, inputs: *go},"
                         "{blueprint: crate.xml, set: {chassis: {mass: 1e6, size: 200 200 1, "
                         "inertia: 3e9 3e9 6e9}}}]",
                         _i ? "man_8x8.xml" : "awd_8x8.xml", _i ? "man_8x8.xml" : "awd_8x8.xml"));
    run_world(2);
    ck_assert_double_gt(of("off/chassis.x"), 1);
    assert_near(of("on/chassis.x"), of("off/chassis.x"), 1e-3);
    assert_near(of("on/chassis.yaw"), of("off/chassis.yaw"), 1e-3);
}

START_TEST(a_turntable_and_a_lift_carry_a_truck)
{
    add_crate_and_truck("");
    start_world(
        RATES[_i],
        "fleet: [{id: t, blueprint: truck.xml, z0: 2, inputs: {wheel_*.braking_torque: 9e3}}],"
        "world: {objects: [{cylinder: [5, 0.4], position: [0, 0, 0.2], "
        "spin: [[0, [0, 0, 0]], [1, [0, 0, 0.3]]], "
        "velocity: [[0, [0, 0, 0]], [1, [0, 0, 0.5]]]}]}");
    run_world(3);
    assert_close(of("t/chassis.yaw_rate"), 0.3, 0.005);
    assert_close(of("t/chassis.vz"), 0.5, 0.005);
    assert_close(dg_world_object(world(), 0)->contact_force, total_mass(WORLD_TRUCK) * G, 0.005);
}

/* Going straight in each step would take either outwards by w^2 r dt / 2, 0.9 m a minute at 30 Hz.
 */
START_TEST(nothing_creeps_off_a_turntable)
{
    add_crate_and_truck("");
    start_world(30, "fleet: [{id: t, blueprint: truck.xml, y0: 10, z0: 2, "
                    "inputs: {wheel_*.braking_torque: 9e3}}, "
                    "{id: c, blueprint: crate.xml, x0: 10, z0: 2}],"
                    "world: {objects: [{cylinder: [15, 0.4], position: [0, 0, 0.2], "
                    "spin: [[0, [0, 0, 0]], [2, [0, 0, 0.3]]]}]}");
    run_world(6);
    const double truck_was = hypot(of("t/chassis.x"), of("t/chassis.y"));
    const double crate_was = hypot(of("c/chassis.x"), of("c/chassis.y"));
    run_world(10);
    assert_near(hypot(of("t/chassis.x"), of("t/chassis.y")), truck_was, 1e-3);
    assert_near(hypot(of("c/chassis.x"), of("c/chassis.y")), crate_was, 1e-3);
}

START_TEST(a_crate_does_not_creep_off_a_body_that_turns)
{
    add_crate_and_truck("");
    add_graph("deck.xml",
              "<chassis name='chassis' mass='1e6' inertia='1e8 1e8 1e8' size='30 30 1'/>");
    start_world(30, "mu: 0, world: {}, fleet: [{id: d, blueprint: deck.xml},"
                    "{id: c, blueprint: crate.xml, x0: 10, z0: 2}]");
    for (int i = 0; i < 60; i++) {
        assert_ok(dg_vehicle_push(dg_world_resident(world(), 0)->vehicle, NULL, NULL,
                                  (double[]){0, 0, 1.5e7}, rig.errors));
        step_world();
    }
    const double was = hypot(of("c/chassis.x"), of("c/chassis.y"));
    run_world(10);
    assert_close(of("c/chassis.yaw_rate"), 0.3, 1e-3);
    assert_near(hypot(of("c/chassis.x"), of("c/chassis.y")), was, 2e-3);
}

/* An arm, 1 m wide and from 0.5 m behind its hinge, swings round until its corner meets a cab that
 * ends 0.2 m ahead of that. A hinge that has stops of its own goes on to those. */
static const char *const HITCHES[] = {"", "min='-3' max='3'"};

START_TEST(a_trailer_folds_as_far_as_the_cab)
{
    add_graph(
        "rig.xml",
        text("<chassis name='cab' mass='1e6' inertia='1e7 1e7 1e7' size='4 2 1' "
             "size_center='2.2 0 0' center_of_mass='2.2 0 0'/>"
             "<body name='arm' mass='100' inertia='99 99 99' position='-2 0 0' size='3 1 0.5'/>"
             "<hinge name='hitch' motor_speed='1' motor_limit='500' %s/>%s",
             HITCHES[_i], links("cab.body hitch.parent; arm.body hitch.child")));
    start_world(30, "world: {}, fleet: [{id: v, blueprint: rig.xml}]");
    run_world(4);
    const double corner = acos(-0.2 / hypot(0.5, 0.5)) - DG_PI / 4;
    assert_near(of("v/hitch.position"), _i ? 3 : corner, 1e-3);
}

/* To the ends of each joint's range. */
static const char *const EXTREMES[] = {
    "loader.xml, inputs: {vehicle_control.steering_input: 1, tool_control.tilt_speed: -0.9, "
    "tool_control.ram_speed: [[0, 0.14], [5.5, 0.14], [5.5, -0.2]]}",
    "loader.xml, inputs: {vehicle_control.steering_input: -1, tool_control.tilt_speed: 0.6, "
    "tool_control.ram_speed: [[2, 0], [2, 0.14]]}",
    "towing_4x4.xml, inputs: {vehicle_control.steering_input: 1}, vx0: -4",
    "loader.xml, inputs: {tool_control.tilt_speed: 0.6, tool_control.ram_speed: -0.2}",
    "hydrostatic_loader.xml, inputs: {tool_control.tilt: 1, tool_control.lift: -1}",
};

START_TEST(shipped_vehicles_keep_their_range)
{
    start_world(30, text("world: {}, fleet: [{blueprint: %s}]", EXTREMES[_i]));
    for (int i = 0; i < (_i == 2 ? 4 : 10) * 30; i++) {
        step_world();
        const dg_contact *c = dg_world_contact(world(), 0);
        if (c)
            ck_abort_msg("%s meets %s at %g s", dg_group_describe(c->parties[0].component)->path,
                         dg_group_describe(c->parties[1].component)->path, i / 30.0);
    }
}

SUITE(collisions)
{
    ADD_LOOP(tests, a_row_of_crates_shares_a_blow, RATES);
    tcase_add_test(tests, a_glancing_blow_keeps_angular_momentum);
    ADD_LOOP(tests, a_stack_on_a_slope_does_not_creep, RATES);
    ADD_LOOP(tests, friction_is_the_product_of_the_two, RATES);
    ADD_LOOP(tests, nothing_tunnels, OBSTACLES);
    tcase_add_test(tests, a_near_miss_is_not_felt);
    ADD_LOOP(tests, a_truck_drives_its_deck_backwards, RATES);
    tcase_add_loop_test(tests, a_heavy_deck_is_as_the_ground, 0, 2);
    ADD_LOOP(tests, a_turntable_and_a_lift_carry_a_truck, RATES);
    tcase_add_test(tests, nothing_creeps_off_a_turntable);
    tcase_add_test(tests, a_crate_does_not_creep_off_a_body_that_turns);
    ADD_LOOP(tests, a_trailer_folds_as_far_as_the_cab, HITCHES);
    ADD_LOOP(tests, shipped_vehicles_keep_their_range, EXTREMES);
}
