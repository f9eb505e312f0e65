/* The host's view: handles, writes, failures, resetting and the host's own ground. */
#include "rig.h"

static void drive_off(void)
{
    set("vehicle_control.gear_selection", 9);
    set("vehicle_control.throttle", 0.8);
    set("vehicle_control.steering_input", 0.1);
}

START_TEST(one_handle_serves_vehicles_that_share_nothing_else)
{
    dg_vehicle *other;
    double value;
    load_file("awd_4x4");
    assert_ok(dg_vehicle_create(rig.model, &other, rig.errors));
    drive_off();
    set_text("engine.torque_table", "0 100");
    run(2);
    assert_ok(dg_vehicle_step(other, 1.0 / 60, rig.errors));
    assert_ok(dg_get(other, field("chassis.speed"), &value));
    assert_near(value, 0, 1e-3);
    size_t count;
    assert_ok(dg_get_numbers(other, field("engine.torque_table"), NULL, 0, &count));
    ck_assert_uint_gt(count, 2);
    dg_vehicle_destroy(other);
}

START_TEST(dt_may_differ_on_every_call)
{
    load(text("<torque_source name='t' torque='6'/><shaft name='s' inertia='2'/>%s",
              links("t.shaft s.shaft")));
    double time = 0;
    for (int i = 1; i <= 100; i++) {
        const double dt = 0.001 * (1 + i % 30);
        assert_ok(dg_vehicle_step(rig.vehicle, dt, rig.errors));
        time += dt;
    }
    assert_close(get("s.speed"), 3 * time, 1e-13);
    assert_close(dg_vehicle_statistics(rig.vehicle)->time, time, 1e-14);
}

START_TEST(a_parked_vehicle_stays_put_when_dt_jitters)
{
    load_file("awd_8x8");
    use_ground(0.3, 0.1, 0.9);
    set("vehicle_control.brake_input", 1);
    run(10);
    const double x = get("chassis.x");
    for (int i = 0; i < 5000; i++)
        assert_ok(dg_vehicle_step(rig.vehicle, uniform(0.001, 0.033), rig.errors));
    assert_near(get("chassis.x"), x, 1e-6);
}

START_TEST(inputs_saturate_and_parameters_are_refused)
{
    load_file("awd_4x4");
    assert_ok(dg_set(rig.vehicle, field("vehicle_control.throttle"), 7, rig.errors));
    ck_assert_double_eq(get("transmission.throttle"), 1);
    ck_assert_ptr_eq(dg_vehicle_statistics(rig.vehicle)->last_saturated,
                     field("vehicle_control.throttle"));
    ck_assert_int_eq(dg_set(rig.vehicle, field("chassis.mass"), 0, rig.errors), DG_BAD_INPUT);
    ck_assert_int_eq(dg_set(rig.vehicle, field("engine.throttle"), NAN, rig.errors), DG_BAD_INPUT);
    assert_errors("chassis.mass: 0 is out of range|engine.throttle: got nan");
    ck_assert_double_eq(get("chassis.mass"), 1328);
}

START_TEST(a_tuning_is_applied_whole_or_not_at_all)
{
    load_file("awd_4x4");
    add_file("bad.yaml", "chassis.mass: 2 t\nengine.idle_rmp: 900\n");
    ck_assert_int_eq(dg_vehicle_load_tuning(rig.vehicle, "bad.yaml", rig.errors), DG_BAD_INPUT);
    assert_errors("bad.yaml:2:|did you mean 'idle_rpm'");
    ck_assert_double_eq(get("chassis.mass"), 1328);
    add_file("good.yaml", "chassis.mass: 2 t\ntransmission_tuning: {gear_ratios: [3, 1]}\n");
    assert_ok(dg_vehicle_load_tuning(rig.vehicle, "good.yaml", rig.errors));
    ck_assert_double_eq(get("chassis.mass"), 2000);
    ck_assert_str_eq(get_text("transmission.gear_ratios"), "3 1");
}

START_TEST(retuning_tables_while_running_does_not_use_up_memory)
{
    load_file("awd_4x4");
    set("vehicle_control.gear_selection", 9);
    start(40, 0);
    const size_t before = dg_vehicle_statistics(rig.vehicle)->memory;
    for (int i = 0; i < 3000; i++) {
        const double ratios[] = {4 + 1e-4 * i, 2, 1};
        assert_ok(dg_set_numbers(rig.vehicle, field("transmission.gear_ratios"), ratios,
                                 2 + (size_t)i % 2, rig.errors));
        step();
    }
    ck_assert_double_le(get("transmission.gear"), 3);
    ck_assert_uint_lt(dg_vehicle_statistics(rig.vehicle)->memory, before + 2000);
}

START_TEST(a_value_that_overflows_is_named_and_the_last_good_state_stays)
{
    load(text("<torque_source name='t' torque='60'/><shaft name='s' inertia='1'/>%s",
              links("t.shaft s.shaft")));
    step();
    set("t.torque", 1e308);
    ck_assert_int_eq(dg_vehicle_step(rig.vehicle, 10, rig.errors), DG_FAILED);
    assert_errors("s.power is no longer finite");
    assert_close(get("s.speed"), 1, 1e-14);
    set("t.torque", 60);
    step();
    assert_close(get("s.speed"), 2, 1e-14);
    ck_assert_uint_eq(dg_vehicle_statistics(rig.vehicle)->steps, 2);
}

START_TEST(a_failed_step_or_a_reset_leaves_no_trace)
{
    load_file("awd_8x8");
    drive_off();
    run(8);
    const char *pose = get_text("wheel_fl.pose");
    assert_ok(dg_vehicle_reset(rig.vehicle));
    run(4.5);
    const double shift_point = get("transmission.full_downshift_rpm");
    set("transmission.full_downshift_rpm", 9000);
    ck_assert_int_eq(dg_vehicle_step(rig.vehicle, 0.01, rig.errors), DG_FAILED);
    assert_errors("full_downshift_rpm|full_upshift_rpm");
    set("transmission.full_downshift_rpm", shift_point);
    run(3.5);
    ck_assert_str_eq(get_text("wheel_fl.pose"), pose);
}

START_TEST(a_running_vehicle_can_be_placed_and_pushed)
{
    const truck t = {.axles = 2};
    const dg_placement elsewhere = {
        .size = sizeof elsewhere, .x = 5e5, .y = -7, .yaw = DG_PI / 2, .speed = 3};
    load_truck(t);
    run(1);
    assert_ok(dg_vehicle_place(rig.vehicle, &elsewhere, rig.errors));
    run(1);
    assert_near(get("chassis.x"), 5e5, 1e-6);
    assert_near(get("chassis.y"), -4, 1e-6);
    assert_ok(dg_vehicle_push(rig.vehicle, (double[]){0, 6000, 0}, NULL, NULL, rig.errors));
    run(3);
    assert_close(get("chassis.vx") - 3, 6000 / rig.rate / rolling_mass(t), 1e-3);
}

typedef struct platform {
    double height, friction;
    int calls;
} platform;

/* Level, and ending at x = 20. */
static void answer(void *user, dg_ground_query *const *queries, size_t count)
{
    platform *p = user;
    p->calls++;
    for (size_t i = 0; i < count; i++) {
        dg_ground_query *query = queries[i];
        const double *at = query->center;
        query->count = at[0] < 20 && fabs(at[2] - p->height) < query->extent[2] + query->reach;
        *query->touches = (dg_touch){
            .point = {at[0], at[1], p->height}, .normal = {0, 0, 2}, .friction = p->friction};
    }
}

START_TEST(a_host_supplies_the_ground_in_one_call_a_step)
{
    platform p = {.height = 300, .friction = 1};
    load_truck((truck){.axles = 2});
    assert_ok(dg_ground_create_custom(answer, &p, &rig.ground, rig.errors));
    assert_ok(dg_vehicle_set_ground(rig.vehicle, rig.ground));
    start(10, 0);
    assert_near(get("wheel_0l.z"), 300 + WHEEL_RADIUS, 0.01);
    p.calls = 0;
    run(1);
    ck_assert_int_eq(p.calls, 60);

    p.friction = NAN;
    ck_assert_int_eq(dg_vehicle_step(rig.vehicle, 0.01, rig.errors), DG_FAILED);
    assert_errors("the ground's answer");
    p.friction = 1;
    run(3);
    ck_assert(get("chassis.z") < 290 && !get("wheel_1l.contact"));
}

START_TEST(the_headers_are_of_the_librarys_release)
{
    ck_assert(dg_starts_with(dg_version(), text("%d.%d.", DG_VERSION_MAJOR, DG_VERSION_MINOR)));
}

SUITE(api)
{
    tcase_add_test(tests, one_handle_serves_vehicles_that_share_nothing_else);
    tcase_add_test(tests, dt_may_differ_on_every_call);
    tcase_add_test(tests, a_parked_vehicle_stays_put_when_dt_jitters);
    tcase_add_test(tests, inputs_saturate_and_parameters_are_refused);
    tcase_add_test(tests, a_tuning_is_applied_whole_or_not_at_all);
    tcase_add_test(tests, retuning_tables_while_running_does_not_use_up_memory);
    tcase_add_test(tests, a_value_that_overflows_is_named_and_the_last_good_state_stays);
    tcase_add_test(tests, a_failed_step_or_a_reset_leaves_no_trace);
    tcase_add_test(tests, a_running_vehicle_can_be_placed_and_pushed);
    tcase_add_test(tests, a_host_supplies_the_ground_in_one_call_a_step);
    tcase_add_test(tests, the_headers_are_of_the_librarys_release);
}
