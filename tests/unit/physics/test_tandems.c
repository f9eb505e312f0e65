/* Axles that share their load, and bodies that are fixed together. */
#include "rig.h"

#define STEER 4.0 /* ahead of the tandem's middle */
#define HALF 0.6  /* of its spread */
#define MASS 9000.0
#define CENTER 1.0
#define UNSPRUNG 100.0
#define RADIUS 0.5

static const double RATES[] = {30, 1000};

static const char *axle(char name, double x)
{
    const char *graph = text("<axle name='axle_%c' spring_spacing='1.2'/>", name);
    for (int side = 0; side < 2; side++)
        graph = text("%s<wheel name='wheel_%c%c' transform='%g %d 0' radius='%g' mass='%g' "
                     "inertia='1e-3' suspension_stiffness='3e5' suspension_damping='1e4' "
                     "suspension_preload='15e3' tire_stiffness='2e6' tire_damping='2e3' "
                     "tire_type='coulomb' rolling_resistance='0'/>"
                     "<connections name='on_%c%d'><connect from='axle_%c.%s' "
                     "to='wheel_%c%c.suspension'/></connections>",
                     graph, name, "lr"[side], x, 1 - 2 * side, RADIUS, UNSPRUNG, name, side, name,
                     side ? "right" : "left", name, "lr"[side]);
    return graph;
}

static dg_status try_lorry(const char *tandem, const char *pairs)
{
    return try_graph(text("<chassis name='chassis' mass='%g' inertia='5e3 2e4 2e4' "
                          "center_of_mass='%g 0 0.5'/>%s%s%s%s%s",
                          MASS, CENTER, axle('s', STEER), axle('f', HALF), axle('r', -HALF), tandem,
                          links(text("chassis.body wheel_*.mount%s", pairs))));
}

static void load_lorry(const char *fields)
{
    assert_ok(try_lorry(text("<tandem name='t' %s/>", fields),
                        "; t.front axle_f.tandem; t.rear axle_r.tandem"));
}

static double sprung(char name)
{
    return get(text("wheel_%cl.load", name)) + get(text("wheel_%cr.load", name)) - 2 * UNSPRUNG * G;
}

/* It is then statically determinate, whatever its springs are. */
START_TEST(a_tandem_divides_its_load_as_a_lever_does)
{
    rig.rate = RATES[_i % 2];
    load_lorry("split='0.6'");
    if (_i / 2)
        set_text("wheel_r*.spring_table", "-0.1 -1e4; 0 0; 0.01 1e3; 0.1 9e4");
    run(1);
    const double pivot = (0.6 - 0.4) * HALF, both = MASS * G * (STEER - CENTER) / (STEER - pivot);
    assert_close(sprung('f'), 0.6 * both, 2e-3);
    assert_close(sprung('r'), 0.4 * both, 2e-3);
}

/* With one axle on a step, the beam's own stiffness alone makes their loads differ. */
START_TEST(it_keeps_sharing_over_a_bump)
{
    rig.rate = RATES[_i % 2];
    const double stiffness = _i < 2 ? 0 : 2e4;
    load_lorry(text("stiffness='%g'", stiffness));
    add_file("step.obj", profile_mesh("-20 0, 5.2 0, 5.6 0.1, 6.3 0.1, 6.7 0, 20 0"));
    use_road("{terrain: step.obj}");
    start_at((dg_placement){.size = sizeof(dg_placement), .x = 4.2 + CENTER, .speed = 1.5});
    for (int i = 0; i < 2 * rig.rate && get("chassis.x") < 5.3 + CENTER; i++)
        step();
    set("wheel_s*.braking_torque", 1e4);
    run(3);
    set("wheel_s*.braking_torque", 0);
    run(0.5);
    assert_near(get("t.rock_left"), 0.1, 0.02);
    assert_near(sprung('f') - sprung('r'), 4 * stiffness * get("t.rock_left"), 0.004 * sprung('f'));
}

/* The frame pitches, and both axles lose the same. Links that lift by F tan(angle) shift load
 * between them, as a walking beam that takes the brakes' torque does. */
START_TEST(it_keeps_sharing_under_braking)
{
    rig.rate = RATES[_i % 2];
    const double angle = _i < 2 ? 0 : 0.1, force = 4000;
    load_lorry("");
    set("wheel_f*.anti_dive_angle", angle);
    set("wheel_r*.anti_dive_angle", -angle);
    start(15, 0);
    const double standing = sprung('f') + sprung('r');
    set("wheel_*.braking_torque", force * RADIUS);
    run(3);
    const double deceleration = 6 * force / (MASS + 6 * UNSPRUNG);
    const double shifted = deceleration * (MASS * (RADIUS + 0.5) + 6 * UNSPRUNG * RADIUS);
    const double apart = 4 * force * tan(angle);
    assert_near(sprung('f') - sprung('r'), apart, 60);
    assert_close(standing - sprung('f') - sprung('r'), (shifted - apart * HALF) / STEER, 0.03);
}

static const char *const MISTAKES[][2] = {
    {"; t.front axle_f.tandem", "t.rear|`tandem` of one axle"},
    {"; t.front axle_f.tandem; t.rear axle_f.tandem", "t.front|nothing else"},
    {"; t.front axle_f.tandem; t.rear wheel_rl.suspension", "t.rear|`tandem` of one axle"},
    {"; t.front axle_f.tandem axle_s.tandem; t.rear axle_r.tandem", "t.front|one axle"},
    {"; t.front axle_f.tandem; t.rear axle_r.tandem; axle_s.tandem axle_r.left",
     "axle_s.tandem|<tandem>"},
};

START_TEST(a_tandem_takes_two_axles)
{
    ck_assert_int_eq(try_lorry("<tandem name='t'/>", MISTAKES[_i][0]), DG_BAD_INPUT);
    assert_errors(MISTAKES[_i][1]);
}

START_TEST(its_axles_take_no_negative_bar)
{
    load_lorry("");
    ck_assert(try_set("axle_f.anti_roll_stiffness", "-100") != DG_OK ||
              dg_vehicle_step(rig.vehicle, 0.01, rig.errors) != DG_OK);
    assert_errors("axle_f|negative|tandem");
}

START_TEST(a_fixed_joint_measures_what_it_holds)
{
    rig.rate = RATES[_i];
    load(text(MACHINE_BASE "%s%s", body_at("arm", "3 4 0", 50, 2),
              joint("fixed", "weld", "base arm", "anchor='0 0 1'")));
    run(1);
    assert_close(get("weld.load"), 50 * G, 1e-5);
    assert_close(get("weld.moment"), 5 * 50 * G, 1e-5);
    assert_near(get("weld.gap"), 0, 1e-8);
    dg_joint_target target;
    const dg_setting bent = {.path = "weld", .value = "1"};
    ck_assert_int_ne(dg_joint_target_parse(rig.model, &bent, &target, rig.errors), DG_OK);
    assert_errors("weld is fixed");
}

/* Two bodies of 10 kg, at 1 m and 3 m, swing as one. */
START_TEST(fixed_bodies_are_one_pendulum)
{
    rig.rate = RATES[_i];
    load(text(MACHINE_BASE "%s%s%s%s", body_at("a", "0 0 -1", 10, 1), body_at("b", "0 0 -3", 10, 4),
              joint("hinge", "pivot", "base a", "axis='0 1 0'"),
              joint("fixed", "weld", "a b", "")));
    start(0, 0);
    pose("pivot=0.02");
    const double omega = sqrt(40 * G / (10 + 90 + 5));
    run(4);
    assert_near(get("pivot.position"), 0.02 * cos(omega * (4 + 0.5 / rig.rate)), 2e-4);
}

SUITE(tandems)
{
    tcase_add_loop_test(tests, a_tandem_divides_its_load_as_a_lever_does, 0, 4);
    tcase_add_loop_test(tests, it_keeps_sharing_over_a_bump, 0, 4);
    tcase_add_loop_test(tests, it_keeps_sharing_under_braking, 0, 4);
    ADD_LOOP(tests, a_tandem_takes_two_axles, MISTAKES);
    tcase_add_test(tests, its_axles_take_no_negative_bar);
    ADD_LOOP(tests, a_fixed_joint_measures_what_it_holds, RATES);
    ADD_LOOP(tests, fixed_bodies_are_one_pendulum, RATES);
}
