/* The Magic Formula from .tir files, against closed forms. */
#include <stdlib.h>

#include "formats/table/columns.h"
#include "tir_rig.h"
#include "vehicle/vehicle.h"

#define NUDGE 1e-7

/* Where C atan(Bx) is a right angle, for a curve without curvature. */
static double peak_slip(double stiffness, double shape, double peak)
{
    return tan(DG_PI / 2 / shape) * shape * peak / fabs(stiffness);
}

static double slope_x(double load, double gamma)
{
    return (forces_at(load, NUDGE, 0, gamma).x - forces_at(load, -NUDGE, 0, gamma).x) / (2 * NUDGE);
}

static double slope_y(double load, double gamma)
{
    return (forces_at(load, 0, NUDGE, gamma).y - forces_at(load, 0, -NUDGE, gamma).y) / (2 * NUDGE);
}

static double trail_at(double load, double gamma)
{
    const tir_forces f = forces_at(load, 0, NUDGE, gamma);
    return -f.moment / f.y;
}

static tir_forces peaks(double load, double gamma)
{
    tir_forces most = {0};
    for (int i = 0; i < 5000; i++) {
        most.x = dg_max(most.x, forces_at(load, i * 1e-4, 0, gamma).x);
        most.y = dg_max(most.y, forces_at(load, 0, -i * 1e-4, gamma).y);
    }
    return most;
}

static void assert_same_forces(tir_forces got, tir_forces wanted)
{
    assert_near(got.x, wanted.x, 1e-8);
    assert_near(got.y, wanted.y, 1e-8);
    assert_near(got.moment, wanted.moment, 1e-8);
}

static const char *const VERSIONS[] = {"FITTYP=61", "FITTYP=62",
                                       "FITTYP=6",  "FITTYP=5",
                                       "FITTYP=21", "FITTYP=- PROPERTY_FILE_FORMAT='PAC2002'"};

START_TEST(slope_is_bcd_and_peak_is_d)
{
    load_tir(VERSIONS[_i]);
    assert_close(slope_x(TIR_LOAD, 0), TIR_KX * TIR_LOAD, 1e-8);
    assert_close(slope_y(TIR_LOAD, 0), TIR_KY * TIR_LOAD, 1e-8);
    assert_close(trail_at(TIR_LOAD, 0), TIR_TRAIL, 1e-8);
    assert_close(forces_at(TIR_LOAD, peak_slip(TIR_KX, TIR_SHAPE_X, TIR_MU_X), 0, 0).x,
                 TIR_MU_X * TIR_LOAD, 1e-12);
    assert_close(forces_at(TIR_LOAD, 0, peak_slip(TIR_KY, TIR_SHAPE_Y, TIR_MU_Y), 0).y,
                 -TIR_MU_Y * TIR_LOAD, 1e-12);
    assert_close(forces_at(TIR_LOAD, 1e9, 0, 0).x,
                 TIR_MU_X * TIR_LOAD * sin(TIR_SHAPE_X * DG_PI / 2), 1e-8);
}

START_TEST(load_changes_grip_stiffness_and_trail)
{
    load_tir("PDX2=-0.1 PDY2=-0.2 PKX2=4 PKX3=-0.3 QDZ2=-0.02");
    const double load = 2 * TIR_LOAD;
    assert_close(peaks(load, 0).x, 1.1 * load, 1e-6);
    assert_close(peaks(load, 0).y, 0.8 * load, 1e-6);
    assert_close(slope_x(load, 0), 24 * exp(-0.3) * load, 1e-8);
    assert_close(slope_y(load, 0), -20 * TIR_LOAD, 1e-8);
    assert_close(trail_at(load, 0), 2 * 0.08 * TIR_RADIUS, 1e-8);
}

START_TEST(scaling_factors_scale)
{
    load_tir("LMUX=0.5 LMUY=0.6 LKX=1.5 LKY=0.7 LTR=2");
    assert_close(peaks(TIR_LOAD, 0).x, 0.5 * TIR_MU_X * TIR_LOAD, 1e-5);
    assert_close(peaks(TIR_LOAD, 0).y, 0.6 * TIR_MU_Y * TIR_LOAD, 1e-5);
    assert_close(slope_x(TIR_LOAD, 0), 1.5 * TIR_KX * TIR_LOAD, 1e-8);
    assert_close(slope_y(TIR_LOAD, 0), 0.7 * TIR_KY * TIR_LOAD, 1e-8);
    assert_close(trail_at(TIR_LOAD, 0), 2 * TIR_TRAIL, 1e-8);
    ck_assert_double_eq(dg_tire_describe(load_tir("LFZO=0.5"))->nominal_load, TIR_LOAD / 2);
    assert_close(slope_y(TIR_LOAD, 0), -20 * TIR_LOAD / 2, 1e-8);
    assert_close(trail_at(TIR_LOAD, 0), TIR_TRAIL, 1e-8);
}

START_TEST(shifts_move_the_curves)
{
    load_tir("PHX1=0.01 PVX1=0.02 PHY1=0.03 PVY1=0.04 LHX=2 LVY=0.5");
    assert_close(forces_at(TIR_LOAD, -0.02, 0, 0).x, 0.02 * TIR_LOAD, 1e-12);
    assert_close(forces_at(TIR_LOAD, 0, -0.03, 0).y, 0.02 * TIR_LOAD, 1e-12);
}

/* With E = 1 the argument is atan Bx. */
START_TEST(curvature_differs_by_side_and_stops_at_one)
{
    load_tir("PEX1=2 PEX4=1");
    const double bx = 0.3 * TIR_KX / (TIR_SHAPE_X * TIR_MU_X), peak = TIR_MU_X * TIR_LOAD;
    assert_close(forces_at(TIR_LOAD, 0.3, 0, 0).x, peak * sin(TIR_SHAPE_X * atan(bx)), 1e-12);
    assert_close(forces_at(TIR_LOAD, -0.3, 0, 0).x, -peak * sin(TIR_SHAPE_X * atan(atan(bx))),
                 1e-12);
}

/* Each is 50 % above the nominal pressure. */
static const char *const PRESSURES[][2] = {
    {"INFLPRES=3e5 PPZ1=0.5", ""},
    {"FITTYP=6 INFLPRES=3e5 PPZ1=0.5", ""},
    {"FITTYP=6 INFLPRES=- NOMPRES=- QPZ1=0.5", "IP = 3e5\nIP_NOM = 2e5"},
    {"FITTYP=6 INFLPRES=- NOMPRES=- QPZ1=0.5 LIP=0.5", "IP = 3e5\nIP_NOM = 4e5"},
};

START_TEST(pressure_changes_grip_stiffness_and_trail)
{
    const char *terms = text("PPX1=0.2 PPX2=0.4 PPX3=-0.2 PPY1=0.6 PPY4=-0.4 %s", PRESSURES[_i][0]);
    assert_ok(try_tir(text("%s[TIRE_CONDITIONS]\n%s\n", tir_text(terms), PRESSURES[_i][1])));
    assert_close(slope_x(TIR_LOAD, 0), 1.2 * TIR_KX * TIR_LOAD, 1e-8);
    assert_close(slope_y(TIR_LOAD, 0), 1.3 * TIR_KY * TIR_LOAD, 1e-8);
    assert_close(peaks(TIR_LOAD, 0).x, 0.9 * TIR_MU_X * TIR_LOAD, 1e-6);
    assert_close(peaks(TIR_LOAD, 0).y, 0.9 * TIR_MU_Y * TIR_LOAD, 1e-6);
    assert_close(trail_at(TIR_LOAD, 0), 0.75 * TIR_TRAIL, 1e-8);
}

START_TEST(a_negative_use_mode_mirrors_the_tyre)
{
    dg_rolling rolling = {3000, -0.05, 0.1, 0.02, 1, .on_right = true};
    load_tir(TIR_LOPSIDED TIR_COMBINED);
    const tir_forces f = forces_at(3000, 0.05, 0.1, 0.02);
    const dg_secant right = dg_magic_formula_secant(tir_formula(), &rolling);
    load_tir(TIR_LOPSIDED TIR_COMBINED "USE_MODE=-14");
    assert_same_forces(forces_at(3000, 0.05, -0.1, -0.02), (tir_forces){f.x, -f.y, -f.moment});
    ck_assert_str_eq(tir_notes(), "");
    rolling.on_right = false;
    const dg_secant left = dg_magic_formula_secant(tir_formula(), &rolling);
    ck_assert_mem_eq(&left, &right, sizeof left);
}

/* The peak is mu / (1 + LMUV v / LONGVL), and a rig runs at LONGVL. */
START_TEST(friction_falls_with_the_sliding_speed)
{
    assert_ok(try_tir(text("%s[MODEL]\nLONGVL = 20\n", tir_text("LMUV=0.5"))));
    const double peak = TIR_MU_X / 1.5, bx = TIR_KX / (TIR_SHAPE_X * peak);
    assert_close(forces_at(TIR_LOAD, 1, 0, 0).x, peak * TIR_LOAD * sin(TIR_SHAPE_X * atan(bx)),
                 1e-12);
    const dg_rolling locked = {TIR_LOAD, 1, 0, 0, 1, .sliding = 10};
    assert_close(dg_magic_formula_secant(tir_formula(), &locked).peak[0], TIR_MU_X / 1.25, 1e-12);
}

START_TEST(the_file_may_ask_for_the_ellipse)
{
    load_tir("");
    const tir_forces elliptic = forces_at(TIR_LOAD, 0.1, 0.1, 0);
    assert_ok(try_tir(text("%s[MODEL]\nFE_METHOD = 'YES'\n", tir_text(TIR_COMBINED))));
    assert_same_forces(forces_at(TIR_LOAD, 0.1, 0.1, 0), elliptic);
}

START_TEST(the_rarer_camber_terms_count)
{
    load_tir("FITTYP=6 PHY3=0.02 PVY3=-0.3 LKYG=2");
    assert_close(forces_at(TIR_LOAD, 0, 0, NUDGE).y, 2 * (0.02 * TIR_KY - 0.3) * NUDGE * TIR_LOAD,
                 1e-8);
    load_tir("QBZ6=50");
    const tir_forces f = forces_at(TIR_LOAD, 0, 0.05, 0.1);
    assert_close(-f.moment / f.y, TIR_TRAIL * cos(1.2 * atan(15 * 0.05)) * cos(0.05), 1e-12);
}

START_TEST(each_version_has_its_own_camber_terms)
{
    const char *terms = "PKY6=-0.9 PHY3=0.02 PVY3=-0.3 LGAY=2";
    load_tir(terms);
    tir_forces f = forces_at(TIR_LOAD, 0, 0, NUDGE);
    assert_close(f.y, -0.9 * NUDGE * TIR_LOAD, 1e-8);
    assert_near(f.moment, 0, 1e-15);
    load_tir(text("%s FITTYP=6", terms));
    f = forces_at(TIR_LOAD, 0, 0, NUDGE);
    assert_close(f.y, 2 * (0.02 * TIR_KY - 0.3) * NUDGE * TIR_LOAD, 1e-8);
    assert_close(f.moment, -TIR_TRAIL * f.y, 1e-8);
}

START_TEST(camber_changes_grip_stiffness_and_moment)
{
    load_tir("PDX3=5 PDY3=10 PKY3=2 QDZ3=3");
    assert_close(peaks(TIR_LOAD, 0.1).x, 0.95 * TIR_MU_X * TIR_LOAD, 1e-6);
    assert_close(peaks(TIR_LOAD, 0.1).y, 0.9 * TIR_MU_Y * TIR_LOAD, 1e-6);
    assert_close(slope_y(TIR_LOAD, -0.1), 0.8 * TIR_KY * TIR_LOAD, 1e-8);
    assert_close(trail_at(TIR_LOAD, -0.1), 0.7 / 0.8 * TIR_TRAIL, 1e-8);
    load_tir("QDZ6=0.002 QDZ8=-0.1 QDZ10=0.5");
    assert_close(forces_at(TIR_LOAD, 0, 0, 0.1).moment, -0.003 * TIR_RADIUS * TIR_LOAD, 1e-12);
}

/* With C = 1 and E = 0, a weighting function is 1 / sqrt(1 + (Bx)^2). */
START_TEST(combined_slip_weights_each_force)
{
    load_tir(TIR_COMBINED "SSZ1=0.02");
    const double kappa = 0.1, alpha = 0.05;
    const tir_forces f = forces_at(TIR_LOAD, kappa, alpha, 0);
    assert_close(f.x, forces_at(TIR_LOAD, kappa, 0, 0).x / hypot(1, 12 * alpha / hypot(1, 1)),
                 1e-12);
    assert_close(f.y, forces_at(TIR_LOAD, 0, alpha, 0).y / hypot(1, 9 * kappa / hypot(1, 0.35)),
                 1e-12);
    const double equivalent = atan(hypot(tan(alpha), kappa * TIR_KX / TIR_KY));
    const double trail = TIR_TRAIL * cos(1.2 * atan(10 * equivalent)) * cos(alpha);
    assert_close(f.moment, -trail * f.y + 0.02 * TIR_RADIUS * f.x, 1e-12);
    ck_assert_str_eq(tir_notes(), "");
}

START_TEST(ellipse_leaves_pure_slip_alone)
{
    const double slip = 0.04 * (_i - 4) * abs(_i - 4);
    load_tir(TIR_LOPSIDED TIR_COMBINED);
    const double fx = forces_at(3000, slip, 0, 0.05).x, fy = forces_at(3000, 0, slip, 0.05).y;
    load_tir(TIR_LOPSIDED);
    ck_assert_double_eq(forces_at(3000, slip, 0, 0.05).x, fx);
    ck_assert_double_eq(forces_at(3000, 0, slip, 0.05).y, fy);
}

START_TEST(ellipse_is_reached_and_never_left)
{
    load_tir("RBX1=0 RCX1=0");
    double most = 0;
    for (int i = 1; i < 100; i++)
        for (int k = 1; k < 100; k++) {
            const tir_forces f = forces_at(TIR_LOAD, 0.005 * i, 0.005 * k, 0);
            most = dg_max(most, hypot(f.x / TIR_MU_X, f.y / TIR_MU_Y) / TIR_LOAD);
        }
    ck_assert_double_le(most, 1);
    ck_assert_double_gt(most, 0.999);
    ck_assert_double_lt(forces_at(TIR_LOAD, -1, -0.05, 0).y,
                        0.1 * forces_at(TIR_LOAD, 0, -0.05, 0).y);
}

START_TEST(ellipse_is_continuous)
{
    load_tir(TIR_LOPSIDED);
    const double step = 1e-5;
    double jump = 0;
    for (int i = -1000; i < 1000; i++) {
        const double s = i * step;
        const tir_forces a = forces_at(TIR_LOAD, s, 0.1, 0),
                         b = forces_at(TIR_LOAD, s + step, 0.1, 0);
        const tir_forces c = forces_at(TIR_LOAD, 0.1, s, 0),
                         d = forces_at(TIR_LOAD, 0.1, s + step, 0);
        jump = dg_max(jump, dg_max(hypot(a.x - b.x, a.y - b.y), hypot(c.x - d.x, c.y - d.y)));
    }
    ck_assert_double_lt(jump, TIR_KX * TIR_LOAD * step);
}

START_TEST(each_direction_keeps_the_terms_that_it_has)
{
    load_tir(TIR_COMBINED);
    const double weighted = forces_at(TIR_LOAD, 0.1, 0.1, 0).x;
    load_tir("");
    const double elliptic = forces_at(TIR_LOAD, 0.1, 0.1, 0).y;
    load_tir(TIR_COMBINED "RBY1=0 RBY2=0 RCY1=0");
    ck_assert_double_eq(forces_at(TIR_LOAD, 0.1, 0.1, 0).x, weighted);
    ck_assert_double_eq(forces_at(TIR_LOAD, 0.1, 0.1, 0).y, elliptic);
    ck_assert(strstr(tir_notes(), "lateral") && !strstr(tir_notes(), "longitudinal"));
}

static const char *const RESPELLINGS[] = {
    "LENGTH='mm' UNLOADED_RADIUS=300 FORCE='kN' FNOMIN=4",
    "LENGTH='Inches' UNLOADED_RADIUS=11.811023622047244 FORCE=pound_force FNOMIN=899.2357723988419",
    "ANGLE='degrees' MASS=\"slug\" TIME=ms",
    "PKX1=2.0D+001 PCY1=+.14e1$comment PDX1='1.2'!comment",
    "LENGTH=- FORCE=- TYRESIDE='Right' INFLPRES= LFZO=",
};

START_TEST(units_and_spellings_change_nothing)
{
    load_tir(TIR_LOPSIDED);
    const tir_forces wanted = forces_at(3000, 0.05, 0.1, 0.02);
    load_tir(text(TIR_LOPSIDED "%s", RESPELLINGS[_i]));
    assert_same_forces(forces_at(3000, 0.05, 0.1, 0.02), wanted);
}

START_TEST(tables_and_other_sections_are_passed_over)
{
    load_tir("PDY2=-0.1");
    const tir_forces wanted = forces_at(3000, 0.05, 0.1, 0);
    assert_ok(try_tir(text("\xef\xbb\xbf! title\r\n[VENDOR]\r\nFNOMIN = 'a$b'\r\nfree text\r\n"
                           "[SHAPE]\r{radial width}\r 1.0 0.0\r[INERTIA]\nMASS = 9\n%s"
                           " [ Lateral_Coefficients ] $ again\n\tpdy2\t=\t-0.1\nPDY1 = 1.0\r\n\x1a",
                           tir_text(""))));
    assert_same_forces(forces_at(3000, 0.05, 0.1, 0), wanted);
}

static const char *const NOTES[][2] = {
    {"FITTYP=62", "6.2 is read as 6.1"},
    {"RCX1=0", "longitudinal force (RBX1, RCX1); it follows a friction ellipse"},
    {"USE_MODE=-3", "of USE_MODE -3 only the sign counts"},
    {"PHY3=0.1", "PHY3 is ignored"},
    {"FITTYP=6 PKY4=1.5", "PKY4 is ignored"},
    {"LMUV=0.5", "taken to be sqrt(g R), or 1.72 m/s"},
    {"PDY2=", "PDY2 has no value"},
    {"NOMPRES=-", "INFLPRES is ignored"},
    {"QDZ1=-", "no pneumatic trail"},
    {"PKY1=20", "Fy acts against ISO's signs"},
    {"KPUMAX=0", "KPUMAX is 1 and not 0"},
    {"CAMMAX=-", "usual values"},
    {"PDY2=-0.5 FZMAX=1e6", "FZMAX is 10120 and not 1e+06"},
    {"FORCE=-", "taken to be SI"},
};

START_TEST(assumptions_are_noted)
{
    load_tir(text(TIR_COMBINED "%s", NOTES[_i][0]));
    ck_assert_msg(strstr(tir_notes(), NOTES[_i][1]), "%s", tir_notes());
}

START_TEST(a_misplaced_term_is_read_and_noted)
{
    assert_ok(try_tir(text("%s[SCALING]\nLKX = 2\n", tir_text(""))));
    assert_close(slope_x(TIR_LOAD, 0), 2 * TIR_KX * TIR_LOAD, 1e-8);
    ck_assert_ptr_nonnull(strstr(tir_notes(), "LKX is read from [SCALING]"));
}

START_TEST(no_load_gives_no_force)
{
    load_tir(TIR_LOPSIDED);
    assert_same_forces(forces_at(0, 0.1, 0.1, 0.1), (tir_forces){0});
    assert_same_forces(forces_at(-100, 0.1, 0.1, 0.1), (tir_forces){0});
}

START_TEST(the_shipped_tyre_is_a_car_tyre)
{
    assert_ok(try_tir(shipped_tir()));
    ck_assert_str_eq(tir_notes(), "");
    assert_near(peaks(4000, 0).x / 4000, 1.05, 0.05);
    assert_near(peaks(4000, 0).y / 4000, 1.05, 0.05);
    assert_near(forces_at(4000, -1, 0, 0).x / peaks(4000, 0).x, -0.75, 0.05);
    assert_near(slope_y(4000, 0), -68e3, 500);
    assert_near(trail_at(4000, 0), 0.03, 0.001);
}

START_TEST(points_are_picked_by_heading)
{
    add_file("p.csv", "alpha [deg],name,FZ (kN),kappa,remark\n90,a,4,0.1,\n0,b,2,0.2,wet\n");
    dg_unit units[3];
    ck_assert(dg_unit_parse("N", &units[0], NULL) && dg_unit_parse("", &units[1], NULL) &&
              dg_unit_parse("rad", &units[2], NULL));
    dg_reader reader = {
        .pool = test_pool(), .errors = rig.errors, .sources = dg_sources_of(rig.context)};
    const char *names[] = {"Fz", "kappa", "alpha"};
    const dg_column_choice choice = {3, names, units};
    dg_columns columns;
    ck_assert(dg_columns_pick(&reader, "p.csv", DG_NOWHERE, &choice, &columns));
    const double wanted[] = {4000, 0.1, DG_PI / 2, 2000, 0.2, 0};
    ck_assert_uint_eq(columns.rows->count, DG_COUNT(wanted));
    for (size_t i = 0; i < DG_COUNT(wanted); i++)
        assert_near(columns.rows->numbers[i], wanted[i], 1e-12);
    names[2] = "gamma";
    ck_assert(!dg_columns_pick(&reader, "p.csv", DG_NOWHERE, &choice, &columns));
    assert_errors("p.csv:1: | no column 'gamma'");
}

SUITE(tire_files)
{
    ADD_LOOP(tests, slope_is_bcd_and_peak_is_d, VERSIONS);
    tcase_add_test(tests, load_changes_grip_stiffness_and_trail);
    tcase_add_test(tests, scaling_factors_scale);
    tcase_add_test(tests, shifts_move_the_curves);
    tcase_add_test(tests, curvature_differs_by_side_and_stops_at_one);
    ADD_LOOP(tests, pressure_changes_grip_stiffness_and_trail, PRESSURES);
    tcase_add_test(tests, a_negative_use_mode_mirrors_the_tyre);
    tcase_add_test(tests, friction_falls_with_the_sliding_speed);
    tcase_add_test(tests, the_file_may_ask_for_the_ellipse);
    tcase_add_test(tests, the_rarer_camber_terms_count);
    tcase_add_test(tests, each_version_has_its_own_camber_terms);
    tcase_add_test(tests, camber_changes_grip_stiffness_and_moment);
    tcase_add_test(tests, combined_slip_weights_each_force);
    tcase_add_loop_test(tests, ellipse_leaves_pure_slip_alone, 0, 9);
    tcase_add_test(tests, ellipse_is_reached_and_never_left);
    tcase_add_test(tests, ellipse_is_continuous);
    tcase_add_test(tests, each_direction_keeps_the_terms_that_it_has);
    ADD_LOOP(tests, units_and_spellings_change_nothing, RESPELLINGS);
    tcase_add_test(tests, tables_and_other_sections_are_passed_over);
    ADD_LOOP(tests, assumptions_are_noted, NOTES);
    tcase_add_test(tests, a_misplaced_term_is_read_and_noted);
    tcase_add_test(tests, no_load_gives_no_force);
    tcase_add_test(tests, the_shipped_tyre_is_a_car_tyre);
    tcase_add_test(tests, points_are_picked_by_heading);
}
