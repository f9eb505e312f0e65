/* Computing a posture, refusing one, and applying one. */
#include "rig.h"
#include "vehicle/vehicle.h"

static const dg_posture *posture;

static void compute(const char *targets, const char *reference)
{
    assert_ok(try_posture(targets, (dg_posture_def){.reference = reference}, &posture));
    ck_assert_double_lt(dg_posture_describe(posture)->max_violation, 1e-8);
}

static double value_of(const char *name, int coordinate)
{
    const dg_joint_target *at;
    for (size_t i = 0; (at = dg_posture_coordinate(posture, i)); i++)
        if (dg_same(at->joint, name) && at->coordinate == coordinate)
            return at->value;
    return NAN;
}

static dg_vec place_of(const char *name)
{
    const dg_body_place *place;
    for (size_t i = 0; (place = dg_posture_body(posture, i)); i++)
        if (dg_same(place->body, name))
            return dg_load(place->pose);
    return (dg_vec){NAN, NAN, NAN};
}

#define assert_at(name, ...) \
    assert_near(dg_length(dg_sub(place_of(name), (dg_vec){__VA_ARGS__})), 0, 1e-8)

START_TEST(the_reference_stays_put)
{
    load_file("loader.xml");
    compute("waist=0.5", NULL);
    assert_at("chassis", 0, 0, 0);
    assert_at("bucket", 3.3 * cos(0.5), 3.3 * sin(0.5), -0.35);
    compute("waist=0.5", "bucket");
    assert_at("bucket", 3.3, 0, -0.35);
    assert_at("rear_axle", -1.65 * cos(0.5), 1.65 * sin(0.5), 0);
}

START_TEST(a_cylindrical_joint_has_two_coordinates_and_an_assembly_turns_it)
{
    add_graph("tool.xml", text("%s<cylindrical name='j' axis='1 0 0'/>%s"
                               "<interface name='io'><port name='root' to='j.parent'/></interface>",
                               body_at("tip", "0 0 1", 1, 1), links("tip.body j.child")));
    load(text(MACHINE_BASE
              "<assembly name='tool' file='tool.xml' transform='5 0 0, 0 0 90 deg'/>%s",
              links("base.body tool.io.root")));
    compute("tool.j=20 cm, tool.j.angle=450 deg", NULL);
    assert_at("tool.tip", 6, 0.2, 0);
    assert_near(value_of("tool.j", 1), 2.5 * DG_PI, 1e-12);
}

static const double STROKES[] = {-3.9, -1, 0.001, 1, 1.99};

START_TEST(a_loop_closes_on_its_own_branch)
{
    const double stroke = STROKES[_i], lift = asin((pow(5 + stroke, 2) - 25) / 24);
    load(text(MACHINE_BASE "%s", boom_and_ram()));
    compute(text("ram=%g", stroke), NULL);
    assert_near(value_of("lift", 0), lift, 1e-7);
    compute(text("lift=%.17g", lift), "rod");
    assert_near(value_of("ram", 0), stroke, 1e-7);
    compute(text("lift=%.17g, ram=%g", lift, stroke), NULL);
    assert_at("boom", 5 * cos(lift), 0, 5 * sin(lift));
}

/* A crank of 1, a coupler of 4 and a rocker of 3, on pivots 4.472 apart. */
START_TEST(a_crank_goes_round_and_its_rocker_comes_back)
{
    load(text(MACHINE_BASE "%s%s%s%s%s%s%s", body_at("a", "0 0 0", 1, 1),
              body_at("b", "0 1 0", 1, 1), body_at("c", "4 1 0", 1, 1),
              joint("hinge", "crank", "base a", ""), joint("hinge", "pin", "a b", "anchor='0 1 0'"),
              joint("hinge", "wrist", "b c", "anchor='4 1 0'"),
              joint("hinge", "rocker", "base c", "anchor='4 -2 0'")));
    compute("crank=720 deg", NULL);
    assert_near(value_of("rocker", 0), 0, 1e-7);
    assert_near(value_of("pin", 0), -4 * DG_PI, 1e-7);
}

/* Two slides in a row do what a third does beside them: a + b = c. */
START_TEST(other_joints_move_as_little_as_their_ranges_allow)
{
    load(text(MACHINE_BASE "%s%s%s%s%s%s%s", body_at("mid", "0 0 0", 1, 1),
              body_at("end", "0 0 0", 1, 1), body_at("flag", "0 0 0", 1, 1),
              joint("prismatic", "a", "base mid", ""), joint("prismatic", "b", "mid end", ""),
              joint("prismatic", "c", "base end", ""), joint("hinge", "idle", "end flag", "")));
    compute("c=1", NULL);
    assert_near(value_of("a", 0), 0.5, 1e-6);
    ck_assert_double_eq(value_of("idle", 0), 0);
    set("a.max", 0.2);
    compute("c=1", NULL);
    assert_near(value_of("b", 0), 0.8, 1e-6);
    set("b.locked", 1);
    compute("c=-3", NULL);
    assert_near(value_of("a", 0), -3, 1e-6);
}

static const char *const REFUSALS[][3] = {
    {"lift.max", "lift=0.7", "lift cannot reach 0.7 rad: that is 0.2 rad past its max, 0.5 rad"},
    {"lift.max", "ram=1.5",
     "ram cannot reach 1.5 m: it stops at 1.0421 m, 0.4579 m short|lift is at its max"},
    {NULL, "ram=3", "it stops at 2 m, 1 m short, as its linkage goes no further"},
    {NULL, "ram=1, lift=-0.3", "ram cannot reach 1 m|in conflict with lift|in conflict with ram"},
    {NULL, "ram=1, ram=1.5", "ram has two targets in conflict, 0.5 m apart"},
    {"foot.locked", "ram=1", "it stops at 0 m, 1 m short, as foot is locked"},
};

START_TEST(a_refusal_names_the_joint_and_the_violation)
{
    load(text(MACHINE_BASE "%s", boom_and_ram()));
    if (REFUSALS[_i][0])
        set(REFUSALS[_i][0], strstr(REFUSALS[_i][0], "max") ? 0.5 : 1);
    ck_assert_int_eq(try_posture(REFUSALS[_i][1], (dg_posture_def){0}, &posture), DG_FAILED);
    ck_assert_ptr_null(posture);
    assert_errors(REFUSALS[_i][2]);
}

START_TEST(a_long_way_takes_more_iterations)
{
    load(text(MACHINE_BASE "%s%s%s", body_at("car", "0 0 0", 1, 1),
              joint("prismatic", "a", "base car", ""),
              joint("prismatic", "b", "base car", "anchor='1 0 0'")));
    ck_assert_int_eq(try_posture("a=900", (dg_posture_def){0}, &posture), DG_FAILED);
    assert_errors("run out of iterations");
    assert_ok(try_posture("a=900", (dg_posture_def){.extra_iterations = 10000}, &posture));
    assert_near(value_of("b", 0), 900, 1e-6);
}

static void park_loader(void)
{
    load_file("loader.xml");
    use_road("{grade: 0.05, bank: 0.03}");
    set("vehicle_control.brake_input", 1);
    start_at((dg_placement){.x = 30, .y = -20, .yaw = 7});
    run(2);
}

START_TEST(computing_changes_not_a_bit)
{
    park_loader();
    const size_t size = rig.vehicle->total_size;
    const void *before = memcpy(dg_alloc(test_pool(), 1, size), rig.vehicle, size);
    const dg_posture_def def = {.reference = "front", .respect_ground = true};
    assert_ok(try_posture("lift=0.8, waist=-0.4", def, &posture));
    ck_assert_int_eq(try_posture("tilt=-1, lift=0", def, &posture), DG_FAILED);
    ck_assert_mem_eq(rig.vehicle, before, size);
}

START_TEST(the_ground_is_respected_only_if_asked)
{
    load_file("loader.xml");
    start(0, 0);
    assert_ok(try_posture("tilt=-1", (dg_posture_def){0}, &posture));
    assert_near(value_of("lift", 0), 0, 1e-5);
    assert_ok(try_posture("tilt=-1", (dg_posture_def){.respect_ground = true}, &posture));
    /* The boom makes way, by just enough for the bucket's lip. */
    ck_assert_double_gt(value_of("lift", 0), 0.1);
    assert_ok(dg_posture_apply(posture, rig.vehicle, DG_DO_NOT_SETTLE, rig.errors));
    dg_pose bucket;
    dg_get_numbers(rig.vehicle, field("bucket.pose"), (double *)&bucket, 7, NULL);
    assert_near(dg_pose_apply(bucket, (dg_vec){1.35, 0, -0.15}).z, 0, 1e-4);
    set("ram.locked", 1);
    ck_assert_int_eq(try_posture("tilt=-1.3", (dg_posture_def){.respect_ground = true}, &posture),
                     DG_FAILED);
    assert_errors("tilt cannot reach -1.3 rad|bucket is on the ground");
}

static const char *const LOADER_BODIES[] = {"chassis", "rear_axle", "front", "boom",
                                            "barrel",  "rod",       "bucket"};
static const char *const LOADER_POSES[] = {"lift=1", "ram=-0.1, tilt=0.5", "lift=0.6, waist=-0.6"};

START_TEST(the_parked_loader_stays_still_in_a_new_pose)
{
    park_loader();
    set("lift.locked", _i == 2);
    set("bucket.mass", 4000);
    pose(LOADER_POSES[_i]);
    const double lift = get("lift.position");
    assert_near(_i == 1 ? get("ram.position") : lift, ((double[]){1, -0.1, 0.6})[_i], 1e-4);
    assert_near(get("chassis.yaw"), 7, 1e-3);
    assert_near(dg_vehicle_statistics(rig.vehicle)->time, 2, 1e-12);
    for (int i = 0; i < 60; i++) {
        step();
        for (size_t k = 0; k < DG_COUNT(LOADER_BODIES); k++)
            ck_assert_double_lt(get(text("%s.speed", LOADER_BODIES[k])), 1e-3);
        ck_assert_double_lt(fabs(get("wheel_fl.speed")), 1e-3);
    }
    assert_near(get("lift.position"), lift, 1e-5);
}

START_TEST(applying_stops_a_moving_vehicle_unless_told_not_to)
{
    load_file("loader.xml");
    start(3, 0);
    run(0.5);
    const double speed = get("chassis.vx");
    compute("lift=0.5", NULL);
    assert_ok(dg_posture_apply(posture, rig.vehicle, _i ? DG_KEEP_VELOCITIES : 0, rig.errors));
    step();
    assert_near(get("chassis.vx"), _i * speed, 0.05);
    assert_near(get("wheel_fl.speed") * 0.8, _i * speed, 0.05);
    assert_near(get("lift.position"), 0.5, 1e-4);
}

START_TEST(a_hinge_keeps_its_winding_and_its_stop)
{
    load(text(MACHINE_BASE "%s%s", body_at("drum", "0 0 0", 10, 1),
              joint("hinge", "j", "base drum", "max='14' motor_limit='100'")));
    start(0, 0);
    pose("j=13");
    run(1);
    assert_near(get("j.position"), 13, 1e-9);
    set("j.motor_speed", 2);
    run(2);
    assert_near(get("j.position"), 14, 1e-7);
    assert_ok(dg_vehicle_place(rig.vehicle, &(dg_placement){.size = sizeof(dg_placement), .x = 9},
                               rig.errors));
    assert_near(get("j.position"), 14, 1e-7);
}

START_TEST(misuse_is_refused)
{
    load_file("loader.xml");
    dg_posture *made = NULL;
    const dg_joint_target targets[] = {{"wais", 0, 0}, {"waist", 1, 0}, {"tilt", 0, NAN}};
    const dg_posture_def def = {.size = sizeof def, .targets = targets, .target_count = 3};
    ck_assert_int_eq(dg_posture_compute(rig.vehicle, &def, &made, rig.errors), DG_BAD_INPUT);
    assert_errors("did you mean 'waist'?|second coordinate|must be finite");
    ck_assert_int_eq(try_posture("", (dg_posture_def){.reference = "bom"}, &posture), DG_BAD_INPUT);
    assert_errors("no body 'bom'; did you mean 'boom'?");
    ck_assert_int_eq(try_posture("", (dg_posture_def){.respect_ground = true}, &posture),
                     DG_MISUSE);
    compute("", NULL);
    ck_assert_int_eq(dg_posture_apply(posture, rig.vehicle, 64, rig.errors), DG_MISUSE);
    ck_assert_int_eq(dg_posture_apply(posture, NULL, 0, rig.errors), DG_MISUSE);
}

SUITE(postures)
{
    tcase_add_test(tests, the_reference_stays_put);
    tcase_add_test(tests, a_cylindrical_joint_has_two_coordinates_and_an_assembly_turns_it);
    ADD_LOOP(tests, a_loop_closes_on_its_own_branch, STROKES);
    tcase_add_test(tests, a_crank_goes_round_and_its_rocker_comes_back);
    tcase_add_test(tests, other_joints_move_as_little_as_their_ranges_allow);
    ADD_LOOP(tests, a_refusal_names_the_joint_and_the_violation, REFUSALS);
    tcase_add_test(tests, a_long_way_takes_more_iterations);
    tcase_add_test(tests, computing_changes_not_a_bit);
    tcase_add_test(tests, the_ground_is_respected_only_if_asked);
    ADD_LOOP(tests, the_parked_loader_stays_still_in_a_new_pose, LOADER_POSES);
    tcase_add_loop_test(tests, applying_stops_a_moving_vehicle_unless_told_not_to, 0, 2);
    tcase_add_test(tests, a_hinge_keeps_its_winding_and_its_stop);
    tcase_add_test(tests, misuse_is_refused);
}
