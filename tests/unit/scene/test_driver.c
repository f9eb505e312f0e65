/* The scene's driver, and the energy of a trip. */
#include "rig.h"

static const char *const GRAPHS[] = {"awd_4x4", "hybrid_4x4", "awd_8x8", "skid_8x8", "tracked_apc"};
static const dg_entrant *entrant;

static dg_status try_trip(const char *graph, const char *scene_keys, const char *vehicle_keys)
{
    add_file("trip.yaml",
             text("%s\nfleet:\n- blueprint: %s\n  %s\n", scene_keys, graph, vehicle_keys));
    return dg_scene_load(rig.context,
                         &(dg_scene_def){.size = sizeof(dg_scene_def), .file = "trip.yaml"},
                         &rig.scene, rig.errors);
}

static void begin_trip(const char *graph, const char *scene_keys, const char *vehicle_keys)
{
    assert_ok(try_trip(graph, scene_keys, vehicle_keys));
    assert_ok(dg_scene_start(rig.scene, rig.errors));
    entrant = dg_scene_entrant(rig.scene, 0);
}

/* False once the scene has ended. */
static bool go_on(void)
{
    if (dg_scene_describe(rig.scene)->finished)
        return false;
    if (dg_scene_step(rig.scene, rig.errors) != DG_OK)
        ck_abort_msg("%s", dg_errors_text(rig.errors));
    return true;
}

static double now(const char *path)
{
    const dg_field *found = NULL;
    double value = NAN;
    dg_model_find(entrant->model, path, &found, NULL);
    dg_get(entrant->vehicle, found, &value);
    return value;
}

/* The area under this cycle is 12 * (7.5 + 20 + 5) - 2 * (2.5 + 5 + 2.5) = 370 m. */
START_TEST(it_follows_a_cycle_forwards_and_back)
{
    add_file(
        "cycle.txt",
        "Time_s "
        "Speed_kmh\n0\t0\n2\t0\n17\t43.2\n37\t43.2\n47\t0\n50\t0\n55\t-7.2\n60\t-7.2\n65\t0\n");
    begin_trip(GRAPHS[_i], "rate: 30\nduration: 75", "driver: {speed: cycle.txt}");
    while (go_on()) {
        const double t = dg_scene_describe(rig.scene)->time;
        if (t > 2 && t < 47 &&
            fabs(now("chassis.vx") - fmin(fmin(0.8 * (t - 2), 12), 1.2 * (47 - t))) > 0.6)
            ck_abort_msg("%g m/s at %g s", now("chassis.vx"), t);
    }
    assert_close(now("chassis.x"), 370, 0.01);
    assert_near(now("chassis.speed"), 0, 1e-3);
}

static const struct {
    const char *graph, *mode;
    double speed;
} BY_HAND[] = {
    {"manual_4x4", "manual", 0}, {"manual_4x4", "manual", 30}, {"awd_4x4", "semi_automatic", 0}};

/* It stops, and then covers 20 * (10 + 10 + 7.5) - 2 * (2.5 + 5 + 2.5) = 530 m. */
START_TEST(it_changes_gear_by_hand_and_never_stalls)
{
    const double speed = BY_HAND[_i / 2].speed;
    begin_trip(BY_HAND[_i / 2].graph, text("duration: 80\nrate: %d", _i % 2 ? 30 : 200),
               text("set: {transmission.mode: %s}\n  vx0: %g\n  driver: {speed: [[0, %g], [12, 0], "
                    "[15, 0], [35, 20], [45, 20], [60, 0], [62, 0], [67, -2], [72, -2], [77, 0]]}",
                    BY_HAND[_i / 2].mode, speed, speed));
    double from = 0, lowest = INFINITY, highest = 0, top_gear = 0;
    while (go_on()) {
        from = dg_scene_describe(rig.scene)->time < 14 ? now("chassis.x") : from;
        lowest = fmin(lowest, now("engine.rpm"));
        highest = fmax(highest, now("engine.rpm"));
        top_gear = fmax(top_gear, now("transmission.gear"));
    }
    assert_close(now("chassis.x") - from, 530, 0.02);
    ck_assert_double_gt(lowest, 0.8 * now("engine.idle_rpm"));
    ck_assert_double_lt(highest, 4000);
    ck_assert_double_ge(top_gear, 4);
    ck_assert_double_eq(now("transmission.gear"), -1);
}

START_TEST(it_holds_a_speed_on_a_grade)
{
    begin_trip("awd_4x4", text("duration: 40\nrate: 60\ngrade: %d %%", _i ? 10 : -10),
               "vx0: 20\n  driver: {speed: 15 m/s}");
    ck_assert_double_ge(now("transmission.gear"), 4);
    while (go_on())
        continue;
    assert_near(now("chassis.vx"), 15, 0.01);
}

static const double CLIMBS[][2] = {{5, 3}, {5, 10}, {10, 10}, {15, 6}, {20, 15}};

START_TEST(the_gearbox_does_not_hunt_while_it_holds_a_speed)
{
    begin_trip("awd_4x4", text("duration: 60\nrate: 30\ngrade: %g %%", CLIMBS[_i][1]),
               text("driver: {speed: %g}", CLIMBS[_i][0]));
    int late_shifts = 0;
    double gear = 0;
    while (go_on()) {
        late_shifts += dg_scene_describe(rig.scene)->time > 25 && now("transmission.gear") != gear;
        gear = now("transmission.gear");
    }
    ck_assert_int_eq(late_shifts, 0);
    assert_near(now("chassis.vx"), CLIMBS[_i][0], 0.01);
}

START_TEST(it_laps_a_circle)
{
    const char *points = "x [km],y [km]\n";
    for (int i = 0; i <= 90; i++)
        points = text("%s%.9f,%.9f\n", points, 0.04 * sin(i * DG_PI / 45),
                      0.04 - 0.04 * cos(i * DG_PI / 45));
    add_file("lap.csv", points);
    begin_trip(GRAPHS[_i], "rate: 30\nduration: 70", "driver: {speed: 6, path: lap.csv}");
    double worst = 0;
    while (go_on())
        worst = fmax(worst, fabs(hypot(now("chassis.x"), now("chassis.y") - 40) - 40));
    ck_assert_double_lt(worst, 0.3);
    ck_assert_double_gt(now("chassis.yaw"), 2.5 * DG_PI);
}

START_TEST(it_changes_lane_and_runs_on_past_the_path_s_end)
{
    begin_trip(
        "awd_4x4", "duration: 15",
        "vx0: 20\n  driver: {speed: 20, path: [[0, 0], [40, 0], [40, 0], [80, 3.5], [100, 3.5]]}");
    while (go_on())
        continue;
    assert_near(now("chassis.y"), 3.5, 0.02);
    assert_near(now("chassis.yaw"), 0, 1e-3);
}

/* Forwards and in reverse, from a metre beside the path. */
START_TEST(it_steers_by_a_waist_without_weaving)
{
    const int way = _i ? -1 : 1;
    begin_trip("hydrostatic_loader", "duration: 16\nrate: 30",
               text("driver: {speed: %d, path: [[0, 1], [%d, 1]]}", 3 * way, 100 * way));
    while (go_on())
        ck_assert_double_lt(fabs(now("chassis.y") - 0.5), 0.8);
    assert_near(now("chassis.y"), 1, 0.02);
    assert_near(now("waist.position"), 0, 0.01);
}

START_TEST(timelines_and_events_take_controls_from_it)
{
    begin_trip("awd_4x4", "duration: 12",
               "driver: {speed: 30}\n  inputs: {vehicle_control.gear_selection: 1}\n"
               "  events: [{when: time >= 6, set: {vehicle_control.throttle: 0, "
               "vehicle_control.brake_input: 1}}]");
    while (go_on())
        if (now("transmission.gear") != 1)
            ck_abort_msg("it changed gear");
    assert_near(now("chassis.speed"), 0, 0.01);
}

/* The shaft's speed is the time, and its power is never negative. */
START_TEST(an_equality_fires_in_the_step_that_passes_it)
{
    static const struct {
        const char *when;
        double time;
    } events[] = {{"time == 0.715", 0.72}, {"s.speed == 2.445", 2.45}, {"t.power == -1", 5}};
    add_graph("bench.xml",
              text("<torque_source name='t' torque='1'/><shaft name='s' inertia='1'/>%s",
                   links("t.shaft s.shaft")));
    begin_trip("bench.xml", "duration: 5\nrate: 100",
               text("events: [{when: %s, stop: true}]", events[_i].when));
    while (go_on())
        continue;
    assert_near(dg_scene_describe(rig.scene)->time, events[_i].time, 1e-9);
}

static const char *const MISTAKES[][3] = {
    {"awd_4x4", "driver: {sped: 3}", "did you mean 'speed'"},
    {"awd_4x4", "driver: {speed: 3 kg}", "driver.speed|does not fit"},
    {"awd_4x4", "driver: {speed: absent.csv}", "absent.csv"},
    {"awd_4x4", "driver: {path: [[1, 1], [1, 1]]}", "two or more different points"},
    {"awd_4x4", "driver: {path: [1, 2]}", "[x, y]"},
    {"bare.xml", "driver: {speed: 3}", "needs vehicle_control.throttle"},
};

START_TEST(a_driver_s_mistakes_are_named)
{
    add_graph("bare.xml", "<chassis name='c' mass='1' inertia='1 1 1'/>");
    ck_assert_int_eq(try_trip(MISTAKES[_i][0], "", MISTAKES[_i][1]), DG_BAD_INPUT);
    assert_errors(text("trip.yaml:4: |%s", MISTAKES[_i][2]));
}

static const char *const WHEELS[] = {"wheel_fl", "wheel_fr", "wheel_rl", "wheel_rr"};

static double of_part(const char *part, const char *name)
{
    char path[64];
    snprintf(path, sizeof path, "%s.%s", part, name);
    return now(path);
}

static double of_wheel(size_t wheel, const char *name)
{
    return of_part(WHEELS[wheel], name);
}

static double loss_in(const char *part)
{
    return of_part(part, "input_power") - of_part(part, "power");
}

static double kinetic_energy(void)
{
    double energy =
        1950 * pow(now("chassis.speed"), 2) +
        (now("engine.inertia") + now("converter.inertia")) * pow(now("engine.speed"), 2) +
        now("transmission.inertia") * pow(now("transmission.input_speed"), 2) +
        3 * now("diff_center.inertia") * pow(now("transmission.speed"), 2);
    for (size_t i = 0; i < DG_COUNT(WHEELS); i++)
        energy += of_wheel(i, "inertia") * pow(of_wheel(i, "speed"), 2);
    return energy / 2;
}

/* The driveline's parts, the air, and at each wheel the brake, rolling resistance and slip. */
static double lost_power(void)
{
    const double v = now("chassis.vx");
    double power = loss_in("converter") + loss_in("transmission") + loss_in("diff_center") +
                   loss_in("diff_axle_f") + loss_in("diff_axle_r") +
                   1.225 / 2 * now("chassis.drag_area") * fabs(v * v * v);
    for (size_t i = 0; i < DG_COUNT(WHEELS); i++) {
        const double tread = of_wheel(i, "speed") * of_wheel(i, "radius");
        power += of_wheel(i, "brake_power") + of_wheel(i, "fx") * (tread - v) +
                 of_wheel(i, "rolling_resistance") * of_wheel(i, "load") * fabs(tread);
    }
    return power;
}

START_TEST(the_engine_s_work_over_a_cycle_is_all_accounted_for)
{
    const double rate = _i ? 200 : 30;
    begin_trip("awd_4x4", text("duration: 110\nrate: %g", rate),
               "driver: {speed: [[2, 0], [12, 14], [25, 14], [35, 0], [40, 0], [65, 28], [85, 28], "
               "[100, 12]]}");
    double work = 0, shaft_work = 0, losses = 0;
    const double before = kinetic_energy();
    while (go_on()) {
        work += now("engine.power") / rate;
        losses += lost_power() / rate;
        shaft_work += (now("diff_axle_f.power") + now("diff_axle_r.power")) / rate;
        for (size_t i = 0; i < DG_COUNT(WHEELS); i++)
            shaft_work -= of_wheel(i, "power") / rate;
    }
    assert_close(losses + kinetic_energy() - before, work, 0.005);
    assert_near(shaft_work, 0, 1e-6 * work);
}

SUITE(driver)
{
    /* The carrier, which is last, has not the power for that cycle. */
    tcase_add_loop_test(tests, it_follows_a_cycle_forwards_and_back, 0, DG_COUNT(GRAPHS) - 1);
    tcase_add_loop_test(tests, it_changes_gear_by_hand_and_never_stalls, 0, 2 * DG_COUNT(BY_HAND));
    tcase_add_loop_test(tests, it_holds_a_speed_on_a_grade, 0, 2);
    ADD_LOOP(tests, the_gearbox_does_not_hunt_while_it_holds_a_speed, CLIMBS);
    ADD_LOOP(tests, it_laps_a_circle, GRAPHS);
    tcase_add_test(tests, it_changes_lane_and_runs_on_past_the_path_s_end);
    tcase_add_loop_test(tests, it_steers_by_a_waist_without_weaving, 0, 2);
    tcase_add_test(tests, timelines_and_events_take_controls_from_it);
    tcase_add_loop_test(tests, an_equality_fires_in_the_step_that_passes_it, 0, 3);
    ADD_LOOP(tests, a_driver_s_mistakes_are_named, MISTAKES);
    tcase_add_loop_test(tests, the_engine_s_work_over_a_cycle_is_all_accounted_for, 0, 2);
}
