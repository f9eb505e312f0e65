/* Lua controllers: declarations, callbacks, order and types. */
#include "rig.h"

static void load_script(const char *source)
{
    add_file("s.lua", source);
    load("<script name='s' file='s.lua'/>");
}

START_TEST(callbacks_run_in_their_order)
{
    load_script(
        "parameter('p') input('x')\n"
        "for _, name in ipairs { 'on_simulation_start', 'paused_update', 'pre_step', 'post_step',\n"
        "    'on_simulation_stop' } do _G[name] = function(self) print(name, self.time) end end");
    rig.rate = 4;
    step();
    set("s.x", 1);
    set("s.p", 0);
    step();
    set("s.p", 1);
    step();
    assert_ok(dg_vehicle_stop(rig.vehicle, rig.errors));
    ck_assert_str_eq(rig.printed, "s: on_simulation_start\t0.0\ns: paused_update\t0.0\n"
                                  "s: pre_step\t0.0\ns: post_step\t0.25\n"
                                  "s: pre_step\t0.25\ns: post_step\t0.5\n"
                                  "s: paused_update\t0.5\ns: pre_step\t0.5\ns: post_step\t0.75\n"
                                  "s: on_simulation_stop\t0.75\n");
}

START_TEST(scripts_run_in_signal_order_and_otherwise_by_path)
{
    add_file("add.lua", "input('x') output('y')\n"
                        "function pre_step(self) self.outputs.y = self.inputs.x + 1 print() end");
    load(text("<script name='d' file='add.lua'/><script name='a' file='add.lua'/>"
              "<script name='c' file='add.lua'/><script name='b' file='add.lua'/>%s",
              links("c.y a.x; a.y d.x")));
    step();
    ck_assert_str_eq(rig.printed, "b: \nc: \na: \nd: \n");
    ck_assert_double_eq(get("d.y"), 3);
}

START_TEST(post_step_sees_the_new_state_and_its_outputs_travel_next_step)
{
    add_file("s.lua", "input('w', { unit = 'rpm' }) output('seen', { unit = 'rpm' })\n"
                      "function post_step(self) self.outputs.seen = self.inputs.w end");
    load(text("<script name='s' file='s.lua'/><shaft name='m' inertia='1'/><torque_source name='t' "
              "torque='60'/>"
              "<dynamometer name='d'/>%s",
              links("t.shaft m.shaft; m.speed s.w; s.seen d.speed")));
    run(2 / rig.rate);
    assert_close(get("s.seen"), 2 / DG_RPM, 1e-12);
    assert_close(get("d.speed"), 1, 1e-12);
}

/* With P gain k on inertia I, the error shrinks by 1 - k h / I each step. */
START_TEST(a_controller_closes_a_loop_through_the_mechanics)
{
    add_file("p.lua", "input('speed', { unit = 'rad/s' }) output('torque', { unit = 'N*m' })\n"
                      "parameter('target', { unit = 'rad/s' })\n"
                      "function pre_step(self) self.outputs.torque = 6 * (self.parameters.target - "
                      "self.inputs.speed) end");
    load(text("<script name='p' file='p.lua' target='300 rpm'/><shaft name='m' "
              "inertia='2'/><torque_source name='t'/>%s",
              links("t.shaft m.shaft; m.speed p.speed; p.torque t.torque")));
    run(1);
    assert_close(get("m.speed"), 10 * DG_PI * (1 - pow(1 - 3.0 / 60, 60)), 1e-12);
}

static const char *const COPIES[][2] = {
    {"type = 'integer'", "-7"},      {"type = 'bool'", "true"},
    {"choices = { 'a', 'b' }", "b"}, {"type = 'string'", "a longer string"},
    {"type = 'vector'", "1 2 3"},    {"type = 'transform'", "1 2 3"},
    {"type = 'list'", "4 5 6 7"},    {"type = 'table'", "0 1; 2 5"},
};

START_TEST(every_type_passes_through_a_script)
{
    load_script(text("parameter('p', { %s }) output('y', { %s })\n"
                     "function pre_step(self) self.outputs.y = self.parameters.p end",
                     COPIES[_i][0], COPIES[_i][0]));
    step();
    set_text("s.p", COPIES[_i][1]);
    step();
    ck_assert_str_eq(get_text("s.y"), COPIES[_i][1]);
}

static const struct {
    const char *expression;
    double value;
} EXPRESSIONS[] = {
    {"p.curve(0.5)", 15},
    {"p.curve(-9) + p.curve(9)", 10 + 0},
    {"#p.curve + p.curve[2][2]", 3 + 20},
    {"#p.list * p.list[2]", 2 * 0.25},
    {"math.type(p.count) == 'integer' and p.count", 3},
    {"p.mode == 'sport' and 1", 1},
    {"p.floor", 2},
    {"(2 * p.v - vector(1, 1, 1) / 2 + -p.v).z", 2.5},
    {"p.v:dot(p.v) + vector(3, 4, 0):length()", 14 + 5},
    {"vector(1, 0, 0):cross(vector(0, 1, 0)) == vector(0, 0, 1) and 1", 1},
    {"(translation(1, 0, 0) * rotation(0, 0, math.pi / 2) * translation(2, 0, 0)).y", 2},
    {"(rotation(0, 0, math.pi / 2) * p.v).x", -2},
    {"(p.t:inverse() * p.t * translation(p.v)).position.y", 2},
    {"p.t.yaw + p.t:rotate(p.v):length() ^ 2", 0.5 + 14},
    {"(function() local v = vector(p.v) v.x = 9 return v.x + p.v.x end)()", 10},
    {"clamp(5, 0, 2) * self.dt * 60", 2},
};

START_TEST(fields_and_geometry_behave_in_expressions)
{
    load_script(text(
        "parameter('curve', { type = 'table', default = { { 0, 10 }, { 1, 20 }, { 2, 0 } } })\n"
        "parameter('list', { type = 'list', unit = 'm', default = '500 250 mm' })\n"
        "parameter('count', { type = 'integer', default = 3 }) parameter('floor', { min = 2 })\n"
        "parameter('mode', { choices = { 'eco', 'sport' }, default = 'sport' })\n"
        "parameter('v', { type = 'vector', default = vector(1, 2, 3) })\n"
        "parameter('t', { type = 'transform', default = translation(1, 0, 0) * rotation(0, 0, 0.5) "
        "})\n"
        "output('y') function pre_step(self) local p = self.parameters self.outputs.y = %s end",
        EXPRESSIONS[_i].expression));
    step();
    assert_close(get("s.y"), EXPRESSIONS[_i].value, 1e-12);
}

START_TEST(arrays_take_one_element_for_each_match)
{
    add_file(
        "flip.lua",
        "input('x', { array = true, unit = 'N*m' }) output('y', { array = true, unit = 'N*m' })\n"
        "function pre_step(self) local all = {}\n"
        "  for i, x in pairs(self.inputs.x) do all[#self.inputs.x + 1 - i] = x * i end\n"
        "  self.outputs.y = all end");
    const char *graph = "<script name='one' file='flip.lua'/><script name='two' "
                        "file='flip.lua'/><shaft name='s' inertia='1'/>";
    for (int i = 3; i > 0; i--)
        graph = text("%s<torque_source name='in%d' torque='%d'/><torque_source name='out%d'/>",
                     graph, i, 10 * i, i);
    load(text("%s%s", graph,
              links("s.shaft *.shaft; in*.torque one.x; one.y two.x; two.y out*.torque")));
    step();
    ck_assert_str_eq(get_text("one.y"), "90; 40; 10");
    ck_assert_double_eq(get("out1.torque"), 30);
    ck_assert_double_eq(get("out3.torque"), 90);
}

/* With `all` wired to three inputs. Each leaves its answer in y. */
static const struct {
    const char *body;
    double y;
} WRITES[] = {
    {"o.share = 5 o.y = 10 * o.share", 10},
    {"o.n = 4.0 o.y = math.type(o.n) == 'integer' and o.n", 4},
    {"o.y = 3 o.y = math.type(o.y) == 'float' and o.y", 3},
    {"o.on = true o.y = o.on == true and 1", 1},
    {"o.all[2] = 99 o.y = o.all[2]", 9},
    {"local all = o.all all[1] = 7 o.all = { 1, 2, 3 } all[3] = 5 o.y = all[1] + o.all[3]", 6},
    {"local t = { 1, 2, 3 } o.all = t t[1] = 8 o.y = o.all[1]", 1},
    {"table.move({ 4, 5, 6 }, 1, 3, 1, o.all) o.y = tonumber(table.concat(o.all, '', 2, 2))", 5},
    {"kept = kept or self.parameters o.y = kept.k + (kept == self.parameters and 1)", 3},
    {"o.y = pcall(rawset, o, 'y', 1) and 0 or #(tostring(self) .. type(o.all))", 16},
};

START_TEST(an_output_reads_back_as_it_is_stored)
{
    for (int i = 0; i < 2; i++) {
        add_file("s.lua",
                 text("output('y') output('share', { min = 0, max = 1 }) parameter('k', { default "
                      "= 2 }) output('n', { type = 'integer' }) output('on', { type = 'bool' })\n"
                      "output('all', { array = true, max = 9 })\n"
                      "function %s(self) local o = self.outputs %s end",
                      i ? "pre_step" : "paused_update", WRITES[_i].body));
        add_file("t.lua", "input('x')");
        load(text("<script name='s' file='s.lua'/><script name='t1' file='t.lua'/>"
                  "<script name='t2' file='t.lua'/><script name='t3' file='t.lua'/>%s",
                  links("s.all t*.x")));
        step();
        ck_assert_double_eq(get("s.y"), WRITES[_i].y);
    }
}

START_TEST(a_bad_output_that_does_not_recur_is_blamed_on_its_callback)
{
    load_script("output('y')\nfunction pre_step(self)\n"
                "if not done then done, self.outputs.y = true, 1 / 0 end print('once') end");
    ck_assert_int_eq(dg_vehicle_step(rig.vehicle, 0.01, rig.errors), DG_FAILED);
    assert_errors("s.lua:2: s.y|finite|pre_step of s");
    ck_assert_str_eq(rig.printed, "s: once\n");
}

START_TEST(declarations_keep_their_side_effects_and_their_lines)
{
    load_script("local n = 0 local function count() n = n + 1 return 'm' end\n"
                "output(\"y\", { unit = count() })\n"
                "input(\"x\", {\n doc = \"a ) b\", array = true }) n = n + 10\n"
                "function pre_step() error('n is ' .. n) end");
    ck_assert_int_eq(dg_vehicle_step(rig.vehicle, 0.01, rig.errors), DG_FAILED);
    assert_errors("s.lua:5: n is 11");
}

static const char *const BAD_DECLARATIONS[][2] = {
    {"input('x', { unti = 'm' })", "did you mean 'unit'"},
    {"input('x', { unit = 'furlong' })", "'furlong' is not a known unit"},
    {"input('x', { type = 'vectr' })", "did you mean 'vector'"},
    {"input('x', { type = 'enum' })", "choices"},
    {"input('x', { min = 2, max = 1 })", "above its max"},
    {"input('x', { max = 1, default = 2 })", "the default of x|out of range"},
    {"input('x', { type = 'table', array = true })", "cannot be an array"},
    {"input('x') output('x')", "already declared"},
    {"input('file')", "reserved"},
    {"input('two words')", "a name is"},
    {"input('x', 5)", "table expected"},
    {"function prestep(self) end", "did you mean 'pre_step'"},
    {"local x = = 1", "unexpected symbol"},
    {"error('no')", "no"},
    {"while true do end", "budget"},
};

START_TEST(a_wrong_script_is_refused_when_the_graph_loads)
{
    add_file("s.lua", text("-- line 1\n%s", BAD_DECLARATIONS[_i][0]));
    ck_assert_int_eq(try_graph("<script name='s' file='s.lua'/>"), DG_BAD_INPUT);
    assert_errors(text("s.lua:2: |%s", BAD_DECLARATIONS[_i][1]));
}

static const char *const FAULTS[][2] = {
    {"self.outputs.torqe = 1", "no output 'torqe'|did you mean 'torque'|pre_step of s"},
    {"local _ = self.inputs.torque", "'torque' is in self.outputs"},
    {"self.inputs.v = vector()", "only its outputs"},
    {"self.inputs.v.x = 1", "change a copy"},
    {"self.outputs.torque = 0 / 0", "s.torque|finite"},
    {"self.outputs.torque = '1'", "s.torque|string"},
    {"self.outputs.torque = nil", "s.torque|nil"},
    {"self.outputs.torque = self", "s.torque|userdata"},
    {"self.outputs.torque = true", "s.torque|boolean"},
    {"self.outputs.torque = 1 / 0", "s.torque|finite"},
    {"self.time = 1", "cannot be replaced"},
    {"local _ = #self.inputs", "length"},
    {"self.outputs.n = 1.5", "s.n|whole"},
    {"self.outputs.all[1] = 1", "no element 1"},
    {"self.count = 1", "self.state"},
    {"self.outputs = {}", "cannot be replaced"},
    {"local _ = self.tiem", "did you mean 'time'"},
    {"input('late')", "at the top of the file"},
    {"error({})", "not a string"},
};

START_TEST(a_fault_stops_the_step_at_its_line)
{
    load_script(
        text("input('v', { type = 'vector' }) output('torque') output('n', { type = 'integer' }) "
             "output('all', { array = true })\nfunction pre_step(self)\n%s\nend",
             FAULTS[_i][0]));
    ck_assert_int_eq(dg_vehicle_step(rig.vehicle, 0.01, rig.errors), DG_FAILED);
    assert_errors(text("s.lua:3: |%s", FAULTS[_i][1]));
}

SUITE(scripts)
{
    tcase_add_test(tests, callbacks_run_in_their_order);
    tcase_add_test(tests, scripts_run_in_signal_order_and_otherwise_by_path);
    tcase_add_test(tests, post_step_sees_the_new_state_and_its_outputs_travel_next_step);
    tcase_add_test(tests, a_controller_closes_a_loop_through_the_mechanics);
    ADD_LOOP(tests, every_type_passes_through_a_script, COPIES);
    ADD_LOOP(tests, fields_and_geometry_behave_in_expressions, EXPRESSIONS);
    tcase_add_test(tests, arrays_take_one_element_for_each_match);
    ADD_LOOP(tests, an_output_reads_back_as_it_is_stored, WRITES);
    tcase_add_test(tests, a_bad_output_that_does_not_recur_is_blamed_on_its_callback);
    tcase_add_test(tests, declarations_keep_their_side_effects_and_their_lines);
    ADD_LOOP(tests, a_wrong_script_is_refused_when_the_graph_loads, BAD_DECLARATIONS);
    ADD_LOOP(tests, a_fault_stops_the_step_at_its_line, FAULTS);
}
