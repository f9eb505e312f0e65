/* Details are parameters that vehicles share until one writes to them. */
#include "rig.h"

/* A script that steers one wheel by its toe, and watches the other's. */
static void load_toeing(void)
{
    add_file("toeing.lua", "input('wanted') input('fails', { type = 'bool' })\n"
                           "input('seen', { unit = 'rad' }) input('late', { unit = 'rad' })\n"
                           "output('toe', { unit = 'rad' })\n"
                           "function pre_step(self) self.outputs.toe = self.inputs.wanted end\n"
                           "function post_step(self) assert(not self.inputs.fails) end\n");
    add_file("toeing.xml", "<graph name='g' extends='awd_4x4.xml'>"
                           "<script name='s' file='toeing.lua'/><connections name='c'>"
                           "<connect from='s.toe' to='wheel_fl.toe'/>"
                           "<connect from='wheel_fr.toe' to='s.seen'/>"
                           "<connect from='wheel_fr.toe' to='s.late' delay='true'/>"
                           "</connections></graph>");
    load_file("toeing.xml");
    start(0, 0);
}

START_TEST(a_detail_is_written_in_one_lane_of_one_vehicle)
{
    load_file("awd_4x4");
    dg_vehicle *other;
    assert_ok(dg_vehicle_create(rig.model, &other, rig.errors));
    set("wheel_fl.toe", 0.01);
    set_text("engine.mount_position", "1 2 3");
    step();
    ck_assert_double_eq(get("wheel_fl.road_wheel_angle"), -0.01);
    ck_assert_double_eq(get("wheel_fr.road_wheel_angle"), 0);
    ck_assert_str_eq(get_text("engine.mount_position"), "1 2 3");
    ck_assert_str_eq(get_text("engine.shaft_axis"), "1 0 0");
    double toe;
    assert_ok(dg_get(other, field("wheel_fl.toe"), &toe));
    ck_assert_double_eq(toe, 0);
    dg_vehicle_destroy(other);
}

START_TEST(wires_carry_details_both_ways_in_bounded_memory)
{
    load_toeing();
    const size_t before = dg_vehicle_statistics(rig.vehicle)->memory;
    for (int i = 1; i <= 200; i++) {
        set("s.wanted", 1e-4 * i);
        set("wheel_fr.toe", 2e-4 * i);
        step();
        ck_assert_double_eq(get("wheel_fl.road_wheel_angle"), -1e-4 * i);
        ck_assert_double_eq(get("s.seen"), 2e-4 * i);
        ck_assert_double_eq(get("s.late"), 2e-4 * (i - 1));
    }
    ck_assert_uint_lt(dg_vehicle_statistics(rig.vehicle)->memory, before + 4000);
}

START_TEST(a_failed_step_and_a_reset_take_back_a_wired_detail)
{
    load_toeing();
    set("wheel_fr.toe", 0.03);
    set("s.wanted", 0.01);
    step();
    set("s.wanted", 0.02);
    set("s.fails", true);
    ck_assert_int_eq(dg_vehicle_step(rig.vehicle, 0.01, NULL), DG_FAILED);
    ck_assert_double_eq(get("wheel_fl.toe"), 0.01);
    assert_ok(dg_vehicle_reset(rig.vehicle));
    ck_assert_double_eq(get("wheel_fl.toe"), 0);
    ck_assert_double_eq(get("wheel_fr.toe"), 0.03);
}

/* From memory, and then from a file's bytes into another model. */
START_TEST(a_snapshot_keeps_details_and_what_delays_them)
{
    load_toeing();
    set("wheel_fr.toe", 0.01);
    step();
    set("wheel_fr.toe", 0.02);
    dg_snapshot *saved, *decoded;
    const void *bytes;
    size_t size;
    assert_ok(dg_snapshot_create(&saved, rig.errors) || dg_snapshot_create(&decoded, rig.errors));
    assert_ok(dg_vehicle_save(rig.vehicle, saved, rig.errors));
    assert_ok(dg_snapshot_encode(saved, &bytes, &size, rig.errors));
    assert_ok(dg_snapshot_decode(decoded, bytes, size, rig.errors));
    set("wheel_fr.toe", 0.03);
    step();
    if (_i)
        load_file("toeing.xml");
    assert_ok(dg_vehicle_restore(rig.vehicle, _i ? decoded : saved, rig.errors));
    step();
    ck_assert_double_eq(get("s.seen"), 0.02);
    ck_assert_double_eq(get("s.late"), 0.01);
    dg_snapshot_destroy(saved);
    dg_snapshot_destroy(decoded);
}

START_TEST(the_8x8_takes_under_40_kB)
{
    load_file("awd_8x8");
    set("vehicle_control.gear_selection", 5);
    set("vehicle_control.throttle", 1);
    set("vehicle_control.steering_input", 0.3);
    run(3);
    ck_assert_uint_le(dg_vehicle_statistics(rig.vehicle)->memory, 40000);
}

SUITE(details)
{
    tcase_add_test(tests, a_detail_is_written_in_one_lane_of_one_vehicle);
    tcase_add_test(tests, wires_carry_details_both_ways_in_bounded_memory);
    tcase_add_test(tests, a_failed_step_and_a_reset_take_back_a_wired_detail);
    tcase_add_loop_test(tests, a_snapshot_keeps_details_and_what_delays_them, 0, 2);
    tcase_add_test(tests, the_8x8_takes_under_40_kB);
}
