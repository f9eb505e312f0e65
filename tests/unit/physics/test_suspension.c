/* Axles, suspension geometry and tables, against statics and linear vibration. */
#include "rig.h"

#define MASS 2000.0
#define ROLL_INERTIA 900.0
#define HEIGHT 0.9 /* of the centre of mass */
#define TRACK 1.6
#define BASE 3.0
#define RADIUS 0.4
#define SPRING 1e5
#define DAMPER 5e3
#define ROLL_STIFFNESS (SPRING * TRACK * TRACK) /* of both axles */
#define BANK 0.05

static const char *wheel(const char *name, double x, double y)
{
    return text("<wheel name='%s' transform='%g %g 0' radius='%g' width='0.01' mass='0' "
                "inertia='0.01' suspension_stiffness='%g' suspension_damping='%g' "
                "suspension_preload='%.17g' tire_stiffness='1e9' carcass_ratio='1e-3'/>",
                name, x, y, RADIUS, SPRING, DAMPER, MASS * G / 4);
}

/* Its wheels weigh nothing, its tyres are all but rigid, and it stands at zero travel. */
static dg_status try_car(const char *more)
{
    return try_graph(
        text("<chassis name='chassis' mass='%g' inertia='%g 3000 3500' center_of_mass='0 0 %g'/>"
             "%s%s%s%s<torque_source name='drive'/>%s%s",
             MASS, ROLL_INERTIA, HEIGHT - RADIUS, wheel("w_fl", BASE / 2, TRACK / 2),
             wheel("w_fr", BASE / 2, -TRACK / 2), wheel("w_rl", -BASE / 2, TRACK / 2),
             wheel("w_rr", -BASE / 2, -TRACK / 2),
             links("chassis.body w_*.mount; drive.shaft w_r*.shaft"), more));
}

/* One axle is declared before its wheels, and one after. */
static void load_car(bool solid)
{
    assert_ok(try_car(
        text("<axle name='a_axle'/><axle name='z_axle'/><set field='*_axle.kind' value='%s'/>%s",
             solid ? "solid" : "independent",
             links("a_axle.left w_fl.suspension; a_axle.right w_fr.suspension;"
                   "z_axle.left w_rl.suspension; z_axle.right w_rr.suspension"))));
}

static void park_on_bank(void)
{
    use_ground(0, BANK, 1);
    set("w_*.braking_torque", 1e5);
    start(0, 0);
}

/* (K - m g d cos) roll = m g d sin, for a centre of mass d above the roll axis. */
static double roll_on_bank(double stiffness, double moment)
{
    return G * moment * sin(BANK) / (stiffness - G * moment * cos(BANK));
}

static void kick(double up, double rolling)
{
    assert_ok(dg_vehicle_push(rig.vehicle, (double[]){0, 0, MASS * up * rig.rate}, NULL,
                              (double[]){ROLL_INERTIA * rolling * rig.rate, 0, 0}, rig.errors));
}

START_TEST(an_axle_with_its_defaults_changes_nothing)
{
    double y[2];
    for (int i = 0; i < 2; i++) {
        if (i)
            load_car(false);
        else
            assert_ok(try_car(""));
        set("w_f*.steering_angle", 0.05);
        start(15, 0);
        run(3);
        y[i] = get("chassis.y");
    }
    ck_assert_double_gt(y[0], 5);
    assert_near(y[1], y[0], 1e-8);
}

START_TEST(anti_roll_adds_to_the_roll_stiffness)
{
    const double bar = _i ? -6e4 : 2e5;
    load_car(false);
    set("*_axle.anti_roll_stiffness", bar);
    park_on_bank();
    const double roll = roll_on_bank(ROLL_STIFFNESS + 2 * bar, MASS * HEIGHT);
    for (int i = 0; i < 2; i++, run(2)) {
        assert_close(get("a_axle.roll"), -roll, 3e-3);
        assert_close(get("z_axle.anti_roll_torque"), -bar * roll, 3e-3);
    }
}

START_TEST(inboard_springs_resist_roll_by_their_spacing_squared)
{
    load_car(true);
    set("*_axle.spring_spacing", 0.6 * TRACK);
    park_on_bank();
    assert_close(get("a_axle.roll"), -roll_on_bank(0.36 * ROLL_STIFFNESS, MASS * HEIGHT), 5e-3);
}

/* On ice it rolls about its centre of mass, and decays as exp(-c t / 2 I). */
START_TEST(roll_is_damped_by_the_dampers_spacing_and_the_bar)
{
    const double damping = 0.04 * DAMPER * TRACK * TRACK + 2 * 100;
    const double decay = damping / (2 * ROLL_INERTIA);
    const double stiffness = ROLL_STIFFNESS - MASS * G * HEIGHT;
    const double frequency = sqrt(stiffness / ROLL_INERTIA - decay * decay);
    rig.rate = 1000;
    load_car(false);
    set("*_axle.damper_spacing", 0.2 * TRACK);
    set("*_axle.anti_roll_damping", 100);
    use_ground(0, 0, 0);
    start(0, 0);
    kick(0, 0.1);
    for (int i = 1; i <= 2000; i++) {
        step();
        const double t = i / rig.rate, envelope = 0.1 / frequency * exp(-decay * t);
        assert_near(get("chassis.roll"), envelope * sin(frequency * t), 0.03 * envelope);
    }
}

/* Links carry the rest of the moment, so the load moves over all the same. */
START_TEST(a_roll_centre_shortens_the_rolling_lever)
{
    load_car(true);
    set("*_axle.roll_center_height", 0.6);
    park_on_bank();
    const double roll = roll_on_bank(ROLL_STIFFNESS, MASS * (HEIGHT - 0.6));
    const double moment = MASS * G * (HEIGHT * sin(BANK) + (HEIGHT - 0.6) * roll);
    for (int i = 0; i < 2; i++, run(2)) {
        assert_close(get("a_axle.roll"), -roll, 3e-3);
        assert_close(get("w_fr.load") - get("w_fl.load"), moment / TRACK, 3e-3);
    }
}

/* With the roll axis through the centre of mass, only wheels that lean with the body roll it. */
START_TEST(a_solid_axle_keeps_its_own_weight_off_the_springs)
{
    load_car(_i);
    set("*_axle.roll_center_height", HEIGHT);
    set("w_*.mass", 100);
    park_on_bank();
    const double leaning = G * 400 * RADIUS * sin(BANK) / ROLL_STIFFNESS;
    for (int i = 0; i < 2; i++, run(2))
        assert_near(get("a_axle.roll"), _i ? 0 : -leaning, 0.1 * leaning);
}

/* The same under a sideways acceleration. */
START_TEST(a_solid_axle_keeps_its_own_inertia_off_the_springs)
{
    load_car(true);
    set("*_axle.roll_center_height", 0.7);
    set("w_*.mass", 100);
    set("w_f*.steering_angle", 0.02);
    start(15, 0);
    run(5);
    const double lever = MASS * (HEIGHT - 0.7);
    assert_close((get("a_axle.roll") + get("z_axle.roll")) / 2,
                 -lever * get("chassis.ay") / ROLL_STIFFNESS, 0.02);
}

/* Toe makes the tyres push inwards. */
START_TEST(side_forces_jack_only_independent_wheels)
{
    load_car(_i);
    set("*_axle.roll_center_height", 0.3);
    set("w_*.toe", 0.01);
    start(10, 0);
    run(3);
    const double push = get("w_fr.fy");
    assert_close(push, 15 * 0.01 * MASS * G / 4, 0.03);
    assert_near((get("w_fl.travel") + get("w_rl.travel")) / 2,
                _i ? 0 : -push * 0.3 / (TRACK / 2) / SPRING, 3e-5);
    assert_near(get("w_fl.road_wheel_angle"), -0.01, 1e-12);
}

START_TEST(only_independent_wheels_scrub_in_heave)
{
    load_car(_i);
    set("*_axle.roll_center_height", 0.3);
    set("w_*.suspension_force", -2000);
    start(0, 0);
    assert_close(get("w_fl.travel"), 0.02, 1e-6);
    assert_near(get("w_fl.y"), TRACK / 2 + (_i ? 0 : 0.02 * 0.3 / (TRACK / 2)), 1e-7);
}

/* In free fall a torque on the body rolls the axles too, once the springs have stopped ringing. */
START_TEST(a_solid_axle_has_its_roll_inertia)
{
    load_car(true);
    set_text("chassis.center_of_mass", "0 0 0");
    set("w_*.mass", 100);
    set("w_*.suspension_preload", 0);
    set("*_axle.roll_center_height", RADIUS);
    set("*_axle.roll_inertia", 60);
    assert_ok(dg_vehicle_set_gravity(rig.vehicle, 0));
    start_at((dg_placement){.z = 10, .has_z = true, .unsettled = true});
    kick(0, 0.1);
    run(3);
    assert_close(get("chassis.roll_rate"), 0.1 * ROLL_INERTIA / (ROLL_INERTIA + 120), 1e-3);
}

START_TEST(high_roll_centres_come_to_rest_at_30_hz)
{
    rig.rate = 30;
    load_car(_i % 2);
    set("*_axle.roll_center_height", 0.8);
    set("*_axle.anti_roll_stiffness", _i < 4 ? -5e4 : 1e7);
    set("w_*.mass", _i & 2 ? 100 : 0);
    set("w_*.tire_stiffness", 8e5);
    set("w_*.carcass_ratio", 0.8);
    start(0, 0);
    kick(-0.5, 1);
    run(15);
    assert_near(get("chassis.speed"), 0, 1e-5);
    assert_near(get("chassis.roll_rate"), 0, 1e-5);
}

START_TEST(travel_steers_and_camber_leans)
{
    load_car(false);
    set("w_f*.bump_steer", 0.2);
    set_text("w_f*.bump_steer_table", "0 0; 0.1 0.03");
    set("w_f*.camber", -0.05);
    set("z_axle.roll_steer", 0.3);
    set_text("z_axle.heave_steer_table", "0 0; 0.1 0.01");
    set("w_*.suspension_force", -2000);
    park_on_bank();
    assert_near(get("w_fl.road_wheel_angle"), -0.5 * get("w_fl.travel"), 1e-8);
    assert_near(get("w_fr.road_wheel_angle"), 0.5 * get("w_fr.travel"), 1e-8);
    const double left = get("w_rl.travel"), right = get("w_rr.travel");
    ck_assert_double_gt(right - left, 0.005);
    for (int i = 0; i < 2; i++) {
        assert_near(get(i ? "w_rl.road_wheel_angle" : "w_rr.road_wheel_angle"),
                    0.3 * (left - right) / TRACK + 0.1 * (left + right) / 2, 1e-8);
        double pose[7];
        size_t count;
        assert_ok(
            dg_get_numbers(rig.vehicle, field(i ? "w_fl.pose" : "w_fr.pose"), pose, 7, &count));
        const dg_vec axle =
            dg_rotate((dg_quat){pose[3], pose[4], pose[5], pose[6]}, (dg_vec){0, 1, 0});
        assert_near(asin(axle.z) - get("chassis.roll"), i ? 0.05 : -0.05, 1e-4);
    }
}

/* A spring carries the load that moves to its wheel, less the ground's force times the tangent. */
START_TEST(anti_dive_and_anti_squat_relieve_the_springs)
{
    const bool braking = _i > 0, inboard = _i == 2;
    load_car(false);
    set("w_r*.anti_squat_angle", atan(0.15));
    if (!inboard)
        set("w_r*.anti_dive_angle", atan(0.25));
    set(braking ? "w_r*.braking_torque" : "drive.torque", 600);
    start(25, 0);
    run(3);
    const double fx = get("w_rl.fx"), pitch = get("chassis.pitch"), load = get("w_rl.load");
    const double lift = braking && !inboard ? -0.25 * fx : 0.15 * (fx - load * pitch);
    ck_assert_double_gt(fabs(lift), 100);
    assert_near(SPRING * get("w_rl.travel"), load - MASS * G / 4 - lift, 8);
}

START_TEST(it_settles_as_its_brakes_will_hold_it)
{
    load_car(false);
    set("w_*.anti_squat_angle", 0.1);
    set("w_f*.anti_dive_angle", 0.3);
    set("w_*.braking_torque", 1e5);
    use_ground(-0.3, 0, 1);
    start(0, 0);
    const double travel = get("w_fl.travel");
    run(3);
    assert_near(get("w_fl.travel"), travel, 1e-5);
}

static const struct {
    double force, travel;
} SPRUNG[] = {{1000, 0.005}, {3000, 0.03}, {6000, 0.051}, {1e4, 0.072}, {-3000, -0.02}};

START_TEST(a_spring_follows_its_table_and_goes_on_beyond_it)
{
    if (_i % 2)
        load_car(false);
    else
        assert_ok(try_car(""));
    set_text("w_*.spring_table", "-0.01 -2000; 0.01 2000; 0.05 4000; 0.052 8000");
    set("w_*.suspension_force", -SPRUNG[_i / 2].force);
    start(0, 0);
    for (int i = 0; i < 2; i++, run(1))
        assert_close(get("w_rr.travel"), SPRUNG[_i / 2].travel, 1e-6);
}

static const struct {
    double force, rate;
} DAMPED[] = {{500, 0.05}, {1250, 0.3}, {2000, 0.6}, {-1500, -0.05}};

/* With no spring to speak of, it yields at the speed at which the damper gives the force. */
START_TEST(a_damper_follows_its_table_and_goes_on_beyond_it)
{
    load_car(false);
    set_text("w_*.damper_table", "-0.1 -3000; 0 0; 0.1 1000; 0.5 1500");
    set("w_*.suspension_stiffness", 1e-3);
    set("w_*.suspension_force", -DAMPED[_i].force);
    start_at((dg_placement){.unsettled = true});
    run(5);
    assert_close(slope("w_fl.travel", 0.2), DAMPED[_i].rate, 1e-3);
}

/* A torque about x alone gives I^-1 (T, 0, 0), which has a part about z. */
/* Far from the ground, without gravity or dampers, its preloads set its wheels swinging. */
static void float_away(double rate)
{
    set("w_*.mass", 60);
    set("w_*.suspension_damping", 0);
    assert_ok(dg_vehicle_set_gravity(rig.vehicle, 0));
    rig.rate = rate;
    start_at((dg_placement){.z = 100, .has_z = true, .unsettled = true});
}

/* They start from rest at zero travel, so that is where each swing must end. */
START_TEST(a_stiff_rubber_gives_back_what_it_took)
{
    if (_i)
        load_car(false);
    else
        assert_ok(try_car(""));
    set_text("w_*.spring_table", "-0.2 -3e5; -0.05 -5000; 0 0");
    float_away(60);
    double highest = -1;
    for (int i = 0; i < 600; i++) {
        const double before = get("w_fl.travel");
        step();
        const double middle = (before + get("w_fl.travel")) / 2;
        ck_assert_double_lt(middle, 0.003);
        highest = i > 500 ? fmax(highest, middle) : highest;
    }
    ck_assert_double_gt(highest, -0.01);
}

static double center_of_mass_z(void)
{
    const double wheels = get("w_fl.z") + get("w_fr.z") + get("w_rl.z") + get("w_rr.z");
    return (MASS * get("chassis.z") + 60 * wheels) / (MASS + 4 * 60);
}

START_TEST(a_beam_that_tramps_gives_no_thrust)
{
    load_car(true);
    set("w_*l.suspension_preload", -MASS * G / 4);
    float_away(2000);
    const double before = center_of_mass_z();
    run(2);
    assert_near(center_of_mass_z(), before, 0.002);
}

START_TEST(anti_roll_cannot_outweigh_the_springs)
{
    load_car(false);
    set("a_axle.anti_roll_stiffness", -0.99 * ROLL_STIFFNESS / 2);
    assert_ok(dg_vehicle_check(rig.vehicle, rig.errors));
    set("w_fl.suspension_stiffness", 0.9 * SPRING);
    ck_assert_int_eq(dg_vehicle_check(rig.vehicle, rig.errors), DG_BAD_INPUT);
    assert_errors("a_axle: anti_roll_stiffness|outweighs its springs|more than -121263");
    set_text("w_fl.spring_table", "-0.1 -2e4; 0.1 2e4");
    assert_ok(dg_vehicle_check(rig.vehicle, rig.errors));
}

START_TEST(products_of_inertia_couple_roll_and_yaw)
{
    load("<chassis name='chassis' mass='1' inertia='900 2000 2500' products_of_inertia='0 -300 "
         "0'/>");
    start_at((dg_placement){.z = 100, .has_z = true, .unsettled = true});
    kick(0, 1e-3);
    step();
    const double determinant = 900 * 2500 - 300 * 300;
    assert_close(get("chassis.roll_rate"), 0.9 * 2500 / determinant, 1e-6);
    assert_close(get("chassis.yaw_rate"), 0.9 * 300 / determinant, 1e-6);
}

static const struct {
    const char *more, *errors;
} MISTAKES[] = {
    {"<axle name='a'/>", "a.left is connected to 0 wheels|a.right"},
    {"<axle name='a'/><connect from='a.left' to='w_f*.suspension'/>",
     "a.left is connected to 2 wheels"},
    {"<axle name='a'/><connect from='w_fl.suspension' to='a.left a.right'/>", "shares its wheel"},
    {"<connect from='w_fl.suspension' to='w_fr.suspension'/>", "w_fl.suspension|<axle>"},
    {"<axle name='a'/><connect from='a.left' to='w_fl.shaft'/>", "suspension port|shaft port"},
    {"<set field='w_fl.spring_table' value='0 0; 1 -1'/>", "spring_table falls"},
    {"<set field='w_fl.damper_table' value='-1 5; 0 0; 1 5'/>", "negative in rebound"},
    {"<set field='w_fl.damper_table' value='0 5; 1 9'/>", "5 N at rest"},
    {"<set field='chassis.products_of_inertia' value='0 1800 0'/>", "too large for its inertia"},
};

START_TEST(mistakes_are_refused_with_their_cause)
{
    const char *more = MISTAKES[_i].more, *connect = strstr(more, "<connect");
    if (connect)
        more = text("%.*s<connections name='c'>%s</connections>", (int)(connect - more), more,
                    connect);
    ck_assert_int_eq(try_car(more), DG_BAD_INPUT);
    assert_errors(MISTAKES[_i].errors);
}

START_TEST(an_axle_cannot_span_two_bodies)
{
    ck_assert_int_eq(
        try_car(
            text("%s%s%s<axle name='a'/>%s", body_at("arm", "0 0 0", 10, 1),
                 joint("hinge", "pin", "chassis arm", "axis='0 1 0'"), wheel("spare", 0, -1),
                 links("arm.body spare.mount; a.left w_fl.suspension; a.right spare.suspension"))),
        DG_BAD_INPUT);
    assert_errors("a: its wheels are on two bodies");
}

SUITE(suspension)
{
    tcase_add_test(tests, an_axle_with_its_defaults_changes_nothing);
    tcase_add_loop_test(tests, anti_roll_adds_to_the_roll_stiffness, 0, 2);
    tcase_add_test(tests, inboard_springs_resist_roll_by_their_spacing_squared);
    tcase_add_test(tests, roll_is_damped_by_the_dampers_spacing_and_the_bar);
    tcase_add_test(tests, a_roll_centre_shortens_the_rolling_lever);
    tcase_add_loop_test(tests, a_solid_axle_keeps_its_own_weight_off_the_springs, 0, 2);
    tcase_add_test(tests, a_solid_axle_keeps_its_own_inertia_off_the_springs);
    tcase_add_loop_test(tests, side_forces_jack_only_independent_wheels, 0, 2);
    tcase_add_loop_test(tests, only_independent_wheels_scrub_in_heave, 0, 2);
    tcase_add_test(tests, a_solid_axle_has_its_roll_inertia);
    tcase_add_loop_test(tests, high_roll_centres_come_to_rest_at_30_hz, 0, 8);
    tcase_add_test(tests, travel_steers_and_camber_leans);
    tcase_add_loop_test(tests, anti_dive_and_anti_squat_relieve_the_springs, 0, 3);
    tcase_add_test(tests, it_settles_as_its_brakes_will_hold_it);
    tcase_add_loop_test(tests, a_spring_follows_its_table_and_goes_on_beyond_it, 0,
                        2 * DG_COUNT(SPRUNG));
    ADD_LOOP(tests, a_damper_follows_its_table_and_goes_on_beyond_it, DAMPED);
    tcase_add_loop_test(tests, a_stiff_rubber_gives_back_what_it_took, 0, 2);
    tcase_add_test(tests, a_beam_that_tramps_gives_no_thrust);
    tcase_add_test(tests, anti_roll_cannot_outweigh_the_springs);
    tcase_add_test(tests, products_of_inertia_couple_roll_and_yaw);
    ADD_LOOP(tests, mistakes_are_refused_with_their_cause, MISTAKES);
    tcase_add_test(tests, an_axle_cannot_span_two_bodies);
}
