/* Scripts with a rate of their own. */
#include "rig.h"

static void load_with(const char *period)
{
    add_file("s.lua", "output('n') output('after') output('sum') output('time') output('first')\n"
                      "function on_simulation_start(self) self.outputs.first = -1 end\n"
                      "function pre_step(self) local o = self.outputs\n"
                      "if o.n == 0 then o.first = self.time end\n"
                      "o.n, o.sum, o.time = o.n + 1, o.sum + self.dt, self.time end\n"
                      "function post_step(self) self.outputs.after = self.outputs.after + 1 end");
    load(text("<script name='s' file='s.lua' dg_period='%s'/>", period));
}

/* The rate, the period, and the calls in 3 s. */
static const double RATES[][3] = {{200, 0.05, 60}, {1000, 0.003, 1000}, {60, 0.025, 120},
                                  {70, 0.1, 30},   {30, 0.01, 90},      {50, 0.02, 150},
                                  {60, 0, 180},    {60, 3, 1}};

START_TEST(its_calls_keep_time)
{
    rig.rate = RATES[_i][0];
    load_with(text("%.17g", RATES[_i][1]));
    run(3);
    ck_assert(get("s.first") == 0);
    ck_assert(get("s.n") == RATES[_i][2] && get("s.after") == RATES[_i][2]);
    assert_near(get("s.sum"), 3, 1e-9);
    assert_near(get("s.time"), 3 - 3 / RATES[_i][2], 0.99 / rig.rate);
}

START_TEST(steps_of_any_lengths_miss_no_call)
{
    double time = 0;
    load_with("20 ms");
    for (int i = 0; i < 2000; i++) {
        const double dt = uniform(0.001, 0.019);
        assert_ok(dg_vehicle_step(rig.vehicle, dt, rig.errors));
        time += dt;
    }
    ck_assert(get("s.n") == ceil(time / 0.02));
}

START_TEST(it_is_tuned_and_saved_as_a_parameter)
{
    dg_snapshot *snapshot;
    load_with("0");
    set_text("s.dg_period", "100 ms");
    run(0.25);
    assert_ok(dg_snapshot_create(&snapshot, rig.errors));
    assert_ok(dg_vehicle_save(rig.vehicle, snapshot, rig.errors));
    set("s.dg_period", 0);
    run(1);
    assert_ok(dg_vehicle_restore(rig.vehicle, snapshot, rig.errors));
    dg_snapshot_destroy(snapshot);
    run(0.75);
    ck_assert(get("s.n") == 10);
    assert_near(get("s.time"), 0.9, 1e-9);
}

START_TEST(a_bad_period_is_refused)
{
    add_file("s.lua", "");
    ck_assert_int_eq(try_graph("<script name='a' file='s.lua' dg_period='-1'/>\n"
                               "<script name='b' file='s.lua' dg_period='20 Hz'/>\n"
                               "<script name='c' file='s.lua' period='1'/>"),
                     DG_BAD_INPUT);
    assert_errors(":2: a.dg_period|:3: b.dg_period|:4:|dg_period");
}

SUITE(periods)
{
    ADD_LOOP(tests, its_calls_keep_time, RATES);
    tcase_add_test(tests, steps_of_any_lengths_miss_no_call);
    tcase_add_test(tests, it_is_tuned_and_saved_as_a_parameter);
    tcase_add_test(tests, a_bad_period_is_refused);
}
