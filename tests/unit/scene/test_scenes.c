/* Scenes: timelines, events, layers of values, the log, and their mistakes. */
#include "rig.h"

#define BENCH "fleet:\n- id: v\n  blueprint: bench.xml\n"

static dg_status try_scene(const char *content, dg_scene_def def)
{
    add_graph(
        "bench.xml",
        text("<shaft name='s' inertia='2'/><torque_source name='t'/><torque_source name='t2'/>"
             "<engine name='e' file='diesel_133kw.xml'/>%s"
             "<interface name='io'><input name='both' to='t*.torque' max='100'/></interface>",
             links("s.shaft t*.shaft")));
    add_file("scene.yaml", content);
    def.size = sizeof def;
    def.file = "scene.yaml";
    return dg_scene_load(rig.context, &def, &rig.scene, rig.errors);
}

/* The log, with a ';' after each row. */
static const char *run_scene(const char *content, dg_scene_def def)
{
    const char *log = "";
    assert_ok(try_scene(content, def));
    assert_ok(dg_scene_start(rig.scene, rig.errors));
    for (const dg_scene_info *info = dg_scene_describe(rig.scene);;) {
        const double *row = dg_scene_row(rig.scene);
        for (size_t i = 0; info->row_due && i < info->column_count; i++)
            log = text("%s%.6g%s", log, row[i], i + 1 < info->column_count ? " " : ";");
        if (info->finished)
            return log;
        assert_ok(dg_scene_step(rig.scene, rig.errors));
    }
}

/* Rows are at 0, 1, ... 4 s, and each shows the input that acted in the step before it. */
static const char *const RUNS[][3] = {
    {"inputs: {t.torque: 0.004 kN*m}", "s.speed", "0;2;4;6;8;"},
    {"inputs: {t.torque: [[1, 2], [3, 6]]}", "t.torque", "2;2;2;4;6;"},
    {"inputs: {t.torque: [[0, 0], [2, 4], [2000 ms, -1]]}", "t.torque", "0;0;2;-1;-1;"},
    {"inputs: {e.running: [[0, true], [1.5, false], [3, yes]]}", "e.running", "1;1;1;0;1;"},
    {"inputs: {t.torque: 'ramp.csv#1,3'}", "t.torque", "0;0;1000;2000;2000;"},
    {"inputs: {s.inertia: [[2, 2], [2, 1]], t.torque: 2}", "s.speed", "0;1;2;4;6;"},
    {"inputs: {e.torque_table: [[0, '0 0'], [1, [[0, 0.22], [9000, 0.22]]]], e.throttle: 1}",
     "e.torque", "0;0;0.22;0.22;0.22;"},
    {"inputs: {'t*.torque': 5, t2.torque: 1}", "t.torque,t2.torque", "5 1;5 1;5 1;5 1;5 1;"},
    {"inputs: {io.both: [[0, 0], [4, 4]]}\n  events: [{when: time >= 2, set: {t.torque: 9}}]",
     "t*.torque", "0 0;0 0;1 1;9 2;9 3;"},
    {"set: {t.torque: 2}\n  events: [{when: s.speed >= 19 rpm, set: {t.torque: -2}}, {when: "
     "s.speed < 1.5, stop: true}]",
     "s.speed", "0;1;2;1;"},
    {"events: [{when: e.firing, stop: true}]", "e.firing", "1;"},
    {"tuning: tuning.yaml\n  set: {t2: {torque: 7}}\n  events: [{when: time == 0, stop: true}]",
     "t*.torque", "3 7;"},
};

START_TEST(inputs_and_events_act_when_they_should)
{
    add_file("ramp.csv", "time [s],other,torque [kN*m]\n0,9,0\n2,9,2\n");
    add_file("tuning.yaml", "io.both: 3\ne.torque_table: [[0, 1], [1, 2]]\n");
    const char *scene = text("rate: 1\nduration: 4\n" BENCH "  %s\n", RUNS[_i][0]);
    ck_assert_str_eq(run_scene(scene, (dg_scene_def){.log = RUNS[_i][1]}), RUNS[_i][2]);
}

START_TEST(overrides_beat_the_scene_and_its_timelines)
{
    const dg_setting setting = {"t.torque", "4", NULL, 0};
    const dg_scene_def def = {.rate = "0.1 kHz",
                              .duration = "1",
                              .every = "250 ms",
                              .settings = &setting,
                              .setting_count = 1};
    ck_assert_str_eq(run_scene("rate: 7\nlog: [s.speed]\n" BENCH
                               "  inputs: {t.torque: [[0, 0], [1, 50]]}\n",
                               def),
                     "0;0.5;1;1.5;2;");
}

START_TEST(a_fleet_s_columns_carry_ids_and_parts)
{
    static const char *const names[] = {"v/s.speed",
                                        "car/chassis.pose.x",
                                        "car/chassis.pose.y",
                                        "car/chassis.pose.z",
                                        "car/chassis.pose.roll",
                                        "car/chassis.pose.pitch",
                                        "car/chassis.pose.yaw",
                                        "car/steering.angles.1",
                                        "car/steering.angles.2"};
    assert_ok(try_scene("log: [s.speed, chassis.pose, car/steering.angles, s.speed]\n" BENCH
                        "- {id: car, blueprint: vehicle.awd_4x4}\n",
                        (dg_scene_def){0}));
    ck_assert_uint_eq(dg_scene_describe(rig.scene)->column_count, DG_COUNT(names));
    for (size_t i = 0; i < DG_COUNT(names); i++)
        ck_assert_str_eq(dg_scene_column(rig.scene, i)->name, names[i]);
}

START_TEST(the_world_and_the_placement_reach_the_vehicle)
{
    run_scene("duration: 0\ngravity: 1.62\nroad: {grade: 25 %, bank: -5 deg}\n"
              "log: [chassis.x, chassis.y, chassis.yaw, chassis.speed, wheel_fl.contact_normal, "
              "'wheel_*.load']\n"
              "fleet: [{blueprint: awd_4x4.xml, x0: 3, y0: 400 cm, yaw0: 400 deg, vx0: 36 km/h}]\n",
              (dg_scene_def){0});
    const double *row = dg_scene_row(rig.scene);
    assert_near(row[0], 3, 1e-12);
    assert_near(row[1], 4, 1e-12);
    assert_close(row[2], 400 * DG_PI / 180, 1e-12);
    assert_close(row[3], 10, 1e-12);
    assert_close(row[4] / row[6], -0.25, 1e-12);
    assert_close(row[5] / row[6], tan(5 * DG_PI / 180), 1e-12);
    assert_close(row[7] + row[8] + row[9] + row[10], 1950 * 1.62 * row[6], 1e-4);
}

START_TEST(an_unsettled_vehicle_starts_level_at_its_height)
{
    ck_assert_str_eq(run_scene("duration: 0\ngrade: 0.2\nlog: [chassis.z, chassis.pitch, "
                               "wheel_fl.travel, wheel_fl.load]\n"
                               "fleet: [{blueprint: awd_4x4.xml, z0: 5, settle: false}]\n",
                               (dg_scene_def){0}),
                     "5 0 0 0;");
}

/* Each is added on line 4. */
static const char *const MISTAKES[][2] = {
    {"durration: 5", "did you mean 'duration'"},
    {"duration: 5 m", "duration|does not fit"},
    {"rate: 0", "rate|out of range"},
    {"mu: -1", "mu|at least 0"},
    {"version: 2", "version '2'"},
    {"road: {grade: 20}", "grade|out of range"},
    {"road: {grad: 20 %}", "did you mean 'grade'"},
    {"road: flat", "expected a mapping"},
    {"log: [s.sped]", "did you mean 'speed'"},
    {"log: [e.torque_table]", "cannot be logged"},
    {"log: [*.speed]", "quotes around a pattern"},
    {"fleet: []", "given twice"},
    {"\tmu: 1", "not tabs"},
    {"- {id: v, blueprint: bench.xml}", "id 'v' is taken"},
    {"- {blueprint: awd_8x9.xml}", "did you mean 'awd_8x8.xml'"},
    {"- {x0: 1}", "needs a blueprint"},
    {"  vx0: 3", "no chassis"},
    {"  set: {s.inertia: -1}", "s.inertia|out of range"},
    {"  tuning: absent.yaml", "absent.yaml"},
    {"  inputs: {io.both: 101}", "io.both|at most 100"},
    {"  inputs: {s.speed: 1}", "is an output"},
    {"  inputs: {s.initial_speed: 1}", "a constant"},
    {"  inputs: {t.torque: [[2, 0], [1, 0]]}", "times in order"},
    {"  inputs: {t.torque: [1, 2]}", "[time, value]"},
    {"  inputs: {t.torque: 1, io.both: 2}", "both drive t.torque"},
    {"  events: [{when: s.speed = 3}]", "one of < <= =="},
    {"  events: [{when: s.speed > 3 m}]", "does not fit"},
    {"  events: [{stop: true}]", "needs a condition"},
    {"  events: [{when: time > 1, set: {t.torq: 1}}]", "did you mean 'torque'"},
};

START_TEST(a_mistake_in_a_scene_gives_its_line_and_cause)
{
    ck_assert_int_eq(try_scene(text(BENCH "%s\n", MISTAKES[_i][0]), (dg_scene_def){0}),
                     DG_BAD_INPUT);
    ck_assert_msg(error_count() == 1, "%s", dg_errors_text(rig.errors));
    assert_errors(text("scene.yaml:4: |%s", MISTAKES[_i][1]));
}

START_TEST(aliases_cannot_multiply_without_limit)
{
    const char *scene = "a0: &a0 [x, x]\n";
    for (int i = 1; i < 30; i++)
        scene = text("%sa%d: &a%d [*a%d, *a%d, *a%d]\n", scene, i, i, i - 1, i - 1, i - 1);
    ck_assert_int_eq(try_scene(scene, (dg_scene_def){0}), DG_BAD_INPUT);
    assert_errors("aliases");
}

SUITE(scenes)
{
    ADD_LOOP(tests, inputs_and_events_act_when_they_should, RUNS);
    tcase_add_test(tests, overrides_beat_the_scene_and_its_timelines);
    tcase_add_test(tests, a_fleet_s_columns_carry_ids_and_parts);
    tcase_add_test(tests, the_world_and_the_placement_reach_the_vehicle);
    tcase_add_test(tests, an_unsettled_vehicle_starts_level_at_its_height);
    ADD_LOOP(tests, a_mistake_in_a_scene_gives_its_line_and_cause, MISTAKES);
    tcase_add_test(tests, aliases_cannot_multiply_without_limit);
}
