/* Wrong graphs, and what is said about them. */
#include "rig.h"

#define SOUND                                                                                   \
    "<shaft name='s' inertia='1'/><torque_source name='t'/><script name='r' file='relay.lua'/>" \
    "<connections name='sound'><connect from='t.shaft' to='s.shaft'/></connections>\n"
#define CONNECT(attributes) "<connections name='c'><connect " attributes "/></connections>"
#define INTERFACE(entries) "<interface name='io'>" entries "</interface>"

/* Each stands on line 3, and must give exactly one error. */
static const char *const MISTAKES[][2] = {
    {"<shaft name='u' inertai='1'/>", "'inertai'|did you mean 'inertia'"},
    {"<gear name='g' ration='1'/>", "did you mean 'ratio'"},
    {"<diferential name='d'/>" CONNECT("from='d.input' to='s.shaft'"),
     "did you mean 'differential'"},
    {"<shaft name='u' inertia='3 m'/>", "u.inertia|'m'|kg*m^2"},
    {"<shaft name='u' inertia='-1'/>", "u.inertia|at least 0"},
    {"<shaft name='u' inertia='1' speed='1'/>", "u.speed is an output"},
    {"<shaft name='s' inertia='1'/>", "'s' is taken|graph.xml:2"},
    {"<interface name='s'/>", "'s' is taken"},
    {"<shaft name='2nd' inertia='1'/>", "'2nd' is not a name"},
    {"<shaft inertia='1'/>", "needs the attribute 'name'"},
    {"<shaft name='u'><inertia/></shaft>", "<inertia> does not belong in <shaft>"},
    {"oops", "unexpected text 'oops'"},
    {"<shaft name='u' name='v'/>", "not well-formed"},
    {"<chassis name='c'/>", "c needs a value for mass, inertia"},
    {"<chassis name='c' mass='1' inertia='1 1 1'/><chassis name='d' mass='1' inertia='1 1 1'/>",
     "second chassis"},
    {"<wheel name='w' file='truck_wheel.xml'/>", "w.mount is not connected"},
    {"<shaft name='u' file='truck_wheel.xml'/>", "holds a <wheel>; expected a <shaft>"},
    {"<engine name='e' file='deisel_205kw.xml'/>", "did you mean 'diesel_205kw.xml'"},
    {"<script name='x' file='absent.lua'/>" CONNECT("from='x.y' to='r.x'"),
     "cannot find|absent.lua"},
    {"<script name='x' file='relay.lua' z='1'/>", "relay.lua has no field 'z'"},
    {"<assembly name='again' file='graph.xml'/>", "would contain itself"},
    {"<assembly name='a' file='truck_wheel.xml'/>", "expected <graph>"},
    {"<connect from='r.y' to='r.x'/>", "belongs inside <connections"},
    {CONNECT("from='s.speed' to='t.torque'"),
     "s.speed, a real in rad/s, to t.torque, a real in N*m"},
    {CONNECT("from='s.shaft' to='t.torque'"), "s.shaft, a shaft port, to t.torque"},
    {CONNECT("from='s.shaft' to='t.mount'"), "a body port"},
    {CONNECT("from='r.x' to='r.y'"), "r.y, an output"},
    {CONNECT("from='s.speed' to='s.initial_speed'"), "a constant"},
    {CONNECT("from='s.sped' to='r.x'"), "did you mean 'speed'"},
    {CONNECT("from='ss.speed' to='r.x'"), "did you mean 's'"},
    {CONNECT("from='s' to='r.x'"), "expected a field"},
    {CONNECT("from='r.y' to='*.torq'"), "matches no field|did you mean 'torque'"},
    {CONNECT("from='r.y' to='r.x'"), "cycle|r.y -> r.x|delay"},
    {CONNECT("from='r.y' to='r.x' delay='true' combin='sum'"), "did you mean 'combine'"},
    {CONNECT("from='r.y'"), "needs the attribute 'to'"},
    {"<script name='p' file='relay.lua'/><script name='q' file='relay.lua'/>" CONNECT(
         "from='p.y q.y' to='r.x'"),
     "r.x is wired from q.y|from p.y|combine"},
    {"<script name='p' file='relay.lua' x='1'/>" CONNECT("from='r.y' to='p.x'"),
     "p.x is given a value|wire"},
    {"<set field='s.inertia' value='2'/><set field='s.inertia' value='3'/>",
     "s.inertia different values"},
    {"<set field='*.shaft_mass' value='2'/><set field='s*.shaft_mass' value='3'/>",
     "different values"},
    {"<set field='*.shaft_mass' value='-2'/>", "out of range"},
    {"<remove name='nothing'/>", "there is no|'nothing'"},
    {INTERFACE("<input name='x' to='s.speed'/>"), "s.speed is an output"},
    {INTERFACE("<input name='x' to='t.torque r.x'/>"),
     "a real in N*m, but r.x is a real with no unit"},
    {INTERFACE("<output name='x' from='*.shaft_mass'/>"), "stands for one field"},
    {INTERFACE("<input name='x' to='r.x'/><input name='x' to='r.x'/>"), "io.x is given twice"},
    {INTERFACE("<input name='x' to='io.x'/>"), "has no field 'x'"},
    {INTERFACE("<input name='x' to='r.x' max='1' value='2'/>"), "io.x|at most 1"},
    {INTERFACE("<parameter name='x' to='s.inertia' min='-1'/>"), "min of io.x|at least 0"},
    {INTERFACE("<parameter name='x' to='s.inertia' min='2'/>"), "io.x: 1 is out of range"},
    {INTERFACE("<expose from='s' except='inertai'/>"), "did you mean 'inertia'"},
    {INTERFACE("<expose from='s' role='parameters'/>"), "did you mean 'parameter'"},
    {INTERFACE("<imput name='x' to='r.x'/>"), "did you mean 'input'"},
    {"<torque_source name='loose'/>", "loose.shaft can turn without moving any inertia"},
    {"<gear name='g' ratio='0'/>" CONNECT("from='s.shaft' to='g.input'"), "g: ratio is 0"},
    {"<engine name='e' file='diesel_133kw.xml' limiter_rpm='700'/>",
     "idle_rpm is 750|limiter_rpm, 700"},
    {"<engine name='e' file='diesel_133kw.xml' stall_rpm='800'/>", "stall_rpm|idle_rpm"},
    {"<engine name='e' file='diesel_133kw.xml' peak_torque='1'/>", "torque_table|peak_torque"},
    {"<engine name='e' inertia='1' idle_rpm='800'/>", "expected a torque_table, or all of"},
    {"<engine name='e' inertia='1' idle_rpm='800' peak_torque='100' peak_torque_rpm='2000' "
     "peak_power='90 kW' "
     "peak_power_rpm='4000' max_rpm='5000'/>",
     "peak_power|peak_torque"},
    {"<clutch name='c'/>", "needs a max_torque"},
    {"<clutch name='c' max_torque='1' engage_rpm='3000'/>", "engage_rpm|full_rpm"},
    {"<transfer_case name='c' low_ratio='0.5'/>", "high_ratio|low_ratio"},
    {"<transmission name='b' gear_ratios='1 2'/>", "each below the one before"},
    {"<transmission name='b' gear_ratios='1' full_downshift_rpm='5000'/>",
     "full_downshift_rpm|full_upshift_rpm"},
    {"<shaft name='u' initial_speed='1'/><shaft name='v' initial_speed='2'/>" CONNECT(
         "from='s.shaft' to='u.shaft v.shaft'"),
     "v cannot start at its speed"},
};

static void add_relay(void)
{
    add_file("relay.lua", "input('x') output('y')");
}

START_TEST(a_mistake_gives_one_error_with_its_line_and_cause)
{
    add_relay();
    ck_assert_int_eq(try_graph(text(SOUND "%s", MISTAKES[_i][0])), DG_BAD_INPUT);
    ck_assert_msg(error_count() == 1, "%s", dg_errors_text(rig.errors));
    assert_errors(text("graph.xml:3: |%s", MISTAKES[_i][1]));
}

START_TEST(every_mistake_is_reported_at_once_in_order_of_lines)
{
    static const int lines[] = {3, 4, 5, 7, 8, 9};
    add_relay();
    ck_assert_int_eq(
        try_graph(SOUND "<set field='t.torq' value='1'/>\n" CONNECT(
            "from='s.speed' to='t.torque'") "\n"
                                            "<shaft name='u' inertia='heavy'\n  label='two lines "
                                            "down:'\n  mass='1'/>\n"
                                            "<geer name='g'/>\n" CONNECT("from='r.y' to='r.x'")),
        DG_BAD_INPUT);
    ck_assert_uint_eq(error_count(), DG_COUNT(lines));
    for (size_t i = 0; i < DG_COUNT(lines); i++)
        ck_assert_int_eq(dg_errors_at(rig.errors, i)->line, lines[i]);
}

START_TEST(a_mistake_in_a_shared_part_is_reported_once_in_that_file)
{
    add_file("part.xml", "<!-- a part -->\n<shaft inertia='-1'/>");
    ck_assert_int_eq(
        try_graph("<shaft name='a' file='part.xml'/><shaft name='b' file='part.xml'/>"),
        DG_BAD_INPUT);
    ck_assert_uint_eq(error_count(), 1);
    assert_errors("part.xml:2: a.inertia");
}

static const char *const BAD_FILES[][2] = {
    {"", "bad.xml:1:|empty"},
    {"<graph>\n<shaft name='s'>\n</graph>", "bad.xml:3:|not well-formed"},
    {"<graph name='a' name='b'>text<shaft/></graph>", "bad.xml:1:|not well-formed"},
    {"<vehicle/>", "bad.xml:1:|expected <graph>"},
    {"<graph format='2'/>", "format '2'|reads 1"},
    {"<graph extends='bad.xml'/>", "would contain itself"},
    {"<graph><shaft name='s' file='loop.xml'/></graph>", "loop.xml:1:|based on itself"},
    {"<!DOCTYPE graph [<!ENTITY e SYSTEM 'loop.xml'>]>\n<graph>&e;</graph>", "bad.xml:1:|DOCTYPE"},
    {"<graph><interface name='a'><input name='x' to='b.x'/></interface>\n"
     "<interface name='b'><input name='x' to='a.x'/></interface></graph>",
     "bad.xml:2:|in a circle"},
};

START_TEST(a_file_that_is_not_a_graph_is_refused)
{
    add_file("loop.xml", "<shaft file='loop.xml'/>");
    add_file("bad.xml", BAD_FILES[_i][0]);
    ck_assert_int_eq(try_file("bad.xml"), DG_BAD_INPUT);
    assert_errors(BAD_FILES[_i][1]);
}

START_TEST(a_graph_that_explodes_in_size_is_refused)
{
    add_graph("level12.xml", "<shaft name='s' inertia='1'/>");
    for (int level = 0; level < 12; level++) {
        const char *body = "";
        for (int i = 0; i < 10; i++)
            body = text("%s<assembly name='a%d' file='level%d.xml'/>", body, i, level + 1);
        add_graph(text("level%d.xml", level), body);
    }
    ck_assert_int_eq(try_file("level0.xml"), DG_BAD_INPUT);
    assert_errors("more than 10000 components");
}

SUITE(mistakes)
{
    ADD_LOOP(tests, a_mistake_gives_one_error_with_its_line_and_cause, MISTAKES);
    tcase_add_test(tests, every_mistake_is_reported_at_once_in_order_of_lines);
    tcase_add_test(tests, a_mistake_in_a_shared_part_is_reported_once_in_that_file);
    ADD_LOOP(tests, a_file_that_is_not_a_graph_is_refused, BAD_FILES);
    tcase_add_test(tests, a_graph_that_explodes_in_size_is_refused);
}
