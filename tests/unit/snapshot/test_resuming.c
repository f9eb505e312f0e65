/* Snapshots of scenes: rewinding, resuming in another scene, and files of earlier releases. */
#include "rig.h"

#define FLEET "fleet:\n- blueprint: bench.xml\n"

static dg_snapshot *snapshot;

static void destroy_snapshot(void *each)
{
    dg_snapshot_destroy(each);
}

/* A shaft of 2 kg m^2 under a torque, at 10 Hz for 4 s. `setting` is "PATH VALUE", or NULL. */
static void load_scene(const char *rest, const char *setting, dg_scene_def def)
{
    add_graph("bench.xml", text("<shaft name='s' inertia='2'/><torque_source name='t'/>%s",
                                links("s.shaft t.shaft")));
    add_file("scene.yaml", text("rate: 10\nduration: 4\nlog: [s.speed]\n" FLEET "%s", rest));
    const dg_words words = dg_split(test_pool(), setting ? setting : "a b", " ");
    def.size = sizeof def;
    def.file = "scene.yaml";
    def.settings = &(dg_setting){words.items[0], words.items[1], NULL, 0};
    def.setting_count = setting != NULL;
    dg_scene_destroy(rig.scene);
    assert_ok(dg_scene_load(rig.context, &def, &rig.scene, rig.errors));
}

static double run_until(double time)
{
    const dg_scene_info *info = dg_scene_describe(rig.scene);
    while (!info->finished && info->time < time - 1e-9)
        assert_ok(dg_scene_step(rig.scene, rig.errors));
    return dg_scene_row(rig.scene)[0];
}

static void make_snapshot(void)
{
    assert_ok(dg_snapshot_create(&snapshot, rig.errors));
    *dg_pool_adopt(test_pool(), destroy_snapshot) = snapshot;
}

static void save_at(double time, bool as_file)
{
    const void *bytes;
    size_t size;
    make_snapshot();
    assert_ok(dg_scene_start(rig.scene, rig.errors));
    run_until(time);
    assert_ok(dg_scene_save(rig.scene, snapshot, rig.errors));
    if (as_file) {
        assert_ok(dg_snapshot_encode(snapshot, &bytes, &size, rig.errors));
        assert_ok(dg_snapshot_decode(snapshot, bytes, size, rig.errors));
    }
}

#define PULSE "  inputs: {t.torque: [[0, 2], [3, 2], [3, 6]]}\n"
#define CUT "  events: [{when: s.speed > 0.45, set: {t.torque: 0}}]\n"

/* Two seconds of one scene and two of another. A torque of 2 gives 1 rad/s each second. */
static const struct {
    const char *first, *first_setting, *second, *second_setting;
    double speed;
} BRANCHES[] = {
    {PULSE, NULL, PULSE, NULL, 3 + 3},
    {"  inputs: {t.torque: 2}\n", NULL, "  inputs: {t.torque: 8}\n", NULL, 2 + 8},
    {"  inputs: {t.torque: 2}\n", NULL, "", NULL, 4},
    {PULSE, NULL, PULSE, "t.torque 4", 2 + 4},
    {PULSE, "t.torque 4", PULSE, NULL, 8},
    {"  set: {t.torque: 2}\n", NULL, "  set: {t.torque: 2, s.inertia: 4}\n", NULL, 2 + 1},
    {"  set: {t.torque: 2}\n", "t.torque 4", "  set: {t.torque: 2}\n", "t.torque 2", 4 + 2},
    {"  set: {t.torque: 2}\n", "t.torque 4", "  set: {t.torque: 6}\n", "t.torque 4", 8},
    {CUT, "t.torque 2", CUT, "t.torque 2", 0.5},
    {PULSE CUT, NULL, PULSE CUT, NULL, 0.5},
    {PULSE, NULL, PULSE "  events: [{when: time >= 1, set: {t.torque: -2}}]\n", NULL, 0},
    {CUT, "t.torque 2", "  events: [{when: time >= 3, set: {t.torque: 4}}]\n", NULL, 0.5 + 2},
    {CUT, "t.torque 2", "  events: [{when: s.speed > 0.45, set: {t.torque: 2}}]\n", NULL, 0.5 + 2},
    {"  set: {t.torque: 2}\n", NULL, "  set: {t.torque: 8, 't*.torque': 4}\n", NULL, 2 + 8},
    {"  set: {t.torque: 2}\n", NULL, "  set: {t.torque: 2}\n  tuning: {'t*.torque': 8}\n", NULL, 4},
};

START_TEST(what_is_new_in_a_scene_acts_from_the_restore_on)
{
    load_scene(BRANCHES[_i].first, BRANCHES[_i].first_setting, (dg_scene_def){0});
    save_at(2, true);
    load_scene(BRANCHES[_i].second, BRANCHES[_i].second_setting, (dg_scene_def){0});
    assert_ok(dg_scene_restore(rig.scene, snapshot, rig.errors));
    ck_assert_double_eq(dg_scene_describe(rig.scene)->time, 2);
    assert_near(run_until(99), BRANCHES[_i].speed, 1e-9);
    ck_assert_double_eq(dg_scene_describe(rig.scene)->time, 4);
}

/* What cannot act any more: the first scene, the second, its setting, and the message. */
static const char *const REFUSALS[][4] = {
    {"", "", "seed 3", "seed acts only at the start|with 3"},
    {"", "", "x0 5", "x0 acts only at the start"},
    {"  yaw0: 1\n", "  yaw0: 2\n", NULL, "scene.yaml:6: yaw0 acts only"},
    {"", "  settle: false\n", NULL, "settle acts only"},
    {"", "", "s.initial_speed 1", "s.initial_speed is a constant"},
    {"  events: [{when: time >= 1}]\n", "  events: [{when: time >= 0.5}, {when: time >= 1}]\n",
     NULL, "event 1 of '0' is new or edited|event 2 has fired"},
    {"  id: a\n- {blueprint: bench.xml, id: b}\n", "  id: b\n- {blueprint: bench.xml, id: a}\n",
     NULL, "'a' is vehicle 1 of the snapshot, and vehicle 2"},
};

START_TEST(what_can_no_longer_act_is_refused_by_name)
{
    load_scene(REFUSALS[_i][0], NULL, (dg_scene_def){.log = "**.speed"});
    save_at(2, true);
    load_scene(REFUSALS[_i][1], REFUSALS[_i][2], (dg_scene_def){.log = "**.speed"});
    ck_assert_int_eq(dg_scene_restore(rig.scene, snapshot, rig.errors), DG_BAD_INPUT);
    assert_errors(REFUSALS[_i][3]);
}

/* Resumes with that scene and setting, runs to `time`, and saves again. */
static double resume(const char *rest, const char *setting, double time)
{
    const void *bytes;
    size_t size;
    load_scene(rest, setting, (dg_scene_def){0});
    assert_ok(dg_scene_restore(rig.scene, snapshot, rig.errors));
    const double speed = run_until(time);
    assert_ok(dg_scene_save(rig.scene, snapshot, rig.errors));
    assert_ok(dg_snapshot_encode(snapshot, &bytes, &size, rig.errors));
    assert_ok(dg_snapshot_decode(snapshot, bytes, size, rig.errors));
    return speed;
}

START_TEST(a_key_may_be_repeated_or_left_out)
{
    load_scene("  x0: 1\n", "x0 5", (dg_scene_def){0});
    save_at(1, true);
    resume("  x0: 1\n", NULL, 2);
    resume("", "x0 500cm", 3);
    resume("  x0: 5\n", NULL, 4);
    ck_assert_double_eq(dg_scene_describe(rig.scene)->time, 4);
}

static void load_files(const char *graph, const char *scene)
{
    const dg_scene_def def = {.size = sizeof def, .file = "other.yaml"};
    add_graph("other.xml", graph);
    add_file("other.yaml", text("rate: 100\nduration: 2\n%s", scene));
    dg_scene_destroy(rig.scene);
    assert_ok(dg_scene_load(rig.context, &def, &rig.scene, rig.errors));
}

#define STONE "<chassis name='c' mass='1' inertia='1 1 1'/>"
#define FALL "log: [c.vz]\nfleet: [{blueprint: other.xml, z0: 99, settle: false}]\n"
#define CURVED "log: [s.y]\nfleet: [{blueprint: other.xml, set: {s.curve: curve.csv}}]\n"
#define SET "log: [s.p]\nfleet: [{blueprint: other.xml, set: {s.p: 1}}]\n"

/* A graph and a scene for the first second, the same for the next, and the last row. */
static const struct {
    const char *graph, *scene, *new_graph, *new_scene;
    double last;
} EDITS[] = {
    {STONE, "gravity: 10\n" FALL, STONE, "gravity: 2\n" FALL, -12},
    {STONE, "gravity: 10\n" FALL, STONE, FALL, -20},
    {"<script name='s' file='s.lua'/>", CURVED, "<script name='s' file='s.lua'/>", CURVED, 7},
    {"<script name='s' file='s.lua' p='1'/>", SET, "<script name='s' file='s.lua' p='2'/>", SET, 1},
};

START_TEST(edits_to_a_scene_and_its_files_act)
{
    add_file("s.lua",
             "parameter('p') parameter('curve', { type = 'table', default = '0 0' })\n"
             "output('y') function pre_step(self) self.outputs.y = self.parameters.curve(0) end");
    add_file("curve.csv", "0,3\n1,3\n");
    load_files(EDITS[_i].graph, EDITS[_i].scene);
    save_at(1, true);
    add_file("curve.csv", "0,7\n1,7\n");
    load_files(EDITS[_i].new_graph, EDITS[_i].new_scene);
    assert_ok(dg_scene_restore(rig.scene, snapshot, rig.errors));
    assert_near(run_until(2), EDITS[_i].last, 1e-9);
}

START_TEST(rewinding_arms_events_and_timelines_again)
{
    load_scene("  inputs: {t.torque: [[0, 2], [1, 2], [1, 4]]}\n"
               "  events: [{when: s.speed > 1.9, set: {t.torque: -2}}, {when: s.speed < 0.95, "
               "stop: true}]\n",
               NULL, (dg_scene_def){0});
    save_at(0.5, _i);
    for (int round = 0; round < 3; round++) {
        assert_near(run_until(99), 0.9, 1e-9);
        assert_near(dg_scene_describe(rig.scene)->time, 1 + 0.5 + 1.1, 1e-9);
        assert_ok(dg_scene_stop(rig.scene, rig.errors));
        assert_ok(dg_scene_restore(rig.scene, snapshot, rig.errors));
    }
}

START_TEST(the_rate_may_change_if_the_time_is_on_a_step)
{
    load_scene(PULSE, NULL, (dg_scene_def){0});
    save_at(0.5, true);
    load_scene(PULSE, NULL, (dg_scene_def){.rate = "3"});
    ck_assert_int_eq(dg_scene_restore(rig.scene, snapshot, rig.errors), DG_BAD_INPUT);
    assert_errors("from 0.5 s|steps at 3 Hz");
    load_scene(PULSE, NULL, (dg_scene_def){.rate = "50"});
    assert_ok(dg_scene_restore(rig.scene, snapshot, rig.errors));
    assert_near(run_until(99), 6, 1e-9);
}

START_TEST(a_scene_that_refuses_a_snapshot_can_still_start)
{
    load_scene(PULSE, NULL, (dg_scene_def){0});
    save_at(2, true);
    load_scene(PULSE "- blueprint: bench.xml\n", NULL, (dg_scene_def){0});
    ck_assert_int_eq(dg_scene_restore(rig.scene, snapshot, rig.errors), DG_BAD_INPUT);
    assert_errors("holds 1 vehicle; expected 2");
    load_scene(PULSE, NULL, (dg_scene_def){.duration = "1"});
    ck_assert_int_eq(dg_scene_restore(rig.scene, snapshot, rig.errors), DG_BAD_INPUT);
    assert_errors("from 2 s|ends at 1 s");
    assert_ok(dg_vehicle_save(dg_scene_entrant(rig.scene, 0)->vehicle, snapshot, rig.errors));
    ck_assert_int_eq(dg_scene_restore(rig.scene, snapshot, rig.errors), DG_BAD_INPUT);
    assert_errors("of a vehicle; expected a scene");
    ck_assert_int_eq(dg_scene_save(rig.scene, snapshot, NULL), DG_MISUSE);
    assert_ok(dg_scene_start(rig.scene, rig.errors));
    assert_near(run_until(99), 1, 1e-9);
}

/* The timeline is sampled unevenly, and is t^2 at each point. Steps fall on points. */
START_TEST(a_dense_timeline_is_read_at_the_right_points)
{
    const char *rows = "time,torque\n";
    for (int i = 0; i <= 400; i += i % 10 == 0 && i / 10 % 7 < 2 ? 10 : 1)
        rows = text("%s%g,%g\n", rows, i / 100.0, i * i / 1e4);
    add_file("dense.csv", rows);
    load_scene("  inputs: {t.torque: dense.csv}\n", NULL, (dg_scene_def){.log = "t.torque"});
    save_at(1.7, false);
    for (int i = 18; i <= 80 - 17; i++) {
        const int step = i <= 40 ? i : i - 23;
        if (i == 41)
            assert_ok(dg_scene_restore(rig.scene, snapshot, rig.errors));
        assert_near(run_until(step / 10.0), (step - 1) * (step - 1) / 100.0, 1e-9);
    }
}

/* The file was written by release 0.1.0, at 1 s. Never write it again. */
START_TEST(a_file_of_format_1_still_resumes)
{
    const dg_scene_def def = {.size = sizeof def,
                              .file = DG_SOURCE_TREE "/tests/snapshots/format_1/scene.yaml"};
    make_snapshot();
    assert_ok(dg_scene_load(rig.context, &def, &rig.scene, rig.errors));
    assert_ok(dg_snapshot_read(snapshot, DG_SOURCE_TREE "/tests/snapshots/format_1/at_1_s.state",
                               rig.errors));
    assert_ok(dg_scene_restore(rig.scene, snapshot, rig.errors));
    /* The torque is 1, 2, ... 20 N m for 0.1 s each, on 2 + 8 / 2^2 kg m^2. */
    assert_near(run_until(1), 55 * 0.1 / 4, 1e-9);
    assert_near(run_until(2), 210 * 0.1 / 4, 1e-9);
}

SUITE(resuming)
{
    ADD_LOOP(tests, what_is_new_in_a_scene_acts_from_the_restore_on, BRANCHES);
    ADD_LOOP(tests, what_can_no_longer_act_is_refused_by_name, REFUSALS);
    tcase_add_test(tests, a_key_may_be_repeated_or_left_out);
    ADD_LOOP(tests, edits_to_a_scene_and_its_files_act, EDITS);
    tcase_add_loop_test(tests, rewinding_arms_events_and_timelines_again, 0, 2);
    tcase_add_test(tests, the_rate_may_change_if_the_time_is_on_a_step);
    tcase_add_test(tests, a_scene_that_refuses_a_snapshot_can_still_start);
    tcase_add_test(tests, a_dense_timeline_is_read_at_the_right_points);
    tcase_add_test(tests, a_file_of_format_1_still_resumes);
}
