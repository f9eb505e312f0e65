/* A step that fails leaves a script as it was, so that the host can try again. */
#include "rig.h"

/* A top level, a step, and y after three steps that succeed. */
static const struct {
    const char *top, *body;
    double y;
} SCRIPTS[] = {
    {"local n = 0", "n = n + 1 y = n", 3},
    {"", "n = (n or 0) + 1 s.n = (s.n or 0) + 10 y = n + s.n", 33},
    {"local v = vector()", "v.x = v.x + 1 y = v.x", 3},
    {"local f = function() return 0 end", "local g = f f = function() return g() + 1 end y = f()",
     3},
    {"", "self.outputs.text = self.outputs.text .. 'ab' y = #self.outputs.text", 6},
    /* These outgrow the first block, and collect garbage, in the steps that fail too. */
    {"local all = {}", "for i = 1, 5000 do all[#all + 1] = { i } end y = #all", 15000},
    {"local t = setmetatable({ '' }, {})", "for _ = 1, 900 do t[1] = t[1] .. 'x' end y = #t[1]",
     2700},
};

/* Where the step fails: in the script, in a later one, in the mechanics, or past a budget. */
static const char *const FAILURES[][2] = {
    {"s.fault 1", "asked to"},     {"z.fault 1", "asked to"},      {"t.torque 1e308", "finite"},
    {"s.fault 2", "instructions"}, {"s.fault 3", "KiB of memory"},
};

static void load_scripts(const char *top, const char *body)
{
    use_instruction_budget(200000);
    add_file("s.lua",
             text("input('fault') output('y') output('text', { type = 'string' })\n%s\n"
                  "function pre_step(self) local s, y = self.state, 0\n%s\n"
                  "self.outputs.y = y assert(self.inputs.fault ~= 1, 'asked to')\n"
                  "while self.inputs.fault == 2 do end\n"
                  "while self.inputs.fault == 3 do s.t = (s.t or 'x') .. (s.t or 'x') end end",
                  top, body));
    add_file("z.lua", "input('fault')\n"
                      "function post_step(self) assert(self.inputs.fault == 0, 'asked to') end");
    load(text("<script name='s' file='s.lua'/><script name='z' file='z.lua'/>"
              "<shaft name='a' inertia='1e-9'/><torque_source name='t'/>%s",
              links("a.shaft t.shaft")));
    start(0, 0);
}

static void fail_step(int way)
{
    const dg_words setting = dg_split(test_pool(), FAILURES[way][0], " ");
    set_text(setting.items[0], setting.items[1]);
    ck_assert_int_eq(dg_vehicle_step(rig.vehicle, 0.01, rig.errors), DG_FAILED);
    assert_errors(FAILURES[way][1]);
    set(setting.items[0], 0);
}

START_TEST(steps_that_fail_leave_no_trace)
{
    load_scripts(SCRIPTS[_i].top, SCRIPTS[_i].body);
    for (int i = 0; i < 3; i++) {
        for (int way = 0; way < (int)DG_COUNT(FAILURES); way++)
            fail_step(way);
        step();
    }
    ck_assert_double_eq(get("s.y"), SCRIPTS[_i].y);
}

START_TEST(random_numbers_are_drawn_again)
{
    load_scripts("", "y = math.random()");
    step();
    const double first = get("s.y");
    assert_ok(dg_vehicle_reset(rig.vehicle));
    start(0, 0);
    fail_step(1);
    step();
    ck_assert_double_eq(get("s.y"), first);
}

SUITE(rollback)
{
    ADD_LOOP(tests, steps_that_fail_leave_no_trace, SCRIPTS);
    tcase_add_test(tests, random_numbers_are_drawn_again);
}
