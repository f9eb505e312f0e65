/* Shafts, gears and differentials, against their closed forms. */
#include "rig.h"

static const double RATES[] = {30, 200, 1000};

START_TEST(a_gear_reflects_inertia_by_its_ratio_squared)
{
    rig.rate = RATES[_i];
    load(text("<torque_source name='drive' torque='12'/><shaft name='a' inertia='0.5'/>"
              "<gear name='g' ratio='-3'/><shaft name='b' inertia='18'/>%s",
              links("drive.shaft a.shaft g.input; g.output b.shaft")));
    run(1.5);
    assert_close(get("a.speed"), 12 * 1.5 / (0.5 + 18.0 / 9), 1e-12);
    assert_close(get("b.speed"), get("a.speed") / -3, 1e-14);
}

START_TEST(an_open_differential_divides_torque_by_its_split)
{
    load(text(
        "<torque_source name='drive' torque='8'/><differential name='d' ratio='2.5' split='0.3'/>"
        "<shaft name='a' inertia='3'/><shaft name='b' inertia='7'/><shaft name='in'/>%s",
        links("drive.shaft d.input in.shaft; d.output_a a.shaft; d.output_b b.shaft")));
    run(2);
    assert_close(get("a.speed"), 20 * 0.3 / 3 * 2, 1e-12);
    assert_close(get("b.speed"), 20 * 0.7 / 7 * 2, 1e-12);
    assert_close(get("in.speed"), 2.5 * (0.3 * get("a.speed") + 0.7 * get("b.speed")), 1e-14);
}

START_TEST(a_lock_slips_at_its_torque_and_then_holds)
{
    rig.rate = RATES[_i];
    load(text(
        "<differential name='d' lock_torque='10'/><shaft name='a' inertia='2' initial_speed='20'/>"
        "<shaft name='b' inertia='6' initial_speed='4'/>%s",
        links("d.output_a a.shaft; d.output_b b.shaft")));
    run(1);
    assert_close(get("a.speed"), 20 - 10.0 / 2, 1e-10);
    assert_close(get("d.transfer_torque"), -10, 1e-12);
    run(3);
    assert_close(get("a.speed"), (2 * 20 + 6 * 4) / 8.0, 1e-7);
    assert_near(get("d.slip_speed"), 0, 1e-10);
}

START_TEST(a_locked_differential_holds_inertias_a_million_to_one)
{
    load(text("<torque_source name='drive' torque='1000'/><differential name='d' kind='locked'/>"
              "<shaft name='a' inertia='0.001'/><shaft name='b' inertia='1000'/>%s",
              links("drive.shaft d.input; d.output_a a.shaft; d.output_b b.shaft")));
    run(1);
    assert_close(get("b.speed"), 1000 / 1000.001, 1e-7);
    assert_near(get("d.slip_speed"), 0, 1e-9);
}

static void load_gear_loop(double second_ratio)
{
    load(text(
        "<torque_source name='drive' torque='6'/><shaft name='a' inertia='1'/>"
        "<gear name='g' ratio='2'/><gear name='h' ratio='%g'/><shaft name='b' inertia='8'/>%s",
        second_ratio, links("a.shaft drive.shaft g.input h.input; b.shaft g.output h.output")));
    run(1);
}

START_TEST(a_loop_of_gears_turns_if_its_ratios_agree_and_binds_if_not)
{
    load_gear_loop(2);
    assert_close(get("a.speed"), 6 / (1 + 8.0 / 4), 1e-9);
    load_gear_loop(3);
    assert_near(get("a.speed"), 0, 1e-9);
}

START_TEST(a_differential_with_its_outputs_joined_is_a_gear)
{
    load(text(
        "<torque_source name='drive' torque='5'/><differential name='d' ratio='4' lock_torque='9'/>"
        "<shaft name='s' inertia='2'/>%s",
        links("drive.shaft d.input; s.shaft d.output_a d.output_b")));
    run(1);
    assert_close(get("s.speed"), 5 * 4 / 2.0, 1e-12);
}

/* The impulse keeps the momentum along the new motion: Ia wa + Ib wb / ratio. */
START_TEST(a_retuned_ratio_acts_as_an_inelastic_impact)
{
    load(text("<shaft name='a' inertia='1' initial_speed='40'/><gear name='g' ratio='4'/>"
              "<shaft name='b' inertia='12'/>%s",
              links("a.shaft g.input; g.output b.shaft")));
    step();
    assert_close(get("b.speed"), 10, 1e-14);
    set("g.ratio", 2);
    step();
    assert_close(get("a.speed"), (40 + 12 * 10 / 2.0) / (1 + 12 / 4.0), 1e-12);
}

START_TEST(gear_losses_oppose_the_flow_of_power)
{
    static const double cases[][3] = {{50, 30, 50 * 3 * 0.8},
                                      {-50, 30, -50 * 3 / 0.8},
                                      {-50, -30, -50 * 3 * 0.8},
                                      {50, -30, 50 * 3 / 0.8}};
    load(text(
        "<torque_source name='drive' torque='%g'/><gear name='g' ratio='3' efficiency='80 %%'/>"
        "<dynamometer name='dyno' speed='%g'/>%s",
        cases[_i][0], cases[_i][1], links("drive.shaft g.input; g.output dyno.shaft")));
    step();
    assert_close(get("dyno.torque"), cases[_i][2], 1e-7);
    assert_close(get("dyno.power"), cases[_i][2] * cases[_i][1], 1e-7);
}

/* Only the torque that gets past the first shaft's inertia is taxed, through both stages. */
START_TEST(losses_follow_the_torque_through_each_gear)
{
    load(text(
        "<torque_source name='drive' torque='10'/><shaft name='a' inertia='1'/>"
        "<gear name='g' ratio='2' efficiency='0.9'/><gear name='h' ratio='3' efficiency='0.7'/>"
        "<shaft name='b' inertia='36'/>%s",
        links("drive.shaft a.shaft g.input; g.output h.input; h.output b.shaft")));
    run(0.5);
    assert_close(slope("a.speed", 1), 10 / (1 + 1 / (0.9 * 0.7)), 1e-9);
}

START_TEST(initial_speeds_spread_through_gears_and_are_otherwise_zero)
{
    load(text("<shaft name='in' initial_speed='30'/><differential name='d' ratio='3'/>"
              "<shaft name='a' inertia='1'/><shaft name='b' inertia='5'/>"
              "<differential name='e'/><shaft name='c' inertia='1' initial_speed='8'/>"
              "<shaft name='idle' inertia='1'/>%s",
              links("in.shaft d.input; d.output_a a.shaft; d.output_b b.shaft; "
                    "e.output_a c.shaft; e.output_b idle.shaft")));
    start(0, 0);
    assert_close(get("a.speed"), 10, 1e-12);
    assert_close(get("b.speed"), 10, 1e-12);
    assert_near(get("idle.speed"), 0, 1e-12);
}

START_TEST(a_dynamometer_follows_its_input_and_feels_the_inertia)
{
    load(text("<dynamometer name='dyno'/><shaft name='s' inertia='3'/>%s",
              links("dyno.shaft s.shaft")));
    start(0, 0);
    for (int i = 1; i <= 10; i++) {
        set("dyno.speed", 5 * i / rig.rate);
        step();
    }
    assert_close(get("s.speed"), 50 / rig.rate, 1e-9);
    assert_close(get("dyno.torque"), -3 * 5, 1e-6);
}

SUITE(shafts)
{
    ADD_LOOP(tests, a_gear_reflects_inertia_by_its_ratio_squared, RATES);
    tcase_add_test(tests, an_open_differential_divides_torque_by_its_split);
    ADD_LOOP(tests, a_lock_slips_at_its_torque_and_then_holds, RATES);
    tcase_add_test(tests, a_locked_differential_holds_inertias_a_million_to_one);
    tcase_add_test(tests, a_loop_of_gears_turns_if_its_ratios_agree_and_binds_if_not);
    tcase_add_test(tests, a_differential_with_its_outputs_joined_is_a_gear);
    tcase_add_test(tests, a_retuned_ratio_acts_as_an_inelastic_impact);
    tcase_add_loop_test(tests, gear_losses_oppose_the_flow_of_power, 0, 4);
    tcase_add_test(tests, losses_follow_the_torque_through_each_gear);
    tcase_add_test(tests, initial_speeds_spread_through_gears_and_are_otherwise_zero);
    tcase_add_test(tests, a_dynamometer_follows_its_input_and_feels_the_inertia);
}
