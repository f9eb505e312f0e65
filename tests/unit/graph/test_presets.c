/* Presets: who can choose them, what beats them, and what the 8x8's do. */
#include "rig.h"

static void add_bench(void)
{
    add_graph("bench.xml",
              "<shaft name='a' inertia='1'/><shaft name='b' inertia='1'/>\n"
              "<preset name='laden' doc='Full'><set field='*.inertia' value='5'/>"
              "<set field='b.inertia' value='6'/></preset>\n"
              "<preset name='light'><set field='a.inertia' value='500 g*m^2'/></preset>");
}

static void assert_inertias(const char *prefix, double a, double b)
{
    ck_assert_double_eq(get(text("%sa.inertia", prefix)), a);
    ck_assert_double_eq(get(text("%sb.inertia", prefix)), b);
}

static const struct {
    const char *text;
    double a, b;
} TUNINGS[] = {{"preset: laden", 5, 6},
               {"preset: none", 1, 1},
               {"preset: [laden, light]", 0.5, 6},
               {"preset: light laden", 5, 6},
               {"'*a.inertia': 2\npreset: laden", 2, 6}},
  EXTENSIONS[] = {
      {"preset='laden'>", 5, 6},
      {"preset='laden'><set field='*a.inertia' value='2'/>", 2, 6},
      {"preset='laden'><remove name='a'/><shaft name='a' inertia='3'/>", 3, 6},
      {"><preset name='laden'><set field='a.inertia' value='8'/></preset>", 8, 6},
      {"><remove name='laden'/><preset name='laden'><set field='a.inertia' value='8'/></preset>", 8,
       1},
      {"><remove name='laden'/><preset name='laden'><set field='preset' value='light'/></preset>",
       0.5, 1},
      {"><connections name='c'><connect from='b.inertia' to='a.inertia'/></connections>", 1, 6},
};

START_TEST(it_lies_beneath_the_rest_of_its_tuning)
{
    add_bench();
    load_file("bench.xml");
    assert_ok(dg_vehicle_set_tuning(rig.vehicle, TUNINGS[_i].text, rig.errors));
    assert_inertias("", TUNINGS[_i].a, TUNINGS[_i].b);
}

START_TEST(an_extension_chooses_adds_to_and_removes_them)
{
    add_bench();
    add_file("e.xml", text("<graph extends='bench.xml' %s</graph>", EXTENSIONS[_i].text));
    load_file("e.xml");
    if (*EXTENSIONS[_i].text == '>')
        assert_ok(dg_vehicle_set_preset(rig.vehicle, "laden", rig.errors));
    assert_inertias("", EXTENSIONS[_i].a, EXTENSIONS[_i].b);
    ck_assert_ptr_null(dg_model_preset(rig.model, 2));
}

START_TEST(a_value_lapses_if_what_took_its_components_place_has_no_use_for_it)
{
    add_bench();
    add_file("a.lua", "parameter('inertia', {max = 2, default = 1})");
    add_file("e.xml", "<graph extends='bench.xml'><remove name='a'/>"
                      "<script name='a' file='a.lua'/></graph>");
    load_file("e.xml");
    assert_ok(dg_vehicle_set_preset(rig.vehicle, "laden light", rig.errors));
    assert_inertias("", 1, 6);
}

START_TEST(each_instance_of_an_assembly_has_its_own)
{
    add_bench();
    load("<assembly name='x' file='bench.xml' preset='laden'><set field='a.inertia' value='2'/>"
         "</assembly><assembly name='y' file='bench.xml'/>");
    assert_inertias("x.", 2, 6);
    assert_inertias("y.", 1, 1);
    assert_ok(dg_vehicle_set_preset(rig.vehicle, "y.light", rig.errors));
    assert_inertias("y.", 0.5, 1);
    const dg_preset_info *info = dg_model_preset(rig.model, 2);
    ck_assert_str_eq(text("%s %s %d %zu", info->name, info->doc, info->line, info->field_count),
                     "y.laden Full 3 2");
}

static const char *const MISTAKES[][2] = {
    {"<preset name='p'><set field='s.inertai' value='2'/></preset>", "did you mean 'inertia'"},
    {"<preset name='p'><set field='s.inertia' value='-2'/></preset>", "out of range"},
    {"<preset name='p'><set field='s.inertia'/></preset>", "needs the attribute 'value'"},
    {"<preset name='p'><shaft name='t'/></preset>", "does not belong"},
    {"<preset/>", "needs the attribute 'name'"},
    {"<preset name='none'/>", "cannot name one"},
    {"<preset name='p'/><preset name='p'/>", "given twice"},
    {"<preset name='p'/><preset name='q'><set field='preset' value='p'/></preset>", "graph's own"},
    {"<assembly name='x' file='bench.xml' preset='loden'/>", "did you mean 'laden'"},
    {"<set field='preset' value='s.p'/>", "no preset 's.p'"},
    {"<preset name='p'><set field='s.inertia' value='2'/></preset><shaft name='t' inertia='1'/>"
     "<connections name='c'><connect from='t.inertia' to='s.inertia'/></connections>",
     "would overwrite it"},
};

START_TEST(a_mistake_in_one_is_found_before_it_is_chosen)
{
    add_bench();
    add_file("s.xml", "<shaft inertia='1'/>");
    ck_assert_int_eq(try_graph(text("<shaft name='s' file='s.xml'/>\n%s", MISTAKES[_i][0])),
                     DG_BAD_INPUT);
    assert_errors(text(":3: |%s", MISTAKES[_i][1]));
}

START_TEST(a_tuning_can_be_saved_to_follow_one)
{
    char saved[100];
    add_bench();
    load_file("bench.xml");
    assert_ok(dg_vehicle_set_tuning(rig.vehicle, "{preset: laden, a.inertia: 1}", rig.errors));
    assert_ok(
        dg_vehicle_get_tuning_after(rig.vehicle, "laden", saved, sizeof saved, NULL, rig.errors));
    ck_assert_str_eq(saved, "a.inertia: 1  # kg*m^2\n");
    ck_assert_int_eq(dg_vehicle_get_tuning_after(rig.vehicle, "x", NULL, 0, NULL, NULL),
                     DG_BAD_INPUT);
}

static void drive_8x8(const char *preset, const char *road, double seconds)
{
    load_file("awd_8x8");
    assert_ok(dg_vehicle_set_preset(rig.vehicle, preset, rig.errors));
    use_road(road);
    start(0, 0);
    set("vehicle_control.gear_selection", 9);
    set("vehicle_control.throttle", 1);
    run(seconds);
}

static double weight(void)
{
    static const char *const wheels[] = {"fl", "fr", "fml", "fmr", "rml", "rmr", "rl", "rr"};
    double sum = 0;
    for (size_t i = 0; i < DG_COUNT(wheels); i++)
        sum += get(text("wheel_%s.load", wheels[i]));
    return sum;
}

START_TEST(the_8x8s_do_what_their_names_say)
{
    drive_8x8("none", "{}", 0);
    const double empty = weight(), pitch = get("chassis.pitch"), height = get("chassis.z");
    drive_8x8("laden", "{}", 0);
    assert_close(weight() - empty, 2000 * G, 1e-3);
    assert_near(get("chassis.pitch"), pitch, 0.005);
    assert_near(get("chassis.z"), height, 0.01);

    drive_8x8("none", "{}", 8);
    const double distance = get("chassis.x");
    drive_8x8("sport", "{}", 8);
    ck_assert_double_gt(get("chassis.x"), 1.08 * distance);

    drive_8x8("none", "{material: sand}", 8);
    const double crawl = get("chassis.x"), sinkage = get("wheel_fl.sinkage");
    drive_8x8("sand", "{material: sand}", 8);
    ck_assert_double_gt(get("chassis.x"), 1.15 * crawl);
    ck_assert_double_lt(get("wheel_fl.sinkage"), 0.9 * sinkage);
}

SUITE(presets)
{
    ADD_LOOP(tests, it_lies_beneath_the_rest_of_its_tuning, TUNINGS);
    ADD_LOOP(tests, an_extension_chooses_adds_to_and_removes_them, EXTENSIONS);
    tcase_add_test(tests, a_value_lapses_if_what_took_its_components_place_has_no_use_for_it);
    tcase_add_test(tests, each_instance_of_an_assembly_has_its_own);
    ADD_LOOP(tests, a_mistake_in_one_is_found_before_it_is_chosen, MISTAKES);
    tcase_add_test(tests, a_tuning_can_be_saved_to_follow_one);
    tcase_add_test(tests, the_8x8s_do_what_their_names_say);
}
