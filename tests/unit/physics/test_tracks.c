/* Tracks against closed forms, on a crawler without losses whose sprockets are driven at set
 * speeds.
 */
#include "rig.h"

#define HULL 4000.0
#define BAND 300.0
#define ROAD_WHEEL 20.0
#define SPROCKET 0.2 /* its radius */
#define ROLLER 0.15  /* the radius of the others */
#define WIDTH 0.3
#define RUN 2.0 /* from the first road wheel to the last */
#define SPRING 4e5
#define PAD 4e6

static const double RATES[] = {30, 500};

typedef struct crawler {
    int wheels;
    double spacing;
    bool is_free; /* its sprockets are not driven */
} crawler;

static double mass_of(crawler c)
{
    return HULL + 2 * (BAND + c.wheels * ROAD_WHEEL);
}

static const char *track(crawler c, const char *name, double side)
{
    const char *wheels = "";
    for (int i = 0; i < c.wheels; i++)
        wheels = text("%s%s%.17g 0 0", wheels, i ? ", " : "", RUN * (0.5 - i / (c.wheels - 1.0)));
    return text("<track name='%s' transform='0 %g 0' sprocket='1.6 0 0.4' sprocket_radius='%g' "
                "idler='-1.6 0 0.4' idler_radius='%g' road_wheels='%s' road_wheel_radius='%g' "
                "width='%g' band_mass='%g' road_wheel_mass='%g' pad_stiffness='%g' "
                "suspension_stiffness='%g' suspension_damping='15e3' suspension_preload='%.17g' "
                "pretension='0' band_stiffness='1'/>%s",
                name, side * c.spacing / 2, SPROCKET, SPROCKET, wheels, ROLLER, WIDTH, BAND,
                ROAD_WHEEL, PAD, SPRING, (HULL / 2 + BAND) * G / c.wheels,
                c.is_free ? ""
                          : text("<dynamometer name='drive_%s'/>%s", name,
                                 links(text("drive_%s.shaft %s.shaft", name, name))));
}

/* Its centre of mass is near the ground, and its band is slack, so its wheels carry equal loads. */
static void load_crawler(crawler c)
{
    load(text("<chassis name='chassis' mass='%g' inertia='3000 5000 6000' "
              "center_of_mass='0 0 -0.2'/>%s%s%s",
              HULL, track(c, "l", 1), track(c, "r", -1), links("chassis.body l.mount r.mount")));
}

static void drive(double left, double right)
{
    set("drive_l.speed", left / SPROCKET);
    set("drive_r.speed", right / SPROCKET);
}

static void pull(double force, double seconds)
{
    for (int i = 0; i < seconds * rig.rate; i++) {
        assert_ok(dg_vehicle_push(rig.vehicle, (double[]){force, 0, 0}, NULL, NULL, rig.errors));
        step();
    }
}

/* ---- The band ---- */

/* That of a ramp: from the sprocket's hub to the first road wheel's, and more for its size. */
static double ramp_angle(void)
{
    return atan(0.4 / 0.6) - asin((SPROCKET - ROLLER) / hypot(0.6, 0.4));
}

START_TEST(it_stands_on_its_weight_and_tension_lifts_its_end_wheels)
{
    const crawler c = {.wheels = 2 + _i, .spacing = 2};
    const double tension = 3000, lift = tension * sin(ramp_angle());
    load_crawler(c);
    set("*.pretension", tension);
    set("*.suspension_stiffness", 1e8);
    start(0, 0);
    assert_close(get("l.load") + get("r.load"), mass_of(c) * G, 1e-6);
    assert_close(get("l.tension"), tension, 1e-6);
    const double ramp = sqrt(0.6 * 0.6 + 0.4 * 0.4 - pow(SPROCKET - ROLLER, 2));
    const double arcs = 2 * SPROCKET * (DG_PI - ramp_angle()) + 2 * ROLLER * ramp_angle();
    assert_close(get("l.band_length"), RUN + 3.2 + 2 * ramp + arcs, 1e-9);
    const double share = PAD / (PAD + 1e8); /* of the lift, that the pad feels */
    if (c.wheels > 2)
        assert_close(get("l.load_2") - get("l.load_1"), share * lift, 0.01);
    const double z = get("chassis.z");
    run(0.3);
    assert_near(get("chassis.z"), z, 1e-7);
}

/* Each end wheel that rises by q lets out q sin(ramp) of band. */
START_TEST(its_tension_follows_the_length_of_its_path)
{
    load_crawler((crawler){.wheels = 4, .spacing = 2});
    set("*.pretension", 20e3);
    set("*.band_stiffness", 5e5);
    start(0, 0);
    const double travel = get("l.travel_1");
    ck_assert(travel > 0.005);
    assert_close(20e3 - get("l.tension"), 5e5 * 2 * travel * sin(ramp_angle()), 0.02);
}

/* The band has its mass twice: once as it is carried, and once as it runs. */
START_TEST(its_band_and_wheels_add_to_the_mass_that_a_force_meets)
{
    const crawler c = {.wheels = 4, .spacing = 2, .is_free = true};
    rig.rate = RATES[_i];
    load_crawler(c);
    set("*.wheel_inertia", 0.8);
    start(2, 0);
    assert_close(get("l.band_speed"), 2, 1e-9);
    pull(2000, 1);
    const double before = get("chassis.vx");
    pull(2000, 1);
    const double wheels = 0.8 * (2 / (SPROCKET * SPROCKET) + 4 / (ROLLER * ROLLER));
    assert_close(2000 / (get("chassis.vx") - before), mass_of(c) + 2 * (BAND + wheels), 1e-3);
    assert_close(get("l.distance"), get("chassis.x"), 2e-3);
}

/* Without gravity the hull turns against a band that is run up, by its 2 A u m / L. */
START_TEST(a_running_band_has_the_angular_momentum_of_its_loop)
{
    const double a = 1.6, b = 1.0, r = 0.2, area = 0.4 * (a + b) + DG_PI * r * r;
    const double around = 2 * (a + b + hypot(a - b, 0.4)), length = around + 2 * DG_PI * r;
    load_crawler((crawler){.wheels = 2, .spacing = 2});
    set("*.road_wheel_radius", r);
    set_text("chassis.inertia", "1e7 1e7 1e7");
    assert_ok(dg_vehicle_set_gravity(rig.vehicle, 0));
    start_at((dg_placement){.z = 5, .has_z = true, .unsettled = true});
    drive(10, 10);
    run(0.1);
    assert_close(-slope("chassis.pitch", 0.5) * 1e7,
                 2 * 2 * (area + r * around) * 10 * BAND / length, 2e-3);
}

START_TEST(its_losses_follow_its_load_its_speed_and_its_tension)
{
    const crawler c = {.wheels = 4, .spacing = 2};
    rig.rate = RATES[_i];
    load_crawler(c);
    set("*.rolling_resistance", 0.03);
    set("*.speed_resistance", 0.002);
    set("*.tension_resistance", 0.05);
    set("*.pretension", 4000);
    drive(5, 5);
    start(5, 0);
    run(0.5);
    const double force = mass_of(c) * G / 2 * (0.03 + 0.002 * 5) + 0.05 * 4000;
    assert_close(get("l.torque"), force * SPROCKET, 1e-3);
    assert_close(get("l.loss_power"), force * 5, 1e-3);
    assert_close(-get("drive_l.torque"), get("l.torque"), 1e-6);
}

/* ---- Firm ground ---- */

START_TEST(it_holds_on_a_slope_without_creep_until_its_grip_gives_out)
{
    const double slope_angle = atan(0.6), mu = _i < 2 ? 0.65 : 0.5;
    rig.rate = RATES[_i % 2];
    load_crawler((crawler){.wheels = 5, .spacing = 2, .is_free = true});
    use_ground(slope_angle, 0, mu);
    set("*.braking_torque", 1e4);
    start(0, 0);
    run(1);
    if (mu > 0.6)
        assert_near(slope("chassis.x", 1), 0, 1e-7);
    else
        assert_close(slope("chassis.vx", 1), -G * (sin(slope_angle) - mu * cos(slope_angle)), 0.01);
}

/* On the spot, with each band sliding along by a w as the hull turns at w, a shoe x from the middle
 * slides along (a, x). Over a run of 2 c, the side forces' moment is
 * mu W (c hypot(a, c) - a^2 asinh(c / a)) / 2 c, and the pulls' is mu W B a asinh(c / a) / 2 c. As
 * the tracks move apart, a goes to 0 and the first goes to mu W l / 4. */
static const double SPACINGS[] = {2, 2, 40};

START_TEST(a_skid_turn_meets_the_moment_of_its_sliding_shoes)
{
    const crawler c = {.wheels = 10, .spacing = SPACINGS[_i]};
    const double mu = 0.6, grip = mu * mass_of(c) * G, half = RUN / 2 * 10 / 9;
    rig.rate = RATES[_i == 1];
    load_crawler(c);
    use_ground(0, 0, mu);
    set("*.slip_stiffness", 1e5);
    start(0, 0);
    drive(-0.3, 0.3);
    run(_i < 2 ? 2 : 8);
    const double a = 0.3 / get("chassis.yaw_rate") - c.spacing / 2, spread = asinh(half / a);
    const double moment = -get("l.mz") - get("r.mz");
    assert_close(get("r.fx") * c.spacing, moment, 0.01);
    if (_i == 2) {
        assert_close(moment, grip * 2 * half / 4, 0.01);
        return;
    }
    assert_close(moment, grip * (half * hypot(a, half) - a * a * spread) / (2 * half), 0.01);
    assert_close(moment, grip * c.spacing * a * spread / (2 * half), 0.01);
}

/* ---- Between its wheels ---- */

/* It is set down with a blade across the middle of its one span, which carries it all. The band
 * leaves each wheel at a to the level, with 2 T sin a = W / 2. */
START_TEST(its_band_carries_it_on_a_blade_as_a_string_would)
{
    const crawler c = {.wheels = 2, .spacing = 2};
    const double tension = 60e3, angle = asin(mass_of(c) * G / (4 * tension));
    rig.rate = RATES[_i];
    load_crawler(c);
    add_file("blade.obj", profile_mesh("-9 -1, -0.01 -1, 0 0, 0.01 -1, 9 -1"));
    use_road("terrain: blade.obj");
    set("*.pretension", tension);
    set("*.suspension_stiffness", 1e8);
    start_at((dg_placement){.z = ROLLER - 0.2, .has_z = true, .unsettled = true});
    for (int i = 0; i < 3 * rig.rate; i++) {
        const double damping = -2e4 * get("chassis.vz");
        assert_ok(dg_vehicle_push(rig.vehicle, (double[]){0, 0, damping}, NULL, NULL, rig.errors));
        step();
    }
    const double radius = 0.97 * ROLLER; /* less the band's play */
    assert_close(get("l.dent_depth"), RUN / 2 * tan(angle) - radius * (1 / cos(angle) - 1), 0.01);
    assert_close(get("l.load_1"), 2 * tension * sin(angle / 2), 0.01);
}

/* ---- Soil ---- */

static const char *const SOILS[] = {"sand", "clay"};

static double modulus_of(const dg_soil *soil)
{
    return soil->kc / WIDTH + soil->kphi;
}

START_TEST(it_sinks_by_bekker_s_law_and_pays_for_its_rut_once)
{
    const crawler c = {.wheels = 6, .spacing = 2};
    const dg_soil *soil = dg_soil_named(SOILS[_i / 2]);
    const double z = pow(mass_of(c) * G / (2 * WIDTH * RUN) / modulus_of(soil), 1 / soil->n);
    const double resistance = WIDTH * modulus_of(soil) * pow(z, soil->n + 1) / (soil->n + 1);
    rig.rate = RATES[_i % 2];
    load_crawler(c);
    use_road(text("material: %s", SOILS[_i / 2]));
    drive(2, 2);
    start(2, 0);
    assert_close(get("l.sinkage"), z, 1e-3);
    run(3);
    assert_close(get("l.sinkage"), z, 0.01);
    assert_close(get("l.torque"), resistance * SPROCKET, 0.02);

    dg_rut_range range;
    dg_rut rut = {.size = sizeof rut};
    assert_ok(dg_vehicle_get_ruts(rig.vehicle, &range));
    ck_assert(dg_vehicle_get_rut(rig.vehicle, range.end - 1, &rut));
    assert_close(rut.depth, z, 0.01);
    assert_near(fabs(rut.to[1]), 1, 1e-6);
    assert_near(rut.width, WIDTH, 1e-6);

    for (int i = 0; i < 3 * rig.rate; i++) {
        const double speed = dg_max(2 - 4 * i / rig.rate, -2);
        drive(speed, speed);
        step();
    }
    assert_near(get("l.torque"), 0, 0.05 * resistance * SPROCKET);
}

/* Held back to a slip i, it thrusts with (A c + W tan phi) (1 - (1 - exp(-i l / K)) K / i l). */
static const double SLIPS[] = {0.01, 0.05, 0.2, 1};

START_TEST(it_pulls_by_janosi_s_law)
{
    const crawler c = {.wheels = 6, .spacing = 2};
    const dg_soil *soil = dg_soil_named(SOILS[_i / 4]);
    const double slip = SLIPS[_i % 4], shear = slip * RUN / soil->shear_modulus;
    const double strength =
        2 * WIDTH * RUN * soil->cohesion + mass_of(c) * G * tan(soil->friction_angle);
    rig.rate = RATES[_i % 2];
    load_crawler(c);
    use_road(text("material: %s", SOILS[_i / 4]));
    drive(1, 1);
    start(1 - slip, 0);
    for (int i = 0; i < 3 * rig.rate; i++)
        pull(-get("l.fx") - get("r.fx") + mass_of(c) * 10 * (1 - slip - get("chassis.vx")), 1e-3);
    assert_close((get("l.torque") + get("r.torque")) / SPROCKET,
                 strength * (1 - (1 - exp(-shear)) / shear), 0.01);
}

START_TEST(it_climbs_out_of_soil_at_the_cost_of_the_height)
{
    const crawler c = {.wheels = 6, .spacing = 2, .is_free = true};
    rig.rate = RATES[_i];
    load_crawler(c);
    use_road("patches: [{x: [-9, 1.2], material: snow}]");
    start(3, 0);
    const double z = get("chassis.z"), mass = mass_of(c) + 2 * BAND;
    double most = 0;
    while (get("chassis.x") < 5 && get("chassis.vx") > 0) {
        step();
        most = dg_max(get("l.load"), most);
    }
    const double lifted = mass_of(c) * G * (get("chassis.z") - z);
    ck_assert(get("chassis.x") >= 5 && get("chassis.z") - z > 0.08);
    ck_assert_double_lt(mass * pow(get("chassis.vx"), 2) / 2, mass * 9 / 2 - lifted);
    ck_assert_double_lt(most, 2.5 * mass_of(c) * G / 2);
}

/* ---- Mistakes ---- */

static const char *const MISTAKES[][3] = {
    {"l.idler", "-1.6 0.1 0.4", "l: its wheels do not lie in one plane: the idler is at y = 0.1"},
    {"l.sprocket", "1.6 -0.02 0.4",
     "one plane: road wheel 1 is at y = 0, and the sprocket at y = -0.02"},
    {"l.sprocket", "0.5 0 0.4", "l: road wheel 1 is at x = 1; expected it behind the sprocket"},
    {"l.idler", "-1 0 0.4", "l: the idler is at x = -1; expected it behind road wheel 3"},
    {"l.idler", "-1.6 0 -0.4", "l: road wheel 3 is at z = 0, so far above its neighbours"},
    {"l.road_wheels", "1 0 0, 0 0.3 0, -1 0 0", "road wheel 2 is at y = 0.3"},
    {"l.road_wheels", "-1 0 0, 1 0 0", "road wheel 2 is at x = 1|from front to back"},
    {"l.road_wheels", "1 0 0, -1 0",
     "l: road_wheels has 5 numbers; expected x y z for each of 2 to 10"},
    {"l.road_wheels", "0 0 0", "road_wheels has 3 numbers"},
    {"l.road_wheels", "", "road_wheels has 0 numbers"},
    {"l.road_wheels", "1 0 0 1 0 0 1 0 0 1 0 0 1 0 0 1 0 0 1 0 0 1 0 0 1 0 0 1 0 0 1 0 0",
     "road_wheels has 33 numbers"},
};

START_TEST(impossible_geometry_is_refused_with_its_cause)
{
    const crawler c = {.wheels = 3, .spacing = 2, .is_free = true};
    const dg_status status = try_graph(
        text("<chassis name='chassis' mass='900' inertia='900 900 900'/>%s%s"
             "<set field='%s' value='%s'/>",
             track(c, "l", 1), links("chassis.body l.mount"), MISTAKES[_i][0], MISTAKES[_i][1]));
    ck_assert(status != DG_OK || dg_vehicle_start(rig.vehicle, NULL, rig.errors) != DG_OK);
    assert_errors(MISTAKES[_i][2]);
}

START_TEST(a_setting_moves_road_wheels_but_cannot_add_any)
{
    load_crawler((crawler){.wheels = 3, .spacing = 2});
    set_text("l.road_wheels", "1 0 0, 0.5 0 0, 0 0 0, -1 0 0");
    ck_assert(dg_vehicle_start(rig.vehicle, NULL, rig.errors) != DG_OK);
    assert_errors("l: road_wheels is set to 4 wheels, but the graph has 3");
    set_text("l.road_wheels", "0.9 0 0, 0 0 0, -0.8 0 0");
    start(0, 0);
    assert_near(get("l.ground_length"), 1.7, 1e-12);
}

/* ---- In a world, and the shipped carrier ---- */

static void run_scene(const char *scene)
{
    add_file("scene.yaml", scene);
    assert_ok(dg_scene_load(rig.context,
                            &(dg_scene_def){.size = sizeof(dg_scene_def), .file = "scene.yaml"},
                            &rig.scene, rig.errors));
    assert_ok(dg_scene_start(rig.scene, rig.errors));
    while (!dg_scene_describe(rig.scene)->finished)
        assert_ok(dg_scene_step(rig.scene, rig.errors));
}

/* A raft on ice goes back by the momentum that the carrier gains on it. */
START_TEST(a_deck_gets_the_opposite_of_what_its_band_pushes_with)
{
    add_graph("raft.xml", "<chassis name='chassis' mass='20000' inertia='1e5 1e6 1e6' "
                          "size='30 6 0.4' box_friction='1'/>");
    run_scene(
        text("{rate: %g, duration: 2, mu: 0, world: {}, log: [v/chassis.vx, raft/chassis.vx], "
             "fleet: [{id: raft, blueprint: raft.xml}, {id: v, blueprint: tracked_apc.xml, "
             "z0: 2, set: {chassis.drag_area: 0}, driver: {speed: 2}}]}",
             _i ? 200.0 : 30));
    const double *row = dg_scene_row(rig.scene),
                 *speeds = row + dg_scene_describe(rig.scene)->column_count - 2;
    ck_assert_double_gt(speeds[0], 1);
    assert_close(-20000 * speeds[1], 11343 * speeds[0], 0.01);
}

static const struct {
    const char *road;
    bool passes;
} OBSTACLES[] = {{"step: {x: 3, height: 0.61}", true},
                 {"step: {x: 3, height: 1}", false},
                 {"trench: {x: 3, width: 1.68}", true},
                 {"trench: {x: 3, width: 3}", false}};

START_TEST(the_carrier_crosses_what_the_m113_can_and_no_more)
{
    run_scene(text("{rate: 30, duration: 10, road: {mu: 0.9, %s}, log: [chassis.x], "
                   "fleet: [{blueprint: tracked_apc.xml, driver: {speed: 1.2}}]}",
                   OBSTACLES[_i].road));
    const double x = dg_scene_row(rig.scene)[dg_scene_describe(rig.scene)->column_count - 1];
    ck_assert_msg(OBSTACLES[_i].passes ? x > 8 : x < 6, "it ends at x = %g", x);
}

START_TEST(the_carrier_s_gears_set_its_tracks_speeds_at_full_lock)
{
    rig.rate = RATES[_i];
    load_file("tracked_apc");
    set("vehicle_control.gear_selection", _i ? 1 : -1);
    set("vehicle_control.throttle", 1);
    set("vehicle_control.steering_input", 1);
    use_ground(0, 0, 0.7);
    start(0, 0);
    run(4);
    assert_close(get("track_r.speed") / get("track_l.speed"), 1.6, 1e-6);
    ck_assert(get("chassis.yaw_rate") * get("chassis.vx") > 0.1);
}

SUITE(tracks)
{
    tcase_add_loop_test(tests, it_stands_on_its_weight_and_tension_lifts_its_end_wheels, 0, 9);
    tcase_add_test(tests, its_tension_follows_the_length_of_its_path);
    ADD_LOOP(tests, its_band_and_wheels_add_to_the_mass_that_a_force_meets, RATES);
    tcase_add_test(tests, a_running_band_has_the_angular_momentum_of_its_loop);
    ADD_LOOP(tests, its_losses_follow_its_load_its_speed_and_its_tension, RATES);
    tcase_add_loop_test(tests, it_holds_on_a_slope_without_creep_until_its_grip_gives_out, 0, 4);
    ADD_LOOP(tests, a_skid_turn_meets_the_moment_of_its_sliding_shoes, SPACINGS);
    ADD_LOOP(tests, its_band_carries_it_on_a_blade_as_a_string_would, RATES);
    tcase_add_loop_test(tests, it_sinks_by_bekker_s_law_and_pays_for_its_rut_once, 0, 4);
    tcase_add_loop_test(tests, it_pulls_by_janosi_s_law, 0, 8);
    ADD_LOOP(tests, it_climbs_out_of_soil_at_the_cost_of_the_height, RATES);
    ADD_LOOP(tests, impossible_geometry_is_refused_with_its_cause, MISTAKES);
    tcase_add_test(tests, a_setting_moves_road_wheels_but_cannot_add_any);
    ADD_LOOP(tests, a_deck_gets_the_opposite_of_what_its_band_pushes_with, RATES);
    ADD_LOOP(tests, the_carrier_crosses_what_the_m113_can_and_no_more, OBSTACLES);
    ADD_LOOP(tests, the_carrier_s_gears_set_its_tracks_speeds_at_full_lock, RATES);
}
