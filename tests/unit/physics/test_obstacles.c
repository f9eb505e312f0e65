/* Walls, fences and rails are solid from any side, at any speed, and give no energy. */
#include "rig.h"

static const truck CAR = {.axles = 2, .tire = "magic_formula"};
#define WEIGHT (total_mass(CAR) * G)
#define HALF_WIDTH 0.125

enum {
    MESH,
    FORMULA,
    HEIGHTMAP,
    KINDS
};

/* Across the way, from x = 10 to 10 + `thickness`. In a heightmap it is a cell wider at its foot.
 */
static void use_wall(int kind, double thickness, double height)
{
    const char *row = "";
    const double end = 10 + thickness;
    for (int i = 0; i < 300; i++)
        row = text("%s %g", row, i >= 100 && i < 10 * end + 0.5 ? height : 0);
    add_file(
        "wall.asc",
        text("ncols 300\nnrows 2\nxllcenter 0\nyllcenter 0\ncellsize 0.1\n%s\n%s\n", row, row));
    add_file("wall.obj",
             profile_mesh(text("-99 0, 10 0, 10 %g, %g %g, %g 0, 99 0", height, end, height, end)));
    use_road(kind == MESH ? "terrain: wall.obj"
             : kind == FORMULA
                 ? text("surface: 'x > 10 and x < %g and %g or 0'", end + 0.13, height)
                 : "terrain: wall.asc");
}

static void push_for_a_step(dg_vec impulse)
{
    double force[3];
    dg_store(force, dg_scale(impulse, rig.rate));
    assert_ok(dg_vehicle_push(rig.vehicle, force, NULL, NULL, rig.errors));
    step();
}

/* However soft the tyre, its rim is half as wide. */
START_TEST(a_wheel_s_side_is_solid)
{
    double nearest = -INFINITY;
    load_truck(CAR);
    set("wheel_*.friction", 0);
    set("wheel_*.tire_stiffness", 2e5);
    use_wall(_i % KINDS, 5, 1.5);
    rig.rate = _i < KINDS ? 30 : 500;
    start_at((dg_placement){.x = 7, .yaw = DG_PI / 2});
    push_for_a_step((dg_vec){8 * total_mass(CAR), 0, 0});
    for (int i = 0; i < 0.5 * rig.rate; i++) {
        step();
        nearest = fmax(nearest, get("wheel_0r.x"));
    }
    const double face = _i % KINDS == HEIGHTMAP ? 9.9 + 0.1 * WHEEL_RADIUS / 1.5 : 10;
    assert_near(nearest, face - HALF_WIDTH / 2, 0.015);
}

/* Without friction, a wall can push only along its normal. The wall is at a slant to the lattice
 * that the formula is cut on. */
START_TEST(a_glancing_wheel_keeps_its_speed_along_a_wall)
{
    const double slant = 0.4, heading = slant + 80 * DG_PI / 180;
    load_truck(CAR);
    set("wheel_*.friction", 0);
    use_road(text("surface: '%.17g * x + %.17g * y > 2 and 2 or 0'", cos(slant), sin(slant)));
    start(15, heading);
    run(1);
    const double x = get("chassis.x"), y = get("chassis.y");
    run(0.1);
    const double dx = (get("chassis.x") - x) / 0.1, dy = (get("chassis.y") - y) / 0.1;
    assert_close(dy * cos(slant) - dx * sin(slant), 15 * sin(heading - slant), 0.01);
    ck_assert_double_lt(dx * cos(slant) + dy * sin(slant), 0.1);
}

/* Likewise a box, on a wall of small tiles. */
START_TEST(a_glancing_box_keeps_its_speed_along_a_wall)
{
    const char *mesh = "";
    for (int i = 0; i < 120; i++)
        mesh = text("%sv 4 %g -9\nv 4 %g -9\nv 4 %g 9\nv 4 %g 9\nf -4 -3 -2 -1\n", mesh, i * 0.25,
                    (i + 1) * 0.25, (i + 1) * 0.25, i * 0.25);
    add_file("tiles.obj", text("%s%s", profile_mesh("-9 -9, 9 -9"), mesh));
    load("<chassis name='chassis' mass='100' inertia='20 40 50' size='2 1 0.5' box_friction='0'/>");
    use_road("terrain: tiles.obj");
    assert_ok(dg_vehicle_set_gravity(rig.vehicle, 0));
    rig.rate = 30;
    start_at((dg_placement){.has_z = true, .unsettled = true, .yaw = 1.3, .speed = 20});
    run(1);
    assert_close(get("chassis.y"), 20 * sin(1.3), 0.005);
    ck_assert_double_lt(get("chassis.x"), 3.5);
}

static const char *const TRUCKS[] = {"man_8x8", "hmmwv_4x4"};

static void assert_hubs_are_outside(double height)
{
    const dg_field *x[8], *z[8];
    size_t count;
    assert_ok(dg_model_match(rig.model, "wheel_*.x", x, 8, &count, rig.errors));
    assert_ok(dg_model_match(rig.model, "wheel_*.z", z, 8, &count, rig.errors));
    for (size_t i = 0; i < count; i++) {
        double hub[2];
        assert_ok(dg_get(rig.vehicle, x[i], &hub[0]));
        assert_ok(dg_get(rig.vehicle, z[i], &hub[1]));
        ck_assert(hub[0] < 4 || hub[1] > height);
    }
}

/* The MAN's axles swing about a roll centre, which a wall has less leverage on than the road. */
START_TEST(no_glancing_blow_puts_a_hub_inside_a_barrier)
{
    for (int k = 0; k < 8; k++) {
        const double height = k & 1 ? 0.5 : 1;
        load_file(TRUCKS[_i]);
        use_road(text("step: {x: 4, height: %g}", height));
        rig.rate = k & 2 ? 30 : 200;
        start(k & 4 ? 15 : 25, k & 4 ? 1.05 : 1.3);
        for (int i = 0; i < 1.5 * rig.rate; i++) {
            step();
            assert_hubs_are_outside(height);
        }
    }
}

/* With a box, and on its wheels alone; from places a fraction of a step apart. */
START_TEST(a_thin_fence_stops_a_vehicle_and_gives_it_nothing)
{
    for (int k = 0; k < 4; k++) {
        if (k % 2)
            load_file("awd_8x8");
        else
            load_truck(CAR);
        use_wall(_i, 0, 3);
        rig.rate = 30;
        start_at((dg_placement){.x = 4 + 0.23 * k, .speed = 25});
        for (int i = 0; i < 9; i++) {
            step();
            ck_assert_double_lt(get("chassis.speed"), 25.1);
            ck_assert_double_lt(get("chassis.x"), 10);
        }
    }
}

/* The rail is at the height of the centre of mass, and a step is three times as long as it is high.
 */
START_TEST(a_thin_rail_stops_a_fast_box)
{
    add_file("rail.obj",
             text("%sv 10 -9 -0.15\nv 10 9 -0.15\nv 10 9 0.15\nv 10 -9 0.15\nf -4 -3 -2 -1\n",
                  profile_mesh("-9 -9, 99 -9")));
    load(text("<chassis name='chassis' mass='100' inertia='20 40 50' size='%g 1 1'/>",
              _i % 2 ? 4 : 0.4));
    use_road("terrain: rail.obj");
    assert_ok(dg_vehicle_set_gravity(rig.vehicle, 0));
    rig.rate = 30;
    start_at((dg_placement){.x = 0.17 * _i, .has_z = true, .unsettled = true, .speed = 30});
    run(0.6);
    assert_near(get("chassis.x"), _i % 2 ? 8 : 9.8, 1e-3);
    assert_near(get("chassis.speed"), 0, 1e-3);
}

/* Two of them, which are too thin for any lattice to find. */
START_TEST(a_box_rests_on_the_edges_of_fences)
{
    const char *row = "";
    for (int i = 0; i < 200; i++)
        row = text("%s %d", row, i == 69 || i == 133);
    add_file(
        "fences.asc",
        text("ncols 200\nnrows 2\nxllcenter -2\nyllcenter 0\ncellsize 0.02\n%s\n%s\n", row, row));
    add_file("fences.obj", text("%s%s%s", profile_mesh("-9 0, 9 0"), profile_mesh("-0.6 0, -0.6 1"),
                                profile_mesh("0.6 0, 0.6 1")));
    load("<chassis name='chassis' mass='100' inertia='20 40 50' size='2 1 0.5'/>");
    use_road(_i ? "terrain: fences.asc" : "terrain: fences.obj");
    start_at((dg_placement){.has_z = true, .z = 1.6, .unsettled = true});
    run(2);
    assert_near(get("chassis.z"), 1.25, 1e-3);
    assert_close(get("chassis.box_load"), 100 * G, 1e-3);
}

START_TEST(a_wall_is_seen_beyond_a_hollow)
{
    add_file("hollow.obj", profile_mesh("-9 0, 9 0, 9.1 0.004, 9.2 0.012, 9.3 0.024, 9.4 0.04, "
                                        "10 0.14, 10 3"));
    for (int k = 0; k < 8; k++) {
        load_truck(CAR);
        set("wheel_*.friction", 0);
        use_road("terrain: hollow.obj");
        rig.rate = 30;
        start_at((dg_placement){.x = 0.125 * k, .speed = 30});
        for (int i = 0; i < 12; i++) {
            step();
            ck_assert_double_lt(get("wheel_0l.x"), 10 - WHEEL_RADIUS / 2 + 0.01);
        }
    }
}

START_TEST(a_kerb_alongside_does_not_divide_the_step)
{
    load_truck(CAR);
    use_wall(_i, 5, 0.3);
    start_at((dg_placement){
        .x = 9.7 - HALF_WIDTH - TRUCK_TRACK / 2, .y = -15, .yaw = DG_PI / 2, .speed = 25});
    run(1);
    ck_assert_uint_eq(dg_vehicle_statistics(rig.vehicle)->substeps, 60);
}

/* A floor and a ceiling that close in on it, and that it is already 5 cm inside of. */
START_TEST(a_wedged_box_is_not_shot_out)
{
    add_file("wedge.obj",
             text("%s%s", profile_mesh("-9 -0.2, 9 -0.2"), profile_mesh("-9 0.29, 9 0.11")));
    load("<chassis name='chassis' mass='100' inertia='20 40 50' size='2 1 0.5' box_friction='0'/>");
    use_road("terrain: wedge.obj");
    start_at((dg_placement){.has_z = true, .unsettled = true});
    step();
    ck_assert_double_lt(get("chassis.speed"), 0.5);
}

/* Along z its mass lies at a mean square distance of (Ixx + Iyy - Izz) / 2 m. */
START_TEST(a_body_without_a_size_lies_on_what_its_inertia_implies)
{
    load_truck(CAR);
    set_text("chassis.center_of_mass", "0 0 1");
    start_at((dg_placement){.has_z = true, .z = 2, .unsettled = true, .roll = 3, .speed = 4});
    run(5);
    assert_near(get("chassis.z"), sqrt((1500 + 5000 - 5500) / (2 * TRUCK_MASS)), 1e-4);
    assert_close(get("chassis.box_load"), WEIGHT, 1e-4);
}

/* As people do who want no transfer of load. */
START_TEST(upright_it_stands_on_its_wheels_wherever_its_mass_is)
{
    load_truck(CAR);
    set_text("chassis.center_of_mass", "0 0 -0.6");
    set("wheel_*.braking_torque", 1e4);
    use_ground(_i ? 0.9 : 0, 0, 2);
    start(0, 0);
    run(2);
    ck_assert_double_eq(get("chassis.box_load"), 0);
    assert_close(wheel_sum(CAR, "load"), WEIGHT * cos(_i ? 0.9 : 0), 1e-3);
}

/* It is taken up at 0.25 m/s, and a mass on a spring reaches twice that at the most. */
START_TEST(ground_that_is_swapped_for_higher_lifts_a_vehicle_gently)
{
    const double rise = _i ? 1 : 0.15;
    double fastest = 0;
    dg_ground *higher;
    load_truck(CAR);
    start(0, 0);
    const double z = get("chassis.z");
    const dg_ground_def def = {sizeof def, .road = text("{surface: '%g'}", rise)};
    assert_ok(dg_ground_load(rig.context, &def, &higher, rig.errors));
    assert_ok(dg_vehicle_set_ground(rig.vehicle, rig.ground = higher));
    for (int i = 0; i < 400; i++) {
        step();
        fastest = fmax(fastest, get("chassis.vz"));
    }
    assert_near(fastest, 0.375, 0.125);
    assert_near(get("chassis.z"), z + rise, 1e-3);
}

SUITE(obstacles)
{
    tcase_add_loop_test(tests, a_wheel_s_side_is_solid, 0, 2 * KINDS);
    tcase_add_test(tests, a_glancing_wheel_keeps_its_speed_along_a_wall);
    tcase_add_test(tests, a_glancing_box_keeps_its_speed_along_a_wall);
    ADD_LOOP(tests, no_glancing_blow_puts_a_hub_inside_a_barrier, TRUCKS);
    tcase_add_loop_test(tests, a_thin_fence_stops_a_vehicle_and_gives_it_nothing, 0, KINDS);
    tcase_add_loop_test(tests, a_thin_rail_stops_a_fast_box, 0, 6);
    tcase_add_loop_test(tests, a_box_rests_on_the_edges_of_fences, 0, 2);
    tcase_add_test(tests, a_wall_is_seen_beyond_a_hollow);
    tcase_add_loop_test(tests, a_kerb_alongside_does_not_divide_the_step, 0, KINDS);
    tcase_add_test(tests, a_wedged_box_is_not_shot_out);
    tcase_add_test(tests, a_body_without_a_size_lies_on_what_its_inertia_implies);
    tcase_add_loop_test(tests, upright_it_stands_on_its_wheels_wherever_its_mass_is, 0, 2);
    tcase_add_loop_test(tests, ground_that_is_swapped_for_higher_lifts_a_vehicle_gently, 0, 2);
}
