/* Likely mistakes: each is found, with its line, and what only resembles one is let be. */
#include "rig.h"

/* One warning with these fragments, or for NULL, none. */
static void assert_warning(dg_status status, const char *fragments)
{
    assert_ok(status);
    ck_assert_msg(error_count() == (fragments != NULL), "%s", dg_errors_text(rig.errors));
    if (fragments)
        assert_errors(fragments);
}

static void lint(const char *fragments)
{
    assert_warning(dg_model_lint(rig.model, rig.errors, NULL), fragments);
}

#define STEP(body) "function pre_step(self)\n" body "\nend"
#define LONG_NAME "a_name_of_more_than_forty_letters_is_stored_apart"

/* From line 2, after the declarations. A STEP's body is on the line after its head. */
static const char *const SCRIPTS[][2] = {
    {"local gain = 2 " STEP("self.outputs.y = gian or 0"), ":3: the global 'gian'|mean 'gain'"},
    {STEP("local f = function() return clmap(1, 2, 3) end"), ":3: |mean 'clamp'"},
    {STEP("self.outputs.y = limit"), "mean 'self.parameters.limit'"},
    {STEP("return helper()") " local function helper() end", "'helper'|not in scope"},
    {STEP("return os.time(), os.clock()"), ":3: the global 'os' is read, and never set"},
    {STEP("return " LONG_NAME), LONG_NAME},
    {"local total = 0 " STEP("totla = total + 1"), ":3: |set, and never read|mean 'total'"},
    {STEP("y = 1"), "mean 'self.outputs.y'"},
    {STEP("return math.flor(1)"), ":3: there is no math.flor|mean 'floor'"},
    {STEP("local p = self.parameters if false then return p.limti end"), ":3: |mean 'limit'"},
    {STEP("self.outputs.limit = 1"), "'limit' is in self.parameters"},
    {"function on_simulation_start() count = 0 end " STEP("count = count + 1"), NULL},
    {LONG_NAME " = 1 " STEP("unread = " LONG_NAME), NULL},
    {STEP("-- nothing\nlocal t = {key = 'text', 1.5, 1e99} for k, v in pairs(t) do t[k] = v end"),
     NULL},
    {"function math.twice(x) return 2 * x end " STEP("return math.twice(math.pi)"), NULL},
    {"local net = {inputs = {limits = 2}} " STEP("return net.inputs.limits"), NULL},
    {STEP("return self.state.table.size, self.state.string.tension"), NULL},
    {"_G['made'] = 1 " STEP("return made"), NULL},
    {"local _ENV = {own = 1} local function f() return own end", NULL},
};

static void load_script(const char *source)
{
    add_file("s.lua", text("parameter('limit') output('y')\n%s", source));
    load("<script name='a' file='s.lua'/><script name='b' file='s.lua'/>");
}

START_TEST(a_scripts_names_are_checked_without_running_it)
{
    load_script(SCRIPTS[_i][0]);
    lint(SCRIPTS[_i][1]);
}

START_TEST(a_long_function_keeps_its_names_and_lines)
{
    const char *body = "";
    for (int i = 0; i < 300; i++)
        body = text("%sglobal_%d = %d.5\n", body, i, i);
    load_script(text("%s" STEP("%sreturn global_299 + missing"), body, body));
    lint("s.lua:603: the global 'missing'");
}

/* In the graph, in its entry in a scene, and the warning. */
static const char *const FEEDS[][3] = {
    {"/>", "", ":2: s.pedal is an input that nothing feeds"},
    {"/><interface name='i'><output name='p' from='s.pedal'/></interface>", "", "s.pedal"},
    {"pedal='0'/>", "", NULL},
    {"/><interface name='i'><input name='p' to='s.pedal'/></interface>", "", NULL},
    {"/><connections name='c'><connect from='s.k' to='s.pedal'/></connections>", "", NULL},
    {"/><preset name='p'><set field='s.pedal' value='1'/></preset>", "", NULL},
    {"/>", "set: {s.pedal: 0}", NULL},
    {"/>", "inputs: {s.pedal: [[0, 0], [1, 1]]}", NULL},
    {"/>", "events: [{when: time > 1, set: {s.pedal: 1}}]", NULL},
};

static void load_scene(const char *entry)
{
    add_file("s.yaml", text("fleet: [{%s}]", entry));
    const dg_scene_def def = {sizeof def, .file = "s.yaml"};
    assert_ok(dg_scene_load(rig.context, &def, &rig.scene, rig.errors));
}

START_TEST(an_input_needs_something_to_feed_it)
{
    add_file("s.lua", "input('pedal') parameter('k')");
    add_graph("g.xml", text("<script name='s' file='s.lua' %s", FEEDS[_i][0]));
    load_scene(text("blueprint: g.xml, %s", FEEDS[_i][1]));
    assert_warning(dg_scene_lint(rig.scene, rig.errors, NULL), FEEDS[_i][2]);
}

#define ENGINE "<engine name='e' file='diesel_133kw.xml'/>"
#define JOIN(from, to) "<connections name='n'><connect from='" from "' to='" to "'/></connections>"
#define SPARE(place)                                               \
    "<wheel name='spare' file='truck_wheel.xml' transform='" place \
    "'/>" JOIN("chassis.body", "spare.mount")

/* What a graph does to the 8x8. */
static const char *const CHANGES[][2] = {
    {"<set field='positioner_fm.position' value='1.75'/>"
     "<remove name='wheel_fmr'/><remove name='diff_axle_fm'/>" JOIN("diff_front.output_b",
                                                                    "wheel_fml.shaft"),
     "wheel_fml is in the same place as wheel_fl"},
    {SPARE("1.75 1.1 0"), "same place"},
    {SPARE("1.75 1.4 0"), NULL},
    {"<set field='wheel_*.rolling_resistance' value='0'/>", "7 wheels have no rolling resistance"},
    {"<set field='wheel_f*.rolling_resistance' value='0'/>", NULL},
    {"<remove name='transmission'/><remove name='converter'/>",
     "engine reaches no wheel: engine.shaft is not connected"},
    {ENGINE, "e.xml:2: e reaches no wheel"},
    {ENGINE "<shaft name='s' inertia='1'/>" JOIN("e.shaft", "s.shaft"), "drives nothing else"},
    {ENGINE "<electric_motor name='g' max_torque='9' max_power='9' inertia='1'/>" JOIN("e.shaft",
                                                                                       "g.shaft"),
     NULL},
    {ENGINE "<winch name='w' radius='0.1'/>" JOIN("e.shaft", "w.shaft"), NULL},
    {ENGINE "<dynamometer name='d'/>" JOIN("e.shaft", "d.shaft"), NULL},
    {ENGINE "<interface name='i'><port name='pto' to='e.shaft'/></interface>", NULL},
    {"<remove name='diff_axle_r'/>", "diff_rear.output_b is not connected"},
    {"<remove name='diff_rear'/>" JOIN("diff_center.output_b", "diff_axle_r.input"), NULL},
    {"<preset name='p'><set field='transmission.gear_ratios' value='1 2'/></preset>",
     "e.xml:2: with the preset 'p', transmission"},
};

START_TEST(a_vehicles_wheels_and_driveline_are_checked)
{
    add_file("e.xml", text("<graph extends='awd_8x8.xml'>\n%s</graph>", CHANGES[_i][0]));
    load_file("e.xml");
    lint(CHANGES[_i][1]);
}

START_TEST(a_bench_needs_no_wheels_and_no_losses)
{
    load(ENGINE "<gear name='d' ratio='2'/>" JOIN("e.shaft", "d.input"));
    lint(NULL);
    load_belt(3000, (dg_vec){10, 0, 0}, 0, NULL);
    lint(NULL);
}

START_TEST(a_scene_is_checked_with_its_values_and_runs_as_it_would_have)
{
    double places[2];
    for (int linted = 0; linted < 2; linted++) {
        dg_scene_destroy(rig.scene);
        load_scene("blueprint: awd_4x4.xml, vx0: 9, set: {'**.rolling_resistance': 0}");
        if (linted)
            assert_warning(dg_scene_lint(rig.scene, rig.errors, NULL), "no rolling resistance");
        assert_ok(dg_scene_start(rig.scene, rig.errors));
        for (int i = 0; i < 20; i++)
            assert_ok(dg_scene_step(rig.scene, rig.errors));
        places[linted] = *dg_scene_row(rig.scene);
    }
    ck_assert_double_eq(places[0], places[1]);
}

SUITE(warnings)
{
    ADD_LOOP(tests, a_scripts_names_are_checked_without_running_it, SCRIPTS);
    tcase_add_test(tests, a_long_function_keeps_its_names_and_lines);
    ADD_LOOP(tests, an_input_needs_something_to_feed_it, FEEDS);
    ADD_LOOP(tests, a_vehicles_wheels_and_driveline_are_checked, CHANGES);
    tcase_add_test(tests, a_bench_needs_no_wheels_and_no_losses);
    tcase_add_test(tests, a_scene_is_checked_with_its_values_and_runs_as_it_would_have);
}
