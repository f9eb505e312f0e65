/* Sealed graphs: each way of writing is refused, and each way through an interface works. */
#include "rig.h"

#define INSIDE                                                                                     \
    "<folder name='parts'><shaft name='s' inertia='2'/><torque_source name='t'/></folder>\n"       \
    "<shaft name='a' inertia='1'/><shaft name='b' inertia='1'/><torque_source name='w'/>\n"        \
    "<assembly name='sub' file='sub.xml'/>\n"                                                      \
    "<connections name='c'><connect from='t.shaft' to='s.shaft'/>"                                 \
    "<connect from='w.shaft' to='a.shaft'/>"                                                       \
    "<connect from='t.torque' to='w.torque' combine='sum'/></connections>\n"                       \
    "<interface name='tuning'><parameter name='inertia' to='s.inertia' min='1' max='3'/>"          \
    "<parameter name='both' to='a.inertia b.inertia'/><parameter name='first' to='a.inertia'/>"    \
    "<input name='push' to='t.torque' min='-5' max='5'/><input name='more' to='w.torque'/>"        \
    "<output name='mass' from='s.shaft_mass'/><port name='shaft' to='s.shaft'/></interface>\n"     \
    "<preset name='heavy'><set field='s.shaft_mass' value='7'/><set field='s.inertia' value='9'/>" \
    "</preset><preset name='odd'><set field='s.shaft_mass' value='1'/>"                            \
    "<set field='b.shaft_mass' value='4'/></preset></graph>"

static void add_files(void)
{
    add_graph("sub.xml", "<shaft name='x' inertia='1'/><preset name='p'/>"
                         "<interface name='i'><parameter name='j' to='x.inertia'/></interface>");
    add_file("open.xml", "<graph name='g'>\n" INSIDE);
    add_file("sealed.xml", "<graph name='g' sealed='true'>\n" INSIDE);
}

static void load_sealed(void)
{
    add_files();
    load_file("sealed.xml");
}

START_TEST(a_host_writes_only_through_interfaces_and_reads_all)
{
    load_sealed();
    ck_assert(dg_model_describe(rig.model)->sealed &&
              dg_field_describe(field("s.inertia"))->sealed);
    ck_assert(!dg_field_describe(field("tuning.inertia"))->sealed);
    ck_assert_int_eq(dg_set(rig.vehicle, field("t.torque"), 1, rig.errors), DG_MISUSE);
    assert_errors("t.torque is sealed, at |sealed.xml:1; use tuning.push");
    ck_assert_int_eq(dg_set_text(rig.vehicle, field("s.shaft_mass"), "1", rig.errors), DG_MISUSE);
    assert_errors("s.shaft_mass is sealed|no interface offers it");
    ck_assert_int_eq(dg_vehicle_set_tuning(rig.vehicle, "\n'*.inertia': 3", rig.errors),
                     DG_BAD_INPUT);
    ck_assert_uint_eq(error_count(), 1);
    assert_errors("tuning:2: a.inertia is sealed|use tuning.first");
    ck_assert_int_eq(try_set("sub.i.j", "2"), DG_BAD_INPUT);
    assert_errors("sub.i.j is sealed");
    ck_assert_int_eq(try_set("preset", "sub.p"), DG_BAD_INPUT);
    assert_errors("inside a sealed graph");
    dg_fleet *fleet = NULL;
    const dg_fleet_def def = {sizeof def, &rig.vehicle, 1, &(const dg_field *){field("t.torque")},
                              .input_count = 1};
    ck_assert_int_eq(dg_fleet_create(&def, &fleet, rig.errors), DG_MISUSE);
    assert_errors("use tuning.push");

    set("tuning.inertia", 2.5);
    assert_ok(dg_set(rig.vehicle, field("tuning.push"), 100, rig.errors));
    run(1);
    assert_near(get("s.speed"), 5 / 2.5, 1e-9);
}

static const char *const ENTRIES[][2] = {
    {"set: {s.inertia: 3}", "use tuning.inertia"},
    {"tuning: {s: {inertia: 3}}", "use tuning.inertia"},
    {"inputs: {t.torque: [[0, 0], [1, 1]]}", "use tuning.push"},
    {"events: [{when: time > 1, set: {t.torque: 1}}]", "use tuning.push"},
    {"preset: heavy, set: {tuning.both: 3}, inputs: {tuning.push: [[0, 0], [1, 1]]}, "
     "events: [{when: s.speed > 0, set: {tuning.inertia: 3}}]",
     NULL},
};

START_TEST(a_scene_writes_only_through_interfaces)
{
    add_files();
    add_file("s.yaml", text("fleet:\n- {blueprint: sealed.xml, %s}", ENTRIES[_i][0]));
    const dg_scene_def def = {sizeof def, .file = "s.yaml"};
    const dg_status status = dg_scene_load(rig.context, &def, &rig.scene, rig.errors);
    if (ENTRIES[_i][1]) {
        assert_errors(text("s.yaml:2: |%s", ENTRIES[_i][1]));
        return;
    }
    assert_ok(status);
    assert_ok(dg_scene_start(rig.scene, rig.errors));
    for (int i = 0; i < 5; i++)
        assert_ok(dg_scene_step(rig.scene, rig.errors));
}

#define WIRE(attributes) "<connections name='n'><connect " attributes "/></connections>"
#define OFFER(entry) "<interface name='tuning'>" entry "</interface>"

/* In a graph that extends it and has a torque source `m`. */
static const char *const EXTENSIONS[][2] = {
    {"<set field='s.inertia' value='3'/>", "use tuning.inertia"},
    {"<set field='**.shaft_mass' value='3'/>", "no interface offers it"},
    {"<set field='tuning.inertia' value='4'/>", "out of range"},
    {"<preset name='p'><set field='s.inertia' value='3'/></preset>", "use tuning.inertia"},
    {WIRE("from='m.torque' to='t.torque'"), "use tuning.push"},
    {WIRE("from='m.torque' to='tuning.more' replace='true'"), "a sealed wire"},
    {WIRE("from='m.torque' to='tuning.more' combine='sum'"), "a sealed wire"},
    {WIRE("from='s.shaft' to='m.shaft'"), "use tuning.shaft"},
    {WIRE("from='m.shaft' to='b.shaft'"), "b.shaft is sealed"},
    {WIRE("from='m.shaft' to='tuning.shaft' replace='true'"), "cannot be replaced"},
    {OFFER("<parameter name='own' to='s.inertia'/>"), "use tuning.inertia"},
    {OFFER("<parameter name='own' to='sub.i.j'/>"), "sub.i.j is sealed"},
    {OFFER("<parameter name='inertia' to='tuning.first' replace='true'/>"), "cannot be replaced"},
    {OFFER("<port name='own' to='b.shaft'/>"), "b.shaft is sealed"},
    {"<interface name='all'><expose from='b'/></interface>", "b.inertia is sealed"},
    {"<remove name='s'/>", "s is sealed|cannot be removed"},
    {"<remove name='sub.x'/>", "cannot be removed"},
    {"<remove name='parts'/>", "cannot be removed"},
    {"<remove name='c'/>", "cannot be removed"},
    {"<remove name='tuning'/>", "cannot be removed"},
    {"<remove name='tuning.inertia'/>", "cannot be removed"},
    {"<remove name='heavy'/>", "cannot be removed"},
};

START_TEST(an_extension_cannot_reach_in)
{
    add_files();
    add_file("e.xml", text("<graph extends='sealed.xml'><torque_source name='m'/>\n%s</graph>",
                           EXTENSIONS[_i][0]));
    ck_assert_int_eq(try_file("e.xml"), DG_BAD_INPUT);
    assert_errors(text("e.xml:2: |%s", EXTENSIONS[_i][1]));
}

START_TEST(an_extension_cannot_unseal_it_but_can_seal_its_base)
{
    add_files();
    add_file("e.xml", "<graph extends='sealed.xml' sealed='false'/>");
    ck_assert_int_eq(try_file("e.xml"), DG_BAD_INPUT);
    assert_errors("e.xml:1: the base is sealed");
    add_file("f.xml", "<graph extends='open.xml' sealed='true'><remove name='tuning.first'/>"
                      "<set field='b.inertia' value='5'/></graph>");
    load_file("f.xml");
    ck_assert_int_eq(try_set("a.inertia", "2"), DG_BAD_INPUT);
    assert_errors("f.xml:1; use tuning.both");
}

START_TEST(a_container_reads_it_and_works_it_within_its_ranges)
{
    add_files();
    ck_assert_int_eq(
        try_graph(
            "<assembly name='v' file='sealed.xml'><set field='s.inertia' value='3'/></assembly>"),
        DG_BAD_INPUT);
    assert_errors(":2: s.inertia is sealed|use tuning.inertia");
    load("<assembly name='v' file='sealed.xml'><set field='tuning.inertia' value='3'/></assembly>"
         "<shaft name='own' inertia='1'/>"
         "<torque_source name='m' torque='100'/><shaft name='far' inertia='1'/>"
         "<connections name='n'><connect from='own.shaft' to='v.tuning.shaft'/>"
         "<connect from='m.shaft' to='far.shaft'/><connect from='v.s.shaft_mass' "
         "to='far.shaft_mass'/>"
         "<connect from='m.torque' to='v.tuning.push' combine='sum'/></connections>"
         "<interface name='i'><output name='inertia' from='v.b.inertia'/>"
         "<parameter name='wide' to='v.tuning.inertia'/></interface>");
    ck_assert_int_eq(try_set("i.wide", "4"), DG_BAD_INPUT);
    ck_assert_int_eq(try_set("v.s.inertia", "2"), DG_BAD_INPUT);
    assert_errors("out of range|use v.tuning.inertia");
    set("own.inertia", 2);
    run(1);
    assert_near(get("own.speed"), 5.0 / (3 + 2), 1e-9);
}

/* What a run of the unsealed graph had set, and whether the sealed one takes it. */
static const struct {
    const char *path, *value;
    bool taken;
} RUNS[] = {{"s.inertia", "3", true},    {"preset", "heavy", true},    {"t.torque", "-5", true},
            {"s.inertia", "3.5", false}, {"s.shaft_mass", "6", false}, {"sub.i.j", "2", false}};

START_TEST(a_snapshot_brings_only_what_could_have_been_written)
{
    dg_snapshot *snapshot = NULL;
    const void *bytes;
    size_t size;
    add_files();
    load_file("open.xml");
    set_text(RUNS[_i].path, RUNS[_i].value);
    run(0.1);
    const double inertia = get("s.inertia");
    assert_ok(dg_snapshot_create(&snapshot, rig.errors));
    assert_ok(dg_vehicle_save(rig.vehicle, snapshot, rig.errors));
    assert_ok(dg_snapshot_encode(snapshot, &bytes, &size, rig.errors));
    assert_ok(
        dg_snapshot_decode(snapshot, dg_copy_part(test_pool(), bytes, size), size, rig.errors));
    load_file("sealed.xml");
    ck_assert_int_eq(dg_vehicle_restore(rig.vehicle, snapshot, rig.errors) == DG_OK,
                     RUNS[_i].taken);
    ck_assert_double_eq(get("s.inertia"), RUNS[_i].taken ? inertia : 2);
    if (!RUNS[_i].taken)
        assert_errors("it is sealed");
    add_file("e.xml", "<graph extends='sealed.xml' drops='s sub'/>");
    load_file("e.xml");
    assert_ok(dg_vehicle_restore(rig.vehicle, snapshot, rig.errors));
    step();
    ck_assert_double_eq(get("s.inertia"), RUNS[_i].taken ? inertia : 2);
    dg_snapshot_destroy(snapshot);
}

static const char *const TUNINGS[] = {
    "tuning.inertia: 3  # kg*m^2\n",
    "preset: heavy\n",
    "preset: heavy\ntuning.inertia: 2  # kg*m^2\n",
    "preset: heavy odd\n",
    "preset: odd heavy\ntuning.both: 4  # kg*m^2\n",
};

START_TEST(its_saved_tuning_is_one_that_it_takes)
{
    char saved[200];
    load_sealed();
    assert_ok(dg_vehicle_set_tuning(rig.vehicle, TUNINGS[_i], rig.errors));
    assert_ok(dg_vehicle_get_tuning(rig.vehicle, saved, sizeof saved, NULL, rig.errors));
    ck_assert_str_eq(saved, TUNINGS[_i]);
}

START_TEST(a_tuning_that_it_would_refuse_is_not_saved)
{
    load_sealed();
    set("tuning.both", 2);
    set("tuning.first", 3);
    ck_assert_int_eq(dg_vehicle_get_tuning(rig.vehicle, NULL, 0, NULL, rig.errors), DG_FAILED);
    assert_errors("b.inertia");
}

SUITE(seals)
{
    tcase_add_test(tests, a_host_writes_only_through_interfaces_and_reads_all);
    ADD_LOOP(tests, a_scene_writes_only_through_interfaces, ENTRIES);
    ADD_LOOP(tests, an_extension_cannot_reach_in, EXTENSIONS);
    tcase_add_test(tests, an_extension_cannot_unseal_it_but_can_seal_its_base);
    tcase_add_test(tests, a_container_reads_it_and_works_it_within_its_ranges);
    ADD_LOOP(tests, a_snapshot_brings_only_what_could_have_been_written, RUNS);
    ADD_LOOP(tests, its_saved_tuning_is_one_that_it_takes, TUNINGS);
    tcase_add_test(tests, a_tuning_that_it_would_refuse_is_not_saved);
}
