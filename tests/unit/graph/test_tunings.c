/* Saving a tuning: what is in it, under which names, and that it loads back. */
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "rig.h"

static const char *saved(void)
{
    size_t length;
    assert_ok(dg_vehicle_get_tuning(rig.vehicle, NULL, 0, &length, rig.errors));
    char *yaml = DG_NEW(test_pool(), char, length + 1);
    assert_ok(dg_vehicle_get_tuning(rig.vehicle, yaml, length + 1, NULL, rig.errors));
    return yaml;
}

static void replace_vehicle(void)
{
    dg_vehicle_destroy(rig.vehicle);
    assert_ok(dg_vehicle_create(rig.model, &rig.vehicle, rig.errors));
}

static void load_bench(void)
{
    load("<shaft name='a' inertia='1'/><shaft name='b' inertia='1'/><shaft name='c' inertia='1'/>"
         "<torque_source name='t'/><interface name='tuning'>"
         "<parameter name='both' to='a.inertia b.inertia' max='5'/>"
         "<parameter name='first' to='a.inertia' max='7'/>"
         "<parameter name='push' to='t.torque'/></interface>"
         "<interface name='control'><input name='mass' to='c.shaft_mass'/></interface>"
         "<connections name='c_t'><connect from='t.shaft' to='c.shaft'/></connections>");
}

START_TEST(driving_changes_nothing_and_nor_does_a_value_put_back)
{
    load_file("awd_8x8");
    const double mass = get("chassis.mass");
    set("vehicle_control.gear_selection", 9);
    set("vehicle_control.throttle", 1);
    set("chassis.mass", mass + 1);
    run(1);
    set("chassis.mass", mass);
    ck_assert_str_eq(saved(), "{}\n");
    assert_ok(dg_vehicle_set_tuning(rig.vehicle, saved(), rig.errors));
}

static const char *const NAMES[][2] = {
    {"tuning.both: 2", "tuning.both: 2  # kg*m^2\n"},
    {"tuning.first: 2", "tuning.first: 2  # kg*m^2\n"},
    {"b.inertia: 2", "b.inertia: 2  # kg*m^2\n"},
    {"'*.inertia': 6",
     "b.inertia: 6  # kg*m^2\nc.inertia: 6  # kg*m^2\ntuning.first: 6  # kg*m^2\n"},
    {"t.torque: 1 kN*m", "tuning.push: 1000  # N*m\n"},
    {"c.shaft_mass: 4", "{}\n"},
    {"c.shaft_axis: 0 1 0", "c.shaft_axis: [0, 1, 0]\n"},
};

START_TEST(an_interface_names_a_change_where_it_can_hold_it)
{
    load_bench();
    assert_ok(dg_vehicle_set_tuning(rig.vehicle, NAMES[_i][0], rig.errors));
    ck_assert_str_eq(saved(), NAMES[_i][1]);
}

static const char *const KINDS[][2] = {
    {"{default = 1}", "0.30000000000000004"},
    {"{type = 'integer'}", "-3"},
    {"{type = 'bool'}", "true"},
    {"{type = 'enum', choices = {'a', 'b'}}", "b"},
    {"{type = 'vector'}", "1 -2 1e-30"},
    {"{type = 'transform'}", "1 2 3, 0 0 0.5"},
    {"{type = 'list', default = '1 2'}", ""},
    {"{type = 'table'}", "0 1; 2 3"},
    {"{type = 'string'}", "a: \"b\" \\ # caf\xc3\xa9\n"},
};

START_TEST(every_type_loads_back)
{
    add_file("s.lua", text("parameter('p', %s)", KINDS[_i][0]));
    load("<script name='s' file='s.lua'/>");
    set_text("s.p", KINDS[_i][1]);
    const char *value = get_text("s.p"), *yaml = saved();
    replace_vehicle();
    ck_assert_str_ne(get_text("s.p"), value);
    assert_ok(dg_vehicle_set_tuning(rig.vehicle, yaml, rig.errors));
    ck_assert_str_eq(get_text("s.p"), value);
}

START_TEST(an_array_keeps_each_of_its_elements)
{
    add_file("s.lua", "parameter('p', {unit = 'kg', array = true})");
    load(text("<script name='s' file='s.lua'/><shaft name='a' inertia='1'/>"
              "<shaft name='b' inertia='1'/>%s",
              links("s.p *.shaft_mass")));
    assert_ok(dg_set_numbers(rig.vehicle, field("s.p"), (double[]){3, 4}, 2, rig.errors));
    const char *yaml = saved();
    replace_vehicle();
    assert_ok(dg_vehicle_set_tuning(rig.vehicle, yaml, rig.errors));
    step();
    ck_assert(get("a.shaft_mass") == 3 && get("b.shaft_mass") == 4);
    ck_assert_int_eq(try_set("s.p", "1; 2; 3"), DG_BAD_INPUT);
    assert_errors("got 3 values; expected one, or 2");
}

START_TEST(a_running_vehicle_takes_back_its_own_constants_but_no_others)
{
    load_bench();
    set("a.initial_speed", 3);
    step();
    ck_assert_str_eq(saved(), "a.initial_speed: 3  # rad/s\n");
    assert_ok(dg_vehicle_set_tuning(rig.vehicle, saved(), rig.errors));
    ck_assert_int_eq(dg_vehicle_set_tuning(rig.vehicle, "\na.initial_speed: 4", rig.errors),
                     DG_BAD_INPUT);
    assert_errors("tuning:2: a.initial_speed is a constant");
}

START_TEST(a_file_is_replaced_through_its_link_and_keeps_its_mode)
{
    char folder[] = "/tmp/drivegraph-XXXXXX";
    struct stat status;
    ck_assert(mkdtemp(folder) && chdir(folder) == 0);
    load_bench();
    assert_ok(dg_vehicle_save_tuning(rig.vehicle, "real.yaml", rig.errors));
    ck_assert(chmod("real.yaml", 0640) == 0 && symlink("real.yaml", "link.yaml") == 0);
    set("tuning.both", 2);
    assert_ok(dg_vehicle_save_tuning(rig.vehicle, "link.yaml", rig.errors));
    replace_vehicle();
    assert_ok(dg_vehicle_load_tuning(rig.vehicle, "real.yaml", rig.errors));
    ck_assert_double_eq(get("b.inertia"), 2);
    ck_assert(stat("real.yaml", &status) == 0 && (status.st_mode & 0777) == 0640);

    ck_assert_int_eq(dg_vehicle_save_tuning(rig.vehicle, "no/such.yaml", rig.errors), DG_FAILED);
    assert_errors("cannot write 'no/such.yaml': No such file");
    ck_assert(unlink("real.yaml") == 0 && unlink("link.yaml") == 0 && rmdir(folder) == 0);
}

SUITE(tunings)
{
    tcase_add_test(tests, driving_changes_nothing_and_nor_does_a_value_put_back);
    ADD_LOOP(tests, an_interface_names_a_change_where_it_can_hold_it, NAMES);
    ADD_LOOP(tests, every_type_loads_back, KINDS);
    tcase_add_test(tests, an_array_keeps_each_of_its_elements);
    tcase_add_test(tests, a_running_vehicle_takes_back_its_own_constants_but_no_others);
    tcase_add_test(tests, a_file_is_replaced_through_its_link_and_keeps_its_mode);
}
