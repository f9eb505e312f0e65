/* Sweeps, as a host runs them. tests/cli/sweep.sh checks how their values are spelled. */
#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier): for sched_setaffinity */
#include <sched.h>
#include <stdatomic.h>

#include "rig.h"

#define MOST_RUNS 20
#define MOST_COLUMNS 8
#define GRID "ncols 2\nnrows 2\nxllcenter -50\nyllcenter -50\ncellsize 100\n"

/* The flywheel's speed is torque * time / inertia. */
static struct {
    const char *name, *text;
    atomic_int reads;
} files[] = {
    {"map.asc", GRID "3 3\n3 3\n", 0},
    {"map.obj", "v -50 -50 3\nv 50 -50 3\nv 50 50 3\nv -50 50 3\nf 1 2 3 4\n", 0},
    {"body.xml", "<graph><chassis name='c' mass='1' inertia='1 1 1' size='2 2 1'/></graph>", 0},
    {"block.xml", "<graph extends='body.xml'/>", 0},
    {"block.yaml", "duration: 0.01\nfleet: [{blueprint: block.xml, x0: 10}]\nlog: [c.z]\n", 0},
    {"wheel.xml",
     "<graph><shaft name='s' inertia='2'/><torque_source name='t' torque='1'/><connections "
     "name='c'><connect from='t.shaft' to='s.shaft'/></connections></graph>",
     0},
    {"wheel.yaml", "rate: 10\nduration: 2\nfleet: [{blueprint: wheel.xml}]\nlog: [s.speed]\n", 0},
};

enum {
    HEIGHTMAP,
    MESH,
    BODY
};

static double table[MOST_RUNS][MOST_COLUMNS];
static const char *failures[MOST_RUNS];
static dg_sweep *sweep;

static bool read_counting(void *user, const char *path, const void **bytes, size_t *size)
{
    (void)user;
    for (size_t i = 0; i < DG_COUNT(files); i++)
        if (dg_same(files[i].name, path)) {
            *size = strlen(*bytes = files[i].text);
            files[i].reads++;
            return true;
        }
    return false;
}

static dg_status try_sweep(dg_scene_def scene, dg_sweep_def def)
{
    const dg_context_def sources = {.size = sizeof sources, .read = read_counting};
    dg_context_destroy(rig.context);
    assert_ok(dg_context_create(&sources, &rig.context, rig.errors));
    scene.size = sizeof scene;
    def.size = sizeof def;
    def.scene = &scene;
    return dg_sweep_load(rig.context, &def, &sweep, rig.errors);
}

/* Fills the table, and ends the sweep. Returns how many rows there were. */
static size_t finish(void)
{
    const dg_sweep_info *info = dg_sweep_describe(sweep);
    const dg_sweep_row *row = NULL;
    size_t count = 0;
    for (; info->pending; count++) {
        assert_ok(dg_sweep_collect(sweep, INFINITY, &row, rig.errors));
        memcpy(table[row->run], row->values, info->column_count * sizeof(double));
        failures[row->run] = row->error ? text("%s", row->error) : NULL;
    }
    assert_ok(dg_sweep_collect(sweep, INFINITY, &row, rig.errors));
    ck_assert_ptr_null(row);
    dg_sweep_destroy(sweep);
    return count;
}

static size_t run_all(void)
{
    assert_ok(dg_sweep_submit(sweep, 0, dg_sweep_describe(sweep)->run_count, rig.errors));
    return finish();
}

static const dg_scene_def WHEEL = {.file = "wheel.yaml"};
static const dg_sweep_axis GRID_AXES[] = {{"s.inertia", "1, 2, -4", false, NULL},
                                          {"t.torque", "1..4 kN*m:4", false, NULL}};

START_TEST(a_grid_has_the_closed_form_on_any_number_of_threads)
{
    assert_ok(try_sweep(WHEEL, (dg_sweep_def){.axes = GRID_AXES,
                                              .axis_count = 2,
                                              .statistics = "last, mean",
                                              .threads = (size_t)_i}));
    ck_assert_int_eq(dg_sweep_describe(sweep)->threads, _i);
    ck_assert_str_eq(dg_sweep_column(sweep, 1)->unit, "N*m");
    ck_assert_str_eq(dg_sweep_column(sweep, 3)->name, "s.speed.mean");
    ck_assert(dg_same(dg_sweep_column(sweep, 4)->name, "time") && !dg_sweep_column(sweep, 5));
    ck_assert_int_eq(run_all(), 12);
    for (int run = 0; run < 8; run++) {
        const double inertia = run < 4 ? 1 : 2, torque = 1000 * (run % 4 + 1), *row = table[run];
        ck_assert(row[0] == inertia && row[1] == torque && row[4] == 2 && !failures[run]);
        assert_close(row[2], 2 * torque / inertia, 1e-12);
        assert_close(row[3], torque / inertia, 1e-12);
    }
    ck_assert(table[8][0] == -4 && isnan(table[8][2]) && strstr(failures[8], "s.inertia"));
}

START_TEST(a_run_is_the_same_whichever_others_are_done)
{
    const dg_sweep_axis drawn = {"t.torque", "5+-1", true, NULL};
    const dg_sweep_def def = {.axes = &drawn, .axis_count = 1, .samples = 9, .seed = 7};
    assert_ok(try_sweep(WHEEL, def));
    run_all();
    const double speed = table[6][1];
    memset(table, 0, sizeof table);
    assert_ok(try_sweep(WHEEL, def));
    ck_assert_int_eq(dg_sweep_submit(sweep, 6, 4, rig.errors), DG_MISUSE);
    assert_errors("run_count");
    assert_ok(dg_sweep_submit(sweep, 6, 3, rig.errors));
    assert_ok(dg_sweep_submit(sweep, 1, 1, rig.errors));
    ck_assert_int_eq(finish(), 4);
    ck_assert(table[6][1] == speed && table[1][1] != speed && table[1][1] && !table[0][1]);
}

START_TEST(destroying_it_stops_its_runs)
{
    const dg_sweep_row *row = NULL;
    assert_ok(try_sweep((dg_scene_def){.file = "wheel.yaml", .duration = "1e9"},
                        (dg_sweep_def){.axes = GRID_AXES + 1, .axis_count = 1, .threads = 2}));
    assert_ok(dg_sweep_submit(sweep, 0, 4, rig.errors));
    assert_ok(dg_sweep_collect(sweep, 0.01, &row, rig.errors));
    ck_assert(!row && dg_sweep_describe(sweep)->pending == 4);
    dg_sweep_destroy(sweep);
}

/* The block's centre is half a metre above the ground, which is 3 m up where it is level. */
static const struct {
    dg_sweep_axis axis;
    double last_height;
    int terrain;
    bool changes_terrain;
} LOADS[] = {
    {{"c.mass", "1..20:20", false, NULL}, 3.5, HEIGHTMAP, false},
    {{"mu", "0.5..1:20", false, NULL}, 3.5, MESH, false},
    {{"grade", "0..10%:20", false, NULL}, 4.5, HEIGHTMAP, false},
    {{"grade", "0..10%:20", false, NULL}, 4.5, MESH, true},
};

START_TEST(twenty_runs_load_their_graph_and_their_terrain_once)
{
    const dg_setting terrain = {"terrain", files[LOADS[_i].terrain].name, NULL, 0};
    assert_ok(
        try_sweep((dg_scene_def){.file = "block.yaml", .settings = &terrain, .setting_count = 1},
                  (dg_sweep_def){.axes = &LOADS[_i].axis, .axis_count = 1}));
    ck_assert_int_eq(run_all(), 20);
    ck_assert_int_eq(files[LOADS[_i].terrain].reads, LOADS[_i].changes_terrain ? 20 : 1);
    ck_assert_int_eq(files[BODY].reads, 1);
    assert_near(table[0][1], 3.5, 0.02);
    assert_near(table[19][1], LOADS[_i].last_height, 0.02);
}

START_TEST(a_mistake_is_refused_before_any_run)
{
    dg_sweep_axis axis = {"s.inertai", "1, 2", false, "plan.txt"};
    dg_sweep_def def = {.axes = &axis, .axis_count = 1};
    ck_assert_int_eq(try_sweep(WHEEL, def), DG_BAD_INPUT);
    assert_errors("plan.txt|did you mean 'inertia'");
    axis = (dg_sweep_axis){"s.inertia", "1..2", true, NULL};
    ck_assert_int_eq(try_sweep(WHEEL, def), DG_BAD_INPUT);
    assert_errors("a number of samples");
    axis.values = NULL;
    ck_assert_int_eq(try_sweep(WHEEL, def), DG_MISUSE);
    assert_errors("whole axes");
    ck_assert_ptr_null(sweep);
}

static size_t threads_of_a_fleet(void)
{
    dg_vehicle *vehicles[MOST_RUNS];
    const dg_fleet_def def = {.size = sizeof def, .vehicles = vehicles, .vehicle_count = MOST_RUNS};
    dg_fleet *fleet;
    load("<shaft name='s' inertia='1'/>");
    for (int i = 0; i < MOST_RUNS; i++)
        assert_ok(dg_vehicle_create(rig.model, &vehicles[i], rig.errors));
    assert_ok(dg_fleet_create(&def, &fleet, rig.errors));
    const size_t threads = dg_fleet_describe(fleet)->threads;
    dg_fleet_destroy(fleet);
    for (int i = 0; i < MOST_RUNS; i++)
        dg_vehicle_destroy(vehicles[i]);
    return threads;
}

/* Keeps to at most `most` of the CPUs that it has, and returns how many those are. */
static int keep_to_cpus(int most)
{
    cpu_set_t cpus;
    ck_assert_int_eq(sched_getaffinity(0, sizeof cpus, &cpus), 0);
    for (size_t cpu = 0; CPU_COUNT(&cpus) > most; cpu++)
        CPU_CLR(cpu, &cpus);
    ck_assert_int_eq(sched_setaffinity(0, sizeof cpus, &cpus), 0);
    return CPU_COUNT(&cpus);
}

START_TEST(a_sweep_has_a_thread_for_each_cpu_that_it_may_use)
{
    const int cpus = keep_to_cpus(_i);
    ck_assert_int_eq(dg_cpu_count(), cpus);
    assert_ok(try_sweep(WHEEL, (dg_sweep_def){.axes = GRID_AXES, .axis_count = 2}));
    ck_assert_int_eq(dg_sweep_describe(sweep)->threads, cpus);
    dg_sweep_destroy(sweep);
}

START_TEST(so_has_a_fleet)
{
    const int cpus = keep_to_cpus(_i);
    ck_assert_int_eq(threads_of_a_fleet(), cpus);
}

SUITE(sweeps)
{
    tcase_add_loop_test(tests, a_grid_has_the_closed_form_on_any_number_of_threads, 1, 4);
    tcase_add_test(tests, a_run_is_the_same_whichever_others_are_done);
    tcase_add_test(tests, destroying_it_stops_its_runs);
    ADD_LOOP(tests, twenty_runs_load_their_graph_and_their_terrain_once, LOADS);
    tcase_add_test(tests, a_mistake_is_refused_before_any_run);
    tcase_add_loop_test(tests, a_sweep_has_a_thread_for_each_cpu_that_it_may_use, 1, 3);
    tcase_add_loop_test(tests, so_has_a_fleet, 1, 3);
}
