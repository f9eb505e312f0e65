/* What a script cannot do, and what is the same on every run. */
#include "rig.h"

static void load_pre_step(const char *body)
{
    add_file("s.lua", text("output('y')\nfunction pre_step(self)\n%s\nend", body));
    load("<script name='s' file='s.lua'/>");
}

START_TEST(nothing_leads_outside)
{
    load_pre_step(
        "print(io, os, debug, package, require, load, loadfile, dofile, coroutine,\n"
        "collectgarbage, string.dump, getmetatable(''), getmetatable(self), getmetatable(_G))");
    step();
    ck_assert_str_eq(
        rig.printed,
        "s: nil\tnil\tnil\tnil\tnil\tnil\tnil\tnil\tnil\tnil\tnil\tfalse\tfalse\tfalse\n");
}

START_TEST(bytecode_is_refused)
{
    add_file("s.lua", "\x1bLuaT");
    ck_assert_int_eq(try_graph("<script name='s' file='s.lua'/>"), DG_BAD_INPUT);
    assert_errors("s.lua|binary chunk");
}

static const char *const RUNAWAYS[][2] = {
    {"while true do end", "s.lua:3:|instructions"},
    {"while true do pcall(function() while true do end end) end", "s.lua:3:|instructions"},
    {"xpcall(function() while true do end end, function() while true do end end)", "instructions"},
    {"local _ <close> = setmetatable({}, { __close = function() while true do end end }) while "
     "true do end",
     "instructions"},
    {"local _ = (''):rep(1e15)", "s.lua:3:|instructions"},
    {"table.move({}, 1, 1e15, 2)", "instructions"},
    {"table.insert(setmetatable({}, { __len = function() return 1e15 // 1 end }), 1, 0)", "__len"},
    {"table.sort(setmetatable({}, { __len = function() return math.maxinteger end }))",
     "instructions"},
    {"local s = 'x' while true do s = s .. s end", "s.lua:2:|memory"},
    {"local t = {} pcall(function() for i = 1, 1e6 do t[i] = { i } end end)", "memory"},
    {"local function f() return 1 + f() end f()", "s.lua"},
    {"setmetatable({}, { __gc = function() while true do end end })", "__gc"},
    {"string.format('%p', {})", "%p"},
    {"for _ in pairs { [{}] = 1, [{}] = 2 } do end", "no fixed order"},
};

START_TEST(a_runaway_script_is_stopped)
{
    load_pre_step(RUNAWAYS[_i][0]);
    ck_assert_int_eq(dg_vehicle_step(rig.vehicle, 0.01, rig.errors), DG_FAILED);
    assert_errors(RUNAWAYS[_i][1]);
}

START_TEST(budgets_are_for_each_call_and_garbage_is_reused)
{
    load_pre_step(
        "for i = 1, 2000 do self.state.last = { vector(i, 0, 0), ('x'):rep(i % 300) } end");
    run(10);
    ck_assert_uint_lt(dg_vehicle_statistics(rig.vehicle)->memory, 300000);
}

static const char *const PRINTOUTS[][2] = {
    {"local keys = {} for k in pairs { z = 1, a = 1, [10] = 1, [2] = 1, [true] = 1, m = 1 } do\n"
     "keys[#keys + 1] = tostring(k) end print(table.concat(keys, ' '))",
     "2 10 a m z true"},
    {"local t = { b = 1, a = 2, c = 3 } print(next(t), next(t, 'a'), next(t, 'c'), next({}))",
     "a\tb\tnil\tnil"},
    {"local t = { a = 1, b = 2, c = 3 } for k in pairs(t) do t.b = nil self.state[#self.state + 1] "
     "= k end\n"
     "print(table.unpack(self.state))",
     "a\tc"},
    {"local t = { 'b2', 'a1', 'b1', 'a2', 'b0' }\n"
     "table.sort(t, function(p, q) return p:byte() < q:byte() end) print(table.concat(t))",
     "a1a2b2b1b0"},
    {"print({}, tostring(print), ('%s'):format({}), vector(1, 2, 3))",
     "table\tfunction\ttable\tvector(1.0, 2.0, 3.0)"},
    {"local n = 0 for _ in pairs(table) do n = n + 1 end print(n, next(math), math.tau, _G._G == "
     "_G)",
     "7\tabs\tnil\ttrue"},
    {"string.upper = nil print(('a'):upper(), '2' + 1, _VERSION, math.mininteger, "
     "(''):rep(0).dump)",
     "A\t3\tLua 5.4\t-9223372036854775808\tnil"},
    {"print(pcall(error, 'x')) ", "false\tx"},
    {"print(xpcall(error, function(e) return e .. '!' end, 'x'))", "false\tx!"},
    {"print(xpcall(math.max, print, 1, 5))", "true\t5"},
};

START_TEST(the_replaced_functions_give_fixed_results)
{
    load_pre_step(PRINTOUTS[_i][0]);
    step();
    ck_assert_str_eq(rig.printed, text("s: %s\n", PRINTOUTS[_i][1]));
}

START_TEST(two_instances_share_nothing)
{
    add_file("s.lua", "output('y') local n = 0\nfunction pre_step(self)\n"
                      "n, g, math.m, self.state.s = n + 1, (g or 0) + 1, (math.m or 0) + 1, "
                      "(self.state.s or 0) + 1\n"
                      "self.outputs.y = n + g + math.m + self.state.s end");
    load("<script name='a' file='s.lua'/><script name='b' file='s.lua'/>");
    run(1);
    ck_assert_double_eq(get("b.y"), 4 * 60);
}

static double draw(uint64_t seed)
{
    assert_ok(dg_vehicle_reset(rig.vehicle));
    assert_ok(dg_vehicle_set_seed(rig.vehicle, seed));
    step();
    return get("s.y");
}

START_TEST(random_numbers_follow_the_seed)
{
    load_pre_step(
        "local sum = 0 for _ = 1, 10000 do sum = sum + math.random() + math.random(3) end\n"
        "self.outputs.y = sum / 10000");
    const double first = draw(5);
    assert_near(first, 0.5 + 2, 0.04);
    ck_assert_double_ne(draw(6), first);
    ck_assert_double_eq(draw(5), first);
}

Suite *sandbox_suite(void)
{
    TCase *tests;
    Suite *suite = make_suite("sandbox", &tests);
    tcase_add_test(tests, nothing_leads_outside);
    tcase_add_test(tests, bytecode_is_refused);
    ADD_LOOP(tests, a_runaway_script_is_stopped, RUNAWAYS);
    tcase_add_test(tests, budgets_are_for_each_call_and_garbage_is_reused);
    ADD_LOOP(tests, the_replaced_functions_give_fixed_results, PRINTOUTS);
    tcase_add_test(tests, two_instances_share_nothing);
    tcase_add_test(tests, random_numbers_follow_the_seed);
    return suite;
}
