/* Replacing a script while its vehicle runs. */
#include <stdlib.h>
#include <unistd.h>

#include "rig.h"

#define FIELDS "output('y') input('x') parameter('p', { default = 1 })\n"

static void write_script(const char *code)
{
    add_file("s.lua", text(FIELDS "%s", code));
}

static void run_script(const char *code, int steps)
{
    write_script(code);
    load("<script name='s' file='s.lua'/>");
    for (int i = 0; i < steps; i++)
        step();
}

static size_t reload(void)
{
    size_t count = 99;
    assert_ok(dg_vehicle_reload_scripts(rig.vehicle, &count, rig.errors));
    return count;
}

/* Three steps of one version, and y after a step of the other. */
static const struct {
    const char *before, *after;
    double y;
} EDITS[] = {
    {"local GAIN, n = 1, 0 function pre_step(self) n = n + 1 self.outputs.y = GAIN * n end",
     "local n, GAIN = 0, 10 function pre_step(self) n = n + 1 self.outputs.y = GAIN * n end", 40},
    {"k, n = 1, 0 function pre_step(self) n = n + k end",
     "k, n = 5, 0 function pre_step(self) n = n + k self.outputs.y = n end", 8},
    {"function on_simulation_start(self) self.state.n, self.state.k = 0, 1 end\n"
     "function pre_step(self) self.state.n = self.state.n + 1 end",
     "function on_simulation_start(self) self.state = { n = 0, k = 10, new = 100 } end\n"
     "function pre_step(self) local s = self.state self.outputs.y = s.n * s.k + s.new end",
     130},
    {"local fresh = true function pre_step() fresh = nil end",
     "local fresh = true function pre_step(self) self.outputs.y = fresh and 1 or 2 end", 2},
    {"local t = {} function pre_step(self) t[#t + 1] = vector(#t, 0, 0) self.state.t = t end",
     "local t = {} function pre_step(self) t[4] = t[3] * 3 self.outputs.y = self.state.t[4].x end",
     6},
    {"local k function paused_update(self) k = 2 * self.parameters.p end\n"
     "function pre_step(self) self.outputs.y = k end",
     "local k function paused_update(self) k = 7 * self.parameters.p end\n"
     "function pre_step(self) self.outputs.y = k end",
     7},
    {"function f() return 1 end function pre_step(self) self.outputs.y = f() end",
     "function f() return 2 end function pre_step(self) self.outputs.y = f() end", 2},
    {"function pre_step(self) self.outputs.y = self.outputs.y + 1 end",
     "function on_simulation_start(self) self.outputs.y = 0 end\n"
     "function pre_step(self) self.outputs.y = self.outputs.y + 10 end",
     13},
    {"local pid = { k = 1, sum = 0 } function pre_step() pid.sum = pid.sum + 1 end",
     "local pid = { k = 10, sum = 0 } function pre_step(self) self.outputs.y = pid.k * pid.sum end",
     30},
    {"local C = {} C.__index = C function C:go() self.n = self.n + 1 end\n"
     "function pre_step() it = it or setmetatable({ n = 0 }, C) it:go() end",
     "local C = {} C.__index = C function C:go() return 10 * self.n end\n"
     "function pre_step(self) it = it or setmetatable({ n = 0 }, C) self.outputs.y = it:go() end",
     30},
    {"function pre_step() it = it or { n = 5, f = function() end } end",
     "function pre_step(self) it = it or { n = 1, f = function() end } it.f() self.outputs.y = "
     "it.n end",
     1},
    {"", "function pre_step(self) self.outputs.y = 60 * self.time end", 3},
    {"function pre_step(self) self.outputs.y = 9 end", "", 9},
};

START_TEST(state_is_carried_over_and_edits_take_effect)
{
    run_script(EDITS[_i].before, 3);
    ck_assert_uint_eq(reload(), 0);
    write_script(EDITS[_i].after);
    ck_assert_uint_eq(reload(), 1);
    ck_assert_uint_eq(reload(), 0);
    step();
    assert_near(get("s.y"), EDITS[_i].y, 1e-12);
}

#define COUNTER "local n = 0 function pre_step(self) n = n + 1 self.outputs.y = n end\n"

static const char *const FAULTS[][2] = {
    {"function pre_step(self", "s.lua:2:|expected"},
    {"error('at once')", "s.lua:2: at once"},
    {"function on_simulation_start(self) self.outputs.y = 50 error('no') end", "s.lua:2: no"},
    {"function paused_update(self) error('no') end", "s.lua:2: no|paused_update"},
    {"local n = 0 function pre_step(self) n = 70\nself.outputs.y = self.inputs.z end",
     "s.lua:3:|no input 'z'"},
    {"function pre_step() while true do end end", "budget"},
    {"function pre_step() local s = 'x' while true do s = s .. s end end", "memory"},
    {COUNTER "input('z')", "s.lua|a new field, z|load the graph again"},
};

START_TEST(a_faulty_script_leaves_the_old_one_running)
{
    run_script(COUNTER, 3);
    write_script(FAULTS[_i][0]);
    ck_assert_int_eq(dg_vehicle_reload_scripts(rig.vehicle, NULL, rig.errors), DG_BAD_INPUT);
    assert_errors(FAULTS[_i][1]);
    ck_assert_double_eq(get("s.y"), 3);
    step();
    ck_assert_double_eq(get("s.y"), 4);
    write_script("local n = 0 function pre_step(self) self.outputs.y = -n end");
    ck_assert_uint_eq(reload(), 1);
    step();
    ck_assert_double_eq(get("s.y"), -4);
}

static const char *const DECLARATIONS[][2] = {
    {"output('y') input('x')", "no longer declares p"},
    {"output('y', { unit = 'm' }) input('x') parameter('p')", "y has another"},
    {"output('y', { max = 1 }) input('x') parameter('p')", "y has another"},
    {"output('y') parameter('x') parameter('p')", "x has another"},
    {FIELDS "function post_step() end", "it has a post_step now"},
};

START_TEST(what_the_model_depends_on_cannot_change)
{
    write_script(COUNTER);
    load(
        text("<script name='s' file='s.lua'/><script name='t' file='s.lua'/>%s", links("t.y s.x")));
    add_file("s.lua", DECLARATIONS[_i][0]);
    ck_assert_int_eq(dg_vehicle_reload_scripts(rig.vehicle, NULL, rig.errors), DG_BAD_INPUT);
    assert_errors(DECLARATIONS[_i][1]);
}

START_TEST(all_are_replaced_or_none)
{
    write_script(COUNTER);
    add_file("t.lua", FIELDS COUNTER);
    load("<script name='a' file='s.lua'/><script name='b' file='s.lua'/>"
         "<script name='c' file='t.lua'/>");
    step();
    write_script("local n = 0 function pre_step(self) self.outputs.y = 10 * n end");
    add_file("t.lua", FIELDS "function pre_step() error('no') end");
    ck_assert_int_eq(dg_vehicle_reload_scripts(rig.vehicle, NULL, NULL), DG_BAD_INPUT);
    step();
    ck_assert_double_eq(get("a.y"), 2);
    add_file("t.lua", FIELDS COUNTER);
    ck_assert_uint_eq(reload(), 2);
    step();
    ck_assert_double_eq(get("a.y") + get("b.y") + get("c.y"), 20 + 20 + 3);
}

START_TEST(trials_print_nothing_and_a_reset_keeps_the_new_script)
{
    run_script("function on_simulation_start() print('old') end", 1);
    write_script("function on_simulation_start() print('new') end\n"
                 "function pre_step() print('step') end");
    reload();
    ck_assert_str_eq(rig.printed, "s: old\ns: new\n");
    assert_ok(dg_vehicle_reset(rig.vehicle));
    step();
    ck_assert_str_eq(rig.printed, "s: old\ns: new\ns: new\ns: step\n");
}

START_TEST(reloading_for_ever_takes_no_more_memory)
{
    run_script(COUNTER, 0);
    for (int i = 0; i < 200; i++) {
        write_script(text(COUNTER "local version = %d", i));
        ck_assert_uint_eq(reload(), 1);
        step();
    }
    ck_assert_double_eq(get("s.y"), 200);
    ck_assert_uint_lt(dg_vehicle_statistics(rig.vehicle)->memory, 60000);
}

START_TEST(a_snapshot_outlives_a_reload)
{
    dg_snapshot *snapshot = NULL;
    const void *bytes;
    size_t size;
    run_script(COUNTER, 3);
    assert_ok(dg_snapshot_create(&snapshot, rig.errors));
    assert_ok(dg_vehicle_save(rig.vehicle, snapshot, rig.errors));
    write_script("local n = 0 function pre_step(self) n = 2 * n self.outputs.y = n end");
    reload();
    step();
    assert_ok(dg_vehicle_restore(rig.vehicle, snapshot, rig.errors));

    assert_ok(dg_vehicle_save(rig.vehicle, snapshot, rig.errors));
    assert_ok(dg_snapshot_encode(snapshot, &bytes, &size, rig.errors));
    assert_ok(dg_snapshot_decode(snapshot, bytes, size, rig.errors));
    load("<script name='s' file='s.lua'/>");
    assert_ok(dg_vehicle_restore(rig.vehicle, snapshot, rig.errors));
    step();
    ck_assert_double_eq(get("s.y"), 6);
    dg_snapshot_destroy(snapshot);
}

/* As while an editor saves it. */
START_TEST(a_script_that_is_gone_is_not_taken_from_the_shipped_ones)
{
    char folder[] = "reloading.XXXXXX";
    ck_assert(mkdtemp(folder) && chdir(folder) == 0);
    FILE *own = fopen("abs.lua", "w");
    ck_assert(own && fputs("-- mine", own) >= 0 && fclose(own) == 0);
    load("<script name='s' file='abs.lua'/>");
    ck_assert(remove("abs.lua") == 0 && chdir("..") == 0 && rmdir(folder) == 0);
    ck_assert_int_eq(dg_vehicle_reload_scripts(rig.vehicle, NULL, rig.errors), DG_BAD_INPUT);
    assert_errors("abs.lua: it is gone");
}

/* Steps pass over the wires of a script that has nothing to do in them. */
START_TEST(wires_follow_a_script_that_wakes)
{
    write_script("function paused_update(self) self.outputs.y = self.parameters.p end");
    add_file("t.lua", "input('x', { max = 10 })");
    load(
        text("<script name='s' file='s.lua'/><script name='t' file='t.lua'/>%s", links("s.y t.x")));
    run(0.1);
    set("s.p", 2);
    step();
    assert_near(get("t.x"), 2, 1e-15);

    set("s.p", 11);
    run(0.1);
    ck_assert_int_eq(dg_vehicle_statistics(rig.vehicle)->saturations, 6);

    write_script("local n = 0 function pre_step(self) n = n + 1 self.outputs.y = n end");
    reload();
    run(0.1);
    assert_near(get("t.x"), 6, 1e-15);
}

SUITE(reloading)
{
    tcase_add_test(tests, wires_follow_a_script_that_wakes);
    tcase_add_test(tests, a_script_that_is_gone_is_not_taken_from_the_shipped_ones);
    ADD_LOOP(tests, state_is_carried_over_and_edits_take_effect, EDITS);
    ADD_LOOP(tests, a_faulty_script_leaves_the_old_one_running, FAULTS);
    ADD_LOOP(tests, what_the_model_depends_on_cannot_change, DECLARATIONS);
    tcase_add_test(tests, all_are_replaced_or_none);
    tcase_add_test(tests, trials_print_nothing_and_a_reset_keeps_the_new_script);
    tcase_add_test(tests, reloading_for_ever_takes_no_more_memory);
    tcase_add_test(tests, a_snapshot_outlives_a_reload);
}
