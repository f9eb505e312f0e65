/* Fitting, on a flywheel whose speed is initial_speed + torque * time / inertia. */
#include "rig.h"

#define SETTINGS(name, count, ...)             \
    .name = (const dg_setting[]){__VA_ARGS__}, \
    .count = sizeof((const dg_setting[]){__VA_ARGS__}) / sizeof(dg_setting)
#define VARY(...) SETTINGS(varied, varied_count, __VA_ARGS__)
#define MATCH(...) SETTINGS(matched, matched_count, __VA_ARGS__)
#define DRIVE(...) SETTINGS(driven, driven_count, __VA_ARGS__)
#define WEIGH(...) SETTINGS(weights, weight_count, __VA_ARGS__)
#define IS(path, value)      \
    {                        \
        path, value, NULL, 0 \
    }
#define TORQUE IS("t.torque", "0..10")
#define RAMP "time,s.speed\n0,0\n1,1.5\n2,3\n3,4.5\n4,6\n" /* of 3 N*m */

static dg_fit *fit;
static const char *data;

/* The guard fails a run whose torque is within its limits. */
static bool read_file(void *user, const char *path, const void **bytes, size_t *size)
{
    const char *const files[][2] = {
        {"log.csv", data},
        {"guard.lua", "input('torque', {unit = 'N*m'})\nparameter('low', {default = 99})\n"
                      "parameter('high', {default = 99})\nfunction pre_step(self)\n"
                      "local t, p = self.inputs.torque, self.parameters\n"
                      "assert(t < p.low or t > p.high, 'forbidden')\nend"},
        {"wheel.xml",
         "<graph><shaft name='s' inertia='2' initial_speed='0'/><torque_source name='t' "
         "torque='1'/><shaft name='u' inertia='1'/><chassis name='c' mass='1' inertia='1e15 1e15 "
         "1e15'/>"
         "<script name='g' file='guard.lua'/><connections name='links'><connect from='t.shaft' "
         "to='s.shaft'/><connect from='t.torque' to='g.torque'/></connections></graph>"},
        {"wheel.yaml", "rate: 10\nduration: 20\ngravity: 0\n"
                       "fleet: [{blueprint: wheel.xml, z0: 9, settle: no}]\n"}};
    (void)user;
    for (size_t i = 0; i < DG_COUNT(files); i++)
        if (dg_same(files[i][0], path)) {
            *size = strlen(*bytes = files[i][1]);
            return true;
        }
    return false;
}

static dg_status try_fit(const char *log, dg_fit_def def)
{
    const dg_context_def sources = {.size = sizeof sources, .read = read_file};
    const dg_scene_def scene = {.size = sizeof scene, .file = "wheel.yaml"};
    dg_fit_destroy(fit);
    dg_context_destroy(rig.context);
    assert_ok(dg_context_create(&sources, &rig.context, rig.errors));
    data = log;
    def.size = sizeof def;
    def.scene = def.scene ? def.scene : &scene;
    def.data = "log.csv";
    const dg_status status = dg_fit_load(rig.context, &def, &fit, rig.errors);
    return status == DG_OK ? dg_fit_run(fit, rig.errors) : status;
}

#define FIT(log, ...) try_fit(log, (dg_fit_def){__VA_ARGS__})

static const dg_fit_value *value(size_t index)
{
    return dg_fit_value_at(fit, index);
}

/* A straight line through 1 + 2 t, with errors that alternate. */
START_TEST(it_agrees_with_the_formulas_of_a_regression)
{
    const char *log = "time,s.speed\n";
    for (int t = 0; t <= 20; t++)
        log = text("%s%d,%g\n", log, t, 1 + 2 * t + (t % 2 ? 0.1 : -0.1));
    assert_ok(FIT(log, VARY(TORQUE, IS("s.initial_speed", "-50..50 rpm"))));
    const double offset = -0.1 / 21, variance = (0.01 - offset * offset) * 21 / 19;
    assert_close(value(0)->after, 4, 1e-7);
    assert_close(value(1)->after * DG_RPM, 1 + offset, 1e-6);
    assert_close(value(0)->uncertainty, 2 * sqrt(variance / 770), 1e-5);
    assert_close(value(1)->uncertainty * DG_RPM, sqrt(variance * (1 / 21.0 + 100 / 770.0)), 1e-5);
    assert_close(dg_fit_signal_at(fit, 0)->fitted.after, sqrt(variance * 19 / 21), 1e-6);
    ck_assert(dg_fit_describe(fit)->converged && !value(0)->bound && !*value(0)->rivals);
}

/* Errors that keep 80 % of themselves from row to row scatter a fit three times as far as
 * independent ones would. A second copy of the signal adds nothing. */
START_TEST(the_uncertainty_is_the_scatter_under_correlated_errors)
{
    enum {
        FITS = 40
    };
    double scatter = 0, claimed = 0, error = 0;
    static char log[8000];
    seed_random(1);
    for (int i = 0; i < FITS; i++) {
        dg_writer writer = {log, sizeof log, 0};
        for (int row = 0; row <= 200; row++) {
            error = 0.8 * error + uniform(-0.1, 0.1);
            dg_write(&writer, "%de-1,%.0fe-6\n", row, 1e6 * (0.15 * row + error));
        }
        assert_ok(FIT(log, VARY(TORQUE), MATCH(IS("s.speed", "2"))));
        scatter += pow(value(0)->after - 3, 2);
        claimed += pow(value(0)->uncertainty, 2);
    }
    assert_close(sqrt(claimed), sqrt(scatter), 0.3);
    const double alone = value(0)->uncertainty;
    assert_ok(FIT(log, VARY(TORQUE), MATCH(IS("s.speed", "2"), IS("s.speed", "2"))));
    assert_close(value(0)->uncertainty, alone, 0.03);
}

START_TEST(it_tells_what_the_data_cannot)
{
    assert_ok(FIT(RAMP, VARY(TORQUE, IS("s.inertia", "0.01..100"), IS("u.inertia", "0..2"))));
    assert_close(value(0)->after / value(1)->after, 1.5, 1e-6);
    ck_assert(isinf(value(0)->uncertainty) && isinf(value(1)->uncertainty));
    ck_assert_str_eq(value(0)->rivals[0], "s.inertia");
    ck_assert_str_eq(value(1)->rivals[0], "t.torque");
    ck_assert(!value(0)->rivals[1] && value(2)->is_idle && value(2)->after == 1);
}

/* With the slope held at 1, the best line has the mean error at its middle. */
START_TEST(a_value_at_its_bound_leaves_the_others_free)
{
    const dg_setting torque = IS("t.torque", _i ? "0..2" : "1..2");
    assert_ok(FIT(RAMP, VARY(torque, IS("s.initial_speed", "-5..5"))));
    ck_assert(value(0)->after == 2 && value(0)->bound == 1 && !value(1)->bound);
    assert_close(value(1)->after, 1, 1e-6);
    ck_assert(strstr(dg_fit_describe(fit)->tuning, "\nt.torque: 2\n"));
}

/* Left out, it would be whatever a preset makes it. */
START_TEST(a_value_that_ends_as_in_the_graph_is_stated)
{
    assert_ok(FIT(RAMP, VARY(IS("s.inertia", "2..5"))));
    ck_assert_str_eq(dg_fit_describe(fit)->tuning, "s.inertia: 2\n");
}

START_TEST(threads_change_no_bit)
{
    double found[2][4];
    for (size_t i = 0; i < 2; i++) {
        assert_ok(FIT("time,s.speed\n0,0.3\n1,1.5\n2.05,3.2\n3,4.1\n", .threads = 1 + i,
                      .starts = 3,
                      VARY(IS("s.inertia", "0.1..3"), IS("s.initial_speed", "-5..5"))));
        for (size_t j = 0; j < 4; j++)
            found[i][j] = j % 2 ? value(j / 2)->uncertainty : value(j / 2)->after;
    }
    ck_assert_mem_eq(found[0], found[1], sizeof *found);
}

/* The start; all just past the answer; and everything. */
static const char *const FORBIDDEN[][2] = {{"0.5", "1.5"}, {"3.0001", "10"}, {"-1", "11"}};

START_TEST(runs_that_fail_are_passed_over)
{
    const dg_setting guard[] = {IS("g.low", FORBIDDEN[_i][0]), IS("g.high", FORBIDDEN[_i][1])};
    const dg_scene_def scene = {sizeof scene, "wheel.yaml", .settings = guard, .setting_count = 2};
    ck_assert_int_eq(FIT(RAMP, VARY(TORQUE), .scene = &scene), _i < 2 ? DG_OK : DG_FAILED);
    ck_assert_uint_gt(dg_fit_describe(fit)->failed_runs, 0);
    if (_i < 2)
        assert_close(value(0)->after, 3, 1e-6);
    else
        assert_errors("runs failed|forbidden");
    ck_assert_int_eq(!dg_fit_describe(fit)->tuning, _i == 2);
}

static bool stop_soon(void *user, const dg_fit_info *info)
{
    (void)user;
    return info->iterations == 0;
}

START_TEST(a_fit_that_is_stopped_keeps_the_best_so_far)
{
    ck_assert_int_eq(FIT(RAMP, VARY(TORQUE), .progress = stop_soon), DG_FAILED);
    assert_errors("stopped");
    ck_assert(dg_fit_describe(fit)->tuning && !dg_fit_describe(fit)->converged);
    ck_assert_int_eq(dg_fit_run(fit, NULL), DG_MISUSE);
}

/* Two signals disagree: 3 N*m and 6 N*m. Each is scaled by its own deviation, which is as 1 to 2.
 */
START_TEST(weights_share_out_a_disagreement)
{
    const char *log = "time,a,b\n0,0,0\n1,1.5,3\n2,3,6\n";
    assert_ok(FIT(log, VARY(TORQUE), MATCH(IS("s.speed", "a"), IS("t.speed", "b"))));
    assert_close(value(0)->after, (4 * 3 + 6) / 5.0, 1e-6);
    assert_ok(FIT(log, VARY(TORQUE), MATCH(IS("s.speed", "a"), IS("t.speed", "b")),
                  WEIGH(IS("t.speed", "4"))));
    assert_close(value(0)->after, 4.5, 1e-6);
}

START_TEST(rows_that_are_held_out_are_only_reported)
{
    assert_ok(FIT("time,s.speed\n100,9\n101,1.5\n102,3\n103,5.5\n104,7\n105,99\n", VARY(TORQUE),
                  .start = "first", .span = "101..103.5", .validation = "103..104"));
    const dg_fit_signal *speed = dg_fit_signal_at(fit, 0);
    ck_assert(speed->fitted.count == 2 && speed->held_out.count == 2);
    assert_close(value(0)->after, 3, 1e-6);
    assert_close(speed->held_out.after, 1, 1e-6);
    assert_close(speed->held_out.before, sqrt((4 * 4 + 5 * 5) / 2.0), 1e-9);
}

/* A torque of 2 t, held over steps of 0.1 s, gives t (t - 0.1) / inertia. */
START_TEST(columns_drive_inputs)
{
    assert_ok(FIT("time,t.torque [kN*m],s.speed\n0,0,0\n1,,0.3\n2,0.004,\n3,0.006,2.9\n",
                  VARY(IS("s.inertia", "1..9"))));
    assert_close(value(0)->after, 3, 1e-6);
    assert_ok(FIT("t_s,load [V],w,v_kmh\n0,0,0,36\n3,-3,2.9,\n", VARY(IS("s.inertia", "1..9")),
                  DRIVE(IS("t.torque", "-load*2"), IS("vx0", "v_kmh")),
                  MATCH(IS("s.speed", "w"), IS("c.vx", "v_kmh"))));
    assert_close(value(0)->after, 3, 1e-6);
    assert_near(dg_fit_signal_at(fit, 1)->fitted.after, 0, 1e-9);
}

START_TEST(keys_and_parts_are_varied)
{
    assert_ok(FIT("time,c.vx,y\n0,10,4\n1,10,4\n",
                  MATCH(IS("c.vx", "2"), IS("c.size_center.y", "3")),
                  VARY(IS("vx0", "0..100 km/h"), IS("c.size_center.y", "0.5..1.5"))));
    assert_close(value(0)->after, 36, 1e-6);
    ck_assert(strstr(dg_fit_describe(fit)->tuning, "c.size_center: [0, 1.5, 0]"));
    ck_assert(strstr(dg_fit_describe(fit)->tuning, "# For the scene: vx0=3"));
}

/* Each has 1.5 rad/s^2, in three samples. */
static const char *const LOGS[] = {
    "Bench run\n\nTime;Note;s.speed\nms;;deg/s\n0;go;0\n1250;;107,42958659\n2000;;171,88733854\n",
    "s.speed_rpm\tt\n0\t0\nNaN\t0.5\n14.32394488\t1\n#N/A\t1.5\n28.64788976\t2\n",
    "row,time,x,s.speed\n1,-1,,7\n2,0,1,0\n3,0.33,1,0.495\n4,0.5\n5,,1,8\n6,2,1,3\n7,30,1,9\n",
    "time,s.speed,x\n0,0,1\n1,1.5,1\n2,3,1\n3,4",
    "Timestamp,s.speed\n2024-02-28T23:59:59.5Z,0\n2024-02-29T00:00:00.5Z,1.5\n"
    "2024-02-29T00:00:01.5Z,3\n",
    "Time,s.speed\n11:59:58,0\n11:59:58.5,-\n11:59:59,1.5\n11:59:59.5,\n12:00:00,3\n",
    "Time,s.speed\n11:59:59 AM,0\n12:00:00 PM,1.5\n12:00:01 PM,3\n",
    "Log Time,12:00\nRate,1,Hz,Start "
    "Time,0.0\nBeacons,0.5,1.5\n\nTime,S.Speed\ns,rad/s\n\n0,0\n1,1.5\n2,3\n",
    "time,s.speed\n1700000000.25,0\n1700000001.25,1.5\n1700000002.25,3\n",
};

START_TEST(logs_are_read_as_they_are_saved)
{
    assert_ok(FIT(LOGS[_i], VARY(TORQUE)));
    assert_close(value(0)->after, 3, 1e-6);
    ck_assert_uint_eq(dg_fit_signal_at(fit, 0)->fitted.count, 3);
}

static const char *const MISTAKES[][4] = {
    {"time,s.speed\n50,0\n51,1\n", "t.torque", "0..9", "log.csv:2: |do not overlap|--start"},
    {"time,s.speed\n-9,0\n-8,1\n", "t.torque", "0..9", "do not overlap"},
    {"time,s.speed\n19,0\n20,1\n21,2\n", "t.torque", "0..9", "only partly overlap"},
    {"time,s.speed\n0,0\n2,1\n1,2\n", "t.torque", "0..9", "log.csv:4: |in order"},
    {"time,s.speed\n1,0\n1,1\n1,2\n", "t.torque", "0..9", "log.csv:2: every row is at 1 s"},
    {"time,s.speed\n0,0\n1,fast\n2,2\n", "t.torque", "0..9", "log.csv:3: |not a number"},
    {"time,s.speed\n0,0\n1,1,5\n2,2\n", "t.torque", "0..9", "log.csv:3: |3 columns"},
    {"time,s.speed [kg]\n0,0\n1,1\n", "t.torque", "0..9", "log.csv:1: |no unit"},
    {"time,s.sped\n0,0\n1,1\n", "t.torque", "0..9", "no column is named|s.sped"},
    {"x,s.speed\n0,0\n1,1\n", "t.torque", "0..9", "no column is headed 'time'"},
    {"time,s.speed\n0,0\n1,\n", "t.torque", "0..9", "too few"},
    {RAMP, "t.torque", "9..0", "lower end"},
    {RAMP, "t.torque", "2..2", "a lower and a higher"},
    {RAMP, "t.torque", "0,5..2", "a lower and a higher"},
    {RAMP, "t.torque", "0..9 kg", "does not fit"},
    {RAMP, "s.inertia", "-1..9", "out of range"},
    {RAMP, "s.inertai", "1..9", "did you mean 'inertia'"},
    {RAMP, "s.speed", "1..9", "an output"},
    {RAMP, "g.torque", "1..9", "a wire"},
    {RAMP, "c.inertia", "1..9", ".x, .y and .z"},
    {RAMP, "rate", "10..90", "cannot be fitted"},
    {RAMP, "nu", "0.1..1", "did you mean 'mu'"},
};

START_TEST(a_mistake_is_refused_before_any_run)
{
    const char *const *mistake = MISTAKES[_i];
    ck_assert_int_eq(FIT(mistake[0], VARY(IS(mistake[1], mistake[2]))), DG_BAD_INPUT);
    assert_errors(mistake[3]);
}

START_TEST(options_that_disagree_are_refused)
{
    ck_assert_int_eq(FIT(RAMP, VARY(IS("s.inertia", "1..2"), IS("s*.inertia", "1..2"))),
                     DG_BAD_INPUT);
    assert_errors("both vary s.inertia");
    ck_assert_int_eq(FIT(RAMP, VARY(TORQUE), DRIVE(IS("t.torque", "2"))), DG_BAD_INPUT);
    assert_errors("varied or driven already");
    ck_assert_int_eq(FIT(RAMP, VARY(TORQUE), WEIGH(IS("u.speed", "2"))), DG_BAD_INPUT);
    assert_errors("matched to no column");
    ck_assert_int_eq(FIT(RAMP, VARY(TORQUE), .validation = "0..9"), DG_BAD_INPUT);
    assert_errors("no row is left to fit");
    ck_assert_int_eq(FIT(RAMP, .validation = "8..9"), DG_BAD_INPUT);
    assert_errors("no row is left to validate");
}

static void destroy_fit(void)
{
    dg_fit_destroy(fit);
    fit = NULL;
}

SUITE(fitting)
{
    tcase_add_checked_fixture(tests, NULL, destroy_fit);
    tcase_add_test(tests, it_agrees_with_the_formulas_of_a_regression);
    tcase_add_test(tests, a_value_that_ends_as_in_the_graph_is_stated);
    tcase_add_test(tests, the_uncertainty_is_the_scatter_under_correlated_errors);
    tcase_add_test(tests, it_tells_what_the_data_cannot);
    tcase_add_loop_test(tests, a_value_at_its_bound_leaves_the_others_free, 0, 2);
    tcase_add_test(tests, threads_change_no_bit);
    ADD_LOOP(tests, runs_that_fail_are_passed_over, FORBIDDEN);
    tcase_add_test(tests, a_fit_that_is_stopped_keeps_the_best_so_far);
    tcase_add_test(tests, weights_share_out_a_disagreement);
    tcase_add_test(tests, rows_that_are_held_out_are_only_reported);
    tcase_add_test(tests, columns_drive_inputs);
    tcase_add_test(tests, keys_and_parts_are_varied);
    ADD_LOOP(tests, logs_are_read_as_they_are_saved, LOGS);
    ADD_LOOP(tests, a_mistake_is_refused_before_any_run, MISTAKES);
    tcase_add_test(tests, options_that_disagree_are_refused);
}
