/* Tyre files that are refused, each by its line and cause; and misuse of the functions. */
#include "tir_rig.h"

static const char *const WRONG_VALUES[][2] = {
    {"FITTYP=52", "t.tir:8: FITTYP 52 is not supported; expected"},
    {"FITTYP=new", "t.tir:8: FITTYP is 'new'; expected a number"},
    {"FITTYP=-", "t.tir:9: the file names no version"},
    {"PROPERTY_FILE_FORMAT='FTire'", "t.tir:9: the format 'FTIRE' is not supported"},
    {"PROPERTY_FILE_FORMAT='PAC89' FITTYP=-", "t.tir:9: the format 'PAC89'"},
    {"PROPERTY_FILE_FORMAT='PAC94'", "t.tir:9: the format 'PAC94'"},
    {"PROPERTY_FILE_FORMAT='MF_MC'", "t.tir:9: the format 'MF_MC'"},
    {"TYRESIDE='RIHGT'", "t.tir:10: TYRESIDE cannot be 'RIHGT' | 'RIGHT'"},
    {"LENGTH='cubit' TIME='tick'", "t.tir:2: 'cubit' is not a unit of LENGTH | t.tir:6: 'tick'"},
    {"FORCE='meter'", "t.tir:3: 'meter' is not a unit of FORCE"},
    {"UNLOADED_RADIUS=300", "t.tir:13: UNLOADED_RADIUS gives a radius, in m, of 300"},
    {"FNOMIN=-", "t.tir:14: [VERTICAL] lacks FNOMIN"},
    {"FNOMIN=", "t.tir:14: [VERTICAL] lacks FNOMIN"},
    {"FNOMIN=0", "t.tir:15: FNOMIN gives a nominal load"},
    {"LFZO=0", "t.tir:33: LFZO gives"},
    {"INFLPRES=2.2", "t.tir:17: INFLPRES gives a ratio to NOMPRES"},
    {"PCX1=0", "t.tir:20: PCX1 gives a shape factor"},
    {"PDX1=1,2", "t.tir:21: PDX1 is '1,2'; expected a number with a decimal point"},
    {"PDX1=nan PKY1=1e999", "t.tir:21: PDX1 is 'nan' | t.tir:26: PKY1 is '1e999'"},
    {"PDX2=1e300", "t.tir:23: PDX2 is 1e+300; expected a size below"},
    {"PDY1=0", "t.tir:25: PDY1 gives a peak friction"},
    {"LMUX=0", "t.tir:21: PDX1 gives a peak friction, once scaled, of 0"},
    {"PKY1=0", "t.tir:26: PKY1 gives a stiffness"},
    {"PKY2=- PCY1=-", "t.tir:23: [LATERAL_COEFFICIENTS] lacks PKY2 | lacks PCY1"},
    {"RBX1=10", "t.tir:23: RBX1 comes without RCX1"},
};

START_TEST(wrong_values_are_refused)
{
    ck_assert_int_eq(try_tir(tir_text(WRONG_VALUES[_i][0])), DG_BAD_INPUT);
    assert_errors(WRONG_VALUES[_i][1]);
}

/* Each follows the 45 lines of the plain tyre. */
static const char *const WRONG_ENDINGS[][2] = {
    {"[VERTICAL]\nFNOMIN = 5000\n", "t.tir:47: FNOMIN is 5000 here and 4000 on line 15"},
    {"[UNITS]\nLENGTH = 'mm'\n", "t.tir:47: LENGTH is mm here and meter on line 2"},
    {"[MODEL]\nFITTYP = 6\n", "t.tir:47: FITTYP is 6 here and 61 on line 8"},
    {"[MODEL]\nTYRESIDE = 'RIGHT'\n", "t.tir:47: TYRESIDE is RIGHT here"},
    {"[LATERAL_COEFFICIENTS]\nPDY2 -0.1\n", "t.tir:47: cannot read 'PDY2 -0.1'"},
    {"[LATERAL_COEF", "t.tir:46: cannot read the heading"},
    {"[LATERAL_COEFFICIENTS]\nPDY2 =", "t.tir:47: the file seems cut off in the value of PDY2"},
    {"[LATERAL_COEFFICIENTS]\nPDY2 = 0 $ load\nPDY3 = 1.", "t.tir:48: the file seems cut off"},
};

START_TEST(wrong_lines_are_refused)
{
    ck_assert_int_eq(try_tir(text("%s%s", tir_text(""), WRONG_ENDINGS[_i][0])), DG_BAD_INPUT);
    assert_errors(WRONG_ENDINGS[_i][1]);
}

START_TEST(missing_sections_are_refused)
{
    const char *plain = tir_text("");
    ck_assert_int_eq(try_tir(text("%.*s", (int)(strstr(plain, "[LATERAL") - plain), plain)),
                     DG_BAD_INPUT);
    assert_errors("t.tir:22: the file ends without [LATERAL_COEFFICIENTS]");
    ck_assert_int_eq(try_tir(""), DG_BAD_INPUT);
    assert_errors("t.tir:1: the file names no version");
}

START_TEST(a_file_cut_anywhere_is_refused)
{
    const char *whole = shipped_tir();
    const int last_value = (int)(strrchr(whole, '=') - whole) + 2;
    for (int length = 0; length <= last_value; length++) {
        if (try_tir(text("%.*s", length, whole)) != DG_BAD_INPUT)
            ck_abort_msg("%d bytes were accepted", length);
        assert_errors("t.tir:");
    }
}

START_TEST(misuse_returns_errors)
{
    dg_tire *absent = NULL;
    double forces[3];
    const dg_tire *tire = load_tir("PKX3=1");
    ck_assert_int_eq(dg_tire_load(rig.context, NULL, &absent, NULL), DG_MISUSE);
    ck_assert_int_eq(dg_tire_load(rig.context, "t.tir", NULL, NULL), DG_MISUSE);
    ck_assert_int_eq(dg_tire_load(rig.context, "absent.tir", &absent, rig.errors), DG_BAD_INPUT);
    assert_errors("cannot find the file 'absent.tir'");
    ck_assert_ptr_null(absent);
    ck_assert_int_eq(dg_tire_forces(NULL, 1, 0, 0, 0, forces, NULL), DG_MISUSE);
    ck_assert_int_eq(dg_tire_forces(tire, 1, 0, 0, 0, NULL, NULL), DG_MISUSE);
    ck_assert_int_eq(dg_tire_forces(tire, 1, NAN, 0, 0, forces, rig.errors), DG_BAD_INPUT);
    ck_assert_int_eq(dg_tire_forces(tire, 1e12, 0.1, 0, 0, forces, rig.errors), DG_BAD_INPUT);
    assert_errors("not finite | overflows");
    ck_assert_ptr_null(dg_tire_note(NULL, 0));
    ck_assert_ptr_null(dg_tire_describe(NULL));
    dg_tire_destroy(NULL);
}

SUITE(tire_mistakes)
{
    ADD_LOOP(tests, wrong_values_are_refused, WRONG_VALUES);
    ADD_LOOP(tests, wrong_lines_are_refused, WRONG_ENDINGS);
    tcase_add_test(tests, missing_sections_are_refused);
    tcase_add_test(tests, a_file_cut_anywhere_is_refused);
    tcase_add_test(tests, misuse_returns_errors);
}
