/* `require`, and the calls that an error shows. */
#include "vehicle/vehicle.h"

#include "rig.h"

#define SCRIPT "<script name='s' file='s.lua'/>"
#define COUNTER "local n = 0\nreturn { add = function(k) n = n + k return n end }"
#define COUNTING "function pre_step(self) self.outputs.y = counter.add(1) end"

static void write_script(const char *code)
{
    add_file("s.lua", text("output('y')\n%s", code));
}

static void count_to_three(void)
{
    add_file("counter.lua", COUNTER);
    write_script("local counter = require('counter') " COUNTING);
    load(SCRIPT);
    run(3 / rig.rate);
}

static size_t reload(void)
{
    size_t count = 99;
    assert_ok(dg_vehicle_reload_scripts(rig.vehicle, &count, rig.errors));
    return count;
}

/* Through a file's bytes, into the files as they are by then. */
static dg_status resume_with(const char *file, const char *content)
{
    dg_snapshot *saved, *read;
    const void *bytes;
    size_t size;
    assert_ok(dg_snapshot_create(&saved, rig.errors));
    assert_ok(dg_snapshot_create(&read, rig.errors));
    assert_ok(dg_vehicle_save(rig.vehicle, saved, rig.errors));
    assert_ok(dg_snapshot_encode(saved, &bytes, &size, rig.errors));
    assert_ok(dg_snapshot_decode(read, bytes, size, rig.errors));
    dg_snapshot_destroy(saved);
    add_file(file, content);
    load(SCRIPT);
    const dg_status status = dg_vehicle_restore(rig.vehicle, read, rig.errors);
    dg_snapshot_destroy(read);
    return status;
}

START_TEST(each_instance_has_one_copy_of_a_module)
{
    add_file("lib/counter.lua", COUNTER);
    add_file("lib/twice.lua",
             "parameter('k') assert(require('counter') == require('lib/counter'))\n"
             "function twice(k) return k + k end");
    write_script(
        "local counter = require('lib.counter') assert(require('lib.twice') == true)\n"
        "assert(require('math') == math and not pcall(require, 'optional'))\n"
        "function pre_step(self) self.outputs.y = counter.add(twice(self.parameters.k)) end");
    load("<script name='a' file='s.lua' k='1'/><script name='b' file='s.lua' k='10'/>");
    run(3 / rig.rate);
    ck_assert(get("a.y") == 6 && get("b.y") == 60);
    ck_assert_str_eq(dg_model_file(rig.model, 3), "lib/twice.lua");
}

START_TEST(a_name_is_looked_for_beside_the_file_that_has_it)
{
    add_file("util.lua", "return 1");
    add_file("lib/util.lua", "return 20");
    add_file("lib/a.lua", "return require('util')");
    write_script("local sum = require('util') + require('lib.a')\n"
                 "function pre_step(self) self.outputs.y = sum end");
    load(SCRIPT);
    step();
    ck_assert(get("s.y") == 21);
}

/* A script from its second line, a.lua, and the error. */
static const char *const REFUSED[][3] = {
    {"require('a')", "\nrequire('b')", "b.lua:1:|circle: a -> b -> a|a.lua:2, from s.lua:2"},
    {"require('a')", "require('s')", "a.lua:1:|circle: script -> a -> script"},
    {"require('s')", "", "s.lua:2:|this file itself"},
    {"require('control.pdi')", "", "s.lua:2:|the module 'control.pdi'|did you mean 'p"},
    {"require('../a')", "", "s.lua:2:|outside the allowed folders"},
    {"require('/a')", "", "s.lua:2:|outside the allowed folders"},
    {"require('a.lua')", "", "s.lua:2:|not a module's name"},
    {"require('a\\0b')", "", "s.lua:2:|not a module's name"},
    {"require('')", "", "s.lua:2:|not a module's name"},
    {"require(('a'):rep(51))", "", "s.lua:2:|at most 50"},
    {"require('io')", "", "s.lua:2:|cannot use Lua's 'io'"},
    {"require('a')", "\n\nlocal = 1", "a.lua:3:|called from s.lua:2"},
    {"require('a')", "\x1bLuaT", "binary chunk"},
    {"require('a')", "\nwhile true do end", "a.lua:2:|instructions|called from s.lua:2"},
    {"require('a')", "\ninput('x', { unit = 'furlong' })", "a.lua:2:|furlong"},
    {"require('a')", "\nfunction pre_stp() end", "a.lua:2:|pre_step"},
    {"for i = 1, 200 do pcall(require, 'm' .. i) end require('a')", "", "s.lua:2:|at most 200"},
    {"require('m0')", "", "m31.lua:1:|32 deep"},
    {"require('control.pid')({ kI = 1 })", "", "s.lua:2:|kI = 1"},
};

START_TEST(a_bad_module_is_refused)
{
    add_file("a.lua", REFUSED[_i][1]);
    add_file("b.lua", "require('a')");
    for (int i = 0; strstr(REFUSED[_i][0], "m0") && i < 40; i++)
        add_file(text("m%d.lua", i), text("require('m%d')", i + 1));
    write_script(REFUSED[_i][0]);
    ck_assert_int_eq(try_graph(SCRIPT), DG_BAD_INPUT);
    assert_errors(REFUSED[_i][2]);
}

/* The body of a module's function, which is at its second line, and the error. */
static const char *const FAILING[][2] = {
    {"local x = nil + 1",
     "a.lua:2: attempt to|(in pre_step of s); called from s.lua:3, from s.lua:5\n"},
    {"error('blamed', 2)", "s.lua:3: blamed (in pre_step of s); called from s.lua:5\n"},
    {"error(('x'):rep(5000))", "a.lua:2: xxx|called from s.lua:3, from s.lua:5\n"},
    {"while true do end", "a.lua:2:|instructions|called from s.lua:3, from s.lua:5\n"},
    {"require('a')", "a.lua:2:|not in a callback"},
    {"return (function() error('x') end)()", "a.lua:2:|called from a tail call, from s.lua:3"},
    {"local function f(n)\nassert(n < 100) f(n + 1) end f(1)",
     "a.lua:3:|a.lua:3, from 95 more, from a.lua:3, from s.lua:3, from s.lua:5\n"},
};

START_TEST(an_error_names_its_file_and_its_callers)
{
    add_file("a.lua", text("return function()\n%s\nend", FAILING[_i][0]));
    write_script(
        "local a = require('a')\nlocal function f() a() end\nfunction pre_step()\nf() end");
    load(SCRIPT);
    ck_assert_int_eq(dg_vehicle_step(rig.vehicle, 0.01, rig.errors), DG_FAILED);
    assert_errors(FAILING[_i][1]);
}

START_TEST(a_failed_step_takes_a_module_back)
{
    add_file("counter.lua", COUNTER);
    write_script("local counter = require('counter')\n" COUNTING
                 " function post_step(self) assert(self.dt < 0.05) end");
    load(SCRIPT);
    run(1);
    ck_assert_int_eq(dg_vehicle_step(rig.vehicle, 0.08, NULL), DG_FAILED);
    step();
    ck_assert(get("s.y") == 61);
}

START_TEST(a_module_reloads_with_its_state)
{
    count_to_three();
    ck_assert_uint_eq(reload(), 0);
    add_file("counter.lua", "\nerror('no')");
    ck_assert_int_eq(dg_vehicle_reload_scripts(rig.vehicle, NULL, rig.errors), DG_BAD_INPUT);
    assert_errors("counter.lua:2: no");
    add_file("gain.lua", "return function(k)\nassert(k < 6) return 10 * k end");
    add_file("counter.lua", "local n, gain = 0, require('gain')\n"
                            "return { add = function(k) n = n + k return gain(n) + 0 end }");
    ck_assert_uint_eq(reload(), 1);
    ck_assert_uint_eq(reload(), 0);
    run(2 / rig.rate);
    ck_assert(get("s.y") == 50);
    ck_assert_int_eq(dg_vehicle_step(rig.vehicle, 0.01, rig.errors), DG_FAILED);
    assert_errors("gain.lua:2:|called from counter.lua:2, from s.lua:2");
    assert_ok(resume_with("gain.lua", "return function(k) return k end"));
    step();
    ck_assert(get("s.y") == 6);
}

/* The `n` of another module, and the script's own, are met first. */
START_TEST(a_snapshot_knows_a_variable_by_its_module)
{
    count_to_three();
    add_file("another.lua", COUNTER);
    assert_ok(resume_with("s.lua",
                          "output('y') local n, a, counter = 0, require('another'), "
                          "require('counter') function pre_step(self) n = n + 1\n"
                          "self.outputs.y = 100 * n + 10 * a.add(1) + counter.add(1) end"));
    step();
    ck_assert(get("s.y") == 114);
    ck_assert_int_eq(resume_with("counter.lua", "return { add = function() end }"), DG_BAD_INPUT);
    assert_errors("s.counter.n");
}

START_TEST(a_pid_keeps_its_integral_and_takes_an_edited_gain)
{
    static const char script[] = "output('y') local pid = require('control.pid')({ ki = %d })\n"
                                 "function pre_step(s) s.outputs.y = pid:update(1, 0, s.dt) end";
    add_file("s.lua", text(script, 2));
    load(SCRIPT);
    run(1);
    assert_ok(resume_with("s.lua", text(script, 5)));
    run(1);
    assert_near(get("s.y"), 7, 1e-9);
}

START_TEST(modules_are_linted_with_their_script)
{
    add_file("a.lua", "shared = 1\nfunction f() return own + gian end");
    write_script("require('a') own = shared");
    load(SCRIPT);
    assert_ok(dg_model_lint(rig.model, rig.errors, NULL));
    ck_assert_uint_eq(error_count(), 1);
    assert_errors("a.lua:2:|gian");
}

static const char *const SHIPPED[] = {"skid_8x8.xml",
                                      "hybrid_4x4.xml",
                                      "truck_6x4.xml",
                                      "tracked_apc.xml",
                                      "hydrostatic_loader.xml",
                                      DG_SOURCE_TREE "/examples/assisted_4x4.xml",
                                      DG_SOURCE_TREE "/tests/bench/pid_8x8.xml"};

START_TEST(those_that_use_the_library_stay_in_their_first_block)
{
    load_file(SHIPPED[_i]);
    run(0.1);
    const dg_heap *heap = &rig.vehicle->values.heap;
    ck_assert_msg(!heap->annex, "%s takes %zu bytes", SHIPPED[_i], heap->top);
}

SUITE(modules)
{
    tcase_add_test(tests, each_instance_has_one_copy_of_a_module);
    tcase_add_test(tests, a_name_is_looked_for_beside_the_file_that_has_it);
    ADD_LOOP(tests, a_bad_module_is_refused, REFUSED);
    ADD_LOOP(tests, an_error_names_its_file_and_its_callers, FAILING);
    tcase_add_test(tests, a_failed_step_takes_a_module_back);
    tcase_add_test(tests, a_module_reloads_with_its_state);
    tcase_add_test(tests, a_snapshot_knows_a_variable_by_its_module);
    tcase_add_test(tests, a_pid_keeps_its_integral_and_takes_an_edited_gain);
    tcase_add_test(tests, modules_are_linted_with_their_script);
    ADD_LOOP(tests, those_that_use_the_library_stay_in_their_first_block, SHIPPED);
}
