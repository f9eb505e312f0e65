/* Worlds as hosts and scenes use them: threads, snapshots, failures, and mistakes. */
#include "world/grid.h"
#include "world_rig.h"

#define CROWD 12

typedef struct crowd {
    dg_world *world;
    dg_vehicle *vehicles[CROWD];
} crowd;

/* Four groups: two pickups meet at an angle, and one of them tows a third. */
static crowd make_crowd(size_t threads)
{
    crowd c;
    assert_ok(
        dg_world_create(&(dg_world_def){sizeof(dg_world_def), threads}, &c.world, rig.errors));
    for (int i = 0; i < CROWD; i++) {
        const int role = i / 4, group = i % 4;
        const dg_placement at = {sizeof at, (double[]){0, 7, -7}[role], 40 * group + 0.4 * role,
                                 .yaw = role == 1 ? 2 + 0.3 * group : 0, .speed = role < 2 ? 8 : 0};
        assert_ok(dg_vehicle_create(rig.model, &c.vehicles[i], rig.errors));
        const dg_resident_def def = {sizeof def, .vehicle = c.vehicles[i], .placement = &at};
        assert_ok(dg_world_add_vehicle(c.world, &def, rig.errors));
        const dg_rope_def rope = {sizeof rope, .from = {c.vehicles[group], .at = {-2, 0, 0}},
                                  .to = {c.vehicles[i], .at = {2, 0, 0}}, .stiffness = 5e4};
        if (role == 2)
            assert_ok(dg_world_add_rope(c.world, &rope, NULL, rig.errors));
    }
    return c;
}

static void destroy_crowd(const crowd *c)
{
    dg_world_destroy(c->world);
    for (int i = 0; i < CROWD; i++)
        dg_vehicle_destroy(c->vehicles[i]);
}

static void step_crowd(const crowd *c, int steps)
{
    for (int i = 0; i < steps; i++)
        assert_ok(dg_world_step(c->world, 1.0 / 60, rig.errors));
}

static void assert_same_pose(dg_vehicle *a, dg_vehicle *b)
{
    double poses[2][7];
    assert_ok(dg_get_numbers(a, field("chassis.pose"), poses[0], 7, NULL));
    assert_ok(dg_get_numbers(b, field("chassis.pose"), poses[1], 7, NULL));
    ck_assert_mem_eq(poses[0], poses[1], sizeof *poses);
}

START_TEST(threads_and_snapshots_change_no_bit)
{
    load_file("awd_4x4.xml");
    const crowd one = make_crowd(1), many = make_crowd(3);
    dg_snapshot *snapshot;
    const void *bytes;
    size_t size;
    assert_ok(dg_snapshot_create(&snapshot, rig.errors));
    ck_assert_int_eq(dg_world_save(one.world, snapshot, NULL), DG_MISUSE);
    for (int i = 0; i < 60 && !dg_world_contact(one.world, 1); i++)
        step_crowd(&one, 1);
    assert_ok(dg_world_save(one.world, snapshot, rig.errors));
    if (_i) {
        assert_ok(dg_snapshot_encode(snapshot, &bytes, &size, rig.errors));
        assert_ok(dg_snapshot_decode(snapshot, bytes, size, rig.errors));
    }
    assert_ok(dg_world_restore(many.world, snapshot, rig.errors));
    ck_assert_ptr_nonnull(dg_world_contact(many.world, 1));
    ck_assert(dg_world_contact(many.world, 1)->load == dg_world_contact(one.world, 1)->load);
    step_crowd(&one, 20);
    step_crowd(&many, 20);
    for (int i = 0; i < CROWD; i++)
        assert_same_pose(one.vehicles[i], many.vehicles[i]);
    dg_snapshot_destroy(snapshot);
    destroy_crowd(&one);
    destroy_crowd(&many);
}

START_TEST(a_vehicle_that_touches_nothing_steps_as_it_does_alone)
{
    load_file("awd_4x4.xml");
    start(9, 0);
    dg_world *w;
    dg_vehicle *twin;
    assert_ok(dg_world_create(NULL, &w, rig.errors));
    assert_ok(dg_vehicle_create(rig.model, &twin, rig.errors));
    const dg_placement at = {sizeof at, .speed = 9};
    assert_ok(dg_world_add_vehicle(
        w, &(dg_resident_def){sizeof(dg_resident_def), .vehicle = twin, &at}, rig.errors));
    for (int i = 0; i < 30; i++) {
        step();
        assert_ok(dg_world_step(w, 1.0 / 60, rig.errors));
    }
    assert_same_pose(twin, rig.vehicle);
    dg_vehicle_destroy(twin);
    dg_world_destroy(w);
}

START_TEST(things_come_and_go)
{
    load_file("awd_4x4.xml");
    crowd c = make_crowd(1);
    step_crowd(&c, 22);
    const dg_world_info *info = dg_world_describe(c.world);
    ck_assert_int_eq(dg_world_remove_vehicle(c.world, rig.vehicle), DG_MISUSE);
    assert_ok(dg_world_remove_vehicle(c.world, c.vehicles[0]));
    dg_vehicle_destroy(c.vehicles[1]);
    c.vehicles[1] = NULL;
    step_crowd(&c, 1);
    ck_assert_uint_eq(info->vehicle_count, CROWD - 2);
    ck_assert(dg_world_rope(c.world, 1)->broken && dg_world_rope(c.world, 2)->tension > 0);
    ck_assert_ptr_eq(dg_world_rope(c.world, 2)->def->from.vehicle, c.vehicles[2]);
    assert_ok(dg_world_remove_rope(c.world, dg_world_rope(c.world, 0)));

    const dg_object *object;
    dg_object_def def = {
        sizeof def, {"boulder", "host.c", 7}, .radius = 9, .motion.position = {0, 80, 0}};
    assert_ok(dg_world_add_object(c.world, &def, &object, rig.errors));
    ck_assert_int_eq(dg_world_step(c.world, 0.01, rig.errors), DG_BAD_INPUT);
    assert_errors("vehicle 2/|inside boulder, of line 7");
    assert_ok(dg_world_remove_object(c.world, object));
    step_crowd(&c, 2);
    ck_assert(info->object_count == 0 && info->rope_count == 3);

    ck_assert_int_eq(dg_world_step(c.world, 0.2, NULL), DG_MISUSE);
    ck_assert_int_eq(dg_world_step(NULL, 0.01, NULL), DG_MISUSE);
    def.radius = NAN;
    ck_assert_int_eq(dg_world_add_object(c.world, &def, NULL, NULL), DG_BAD_INPUT);
    const dg_resident_def again = {sizeof again, .vehicle = c.vehicles[5]};
    ck_assert_int_eq(dg_world_add_vehicle(c.world, &again, NULL), DG_MISUSE);
    destroy_crowd(&c);
}

START_TEST(an_island_fails_as_one)
{
    add_crate_and_truck("");
    add_file("fuse.lua", "function post_step(self) assert(self.time < 0.49, 'blown') end");
    add_graph("fused.xml", "<chassis name='chassis' mass='9' inertia='9 9 9' size='1 1 1'/>"
                           "<script name='fuse' file='fuse.lua'/>");
    start_world(10, "mu: 0, world: {}, fleet: [{id: a, blueprint: crate.xml, vx0: 1},"
                    "{id: b, blueprint: fused.xml, x0: 1, vx0: 1},"
                    "{id: far, blueprint: crate.xml, y0: 50, vx0: 1}]");
    run_world(0.4);
    ck_assert_int_eq(dg_scene_step(rig.scene, rig.errors), DG_FAILED);
    assert_errors("b: |blown|failed at 0.4 s");
    assert_near(of("a/chassis.x"), 0.4, 1e-9);
    assert_near(of("b/chassis.x"), 1.4, 1e-9);
    assert_near(of("far/chassis.x"), 0.5, 1e-9);
}

START_TEST(its_outputs_are_logged_and_watched)
{
    add_crate_and_truck("");
    start_world(100, "mu: 0, log: [r/length, wall/x, contact_force], fleet: [{id: c, blueprint: "
                     "crate.xml, vx0: 2, events: [{when: r/distance > 5.5}, "
                     "{when: contact_force > 1 kN, stop: true}]}], world: {"
                     "objects: [{id: wall, box: [1, 4, 4], position: [3, 0, 2]}],"
                     "ropes: [{id: r, length: 9, from: {body: chassis}, to: {at: [-5, 0, 0.5]}}]}");
    while (!dg_scene_describe(rig.scene)->finished)
        step_world();
    assert_near(dg_scene_describe(rig.scene)->time, 1.01, 1e-9);
    const double *row = dg_scene_row(rig.scene);
    ck_assert_str_eq(dg_scene_column(rig.scene, 3)->name, "wall/contact_force");
    ck_assert(row[0] == 9 && row[1] == 3 && row[2] == row[3]);
    assert_close(row[2], CRATE_MASS * 2 * 100, 1e-6);
}

#define TWO "fleet: [{id: a, blueprint: crate.xml},\n{id: b, blueprint: truck.xml, x0: 9}],\n"
#define ROPE(keys) TWO "world: {ropes: [{id: r, " keys "}]}"
#define OBJECT(keys) TWO "world: {objects: [{id: o, " keys "}]}"

START_TEST(an_object_s_numbers_take_units_and_its_outputs_patterns)
{
    add_crate_and_truck("");
    add_file("mm.obj", "v -900 -900 0\nv 900 -900 0\nv 0 900 0\nv -900 -900 1500\nv 900 -900 1500\n"
                       "v 0 900 1500\n");
    start_world(10,
                "log: [o/*, '*/x'], fleet: [{id: a, blueprint: crate.xml, z0: 9}], world: {"
                "objects: [{id: o, sphere: 1, position: [2 km, 3, 50 cm], velocity: [0, 36 km/h, "
                "0]}, {hull: mm.obj, scale: 1 mm, position: [0, 0, 20 cm]}]}");
    step_world();
    const double *row = dg_scene_row(rig.scene);
    ck_assert_uint_eq(dg_scene_describe(rig.scene)->column_count, 5);
    assert_near(dg_length(dg_sub(dg_load(row + 1), (dg_vec){2000, 4, 0.5})), 0, 1e-9);
    assert_near(of("a/chassis.z"), 0.2 + 1.5 + 0.5, 1e-6);
}

START_TEST(a_setting_without_an_id_is_for_the_vehicles_that_have_its_field)
{
    add_crate_and_truck("");
    add_file("two.yaml", "{" TWO "world: {}}");
    const dg_setting settings[] = {
        {.path = "wheel_*.friction", .value = "0.3"},
        {.path = "threads", .value = "2"},
        {.path = (const char *[]){"chassis.mass", "a/wheel_0l.friction", "chasis.mass"}[_i],
         .value = "900"}};
    const dg_scene_def def = {sizeof def, "two.yaml", .settings = settings, .setting_count = 3};
    ck_assert_int_eq(dg_scene_load(rig.context, &def, &rig.scene, rig.errors),
                     _i ? DG_BAD_INPUT : DG_OK);
    if (_i)
        assert_errors(_i == 1 ? "'wheel_0l'" : "did you mean 'chassis'");
    else
        ck_assert(of("b/wheel_0l.friction") == 0.3 && of("a/chassis.mass") == 900 &&
                  dg_world_describe(world())->threads == 2);
}

static const char *const MISTAKES[][2] = {
    {"world: {}, fleet: [{id: a, blueprint: crate.xml},\n{id: b, blueprint: crate.xml, x0: 0.7}]",
     "world.yaml:3: b/chassis starts 0.3 m inside a/chassis, of line 2"},
    {"world: {}, fleet: [{id: a, blueprint: crate.xml, z0: 0.5},\n{id: b, blueprint: crate.xml, "
     "z0: 0.5}]",
     "world.yaml:3: b/chassis starts 1 m inside a/chassis"},
    {OBJECT("box: [0.2, 0.2, 0.2], position: [10.8, 1.05, 0.4]"),
     "world.yaml:3: b/wheel_0l starts|inside o, of line 4"},
    {OBJECT("hull: flat.obj"), "world.yaml:4: o: |flat.obj is flat"},
    {OBJECT("position: [0, 0, 9]"), "world.yaml:4: o: expected one shape"},
    {OBJECT("box: [1, 1, 1], sphere: 2"), "world.yaml:4: o: expected one shape"},
    {OBJECT("box: [1, -1, 1]"), "world.yaml:4: box"},
    {OBJECT("sphere: 1e9"), "world.yaml:4: o: it is 2e+09 m across"},
    {OBJECT("sphere: 1, velocty: [1, 0, 0]"), "no key 'velocty'|'velocity'"},
    {TWO "world: {objects: [{id: a, sphere: 1}]}", "world.yaml:4: the id 'a' is taken, on line 2"},
    {ROPE("length: 8, from: {body: a}, to: {body: b}"), "world.yaml:4: r: its length is 8 m|9"},
    {ROPE("from: {body: a/chasis}, to: {body: b}"), "world.yaml:4: r: 'a' has no body|'chassis'"},
    {ROPE("from: {body: c/chassis}, to: {body: b}"), "world.yaml:4: c/chassis: no vehicle"},
    {ROPE("from: {body: chassis}, to: {body: b}"), "world.yaml:4: chassis: no vehicle"},
    {ROPE("from: {winch: a/chassis}, to: {body: b}"), "a/chassis is a body, and not a winch"},
    {ROPE("from: {object: tree}, to: {body: b}"), "no object has the id 'tree'"},
    {ROPE("from: {body: a}"), "world.yaml:4: to: expected {body"},
    {ROPE("from: {body: a}, to: {body: a, at: [1, 0, 0]}"), "r: both ends are on one body"},
    {ROPE("from: {at: [0, 0, 0]}, to: {at: [1, 0, 0]}"), "r: neither end is on a vehicle"},
    {ROPE("from: {body: a}, to: {body: b}, damping: 9"), "r: damping|needs a stiffness"},
    {ROPE("from: {body: a}, to: {body: b}") ", log: [r/tenson]", "'r/tenson'|'tension'"},
    {TWO "world: {}, log: [r/tension]", "no vehicle, object or rope has the id 'r'"},
    {OBJECT("sphere: 1, position: [30, 0, 50 cm]"), "world.yaml:4: position: 'cm' may be the unit"},
    {OBJECT("sphere: 1, velocity: [[0, [9, 0, 1 km/h]]]"), "velocity: 'km/h' may be the unit"},
    {OBJECT("sphere: 1, velocity: [1 km/s, 0, 0]"), "velocity: 1000 is out of range"},
    {OBJECT("sphere: 1, scale: 2"), "world.yaml:4: o: only a hull has a scale"},
    {TWO "log: [a/contact_force]", "world.yaml:4: a/contact_force: |add 'world: {}'"},
    {"fleet: [{blueprint: crate.xml, events: [{when: contact_force > 0}]}]", "add 'world: {}'"},
    {OBJECT("sphere: 1") ", log: [speed]", "expected one of contact_force, x, y, z"},
    {"world: {objects: [{id: o, sphere: 1}]},\nfleet: [{blueprint: crate.xml, events: [{when: o/* "
     "> 0}]}]",
     "world.yaml:3: when: 'o/*' is 4 numbers"},
    {TWO "world: [1]", "world.yaml:4: |a world"},
};

START_TEST(mistakes_are_refused_with_their_place)
{
    add_crate_and_truck("");
    add_file("flat.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 1 1 0\n");
    ck_assert_int_eq(try_world(60, MISTAKES[_i][0]), DG_BAD_INPUT);
    ck_assert_uint_eq(error_count(), 1);
    assert_errors(MISTAKES[_i][1]);
}

static void count_visit(void *visits, int box)
{
    ((int *)visits)[box]++;
}

/* Some boxes are too large for cells, and some are empty. */
static void check_grid(void *pool)
{
    enum {
        COUNT = 300
    };
    dg_bounds boxes[COUNT];
    for (int i = 0; i < COUNT; i++) {
        const dg_vec at = {uniform(-60, 60), uniform(-60, 60), uniform(0, 4)};
        const double size = i < 290 ? uniform(0.1, 4) : uniform(10, 150);
        boxes[i] = i % 50 ? dg_grown((dg_bounds){at, at}, size) : DG_NO_BOUNDS;
    }
    const dg_grid_of_boxes grid = dg_grid_boxes(&(dg_arena){.pool = pool}, boxes, COUNT, 290);
    for (const dg_bounds *a = boxes; a < boxes + COUNT; a++) {
        int visits[COUNT] = {0};
        dg_visit_boxes(&grid, a, count_visit, visits);
        for (int i = 0; i < COUNT; i++) {
            const dg_vec up = dg_sub(boxes[i].high, a->low), down = dg_sub(a->high, boxes[i].low);
            if (visits[i] !=
                (fmin(fmin(up.x, up.y), fmin(up.z, down.x)) >= 0 && down.y >= 0 && down.z >= 0))
                ck_abort_msg("box %td meets box %d %d times", a - boxes, i, visits[i]);
        }
    }
}

START_TEST(the_grid_finds_each_overlap_once)
{
    seed_random(1);
    ck_assert(dg_pool_run(test_pool(), check_grid, test_pool()));
}

SUITE(worlds)
{
    tcase_add_loop_test(tests, threads_and_snapshots_change_no_bit, 0, 2);
    tcase_add_test(tests, a_vehicle_that_touches_nothing_steps_as_it_does_alone);
    tcase_add_test(tests, things_come_and_go);
    tcase_add_test(tests, an_island_fails_as_one);
    tcase_add_test(tests, its_outputs_are_logged_and_watched);
    tcase_add_test(tests, an_object_s_numbers_take_units_and_its_outputs_patterns);
    tcase_add_loop_test(tests, a_setting_without_an_id_is_for_the_vehicles_that_have_its_field, 0,
                        3);
    ADD_LOOP(tests, mistakes_are_refused_with_their_place, MISTAKES);
    tcase_add_test(tests, the_grid_finds_each_overlap_once);
}
