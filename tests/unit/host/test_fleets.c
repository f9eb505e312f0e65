/* Many vehicles in one call. */
#include "rig.h"

#define COUNT 13

static dg_vehicle *vehicles[COUNT];
static const dg_field *inputs[2], *outputs[2];

static void destroy_vehicle(void *vehicle)
{
    dg_vehicle_destroy(vehicle);
}

static void destroy_fleet(void *fleet)
{
    dg_fleet_destroy(fleet);
}

static dg_vehicle *new_vehicle(void)
{
    dg_vehicle *vehicle;
    assert_ok(dg_vehicle_create(rig.model, &vehicle, rig.errors));
    assert_ok(dg_set_text(vehicle, field("vehicle_control.gear_selection"), "9", rig.errors));
    return *dg_pool_adopt(test_pool(), destroy_vehicle) = vehicle;
}

static dg_fleet_def usual_fleet(size_t threads)
{
    load_file("awd_4x4.xml");
    for (int i = 0; i < COUNT; i++)
        vehicles[i] = new_vehicle();
    inputs[0] = field("vehicle_control.throttle");
    inputs[1] = field("vehicle_control.steering_input");
    outputs[0] = field("chassis.pose");
    outputs[1] = field("engine.rpm");
    return (dg_fleet_def){sizeof(dg_fleet_def), vehicles, COUNT, inputs, 2, outputs, 2, threads};
}

static dg_fleet *create(dg_fleet_def def)
{
    dg_fleet *fleet;
    assert_ok(dg_fleet_create(&def, &fleet, rig.errors));
    return *dg_pool_adopt(test_pool(), destroy_fleet) = fleet;
}

static const size_t THREADS[] = {1, 2, 5};

START_TEST(a_fleet_gives_the_bits_of_its_vehicles_alone)
{
    dg_fleet *fleet = create(usual_fleet(THREADS[_i]));
    ck_assert_int_eq(dg_fleet_describe(fleet)->threads, THREADS[_i]);
    ck_assert_int_eq(dg_fleet_describe(fleet)->output_width, 8);
    double in[COUNT][2], out[COUNT][8], alone[8];
    for (int i = 0; i < COUNT; i++) {
        in[i][0] = 0.3 + 0.05 * i;
        in[i][1] = 0.03 * i - 0.2;
    }
    for (int call = 0; call < 40; call++)
        assert_ok(dg_fleet_step(fleet, 0.02, 5, call ? NULL : *in, *out, rig.errors));
    for (int i = 0; i < COUNT; i++) {
        dg_vehicle *vehicle = new_vehicle();
        for (int k = 0; k < 2; k++)
            assert_ok(dg_set(vehicle, inputs[k], in[i][k], rig.errors));
        for (int k = 0; k < 200; k++)
            assert_ok(dg_vehicle_step(vehicle, 0.02, rig.errors));
        assert_ok(dg_get_numbers(vehicle, outputs[0], alone, 7, NULL));
        assert_ok(dg_get(vehicle, outputs[1], &alone[7]));
        ck_assert_double_gt(alone[0], 2);
        ck_assert_mem_eq(out[i], alone, sizeof alone);
    }
}

/* Their scratch does not fit on the stack, and five threads may be more than there are CPUs. */
START_TEST(large_vehicles_borrow_scratch_in_turn)
{
    load_truck((truck){.axles = 64, .driven = 128});
    for (int i = 0; i < COUNT; i++) {
        assert_ok(dg_vehicle_create(rig.model, &vehicles[i], rig.errors));
        *dg_pool_adopt(test_pool(), destroy_vehicle) = vehicles[i];
    }
    inputs[0] = field("drive.torque");
    outputs[0] = field("chassis.vx");
    dg_fleet *fleet = create(
        (dg_fleet_def){sizeof(dg_fleet_def), vehicles, COUNT, inputs, 1, outputs, 1, THREADS[_i]});
    double torques[COUNT], speeds[COUNT];
    for (int i = 0; i < COUNT; i++)
        torques[i] = 500.0 * (i + 1);
    assert_ok(dg_fleet_step(fleet, 0.02, 25, torques, speeds, rig.errors));
    for (int i = 0; i < COUNT; i++)
        assert_close(speeds[i],
                     0.5 * torques[i] / WHEEL_RADIUS / rolling_mass((truck){.axles = 64}), 0.01);
}

START_TEST(one_failure_holds_up_no_other_vehicle)
{
    dg_fleet *fleet = create(usual_fleet(3));
    double in[COUNT][2] = {[4] = {NAN, 0}};
    ck_assert_int_eq(dg_fleet_step(fleet, 0.02, 2, *in, NULL, rig.errors), DG_BAD_INPUT);
    assert_errors("vehicle 4: vehicle_control.throttle");
    for (int i = 0; i < COUNT; i++) {
        ck_assert_int_eq(dg_fleet_statuses(fleet)[i], i == 4 ? DG_BAD_INPUT : DG_OK);
        ck_assert_int_eq(dg_vehicle_statistics(vehicles[i])->steps, i == 4 ? 0 : 2);
    }
    assert_ok(dg_fleet_step(fleet, 0.02, 1, NULL, NULL, rig.errors));
    ck_assert_int_eq(dg_fleet_step(fleet, 0, 1, NULL, NULL, rig.errors), DG_MISUSE);
}

static void assert_refused(const dg_fleet_def *def, const char *message)
{
    dg_fleet *fleet;
    ck_assert_int_eq(dg_fleet_create(def, &fleet, rig.errors), DG_MISUSE);
    ck_assert_ptr_null(fleet);
    assert_errors(message);
}

START_TEST(a_wrong_fleet_is_refused)
{
    dg_fleet_def def = usual_fleet(0);
    vehicles[7] = vehicles[2];
    assert_refused(&def, "in the fleet twice");
    vehicles[7] = NULL;
    assert_refused(&def, "vehicle 7 is null");
    def.vehicle_count = 7;
    inputs[1] = outputs[1];
    assert_refused(&def, "engine.rpm is an output");
    inputs[1] = field("transmission.gear_ratios");
    assert_refused(&def, "not a fixed count of numbers");
    assert_ok(dg_fleet_step(create((dg_fleet_def){.size = sizeof def}), 1, 1, NULL, NULL, NULL));
}

SUITE(fleets)
{
    ADD_LOOP(tests, a_fleet_gives_the_bits_of_its_vehicles_alone, THREADS);
    ADD_LOOP(tests, large_vehicles_borrow_scratch_in_turn, THREADS);
    tcase_add_test(tests, one_failure_holds_up_no_other_vehicle);
    tcase_add_test(tests, a_wrong_fleet_is_refused);
}
