/* Planetary sets, variable ratios and shafts that twist, each at a low rate and a high one. */
#include "rig.h"

static const double RATES[] = {30, 1000};

START_TEST(a_planetary_set_keeps_willis_s_equation_and_its_power)
{
    rig.rate = RATES[_i];
    load(text("<planetary name='p' ratio='3'/><torque_source name='t' torque='200'/>"
              "<dynamometer name='sun' speed='-40'/><dynamometer name='ring' speed='120'/>%s",
              links("t.shaft p.carrier; sun.shaft p.sun; ring.shaft p.ring")));
    step();
    assert_close(get("p.carrier_speed"), 80, 1e-9);
    assert_close(get("sun.torque"), 50, 1e-6);
    assert_close(get("p.ring_torque"), 150, 1e-6);
    assert_close(get("p.carrier_torque"), -200, 1e-6);
    assert_close(get("p.power"), -200 * 80, 1e-6);
    assert_close(get("sun.power") + get("ring.power"), get("t.power"), 1e-6);
}

/* With the ring held, it passes (1 + k e) / (1 + k) of the power from the sun to the carrier, and
 * (1 + k) / (1 + k / e) of it back. */
START_TEST(a_planetary_set_loses_only_the_power_that_rolls_through_its_teeth)
{
    rig.rate = RATES[_i];
    load(text("<planetary name='p' ratio='4' efficiency='0.9'/><dynamometer name='ring'/>"
              "<torque_source name='t' torque='100'/><dynamometer name='out' speed='10'/>%s",
              links("t.shaft p.sun; ring.shaft p.ring; out.shaft p.carrier")));
    run(0.2);
    assert_close(get("out.torque"), 100 * (1 + 4 * 0.9), 1e-6);
    set("t.torque", -100);
    run(0.2);
    assert_close(get("out.torque"), -100 * (1 + 4 / 0.9), 1e-6);
}

static void load_cvt(const char *fields, double rate)
{
    rig.rate = rate;
    load(text("<cvt name='c' min_ratio='0.5' max_ratio='4' %s/><shaft name='b' inertia='5'/>"
              "<shaft name='a' inertia='1' initial_speed='200'/>%s",
              fields, links("a.shaft c.input; c.output b.shaft")));
}

static double flywheels_energy(double a, double b)
{
    return (a * pow(get("a.speed"), 2) + b * pow(get("b.speed"), 2)) / 2;
}

START_TEST(a_cvt_sweeps_at_its_rate_and_keeps_the_energy)
{
    load_cvt("ratio_rate='1.75'", RATES[_i]);
    start(0, 0);
    assert_close(get("b.speed"), 50, 1e-9);
    ck_assert_double_eq(get("c.ratio"), 4);
    const double energy = flywheels_energy(1, 5);
    set("c.ratio", 0.1);
    run(1);
    assert_close(get("c.actual_ratio"), 2.25, 1e-9);
    assert_close(get("a.speed") / get("b.speed"), 2.25, 3e-4);
    assert_close(get("c.power"), get("c.input_power"), 3e-4);
    run(1.5);
    assert_close(get("a.speed") / get("b.speed"), 0.5, 1e-7);
    assert_close(flywheels_energy(1, 5), energy, 3e-4);
}

/* The impulse passes at the new ratio r, which keeps r I_a a + I_b b. */
START_TEST(a_jump_of_a_cvt_s_ratio_is_an_impact)
{
    load_cvt("", RATES[_i]);
    step();
    set("c.ratio", 2);
    step();
    assert_close(get("b.speed"), (2 * 200 + 5 * 50) / (4.0 + 5), 1e-6);
}

START_TEST(a_cvt_slips_at_its_torque_and_loses_its_share)
{
    load_cvt("max_torque='30' efficiency='0.8'", RATES[_i]);
    step();
    set("c.ratio", 2);
    run(0.1);
    assert_close(slope("a.speed", 0.5), -30, 1e-6);
    assert_close(slope("b.speed", 0.5), 0.8 * 2 * 30 / 5, 1e-6);
    run(2);
    assert_near(get("c.slip_speed"), 0, 1e-6);
    ck_assert_int_ne(try_graph("<cvt name='c' min_ratio='2' max_ratio='1' inertia='1'/>"), DG_OK);
    assert_errors("c: min_ratio is 2|max_ratio");
}

/* The two ends have 0.75 kg m^2 between them, and part at 4 rad/s. */
static void load_spring(const char *fields, double rate)
{
    rig.rate = rate;
    load(text("<spring_shaft name='s' %s/><shaft name='a' inertia='1' initial_speed='5'/>"
              "<shaft name='b' inertia='3' initial_speed='1'/>%s",
              fields, links("a.shaft s.input; s.output b.shaft")));
}

/* The mean time between rises of the twist through zero, which is where it starts. */
static double period_over(int cycles)
{
    double time = 0;
    for (double before = 0;; before = get("s.twist")) {
        step();
        const double after = get("s.twist");
        time += 1 / rig.rate;
        ck_assert_double_lt(time, 30);
        if (before < 0 && after >= 0 && --cycles == 0)
            return time - after / (after - before) / rig.rate;
    }
}

static double spring_energy(double stiffness, double backlash)
{
    const double pressed = fmax(fabs(get("s.twist")) - backlash / 2, 0);
    return (0.75 * pow(get("a.speed") - get("b.speed"), 2) + stiffness * pressed * pressed) / 2;
}

/* In each period it crosses the play twice, at the speed that it started with. */
START_TEST(a_shaft_rings_at_its_frequency_for_ever)
{
    const double backlash = _i < 2 ? 0 : 0.3;
    load_spring(text("stiffness='300' backlash='%g'", backlash), RATES[_i % 2]);
    assert_close(period_over(10) / 10, 2 * DG_PI / 20 + 2 * backlash / 4, 0.004);
    assert_close(spring_energy(300, backlash), 6, backlash > 0 ? 1e-3 : 1e-9);
}

START_TEST(a_damped_shaft_decays_at_its_rate)
{
    load_spring("stiffness='300' damping='3'", RATES[_i]);
    const double ringing = sqrt(400 - 4);
    run(0.7);
    assert_near(get("s.twist"), 4 / ringing * exp(-2 * 0.7) * sin(ringing * 0.7), 0.0015);
}

START_TEST(a_shaft_that_is_too_stiff_to_follow_gains_nothing)
{
    load_spring("stiffness='1e8' backlash='0.01'", RATES[_i]);
    for (int i = 0; i < 100; i++) {
        step();
        ck_assert_double_le(spring_energy(1e8, 0.01), 6 + 1e-6);
    }
}

START_TEST(a_shaft_winds_up_beyond_its_backlash)
{
    rig.rate = RATES[_i % 2];
    const double stiffness = _i / 2 ? 1e6 : 2000;
    load(text("<spring_shaft name='s' stiffness='%g' damping='40' backlash='4 deg' inertia='0.4'/>"
              "<torque_source name='t'/><dynamometer name='d' speed='7'/>%s",
              stiffness, links("t.shaft s.input; s.output d.shaft")));
    step();
    assert_close(get("s.input_speed"), 7, 1e-9);
    for (int sign = 1; sign >= -1; sign -= 2) {
        set("t.torque", sign * 100);
        run(5);
        assert_close(get("s.twist"), sign * (100 / stiffness + DG_PI / 90), 1e-6);
        assert_close(get("d.torque"), sign * 100, 1e-4);
    }
}

/* Their 14 J could wind it by no more than sqrt(2 E / k). */
START_TEST(brakes_that_stop_a_stiff_shaft_do_not_wind_it_up)
{
    rig.rate = RATES[_i];
    load(text(
        "<spring_shaft name='s' stiffness='1e8'/><shaft name='a' inertia='1' initial_speed='5'/>"
        "<shaft name='b' inertia='3' initial_speed='1'/>"
        "<brake name='on_a' max_torque='1e9' engagement='1'/>"
        "<brake name='on_b' max_torque='1e9' engagement='1'/>%s",
        links("a.shaft s.input on_a.shaft; s.output b.shaft on_b.shaft")));
    run(0.1);
    assert_near(get("s.twist"), 0, sqrt(2 * 14 / 1e8));
}

SUITE(gearing)
{
    ADD_LOOP(tests, a_planetary_set_keeps_willis_s_equation_and_its_power, RATES);
    ADD_LOOP(tests, a_planetary_set_loses_only_the_power_that_rolls_through_its_teeth, RATES);
    ADD_LOOP(tests, a_cvt_sweeps_at_its_rate_and_keeps_the_energy, RATES);
    ADD_LOOP(tests, a_jump_of_a_cvt_s_ratio_is_an_impact, RATES);
    ADD_LOOP(tests, a_cvt_slips_at_its_torque_and_loses_its_share, RATES);
    tcase_add_loop_test(tests, a_shaft_rings_at_its_frequency_for_ever, 0, 4);
    ADD_LOOP(tests, a_damped_shaft_decays_at_its_rate, RATES);
    ADD_LOOP(tests, a_shaft_that_is_too_stiff_to_follow_gains_nothing, RATES);
    tcase_add_loop_test(tests, a_shaft_winds_up_beyond_its_backlash, 0, 4);
    ADD_LOOP(tests, brakes_that_stop_a_stiff_shaft_do_not_wind_it_up, RATES);
}
