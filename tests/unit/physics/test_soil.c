/* Soil that remembers: ruts, digging and bulldozing. */
#include "physics/ground/ruts.h"
#include "rig.h"

static const truck CAR = {.axles = 2, .driven = 4, .tire = "magic_formula"};
static const double RATES[] = {30, 60, 1000};
#define WIDTH 0.25

/* The work that goes into each metre of a fresh rut: b k z^(n + 1) / (n + 1). */
static double compaction(const char *name, double sinkage)
{
    const dg_soil *soil = dg_soil_named(name);
    return (soil->kc + WIDTH * soil->kphi) * pow(sinkage, soil->n + 1) / (soil->n + 1);
}

/* How far pressed soil springs back, under a wheel of that radius. */
static double rebound(double load, double radius)
{
    return load / (4e7 * WIDTH * radius);
}

/* What is left of that work for a second wheel with the same load. */
static double reloading(const char *name, double sinkage, double load, double radius)
{
    return compaction(name, sinkage) - compaction(name, sinkage - rebound(load, radius));
}

static dg_rut_range ruts(void)
{
    dg_rut_range range;
    assert_ok(dg_vehicle_get_ruts(rig.vehicle, &range));
    return range;
}

static double deepest_rut(void)
{
    double depth = 0;
    dg_rut rut = {.size = sizeof rut};
    for (uint64_t i = ruts().first; dg_vehicle_get_rut(rig.vehicle, i, &rut); i++)
        depth = dg_max(rut.depth, depth);
    return depth;
}

static void push(double x, double y, double z)
{
    assert_ok(dg_vehicle_push(rig.vehicle, (double[]){x, y, z}, NULL, NULL, rig.errors));
}

/* A chassis that keeps its speed and stays level, on soft springs that give each wheel its load. */
static void load_carriage(const char *road, double first_load, double second_load, double offset)
{
    const char *wheels = "";
    for (int i = 0; i < 2; i++)
        wheels = text("%s<wheel name='w%d' transform='%g %g 0' radius='0.5' width='%g' mass='0' "
                      "inertia='1' suspension_stiffness='1e-3' suspension_damping='100' "
                      "suspension_preload='%g' tire_stiffness='1e6'/>",
                      wheels, i, -1.2 * i, offset * i, WIDTH, i ? second_load : first_load);
    load(text("<chassis name='chassis' mass='1e12' inertia='1e15 1e15 1e15'/>%s%s", wheels,
              links("chassis.body w*.mount")));
    use_road(road);
    assert_ok(dg_vehicle_set_gravity(rig.vehicle, 0));
}

static void tow(double speed, double yaw, double seconds)
{
    start_at(
        (dg_placement){.x = 556440.3, .y = -77.7, .yaw = yaw, .speed = speed, .unsettled = true});
    run(seconds);
}

static const struct {
    const char *soil;
    double rate, speed, yaw;
} PASSES[] = {{"sand", 30, 14, 0},  {"sand", 30, 25, 0.785},  {"sand", 1000, 3, 2.1},
              {"clay", 60, -4, -1}, {"sand", 200, 0.45, 0.3}, {"clay", 30, 2, 4}};

/* The first wheel meets none of its own rut. The second pays only for the soil's rebound. */
START_TEST(compaction_is_work_done_once)
{
    load_carriage(text("material: %s", PASSES[_i].soil), 8000, 8000, 0);
    rig.rate = PASSES[_i].rate;
    tow(PASSES[_i].speed, PASSES[_i].yaw, 1 + 3 / fabs(PASSES[_i].speed));
    const double z = get("w0.sinkage"), way = copysign(1, PASSES[_i].speed);
    const char *first = way > 0 ? "w0.fx" : "w1.fx", *second = way > 0 ? "w1.fx" : "w0.fx";
    for (int i = 0; i < 40; i++, step()) {
        assert_close(-way * get(first), compaction(PASSES[_i].soil, z), 0.01);
        assert_close(-way * get(second), reloading(PASSES[_i].soil, z, 8000, 0.5), 0.05);
        assert_close(get("w1.sinkage"), get("w0.sinkage"), 0.01);
    }
}

START_TEST(a_heavier_wheel_pays_for_the_difference)
{
    load_carriage("material: sand", 4000, 12000, 0);
    rig.rate = RATES[_i];
    tow(4, 1, 2);
    assert_close(-get("w1.fx"),
                 compaction("sand", get("w1.sinkage")) -
                     compaction("sand", get("w0.sinkage") - rebound(4000, 0.5)),
                 0.005);
}

START_TEST(a_lighter_wheel_runs_on_the_floor_of_the_rut)
{
    load_carriage("material: sand", 12000, 3000, 0);
    rig.rate = RATES[_i];
    tow(4, 1, 2);
    assert_near(get("w1.sinkage"), get("w0.sinkage") - rebound(9000, 0.5), 1e-4);
    assert_near(get("w1.fx"), 0, 0.02 * fabs(get("w0.fx")));
}

START_TEST(a_wheel_that_is_partly_in_a_rut_pays_for_the_rest)
{
    const double share = (const double[]){0.25, 0.5, 0.75, 1}[_i];
    load_carriage("material: sand", 8000, 8000, share * WIDTH);
    tow(4, 0.6, 2);
    const double z = get("w0.sinkage");
    assert_close(-get("w1.fx"),
                 dg_lerp(reloading("sand", z, 8000, 0.5), compaction("sand", z), share), 0.005);
}

/* It is pushed out and pulled back, slowly. The work is the force times the distance. */
static double work_to_reach(double x)
{
    double work = 0;
    for (const double way = copysign(1, x - get("chassis.x")); way * (x - get("chassis.x")) > 0;) {
        const double force = 2e4 * (way - get("chassis.vx")), from = get("chassis.x");
        push(force, 0, 0);
        step();
        work += force * (get("chassis.x") - from);
        ck_assert_double_lt(dg_vehicle_statistics(rig.vehicle)->time, 60);
    }
    return work;
}

START_TEST(reversing_along_its_ruts_is_easy)
{
    load_truck(CAR);
    use_road("material: sand");
    rig.rate = RATES[_i];
    start(0, 0);
    work_to_reach(4);
    const double out = work_to_reach(6), z = get("wheel_0l.sinkage");
    assert_close(out, 2 * 2 * compaction("sand", z), 0.12);
    work_to_reach(4);
    assert_near(work_to_reach(2),
                2 * 4 * reloading("sand", z, total_mass(CAR) * G / 4, WHEEL_RADIUS), 0.03 * out);
    assert_near(get("wheel_0l.sinkage"), z, 0.1 * z);
}

START_TEST(a_load_that_comes_and_goes_presses_once)
{
    load_truck(CAR);
    use_road(_i % 2 ? "material: clay" : "material: sand");
    set("wheel_*.braking_torque", 1e4);
    rig.rate = RATES[_i];
    start(0, 0);
    const double fresh = get("wheel_0l.sinkage");
    double sinkage[4];
    for (int cycle = 0; cycle < 4; cycle++) {
        for (int i = 0; i < 3 * rig.rate; i++, step())
            push(0, 0, -total_mass(CAR) * G * pow(sin(DG_PI * dg_min(i / rig.rate / 2, 1)), 2));
        sinkage[cycle] = get("wheel_0l.sinkage");
    }
    ck_assert_double_gt(sinkage[0], 1.3 * fresh);
    assert_close(sinkage[3], sinkage[1], 0.01);
    run(2);
    const double z = get("chassis.z");
    run(_i < 2 ? 60 : 3);
    assert_near(get("chassis.z"), z, 1e-6);
}

/* On the spot, L d(dug) = K (1 - dug / room) d(slid), with L = 2 sqrt(D (z + dug)). */
START_TEST(a_spinning_wheel_digs_in)
{
    const dg_soil *sand = dg_soil_named("sand");
    load_belt(8000, DG_ZERO, 0, sand);
    rig.rate = RATES[_i];
    run(2);
    const double z = get("w.sinkage"), room = 0.7 * BELT_RADIUS - z;
    set("dyno.speed", 2 / BELT_RADIUS);
    double dug = 0;
    for (int second = 0; second < 4; second++) {
        for (int i = 0; i < 1000; i++)
            dug += 2e-3 * sand->shear_modulus * (1 - dug / room) / (2 * sqrt(z + dug));
        run(1);
        assert_near(get("w.sinkage"), z + dug, 0.004);
    }
    assert_near(deepest_rut(), z + dug, 0.015);
    set("dyno.speed", 100);
    run(5);
    assert_close(get("w.sinkage"), 0.7 * BELT_RADIUS, 0.01);
}

/* A locked wheel is dragged sideways. Rankine's pressure is summed over the circle's segment. */
START_TEST(a_wheel_s_side_bulldozes)
{
    const char *name = _i ? "clay" : "sand";
    const dg_soil *soil = dg_soil_named(name);
    const double load = 9000, r = BELT_RADIUS, root = tan(DG_PI / 4 + soil->friction_angle / 2);
    load_belt(load, (dg_vec){0, 1, 0}, 0, soil);
    set("w.friction", 0);
    run(5);
    const double z = get("w.sinkage");
    double wall = 0;
    for (int i = 0; i < 1000; i++) {
        const double s = z * (i + 0.5) / 1000, chord = 2 * sqrt(r * r - pow(r - z + s, 2));
        wall += (15700 * s * root + 2 * soil->cohesion) * root * chord * z / 1000;
    }
    assert_close(-get("w.fy") - compaction(name, z), wall, 0.03);
}

static double energy(void)
{
    return rolling_mass(CAR) * pow(get("chassis.speed"), 2) / 2 +
           TRUCK_MASS * G * get("chassis.z") + WHEEL_MASS * G * wheel_sum(CAR, "z");
}

/* Its ruts are made under three times the weight. It then coasts across them, or out of them. */
START_TEST(crossing_or_leaving_a_rut_is_smooth_and_makes_no_energy)
{
    const double yaw = (const double[]){0.02, 0.3, DG_PI / 2}[_i / 3];
    load_truck(CAR);
    use_road("material: {like: sand, kphi: 6e6}");
    rig.rate = RATES[_i % 3];
    assert_ok(dg_vehicle_set_gravity(rig.vehicle, 3 * G));
    start_at((dg_placement){.x = -8, .speed = 12});
    run(1.2);
    assert_ok(dg_vehicle_set_gravity(rig.vehicle, G));
    const dg_placement back = {
        .size = sizeof back, .x = -4, .y = -3 * sin(yaw), .yaw = yaw, .speed = 6};
    assert_ok(dg_vehicle_place(rig.vehicle, &back, rig.errors));
    const double load = total_mass(CAR) * G / 4, springs = 4 * load * load / (2 * TRUCK_SPRING);
    double least = energy(), deepest = 0, shallowest = 1;
    for (int i = 0; i < 2.5 * rig.rate; i++) {
        step();
        ck_assert_double_lt(energy(), least + 0.1 * springs);
        ck_assert_double_lt(get("wheel_0l.load"), 2 * load);
        least = dg_min(energy(), least);
        deepest = dg_max(get("wheel_0l.sinkage"), deepest);
        shallowest = dg_min(get("wheel_0l.sinkage"), shallowest);
    }
    ck_assert_double_gt(deepest, 1.1 * shallowest);
}

START_TEST(a_host_reads_ruts_where_the_wheels_went)
{
    load_carriage("{grade: 0, material: sand}", 8000, 8000, 0);
    tow(5, 0, 4);
    dg_rut rut = {.size = sizeof rut};
    ck_assert(dg_vehicle_get_rut(rig.vehicle, ruts().end - 1, &rut));
    assert_near(rut.to[0], get("w0.x"), 0.5);
    assert_near(rut.to[1], get("w0.y"), 1e-6);
    assert_near(rut.to[2], 0, 1e-6);
    assert_near(rut.to[0] - rut.from[0], 0.55, 0.06);
    assert_near(rut.width, WIDTH, 1e-6);
    assert_near(rut.depth, get("w0.sinkage") - rebound(8000, 0.5), 1e-6);
    ck_assert_uint_lt(ruts().end - ruts().first, 20 / 0.5 + 8); /* the second wheel adds none */
    ck_assert(!dg_vehicle_get_rut(rig.vehicle, ruts().end, &rut));
    ck_assert(!dg_vehicle_get_rut(rig.vehicle, ruts().first, &(dg_rut){0}));

    const uint64_t end = ruts().end;
    assert_ok(dg_vehicle_reset(rig.vehicle));
    ck_assert(ruts().first == end && ruts().end == end);
}

START_TEST(a_failed_step_leaves_no_rut)
{
    add_file("s.lua", "input('fails') function post_step(self) assert(self.inputs.fails == 0) end");
    load(text("<chassis name='chassis' mass='800' inertia='1e9 1e9 1e9'/><script name='s' "
              "file='s.lua'/><wheel name='w' file='pickup_wheel.xml'/>%s",
              links("chassis.body w.mount")));
    use_road("material: sand");
    start(20, 0);
    assert_ok(dg_vehicle_step(rig.vehicle, 0.1, rig.errors));
    const uint64_t first = ruts().end - ruts().first, end = ruts().end;
    set("s.fails", 1);
    ck_assert_int_eq(dg_vehicle_step(rig.vehicle, 0.1, rig.errors), DG_FAILED);
    ck_assert(first > 0 && ruts().end == end);
    const double resistance = get("w.fx");
    set("s.fails", 0);
    assert_ok(dg_vehicle_step(rig.vehicle, 0.1, rig.errors));
    assert_close(get("w.fx"), resistance, 0.1);
    ck_assert_uint_le(ruts().end - end, first + 1);
}

START_TEST(hard_ground_keeps_nothing)
{
    load_truck(CAR);
    use_road("patches: [{x: [50, 60], material: sand}]");
    start(10, 0);
    const size_t memory = dg_vehicle_statistics(rig.vehicle)->memory;
    run(4);
    ck_assert_uint_eq(dg_vehicle_statistics(rig.vehicle)->memory, memory);
    run(2);
    ck_assert_uint_gt(dg_vehicle_statistics(rig.vehicle)->memory, memory);
}

static double pressed_at(const dg_rutting *rutting, double x, double z)
{
    dg_rut_section section;
    dg_read_ruts(rutting, (dg_vec){x, 3, z}, (dg_vec){1, 0, 0}, 0.3, &section);
    return section.pressed[0];
}

START_TEST(the_oldest_ruts_are_forgotten_first)
{
    dg_rutting rutting = {0};
    for (int i = 0; i < DG_VEHICLE_RUTS + 100; i++) {
        dg_press_rut(&rutting, (dg_vec){i, 3, 0}, (dg_vec){i + 1, 3, 0}, 0.4, 0.125, 0);
        dg_keep_fresh_ruts(&rutting);
    }
    ck_assert_uint_lt(dg_ruts_memory(rutting.own), 810000);
    ck_assert_double_eq(pressed_at(&rutting, 99.5, 0), 0);
    for (int i = 100; i < DG_VEHICLE_RUTS + 100; i += 97)
        ck_assert_double_eq(pressed_at(&rutting, i + 0.5, 0), 0.125);
    ck_assert_double_eq(pressed_at(&rutting, 200, 4), 0); /* on a bridge */
    dg_ruts_destroy(rutting.own);
    dg_ruts_destroy(rutting.fresh);
}

#define LAPS 300
#define LAP_PIECES 12

/* Along x, each a little aside of the last and up to 1 % deeper. Returns its depth. */
static double press_lap(dg_rutting *rutting, int lap, double *y)
{
    const double depth = 0.05 * pow(1.005, lap) * uniform(1, 1.01), x = uniform(0, 0.5);
    *y = uniform(-0.5, 0.5);
    for (int i = 0; i < LAP_PIECES; i++) {
        dg_press_rut(rutting, (dg_vec){x + 0.5 * i, *y, 0}, (dg_vec){x + 0.5 * (i + 1), *y, 0}, 0.4,
                     depth, 0);
        dg_keep_fresh_ruts(rutting);
    }
    return depth;
}

/* Those that a reading visits: a buried one is saved with the negative of its width. */
static int count_exposed(const dg_ruts *ruts)
{
    dg_bytes bytes = {0};
    dg_ruts_save(ruts, &bytes);
    dg_cursor saved = dg_cursor_over(&bytes);
    int count = 0;
    for (int i = 0; saved.left; i++)
        count += dg_take_real(&saved) > 0 && i % 9 == 6;
    dg_bytes_free(&bytes);
    return count;
}

START_TEST(laps_bury_old_pieces_and_the_deepest_still_counts)
{
    dg_rutting rutting = {0};
    double y[LAPS], depths[LAPS];
    int early = 0, late = 0;
    seed_random(_i + 1);
    for (int lap = 0; lap < LAPS; lap++) {
        depths[lap] = press_lap(&rutting, lap, &y[lap]);
        if (lap % 5 == 0 && lap / 60 % 3 == 1)
            *(lap < LAPS / 2 ? &early : &late) += count_exposed(rutting.own);
    }
    ck_assert_uint_gt(dg_ruts_range(rutting.own).end, LAPS * LAP_PIECES / 2);
    ck_assert_int_lt(late, 1.3 * early);
    for (int i = 0; i < 500; i++) {
        const dg_vec at = {uniform(1, 5), uniform(-0.5, 0.5), 0};
        dg_rut_section section;
        dg_read_ruts(&rutting, at, (dg_vec){1, 0, 0}, 0.4, &section);
        double deepest = 0;
        for (int lap = 0; lap < LAPS; lap++)
            deepest =
                fmax(fmin((0.25 - fabs(at.y - 0.15 - y[lap])) / 0.1, 1) * depths[lap], deepest);
        ck_assert_double_le(section.pressed[0], deepest + 1e-6);
        ck_assert_double_ge(section.pressed[0], 0.97 * deepest);
    }
    dg_ruts_destroy(rutting.own);
    dg_ruts_destroy(rutting.fresh);
}

START_TEST(saved_ruts_are_checked)
{
    double reals[] = {5, 3, 0, 0.25, 0, 0, 0.4, 0.1, 0};
    static const double wrong[] = {NAN, 1e300, INFINITY, 0, 7, NAN, -5, -0.1, 1e3};
    for (int i = -1; i < 9; i++) {
        dg_bytes bytes = {0};
        for (int k = 0; k < 9; k++)
            dg_put_real(&bytes, k == i ? wrong[k] : reals[k]);
        ck_assert(dg_ruts_are_sound(dg_cursor_over(&bytes)) == (i < 0));
        bytes.size -= 8;
        ck_assert(!dg_ruts_are_sound(dg_cursor_over(&bytes)));
        dg_bytes_free(&bytes);
    }
}

/* It comes back along its ruts, so it strays if the snapshot lacks any. */
START_TEST(ruts_resume_bit_for_bit)
{
    dg_snapshot *snapshot = NULL;
    const void *bytes;
    size_t size;
    load_truck(CAR);
    use_road("material: sand");
    start(0, 0);
    work_to_reach(3);
    assert_ok(dg_snapshot_create(&snapshot, rig.errors));
    assert_ok(dg_vehicle_save(rig.vehicle, snapshot, rig.errors));
    const double work = work_to_reach(-3);
    if (_i) {
        assert_ok(dg_snapshot_encode(snapshot, &bytes, &size, rig.errors));
        assert_ok(dg_snapshot_decode(snapshot, bytes, size, rig.errors));
        load_truck(CAR);
        use_road("material: sand");
    }
    assert_ok(dg_vehicle_restore(rig.vehicle, snapshot, rig.errors));
    ck_assert_double_eq(work_to_reach(-3), work);
    dg_snapshot_destroy(snapshot);
}

/* Three in a row, of which the last is partly beside the ruts. */
static dg_world *form_convoy(size_t threads, dg_vehicle *vehicles[3])
{
    dg_world *world = NULL;
    assert_ok(dg_world_create(&(dg_world_def){sizeof(dg_world_def), threads}, &world, rig.errors));
    for (int i = 0; i < 3; i++) {
        const dg_placement at = {.size = sizeof at, .x = -7 * i, .y = 0.1 * (i == 2), .speed = 12};
        assert_ok(dg_vehicle_create(rig.model, &vehicles[i], rig.errors));
        assert_ok(dg_vehicle_set_ground(vehicles[i], rig.ground));
        const dg_resident_def def = {.size = sizeof def, .vehicle = vehicles[i], .placement = &at};
        assert_ok(dg_world_add_vehicle(world, &def, rig.errors));
    }
    return world;
}

static double read_after(dg_world *world, int steps, dg_vehicle *vehicle, const char *path)
{
    double value = 0;
    for (int i = 0; i < steps; i++)
        assert_ok(dg_world_step(world, 1.0 / 60, rig.errors));
    assert_ok(dg_get(vehicle, field(path), &value));
    return value;
}

START_TEST(a_world_shares_its_ruts_on_any_threads_and_resumes_with_them)
{
    dg_vehicle *one[3], *many[3];
    dg_snapshot *snapshot = NULL;
    const void *bytes;
    size_t size;
    load_truck(CAR);
    use_road("material: sand");
    dg_world *first = form_convoy(1, one), *second = form_convoy(3, many);
    const double leading = read_after(first, 70, one[0], "wheel_0l.fx");
    ck_assert_double_lt(fabs(read_after(first, 0, one[1], "wheel_0l.fx")), -0.2 * leading);
    assert_ok(dg_snapshot_create(&snapshot, rig.errors));
    assert_ok(dg_world_save(first, snapshot, rig.errors));
    const double x = read_after(first, 20, one[2], "chassis.x");
    ck_assert_double_eq(read_after(second, 90, many[2], "chassis.x"), x);

    assert_ok(dg_snapshot_encode(snapshot, &bytes, &size, rig.errors));
    assert_ok(dg_snapshot_decode(snapshot, bytes, size, rig.errors));
    assert_ok(dg_world_restore(second, snapshot, rig.errors));
    ck_assert_double_eq(read_after(second, 20, many[2], "chassis.x"), x);

    dg_rut_range range;
    assert_ok(dg_world_remove_vehicle(first, one[0]));
    assert_ok(dg_vehicle_get_ruts(one[0], &range));
    ck_assert(range.first == range.end);
    dg_world_destroy(first);
    assert_ok(dg_vehicle_step(one[1], 0.1, rig.errors));
    dg_world_destroy(second);
    dg_snapshot_destroy(snapshot);
    for (int i = 0; i < 3; i++) {
        dg_vehicle_destroy(one[i]);
        dg_vehicle_destroy(many[i]);
    }
}

SUITE(soil)
{
    ADD_LOOP(tests, compaction_is_work_done_once, PASSES);
    ADD_LOOP(tests, a_heavier_wheel_pays_for_the_difference, RATES);
    ADD_LOOP(tests, a_lighter_wheel_runs_on_the_floor_of_the_rut, RATES);
    tcase_add_loop_test(tests, a_wheel_that_is_partly_in_a_rut_pays_for_the_rest, 0, 4);
    ADD_LOOP(tests, reversing_along_its_ruts_is_easy, RATES);
    ADD_LOOP(tests, a_load_that_comes_and_goes_presses_once, RATES);
    ADD_LOOP(tests, a_spinning_wheel_digs_in, RATES);
    tcase_add_loop_test(tests, a_wheel_s_side_bulldozes, 0, 2);
    tcase_add_loop_test(tests, crossing_or_leaving_a_rut_is_smooth_and_makes_no_energy, 0, 9);
    tcase_add_test(tests, a_host_reads_ruts_where_the_wheels_went);
    tcase_add_test(tests, a_failed_step_leaves_no_rut);
    tcase_add_test(tests, hard_ground_keeps_nothing);
    tcase_add_test(tests, the_oldest_ruts_are_forgotten_first);
    tcase_add_loop_test(tests, laps_bury_old_pieces_and_the_deepest_still_counts, 0, 3);
    tcase_add_test(tests, saved_ruts_are_checked);
    tcase_add_loop_test(tests, ruts_resume_bit_for_bit, 0, 2);
    tcase_add_test(tests, a_world_shares_its_ruts_on_any_threads_and_resumes_with_them);
}
