/* Misuse of every part of the API. Each test abuses a vehicle in the middle of a drive, which must
 * then end where an undisturbed one does, to the last bit. */
#include "rig.h"

#define E rig.errors
#define SIZED(type, ...) (&(type){.size = sizeof(type), __VA_ARGS__})

/* The call must give the status; and where it takes the list of errors, a cause. */
#define MISUSE(call) expect(call, DG_MISUSE, #call)
#define BAD(call) expect(call, DG_BAD_INPUT, #call)
#define FAILED(call) expect(call, DG_FAILED, #call)

static dg_vehicle *car, *twin;
static dg_model *other;
static double number, numbers[8];
static char buffer[64];
static size_t count;

static void expect(dg_status got, dg_status wanted, const char *call)
{
    ck_assert_msg(got == wanted, "%s gave %d: %s", call, got, dg_errors_text(E));
    ck_assert_msg(!strstr(call, ", E)") || error_count(), "%s gave no cause", call);
    dg_errors_clear(E);
}

static void drive(void)
{
    for (int i = 0; i < 20; i++) {
        assert_ok(dg_vehicle_step(car, 0.02, E));
        assert_ok(dg_vehicle_step(twin, 0.02, E));
    }
}

static void set_off(void)
{
    const char *controls = "vehicle_control: {gear_selection: 3, throttle: 1, steering_input: 0.2}";
    load_file("awd_4x4");
    car = rig.vehicle;
    assert_ok(dg_model_load(rig.context, "awd_4x4", &other, E));
    assert_ok(dg_vehicle_create(rig.model, &twin, E));
    assert_ok(dg_vehicle_set_tuning(car, controls, E));
    assert_ok(dg_vehicle_set_tuning(twin, controls, E));
    drive();
}

static void arrive(void)
{
    double poses[2][7];
    drive();
    assert_ok(dg_get_numbers(car, field("wheel_fl.pose"), poses[0], 7, NULL));
    assert_ok(dg_get_numbers(twin, field("wheel_fl.pose"), poses[1], 7, NULL));
    ck_assert_mem_eq(poses[0], poses[1], sizeof poses[0]);
    ck_assert_double_eq(dg_vehicle_statistics(car)->time, dg_vehicle_statistics(twin)->time);
    dg_vehicle_destroy(twin);
    dg_model_destroy(other);
}

static const dg_field *foreign(const char *path)
{
    const dg_field *found;
    assert_ok(dg_model_find(other, path, &found, E));
    return found;
}

START_TEST(fields_that_are_null_foreign_or_ports)
{
    const dg_field *wrong[] = {NULL, foreign("engine.throttle"), field("engine.shaft"),
                               foreign("vehicle_control.throttle"),
                               dg_group_field(dg_context_type(rig.context, 1), 1)};
    for (size_t i = 0; i < DG_COUNT(wrong); i++) {
        MISUSE(dg_get(car, wrong[i], &number));
        MISUSE(dg_get_numbers(car, wrong[i], numbers, 8, &count));
        MISUSE(dg_get_text(car, wrong[i], buffer, sizeof buffer, &count));
        MISUSE(dg_set(car, wrong[i], 0, E));
        MISUSE(dg_set_numbers(car, wrong[i], numbers, 1, E));
        MISUSE(dg_set_text(car, wrong[i], "0", E));
    }
}

START_TEST(values_of_the_wrong_type_or_role)
{
    const dg_field *real = field("engine.throttle"), *table = field("engine.torque_table");
    MISUSE(dg_get(NULL, real, &number));
    MISUSE(dg_get(car, real, NULL));
    MISUSE(dg_get(car, table, &number));
    MISUSE(dg_get_numbers(car, real, NULL, 1, NULL));
    MISUSE(dg_get_numbers(car, field("wheel_fl.tire_file"), numbers, 8, NULL));
    MISUSE(dg_get_text(car, real, NULL, 1, NULL));
    MISUSE(dg_set(NULL, real, 0, E));
    MISUSE(dg_set(car, table, 0, E));
    MISUSE(dg_set(car, field("chassis.x"), 0, E));
    MISUSE(dg_set(car, field("wheel_fl.steering_angle"), 0, E));
    MISUSE(dg_set_numbers(car, real, NULL, 1, E));
    MISUSE(dg_set_numbers(car, real, numbers, 2, E));
    MISUSE(dg_set_numbers(car, field("chassis.position"), numbers, 3, E));
    MISUSE(dg_set_text(car, real, NULL, E));
    BAD(dg_set(car, field("transmission.mode"), 17, E));
    BAD(dg_set(car, field("transmission.park"), 0.5, E));
    BAD(dg_set(car, field("transmission.gear_selection"), 1.5, E));
    BAD(dg_set_numbers(car, table, (double[]){2, 1, 1, 1}, 4, E));
    BAD(dg_set_numbers(car, table, numbers, 3, E));
    BAD(dg_set_text(car, real, "3 kg", E));
}

/* Whatever can be written, in each of its places. */
static void poison(const dg_field *f, double bad)
{
    const dg_field_info *info = dg_field_describe(f);
    double value[256];
    if (info->role > DG_PARAMETER || info->wired ||
        dg_get_numbers(car, f, value, DG_COUNT(value), &count) != DG_OK)
        return;
    for (size_t i = 0; i < count; i++) {
        const double good = value[i];
        value[i] = bad;
        ck_assert_msg(dg_set_numbers(car, f, value, count, NULL) == DG_BAD_INPUT, "%s", info->path);
        value[i] = good;
    }
}

static const double NOT_FINITE[] = {NAN, INFINITY, -INFINITY};

START_TEST(numbers_that_are_not_finite)
{
    const double bad = NOT_FINITE[_i], vector[] = {0, bad, 0};
    const dg_group *group;
    for (size_t i = 0; (group = dg_model_component(rig.model, i)); i++)
        for (size_t k = 0; dg_group_field(group, k); k++)
            poison(dg_group_field(group, k), bad);
    MISUSE(dg_vehicle_step(car, bad, E));
    BAD(dg_vehicle_set_gravity(car, bad));
    BAD(dg_vehicle_place(car, SIZED(dg_placement, .yaw = bad), E));
    BAD(dg_vehicle_push(car, vector, NULL, NULL, E));
    BAD(dg_vehicle_push(car, (double[]){1, 0, 0}, vector, NULL, E));
    BAD(dg_vehicle_push(car, NULL, NULL, vector, E));
    BAD(dg_ground_create_plane(bad, 0, 1, &rig.ground, E));
    BAD(dg_ground_create_plane(0, 0, bad, &rig.ground, E));
}

START_TEST(a_vehicles_life)
{
    dg_vehicle *made;
    MISUSE(dg_vehicle_create(NULL, &made, E));
    MISUSE(dg_vehicle_create(rig.model, NULL, E));
    MISUSE(dg_vehicle_set_ground(NULL, NULL));
    MISUSE(dg_vehicle_set_gravity(NULL, 1));
    MISUSE(dg_vehicle_set_seed(NULL, 1));
    MISUSE(dg_vehicle_check(NULL, E));
    MISUSE(dg_vehicle_reset(NULL));
    MISUSE(dg_vehicle_start(car, NULL, E));
    MISUSE(dg_vehicle_step(NULL, 1, E));
    MISUSE(dg_vehicle_step(car, 0, E));
    MISUSE(dg_vehicle_step(car, -0.01, E));
    MISUSE(dg_vehicle_place(car, &(dg_placement){.x = 9}, E));

    assert_ok(dg_vehicle_create(rig.model, &made, E));
    MISUSE(dg_vehicle_stop(made, E));
    MISUSE(dg_vehicle_place(made, NULL, E));
    MISUSE(dg_vehicle_push(made, NULL, NULL, NULL, E));
    MISUSE(dg_vehicle_start(made, &(dg_placement){.x = 9}, E));
    assert_ok(dg_vehicle_start(made, NULL, E));
    assert_ok(dg_vehicle_stop(made, E));
    MISUSE(dg_vehicle_stop(made, E));
    MISUSE(dg_vehicle_step(made, 0.01, E));
    MISUSE(dg_vehicle_start(made, NULL, E));
    dg_vehicle_destroy(made);
}

START_TEST(tunings)
{
    const dg_setting half[] = {{"chassis.mass", "2 t", NULL, 0}, {"chassis.mass", NULL, NULL, 0}};
    MISUSE(dg_vehicle_apply(NULL, half, 1, E));
    MISUSE(dg_vehicle_apply(car, NULL, 1, E));
    MISUSE(dg_vehicle_apply(car, half, 2, E));
    MISUSE(dg_vehicle_load_tuning(car, NULL, E));
    MISUSE(dg_vehicle_save_tuning(car, NULL, E));
    MISUSE(dg_vehicle_set_tuning(car, NULL, E));
    MISUSE(dg_vehicle_get_tuning(car, NULL, 1, &count, E));
    BAD(dg_vehicle_load_tuning(car, "", E));
    FAILED(dg_vehicle_save_tuning(car, "", E));
    FAILED(dg_vehicle_save_tuning(car, ".", E));
    BAD(dg_vehicle_set_tuning(car, "chassis.mass: 2 t\nchassis.x: 1", E));
    BAD(dg_vehicle_set_tuning(car, "chassis.mass: 2 t\nengine.throttle: .nan", E));
    BAD(dg_vehicle_set_tuning(car, "[", E));
}

START_TEST(contexts_models_and_graphs)
{
    dg_context *context;
    dg_model *model;
    dg_graph *graph, *second;
    dg_node *node;
    const dg_field *found;
    MISUSE(dg_context_create(&(dg_context_def){0}, &context, E));
    MISUSE(dg_context_add_type(NULL, SIZED(dg_type_def, .name = "a-b"), E));
    MISUSE(dg_context_add_type(rig.context, NULL, E));
    MISUSE(
        dg_context_add_type(rig.context, SIZED(dg_type_def, .name = "a-b", .field_count = 1), E));
    MISUSE(dg_model_load(rig.context, NULL, &model, E));
    MISUSE(dg_model_load(rig.context, "awd_4x4", NULL, E));
    MISUSE(dg_model_find(rig.model, NULL, &found, E));
    MISUSE(dg_model_find(rig.model, "chassis.x", NULL, E));
    MISUSE(dg_model_match(rig.model, "*.x", NULL, 1, &count, E));
    MISUSE(dg_model_match(rig.model, "*.x", &found, 1, NULL, E));
    BAD(dg_model_find(rig.model, "", &found, E));
    BAD(dg_model_find(rig.model, "*.x", &found, E));

    assert_ok(dg_graph_create("a", &graph, E));
    assert_ok(dg_graph_create("b", &second, E));
    assert_ok(dg_graph_add(second, NULL, "folder", "f", &node, E));
    MISUSE(dg_graph_add(graph, node, "shaft", "s", NULL, E));
    MISUSE(dg_graph_add(graph, NULL, NULL, "s", NULL, E));
    MISUSE(dg_graph_set(graph, node, "doc", "", E));
    MISUSE(dg_graph_set(graph, NULL, NULL, "", E));
    MISUSE(dg_graph_set_numbers(graph, NULL, "x", DG_VECTOR, numbers, 2, E));
    MISUSE(dg_graph_set_numbers(graph, NULL, "x", DG_ENUM, numbers, 1, E));
    MISUSE(dg_graph_connect(graph, "c", "a.b", NULL, NULL, E));
    MISUSE(dg_graph_get_xml(graph, NULL, 1, NULL, E));
    MISUSE(dg_graph_save(graph, NULL, E));
    MISUSE(dg_graph_compile(graph, NULL, NULL, NULL, E));
    dg_graph_destroy(graph);
    dg_graph_destroy(second);
}

START_TEST(snapshots)
{
    dg_snapshot *state;
    dg_model *six_by_six;
    dg_vehicle *stranger;
    const void *bytes;
    assert_ok(dg_snapshot_create(&state, E));
    MISUSE(dg_vehicle_save(car, NULL, E));
    MISUSE(dg_vehicle_restore(car, NULL, E));
    MISUSE(dg_vehicle_restore(car, state, E));
    MISUSE(dg_snapshot_encode(state, &bytes, &count, E));
    MISUSE(dg_snapshot_decode(state, NULL, 9, E));
    MISUSE(dg_snapshot_read(state, NULL, E));
    BAD(dg_snapshot_decode(state, "nonsense", 8, E));

    assert_ok(dg_model_load(rig.context, "awd_6x6", &six_by_six, E));
    assert_ok(dg_vehicle_create(six_by_six, &stranger, E));
    assert_ok(dg_vehicle_save(stranger, state, E));
    BAD(dg_vehicle_restore(car, state, E));
    MISUSE(dg_snapshot_encode(state, NULL, &count, E));
    MISUSE(dg_snapshot_write(state, NULL, E));
    MISUSE(dg_scene_restore(NULL, state, E));
    dg_snapshot_destroy(state);
    dg_vehicle_destroy(stranger);
    dg_model_destroy(six_by_six);
}

START_TEST(fleets)
{
    dg_fleet *fleet;
    const dg_field *input = field("vehicle_control.throttle"), *alien = foreign("chassis.x");
    const dg_field *output = field("chassis.x"), *table = field("engine.torque_table");
#define FLEET(...) SIZED(dg_fleet_def, .vehicles = &car, .vehicle_count = 1, __VA_ARGS__)
    MISUSE(dg_fleet_create(SIZED(dg_fleet_def, .vehicle_count = 1), &fleet, E));
    MISUSE(dg_fleet_create(
        SIZED(dg_fleet_def, .vehicles = (dg_vehicle *[]){car, car}, .vehicle_count = 2), &fleet,
        E));
    MISUSE(dg_fleet_create(FLEET(.input_count = 1), &fleet, E));
    MISUSE(dg_fleet_create(FLEET(.inputs = &output, .input_count = 1), &fleet, E));
    MISUSE(dg_fleet_create(FLEET(.outputs = &alien, .output_count = 1), &fleet, E));
    MISUSE(dg_fleet_create(FLEET(.outputs = &table, .output_count = 1), &fleet, E));
    assert_ok(dg_fleet_create(FLEET(.inputs = &input, .input_count = 1), &fleet, E));
    MISUSE(dg_fleet_step(fleet, 0, 1, numbers, NULL, E));
    MISUSE(dg_fleet_step(fleet, NAN, 1, numbers, NULL, E));
    BAD(dg_fleet_step(fleet, 0.01, 1, (double[]){NAN}, NULL, E));
    dg_fleet_destroy(fleet);
}

START_TEST(grounds_tires_postures_and_scenes)
{
    dg_touch touch;
    bool found;
    dg_tire *tire;
    dg_posture *posture;
    dg_joint_target target = {0};
    MISUSE(dg_ground_create_surface(NULL, NULL, 1, 1, &rig.ground, E));
    MISUSE(dg_ground_create_custom(NULL, NULL, &rig.ground, E));
    MISUSE(dg_ground_load(NULL, SIZED(dg_ground_def, .file = "a", .road = "b"), &rig.ground, E));
    assert_ok(dg_ground_create_plane(0, 0, 1, &rig.ground, E));
    MISUSE(dg_ground_sample(rig.ground, 0, 0, 0, NULL, &found, E));
    BAD(dg_ground_sample(rig.ground, NAN, 0, 0, &touch, &found, E));

    MISUSE(dg_tire_load(rig.context, NULL, &tire, E));
    MISUSE(dg_tire_forces(NULL, 1, 0, 0, 0, numbers, E));

    MISUSE(dg_joint_target_parse(rig.model, NULL, &target, E));
    MISUSE(dg_posture_compute(car, SIZED(dg_posture_def, .target_count = 1), &posture, E));
    MISUSE(dg_posture_compute(car, SIZED(dg_posture_def, .targets = &target, .target_count = 1),
                              &posture, E));
    MISUSE(dg_posture_apply(NULL, car, 0, E));

    MISUSE(dg_scene_load(rig.context, NULL, &rig.scene, E));
    MISUSE(dg_scene_load(rig.context, SIZED(dg_scene_def, .file = "awd_4x4", .setting_count = 1),
                         &rig.scene, E));
    assert_ok(dg_scene_load(rig.context, SIZED(dg_scene_def, .file = "awd_4x4"), &rig.scene, E));
    MISUSE(dg_scene_step(rig.scene, E));
    MISUSE(dg_scene_stop(rig.scene, E));
    MISUSE(dg_get(dg_scene_entrant(rig.scene, 0)->vehicle, field("chassis.x"), &number));
}

SUITE(misuse)
{
    tcase_add_checked_fixture(tests, set_off, arrive);
    tcase_add_test(tests, fields_that_are_null_foreign_or_ports);
    tcase_add_test(tests, values_of_the_wrong_type_or_role);
    ADD_LOOP(tests, numbers_that_are_not_finite, NOT_FINITE);
    tcase_add_test(tests, a_vehicles_life);
    tcase_add_test(tests, tunings);
    tcase_add_test(tests, contexts_models_and_graphs);
    tcase_add_test(tests, snapshots);
    tcase_add_test(tests, fleets);
    tcase_add_test(tests, grounds_tires_postures_and_scenes);
}
