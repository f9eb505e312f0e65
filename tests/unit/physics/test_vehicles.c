/* The shipped vehicles and scripts, against their geometry. tests/bench/figures.c has their
 * performance. */
#include "rig.h"

#define CONTROL "vehicle_control."

static const char *const VEHICLES[] = {"awd_8x8", "awd_4x4", "awd_6x6"};

static const double PUBLISHED_MASSES[] = {12880, 1950};

/* The sum of a field over all wheels, times a power of each one's speed. */
static double over_wheels(const char *name, int power)
{
    const dg_field *marks[8];
    size_t count = 0;
    double total = 0;
    assert_ok(dg_model_match(rig.model, "**.sinkage", marks, 8, &count, rig.errors));
    for (size_t i = 0; i < count; i++) {
        const char *path = dg_field_describe(marks[i])->path;
        const char *wheel = dg_copy_part(test_pool(), path, strlen(path) - strlen("sinkage"));
        total += get(text("%s%s", wheel, name)) * pow(get(text("%sspeed", wheel)), power);
    }
    return total;
}

START_TEST(the_mass_is_as_published)
{
    load_file(VEHICLES[_i]);
    start(0, 0);
    assert_close(over_wheels("load", 0), PUBLISHED_MASSES[_i] * G, 1e-6);
}

START_TEST(the_8x8_parks_and_starts_on_a_60_percent_grade)
{
    load_file("awd_8x8");
    use_ground(atan(0.6), 0, 0.9);
    set(CONTROL "lock_torque", 5e4);
    set(CONTROL "park", 1);
    run(10);
    assert_near(slope("chassis.x", 60), 0, 1e-8);
    set(CONTROL "park", 0);
    set(CONTROL "brake_input", 1);
    set(CONTROL "gear_selection", 1);
    set(CONTROL "throttle", 1);
    run(3);
    set(CONTROL "brake_input", 0);
    run(10);
    ck_assert_double_gt(get(CONTROL "speed"), 0.5);
}

/* Nose up and nose down on the pedal, and nose up on the handbrake, which is on the rear wheels. */
START_TEST(the_8x8_s_brakes_hold_it_on_a_60_percent_grade)
{
    load_file(_i < 3 ? "awd_8x8" : "skid_8x8");
    use_ground(atan(_i == 1 ? -0.6 : 0.6), 0, 0.9);
    set(_i == 2 ? CONTROL "handbrake" : CONTROL "brake_input", 1);
    run(5);
    assert_near(slope("chassis.x", 5), 0, 1e-5);
}

static const char *const EVERY_VEHICLE[] = {
    "awd_4x4",    "awd_6x6",   "awd_8x8",           "hmmwv_4x4",     "hybrid_4x4",
    "loader",     "man_8x8",   "manual_4x4",        "sedan_comfort", "skid_8x8",
    "towing_4x4", "truck_6x4", "hydrostatic_loader"};

/* With no drag, the shafts' work on the wheels becomes speed, less the little that slip takes. */
START_TEST(it_gains_no_more_energy_than_its_shafts_give)
{
    load_file(EVERY_VEHICLE[_i]);
    set("**.rolling_resistance", 0);
    set("**.drag_area", 0);
    if (!dg_same(EVERY_VEHICLE[_i], "skid_8x8"))
        set(CONTROL "gear_selection", 3);
    /* A hydrostatic drive's pedal asks for a speed. */
    set(CONTROL "throttle", dg_same(EVERY_VEHICLE[_i], "hydrostatic_loader") ? 0.6 : 0.3);
    start(4, 0);
    const double mass = over_wheels("load", 0) / G;
    run(1);
    const double speed = get("chassis.speed");
    double work = over_wheels("inertia", 2) / 2, traction = 0;
    for (int i = 0; i < 2 * rig.rate; i++) {
        const double before = get("chassis.speed");
        work += over_wheels("torque", 1) / 2 / rig.rate;
        step();
        work += over_wheels("torque", 1) / 2 / rig.rate;
        traction += over_wheels("fx", 0) * (before + get("chassis.speed")) / 2 / rig.rate;
    }
    work -= over_wheels("inertia", 2) / 2;
    const double gain = mass * (pow(get("chassis.speed"), 2) - speed * speed) / 2;
    ck_assert_double_le(gain, 1.001 * work);
    ck_assert_double_gt(gain, 0.95 * work);
    ck_assert_double_le(traction, 1.001 * work); /* here the scrub of toe hides nothing */
}

START_TEST(it_launches_shifts_up_stops_and_reverses)
{
    rig.rate = _i % 2 ? 30 : 1000;
    load_file(VEHICLES[_i / 2]);
    set(CONTROL "gear_selection", 9);
    set(CONTROL "throttle", 1);
    double gear = 1;
    for (int i = 0; i < 400; i++) {
        run(0.1);
        ck_assert_double_ge(get(CONTROL "gear"), gear);
        gear = get(CONTROL "gear");
    }
    ck_assert_double_ge(gear, 5);
    set(CONTROL "throttle", 0);
    set(CONTROL "brake_input", 0.7);
    run(15);
    assert_near(get(CONTROL "speed"), 0, 1e-4);
    assert_close(get(CONTROL "rpm"), get("engine.idle_rpm"), 1e-6);
    set(CONTROL "brake_input", 0);
    set(CONTROL "gear_selection", -1);
    set(CONTROL "throttle", 0.5);
    run(5);
    ck_assert_double_lt(get(CONTROL "speed"), -2);
}

START_TEST(at_speed_it_starts_in_gear_without_a_jolt)
{
    load_file(VEHICLES[_i]);
    set(CONTROL "gear_selection", 9);
    start(22, 0);
    assert_close(get("converter.speed_ratio"), 1, 1e-9);
    ck_assert_double_ge(get(CONTROL "gear"), 5);
    for (int i = 0; i < 30; i++) {
        step();
        assert_near(get("chassis.ax"), -0.35, 0.3);
    }
}

static dg_vec slalom(double rate)
{
    rig.rate = rate;
    load_file("awd_8x8");
    set(CONTROL "gear_selection", 9);
    set(CONTROL "throttle", 0.7);
    const dg_field *steering = field(CONTROL "steering_input");
    for (int i = 0; i < 20 * rate; i++) {
        dg_set(rig.vehicle, steering, 0.12 * sin(0.5 * i / rate), NULL);
        step();
    }
    return (dg_vec){get("chassis.x"), get("chassis.y"), 0};
}

START_TEST(the_8x8_takes_one_path_at_any_rate)
{
    const dg_vec fine = slalom(1000), coarse = slalom(30), again = slalom(30);
    ck_assert_double_lt(dg_length(dg_sub(slalom(200), fine)), 0.002 * dg_length(fine));
    ck_assert_double_lt(dg_length(dg_sub(coarse, fine)), 0.01 * dg_length(fine));
    ck_assert(coarse.x == again.x && coarse.y == again.y);
}

static const double STEERING[] = {0, 1e-9, 0.4, -0.7, 1};

/* Each wheel's axle must pass through the centre, (pivot, R), even past a right angle. */
START_TEST(every_steered_wheel_points_about_one_centre)
{
    static const struct {
        const char *name;
        double x, y;
    } wheels[] = {{"fl", 2.4, 1.3}, {"fr", 2.4, -1.3}, {"fml", 0.8, 1.3}, {"fmr", 0.8, -1.3}};
    const double pivot = (-0.5 - 2.1) / 2, angle = STEERING[_i] * 80 * DG_PI / 180;
    load_file("awd_8x8");
    start(0, 0);
    set("component_configuration.wheel_position_front", 2.4);
    set("component_configuration.wheel_position_front_middle", 0.8);
    set("component_configuration.wheel_position_rear_middle", -0.5);
    set("component_configuration.wheel_position_rear", -2.1);
    set("component_configuration.wheel_spacing", 2.6);
    set_text("component_configuration.max_steering_angle", "80 deg");
    set(CONTROL "steering_input", STEERING[_i]);
    step();
    for (size_t i = 0; i < DG_COUNT(wheels); i++) {
        const double side = (2.4 - pivot) / tan(angle) - wheels[i].y;
        const double wanted = atan((wheels[i].x - pivot) / side) + (side * angle < 0 ? DG_PI : 0);
        assert_near(get(text("wheel_%s.steering_angle", wheels[i].name)), wanted, 1e-12);
    }
    assert_near(get("wheel_fl.x") - get("wheel_rl.x"), 4.5, 0.01);
}

START_TEST(a_disabled_positioner_leaves_its_wheels)
{
    load_file("awd_4x4");
    start(0, 0);
    set("positioner_f.enable", 0);
    set("component_configuration.wheel_spacing", 2);
    step();
    ck_assert_str_eq(get_text("wheel_fl.transform"), "1.5 0.76 0");
    ck_assert_str_eq(get_text("wheel_rr.transform"), "-1.5 -1 0");
}

static void jab_at_the_controls(void)
{
    set(CONTROL "throttle", pick(2) * uniform(0, 1));
    set(CONTROL "brake_input", pick(3) ? 0 : uniform(0, 1));
    set(CONTROL "steering_input", uniform(-0.6, 0.6));
    set(CONTROL "gear_selection", pick(3) ? 9 : pick(3) - 1);
    set(CONTROL "lock_torque", pick(2) ? 0 : pow(10, uniform(2, 5)));
    set(CONTROL "park", !pick(8));
}

/* Friction is too low for any of them to roll over. */
START_TEST(random_driving_stays_within_friction)
{
    seed_random((unsigned)_i);
    rig.rate = pick(2) ? 30 : 120;
    load_file(VEHICLES[_i % 3]);
    const char *wheel = _i % 3 == 2 ? "rear.wheel_l" : "wheel_rl";
    const double friction = uniform(0.1, 0.55);
    use_ground(uniform(-0.05, 0.05), 0, friction);
    set_text("**.tire_type", _i % 2 ? "coulomb" : "magic_formula");
    start(uniform(0, 20), 0);
    const double resting = get(text("%s.load", wheel));
    double worst = 0;
    for (int i = 0; i < 900; i++) {
        if (i % 45 == 0)
            jab_at_the_controls();
        step();
        const double force = hypot(get(text("%s.fx", wheel)), get(text("%s.fy", wheel)));
        worst = fmax(worst, force / friction - get(text("%s.load", wheel)));
    }
    ck_assert_double_lt(worst, 0.05 * resting);
    ck_assert_uint_eq(dg_vehicle_statistics(rig.vehicle)->unconverged, 0);
}

SUITE(vehicles)
{
    ADD_LOOP(tests, the_mass_is_as_published, PUBLISHED_MASSES);
    tcase_add_test(tests, the_8x8_parks_and_starts_on_a_60_percent_grade);
    tcase_add_loop_test(tests, the_8x8_s_brakes_hold_it_on_a_60_percent_grade, 0, 4);
    ADD_LOOP(tests, it_gains_no_more_energy_than_its_shafts_give, EVERY_VEHICLE);
    tcase_add_loop_test(tests, it_launches_shifts_up_stops_and_reverses, 0, 2 * DG_COUNT(VEHICLES));
    ADD_LOOP(tests, at_speed_it_starts_in_gear_without_a_jolt, VEHICLES);
    tcase_add_test(tests, the_8x8_takes_one_path_at_any_rate);
    ADD_LOOP(tests, every_steered_wheel_points_about_one_centre, STEERING);
    tcase_add_test(tests, a_disabled_positioner_leaves_its_wheels);
    tcase_add_loop_test(tests, random_driving_stays_within_friction, 0, 24);
}
