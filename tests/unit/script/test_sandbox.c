/* What a script cannot do, and what is the same on every run. */
#include <lualib.h>
#include <sys/resource.h>

#include "model/context.h"
#include "script/sandbox/sandbox.h"

#include "rig.h"

static void load_pre_step(const char *body)
{
    add_file("s.lua", text("output('y')\nfunction pre_step(self)\n%s\nend", body));
    load("<script name='s' file='s.lua'/>");
}

START_TEST(nothing_leads_outside)
{
    load_pre_step(
        "print(io, os, debug, package, warn, load, loadfile, dofile, coroutine,\n"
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
    {"repeat until false", "s.lua:3:|instructions"},
    {"::again:: goto again", "s.lua:3:|instructions"},
    {"for _ in math.abs, 1 do end", "s.lua:3:|instructions"},
    {"return pre_step(self)", "instructions"},
    {"local function f(...) return f(...) end f(1)", "s.lua:3:|instructions"},
    {"local function f(n) return n > 0 and f(n - 1) + f(n - 1) or 0 end f(99)", "instructions"},
    {"local _ = '\\'\\z\n--' --[=[ ]] ' ]=] while 1.0 do end", "instructions"},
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

/* Each of these would take from a minute to years if only Lua's own instructions were counted. */
#define LONG "local s = ('x'):rep(1000):rep(1000) "
#define MANY "local t = { ('x'):rep(50000):byte(1, -1) } "
#define CHAIN "local t = {} for i = 1, 1990 do t = setmetatable({}, { __index = t }) end "
#define EVER(statement) "while true do " statement " end"
#define WORK "s.lua:3:|instructions"
#define TRAFFIC "s.lua:3:|memory traffic"
#define TIME "s.lua:3:|ran past its" /* or another budget first, on a fast machine */

static const char *const HIDDEN_WORK[][2] = {
    {"pcall(string.find, ('a'):rep(40), ('a?'):rep(40) .. ('a'):rep(40) .. 'b')", WORK},
    {"local _ = ('a'):rep(300):match('.-.-.-.-.-.-b')", WORK},
    {"for _ in ('a'):rep(300):gmatch('a*a*a*a*a*a*b') do end", WORK},
    {"local _ = ('('):rep(1e6):gsub('%b()', '')", WORK},
    {LONG "s:find('%f[' .. ('y'):rep(1e5) .. ']')", WORK},
    {LONG "s:find('[' .. ('y'):rep(1e5) .. 'x]*z')", WORK},
    {LONG "s:find('(x*)%1y')", WORK},
    {LONG "s:find(s:sub(5e5) .. 'y', 1, true)", WORK},
    {LONG "s:gsub('', ('%0'):rep(1e5))", WORK},
    {LONG EVER("s:upper()"), TRAFFIC},
    {LONG EVER("s:lower()"), TRAFFIC},
    {LONG EVER("s:reverse()"), TRAFFIC},
    {LONG EVER("s:sub(2)"), TRAFFIC},
    {LONG EVER("s:rep(2)"), TRAFFIC},
    {LONG EVER("local _ = s .. 'y'"), TRAFFIC},
    {LONG EVER("s:byte(1, 5e4)"), TIME},
    {LONG EVER("print(s)"), WORK},
    {EVER("print()"), WORK},
    {EVER("string.pack('c1000000', '')"), TRAFFIC},
    {"local t = { (' '):rep(1e6) } " EVER("string.packsize(t[1])"), TIME},
    {"local s = (' '):rep(1e6) " EVER("s:unpack('')"), TIME},
    {"local s = ('\\1'):rep(1e5) " EVER("pcall(string.format, '%q%d', s)"), TIME},
    {EVER("string.format('%99.99f', 1e308)"), TIME},
    {LONG "local other = s:upper():lower() " EVER("local _ = s == other"), TIME},
    {LONG "local t = { [s:upper():lower()] = 1 } " EVER("local _ = t[s]"), TIME},
    {"local s = ('\\0'):rep(2e6) " EVER("local _ = s < s"), TIME},
    {"local s = (' '):rep(1e6) .. 1 " EVER("local _ = s + 1"), TIME},
    {"local s = (' '):rep(1e6) .. 1 " EVER("for _ = s, 0 do end"), TIME},
    {LONG EVER("tonumber(s)"), TIME},
    {LONG EVER("pcall(math.abs, s)"), TIME},
    {MANY "local s = ('\\0'):rep(1e6) for i = 1, #t do t[i] = s end math.max(table.unpack(t))",
     "instructions"},
    {MANY "for i = 1, #t do t[i] = i > 1 and t[1] or ('\\0'):rep(1e4) end table.sort(t)", TIME},
    {MANY "local function f(...) " EVER("select('#', ...)") " end f(table.unpack(t))", WORK},
    {MANY EVER("table.unpack(t)"), WORK},
    {MANY EVER("table.concat(t)"), WORK},
    {MANY EVER("table.insert(t, 1, table.remove(t, 1))"), WORK},
    {MANY EVER("pairs(t)"), WORK},
    {MANY EVER("next(t)"), WORK},
    {MANY "for i = 1, #t do t[i] = nil end " EVER("next(t)"), TIME},
    {"local t = {} for i = 1, 1e9 do t[i + 0.5], t[i - 4094.5] = 1, nil end", TRAFFIC},
    {"table.concat(setmetatable({}, { __index = table.concat }), '', 1, 1e15)", WORK},
    {"table.concat(setmetatable({}, { __index = type, __len = function() return 1e15 end }))",
     WORK},
    {CHAIN EVER("local _ = t.x"), TIME},
    {CHAIN "table.move(t, 1, 9e6, 1, {})", WORK},
    {"local t = {} setmetatable(t, { __call = t })()", "s.lua:3:|__call must be a function"},
    {"local function f(n) if n > 0 then f(n - 1) end " EVER("pcall(error)") " end f(2e4)", WORK},
    {"local function f() " EVER("pcall(f)") " end f()", WORK},
    {"local function f() " EVER("pcall(string.gsub, 'x', '.', f)") " end f()", WORK},
    {"local list pcall(function() " EVER("list = { list }") " end)", "s.lua:2:|KiB of memory"},
    {"pcall(function() local _ <close> = setmetatable({}, { __close = error }) "
     "local s = 'x' " EVER("s = s .. s") " end)",
     "s.lua:2:|KiB of memory"},
    {"local list for _ = 1, 115000 do list = { list } end " EVER("local _ = {}"), TRAFFIC},
};

START_TEST(work_inside_an_instruction_is_stopped)
{
    if (dg_same(HIDDEN_WORK[_i][1], WORK))
        use_instruction_budget(1000000); /* a tenth, to be quick */
    if (dg_same(HIDDEN_WORK[_i][1], TIME))
        ((dg_script_options *)dg_script_options_of(rig.context))->seconds = 0.1;
    load_pre_step(HIDDEN_WORK[_i][0]);
    ck_assert_int_eq(dg_vehicle_step(rig.vehicle, 0.01, rig.errors), DG_FAILED);
    assert_errors(HIDDEN_WORK[_i][1]);
}

START_TEST(heavy_but_honest_work_fits_the_budget)
{
    load_pre_step("local rows = {} for i = 1, 5000 do rows[i] = ('%d,%.1f'):format(i, i / 2) end\n"
                  "local sheet, sum = table.concat(rows, '\\n'), {}\n"
                  "for a, b in sheet:gmatch('(%d+),([%d.]+)') do sum[a] = tonumber(b) end\n"
                  "for _, b in pairs(sum) do self.outputs.y = self.outputs.y + b end");
    step();
    ck_assert_double_eq(get("s.y"), 5000.0 * 5001 / 4);
    load_pre_step("for _ = 1, 9990000 do end");
    step();
}

START_TEST(a_script_cannot_fill_its_own_fuel)
{
    add_file("s.lua", "function pre_step() while true do dg_fuel = 99 end end");
    ck_assert_int_eq(try_graph("<script name='s' file='s.lua'/>"), DG_BAD_INPUT);
    assert_errors("s.lua|dg_fuel|reserved");
}

START_TEST(a_huge_script_is_refused_unread)
{
    static char blank[256 * 1024 + 1];
    memset(blank, ' ', sizeof blank);
    add_bytes("s.lua", blank, sizeof blank - 1);
    load("<script name='s' file='s.lua'/>");
    add_bytes("t.lua", blank, sizeof blank);
    ck_assert_int_eq(try_graph("<script name='s' file='t.lua'/>"), DG_BAD_INPUT);
    assert_errors("t.lua:1:|at most 256 KiB");
}

#define WEAKENED                                                         \
    "if not weak then local class = {} weak = setmetatable({}, class)\n" \
    "class['__mo' .. 'de'], class.__gc, weak[1] = 'v', print, {} end\n"

START_TEST(a_mode_that_is_added_later_does_nothing)
{
    dg_snapshot *snapshot;
    load_pre_step(WEAKENED "for _ = 1, 1000 do local _ = { ('x'):rep(2000) } end\n"
                           "self.outputs.y = #weak + #getmetatable(weak).__mode");
    run(0.5);
    ck_assert_double_eq(get("s.y"), 2);
    ck_assert_uint_lt(dg_vehicle_statistics(rig.vehicle)->memory, 200000);

    assert_ok(dg_snapshot_create(&snapshot, rig.errors));
    assert_ok(dg_vehicle_save(rig.vehicle, snapshot, rig.errors));
    assert_ok(dg_vehicle_reset(rig.vehicle));
    assert_ok(dg_vehicle_restore(rig.vehicle, snapshot, rig.errors));
    dg_snapshot_destroy(snapshot);
    run(0.5);
    ck_assert_str_eq(rig.printed, "");
    ck_assert_double_eq(get("s.y"), 2);
}

START_TEST(a_mode_does_nothing_when_memory_is_full)
{
    load_pre_step(WEAKENED "local list for _ = 1, 1e5 do list = { list } end\n"
                           "for _ = 1, 1e5 do local _ = {} end self.outputs.y = #weak");
    step();
    ck_assert_double_eq(get("s.y"), 1);
}

/* All that the four functions make of a subject and a pattern, errors included, as text. */
static const char COMPARED[] =
    "local function show(...) local t = table.pack(...)\n"
    "  for i = 1, t.n do t[i] = type(t[i]) .. tostring(t[i]) end return table.concat(t, '|') end\n"
    "local answers = { a = 'A', b = false, ab = 1.5, [1] = 'first', ['('] = true }\n"
    "return function(s, p, template, n)\n"
    "  local all, step = {}, s:gmatch(p, n)\n"
    "  repeat local more, first, second = pcall(step) all[#all + 1] = show(more, first, second)\n"
    "  until not more or not first\n"
    "  return show(table.concat(all), show(pcall(s.find, s, p, n)), show(pcall(s.find, s, p)),\n"
    "    show(pcall(s.find, s, p, n, true)), show(pcall(s.match, s, p, n)),\n"
    "    show(pcall(s.gsub, s, p, template)), show(pcall(s.gsub, s, p, show, n)),\n"
    "    show(pcall(s.gsub, s, p, answers))) end";

/* Up to `most` random pieces, in which '@' stands for a zero byte. */
static void push_random(lua_State *lua, const char *pieces, int most)
{
    static struct {
        const char *from;
        dg_words words;
    } split[3];
    size_t which = 0;
    while (split[which].from && split[which].from != pieces)
        which++;
    if (!split[which].from)
        split[which].words = dg_split(test_pool(), split[which].from = pieces, " ");
    luaL_Buffer made;
    luaL_buffinit(lua, &made);
    for (int count = pick(most + 1); count > 0; count--)
        for (const char *c = split[which].words.items[pick((int)split[which].words.count)]; *c; c++)
            luaL_addchar(&made, *c == '@' ? '\0' : *c == '_' ? ' ' : *c);
    luaL_pushresult(&made);
}

/* Around Lua's limits of 32 captures and of 200 levels. */
static void push_long_case(lua_State *lua, int number)
{
    static const char *const units[] = {"a?", "a-", "a*b", "(a)", "()", "b*"};
    const int unit = number % 6, count = (unit == 3 || unit == 4 ? 30 : 197) + number / 6;
    for (int i = 0; i < 2; i++) {
        luaL_Buffer made;
        luaL_buffinit(lua, &made);
        for (int k = 0; k < count; k++)
            luaL_addstring(&made, i ? units[unit] : unit == 2 ? "ab" : "a");
        luaL_pushresult(&made);
    }
}

static void push_case(lua_State *lua, int number)
{
    seed_random((unsigned)number);
    if (number < 30) {
        push_long_case(lua, number);
    } else {
        push_random(lua, "a a a a b b ab ( ) 1 _ A ] - ^ % . @ \xe9 \n", 10);
        push_random(lua,
                    "a a b . . * * + - ? ( ) () (.) (a*) (.-) %1 %2 %0 ^ $ % [ ] [^ [ab] [^a] "
                    "[a-c] []] [%a-] [%]-b] %a %A %c %d %g %l %p %s %S %u %w %W %x %z %Z %. %( %q "
                    "%b() %baa %b %f[%w] %f[^a] %f[@] %f @ \xe9 \x01 %\x01",
                    6);
    }
    push_random(lua, "x x %0 %1 %1 %2 %% % @", 3);
    lua_pushinteger(lua, pick(17) - 8);
}

static int open_compared(lua_State *lua)
{
    dg_compile_chunk(lua, text("function compared() %s end", COMPARED), DG_SCRIPT_CHUNK);
    dg_run_chunk(lua);
    lua_getfield(lua, -1, "compared");
    lua_call(lua, 0, 1);
    return 1;
}

/* And all that the functions with a quick way make of two values. */
static const char ARITHMETIC[] =
    "local values = { 0, -0.0, 0.0, 1, 1.0, -2.5, 0 / 0, 1 / 0, 1 << 53, (1 << 53) + 1, 2.0 ^ 53,\n"
    "  math.mininteger, '3', true }\n"
    "local all = {}\n"
    "for _, name in ipairs { 'abs', 'sin', 'cos', 'atan', 'min', 'max' } do\n"
    "  for _, a in ipairs(values) do for i = 0, #values do\n"
    "    local ok, x = pcall(math[name], table.unpack({ a, values[i] }, 1, i > 0 and 2 or 1))\n"
    "    all[#all + 1] = ok and ('%q'):format(x) or 'error' end end end\n"
    "return table.concat(all, ' ')";

static int run_arithmetic(lua_State *lua)
{
    dg_compile_chunk(lua, text("function all() %s end", ARITHMETIC), DG_SCRIPT_CHUNK);
    dg_run_chunk(lua);
    lua_getfield(lua, -1, "all");
    lua_call(lua, 0, 1);
    return 1;
}

START_TEST(patterns_and_arithmetic_are_as_luas_own)
{
    const dg_script_options options = {.instructions = 10000000, .memory = 1 << 20};
    dg_caller caller = {.file = "compared"};
    dg_heap heap;
    dg_sandbox sandbox;
    lua_State *theirs = luaL_newstate();
    luaL_openlibs(theirs);
    ck_assert(!luaL_dostring(theirs, COMPARED) && dg_heap_create(&heap, 0, options.memory) &&
              dg_sandbox_open(&sandbox, &heap, &options, dg_library_new(test_pool())));
    lua_State *ours = sandbox.lua;
    lua_pushcfunction(ours, open_compared);
    ck_assert(dg_sandbox_call(&sandbox, &caller, 0, 1, "", rig.errors));
    for (int i = 0; i < 20000; i++, lua_pop(ours, 1), lua_pop(theirs, 1)) {
        lua_pushvalue(ours, -1);
        lua_pushvalue(theirs, -1);
        push_case(ours, i);
        push_case(theirs, i);
        lua_call(theirs, 4, 1);
        if (!dg_sandbox_call(&sandbox, &caller, 4, 1, "", rig.errors) ||
            lua_rawlen(ours, -1) != lua_rawlen(theirs, -1) ||
            memcmp(lua_tostring(ours, -1), lua_tostring(theirs, -1), lua_rawlen(ours, -1)) != 0)
            ck_abort_msg("case %d: %s\n%s\n%s", i, dg_errors_text(rig.errors),
                         lua_tostring(ours, -1), lua_tostring(theirs, -1));
    }
    lua_pushcfunction(ours, run_arithmetic);
    ck_assert(dg_sandbox_call(&sandbox, &caller, 0, 1, "", rig.errors) &&
              !luaL_dostring(theirs, ARITHMETIC));
    ck_assert(dg_same(lua_tostring(ours, -1), lua_tostring(theirs, -1)));
    lua_close(theirs);
    dg_heap_destroy(&heap);
}

/* AddressSanitizer itself needs terabytes of address space. */
START_TEST(a_vehicle_takes_no_address_space_for_its_budget)
{
    static dg_vehicle *vehicles[1000];
    load_pre_step("self.state.last = { ('x'):rep(20000) }");
#ifndef __SANITIZE_ADDRESS__
    ck_assert_int_eq(setrlimit(RLIMIT_AS, &(struct rlimit){1 << 30, 1 << 30}), 0);
#endif
    for (size_t i = 0; i < DG_COUNT(vehicles); i++) {
        assert_ok(dg_vehicle_create(rig.model, &vehicles[i], rig.errors));
        assert_ok(dg_vehicle_step(vehicles[i], 0.01, rig.errors));
    }
    for (size_t i = 0; i < DG_COUNT(vehicles); i++)
        dg_vehicle_destroy(vehicles[i]);
}

START_TEST(a_runaway_script_is_stopped)
{
    load_pre_step(RUNAWAYS[_i][0]);
    ck_assert_int_eq(dg_vehicle_step(rig.vehicle, 0.01, rig.errors), DG_FAILED);
    assert_errors(RUNAWAYS[_i][1]);
}

/* These keys all hash alike, so that each search passes them all. Its instructions would last for
 * minutes. */
START_TEST(work_that_cannot_be_counted_meets_the_limit_on_time)
{
    load_pre_step("local t, k = {}, 65535 << 16 for i = 1, 60000 do t[i * k] = true end "
                  "while not t[60001 * k] do end");
    ck_assert_int_eq(dg_vehicle_step(rig.vehicle, 0.01, rig.errors), DG_FAILED);
    assert_errors("s.lua:3:|5 s of processor time");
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
    {"(function(...) (print)('do', [[function()]], ...) end)(1) -- goto", "do\tfunction()\t1"},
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

SUITE(sandbox)
{
    tcase_add_test(tests, nothing_leads_outside);
    tcase_add_test(tests, bytecode_is_refused);
    ADD_LOOP(tests, a_runaway_script_is_stopped, RUNAWAYS);
    ADD_LOOP(tests, work_inside_an_instruction_is_stopped, HIDDEN_WORK);
    tcase_add_test(tests, heavy_but_honest_work_fits_the_budget);
    tcase_add_test(tests, a_script_cannot_fill_its_own_fuel);
    tcase_add_test(tests, a_huge_script_is_refused_unread);
    tcase_add_test(tests, a_mode_that_is_added_later_does_nothing);
    tcase_add_test(tests, a_mode_does_nothing_when_memory_is_full);
    tcase_add_test(tests, patterns_and_arithmetic_are_as_luas_own);
    tcase_add_test(tests, a_vehicle_takes_no_address_space_for_its_budget);
    tcase_add_test(tests, work_that_cannot_be_counted_meets_the_limit_on_time);
    tcase_add_test(tests, budgets_are_for_each_call_and_garbage_is_reused);
    ADD_LOOP(tests, the_replaced_functions_give_fixed_results, PRINTOUTS);
    tcase_add_test(tests, two_instances_share_nothing);
    tcase_add_test(tests, random_numbers_follow_the_seed);
}
