/* Manoeuvres, as a host runs them. tests/cli/manoeuvres.sh checks each one's figures. */
#include "rig.h"

static struct {
    size_t rows, steps, step_limit;
    double last[32];
} seen;

static void destroy(void *manoeuvre)
{
    dg_manoeuvre_destroy(manoeuvre);
}

static dg_status try_create(dg_manoeuvre_def def, dg_manoeuvre **manoeuvre)
{
    def.size = sizeof def;
    const dg_status status = dg_manoeuvre_create(rig.model, &def, manoeuvre, rig.errors);
    *dg_pool_adopt(test_pool(), destroy) = *manoeuvre;
    return status;
}

static dg_manoeuvre *create(dg_manoeuvre_def def)
{
    dg_manoeuvre *manoeuvre = NULL;
    assert_ok(try_create(def, &manoeuvre));
    return manoeuvre;
}

static double figure(const dg_test_result *test, const char *key)
{
    for (size_t i = 0; i < test->figure_count; i++)
        if (dg_same(test->figures[i].key, key))
            return test->figures[i].value;
    ck_abort_msg("no figure %s", key);
}

static void keep_row(void *user, const double *row)
{
    ck_assert_ptr_eq(user, &seen);
    memcpy(seen.last, row, 2 * sizeof *row);
    seen.rows++;
}

static bool is_over_the_limit(void *user)
{
    ck_assert_ptr_eq(user, &seen);
    return ++seen.steps > seen.step_limit;
}

/* With its wheels locked, it slides for v^2 / (2 mu g), and a little more as the pedal goes down.
 */
START_TEST(a_stop_on_ice_has_its_figures_and_its_trace)
{
    load_file("awd_4x4.xml");
    char mass[] = "2.5 t";
    const dg_setting settings[] = {{"chassis.mass", mass, NULL, 0},
                                   {"**.tire_type", "coulomb", NULL, 0}};
    dg_manoeuvre *m = create((dg_manoeuvre_def){.name = "braking",
                                                .settings = settings,
                                                .setting_count = 2,
                                                .rate = "60",
                                                .mu = "0.2",
                                                .speed = "36 km/h",
                                                .trace = keep_row,
                                                .user = &seen});
    mass[0] = 'x'; /* it has its own copy */
    const dg_manoeuvre_info *info = dg_manoeuvre_describe(m);
    ck_assert(info->rate == 60 && info->mu == 0.2 && !dg_manoeuvre_result(m, 0));
    ck_assert(figure(info->vehicle, "mass") > 2500 && dg_same(info->trace_columns[1], "time"));

    assert_ok(dg_manoeuvre_run(m, rig.errors));
    const dg_test_result *test = dg_manoeuvre_result(m, 0);
    ck_assert(dg_same(test->name, "braking") && !test->refusal && !dg_manoeuvre_result(m, 1));
    assert_close(figure(test, "speed"), 10, 1e-12);
    assert_close(figure(test, "full_pedal_distance"), 100 / (2 * 0.2 * G), 0.05);
    ck_assert(seen.last[0] == 2 && seen.last[1] == figure(test, "time"));
}

START_TEST(one_that_is_cancelled_fails_and_can_be_run_again)
{
    load_file("awd_4x4.xml");
    dg_manoeuvre *m = create((dg_manoeuvre_def){
        .name = "turning-circle", .rate = "60", .cancel = is_over_the_limit, .user = &seen});
    seen.step_limit = 10;
    ck_assert_int_eq(dg_manoeuvre_run(m, rig.errors), DG_FAILED);
    assert_errors("interrupted");
    ck_assert_str_eq(dg_manoeuvre_result(m, 0)->refusal, "interrupted");
    ck_assert_int_eq(dg_manoeuvre_result(m, 0)->figure_count, 0);

    seen.step_limit = SIZE_MAX;
    assert_ok(dg_manoeuvre_run(m, rig.errors));
    const double diameter = figure(dg_manoeuvre_result(m, 0), "diameter");
    assert_ok(dg_manoeuvre_run(m, rig.errors));
    ck_assert(diameter > 5 && diameter == figure(dg_manoeuvre_result(m, 0), "diameter"));
    ck_assert_ptr_null(dg_manoeuvre_result(m, 1));
}

START_TEST(each_can_be_cancelled_at_any_step)
{
    const char *name = dg_manoeuvre_name((size_t)_i);
    load_file("towing_4x4.xml");
    dg_manoeuvre *m = create((dg_manoeuvre_def){
        .name = name ? name : "all", .rate = "30", .cancel = is_over_the_limit, .user = &seen});
    for (seen.step_limit = 0; seen.step_limit < 4000; seen.step_limit = 3 * seen.step_limit + 1) {
        seen.steps = 0;
        const dg_status status = dg_manoeuvre_run(m, NULL);
        ck_assert_int_eq(status, seen.steps > seen.step_limit ? DG_FAILED : DG_OK);
    }
}

static const struct {
    dg_manoeuvre_def def;
    dg_status status;
    const char *message;
} MISTAKES[] = {
    {{.name = "brakign"}, DG_BAD_INPUT, "did you mean 'braking'"},
    {{.name = "grade", .radius = "40"}, DG_BAD_INPUT, "radius does not apply to grade"},
    {{.name = "braking", .speed = "3 kg"}, DG_BAD_INPUT, "speed|kg"},
    {{.name = "all", .tuning = "absent.yaml"}, DG_BAD_INPUT, "absent.yaml"},
    {{.name = "all", .setting_count = 1}, DG_MISUSE, "whole settings"},
    {{.name = NULL}, DG_MISUSE, "a name"},
};

START_TEST(a_mistake_is_refused_before_any_run)
{
    dg_manoeuvre *m = NULL;
    load_file("awd_4x4.xml");
    ck_assert_int_eq(try_create(MISTAKES[_i].def, &m), MISTAKES[_i].status);
    ck_assert_ptr_null(m);
    assert_errors(MISTAKES[_i].message);
}

START_TEST(a_graph_without_controls_is_told_what_to_add)
{
    dg_manoeuvre *m = NULL;
    load_truck((truck){.axles = 2});
    ck_assert_int_eq(try_create((dg_manoeuvre_def){.name = "braking"}, &m), DG_BAD_INPUT);
    assert_errors("no interface vehicle_control|<input name=\"brake_input\"");
}

SUITE(manoeuvres)
{
    tcase_add_test(tests, a_stop_on_ice_has_its_figures_and_its_trace);
    tcase_add_test(tests, one_that_is_cancelled_fails_and_can_be_run_again);
    tcase_add_loop_test(tests, each_can_be_cancelled_at_any_step, 0, 11);
    ADD_LOOP(tests, a_mistake_is_refused_before_any_run, MISTAKES);
    tcase_add_test(tests, a_graph_without_controls_is_told_what_to_add);
}
