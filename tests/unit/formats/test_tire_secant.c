/* The secant form, in which a wheel uses a tyre file. */
#include "tir_rig.h"

static tir_forces rolling_forces(const dg_tire_fit *tire, dg_rolling r)
{
    const dg_secant s = dg_magic_formula_secant(tire, &r);
    return (tir_forces){-(r.slip_x - s.free_slip[0]) / s.compliance[0] * r.load,
                        -(r.slip_y - s.free_slip[1]) / s.compliance[1] * r.load, s.moment * r.load};
}

static void assert_same_forces(tir_forces got, tir_forces wanted)
{
    if (!(hypot(got.x - wanted.x, got.y - wanted.y) + fabs(got.moment - wanted.moment) < 1e-8))
        ck_abort_msg("got %.12g %.12g %.12g; wanted %.12g %.12g %.12g", got.x, got.y, got.moment,
                     wanted.x, wanted.y, wanted.moment);
}

static dg_rolling within_ranges(void)
{
    const double size = pow(10, uniform(-4, 0));
    return (dg_rolling){.load = uniform(200, 9000),
                        .slip_x = size * uniform(-1, 1),
                        .slip_y = size * uniform(-1, 1),
                        .camber = uniform(-0.2, 0.2),
                        .friction = 1};
}

static tir_forces file_forces(dg_rolling r)
{
    return forces_at(r.load, -r.slip_x, atan(r.slip_y), r.camber);
}

static const char *const ORDINARY[] = {
    TIR_LOPSIDED,
    TIR_LOPSIDED TIR_COMBINED,
    TIR_LOPSIDED TIR_COMBINED "FITTYP=6 PHY3=0.03 TYRESIDE='UNKNOWN'",
    TIR_LOPSIDED TIR_COMBINED "PDY1=-1 PDY2=0.15 TYRESIDE='RIGHT'",
    TIR_LOPSIDED "ANGLE='deg' ALPMIN=-46 ALPMAX=46 CAMMIN=-12 CAMMAX=12",
};

START_TEST(secant_gives_the_files_forces_and_mirrors_them)
{
    load_tir(ORDINARY[_i]);
    const dg_tire_fit *tire = tir_formula();
    seed_random(1);
    for (int i = 0; i < 2000; i++) {
        dg_rolling r = within_ranges();
        r.on_right = strstr(ORDINARY[_i], "RIGHT") != NULL;
        const tir_forces f = file_forces(r);
        assert_same_forces(rolling_forces(tire, r), f);
        const dg_rolling mirrored = {r.load,    r.slip_x, -r.slip_y,
                                     -r.camber, 1,        .on_right = !r.on_right};
        assert_same_forces(rolling_forces(tire, mirrored), (tir_forces){f.x, -f.y, -f.moment});
    }
}

static const double FRICTIONS[] = {0.001, 0.3, 5};

START_TEST(friction_is_a_scaling_factor)
{
    load_tir(TIR_LOPSIDED TIR_COMBINED);
    const dg_tire_fit *tire = tir_formula();
    load_tir(text(TIR_LOPSIDED TIR_COMBINED "LMUX=%g LMUY=%g", FRICTIONS[_i], FRICTIONS[_i]));
    seed_random(2);
    for (int i = 0; i < 500; i++) {
        dg_rolling r = within_ranges();
        r.friction = FRICTIONS[_i];
        assert_same_forces(rolling_forces(tire, r), file_forces(r));
    }
}

static const char *const CONVENTIONS[] = {
    "PKY6=-1",
    "PKY6=1",
    "PKY1=20 PKY6=1",
    "PKY1=20 PKY6=-1",
    "PKX1=-20 PKY6=-1 QDZ1=-0.1",
    "PDY1=-1 PDX1=-1.2 PKY6=-1",
};

START_TEST(any_signs_give_the_same_vehicle)
{
    load_tir(CONVENTIONS[_i]);
    const dg_tire_fit *tire = tir_formula();
    load_tir(CONVENTIONS[0]);
    const dg_rolling r = {TIR_LOAD, 0.02, 0.03, 0.05, 1, .on_right = false};
    const tir_forces f = rolling_forces(tire, r);
    assert_same_forces(f, file_forces(r));
    ck_assert(f.x < 0 && f.y < 0 && f.moment > 0);
    ck_assert_double_lt(
        rolling_forces(tire, (dg_rolling){TIR_LOAD, 0, 0, 0.05, 1, .on_right = true}).y, 0);
}

START_TEST(at_rest_compliance_is_the_slopes_inverse)
{
    load_tir("PVX1=0.02 PVY1=-0.04");
    const dg_secant s =
        dg_magic_formula_secant(tir_formula(), &(dg_rolling){.load = TIR_LOAD, .friction = 0.5});
    assert_close(s.compliance[0], 1 / TIR_KX, 1e-12);
    assert_close(s.compliance[1], -1 / TIR_KY, 1e-12);
    assert_close(s.free_slip[0], 0.01 / TIR_KX, 1e-12);
    assert_close(s.free_slip[1], 0.02 / TIR_KY, 1e-12);
    assert_close(s.peak[0], 0.5 * (TIR_MU_X + 0.02), 1e-12);
    assert_close(s.peak[1], 0.5 * (TIR_MU_Y + 0.04), 1e-12);
    ck_assert_double_eq(s.saturation, 0);
}

static const double CURVATURES[] = {-6, -1, 0, 0.5, 0.9};

START_TEST(saturation_is_one_at_the_peak)
{
    load_tir(text("PEX1=%g PEY1=%g", CURVATURES[_i], CURVATURES[_i]));
    const dg_tire_fit *tire = tir_formula();
    for (int axis = 0; axis < 2; axis++) {
        double most = 0, saturation = 0;
        for (int i = 0; i < 5000; i++) {
            const dg_rolling r = {TIR_LOAD, axis ? 0 : i * 1e-4, axis ? i * 1e-4 : 0, 0,
                                  0.4,      .on_right = false};
            const tir_forces f = rolling_forces(tire, r);
            if (hypot(f.x, f.y) > most)
                saturation = dg_magic_formula_secant(tire, &r).saturation;
            most = dg_max(most, hypot(f.x, f.y));
        }
        assert_near(saturation, 1, 0.05);
    }
}

START_TEST(beyond_the_ranges_it_goes_on_from_the_edge)
{
    load_tir(TIR_LOPSIDED TIR_COMBINED);
    const dg_tire_fit *tire = tir_formula();
    const tir_forces heavy = forces_at(9000, -1, atan(0.25), 0.2);
    assert_same_forces(rolling_forces(tire, (dg_rolling){90000, 40, 10, 1.5, 1, .on_right = false}),
                       (tir_forces){10 * heavy.x, 10 * heavy.y, 10 * heavy.moment});
    const tir_forces light = forces_at(200, 0, -0.8, -0.2);
    assert_same_forces(rolling_forces(tire, (dg_rolling){2, 0, -1e3, -1, 1, .on_right = false}),
                       (tir_forces){light.x / 100, light.y / 100, light.moment / 100});
}

START_TEST(a_tyre_tested_only_in_braking_still_drives)
{
    load_tir("KPUMIN=-0.8 KPUMAX=0");
    const dg_rolling r = {TIR_LOAD, -0.5, 0, 0, 1, .on_right = false};
    assert_same_forces(rolling_forces(tir_formula(), r), file_forces(r));
}

static const char *const AWKWARD[] = {
    TIR_LOPSIDED,
    TIR_LOPSIDED TIR_COMBINED "RCX1=1.3 RCY1=1.3 RHX1=0.01 RHY1=0.01",
    TIR_LOPSIDED "PCX1=2.6 PCY1=0.8 PEX1=-8 PEY1=3",
    TIR_LOPSIDED "PDY2=-0.5 PKY3=2 PKY4=3 PKX3=2 FZMIN=0 FZMAX=1e30 CAMMIN=-9 CAMMAX=9",
    TIR_LOPSIDED "KPUMIN=1 KPUMAX=-1 ALPMIN=-90 ALPMAX=- FZMIN=9000 FZMAX=- CAMMIN=0 CAMMAX=0",
};

static double any_slip(void)
{
    return pick(8) ? copysign(pow(10, uniform(-6, 3)), uniform(-1, 1)) : 0;
}

static bool is_sane(const dg_tire_fit *tire, dg_rolling r)
{
    const dg_secant s = dg_magic_formula_secant(tire, &r);
    const tir_forces f = rolling_forces(tire, r);
    const double size = hypot(r.slip_x, r.slip_y), force[2] = {f.x / r.load, f.y / r.load};
    bool sane = isfinite(s.saturation) && fabs(s.moment) < r.friction * TIR_RADIUS;
    for (int i = 0; i < 2; i++)
        sane &= s.compliance[i] > 0 && isfinite(s.compliance[i]) && s.peak[i] > 0.1 * r.friction &&
                s.peak[i] < 2 * r.friction && fabs(force[i]) < 1.1 * s.peak[i] &&
                fabs(s.free_slip[i]) < 0.3 + 1.5 * size;
    return sane && (size < 0.1 * dg_max(r.friction, 1) || f.x * r.slip_x + f.y * r.slip_y < 0);
}

START_TEST(secant_is_sane_everywhere)
{
    load_tir(AWKWARD[_i]);
    const dg_tire_fit *tire = tir_formula();
    seed_random(3);
    for (int i = 0; i < 20000; i++) {
        dg_rolling r = {.load = pow(10, uniform(-3, log10(50 * TIR_LOAD)))};
        r.slip_x = any_slip();
        r.slip_y = any_slip();
        r.camber = pow(uniform(-1, 1), 3) * DG_PI / 2;
        r.friction = pow(10, uniform(-3, log10(5)));
        r.on_right = pick(2);
        if (!is_sane(tire, r))
            ck_abort_msg("load %g, slips %g and %g, camber %g, friction %g", r.load, r.slip_x,
                         r.slip_y, r.camber, r.friction);
    }
}

SUITE(tire_secant)
{
    ADD_LOOP(tests, secant_gives_the_files_forces_and_mirrors_them, ORDINARY);
    ADD_LOOP(tests, friction_is_a_scaling_factor, FRICTIONS);
    ADD_LOOP(tests, any_signs_give_the_same_vehicle, CONVENTIONS);
    tcase_add_test(tests, at_rest_compliance_is_the_slopes_inverse);
    ADD_LOOP(tests, saturation_is_one_at_the_peak, CURVATURES);
    tcase_add_test(tests, beyond_the_ranges_it_goes_on_from_the_edge);
    tcase_add_test(tests, a_tyre_tested_only_in_braking_still_drives);
    ADD_LOOP(tests, secant_is_sane_everywhere, AWKWARD);
}
