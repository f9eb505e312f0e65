/* Convex shapes against each other, and as ground. Loops run over all pairs of kinds. */
#include "physics/collision/convex.h"
#include "rig.h"

#define KINDS 4
#ifndef POSES
#define POSES 60
#endif

static dg_vec random_vector(double size)
{
    const double x = uniform(-size, size), y = uniform(-size, size);
    return (dg_vec){x, y, uniform(-size, size)};
}

static dg_pose pose_at(dg_vec position, dg_vec angles)
{
    return (dg_pose){position, dg_quat_from_angles(angles)};
}

static const dg_hull *hull_of(const dg_vec *points, size_t count)
{
    dg_hull *hull = DG_NEW(test_pool(), dg_hull, 1);
    dg_hull_build(hull, points, count);
    return hull;
}

/* About z, with as many points again on its ends. */
static const dg_hull *prism(int sides, double radius, double length)
{
    dg_vec *points = DG_NEW(test_pool(), dg_vec, 4 * (size_t)sides);
    for (int i = 0; i < 4 * sides; i++) {
        const double angle = 2 * DG_PI * (i % sides) / sides,
                     r = i < 2 * sides ? radius / 2 : radius;
        points[i] =
            (dg_vec){r * cos(angle), r * sin(angle), i / sides % 2 ? length / 2 : -length / 2};
    }
    return hull_of(points, 4 * (size_t)sides);
}

/* One metre high and wide. */
static dg_convex unit_shape(int kind, dg_vec position, dg_vec angles)
{
    return kind == DG_HULL_SHAPE ? dg_convex_of_hull(prism(6, 0.5, 1), 1, pose_at(position, angles))
                                 : dg_convex_of(kind, (dg_vec){1, 1, 1}, pose_at(position, angles));
}

static dg_convex box_at(dg_vec position, dg_vec size)
{
    return dg_convex_of(DG_BOX_SHAPE, size, pose_at(position, DG_ZERO));
}

/* Every other one is on a lattice of places and angles, where faces and edges coincide. */
static dg_convex random_shape(int kind, bool is_aligned)
{
    dg_vec size = dg_add((dg_vec){1.1, 1.1, 1.1}, random_vector(1)), at = random_vector(1);
    dg_vec angles = random_vector(DG_PI), points[20];
    for (dg_vec **v = (dg_vec *[]){&size, &at, &angles, NULL}; is_aligned && *v; v++)
        **v = (dg_vec){ceil(2 * (*v)->x) / 2, ceil(2 * (*v)->y) / 2, ceil(2 * (*v)->z) / 2};
    const dg_pose pose = pose_at(at, dg_scale(angles, is_aligned ? DG_PI : 1));
    for (size_t i = 0; i < DG_COUNT(points); i++)
        points[i] = random_vector(1);
    if (kind == DG_HULL_SHAPE)
        return dg_convex_of_hull(is_aligned ? prism(8, 1, 1) : hull_of(points, DG_COUNT(points)),
                                 size.x / 2, pose);
    return dg_convex_of(kind,
                        (dg_vec){size.x, kind == DG_BOX_SHAPE ? size.y : size.x,
                                 kind == DG_SPHERE_SHAPE ? size.x : size.z},
                        pose);
}

/* Zero on its surface, by the shape's own definition. */
static double outside(const dg_convex *s, dg_vec point)
{
    const dg_vec p = dg_into_axes(&s->axes, dg_sub(point, s->center)), h = s->half;
    double most = -INFINITY;
    for (int i = 0; s->hull && i < s->hull->face_count; i++) {
        const struct dg_hull_face *f = &s->hull->faces[i];
        const dg_vec corner = s->hull->vertices[s->hull->corners[f->first]];
        most = fmax(most, dg_dot(dg_add_scaled(p, -s->scale, corner), f->normal));
    }
    return s->kind == DG_SPHERE_SHAPE     ? dg_length(p) - h.x
           : s->kind == DG_CYLINDER_SHAPE ? fmax(hypot(p.x, p.y) - h.x, fabs(p.z) - h.z)
           : s->kind == DG_BOX_SHAPE ? fmax(fmax(fabs(p.x) - h.x, fabs(p.y) - h.y), fabs(p.z) - h.z)
                                     : most;
}

static double gap_along(const dg_convex *a, const dg_convex *b, dg_vec n)
{
    return dg_dot(dg_sub(dg_add(a->center, dg_convex_extreme(a, dg_scale(n, -1))),
                         dg_add(b->center, dg_convex_extreme(b, n))),
                  n);
}

/* Directions at random, and then ever nearer to the best. */
static double brute_force_gap(const dg_convex *a, const dg_convex *b)
{
    dg_vec best = DG_UP;
    double most = -INFINITY;
    for (int i = 0; i < 600; i++) {
        const dg_vec n =
            dg_normalized(dg_add(best, random_vector(i < 200 ? 99 : exp((200 - i) / 40.0))));
        const double gap = gap_along(a, b, n);
        best = gap > most ? n : best;
        most = fmax(gap, most);
    }
    return most;
}

static double least_gap(const dg_manifold *m)
{
    double least = INFINITY;
    for (int i = 0; i < m->count; i++)
        least = fmin(least, m->points[i].gap);
    return least;
}

/* A point on each shape, as far apart as a plane between them allows, proves their distance. Beside
 * a cylinder one may be a hundredth of its radius aside. */
START_TEST(random_pairs_have_their_distance_or_their_shortest_way_out)
{
    seed_random(_i + 1);
    for (int k = 0; k < POSES; k++) {
        const dg_convex b = random_shape(_i % KINDS, k % 2);
        dg_convex a = random_shape(_i / KINDS, k % 2);
        for (int pass = 0; pass < 2; pass++) {
            dg_manifold m;
            ck_assert(dg_collide(&a, &b, DG_ZERO, 9, &m));
            const double gap = least_gap(&m), slack = gap < -0.01 ? -0.005 * gap : 2e-5;
            assert_near(dg_length(m.normal), 1, 1e-12);
            assert_near(gap, gap_along(&a, &b, m.normal), 2e-5);
            ck_assert_msg(gap > brute_force_gap(&a, &b) - slack, "pose %d: %g", k, gap);
            for (int i = 0; i < m.count; i++) {
                const double off = fmax(fabs(outside(&a, m.points[i].on[0])),
                                        fabs(outside(&b, m.points[i].on[1])));
                ck_assert_msg(off < (gap < -0.01 ? 0.05 : 0.0125), "pose %d: %g, %g", k, gap, off);
            }
            a.center = dg_add_scaled(a.center, -gap - (k % 3) * 1e-4, m.normal);
        }
    }
}

/* A box, a cylinder's end and a hull, on each other. */
START_TEST(flat_faces_rest_on_four_steady_points)
{
    static const int FLAT[] = {DG_BOX_SHAPE, DG_CYLINDER_SHAPE, DG_HULL_SHAPE};
    const dg_vec far = {5e5, 4e6, 300};
    const dg_convex below = unit_shape(FLAT[_i / 3], far, DG_ZERO);
    dg_manifold first, m;
    seed_random(1);
    for (int k = 0; k < 20; k++) {
        const dg_convex above = unit_shape(
            FLAT[_i % 3], dg_add(dg_add(far, (dg_vec){0.1, 0.03, 1}), random_vector(1e-8)),
            dg_add((dg_vec){0, 0, 0.3}, random_vector(1e-8)));
        dg_collide(&above, &below, DG_ZERO, 0.02, &m);
        first = k ? first : m;
        ck_assert_int_eq(m.count, 4);
        assert_near(m.normal.z, 1, 1e-12);
        for (int i = 0; i < 4; i++) {
            const dg_vec arm = dg_sub(m.points[i].on[0], far);
            assert_near(m.points[i].gap, 0, 1e-7);
            ck_assert_double_gt(hypot(arm.x, arm.y), 0.3);
            ck_assert_uint_eq(m.points[i].id, first.points[i].id);
        }
    }
}

/* On a box's face, along its edge, and on another cylinder. */
START_TEST(a_cylinder_lies_on_the_ends_of_a_line)
{
    const dg_vec lying = {DG_PI / 2, 0, 0};
    const dg_convex below[] = {
        box_at((dg_vec){0, 0, -0.5}, (dg_vec){4, 4, 1}),
        unit_shape(DG_BOX_SHAPE, (dg_vec){0, 0, -sqrt(0.5)}, (dg_vec){0, DG_PI / 4, 0}),
        unit_shape(DG_CYLINDER_SHAPE, (dg_vec){0, 0, -0.5}, lying)};
    for (int k = 0; k < 9; k++) {
        const dg_convex a = unit_shape(DG_CYLINDER_SHAPE, (dg_vec){0, 0, 0.5 + (k % 3 - 1) * 1e-4},
                                       (dg_vec){DG_PI / 2, k, 0});
        dg_manifold m;
        dg_collide(&a, &below[_i], DG_ZERO, 0.02, &m);
        ck_assert_int_eq(m.count, 2);
        assert_near(hypot(m.normal.x, m.normal.y), 0, 1e-12);
        assert_near(fabs(m.points[0].on[0].y - m.points[1].on[0].y), 1, 1e-6);
        assert_near(m.points[1].gap, (k % 3 - 1) * 1e-4, 1e-8);
    }
}

START_TEST(a_thin_wall_is_seen_a_step_ahead)
{
    const dg_convex a = unit_shape(_i, DG_ZERO, DG_ZERO);
    const dg_convex wall = box_at((dg_vec){1.25, 0, 0}, (dg_vec){0.1, 40, 20});
    dg_manifold m;
    ck_assert(dg_collide(&a, &wall, (dg_vec){3, 1, 0}, 0.02, &m));
    assert_near(m.normal.x, -1, 1e-12);
    assert_near(least_gap(&m), 0.7, 1e-9);
    ck_assert(!dg_collide(&a, &wall, (dg_vec){0.6, 1, 0}, 0.02, &m));
}

/* Whether they meet is found by looking all along the way. */
START_TEST(a_path_is_blocked_only_if_something_is_in_it)
{
    seed_random(_i + 1);
    for (int k = 0; k < POSES / 3; k++) {
        const dg_convex b = random_shape(_i % KINDS, k % 2);
        dg_convex a = random_shape(_i / KINDS, k % 2);
        const dg_vec travel = dg_add((dg_vec){8, 0, 0}, random_vector(k % 2 ? 0 : 1));
        a.center.x -= 6;
        dg_manifold m, then;
        dg_collide(&a, &b, travel, 1, &m);
        const double end = least_gap(&m) + dg_dot(travel, m.normal);
        const double stop = end < -1e-3 ? least_gap(&m) / (least_gap(&m) - end) : 1;
        for (int i = 1; i <= 20; i++) {
            dg_convex moved = a;
            moved.center = dg_add_scaled(a.center, stop * i / 20, travel);
            dg_collide(&moved, &b, DG_ZERO, 99, &then);
            ck_assert_double_gt(least_gap(&then), -1e-3);
        }
        ck_assert_msg(stop == 1 || least_gap(&then) < 1e-3, "pose %d: %g", k, least_gap(&then));
    }
}

START_TEST(a_shape_slides_over_the_seam_between_two_decks)
{
    const dg_convex deck = box_at((dg_vec){3, 0, -0.5}, (dg_vec){4, 4, 1});
    for (int k = 0; k < 12; k++) {
        const double travel = pow(0.1, k % 4);
        const dg_convex a = unit_shape(
            _i,
            (dg_vec){(_i == DG_SPHERE_SHAPE ? 1 : 0.5) - travel * (k - k % 4) / 12, 0, 0.5 - 1e-7},
            DG_ZERO);
        dg_manifold m;
        ck_assert(dg_collide(&a, &deck, (dg_vec){travel, 0, 0}, 0.02, &m));
        ck_assert_double_gt(least_gap(&m) + travel * m.normal.x, -2e-5);
    }
}

START_TEST(a_hull_has_the_faces_and_the_inertia_of_its_solid)
{
    const dg_hull *hull = prism(100, 2, 3);
    ck_assert_int_eq(hull->vertex_count, 200);
    ck_assert_int_eq(hull->face_count, 102);
    assert_close(hull->moments.z, 4 * (2 + cos(DG_PI / 50)) / 6, 1e-12);
    hull = hull_of((dg_vec[]){{0, 0, 0}, {1, 0, 0}, {0.2, 0.2, 0.2}, {0, 1, 0}, {0, 0, 1}}, 5);
    ck_assert_int_eq(hull->vertex_count, 4);
    assert_close(hull->middle.x + hull->centroid.x, 0.25, 1e-12);
    assert_close(hull->moments.x, 3.0 / 40, 1e-12);
    assert_close(hull->products.y, 1.0 / 80, 1e-12);
}

/* A turned box with a grid on each face, to the six decimals of a file. */
START_TEST(rounding_does_not_split_a_hull_s_faces)
{
    seed_random(1);
    for (int k = 0; k < POSES / 3; k++) {
        const dg_pose pose = pose_at(random_vector(3), random_vector(k ? 3 : 0));
        dg_vec points[125];
        for (int i = 0; i < 125; i++) {
            const dg_vec p =
                dg_scale(dg_pose_apply(pose, (dg_vec){i % 5, i / 5 % 5, (i - i % 25) / 25.0}), 2e5);
            points[i] = dg_scale((dg_vec){round(p.x), round(p.y), round(p.z)}, 1e-6);
        }
        ck_assert_int_eq(hull_of(points, 125)->face_count, 6);
    }
}

static dg_ground_query wheel_at(dg_vec hub, dg_touch *touches)
{
    return (dg_ground_query){DG_WHEEL_PROBE,
                             {hub.x, hub.y, hub.z},
                             {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}},
                             {0.5, 0.15, 0.5},
                             .reach = 2,
                             .touches = touches,
                             .capacity = 2};
}

/* The plane of the touch is tangent to the shape, and to a wheel that is scaled to reach it. */
START_TEST(a_wheel_touches_a_shape_where_they_are_tangent)
{
    seed_random(_i + 1);
    for (int k = 0; k < POSES; k++) {
        const dg_convex shape = random_shape(_i, k % 2);
        dg_touch touches[2];
        dg_ground_query wheel = wheel_at(DG_ZERO, touches);
        wheel.reach = 9;
        dg_convex_answer(&shape, &wheel);
        ck_assert_uint_eq(wheel.count, 1);
        const dg_vec n = dg_load(touches->normal), point = dg_load(touches->point);
        assert_near(dg_height_above(touches, dg_add(shape.center, dg_convex_extreme(&shape, n))), 0,
                    1e-9);
        assert_near(outside(&shape, point), 0, 1e-3);
        assert_near(dg_length(dg_cross(point, dg_probe_extreme(&wheel, n))), 0, 1e-9);
    }
}

START_TEST(a_wheel_keeps_a_kerb_as_its_second_touch_and_not_a_seam)
{
    const dg_convex shapes[] = {box_at((dg_vec){1.2, 0, -1}, (dg_vec){2, 2, 2}),
                                box_at((dg_vec){1.5, 0, 0}, (dg_vec){2, 2, 0.4}),
                                box_at((dg_vec){-0.8, 0, -1}, (dg_vec){2, 2, 2})};
    dg_touch touches[3];
    dg_ground_query wheel = wheel_at((dg_vec){0, 0, 0.5}, touches);
    wheel.capacity = 3;
    for (int i = 0; i < 3; i++)
        dg_convex_answer(&shapes[i], &wheel);
    int chosen[2];
    ck_assert_int_eq(dg_choose_wheel_touches(&wheel, touches, 3, chosen), 2);
    ck_assert(chosen[0] == 2 && chosen[1] == 1);
    assert_near(touches[1].normal[0] / touches[1].normal[2], -0.5 / 0.3, 1e-12);
}

START_TEST(a_plumb_line_lands_on_a_shape_s_top)
{
    const dg_convex shape = unit_shape(_i, (dg_vec){0, 0, 2}, DG_ZERO);
    const double top = _i == DG_SPHERE_SHAPE ? 2.4 : 2.5;
    const double from[][3] = {
        {0.3, 0, INFINITY}, {0.3, 0, 2.6}, {0.6, 0, 9}, {0.3, 0, 2}, {0, 0, 1}};
    for (size_t i = 0; i < DG_COUNT(from); i++) {
        dg_touch touch;
        dg_ground_query line = {DG_PLUMB_PROBE, .touches = &touch, .capacity = 1};
        memcpy(line.center, from[i], sizeof line.center);
        dg_convex_answer(&shape, &line);
        ck_assert_uint_eq(line.count, i < 2);
        ck_assert(!line.count ||
                  fabs(touch.point[2] - top) + fabs(touch.normal[2] - 2 * (top - 2)) < 1e-4);
    }
}

/* It lands on the surface, under a plane that supports the shape; and it misses no inner point. */
START_TEST(a_plumb_line_lands_on_any_shape)
{
    seed_random(_i + 1);
    for (int i = 0; i < POSES; i++) {
        const dg_convex shape = random_shape(_i, i % 2);
        dg_vec inner = shape.center;
        for (int k = 0; k < 3; k++)
            inner = dg_add_scaled(inner, 1.0 / 3, dg_convex_extreme(&shape, random_vector(1)));
        dg_touch touch;
        dg_ground_query line = {
            DG_PLUMB_PROBE, {inner.x, inner.y, INFINITY}, .touches = &touch, .capacity = 1};
        dg_convex_answer(&shape, &line);
        ck_assert(line.count == 1 && touch.point[2] >= inner.z - 1e-9);
        const dg_vec extreme = dg_convex_extreme(&shape, dg_load(touch.normal));
        assert_near(dg_height_above(&touch, dg_add(shape.center, extreme)), 0, 1e-8);
        const dg_convex mark = dg_convex_of(DG_SPHERE_SHAPE, (dg_vec){0.002, 0.002, 0.002},
                                            pose_at(dg_load(touch.point), DG_ZERO));
        ck_assert(dg_collide(&mark, &shape, DG_ZERO, 0, &(dg_manifold){0}));
    }
}

SUITE(convex)
{
    tcase_add_loop_test(tests, a_plumb_line_lands_on_any_shape, 0, KINDS);
    tcase_add_loop_test(tests, random_pairs_have_their_distance_or_their_shortest_way_out, 0,
                        KINDS * KINDS);
    tcase_add_loop_test(tests, flat_faces_rest_on_four_steady_points, 0, 9);
    tcase_add_loop_test(tests, a_cylinder_lies_on_the_ends_of_a_line, 0, 3);
    tcase_add_loop_test(tests, a_thin_wall_is_seen_a_step_ahead, 0, KINDS);
    tcase_add_loop_test(tests, a_path_is_blocked_only_if_something_is_in_it, 0, KINDS * KINDS);
    tcase_add_loop_test(tests, a_shape_slides_over_the_seam_between_two_decks, 0, KINDS);
    tcase_add_test(tests, a_hull_has_the_faces_and_the_inertia_of_its_solid);
    tcase_add_test(tests, rounding_does_not_split_a_hull_s_faces);
    tcase_add_loop_test(tests, a_wheel_touches_a_shape_where_they_are_tangent, 0, KINDS);
    tcase_add_test(tests, a_wheel_keeps_a_kerb_as_its_second_touch_and_not_a_seam);
    tcase_add_loop_test(tests, a_plumb_line_lands_on_a_shape_s_top, 0, KINDS);
}
