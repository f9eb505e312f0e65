/* A body's further shapes, on each kind of ground. */
#include "rig.h"

#define GROUNDS 4
#ifndef DROPS
#define DROPS 12
#endif

/* Its base is 1.2 m by 0.8 m, and its centroid a quarter of 0.9 m above that. */
#define PYRAMID "v -.6 -.4 0\nv .6 -.4 0\nv .6 .4 0\nv -.6 .4 0\nv 0 0 .9\nv 0 0 .1\n"
#define SPHERE "kind='sphere' radius='0.4'"
#define UPRIGHT "kind='cylinder' radius='0.4' length='0.9'"
#define LYING UPRIGHT " transform='0 0 0, 90 0 0 deg'"
#define HULL "kind='hull' mesh='hull.obj'"
#define BOX "kind='box' size='1 0.6 0.5' transform='0 0 0, 0 0 30 deg'"

/* NOLINTNEXTLINE(bugprone-suspicious-missing-comma): LYING is two strings */
static const char *const SHAPES[] = {SPHERE, LYING, UPRIGHT, HULL, BOX};

static const char *graph_of(const char *shape)
{
    return text("<chassis name='chassis' mass='1e-6' inertia='1e-9 1e-9 1e-9'/>\n"
                "<shape name='s' mass='100' %s/>%s",
                shape, links("chassis.body s.mount"));
}

static void load_shape(const char *shape)
{
    add_file("hull.obj", PYRAMID);
    load(graph_of(shape));
}

/* One of SHAPES, or after those a body's own box. */
static void load_solid(size_t index)
{
    if (index < DG_COUNT(SHAPES))
        load_shape(SHAPES[index]);
    else
        load("<chassis name='chassis' mass='100' inertia='5.083 10.417 11.333' size='1 0.6 0.5'/>");
}

/* A host that knows only the three probes. Its ground is the plane through the origin. */
static void answer_plane(void *user, dg_ground_query *const *queries, size_t count)
{
    const dg_vec n = *(const dg_vec *)user;
    for (dg_ground_query *const *each = queries; each < queries + count; each++) {
        dg_ground_query *q = *each;
        ck_assert_int_le(q->probe, DG_PLUMB_PROBE);
        for (int k = 0; k < (q->probe == DG_BOX_PROBE ? 8 : 1); k++) {
            dg_vec p = dg_load(q->center);
            for (int i = 0; i < 3 && q->probe == DG_BOX_PROBE; i++)
                p = dg_add_scaled(p, k >> i & 1 ? q->extent[i] : -q->extent[i],
                                  dg_load(q->axes[i]));
            const double depth = -dg_dot(p, n);
            p = q->probe == DG_PLUMB_PROBE ? dg_add_scaled(p, depth / n.z, DG_UP)
                                           : dg_add_scaled(p, depth, n);
            if (q->probe != DG_BOX_PROBE || depth > -q->reach)
                q->touches[q->count++] =
                    (dg_touch){{p.x, p.y, p.z}, {n.x, n.y, n.z}, depth, .friction = 1};
        }
    }
}

/* It falls along x: as a plane, heights, a mesh with a seam every 0.7 m, or a host's. */
static void use_slope(int ground, double angle)
{
    static dg_vec normal;
    const char *profile = text("-9 %.17g", 9 * tan(angle));
    for (int i = -3; i < 40; i++)
        profile = text("%s, %.17g %.17g", profile, 0.7 * i, -0.7 * i * tan(angle));
    add_file("ground.obj", profile_mesh(profile));
    normal = (dg_vec){sin(angle), 0, cos(angle)};
    if (ground < 3) {
        use_road(ground == 0   ? text("grade: %.17g", -angle)
                 : ground == 1 ? text("surface: '%.17g * x'", -tan(angle))
                               : "terrain: ground.obj");
        return;
    }
    assert_ok(dg_ground_create_custom(answer_plane, &normal, &rig.ground, rig.errors));
    dg_vehicle_set_ground(rig.vehicle, rig.ground);
}

static dg_body_info body_info(void)
{
    dg_body_info body = {.size = sizeof body};
    ck_assert(dg_vehicle_get_body(rig.vehicle, 0, &body));
    return body;
}

static dg_pose pose_of(const dg_body_info *b)
{
    return (dg_pose){dg_load(b->pose), {b->pose[3], b->pose[4], b->pose[5], b->pose[6]}};
}

static dg_vec center_now(void)
{
    const dg_body_info b = body_info();
    return dg_pose_apply(pose_of(&b), dg_load(b.center));
}

/* For each kilogram. */
static double energy(void)
{
    const dg_body_info b = body_info();
    const dg_vec v = dg_load(b.velocity);
    const dg_vec w = dg_rotate(dg_quat_inverse(pose_of(&b).rotation), dg_load(b.angular_velocity));
    const dg_axes inertia = {dg_load(b.inertia[0]), dg_load(b.inertia[1]), dg_load(b.inertia[2])};
    return G * center_now().z + (dg_dot(v, v) + dg_dot(w, dg_from_axes(&inertia, w)) / b.mass) / 2;
}

/* a = g sin / (1 + I / m r^2) */
START_TEST(a_sphere_and_a_barrel_roll_down_a_slope)
{
    const bool is_barrel = _i / GROUNDS % 2;
    rig.rate = _i < 2 * GROUNDS ? 30 : 200;
    load_shape(is_barrel ? LYING : SPHERE);
    use_slope(_i % GROUNDS, 0.3);
    start(0, 0);
    run(0.2);
    assert_close(slope("chassis.speed", 2), G * sin(0.3) / (is_barrel ? 1.5 : 1.4), 1e-4);
    assert_close(get("chassis.pitch_rate") * 0.4, get("chassis.speed"), 1e-4);
    assert_close(get("s.load"), 100 * G * cos(0.3), 1e-4);
    assert_near(get("chassis.y"), 0, 1e-4);
}

/* a = g (sin - c cos) / (1 + I / m r^2), and below the slope c it stays. */
START_TEST(rolling_resistance_slows_and_holds)
{
    const bool is_barrel = _i % 2, is_steep = _i / 2 % 2;
    const double angle = is_steep ? 0.3 : 0.08;
    rig.rate = _i < 4 ? 30 : 1000;
    load_shape(text("%s rolling_resistance='0.1'", is_barrel ? LYING : SPHERE));
    use_slope(0, angle);
    start(0, is_barrel ? 0 : 0.6);
    run(0.2);
    assert_near(slope("chassis.speed", 0.5),
                is_steep * G * (sin(angle) - 0.1 * cos(angle)) / (is_barrel ? 1.5 : 1.4), 1e-3);
    ck_assert(is_steep || get("chassis.speed") < 1e-7);
}

START_TEST(a_sphere_skids_on_a_slope_beyond_its_grip)
{
    load_shape(SPHERE " friction='0.1'");
    use_slope(_i, 0.6);
    start(0, 0);
    run(0.2);
    assert_close(slope("chassis.speed", 0.5), G * (sin(0.6) - 0.1 * cos(0.6)), 1e-3);
    assert_close(slope("chassis.pitch_rate", 0.5), 2.5 * 0.1 * G * cos(0.6) / 0.4, 1e-3);
}

/* The barrel would tip at 0.73 rad. */
START_TEST(flat_shapes_rest_on_a_slope_without_creep)
{
    rig.rate = 30;
    load_shape(SHAPES[2 + _i / GROUNDS]);
    use_slope(_i % GROUNDS, 0.65);
    start(0, 0.7);
    const dg_vec settled = center_now();
    run(1);
    const dg_vec before = center_now();
    run(3);
    assert_near(dg_length(dg_sub(before, settled)), 0, 1e-4);
    assert_near(dg_length(dg_sub(center_now(), before)), 0, 1e-7);
    assert_close(get("s.load"), 100 * G * cos(0.65), 1e-5);
}

static void use_either(int heights, const char *profile, const char *formula)
{
    add_file("ground.obj", profile_mesh(profile));
    use_road(heights ? text("surface: '%s'", formula) : "terrain: ground.obj");
}

START_TEST(round_shapes_rest_on_both_sides_of_a_ditch)
{
    load_shape(SHAPES[_i / 2]);
    set("s.friction", 0);
    use_either(_i % 2, "-9 1.8, 0 0, 9 1.8", "0.2 * abs(x)");
    start(0, 0);
    run(1);
    assert_near(get("chassis.z"), 0.4 * hypot(1, 0.2), 1e-5);
    assert_close(get("s.load"), 100 * G * hypot(1, 0.2), 1e-4);
}

/* No corner of the hull is near the ground. */
START_TEST(a_face_rests_on_two_ridges)
{
    load_shape(HULL " scale='4'");
    use_either(_i, "-9 -1, -2 -1, -1 0, 0 -1, 1 0, 2 -1, 9 -1", "-0.2 * (x^2 - 1)^2 / (1 + x^4)");
    start(0, 0);
    run(1);
    assert_near(get("chassis.z"), 0, 2e-3);
    assert_near(get("chassis.speed"), 0, 1e-6);
}

/* The edge is met with the cosine c. Angular momentum about it is kept, so the speed falls to
 * (c + k) / (1 + k), and the climb then takes its height. */
START_TEST(a_barrel_rolls_up_a_kerb)
{
    rig.rate = 1000;
    load_shape(LYING " friction='5'");
    use_road(_i ? "surface: 'x > 1 and 0.1 or 0'" : "step: {x: 1, height: 0.1}");
    start(0, 0);
    while (get("chassis.speed") < 1.7) {
        dg_vehicle_push(rig.vehicle, (double[]){600, 0, 0}, NULL, NULL, NULL);
        step();
    }
    const double after = get("chassis.speed") * (0.75 + 0.5) / 1.5;
    run(0.8);
    assert_near(get("chassis.z"), 0.5, 1e-4);
    assert_close(get("chassis.speed"), sqrt(after * after - 2 * G * 0.1 / 1.5), 0.02);
}

START_TEST(a_sheet_stops_a_fast_shape)
{
    rig.rate = 30;
    load_shape(SHAPES[_i]);
    add_file("ground.obj",
             text("%s%s", profile_mesh("-9 0, 99 0"), profile_mesh("10.3 -1, 10.3 9")));
    use_road("terrain: ground.obj");
    set("s.friction", 0);
    start(30, 0);
    for (int i = 0; i < 20; i++) {
        step();
        ck_assert_double_lt(center_now().x, 10.1);
    }
}

/* Positions lead speeds by half a step, so the energy is between that with the height as it is and
 * as it was then. A blow within a step may shift that by (g h)^2 / 8. As in the pile-ups, a lift of
 * a millimetre is no gain. */
static void assert_no_gain(double *ceiling)
{
    const double h = 1 / rig.rate, lead = G * body_info().velocity[2] * h / 2;
    ck_assert_double_lt(energy() - fmax(lead, 0), *ceiling + G * h * G * h / 8 + G * 1e-3);
    *ceiling = fmin(energy() - fmin(lead, 0), *ceiling);
}

START_TEST(a_tumbling_shape_makes_no_energy_and_stays_above_the_ground)
{
    static const char *const ROADS[] = {"grade: 0", "surface: '0.3 * sin(x) * cos(0.8 * y)'",
                                        "terrain: ground.obj", "step: {x: 2, height: -0.5}"};
    seed_random(_i + 1);
    add_file("ground.obj",
             profile_mesh("-40 9, -3 0.5, -1 0, 0 0.2, 1 -0.3, 2 0, 2 0.3, 4 0.3, 40 9"));
    load_solid(_i / GROUNDS);
    use_road(ROADS[_i % GROUNDS]);
    for (int k = 0; k < DROPS; k++) {
        assert_ok(dg_vehicle_reset(rig.vehicle));
        rig.rate = k % 3 ? 30 : 120;
        dg_placement at = {.z = 2, .has_z = true, .unsettled = true};
        for (double **x = (double *[]){&at.roll, &at.pitch, &at.yaw, &at.speed, NULL}; *x; x++)
            **x = uniform(-3, 3);
        start_at(at);
        double ceiling = energy();
        for (int i = 0; i < 4 * rig.rate; i++) {
            step();
            const dg_vec c = center_now();
            assert_no_gain(&ceiling);
            ck_assert_double_gt(c.z, ground_at(c.x, c.y).point[2] + 0.15);
        }
    }
}

/* Its box grows by 4 cm into the ground. */
START_TEST(a_body_is_lifted_out_of_the_ground_without_a_hop)
{
    rig.rate = _i ? 1000 : 30;
    load_solid(DG_COUNT(SHAPES));
    start(0, 0);
    set_text("chassis.size", "1 0.6 0.58");
    for (int i = 0; i < 2 * rig.rate; i++) {
        step();
        ck_assert_double_lt(get("chassis.z"), 0.29 + 1e-9);
    }
    assert_near(get("chassis.z"), 0.29, 1e-4);
}

/* A mesh of 0.25 m cells, or the heights that it is made from. */
static void use_bumps(bool is_mesh)
{
    static char file[1 << 17];
    dg_writer mesh = {file, sizeof file, 0};
    for (int i = 0; i < 33 * 33; i++) {
        const double x = i % 33 / 4.0 - 4, y = (i - i % 33) / 33.0 / 4 - 4;
        dg_write(&mesh, "v %g %g %g\n", x, y, 0.04 * sin(5 * x) * cos(4 * y + x));
        if (i % 33 && i > 33)
            dg_write(&mesh, "f -1 -2 -35\nf -1 -35 -34\n");
    }
    add_file("ground.obj", file);
    use_road(is_mesh ? "terrain: ground.obj" : "surface: '0.04 * sin(5 * x) * cos(4 * y + x)'");
}

/* Without rolling resistance, a barrel may rock on its rim for ever. */
START_TEST(flat_shapes_come_to_rest_on_bumps)
{
    seed_random(_i + 1);
    rig.rate = 30;
    load_solid(3 + _i / 2);
    use_bumps(_i % 2);
    for (int k = 0; k < (_i < 4 ? DROPS / 6 : DROPS); k++) {
        assert_ok(dg_vehicle_reset(rig.vehicle));
        const double x = uniform(-2, 2), y = uniform(-2, 2);
        start_at((dg_placement){.x = x, .y = y, .yaw = uniform(-3, 3), .unsettled = true});
        run(5);
        const dg_vec before = center_now();
        run(1);
        assert_near(dg_length(dg_sub(center_now(), before)), 0, 1e-6);
    }
}

START_TEST(a_sphere_rolls_round_a_loop)
{
    rig.rate = 1000;
    load_shape(SPHERE);
    use_road("loop: {radius: 3}");
    start(18, 0);
    run(0.3);
    const double before = energy();
    while (get("chassis.z") < 5.59)
        step();
    assert_close(energy(), before, 0.02);
}

/* A box of 1 x 2 x 3 m as a hull in millimetres, turned and off its origin, is the same box. */
START_TEST(a_shape_s_mass_is_added_to_its_body_s)
{
    const char *corners = "";
    for (int i = 0; i < 8; i++)
        corners = text("%sv %d %d %d\n", corners, i & 1 ? 1000 : 0, i & 2 ? 1000 : -1000,
                       i & 4 ? 1500 : -1500);
    add_file("box.obj", corners);
    load(text("<chassis name='c' mass='12' inertia='1 2 3'/><shape name='s' mass='12' %s/>%s",
              _i ? "kind='hull' mesh='box.obj' scale='1 mm' transform='-0.4 -0.3 2, 0 0 "
                   "0.6435011087932844'"
                 : "kind='box' size='1 2 3' transform='0 0 2, 0 0 0.6435011087932844'",
              links("c.body s.mount")));
    start(0, 0);
    const dg_body_info b = body_info();
    assert_near(b.mass, 24, 1e-12);
    assert_near(dg_length(dg_sub(dg_load(b.center), DG_UP)), 0, 1e-12);
    assert_near(b.inertia[0][0], 1 + 24 + 0.64 * 13 + 0.36 * 10, 1e-9);
    assert_near(b.inertia[0][1], 0.48 * (13 - 10), 1e-9);
    assert_near(b.inertia[2][2], 3 + 5, 1e-9);
}

START_TEST(a_host_reads_every_body_s_shapes)
{
    add_file("hull.obj", PYRAMID);
    load(text(MACHINE_BASE "%s%s<shape name='s' " HULL
                           " scale='2' transform='1 0 0' friction='0.3'/>%s",
              body_at("arm", "0 0 30", 10, 1), joint("hinge", "j", "base arm", ""),
              links("arm.body s.mount")));
    dg_shape_info shape = {.size = sizeof shape};
    ck_assert(!dg_vehicle_get_shape(rig.vehicle, 0, &shape));
    start(0, 0);
    ck_assert(dg_vehicle_get_shape(rig.vehicle, 0, &shape) && shape.kind == DG_BOX_SHAPE);
    ck_assert(shape.body == 0 && shape.extent[2] == 10 && !shape.vertices);
    ck_assert(!dg_vehicle_get_shape(rig.vehicle, 2, &shape) &&
              dg_vehicle_get_shape(rig.vehicle, 1, &shape));
    ck_assert_str_eq(dg_group_describe(shape.component)->path, "s");
    ck_assert(shape.body == 1 && shape.friction == 0.3 && shape.vertex_count == 5);
    assert_near(dg_length(dg_sub(dg_load(shape.center), (dg_vec){1, 0, 0.9})), 0, 1e-12);
    double volume = 0;
    for (size_t i = 0; i < shape.triangle_count; i++) {
        const uint16_t *t = shape.triangles[i];
        volume += dg_dot(dg_load(shape.vertices[t[0]]),
                         dg_cross(dg_load(shape.vertices[t[1]]), dg_load(shape.vertices[t[2]])));
    }
    assert_close(volume / 6 * pow(shape.scale, 3), 2.4 * 1.6 * 1.8 / 3, 1e-12);
    dg_body_info body = {.size = sizeof body};
    ck_assert(dg_vehicle_get_body(rig.vehicle, 1, &body) &&
              !dg_vehicle_get_body(rig.vehicle, 2, &body));
    assert_near(body.pose[2], 40, 1e-3);
}

/* The arm slides down from 10 m above the ground. */
START_TEST(a_posture_keeps_a_shape_out_of_the_ground)
{
    add_file("hull.obj", PYRAMID);
    load(text(MACHINE_BASE "%s%s<shape name='s' %s/>%s", body_at("arm", "0 0 0", 10, 1),
              joint("prismatic", "j", "base arm", "axis='0 0 1' locked='true'"), SHAPES[_i],
              links("arm.body s.mount")));
    start(0, 0);
    const double below[] = {0.4, 0.4, 0.45, 0, 0.25};
    const dg_posture *posture;
    assert_ok(try_posture(text("j=%g", below[_i] - 9.99), (dg_posture_def){.respect_ground = true},
                          &posture));
    ck_assert(try_posture(text("j=%g", below[_i] - 10.05), (dg_posture_def){.respect_ground = true},
                          &posture) != DG_OK);
}

static const char *ball_of(int count)
{
    const char *file = "";
    for (int i = 0; i < count; i++) {
        const double z = (2 * i + 1.0) / count - 1, r = sqrt(1 - z * z);
        file = text("%sv %f %f %f\n", file, r * cos(2.4 * i), r * sin(2.4 * i), z);
    }
    return file;
}

START_TEST(a_bad_shape_is_refused_with_its_place_and_name)
{
    const char *const cases[][3] = {
        {HULL, "v 0 0 0\nv 1 0 1\nv 0 1 0\nv 1 1 1.00001\n", ":3:|s: the hull of hull.obj is flat"},
        {HULL, "v 1 2 3\nv 1 2 3\n", ":3:|s: the hull of hull.obj is flat"},
        {HULL, "", ":3:|s: hull.obj has no vertices"},
        {HULL, "v 0 0 0\nv 1 x 1\n", "hull.obj:2:|'x' is not a coordinate"},
        {HULL, ball_of(257), ":3:|s: the hull of hull.obj has over 256 corners"},
        {HULL " scale='1 km'", PYRAMID, ":3:|s: the hull of hull.obj is 1200 m across"},
        {"kind='hull'", "", ":3:|s: a hull needs a mesh"},
        {"kind='cylinder' radius='1'", "", ":3:|s: a cylinder needs a length"},
        {SPHERE " size='1 1 1'", "", ":3:|s: a sphere has no size"},
        {"kind='box' size='1 0 1'", "", ":3:|s.size"}};
    for (size_t i = 0; i < DG_COUNT(cases); i++) {
        add_file("hull.obj", cases[i][1]);
        ck_assert(try_graph(graph_of(cases[i][0])) != DG_OK ||
                  dg_vehicle_check(rig.vehicle, rig.errors) != DG_OK);
        assert_errors(cases[i][2]);
    }
    add_file("hull.obj", ball_of(256));
    load(graph_of(HULL));
    start(0, 0);
}

SUITE(shapes)
{
    tcase_add_loop_test(tests, a_sphere_and_a_barrel_roll_down_a_slope, 0, 4 * GROUNDS);
    tcase_add_loop_test(tests, rolling_resistance_slows_and_holds, 0, 8);
    tcase_add_loop_test(tests, a_sphere_skids_on_a_slope_beyond_its_grip, 0, GROUNDS);
    tcase_add_loop_test(tests, flat_shapes_rest_on_a_slope_without_creep, 0, 3 * GROUNDS);
    tcase_add_loop_test(tests, round_shapes_rest_on_both_sides_of_a_ditch, 0, 4);
    tcase_add_loop_test(tests, a_face_rests_on_two_ridges, 0, 2);
    tcase_add_loop_test(tests, a_barrel_rolls_up_a_kerb, 0, 2);
    ADD_LOOP(tests, a_sheet_stops_a_fast_shape, SHAPES);
    tcase_add_loop_test(tests, a_tumbling_shape_makes_no_energy_and_stays_above_the_ground, 0,
                        6 * GROUNDS);
    tcase_add_loop_test(tests, a_body_is_lifted_out_of_the_ground_without_a_hop, 0, 2);
    tcase_add_loop_test(tests, flat_shapes_come_to_rest_on_bumps, 0, 6);
    tcase_add_test(tests, a_sphere_rolls_round_a_loop);
    tcase_add_loop_test(tests, a_shape_s_mass_is_added_to_its_body_s, 0, 2);
    tcase_add_test(tests, a_host_reads_every_body_s_shapes);
    ADD_LOOP(tests, a_posture_keeps_a_shape_out_of_the_ground, SHAPES);
    tcase_add_test(tests, a_bad_shape_is_refused_with_its_place_and_name);
}
