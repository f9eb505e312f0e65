/* Wheels that share a batch, or only part of one, behave as each would alone. */
#include "rig.h"

#define MASS 1000.0

static const char *wheel_at(int number, double x, double y, double radius, const char *more)
{
    return text("<wheel name='w%d' transform='%.17g %.17g %.17g' radius='%g' mass='20' inertia='1' "
                "suspension_stiffness='4e4' suspension_damping='3e3' tire_stiffness='4e5' %s/>",
                number, x, y, radius, radius, more);
}

static void load_cart(const char *parts, const char *pairs)
{
    load(text("<chassis name='cart' mass='%g' inertia='900 900 900' center_of_mass='0 0 0.4'/>%s%s",
              MASS, parts, links(text("cart.body w*.mount%s", pairs))));
}

START_TEST(any_number_of_wheels_in_a_ring_share_the_weight_and_roll_on)
{
    const char *parts = "";
    for (int i = 0; i < _i; i++)
        parts = text(
            "%s%s", parts,
            wheel_at(i, 1.5 * cos(2 * DG_PI * i / _i), 1.5 * sin(2 * DG_PI * i / _i), 0.4, ""));
    load_cart(parts, "");
    start(5, 0);
    run(2);
    for (int i = 0; i < _i; i++) {
        assert_close(get(text("w%d.load", i)), (MASS / _i + 20) * G, 1e-6);
        assert_close(get(text("w%d.speed", i)), 5 / 0.4, 1e-6);
    }
}

/* The small wheel's shaft follows the large one's, and is no unknown of its own. */
START_TEST(two_wheels_that_are_geared_together_pull_as_one)
{
    load_cart(
        text("%s%s%s%s<gear name='gear' ratio='0.5'/><torque_source name='drive' torque='400'/>",
             wheel_at(0, 1.5, 0, 0.5, ""), wheel_at(1, -1.5, 0, 0.25, "spin_damping='0.2'"),
             wheel_at(2, 0, 1, 0.5, ""), wheel_at(3, 0, -1, 0.5, "")),
        "; drive.shaft w0.shaft gear.input; gear.output w1.shaft");
    start(5, 0);
    run(2);
    const double drag = 0.2 * get("w1.speed") / 0.25,
                 rolling_mass = MASS + 4 * 20 + 3 / 0.25 + 1 / 0.0625;
    assert_close(slope("cart.vx", 0.1), (400 / 0.5 - drag) / rolling_mass, 0.003);
    assert_close(get("w1.speed"), 2 * get("w0.speed"), 1e-12);
    assert_close(get("gear.torque"), get("w1.torque"), 1e-6);
    assert_close(get("w0.torque") + 2 * get("w1.torque"), 400, 1e-6);
    ck_assert_double_gt(get("w1.torque"), 50);
}

/* At 30 Hz it goes from hanging free to its stop within one step. */
START_TEST(a_stop_that_was_far_off_still_holds)
{
    const char *parts = "";
    for (int i = 0; i < 4; i++)
        parts = text("%s%s", parts,
                     wheel_at(i, i % 2 ? 1 : -1, i / 2 ? 1 : -1, 0.5, "bump_travel='0.06'"));
    load_cart(parts, "");
    rig.rate = 30;
    start_at((dg_placement){.z = 3 + 0.1 * _i, .has_z = true, .unsettled = true});
    double most = 0;
    for (int i = 0; i < 40; i++) {
        step();
        most = fmax(most, get("w3.travel"));
    }
    assert_near(most, 0.06, 1e-6);
}

START_TEST(eight_wheels_on_solid_axles_start_at_rest_on_any_ground)
{
    load_file("man_8x8.xml");
    use_road(((const char *[]){"{grade: 0.2, bank: 0.1}", "{iso_class: C}", "{iso_class: E}"})[_i]);
    set("vehicle_control.brake_input", 1);
    start(0, 0);
    for (int i = 0; i < 60; i++) {
        step();
        ck_assert_double_lt(get("chassis.speed") + fabs(get("chassis.roll_rate")), 1e-3);
    }
}

/* Each rolls at 10 m/s and is pushed to one side. At small slip a side force is the load times the
 * slope of the tyre's own model, whatever its neighbours have. */
START_TEST(each_lane_has_its_own_tire_model)
{
    static const char *const TIRES[] = {
        "tire_type='lugre' slip_stiffness='12'", "slip_stiffness='20'",
        "tire_type='tmeasy' tmeasy_y='16 1 0.125 0.9 0.8'", "slip_stiffness='16'"};
    static const double SLOPES[] = {12, 20, 16, 16};
    const char *parts = "";
    for (int i = 0; i < 4; i++)
        parts = text("%s%s", parts, wheel_at(i, i / 2 ? -1 : 1, i % 2 ? -1 : 1, 0.4, TIRES[i]));
    load_cart(parts, "");
    use_road("{bank: 0.005}");
    start(10, 0);
    run(2);
    for (int i = 0; i < 4; i++)
        assert_close(get(text("w%d.fy", i)),
                     -SLOPES[i] * get(text("w%d.load", i)) * get(text("w%d.slip_angle", i)), 0.01);
}

static double load_on_a_bank(const char *written, bool is_set)
{
    const char *parts = text("<axle name='axle' roll_center_height='0.4' kind='%s'/>", written);
    for (int i = 0; i < 4; i++)
        parts = text("%s%s", parts, wheel_at(i, i / 2 ? -1 : 1, i % 2 ? -1 : 1, 0.4, ""));
    load_cart(parts, "; axle.left w2.suspension; axle.right w3.suspension");
    if (is_set)
        set_text("axle.kind", "solid");
    use_road("{bank: 0.2}");
    start(0, 0);
    run(1);
    return get("w2.load");
}

START_TEST(an_axle_that_is_made_solid_before_the_start_is_like_one_written_so)
{
    const double written = load_on_a_bank("solid", false);
    assert_close(load_on_a_bank("independent", true), written, 1e-12);
    ck_assert_double_gt(fabs(load_on_a_bank("independent", false) / written - 1), 1e-3);
}

SUITE(batches)
{
    tcase_add_test(tests, each_lane_has_its_own_tire_model);
    tcase_add_test(tests, an_axle_that_is_made_solid_before_the_start_is_like_one_written_so);
    tcase_add_loop_test(tests, any_number_of_wheels_in_a_ring_share_the_weight_and_roll_on, 3, 10);
    tcase_add_test(tests, two_wheels_that_are_geared_together_pull_as_one);
    tcase_add_loop_test(tests, a_stop_that_was_far_off_still_holds, 0, 3);
    tcase_add_loop_test(tests, eight_wheels_on_solid_axles_start_at_rest_on_any_ground, 0, 3);
}
