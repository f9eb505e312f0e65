/* The mechanics of a host's own component types, against closed forms. */
#include "rig.h"

/* A spring, a damper and dry friction side by side, between two shafts. */
enum {
    INPUT,
    OUTPUT,
    STIFFNESS,
    DAMPING,
    FRICTION,
    INERTIA,
    TWIST,
    GRIP
};
static const double ACROSS[] = {1, -1};

static const dg_field_def COUPLING_FIELDS[] = {
    [INPUT] = {.name = "input", .role = DG_PORT, .type = DG_SHAFT},
    [OUTPUT] = {.name = "output", .role = DG_PORT, .type = DG_SHAFT},
    [STIFFNESS] = {.name = "stiffness", .role = DG_PARAMETER, .unit = "N*m/rad", .min = "0"},
    [DAMPING] = {.name = "damping", .role = DG_PARAMETER, .unit = "N*m*s/rad", .min = "0"},
    [FRICTION] = {.name = "friction", .role = DG_INPUT, .unit = "N*m", .min = "0", .max = "1 kN*m"},
    [INERTIA] = {.name = "inertia", .role = DG_PARAMETER, .unit = "kg*m^2", .default_text = "2"},
    [TWIST] = {.name = "twist", .role = DG_OUTPUT, .unit = "rad"},
    [GRIP] = {.name = "grip", .role = DG_OUTPUT, .unit = "N*m"},
};

static double slip_of(dg_component *self)
{
    return dg_component_get(self, INPUT) - dg_component_get(self, OUTPUT);
}

static void tune_coupling(dg_component *self, void *user)
{
    (void)user;
    dg_component_add_inertia(self, OUTPUT, dg_component_get(self, INERTIA));
}

static void reset_coupling(dg_component *self, void *user)
{
    (void)user;
    dg_component_set(self, TWIST, 0);
}

static void describe_coupling(dg_component *self, double dt, void *user)
{
    (void)user;
    const double k = dg_component_get(self, STIFFNESS), limit = dg_component_get(self, FRICTION);
    const double damping = dg_component_get(self, DAMPING) + k * dt;
    dg_component_add_force(self, ACROSS,
                           -k * dg_component_get(self, TWIST) - damping * slip_of(self), damping);
    dg_component_hold(self, 0, ACROSS, 0, -limit, limit);
}

static void advance_coupling(dg_component *self, double dt, void *user)
{
    (void)user;
    dg_component_set(self, TWIST, dg_component_get(self, TWIST) + dt * slip_of(self));
}

static void publish_coupling(dg_component *self, void *user)
{
    (void)user;
    dg_component_set(self, GRIP, -dg_component_held(self, 0));
}

static const dg_type_def COUPLING = {.size = sizeof COUPLING,
                                     .name = "test-coupling",
                                     .fields = COUPLING_FIELDS,
                                     .field_count = DG_COUNT(COUPLING_FIELDS),
                                     .field_size = sizeof(dg_field_def),
                                     .hold_count = 1,
                                     .tune = tune_coupling,
                                     .reset = reset_coupling,
                                     .describe = describe_coupling,
                                     .advance = advance_coupling,
                                     .publish = publish_coupling};

/* `t` drives an inertia of 1, and through the coupling its own of 2. */
static const char *coupled(const char *attributes)
{
    return text("<torque_source name='t' torque='9'/><shaft name='a' inertia='1'/><shaft name='b'/>"
                "<test-coupling name='c' %s/>%s",
                attributes, links("t.shaft a.shaft c.input; c.output b.shaft"));
}

static void load_coupling(const char *attributes)
{
    assert_ok(dg_context_add_type(rig.context, &COUPLING, rig.errors));
    load(coupled(attributes));
}

START_TEST(a_damper_closes_a_slip_at_its_rate)
{
    load_coupling("damping='2'");
    rig.rate = 4000;
    run(0.5);
    assert_close(get("a.speed") - get("b.speed"), 3 * (1 - exp(-3 * 0.5)), 1e-3);
    assert_close(get("a.speed") + 2 * get("b.speed"), 9 * 0.5, 1e-12);
}

START_TEST(a_very_stiff_spring_is_stable_at_30_hz)
{
    load_coupling("stiffness='1e7'");
    rig.rate = 30;
    run(2);
    assert_close(get("c.twist"), 6 / 1e7, 1e-6);
    assert_close(get("b.speed"), 3 * 2, 1e-9);
}

START_TEST(a_hold_sticks_exactly_and_slips_at_its_limit)
{
    load_coupling("friction='7'");
    run(1);
    assert_near(get("a.speed"), get("b.speed"), 1e-8);
    assert_close(get("c.grip"), 6, 1e-8);
    set("c.friction", 4);
    assert_close(slope("b.speed", 1), 2, 1e-8);
    assert_close(get("c.grip"), 4, 1e-12);
}

START_TEST(its_inertia_is_retuned_and_its_state_reset)
{
    load_coupling("stiffness='100' damping='50'");
    set("c.inertia", 8);
    run(10);
    assert_close(slope("b.speed", 1), 1, 1e-6);
    assert_close(get("c.twist"), 0.08, 1e-6);
    assert_ok(dg_vehicle_place(rig.vehicle, NULL, rig.errors));
    ck_assert_double_eq(get("c.twist"), 0);
}

static void count_tuning(dg_component *self, void *count)
{
    tune_coupling(self, NULL);
    ++*(int *)count;
}

START_TEST(it_is_not_retuned_for_another_s_parameter)
{
    int count = 0;
    dg_type_def counting = COUPLING;
    counting.tune = count_tuning;
    counting.user = &count;
    assert_ok(dg_context_add_type(rig.context, &counting, rig.errors));
    load(coupled("friction='100'"));
    step();
    count = 0;
    set("a.inertia", 7);
    assert_close(slope("b.speed", 1), 9 / (7 + 2.0), 1e-6);
    ck_assert_int_eq(count, 0);
    set("c.inertia", 11);
    assert_close(slope("b.speed", 1), 9 / (7 + 11.0), 1e-6);
    ck_assert_int_gt(count, 0);
}

static void hold_again_and_again(dg_component *self, double dt, void *user)
{
    (void)dt, (void)user;
    for (int limit = 100; limit >= 4; limit--)
        dg_component_hold(self, 0, ACROSS, 0, -limit, limit);
}

START_TEST(a_hold_that_is_given_again_is_replaced)
{
    dg_type_def repeating = COUPLING;
    repeating.describe = hold_again_and_again;
    assert_ok(dg_context_add_type(rig.context, &repeating, rig.errors));
    load(coupled(""));
    assert_close(slope("b.speed", 1), 4 / 2.0, 1e-8);
}

START_TEST(it_acts_through_gears_and_with_both_ends_on_one_shaft)
{
    assert_ok(dg_context_add_type(rig.context, &COUPLING, rig.errors));
    load(text("<torque_source name='t' torque='9'/><gear name='g' ratio='2' inertia='1'/>"
              "<test-coupling name='c' damping='4'/><test-coupling name='idle' damping='9' "
              "friction='9'/>%s",
              links("t.shaft g.input c.input idle.input idle.output; g.output c.output")));
    run(100);
    assert_close(get("t.speed"), 9 / (4 * 0.5 * 0.5), 1e-9);
}

static bool offer(void *user, const char *path, const void **bytes, size_t *size)
{
    *size = strlen(*bytes = user);
    return dg_same(path, "graph.xml");
}

static void load_again_in_a_new_context(const char *attributes)
{
    const char *xml = text("<graph>%s</graph>", coupled(attributes));
    dg_context *old = rig.context;
    const dg_context_def def = {.size = sizeof def, .read = offer, .user = (void *)xml};
    assert_ok(dg_context_create(&def, &rig.context, rig.errors));
    assert_ok(dg_context_add_type(rig.context, &COUPLING, rig.errors));
    load_file("graph.xml");
    dg_context_destroy(old);
}

/* The file outlives the type that it was saved from, as it would its process. */
START_TEST(a_state_file_carries_its_state_to_another_context)
{
    dg_snapshot *saved, *file;
    const void *bytes;
    size_t size;
    load_coupling("stiffness='40' friction='1'");
    run(0.5);
    assert_ok(dg_snapshot_create(&saved, rig.errors));
    assert_ok(dg_snapshot_create(&file, rig.errors));
    assert_ok(dg_vehicle_save(rig.vehicle, saved, rig.errors));
    assert_ok(dg_snapshot_encode(saved, &bytes, &size, rig.errors));
    assert_ok(dg_snapshot_decode(file, bytes, size, rig.errors));
    run(0.5);
    const char *twist = get_text("c.twist");
    dg_snapshot_destroy(saved);

    load_again_in_a_new_context("stiffness='40' friction='1'");
    assert_ok(dg_vehicle_restore(rig.vehicle, file, rig.errors));
    run(0.5);
    ck_assert_str_eq(get_text("c.twist"), twist);
    dg_snapshot_destroy(file);
}

/* Pushes along its own x, carries a mass 1 m along that, and reports how it moves. */
enum {
    MOUNT,
    THRUST,
    MASS,
    POSE,
    VELOCITY
};

static const dg_field_def THRUSTER_FIELDS[] = {
    [MOUNT] = {.name = "mount", .role = DG_PORT, .type = DG_BODY},
    [THRUST] = {.name = "thrust", .role = DG_PARAMETER, .type = DG_TABLE, .unit = "m/s, N"},
    [MASS] = {.name = "mass", .role = DG_PARAMETER, .unit = "kg"},
    [POSE] = {.name = "pose", .role = DG_OUTPUT, .type = DG_TRANSFORM},
    [VELOCITY] = {.name = "velocity", .role = DG_OUTPUT, .type = DG_VECTOR, .unit = "m/s"},
};

static void tune_thruster(dg_component *self, void *user)
{
    (void)user;
    dg_component_add_mass(self, MOUNT, dg_component_get(self, MASS), (double[]){1, 0, 0});
}

static void describe_thruster(dg_component *self, double dt, void *user)
{
    (void)dt, (void)user;
    double forward, slope;
    dg_component_get_numbers(self, MOUNT, &forward, 1);
    const double thrust = dg_component_look_up(self, THRUST, forward, &slope);
    dg_component_add_force(self, (double[6]){1}, thrust, -slope);
}

static void publish_thruster(dg_component *self, void *user)
{
    (void)user;
    double numbers[7];
    dg_component_get_pose(self, MOUNT, numbers);
    dg_component_set_numbers(self, POSE, numbers, 7);
    ck_assert_uint_eq(dg_component_get_numbers(self, MOUNT, numbers, 7), 6);
    dg_component_set_numbers(self, VELOCITY, numbers, 3);
}

/* In free space, on a body of 10 kg and 4 kg*m^2 whose centre is 1 m along its x. */
static void load_thruster(const char *transform, const char *attributes, bool mounted)
{
    const dg_type_def def = {.size = sizeof def,
                             .name = "test-thruster",
                             .fields = THRUSTER_FIELDS,
                             .field_count = DG_COUNT(THRUSTER_FIELDS),
                             .field_size = sizeof(dg_field_def),
                             .tune = tune_thruster,
                             .describe = describe_thruster,
                             .publish = publish_thruster};
    assert_ok(dg_context_add_type(rig.context, &def, rig.errors));
    add_graph("pod.xml", text("<test-thruster name='t' %s/>", attributes));
    load(text("<chassis name='c' mass='10' inertia='4 4 4' center_of_mass='1 0 0'/>"
              "<assembly name='pod' file='pod.xml' transform='%s'/>%s",
              transform, mounted ? links("c.body pod.t.mount") : ""));
    assert_ok(dg_vehicle_set_gravity(rig.vehicle, 0));
    start_at((dg_placement){.x = 1, .z = 5, .has_z = true, .unsettled = true});
}

static dg_vec get_vector(const char *path)
{
    double numbers[3];
    assert_ok(dg_get_numbers(rig.vehicle, field(path), numbers, 3, NULL));
    return dg_load(numbers);
}

START_TEST(a_force_on_a_body_acts_where_its_assembly_put_it)
{
    load_thruster("3 0 0, 0 0 90 deg", "thrust='0 20'", true);
    assert_near(dg_length(dg_sub(get_vector("pod.t.pose"), (dg_vec){3, 0, 5})), 0, 1e-12);
    rig.rate = 1e4;
    step();
    assert_close(get("c.vy"), 2 / rig.rate, 1e-6);
    assert_close(get("c.yaw_rate"), 20 * 2 / 4.0 / rig.rate, 1e-6);
    assert_close(get_vector("pod.t.velocity").x, (2 + 2 * 10) / rig.rate, 1e-6);
}

START_TEST(its_mass_is_carried_and_its_table_is_followed)
{
    load_thruster("0 0 0", "thrust='0 30; 10 0' mass='5'", true);
    rig.rate = 1000;
    run(5);
    assert_close(get("c.vx"), 10 * (1 - exp(-3 * 5 / 15.0)), 1e-3);
}

START_TEST(an_unconnected_body_port_stands_still)
{
    load_thruster("3 0 0", "thrust='0 20' mass='5'", false);
    run(1);
    ck_assert(get("c.speed") == 0 && get_vector("pod.t.pose").x == 3);
}

/* 5 kg at x = 4 and 10 kg at x = 1 have their centre at x = 2, about which a push does not turn. */
START_TEST(the_chassis_carries_the_mass_of_an_unconnected_port)
{
    load_thruster("3 0 0", "mass='5'", false);
    assert_ok(
        dg_vehicle_push(rig.vehicle, (double[]){0, 30, 0}, (double[]){2, 0, 5}, NULL, rig.errors));
    step();
    assert_close(get("c.ay"), 30 / 15.0, 1e-9);
    assert_near(get("c.yaw_rate"), 0, 1e-12);
}

START_TEST(it_is_listed_checked_and_tuned_like_any_other)
{
    load_coupling("");
    const dg_group *last = NULL;
    for (size_t i = 0; dg_context_type(rig.context, i); i++)
        last = dg_context_type(rig.context, i);
    ck_assert_str_eq(dg_group_describe(last)->type, "test-coupling");
    ck_assert_double_eq(dg_field_describe(dg_group_field(last, FRICTION))->max, 1000);
    ck_assert_int_eq(try_graph("<test-coupling name='c' damping='-1'/><test-cupling name='d'/>"
                               "<other-thing name='e'/>"),
                     DG_BAD_INPUT);
    assert_errors("c.damping: -1 is out of range|did you mean 'test-coupling'|a host's own");
}

static void describe_variator(dg_component *self, double dt, void *user)
{
    (void)dt, (void)user;
    dg_component_hold(self, 0, (const double[]){1, -3}, 0, -INFINITY, INFINITY);
}

START_TEST(shafts_start_at_the_speeds_of_a_rigid_hold)
{
    dg_type_def variator = COUPLING;
    variator.describe = describe_variator;
    assert_ok(dg_context_add_type(rig.context, &variator, rig.errors));
    load(text("<shaft name='a' inertia='1'/><shaft name='b' initial_speed='10'/>"
              "<test-coupling name='c'/>%s",
              links("a.shaft c.input; c.output b.shaft")));
    start(0, 0);
    assert_close(get("a.speed"), 30, 1e-12);
    step();
    assert_close(get("b.speed"), 10, 1e-12);
}

SUITE(custom)
{
    tcase_add_test(tests, a_damper_closes_a_slip_at_its_rate);
    tcase_add_test(tests, a_very_stiff_spring_is_stable_at_30_hz);
    tcase_add_test(tests, a_hold_sticks_exactly_and_slips_at_its_limit);
    tcase_add_test(tests, shafts_start_at_the_speeds_of_a_rigid_hold);
    tcase_add_test(tests, its_inertia_is_retuned_and_its_state_reset);
    tcase_add_test(tests, it_is_not_retuned_for_another_s_parameter);
    tcase_add_test(tests, a_hold_that_is_given_again_is_replaced);
    tcase_add_test(tests, it_acts_through_gears_and_with_both_ends_on_one_shaft);
    tcase_add_test(tests, a_state_file_carries_its_state_to_another_context);
    tcase_add_test(tests, a_force_on_a_body_acts_where_its_assembly_put_it);
    tcase_add_test(tests, its_mass_is_carried_and_its_table_is_followed);
    tcase_add_test(tests, an_unconnected_body_port_stands_still);
    tcase_add_test(tests, the_chassis_carries_the_mass_of_an_unconnected_port);
    tcase_add_test(tests, it_is_listed_checked_and_tuned_like_any_other);
}
