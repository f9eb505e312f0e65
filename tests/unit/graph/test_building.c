/* Graphs built in code. */
#include "rig.h"

static dg_graph *graph;

static void destroy(void *object)
{
    dg_graph_destroy(object);
}

static void begin(const char *name)
{
    assert_ok(dg_graph_create(name, &graph, rig.errors));
    *dg_pool_adopt(test_pool(), destroy) = graph;
}

static dg_node *add(dg_node *parent, const char *tag, const char *name)
{
    dg_node *node;
    assert_ok(dg_graph_add(graph, parent, tag, name, &node, rig.errors));
    return node;
}

static void put(dg_node *node, const char *attribute, const char *value)
{
    assert_ok(dg_graph_set(graph, node, attribute, value, rig.errors));
}

static const char *xml(void)
{
    size_t length;
    assert_ok(dg_graph_get_xml(graph, NULL, 0, &length, rig.errors));
    char *all = DG_NEW(test_pool(), char, length + 1);
    assert_ok(dg_graph_get_xml(graph, all, length + 1, NULL, rig.errors));
    return all;
}

static void compile(void)
{
    assert_ok(dg_graph_compile(graph, rig.context, NULL, &rig.model, rig.errors));
    assert_ok(dg_vehicle_create(rig.model, &rig.vehicle, rig.errors));
}

static void build_bench(void)
{
    begin("bench");
    put(add(NULL, "shaft", "s"), "inertia", "2");
    add(NULL, "torque_source", "t");
    assert_ok(dg_graph_connect(graph, "drive", "t.shaft", "s.shaft", NULL, rig.errors));
    put(add(add(NULL, "interface", "control"), "input", "push"), "to", "t.torque");
}

START_TEST(a_built_graph_runs_and_is_written_as_a_person_would)
{
    build_bench();
    dg_node *wire;
    assert_ok(dg_graph_connect(graph, "drive", "s.inertia", "t.shaft_mass", &wire, rig.errors));
    put(wire, "delay", "true");
    put(wire, "from", "s.shaft_mass");
    put(wire, "delay", NULL);
    ck_assert_str_eq(xml(), "<graph name=\"bench\" format=\"1\">\n"
                            "  <shaft name=\"s\" inertia=\"2\"/>\n"
                            "  <torque_source name=\"t\"/>\n"
                            "  <connections name=\"drive\">\n"
                            "    <connect from=\"t.shaft\" to=\"s.shaft\"/>\n"
                            "    <connect from=\"s.shaft_mass\" to=\"t.shaft_mass\"/>\n"
                            "  </connections>\n"
                            "  <interface name=\"control\">\n"
                            "    <input name=\"push\" to=\"t.torque\"/>\n"
                            "  </interface>\n"
                            "</graph>\n");
    compile();
    set("control.push", 6);
    run(1);
    assert_close(get("s.speed"), 3, 1e-13);
}

START_TEST(it_may_extend_a_file_of_its_own_name)
{
    begin("awd_4x4");
    put(NULL, "extends", "awd_4x4.xml");
    dg_node *line = add(NULL, "set", NULL);
    put(line, "field", "engine.torque_table");
    const double rows[] = {800, 0.1 + 0.2, 6000, 200};
    assert_ok(dg_graph_set_numbers(graph, line, "value", DG_TABLE, rows, 4, rig.errors));
    compile();
    ck_assert_str_eq(get_text("engine.torque_table"), "800 0.30000000000000004; 6000 200");
}

START_TEST(any_text_comes_back_and_long_lines_are_broken)
{
    const char *label = "<a href=\"x\">&amp;</a>\t'caf\xc3\xa9'\r\n", *doc = text("%070d", 7);
    build_bench();
    put(NULL, "label", label);
    put(NULL, "doc", doc);
    add_file("saved.xml", xml());
    load_file("saved.xml");
    ck_assert_str_eq(dg_model_describe(rig.model)->label, label);
    ck_assert_ptr_nonnull(strstr(xml(), text("\n       doc=\"%s\">\n", doc)));
}

START_TEST(mistakes_are_on_the_lines_of_its_xml)
{
    build_bench();
    put(add(NULL, "shaft", "other"), "inertai", "1");
    ck_assert_int_eq(dg_graph_compile(graph, rig.context, NULL, &rig.model, rig.errors),
                     DG_BAD_INPUT);
    assert_errors("bench.xml:10: <shaft> has no field 'inertai'; did you mean 'inertia'?");
}

START_TEST(its_files_are_looked_for_beside_where_it_would_be)
{
    begin("bench");
    add_file("parts/flywheel.xml", "<shaft inertia='7'/>");
    put(add(NULL, "shaft", "s"), "file", "flywheel.xml");
    assert_ok(dg_graph_compile(graph, rig.context, "parts/bench.xml", &rig.model, rig.errors));
    ck_assert_str_eq(dg_model_file(rig.model, 0), "parts/bench.xml");
    ck_assert_str_eq(dg_model_file(rig.model, 1), "parts/flywheel.xml");
}

START_TEST(what_xml_cannot_hold_is_refused_and_changes_nothing)
{
    build_bench();
    const char *before = xml();
    const dg_status statuses[] = {
        dg_graph_add(graph, NULL, "two words", NULL, NULL, rig.errors),
        dg_graph_add(graph, NULL, "shaft", "bell\a", NULL, rig.errors),
        dg_graph_set(graph, NULL, "a=b", "1", rig.errors),
        dg_graph_set(graph, NULL, "xmlns", "1", rig.errors),
        dg_graph_set(graph, NULL, "name", "caf\xe9", rig.errors),
        dg_graph_connect(graph, "new", "a", "\xff", NULL, rig.errors),
        dg_graph_set_numbers(graph, NULL, "x", DG_REAL, (double[]){NAN}, 1, rig.errors),
        dg_graph_set_numbers(graph, NULL, "x", DG_TABLE, (double[]){1, 2, 3}, 3, rig.errors),
    };
    for (size_t i = 0; i < DG_COUNT(statuses); i++)
        ck_assert_msg(statuses[i] == DG_BAD_INPUT, "call %zu gave %d", i, statuses[i]);
    assert_errors("'two words' cannot be an element|expected UTF-8|x: got nan");
    ck_assert_str_eq(xml(), before);
}

START_TEST(it_nests_as_deep_as_a_file_may)
{
    build_bench();
    dg_node *folder = NULL;
    for (int depth = 2; depth <= 64; depth++)
        folder = add(folder, "folder", "f");
    ck_assert_int_eq(dg_graph_add(graph, folder, "folder", "f", NULL, rig.errors), DG_BAD_INPUT);
    assert_errors("nested more than 64 deep");
    compile();
}

SUITE(building)
{
    tcase_add_test(tests, a_built_graph_runs_and_is_written_as_a_person_would);
    tcase_add_test(tests, it_may_extend_a_file_of_its_own_name);
    tcase_add_test(tests, any_text_comes_back_and_long_lines_are_broken);
    tcase_add_test(tests, mistakes_are_on_the_lines_of_its_xml);
    tcase_add_test(tests, its_files_are_looked_for_beside_where_it_would_be);
    tcase_add_test(tests, what_xml_cannot_hold_is_refused_and_changes_nothing);
    tcase_add_test(tests, it_nests_as_deep_as_a_file_may);
}
