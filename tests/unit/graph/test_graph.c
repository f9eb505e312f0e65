/* The graph language: part files, assemblies, extends, interfaces, layers of values and wires. */
#include "rig.h"

#define SHAFTS "<shaft name='a' inertia='1'/><shaft name='b' inertia='2'/>"

static void add_stage(void)
{
    add_graph("stage.xml", text("<gear name='gear' ratio='1'/><shaft name='mass' inertia='5'/>%s"
                                "<interface name='io'><port name='shaft' to='gear.input'/>"
                                "<parameter name='ratio' to='gear.ratio' value='2'/></interface>",
                                links("gear.output mass.shaft")));
}

static void load_extension(const char *base, const char *body)
{
    add_file("more.xml", text("<graph extends='%s'>\n%s</graph>", base, body));
    load_file("more.xml");
}

static void add_relay(void)
{
    add_file("relay.lua",
             "input('x') output('y') function pre_step(self) self.outputs.y = self.inputs.x end");
}

/* Each layer in turn, from the weakest: with the later ones left out, it has the last word. */
START_TEST(values_resolve_from_the_innermost_graph_outwards)
{
    const char *const layers[] = {"inertia='1'",
                                  "inertia='2'",
                                  "inertia='3'",
                                  "value='4'",
                                  "<set field='s.inertia' value='5'/>",
                                  "value='6'",
                                  "<set field='s.inertia' value='7'/>"};
    const char *used[DG_COUNT(layers)];
    for (int i = 0; i < (int)DG_COUNT(layers); i++)
        used[i] = i <= _i ? layers[i] : "";
    add_file("parts/base.xml", text("<shaft %s/>", used[0]));
    add_file("parts/part.xml", text("<shaft file='base.xml' %s/>", used[1]));
    add_graph("inner.xml",
              text("%s<interface name='io'><parameter name='j' to='s.inertia' %s/></interface>"
                   "<shaft name='s' file='parts/part.xml' %s/>",
                   used[4], used[3], used[2]));
    load(text("<assembly name='in' file='inner.xml'>%s</assembly>"
              "<interface name='top'><parameter name='j' to='in.io.j' %s/></interface>",
              used[6], used[5]));
    ck_assert_double_eq(get("in.s.inertia"), _i + 1);
}

START_TEST(a_literal_path_beats_patterns_in_any_order)
{
    load(SHAFTS "<set field='*.inertia' value='7'/><set field='a.inertia' value='3'/><set "
                "field='a*.inertia' value='8'/>");
    ck_assert_double_eq(get("a.inertia"), 3);
    ck_assert_double_eq(get("b.inertia"), 7);
}

START_TEST(assemblies_nest_and_each_has_its_own_values)
{
    add_stage();
    add_graph("pair.xml",
              "<folder name='for people'><assembly name='one' file='stage.xml'/></folder>"
              "<assembly name='two' file='stage.xml'><set field='io.ratio' value='4'/></assembly>");
    load(text("<assembly name='p' file='pair.xml'/><dynamometer name='d' speed='8'/>%s",
              links("d.shaft p.*.io.shaft")));
    step();
    assert_close(get("p.one.mass.speed"), 4, 1e-9);
    assert_close(get("p.two.mass.speed"), 2, 1e-9);
}

START_TEST(an_assembly_s_transform_places_its_wheels)
{
    add_graph("corner.xml", "<wheel name='w' file='pickup_wheel.xml' transform='0 1 0'/>");
    add_graph("side.xml", "<assembly name='c' file='corner.xml' transform='1 0 0, 0 0 90 deg'/>");
    load(text("<chassis name='chassis' mass='1' inertia='1 1 1'/>"
              "<assembly name='s' file='side.xml' transform='2 3 0'/>%s",
              links("chassis.body **.mount")));
    const dg_placement level = {.size = sizeof level, .unsettled = true};
    assert_ok(dg_vehicle_start(rig.vehicle, &level, rig.errors));
    assert_near(get("s.c.w.x"), 2, 1e-12);
    assert_near(get("s.c.w.y"), 3, 1e-12);
    assert_near(get("s.c.w.z"), 0.375, 1e-12);
}

START_TEST(patterns_are_sorted_and_never_match_an_interface_s_name)
{
    const dg_field *found[4];
    size_t count;
    add_stage();
    load("<assembly name='z' file='stage.xml'/><assembly name='y' file='stage.xml'/>");
    assert_ok(dg_model_match(rig.model, "**.ratio", found, 4, &count, rig.errors));
    ck_assert_uint_eq(count, 2);
    ck_assert_str_eq(dg_field_describe(found[0])->path, "y.gear.ratio");
    assert_ok(dg_model_match(rig.model, "*.io.*", found, 4, &count, rig.errors));
    ck_assert_uint_eq(count, 4);
    ck_assert_str_eq(dg_field_describe(found[3])->path, "z.io.shaft");
}

START_TEST(an_interface_writes_all_its_targets_in_their_own_units)
{
    add_file("s.lua", "input('rpm', { unit = 'rpm', max = 3000 })");
    load("<interface name='outer'><input name='w' to='inner.w' min='-60 rpm'/></interface>"
         "<interface name='inner'><input name='w' to='d.speed s.rpm'/></interface>"
         "<dynamometer name='d'/><script name='s' file='s.lua'/>");
    const dg_field_info *info = dg_field_describe(field("outer.w"));
    ck_assert_str_eq(info->unit, "rad/s");
    assert_close(info->min, -2 * DG_PI, 1e-14);
    assert_close(info->max, 100 * DG_PI, 1e-14);
    set("outer.w", DG_PI);
    assert_close(get("s.rpm"), 30, 1e-14);
    assert_close(get("d.speed"), DG_PI, 1e-14);
    ck_assert_int_eq(try_set("outer.w", "3001 rpm"), DG_BAD_INPUT);
    assert_close(get("d.speed"), DG_PI, 1e-14);
}

START_TEST(expose_takes_fields_by_role_and_merges_those_of_one_name)
{
    load(SHAFTS "<interface name='io'><expose from='a b' role='parameter' except='shaft_* "
                "mount_position'/></interface>");
    const dg_group *io = dg_model_interface(rig.model, 0);
    ck_assert_str_eq(dg_field_describe(dg_group_field(io, 0))->name, "inertia");
    ck_assert_ptr_null(dg_group_field(io, 1));
    set("io.inertia", 9);
    ck_assert_double_eq(get("b.inertia"), 9);
}

START_TEST(an_extension_inserts_a_controller_without_copying)
{
    add_file("half.lua", "input('x', { unit = 'kN*m' }) output('y', { unit = 'kN*m' })\n"
                         "function pre_step(self) self.outputs.y = self.inputs.x / 2 end");
    load_extension(
        "awd_4x4.xml",
        "<script name='half' file='half.lua'/><set field='braking_tuning.max_torque' value='3000'/>"
        "<connections name='c'><connect from='brakes.braking_torque_f' to='half.x'/>"
        "<connect from='half.y' to='wheel_fl.braking_torque' replace='true'/></connections>");
    set("vehicle_control.brake_input", 1);
    step();
    assert_close(get("wheel_fl.braking_torque"), 1500, 1e-14);
    assert_close(get("wheel_fr.braking_torque"), 3000, 1e-14);
}

START_TEST(an_extension_inserts_a_gear_between_two_shafts)
{
    add_graph("base.xml",
              text(SHAFTS "<dynamometer name='d' speed='6'/>%s", links("d.shaft a.shaft b.shaft")));
    load_extension(
        "base.xml",
        "<gear name='g' ratio='3'/><connections name='c'><connect from='d.shaft' to='g.input'/>"
        "<connect from='g.output' to='b.shaft' replace='true'/></connections>");
    step();
    assert_close(get("a.speed"), 6, 1e-9);
    assert_close(get("b.speed"), 2, 1e-9);
}

START_TEST(removing_takes_a_component_s_wires_and_aliases_with_it)
{
    const dg_field *gone;
    load_extension("awd_4x4.xml",
                   "<remove name='brakes'/><remove name='steering_connections'/>"
                   "<remove name='vehicle_control.park'/><remove name='engine_tuning'/>");
    set("wheel_fl.braking_torque", 5);
    set("wheel_fl.steering_angle", 0.1);
    set("vehicle_control.throttle", 1);
    ck_assert_int_eq(dg_model_find(rig.model, "vehicle_control.brake_input", &gone, NULL),
                     DG_BAD_INPUT);
    ck_assert_int_eq(dg_model_find(rig.model, "vehicle_control.park", &gone, NULL), DG_BAD_INPUT);
    ck_assert_int_eq(dg_model_find(rig.model, "engine_tuning.torque_scale", &gone, NULL),
                     DG_BAD_INPUT);
}

static const struct {
    const char *base, *change, *hidden;
} HIDINGS[] = {
    {"awd_8x8.xml", "<remove name='differentials_tuning'/><remove name='component_configuration'/>",
     "differentials_tuning.gear_ratio"},
    {"awd_8x8.xml", "<remove name='braking_tuning.max_torque'/>", "braking_tuning.max_torque"},
    {"awd_8x8.xml",
     "<interface name='braking_tuning'><parameter name='max_torque' to='brakes.max_torque' "
     "min='1' replace='true'/></interface>",
     NULL},
    /* Its base sets a value through the interface. */
    {"manual_4x4.xml", "<remove name='differentials_tuning'/>", "differentials_tuning.gear_ratio"},
    {"manual_4x4.xml",
     "<remove name='differentials_tuning'/><interface name='differentials_tuning'><output "
     "name='slip' from='diff_axle_r.slip_speed'/></interface>",
     "differentials_tuning.gear_ratio"},
    /* Its base connects through them, and exposes them. */
    {"awd_6x6.xml", "<remove name='front.ports'/><remove name='rear.tuning'/>",
     "rear.tuning.track"},
    {"awd_6x6.xml",
     "<remove name='front.tuning'/><remove name='middle.tuning'/><remove name='rear.tuning'/>",
     "axle_tuning.track"},
};

static dg_vec end_of_a_drive(void)
{
    set("vehicle_control.gear_selection", 1);
    set("vehicle_control.throttle", 1);
    set("vehicle_control.steering_input", 0.2);
    start(3, 0);
    run(1);
    set("vehicle_control.brake_input", 0.2);
    run(1);
    return (dg_vec){get("chassis.x"), get("chassis.y"), get("chassis.z")};
}

START_TEST(hiding_an_interface_leaves_the_vehicle_as_it_was)
{
    const dg_field *gone;
    load_file(HIDINGS[_i].base);
    const dg_vec wanted = end_of_a_drive();
    load_extension(HIDINGS[_i].base, HIDINGS[_i].change);
    ck_assert_double_eq(dg_length(dg_sub(end_of_a_drive(), wanted)), 0);
    if (HIDINGS[_i].hidden)
        ck_assert_int_eq(dg_model_find(rig.model, HIDINGS[_i].hidden, &gone, NULL), DG_BAD_INPUT);
}

START_TEST(what_passed_through_a_hidden_interface_gives_way)
{
    load_extension("awd_6x6.xml",
                   text("<remove name='front.ports'/><set field='front.wheel_l.braking_torque' "
                        "value='7'/>%s%s%s",
                        body_at("beam", "0 0 0", 50, 5), joint("hinge", "pin", "chassis beam", ""),
                        links("brakes.braking_torque_r front.wheel_r.braking_torque;"
                              "beam.body front.wheel_l.mount")));
    set("vehicle_control.brake_input", 1);
    step();
    ck_assert_double_eq(get("front.wheel_l.braking_torque"), 7);
    ck_assert_double_eq(get("front.wheel_r.braking_torque"), get("brakes.braking_torque_r"));
}

static const struct {
    const char *front, *mount, *wires;
} AXLES[] = {
    {"transform='2 0 0'/>", "chassis", "front.wheel_*.transform"},
    {"transform='2 0 0'/>", "chassis", "front.wheel_*.rest_transform"},
    {"transform='2 0 0'/>", "chassis", "front.positioner.left front.positioner.right"},
    {"transform='0.5 0 0'/><body name='beam' position='1.5 0 0' mass='50' inertia='5 5 5'/>"
     "<hinge name='pin' axis='1 0 0'/><connections name='pinned'><connect from='chassis.body' "
     "to='pin.parent'/><connect from='beam.body' to='pin.child'/></connections>",
     "beam", "front.wheel_*.transform"},
};

/* The axles are 4 m apart, and the rear one is turned right round. */
START_TEST(a_script_sees_wheels_in_one_frame)
{
    load(
        text("<chassis name='chassis' mass='4000' inertia='2000 7000 8000'/>"
             "<assembly name='front' file='driven_axle.xml' %s"
             "<assembly name='rear' file='driven_axle.xml' transform='-1 0 0 m, 0 0 180 deg'>"
             "<set field='tuning.position' value='1'/></assembly>"
             "<script name='s' file='ackermann.lua' max_steering_angle='0.2' steering_input='1'/>"
             "<connections name='seen'><connect from='%s' to='s.steered'/></connections>%s",
             AXLES[_i].front, AXLES[_i].wires,
             links(text("%s.body front.ports.mount; chassis.body rear.ports.mount;"
                        "rear.wheel_*.transform s.unsteered; s.angles front.wheel_*.steering_angle",
                        AXLES[_i].mount))));
    step();
    assert_close(get("front.wheel_l.steering_angle"), atan(4 / (4 / tan(0.2) - 1.05)), 1e-12);
    assert_close(get("front.wheel_r.steering_angle"), atan(4 / (4 / tan(0.2) + 1.05)), 1e-12);
}

START_TEST(steering_is_about_the_centre_line_wherever_the_origin_is)
{
    load(text(
        "<chassis name='c' mass='4000' inertia='2000 7000 8000' center_of_mass='2 1 0'/>"
        "<assembly name='f' file='driven_axle.xml' transform='4 1 0'/>"
        "<assembly name='r' file='driven_axle.xml' transform='0 1 0'/>"
        "<script name='s' file='ackermann.lua' max_steering_angle='0.5' steering_input='1'/>%s",
        links("c.body *.ports.mount; f.*.transform s.steered; r.*.transform s.unsteered;"
              "s.angles f.*.steering_angle")));
    step();
    assert_close(get("f.wheel_l.steering_angle"), atan(4 / (4 / tan(0.5) - 1.05)), 1e-12);
}

START_TEST(steering_about_no_centre_is_refused)
{
    load("<chassis name='c' mass='2000' inertia='900 900 900'/>"
         "<assembly name='a' file='driven_axle.xml'/><script name='s' file='ackermann.lua'/>"
         "<connections name='k'><connect from='c.body' to='a.ports.mount'/>"
         "<connect from='a.*.transform' to='s.steered'/>"
         "<connect from='s.angles' to='a.*.steering_angle'/></connections>");
    step();
    set("s.steering_input", 0.1);
    ck_assert_int_ne(dg_vehicle_step(rig.vehicle, 0.01, rig.errors), DG_OK);
    assert_errors("one axle|unsteered");
}

START_TEST(folders_and_assemblies_can_be_removed_whole)
{
    add_stage();
    add_graph(
        "base.xml",
        text(SHAFTS
             "<folder name='extra'><assembly name='s' file='stage.xml'/><shaft name='c' "
             "inertia='1'/>"
             "</folder><assembly name='t' file='stage.xml'/><set field='s.io.ratio' value='3'/>%s",
             links("a.shaft s.io.shaft c.shaft; b.shaft t.io.shaft")));
    load_extension("base.xml", "<remove name='extra'/><remove name='t.gear'/>");
    ck_assert_str_eq(dg_group_describe(dg_model_component(rig.model, 2))->path, "t.mass");
    ck_assert_ptr_null(dg_model_component(rig.model, 3));
}

START_TEST(a_replacement_takes_over_the_old_one_s_connections)
{
    load_extension("awd_4x4.xml",
                   "<engine name='engine' file='diesel_205kw.xml'/><remove name='engine'/>");
    set("vehicle_control.gear_selection", 1);
    set("vehicle_control.throttle", 1);
    run(2);
    ck_assert_double_eq(get("engine_tuning.shaft_inertia"), 1.6);
    ck_assert_double_gt(get("vehicle_control.speed"), 1);
}

START_TEST(an_extension_adds_to_an_interface_but_not_to_its_base_s_patterns)
{
    add_graph("base.xml", SHAFTS "<interface name='io'><parameter name='all' to='*.inertia'/>"
                                 "<parameter name='one' to='a.inertia'/></interface>");
    load_extension("base.xml", "<shaft name='c' inertia='3'/><interface name='io'>"
                               "<parameter name='one' to='c.inertia' replace='true'/><output "
                               "name='w' from='c.speed'/></interface>");
    set("io.all", 8);
    ck_assert_double_eq(get("io.one"), 3);
    ck_assert_double_eq(get("io.w"), 0);
}

static const struct {
    const char *how;
    double result;
} COMBINATIONS[] = {{"sum", 8}, {"min", 3}, {"max", 5}};

START_TEST(wires_to_one_target_combine)
{
    add_relay();
    load(text("<script name='p' file='relay.lua' x='3'/><script name='q' file='relay.lua' x='5'/>"
              "<script name='end' file='relay.lua'/><connections name='c'>"
              "<connect from='p.y' to='end.x' combine='%s'/><connect from='q.y' to='end.x' "
              "combine='%s'/></connections>",
              COMBINATIONS[_i].how, COMBINATIONS[_i].how));
    step();
    ck_assert_double_eq(get("end.y"), COMBINATIONS[_i].result);
}

START_TEST(a_delayed_wire_carries_the_previous_step_s_value)
{
    add_relay();
    load("<script name='p' file='relay.lua'/><script name='q' file='relay.lua'/><script name='r' "
         "file='relay.lua'/>"
         "<connections name='c'><connect from='p.y' to='q.x' delay='true'/><connect from='p.x' "
         "to='r.x' delay='true'/></connections>");
    start(0, 0);
    for (int i = 1; i <= 3; i++) {
        set("p.x", i);
        step();
        ck_assert_double_eq(get("q.y"), i - 1);
        ck_assert_double_eq(get("r.y"), i - 1);
    }
}

START_TEST(a_wire_overrides_an_inner_value_and_saturates_an_input)
{
    add_relay();
    add_graph("inner.xml", "<engine name='e' file='diesel_133kw.xml' throttle='0.2'/>");
    load(text("<assembly name='in' file='inner.xml'/><script name='r' file='relay.lua' x='7'/>%s",
              links("r.y in.e.throttle")));
    step();
    ck_assert_double_eq(get("in.e.throttle"), 1);
    ck_assert_uint_eq(dg_vehicle_statistics(rig.vehicle)->saturations, 1);
    ck_assert_int_eq(try_set("in.e.throttle", "0"), DG_BAD_INPUT);
    assert_errors("written by a wire");
}

START_TEST(a_wire_retunes_a_parameter_and_is_refused_out_of_range)
{
    add_relay();
    load(text("<script name='r' file='relay.lua' x='4'/><differential name='d' kind='locked'/>"
              "<dynamometer name='dyno' speed='8'/>" SHAFTS "\n%s",
              links("r.y d.ratio; dyno.shaft d.input; d.output_a a.shaft; d.output_b b.shaft")));
    run(0.1);
    assert_close(get("a.speed"), 2, 1e-9);
    set("r.x", -1);
    ck_assert_int_eq(dg_vehicle_step(rig.vehicle, 0.01, rig.errors), DG_FAILED);
    assert_errors("graph.xml:3:|d.ratio|out of range");
}

START_TEST(a_wire_converts_a_table_s_units)
{
    add_file("s.lua", "parameter('t', { type = 'table', unit = 'rev/s, kN*m', default = { { 10, 1 "
                      "}, { 50, 2 } } })");
    load(text("<script name='s' file='s.lua'/><engine name='e' inertia='1' idle_rpm='1'/>%s",
              links("s.t e.torque_table")));
    step();
    double numbers[4];
    assert_ok(dg_get_numbers(rig.vehicle, field("e.torque_table"), numbers, 4, NULL));
    assert_close(numbers[2], 3000, 1e-14);
    assert_close(numbers[3], 2000, 1e-14);
}

SUITE(graph)
{
    tcase_add_loop_test(tests, values_resolve_from_the_innermost_graph_outwards, 0, 7);
    tcase_add_test(tests, a_literal_path_beats_patterns_in_any_order);
    tcase_add_test(tests, assemblies_nest_and_each_has_its_own_values);
    tcase_add_test(tests, an_assembly_s_transform_places_its_wheels);
    tcase_add_test(tests, patterns_are_sorted_and_never_match_an_interface_s_name);
    tcase_add_test(tests, an_interface_writes_all_its_targets_in_their_own_units);
    tcase_add_test(tests, expose_takes_fields_by_role_and_merges_those_of_one_name);
    tcase_add_test(tests, an_extension_inserts_a_controller_without_copying);
    tcase_add_test(tests, an_extension_inserts_a_gear_between_two_shafts);
    tcase_add_test(tests, removing_takes_a_component_s_wires_and_aliases_with_it);
    ADD_LOOP(tests, hiding_an_interface_leaves_the_vehicle_as_it_was, HIDINGS);
    tcase_add_test(tests, what_passed_through_a_hidden_interface_gives_way);
    ADD_LOOP(tests, a_script_sees_wheels_in_one_frame, AXLES);
    tcase_add_test(tests, steering_is_about_the_centre_line_wherever_the_origin_is);
    tcase_add_test(tests, steering_about_no_centre_is_refused);
    tcase_add_test(tests, folders_and_assemblies_can_be_removed_whole);
    tcase_add_test(tests, a_replacement_takes_over_the_old_one_s_connections);
    tcase_add_test(tests, an_extension_adds_to_an_interface_but_not_to_its_base_s_patterns);
    ADD_LOOP(tests, wires_to_one_target_combine, COMBINATIONS);
    tcase_add_test(tests, a_delayed_wire_carries_the_previous_step_s_value);
    tcase_add_test(tests, a_wire_overrides_an_inner_value_and_saturates_an_input);
    tcase_add_test(tests, a_wire_retunes_a_parameter_and_is_refused_out_of_range);
    tcase_add_test(tests, a_wire_converts_a_table_s_units);
}
