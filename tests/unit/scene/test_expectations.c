/* What a scene's `expect` means, on two shafts whose speeds are 2 t and t. */
#include "rig.h"

static dg_status try_test(const char *expectation, const char *events)
{
    add_graph("bench.xml",
              text("<shaft name='s' inertia='2'/><torque_source name='t' torque='4'/><engine "
                   "name='e' file='diesel_133kw.xml'/><transmission name='g' gear_ratios='3 2' "
                   "file='truck_automatic_5.xml'/><shaft name='u' inertia='1'/>%s",
                   links("s.shaft t.shaft; e.shaft g.input; g.output u.shaft")));
    add_file("scene.yaml", text("rate: 4\nduration: 3\nexpect:\n- %s\nfleet:\n"
                                "- {id: a, blueprint: bench.xml, events: [%s]}\n"
                                "- {id: b, blueprint: bench.xml, set: {t.torque: 2}}\n",
                                expectation, events));
    const dg_scene_def def = {.size = sizeof def, .file = "scene.yaml"};
    const dg_status status = dg_scene_load(rig.context, &def, &rig.scene, rig.errors);
    return status == DG_OK ? dg_scene_test(rig.scene, rig.errors) : status;
}

/* Each that holds, one like it that does not, and what is said of that. */
static const char *const PAIRS[][3] = {
    {"{at: 1, that: a/s.speed == 2}", "{at: 1.1, that: a/s.speed == 2}",
     "1.25 s, a/s.speed is 2.5"},
    {"{at: 0, that: s.speed == 0}", "{at: end, that: s.speed > 4}", "at 3 s, b/s.speed is 3 rad/s"},
    {"{always: s.speed < 3, until: 1.4}", "{always: s.speed < 3, until: 1500 ms}", "at 1.5 s, a/"},
    {"{always: s.speed >= 1, from: 1}", "{always: s.speed >= 1, from: 0.75}", "b/s.speed is 0.75"},
    {"{ever: s.speed == 2.9}", "{ever: s.speed == 3.1}", "nearest at 3 s, b/s.speed is 3"},
    {"{ever: a/s.speed > 57 rpm}", "{ever: a/s.speed > 58 rpm}", "is 57.29578 rpm"},
    {"{never: s.speed == 0.1, from: 0.25}", "{never: b/s.speed == 0.1}", "never|at 0.25 s"},
    {"{at: 2, that: a/s.speed == 4.1 +- 0.11}", "{at: 2, that: a/s.speed == 4.1 ± 0.09}", "is 4 "},
    {"{at: 2, that: a/s.speed == 5 +- 21 %}", "{at: 2, that: a/s.speed == 5 +- 19 %}", "is 4 "},
    {"{at: 2, that: a/s.speed != 5 +- 0.9}", "{at: 2, that: a/s.speed != 5 +- 1.1}", "is 4 "},
    {"{always: a/s.speed == 2 * b/s.speed}", "{always: a/s.speed <= b/s.speed}",
     "a/s.speed is 0.5 rad/s and b/s.speed is 0.25"},
    {"{at: 3, that: e.rpm > 10 * s.speed}", "{at: 3, that: a/e.rpm > 20 * a/s.speed}", "rpm and"},
    {"{always: a/s.speed < 2, while: b/s.speed < 1}", "{always: a/s.speed < 2, while: time <= 1}",
     "at 1 s"},
    {"{always: [e.firing, g.mode == automatic]}", "{never: a/e.firing}", "firing is true"},
    {"{always: g.gear_ratios.2 == 2}", "{always: a/g.mode == manual}", "mode is automatic"},
    {"{always: a/*.inertia > 0}", "{always: a/s.initial_speed != 1}", "is unset"},
    {"{always: time < 4, from: 1, until: 1}", "{always: time < 4, from: 1.1, until: 1.2}",
     "never checked"},
    {"{never: time < 0, while: b/s.speed > 2}", "{never: time < 0, while: b/s.speed > 4}",
     "'while' never held"},
};

START_TEST(it_holds_or_says_when_it_did_not)
{
    if (_i % 2) {
        ck_assert_int_eq(try_test(PAIRS[_i / 2][1], ""), DG_FAILED);
        assert_errors(text("scene.yaml:4: expected|%s", PAIRS[_i / 2][2]));
    } else {
        assert_ok(try_test(PAIRS[_i / 2][0], ""));
    }
}

static const char *const CUT_SHORT[] = {"{at: 2, that: time > 0}", "{always: time < 9, until: 2}",
                                        "{never: time > 9, from: 2}"};

START_TEST(a_run_that_stops_early_cannot_vouch_for_later)
{
    ck_assert_int_eq(try_test(CUT_SHORT[_i], "{when: time >= 1, stop: true}"), DG_FAILED);
    assert_errors("the run ended at 1 s, before 2 s");
}

START_TEST(the_end_is_where_an_event_stops_it)
{
    assert_ok(try_test("{at: end, that: time == 1}", "{when: time >= 1, stop: true}"));
    ck_assert_int_eq(dg_scene_test(rig.scene, NULL), DG_MISUSE);
}

static const char *const MISTAKES[][2] = {
    {"{always: s.sped > 1}", "did you mean 'speed'"},
    {"{always: c/s.speed > 1}", "no vehicle has the id 'c'"},
    {"{always: s.speed > a/s.sped}", "did you mean 'speed'"},
    {"{at: 3.1, that: s.speed > 1}", "past the end"},
    {"{never: s.speed > 1, until: 4}", "past the end"},
    {"{ever: s.speed > 1, from: 2, until: 1}", "later than"},
    {"{that: s.speed > 1}", "has 'at' and 'that'"},
    {"{at: 1, always: s.speed > 1}", "has 'at' and 'that'"},
    {"{ever: s.speed > 1, never: s.speed > 2}", "one of"},
    {"{always: s.speed}", "expected a path, one of"},
    {"{always: []}", "always"},
    {"{always: s.speed = 1}", "expected a path, one of"},
    {"{always: s.speed > 1 kg}", "does not fit"},
    {"{always: s.speed > t.torque}", "compares rad/s with N*m"},
    {"{always: a/s.speed > s.speed}", "compares 1 numbers with 2"},
    {"{always: s.speed > 1 +- 1}", "after == or !="},
    {"{always: g.gear_ratios.3 > 1}", "not one number: g.gear_ratios is a list"},
    {"{always: -1 < s.speed < 1}", "compares more than once"},
    {"{always: s.speed < 1 and time > 0}", "write a list"},
    {"{always: time > 0, while: s.speed > 1}", "expected one"},
};

START_TEST(a_mistake_is_refused_with_its_line)
{
    ck_assert_int_eq(try_test(MISTAKES[_i][0], ""), DG_BAD_INPUT);
    assert_errors(text("scene.yaml:4: |%s", MISTAKES[_i][1]));
}

SUITE(expectations)
{
    tcase_add_loop_test(tests, it_holds_or_says_when_it_did_not, 0, 2 * DG_COUNT(PAIRS));
    ADD_LOOP(tests, a_run_that_stops_early_cannot_vouch_for_later, CUT_SHORT);
    tcase_add_test(tests, the_end_is_where_an_event_stops_it);
    ADD_LOOP(tests, a_mistake_is_refused_with_its_line, MISTAKES);
}
