/* Restoring by name, into a graph or a script that has been edited since the snapshot. */
#include "rig.h"

static dg_snapshot *snapshot;

static void destroy_snapshot(void *each)
{
    dg_snapshot_destroy(each);
}

static void save(void)
{
    const void *bytes;
    size_t size;
    assert_ok(dg_snapshot_create(&snapshot, rig.errors));
    *dg_pool_adopt(test_pool(), destroy_snapshot) = snapshot;
    assert_ok(dg_vehicle_save(rig.vehicle, snapshot, rig.errors));
    assert_ok(dg_snapshot_encode(snapshot, &bytes, &size, rig.errors));
    assert_ok(dg_snapshot_decode(snapshot, bytes, size, rig.errors));
}

static void restore(void)
{
    assert_ok(dg_vehicle_restore(rig.vehicle, snapshot, rig.errors));
}

static void assert_refused(const char *fragments)
{
    ck_assert_int_eq(dg_vehicle_restore(rig.vehicle, snapshot, rig.errors), DG_BAD_INPUT);
    assert_errors(fragments);
}

static void assert_noted(const char *fragment)
{
    const char *all = "";
    const dg_error *note;
    for (size_t i = 0; (note = dg_restore_note(rig.vehicle, i)); i++)
        all = text("%s%s\n", all, note->message);
    ck_assert_msg(*fragment ? strstr(all, fragment) != NULL : !*all, "expected \"%s\" in: %s",
                  fragment, all);
}

/* ---- Scripts ---- */

/* The top level, a '|', and the body of a step. */
static void load_script(const char *code)
{
    const int top = (int)strcspn(code, "|");
    add_file("s.lua", text("output('y')\n%.*s\nfunction pre_step(self)\n"
                           "local s, y = self.state, 0\n%s\nself.outputs.y = y end",
                           top, code, code + top + 1));
    load("<script name='s' file='s.lua'/>");
}

#define CLASS "local Sum = {} Sum.__index = Sum "
#define OBJECT "|s.sum = s.sum or setmetatable({ n = 0 }, Sum) y = s.sum:add()"
#define MACHINE                                                                              \
    "local idle, busy function idle() mode = busy return 1 end function busy() mode = idle " \
    "return "                                                                                \
    "2 end mode = idle"

/* Three steps of one version, and y after a step of the other. */
static const struct {
    const char *before, *after;
    double y;
} SCRIPTS[] = {
    {"local K, n = 1, 0|n = n + 1 y = K * n", "local n, K = 0, 10|n = n + 1 y = K * n", 40},
    {"k, n = 1, 0|n = n + k", "k, n = 5, 0|n = n + k y = n", 8},
    {"local pid = { k = 1, sum = 0 }|pid.sum = pid.sum + pid.k",
     "local pid = { k = 10, sum = 0, new = 100 }|y = pid.sum * pid.k + pid.new", 130},
    {"function on_simulation_start(self) self.state.n = 0 self.outputs.y = 0 end|s.n = s.n + 1 y = "
     "7",
     "function on_simulation_start(self) self.state = { n = 0, k = 10 } self.outputs.y = 0 end"
     "|y = s.n * s.k + self.outputs.y",
     37},
    {"local fresh = true|fresh = nil", "local fresh, z = true, 2|y = fresh and 1 or z", 2},
    {"local q = { 1, 2, 3, 4 }|table.remove(q)", "local q = { 1, 2, 3, 4 } --|y = #q", 1},
    {"local K = 2 local t function paused_update() t = { K } end|y = t[1] + math.sin(0)", "|y = 5",
     5},
    {CLASS "function Sum:add() self.n = self.n + 1 return self.n end" OBJECT,
     CLASS "function Sum:a() return 10 end function Sum:add() return self.n * self:a() end" OBJECT,
     30},
    {MACHINE "|mode()", "function aa() end " MACHINE "|y = mode()", 2},
    {"local a, b = { 0 }, { 0 } local at = a|at = b at[1] = at[1] + 1 y = a[1]",
     "local a, b = { 0 }, { 0 } local at = a|y = at == b and at ~= a and b[1] + a[1]", 3},
    {"local t = { n = 0 } local u = { [t] = 1 }|u[t] = u[t] + 1",
     "local t = { n = 0 } local u = { [t] = 1 }|y = u[t]", 4},
    {"local v = vector() local w = v|v.x = w.x + 1",
     "local v = vector() local w = v|v.x = 9 y = w.x", 9},
    {"|for i = 1, 2 do s['k' .. i] = (s['k' .. i] or 0) + 1 end", "|y = s['k' .. #'ab']", 3},
    {"|math.n = (math.n or 0) + 1", "|y = math.n + math.floor(1.5)", 4},
};

START_TEST(a_script_keeps_its_state_and_takes_its_edits)
{
    load_script(SCRIPTS[_i].before);
    run(3.0 / 60);
    save();
    load_script(SCRIPTS[_i].after);
    restore();
    assert_noted("restored by variable: s\n");
    step();
    ck_assert_double_eq(get("s.y"), SCRIPTS[_i].y);
}

static const char *const LOSSES[][3] = {
    {"local n = 0|n = n + 1", "local m = 0|m = m + 1", "s.n would be lost"},
    {"|s.n = (s.n or 0) + 1", "|s.m = (s.m or 0) + 1", "s.n would be lost"},
    {"|total = (total or 0) + 1", "|", "s.total would be lost"},
    {"local t = { n = 0 }|t.n = t.n + 1", "local t = { m = 0 }|t.m = t.m + 1", "s.t would be lost"},
    {"local t = { 0 }|t[1] = t[1] + 1", "|", "s.t would be lost"},
    {"function f() end|s.kept = f", "|s.kept = nil", "s.kept would be lost"},
};

START_TEST(a_variable_that_would_be_lost_is_named)
{
    load_script(LOSSES[_i][0]);
    step();
    save();
    load_script(LOSSES[_i][1]);
    assert_refused(LOSSES[_i][2]);
}

START_TEST(a_new_variable_is_named_and_random_numbers_go_on)
{
    load_script("|y = math.random()");
    step();
    save();
    step();
    const double wanted = get("s.y");
    restore();
    assert_noted("");
    load_script("local added = 0 function on_simulation_start() print('again') end"
                "|y = math.random() + added");
    restore();
    assert_noted("started afresh: s.added\n");
    ck_assert_str_eq(rig.printed, "");
    step();
    ck_assert_double_eq(get("s.y"), wanted);
}

/* The same number in another unit would be another value. */
START_TEST(a_field_that_the_run_set_needs_its_place)
{
    load_script("parameter('p', { unit = 'm' }) parameter('q', { unit = 'm', default = 1 })|");
    set("s.p", 2);
    step();
    save();
    load_script("parameter('p', { unit = 'km' })|");
    assert_refused("s.p would be lost|another type, unit");
    load_script("|");
    assert_refused("s.p would be lost|no such field");
    load_script("parameter('p', { unit = 'm' }) parameter('q', { unit = 'km', default = 5 })|");
    restore();
    assert_noted("started afresh: s.q\n");
    ck_assert(get("s.p") == 2 && get("s.q") == 5);
}

/* ---- Graphs ---- */

#define SHAFT "<shaft name='a' inertia='2'/>"
#define SOURCE "<torque_source name='t' torque='4'/>"

/* A second of 4 N m on 2 kg m^2. */
static void save_bench(void)
{
    load(text(SHAFT SOURCE "%s", links("t.shaft a.shaft")));
    run(1);
    save();
}

/* The speed of a shaft, a second after the restore. */
static const struct {
    const char *body, *links, *shaft;
    double speed;
    const char *note;
} GRAPHS[] = {
    {SHAFT SOURCE, "t.shaft a.shaft", "a", 4, ""},
    {"<shaft name='a' inertia='1'/>" SOURCE, "t.shaft a.shaft", "a", 6, "now on: a.inertia\n"},
    {SHAFT "<torque_source name='t'/>", "t.shaft a.shaft", "a", 2, "now on: t.torque\n"},
    {"<shaft name='z' was='old a' inertia='2'/>" SOURCE, "t.shaft z.shaft", "z", 4, "connections"},
    {"<shaft name='z' was='a' inertia='2'/>" SHAFT SOURCE, "t.shaft a.shaft", "z", 2,
     "afresh: a\n"},
    {SHAFT SOURCE "<gear name='g' ratio='2'/><shaft name='b' inertia='8'/>",
     "t.shaft a.shaft g.input; g.output b.shaft", "b", (2 + 1) / 2.0, "afresh: b, g\n"},
    {SHAFT SOURCE "<shaft name='b' inertia='1' initial_speed='7'/>", "t.shaft a.shaft", "b", 7,
     "afresh: b\n"},
    {SHAFT "<torque_source name='t'/><script name='s' file='s.lua'/>",
     "t.shaft a.shaft; s.y t.torque", "a", 2 + 5, "afresh: s\n"},
    {"<assembly name='in' file='inner.xml'/>" SOURCE, "t.shaft in.a.shaft", "in.a", 4,
     "connections"},
};

START_TEST(an_edited_graph_goes_on_from_the_saved_state)
{
    add_file("s.lua", "output('y', { unit = 'N*m' })\n"
                      "function on_simulation_start(self) self.outputs.y = 10 end");
    add_graph("inner.xml", "<shaft name='a' was='/a' inertia='2'/>");
    save_bench();
    load(text("%s%s", GRAPHS[_i].body, links(GRAPHS[_i].links)));
    restore();
    assert_noted(GRAPHS[_i].note);
    run(1);
    assert_near(get(text("%s.speed", GRAPHS[_i].shaft)), GRAPHS[_i].speed, 1e-9);
}

START_TEST(what_the_run_set_beats_the_graph)
{
    load(text(SHAFT SOURCE "%s", links("t.shaft a.shaft")));
    set("t.torque", 8);
    step();
    save();
    load(text(SHAFT "<torque_source name='t' torque='1'/>%s", links("t.shaft a.shaft")));
    restore();
    assert_noted("had set them: t.torque\n");
    ck_assert_double_eq(get("t.torque"), 8);
}

START_TEST(an_edited_initial_value_is_refused)
{
    save_bench();
    load(text("<shaft name='a' inertia='2' initial_speed='1'/>" SOURCE "%s",
              links("t.shaft a.shaft")));
    assert_refused("a.initial_speed|only at the start");
}

START_TEST(shafts_that_are_joined_keep_their_momentum)
{
    static const char shafts[] =
        "<shaft name='a' inertia='1' initial_speed='8'/><shaft name='b' inertia='3'/>";
    load(shafts);
    step();
    save();
    load(text("%s%s", shafts, links("a.shaft b.shaft")));
    restore();
    step();
    assert_near(get("b.speed"), 8.0 / (1 + 3), 1e-12);
}

START_TEST(an_assembly_and_its_parts_may_both_be_renamed)
{
    add_graph("old.xml", "<shaft name='a' inertia='1' initial_speed='3'/>");
    add_graph("new.xml", "<shaft name='b' was='a' inertia='1' initial_speed='3'/>");
    load(text("<assembly name='x' file='old.xml'/>" SOURCE "%s", links("t.shaft x.a.shaft")));
    run(1);
    save();
    load("<assembly name='y' file='new.xml'/>");
    assert_refused("x.a would be lost");
    load(text("<assembly name='y' was='x' file='new.xml'/>" SOURCE "%s",
              links("t.shaft y.b.shaft")));
    restore();
    assert_near(get("y.b.speed"), 3 + 4, 1e-9);
    load("<shaft name='p' was='x.a' inertia='1'/><shaft name='q' was='x.a' inertia='1'/>");
    assert_refused("both p and q|x.a");
    ck_assert_int_eq(try_graph("<shaft name='p' was='1st' inertia='1'/>"), DG_BAD_INPUT);
    assert_errors(":2: was: '1st' is not a name");
}

START_TEST(a_graph_may_say_what_it_drops)
{
    save_bench();
    add_file("less.xml", "<graph name='less' drops='t'>" SHAFT "</graph>");
    load_file("less.xml");
    restore();
    assert_noted("left out: t\n");
    run(1);
    assert_near(get("a.speed"), 2, 1e-9);
}

/* It is hitched where it belongs, with its wheels rolling, and so gives no jolt. */
START_TEST(a_trailer_is_added_at_the_speed_of_its_tractor)
{
    load_file("awd_4x4.xml");
    start(10, 1);
    run(0.5);
    const double speed = get("chassis.speed");
    save();
    load_file("towing_4x4.xml");
    restore();
    for (int i = 0; i < 30; i++) {
        step();
        assert_close(get("chassis.speed"), speed, 0.02);
    }
}

static void load_pendulum(const char *transform, const char *anchor)
{
    add_graph("arm.xml", text("%s<hinge name='j' anchor='%s' axis='0 1 0'/>%s<interface name='i'>"
                              "<port name='base' to='j.parent'/></interface>",
                              body_at("bob", "1 0 0", 1, 0.01), anchor, links("j.child bob.body")));
    load(text(MACHINE_BASE "<assembly name='a' file='arm.xml' transform='%s'/>%s", transform,
              links("base.body a.i.base")));
}

/* A joint that was left open would be torn shut. */
START_TEST(a_joint_that_is_moved_takes_its_body_along)
{
    load_pendulum("0 0 20", "0 0 0");
    run(0.2);
    const double angle = get("a.j.position");
    save();
    load_pendulum(_i ? "3 0 20" : "0 0 20", _i ? "0 0 0" : "-2 0 0");
    restore();
    assert_ok(dg_vehicle_step(rig.vehicle, 1e-4, rig.errors));
    assert_near(get("a.j.position"), angle, 1e-3);
    assert_near(get("a.j.gap"), 0, 1e-3);
}

SUITE(edits)
{
    ADD_LOOP(tests, a_script_keeps_its_state_and_takes_its_edits, SCRIPTS);
    ADD_LOOP(tests, a_variable_that_would_be_lost_is_named, LOSSES);
    tcase_add_test(tests, a_new_variable_is_named_and_random_numbers_go_on);
    tcase_add_test(tests, a_field_that_the_run_set_needs_its_place);
    ADD_LOOP(tests, an_edited_graph_goes_on_from_the_saved_state, GRAPHS);
    tcase_add_test(tests, what_the_run_set_beats_the_graph);
    tcase_add_test(tests, an_edited_initial_value_is_refused);
    tcase_add_test(tests, shafts_that_are_joined_keep_their_momentum);
    tcase_add_test(tests, an_assembly_and_its_parts_may_both_be_renamed);
    tcase_add_test(tests, a_graph_may_say_what_it_drops);
    tcase_add_loop_test(tests, a_joint_that_is_moved_takes_its_body_along, 0, 2);
    tcase_add_test(tests, a_trailer_is_added_at_the_speed_of_its_tractor);
}
