/* A vehicle on ground that is not a plane: hills, banks, loops, cliffs and rough roads. */
#include "rig.h"

static const truck CAR = {.axles = 2, .tire = "magic_formula"};
#define WEIGHT (total_mass(CAR) * G)

static double hill(double x)
{
    return 2 * exp(-(x - 40) * (x - 40) / 225);
}

static double hill_slope(double x)
{
    return -2 * (x - 40) / 225 * hill(x);
}

/* The same ridge as a formula, a heightmap and a mesh. */
static void use_ridge(int kind)
{
    const char *profile = "", *row = "";
    for (int i = 0; i <= 240; i++) {
        const double x = 0.5 * i - 20;
        profile = text("%s%g %.6f,", profile, x, hill(x));
        row = text("%s%.6f ", row, hill(x));
    }
    add_file("ridge.obj", profile_mesh(profile));
    add_file(
        "ridge.asc",
        text("ncols 241\nnrows 2\nxllcenter -20\nyllcenter 0\ncellsize 0.5\n%s\n%s\n", row, row));
    use_road((const char *[]){"surface: 2 * exp(-(x - 40)^2 / 225)", "terrain: ridge.asc",
                              "terrain: ridge.obj"}[kind]);
}

START_TEST(it_climbs_a_hill_follows_its_normal_and_does_not_sink)
{
    load_truck(CAR);
    use_ridge(_i);
    start_at((dg_placement){.x = -10, .speed = 9});
    const double level = get("chassis.z");
    while (get("chassis.x") < 80) {
        step();
        const double x = get("chassis.x"), hub = get("wheel_0l.x");
        const double clearance = (get("wheel_0l.z") - hill(hub)) / hypot(1, hill_slope(hub));
        assert_near(clearance, WHEEL_RADIUS - WEIGHT / 4 / TRUCK_TIRE, 2e-3);
        assert_near(get("chassis.z") - level, hill(x), 0.03);
        assert_near(get("chassis.pitch"), -atan(hill_slope(x)), 0.008);
    }
}

START_TEST(it_slows_uphill_by_the_energy_of_the_climb)
{
    load_truck(CAR);
    use_ridge(_i);
    start_at((dg_placement){.x = -10, .speed = 9});
    const double level = get("chassis.z");
    while (get("chassis.x") < 40)
        step();
    const double gained = WEIGHT * (get("chassis.z") - level);
    assert_close(get("chassis.speed"), sqrt(81 - 2 * gained / rolling_mass(CAR)), 0.01);
}

static const char *const SPAWNS[] = {"hill: {height: 5, center: [12, 7], sigma: 20}",
                                     "surface: 100 - 3 / (1 + (x - 2)^2 / 30 + y^2 / 20)",
                                     "step: {x: 0.3, height: 0.35}",
                                     "step: {x: 1.75, height: 0.1}",
                                     "iso_class: E",
                                     "rough_amp: 0.06",
                                     "ramp: {x_start: -1, x_top: 6, height: 1}",
                                     "loop: {center: [2, 10], radius: 10}",
                                     "banked_turn: {center: [0, 30], radius: 28, bank: 0.35}",
                                     "terrain: ridge.obj",
                                     "{grade: 0.15, material: sand}",
                                     "{terrain: ridge.obj, material: snow}",
                                     "{bank: 0.1, material: clay}"};

START_TEST(it_is_settled_at_spawn)
{
    load_truck(CAR);
    add_file("ridge.obj", profile_mesh("-9 -1, -1 0.1, 1 0, 9 2"));
    use_road(SPAWNS[_i]);
    set("wheel_*.braking_torque", 1e4);
    start(0, 0.4);
    const dg_vec at = {get("chassis.x"), get("chassis.y"), get("chassis.z")};
    assert_near(hypot(at.x, at.y), 0, 1e-9);
    for (int i = 0; i < 120; i++) {
        step();
        const dg_vec now = {get("chassis.x"), get("chassis.y"), get("chassis.z")};
        assert_near(dg_length(dg_sub(now, at)), 0, 1e-3);
    }
}

START_TEST(it_is_settled_at_speed_in_a_loop)
{
    const double radius = 30, speed = 20;
    load_truck(CAR);
    use_road("loop: {radius: 30}");
    rig.rate = 500;
    start(speed, 0);
    const double load = total_mass(CAR) * (G + speed * speed / (radius - get("chassis.z")));
    for (int i = 0; i < 50; i++) {
        assert_close(wheel_sum(CAR, "load"), load, 0.03);
        step();
    }
}

/* A road, and above it a bridge. */
static const struct {
    bool has_z;
    double z, ground;
} LEVELS[] = {{false, 0, 4}, {true, 2, 0}, {true, 0.1, 0}, {true, 9, 4}, {true, -20, 4}};

START_TEST(it_spawns_below_z_or_else_on_top_and_drives_on_there)
{
    load_truck(CAR);
    add_file("bridge.obj", text("%s%s", profile_mesh("-9 0, 99 0"), profile_mesh("-9 4, 99 4")));
    use_road("terrain: bridge.obj");
    start_at((dg_placement){.has_z = LEVELS[_i].has_z, .z = LEVELS[_i].z, .speed = 10});
    run(3);
    assert_near(get("wheel_0l.z"), LEVELS[_i].ground + WHEEL_RADIUS, 0.01);
    assert_close(get("chassis.x"), 30, 1e-3);
}

static void coast_over_a_hill(double east, double north)
{
    load_truck(CAR);
    add_file("a.asc", text("ncols 4\nnrows 2\nxllcenter %.1f\nyllcenter %.1f\ncellsize 9\n"
                           "500 501 500.2 500\n500 500.4 500.9 500\n",
                           east, north - 4));
    use_road("terrain: a.asc");
    start_at((dg_placement){.x = east - 5, .y = north, .speed = 9});
    run(4);
}

START_TEST(utm_coordinates_change_nothing)
{
    coast_over_a_hill(0, 0);
    const double x = get("chassis.x"), y = get("chassis.y");
    coast_over_a_hill(556440, 5394932);
    assert_near(get("chassis.x") - 556440, x, 1e-4);
    assert_near(get("chassis.y") - 5394932, y, 1e-4);
}

START_TEST(it_flies_off_a_cliff_and_lands)
{
    load_truck(CAR);
    use_road(_i ? "surface: x > 10 and -2 or 0" : "step: {x: 10, height: -2}");
    start(30, 0);
    const double level = get("chassis.z");
    while (get("wheel_1l.x") < 11)
        step();
    double z[3]; /* of the centre of all the mass, which falls freely */
    for (int i = 0; i < 3; i++) {
        z[i] = (TRUCK_MASS * get("chassis.z") + WHEEL_MASS * wheel_sum(CAR, "z")) / total_mass(CAR);
        ck_assert_double_eq(wheel_sum(CAR, "load"), 0);
        run(0.1);
    }
    assert_close((z[0] - 2 * z[1] + z[2]) / 0.01, -G, 0.01);
    for (int i = 0; i < 400; i++) {
        step();
        ck_assert_double_gt(get("wheel_0l.z"), -2 + 0.8 * WHEEL_RADIUS);
    }
    assert_near(get("chassis.z"), level - 2, 1e-3);
    assert_close(wheel_sum(CAR, "load"), WEIGHT, 1e-3);
}

START_TEST(a_bank_gives_roll)
{
    load_truck(CAR);
    set("wheel_*.suspension_stiffness", 1e8);
    use_road("banked_turn: {radius: 500, bank: 0.25}");
    start_at((dg_placement){.x = 500, .yaw = DG_PI / 2});
    assert_near(get("chassis.roll"), -0.25, 2e-3);
}

START_TEST(it_holds_a_banked_line_at_the_neutral_speed)
{
    const double radius = 60, bank = 0.3, turn = TRUCK_LENGTH * cos(bank);
    load_truck(CAR);
    use_road("banked_turn: {radius: 60, bank: 0.3}");
    set("wheel_0l.steering_angle", turn / (radius - TRUCK_TRACK / 2));
    set("wheel_0r.steering_angle", turn / (radius + TRUCK_TRACK / 2));
    start_at((dg_placement){.x = radius, .yaw = DG_PI / 2, .speed = sqrt(G * radius * tan(bank))});
    for (int i = 0; i < 25; i++) {
        run(1);
        assert_near(hypot(get("chassis.x"), get("chassis.y")), radius, 2.5);
    }
    assert_near(wheel_sum(CAR, "fy"), 0, 0.03 * WEIGHT);
    assert_close(wheel_sum(CAR, "load"), WEIGHT / cos(bank), 0.01);
}

static double distance_at(double rate, const char *road, double speed, double throttle)
{
    load_file("awd_8x8.xml");
    use_road(road);
    set("vehicle_control.throttle", throttle);
    set("vehicle_control.gear_selection", throttle > 0 ? 5 : 0);
    rig.rate = rate;
    start(speed, 0);
    run(30);
    return get("chassis.x");
}

START_TEST(a_rough_road_costs_the_same_at_any_rate)
{
    const char *road = _i < 2 ? "iso_class: D" : "iso_class: E";
    const double speed = _i % 2 ? 0 : 20, throttle = _i % 2;
    const double fine = distance_at(2000, road, speed, throttle);
    assert_close(distance_at(60, road, speed, throttle), fine, 0.03);
    ck_assert_double_lt(fine, 0.99 * distance_at(60, "{}", speed, throttle));
}

START_TEST(smooth_ground_takes_no_substeps)
{
    distance_at(60, _i ? "hill: {height: 3, center: [150, 4], sigma: 40}" : "iso_class: B", 10, 1);
    const dg_statistics *counts = dg_vehicle_statistics(rig.vehicle);
    ck_assert_uint_eq(counts->substeps, counts->steps);
}

/* Without friction, all that holds the wheel back is the slope of 40 % that lifts it. */
START_TEST(leaving_a_rut_is_paid_for_in_the_same_step)
{
    load_truck(CAR);
    use_road("{mu: 0, patches: [{x: [-10, 4], material: snow}]}");
    rig.rate = 500;
    start(10, 0);
    while (get("wheel_0l.sinkage") > 0)
        step();
    for (int i = 0; i < 5; i++, step())
        assert_close(get("wheel_0l.fx"), -0.4 * get("wheel_0l.load"), 1e-6);
}

/* Of motion and height. It leaves out the springs, which start with little and can only hold more
 * than nothing. */
static double energy(void)
{
    const double spin = 1500 * pow(get("chassis.roll_rate"), 2) +
                        5000 * pow(get("chassis.pitch_rate"), 2) +
                        5500 * pow(get("chassis.yaw_rate"), 2);
    return TRUCK_MASS * (pow(get("chassis.speed"), 2) / 2 + G * get("chassis.z")) + spin / 2 +
           WHEEL_MASS * G * wheel_sum(CAR, "z");
}

static const char *random_road(void)
{
    const char *profile = "-999 0, 4 0";
    for (int i = 0; i < 60; i++)
        profile = text("%s, %g %g", profile, 5 + i + uniform(0, 1), uniform(-0.4, 0.4));
    add_file("rocks.obj", profile_mesh(text("%s, 999 0", profile)));
    return (const char *[]){"terrain: rocks.obj",
                            "iso_class: G",
                            "surface: 0.5 * sin(0.9 * x) * cos(1.3 * y)",
                            "surface: floor(x / 6 + 0.5) % 2 * 0.3",
                            "step: {x: 9, height: 2}",
                            "{rough_amp: 0.2, patches: [{x: [8, 20], material: sand}]}"}[pick(6)];
}

START_TEST(no_crash_makes_energy)
{
    seed_random((unsigned)_i);
    load_truck((truck){.axles = 2,
                       .tire = (const char *[]){"coulomb", "lugre", "magic_formula"}[pick(3)]});
    set_text("chassis.size", "4.4 1.9 1.2");
    set_text("chassis.size_center", "0 0 0.5");
    use_road(random_road());
    rig.rate = (const double[]){30, 60, 200}[pick(3)];
    const double speed = uniform(3, 25);
    start(speed, uniform(-0.3, 0.3));
    const double springs = WEIGHT * WEIGHT / (2 * TRUCK_SPRING);
    const double most = energy() + (rolling_mass(CAR) - TRUCK_MASS) * speed * speed / 2 + springs;
    for (int i = 0; i < 6 * rig.rate; i++) {
        step();
        ck_assert_double_lt(energy(), most);
    }
}

SUITE(off_road)
{
    tcase_add_loop_test(tests, it_climbs_a_hill_follows_its_normal_and_does_not_sink, 0, 3);
    tcase_add_loop_test(tests, it_slows_uphill_by_the_energy_of_the_climb, 0, 3);
    ADD_LOOP(tests, it_is_settled_at_spawn, SPAWNS);
    tcase_add_test(tests, it_is_settled_at_speed_in_a_loop);
    ADD_LOOP(tests, it_spawns_below_z_or_else_on_top_and_drives_on_there, LEVELS);
    tcase_add_test(tests, utm_coordinates_change_nothing);
    tcase_add_loop_test(tests, it_flies_off_a_cliff_and_lands, 0, 2);
    tcase_add_test(tests, a_bank_gives_roll);
    tcase_add_test(tests, it_holds_a_banked_line_at_the_neutral_speed);
    tcase_add_loop_test(tests, a_rough_road_costs_the_same_at_any_rate, 0, 4);
    tcase_add_loop_test(tests, smooth_ground_takes_no_substeps, 0, 2);
    tcase_add_loop_test(tests, no_crash_makes_energy, 0, 60);
    tcase_add_test(tests, leaving_a_rut_is_paid_for_in_the_same_step);
}
