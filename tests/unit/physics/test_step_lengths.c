/* A host may step by any length, and in any order. */
#include "rig.h"

static const truck CAR = {.axles = 2, .driven = 2, .tire = "magic_formula"};
static const char *const VEHICLES[] = {"loader", "towing_4x4", "awd_8x8"};
static const double SHORT_STEPS[] = {1e-18, 2e-17, 1e-12, 1e-8, 1e-6, 1e-5, 1e-4, 1e-3};
static const double RATES[] = {30, 60, 200, 1000, 5000};

static void step_by(double dt)
{
    assert_ok(dg_vehicle_step(rig.vehicle, dt, rig.errors));
}

static void enter_turn(const char *vehicle)
{
    load_file(vehicle);
    set("vehicle_control.steering_input", 0.15);
    set("vehicle_control.throttle", 0.3);
    start(7, 0);
    run(3);
}

/* No force in a steady turn comes near the weight, and none jumps. */
START_TEST(a_short_step_changes_next_to_nothing)
{
    enter_turn(VEHICLES[_i]);
    for (size_t i = 0; i < DG_COUNT(SHORT_STEPS); i++) {
        const double speed = get("chassis.speed"), ay = get("chassis.ay");
        for (int k = 0; k < 10; k++) {
            step_by(SHORT_STEPS[i]);
            assert_near(get("chassis.ay"), ay, 0.5);
        }
        assert_near(get("chassis.speed"), speed, G * 10 * SHORT_STEPS[i] + 1e-15);
        run(0.1);
        assert_near(get("chassis.speed"), speed, 0.2);
    }
}

/* As a host cuts each frame into steps, and takes what rounding leaves as one more. */
START_TEST(what_is_left_of_a_frame_leaves_no_trace)
{
    enter_turn(VEHICLES[_i]);
    run(2);
    const double x = get("chassis.x"), y = get("chassis.y");
    enter_turn(VEHICLES[_i]);
    for (int frame = 0; frame < 20; frame++) {
        run(0.1);
        step_by(2e-17);
    }
    assert_near(get("chassis.x"), x, 1e-9);
    assert_near(get("chassis.y"), y, 1e-9);
}

START_TEST(slivers_add_up)
{
    load(text("<torque_source name='t' torque='60'/><shaft name='s' inertia='2'/>%s",
              links("t.shaft s.shaft")));
    for (int i = 0; i < 1000; i++)
        step_by(3e-8);
    assert_close(get("s.speed"), 30 * 3e-5, 1e-9);
}

/* Lengths are drawn evenly over their logarithm, from 1e-18 s to half a second. */
START_TEST(steps_of_any_length_leave_a_parked_vehicle_at_rest)
{
    load_file(VEHICLES[_i]);
    set("vehicle_control.brake_input", 1);
    set("vehicle_control.gear_selection", 0);
    use_ground(0.2, 0.1, 1);
    start(0, 0.5);
    run(3);
    const double x = get("chassis.x");
    seed_random(1);
    for (int i = 0; i < 400; i++) {
        step_by(pow(10, uniform(i % 2 ? -18 : -4, -0.3)));
        assert_near(get("chassis.speed"), 0, 5e-3);
    }
    assert_near(get("chassis.x"), x, 1e-3);
}

/* A sudden load takes a spring twice as far as a steady one, in half a period. */
START_TEST(a_long_step_follows_the_motion_within_it)
{
    load_truck(CAR);
    set("wheel_*.suspension_damping", 0);
    start(0, 0);
    const double z = get("chassis.z"), stiffness = 4 / (1 / TRUCK_SPRING + 1 / TRUCK_TIRE);
    const double quarter = DG_PI / 2 * sqrt(TRUCK_MASS / stiffness);
    assert_ok(dg_vehicle_push(rig.vehicle, (double[]){0, 0, -5000}, NULL, NULL, rig.errors));
    step_by(2 * quarter);
    assert_close(z - get("chassis.z"), 2 * 5000 / stiffness, 0.03);
}

START_TEST(scripts_run_in_each_part_of_a_long_step)
{
    add_file("s.lua", "output('longest') output('total') function pre_step(self) "
                      "local o = self.outputs "
                      "o.longest, o.total = math.max(o.longest, self.dt), o.total + self.dt end");
    load(MACHINE_BASE "<script name='s' file='s.lua'/>");
    step_by(2);
    assert_close(get("s.longest"), 1.0 / 30, 1e-12);
    assert_close(get("s.total"), 2, 1e-12);
    ck_assert_uint_eq(dg_vehicle_statistics(rig.vehicle)->steps, 1);
    ck_assert_int_eq(dg_vehicle_step(rig.vehicle, 1e9, rig.errors), DG_MISUSE);
    assert_errors("up to 3600 s");
}

/* Whatever the substeps, what the outputs say of a step is the change of momentum in it. */
START_TEST(forces_and_accelerations_are_means_over_the_step)
{
    const double dt = _i ? 0.5 : 1.0 / 60;
    double impulse = 0, change = 0;
    load_truck(CAR);
    set_text("chassis.size", "4 1.6 0.4");
    set_text("chassis.size_center", "0.27 0 0.2");
    set("chassis.box_friction", 0);
    set("wheel_*.friction", 0);
    use_road("step: {x: 6, height: 5}");
    start(10, 0);
    for (int i = 0; i < 1 / dt; i++) {
        step_by(dt);
        impulse += dt * get("chassis.box_load");
        change += dt * get("chassis.ax");
    }
    ck_assert_uint_gt(dg_vehicle_statistics(rig.vehicle)->substeps, lround(1 / dt));
    assert_close(impulse, total_mass(CAR) * (10 - get("chassis.vx")), 0.01);
    assert_close(change, get("chassis.vx") - 10, 0.02);
}

/* The tread goes out at 0.25 m/s. A mass on a spring whose foot starts to move at v reaches 2 v at
 * the most. */
START_TEST(a_wheel_that_grows_lifts_the_vehicle_gently)
{
    double fastest = 0;
    load_truck(CAR);
    rig.rate = RATES[_i];
    start(0, 0);
    const double z = get("chassis.z");
    set("wheel_0*.radius", WHEEL_RADIUS + 0.3);
    set_text("wheel_1l.transform", text("%g %g -0.3", -TRUCK_LENGTH / 2, TRUCK_TRACK / 2));
    set_text("wheel_1r.transform", text("%g %g -0.3", -TRUCK_LENGTH / 2, -TRUCK_TRACK / 2));
    for (int i = 0; i < 3 * rig.rate; i++) {
        step();
        fastest = dg_max(fastest, get("chassis.vz"));
    }
    assert_near(fastest, 0.375, 0.125);
    assert_near(get("chassis.z"), z + 0.3, 1e-3);
}

/* It comes back by a millimetre in a sixtieth of a second, at the most. */
START_TEST(a_stop_that_has_been_passed_throws_nothing)
{
    load(text(MACHINE_BASE "%s%s", body_at("weight", "0 0 0", 100, 10),
              joint("prismatic", "j", "base weight", "axis='1 0 0' min='0'")));
    rig.rate = RATES[_i];
    start(0, 0);
    set("j.min", 1e-3);
    run(0.2);
    assert_near(get("j.speed"), 0.045, 0.0151);
}

START_TEST(a_scene_refuses_a_rate_that_cannot_drive)
{
    add_file("scene.yaml", "fleet: [{blueprint: awd_4x4.xml}]\nrate: 2\n");
    dg_scene_def def = {.size = sizeof def, .file = "scene.yaml"};
    ck_assert_int_eq(dg_scene_load(rig.context, &def, &rig.scene, rig.errors), DG_BAD_INPUT);
    assert_errors("scene.yaml:2|2 Hz is too low|10 Hz");
    def.rate = "10";
    assert_ok(dg_scene_load(rig.context, &def, &rig.scene, rig.errors));
}

SUITE(step_lengths)
{
    ADD_LOOP(tests, a_short_step_changes_next_to_nothing, VEHICLES);
    ADD_LOOP(tests, what_is_left_of_a_frame_leaves_no_trace, VEHICLES);
    tcase_add_test(tests, slivers_add_up);
    ADD_LOOP(tests, steps_of_any_length_leave_a_parked_vehicle_at_rest, VEHICLES);
    tcase_add_test(tests, a_long_step_follows_the_motion_within_it);
    tcase_add_test(tests, scripts_run_in_each_part_of_a_long_step);
    tcase_add_loop_test(tests, forces_and_accelerations_are_means_over_the_step, 0, 2);
    ADD_LOOP(tests, a_wheel_that_grows_lifts_the_vehicle_gently, RATES);
    ADD_LOOP(tests, a_stop_that_has_been_passed_throws_nothing, RATES);
    tcase_add_test(tests, a_scene_refuses_a_rate_that_cannot_drive);
}
