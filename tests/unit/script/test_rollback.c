/* A step that fails leaves a script as it was, so that the host can try again. */
#include "vehicle/vehicle.h"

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

/* Each counts its steps in y, and allocates nothing in most of them. */
static const char *const COUNTERS[][2] = {
    {"local n = 0", "n = n + 1 y = n"},
    {"n = 0", "n = n + 1 y = n"},
    {"local t = { { n = 0 }, 0 }", "t[1].n, t[2] = t[1].n + 0.5, t[2] + 0.5 y = t[1].n + t[2]"},
    {"local v = vector()", "v.x = v.x + 1 y = v.x"},
    {"", "y = self.outputs.y + 1"},
    {"local t = { n = 0 } for i = 1, 50 do t = { t, n = 0 } end",
     "local u = t while u[1] do u = u[1] end u.n = u.n + 1 y = u.n"},
    {"local ring = { { n = 0 }, { n = 0 }, { n = 0 } } for i = 1, 3 do ring[i].next = ring[i % 3 + "
     "1] end function on_simulation_start(self) self.state = ring[1] end",
     "s.next.n, self.state = s.n + 1, s.next y = self.state.n"},
    {"local n, visit = 0, pairs { 1, 2, 3, 4, 5 }",
     "n = n + 1 y = n % 40 == 0 and 40 * visit() or n"},
    {"local n = 0 local function deep(k) return k > 0 and deep(k - 1) + 0 or error() end",
     "n = n + 1 if n % 40 == 0 then pcall(deep, 9) end y = n"},
    {"local n, t = 0", "n = n + 1 if n % 40 == 0 then t = { n } end y = t and n + t[1] % 40 or n"},
};

START_TEST(a_copy_of_only_what_can_change_is_enough)
{
    load_scripts(COUNTERS[_i][0], COUNTERS[_i][1]);
    for (int way = 0; way < (int)DG_COUNT(FAILURES); way++) {
        for (int i = 0; i < 39; i++)
            step();
        fail_step(way);
        step();
        ck_assert_double_eq(get("s.y"), 40 * (way + 1));
    }
}

START_TEST(a_step_that_allocates_nothing_leaves_the_rest_uncopied)
{
    load_scripts(COUNTERS[0][0], COUNTERS[0][1]);
    run(1);
    const dg_heap *heap = &rig.vehicle->values.heap;
    ck_assert_uint_gt(heap->idle_saves, 50);
    ck_assert(heap->line_count > 0 && heap->line_count * DG_CACHE_LINE < heap->top / 5);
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
    ADD_LOOP(tests, a_copy_of_only_what_can_change_is_enough, COUNTERS);
    tcase_add_test(tests, a_step_that_allocates_nothing_leaves_the_rest_uncopied);
    tcase_add_test(tests, random_numbers_are_drawn_again);
}
