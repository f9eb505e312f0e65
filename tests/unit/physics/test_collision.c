/* Each short cut of collision, against the plain way to the same answer. */
#include "physics/collision/bvh.h"
#include "physics/ground/expression.h"
#include "physics/ground/ground.h"
#include "rig.h"

#define SIDE 64 /* samples */
#define WHEEL ((dg_vec){0.5, 0.1, 0.5})
#define BOX ((dg_vec){2, 1, 0.5})

static double rolling(double x, double y)
{
    return 0.8 * sin(x / 5) * cos(y / 4);
}

/* With a kerb near its eastern edge. */
static const dg_ground_shape *rolling_grid(double cell)
{
    double *heights = DG_NEW(test_pool(), double, SIDE *SIDE);
    for (int j = 0; j < SIDE; j++)
        for (int i = 0; i < SIDE; i++)
            heights[j * SIDE + i] = rolling(i * cell, j * cell) + (i > 50 ? 0.2 : 0);
    return dg_grid_shape(
        test_pool(),
        &(dg_grid){.nx = SIDE, .ny = SIDE, .dx = cell, .dy = cell, .heights = heights});
}

/* Facing anywhere, and leaning by up to `lean`. */
static dg_ground_query probe_at(dg_vec center, dg_vec extent, double lean, dg_touch *touches)
{
    const dg_axes axes = dg_axes_of(
        dg_quat_from_angles((dg_vec){uniform(-lean, lean), uniform(0, lean / 2), uniform(0, 7)}));
    dg_ground_query query = {.probe = extent.x == extent.z ? DG_WHEEL_PROBE : DG_BOX_PROBE,
                             .reach = 0.1,
                             .touches = touches,
                             .capacity = DG_BOX_TOUCHES};
    dg_aim_probe(&query, center, &axes, extent);
    return query;
}

static dg_vec above(const dg_heightfield *field, double width, double height)
{
    const double x = uniform(-0.02, 1.02) * width, y = uniform(-0.02, 1.02) * width;
    return (dg_vec){x, y, field->at(field->user, x, y) + height};
}

static const struct {
    const char *road; /* or NULL for a grid */
    double width;
} FIELDS[] = {{NULL, SIDE},
              {NULL, 0.3 * SIDE},
              {"{hill: {height: 3, center: [20, 20], sigma: 8}}", 40},
              {"{banked_turn: {center: [5, 5], radius: 15, bank: 0.3}}", 20},
              {"{ramp: {x_start: 2, x_top: 9, height: 1, lip: 2}}", 14},
              {"{iso_class: B}", 500},
              {"{rough: {amplitude: 0.02}, grade: 0.2}", 20},
              {"{surface: 'max(0, 1 - abs(x - 9) / 4) + 0.1 * exp(-(y - 5)^2 / 0.02)'}", 20}};

static const dg_ground_shape *shape_of(int index)
{
    if (!FIELDS[index].road)
        return rolling_grid(FIELDS[index].width / SIDE);
    use_road(FIELDS[index].road);
    return rig.ground->shape;
}

START_TEST(tangents_find_the_touch_that_a_search_finds)
{
    const dg_ground_shape *shape = shape_of(_i);
    seed_random(1);
    int short_cuts = 0;
    for (int i = 0; i < 1000; i++) {
        dg_touch searched[DG_BOX_TOUCHES];
        const dg_vec hub = above(shape->heightfield, FIELDS[_i].width, 0.48);
        dg_ground_query q = probe_at(hub, WHEEL, 0.2, searched);
        const dg_wheel_probes four = {dg_splat_vec(hub), dg_splat_vec(dg_load(q.axes[1])),
                                      dg_splat(q.extent[0]), dg_splat(q.reach)};
        dg_wheel_touches quick;
        if (!shape->wheels(shape, &four, &quick))
            continue;
        short_cuts++;
        shape->wheel(shape, &q);
        const dg_vec normal = dg_lane(&quick.normal, 0);
        ck_assert_uint_eq(q.count, 1);
        assert_near(dg_dot(dg_sub(hub, dg_lane(&quick.point, 0)), normal),
                    dg_height_above(searched, hub), 3e-4);
        ck_assert_double_gt(dg_dot(normal, dg_load(searched->normal)), cos(0.03));
    }
    ck_assert_int_gt(short_cuts, 300);
}

START_TEST(a_box_is_passed_as_clear_only_if_it_is)
{
    const dg_heightfield *field = shape_of(_i)->heightfield;
    dg_heightfield plain = *field;
    plain.tangents = NULL;
    plain.is_below = NULL;
    seed_random(2);
    int touching = 0;
    for (int i = 0; i < 1000; i++) {
        dg_touch a[DG_BOX_TOUCHES], b[DG_BOX_TOUCHES];
        dg_ground_query quick =
            probe_at(above(field, FIELDS[_i].width, uniform(0.5, 1.5)), BOX, 0.2, a);
        dg_ground_query slow = quick;
        slow.touches = b;
        dg_collide_box_heightfield(field, &quick);
        dg_collide_box_heightfield(&plain, &slow);
        for (size_t k = 0; k < slow.count; k++)
            ck_assert(quick.count == slow.count || b[k].depth < -0.9 * slow.reach);
        touching += quick.count > 0;
    }
    ck_assert(touching > 200 && touching < 900);
}

START_TEST(a_wheel_s_touch_does_not_depend_on_the_other_three)
{
    const dg_ground ground = {.shape = shape_of(_i)};
    seed_random(3);
    int compared = 0;
    for (int i = 0; i < 100; i++) {
        dg_touch alone[4][DG_BOX_TOUCHES];
        dg_ground_query q[4];
        dg_wheel_probes four = {.radius = dg_splat(WHEEL.x), .reach = dg_splat(0.1)};
        for (int k = 0; k < 4; k++) {
            const dg_vec hub =
                above(ground.shape->heightfield, FIELDS[_i].width, uniform(0.3, 0.7));
            q[k] = probe_at(hub, WHEEL, 0.5, alone[k]);
            dg_set_lane(&four.center, k, hub);
            dg_set_lane(&four.axle, k, dg_load(q[k].axes[1]));
        }
        dg_wheel_touches together;
        DG_EACH_LANE (k, dg_ground_ask_wheels(&ground, &four, &together)) {
            const dg_vec point = dg_lane(&together.point, k), normal = dg_lane(&together.normal, k);
            ck_assert(dg_ground_ask(&ground, (dg_ground_query *[]){q + k}, 1, NULL) &&
                      q[k].count == 1);
            ck_assert_mem_eq(alone[k]->point, &point, sizeof point);
            ck_assert_mem_eq(alone[k]->normal, &normal, sizeof normal);
            compared++;
        }
    }
    ck_assert_int_gt(compared, 100);
}

/* ---- Expressions ----------------------------------------------------------------------------- */

static const char *const FORMULAS[] = {
    "3",
    "x - 2 * y + pi",
    "-x^2 + 2^-1 * y - -(y + 1)^2 / 3 - (x - 1)^2",
    "4 * exp(-((x - 2)^2 + (y + 4)^2) / 26) - (sin(x) + 2 * cos(y / 2)) / 3 + 1",
    "-3 / (1 + ((x^2 + y^2) / 20)^2) + 0.6 * math.exp(-(sqrt(x^2 + y^2) - 4)^2 / 20)",
    "(x + y)^3 * (x * y + 99)^-2 + (x + 9)^1.5 - 2^(y / 4)^2",
    "log(x + 9) * atan(x - y) / tan(y / 9 + 1)",
    "min(exp(9 * x), 2) + max(x, y) * abs(sin(y))",
    "1 / (1 + exp(-200 * x)) - (2 * x + 1)^2 * 1e-2"};

/* A comment keeps a formula from being compiled. */
START_TEST(a_compiled_formula_has_the_value_that_lua_gives)
{
    dg_expression *compiled = dg_expression_parse(test_pool(), FORMULAS[_i]);
    use_road(text("{surface: '%s -- in Lua'}", FORMULAS[_i]));
    ck_assert(compiled && !rig.ground->shape->heightfield->tangents);
    seed_random(4);
    for (int i = 0; i < 200; i++) {
        const double x = uniform(-5, 5), y = uniform(-5, 5), z = ground_at(x, y).point[2];
        assert_near(dg_expression_at(compiled, x, y), z, 1e-13 * (1 + fabs(z)));
    }
}

START_TEST(a_formula_s_slope_and_curvature_hold_against_differences)
{
    dg_expression *f = dg_expression_parse(test_pool(), FORMULAS[_i]);
    seed_random(5);
    int bounded = 0;
    for (int i = 0; i < 2000; i++) {
        const double x = uniform(-5, 5), y = uniform(-5, 5), radius = uniform(0.01, 1), e = 1e-4;
        dg_tangents t;
        dg_expression_tangents(f, &(dg_discs){dg_splat(x), dg_splat(y), dg_splat(radius)}, true,
                               &t);
        if (!(t.curvature[0] < 1e3))
            continue;
        bounded++;
        const double turn = uniform(0, 7), c = e * cos(turn), s = e * sin(turn);
        assert_near(t.slope_x[0] * c + t.slope_y[0] * s,
                    (dg_expression_at(f, x + c, y + s) - dg_expression_at(f, x - c, y - s)) / 2,
                    1e-9);
        const double u = x + uniform(-0.69, 0.69) * radius, v = y + uniform(-0.69, 0.69) * radius;
        const double bend = dg_expression_at(f, u + c, v + s) - 2 * dg_expression_at(f, u, v) +
                            dg_expression_at(f, u - c, v - s);
        ck_assert_double_le(fabs(bend) / (e * e), t.curvature[0] + 1e-4);
    }
    ck_assert_int_gt(bounded, 200);
}

START_TEST(what_is_not_plain_arithmetic_is_left_to_lua)
{
    const char *const others[] = {
        "",   "x > 1 and 1 or 0", "x // 2", "x % 2",       "x --y", "0x10", "floor(x)",
        "xy", "log(x, 2)",        "(x",     "max(x, y, 1)"};
    for (size_t i = 0; i < DG_COUNT(others); i++)
        ck_assert_ptr_null(dg_expression_parse(test_pool(), others[i]));
    const char *deep = "x", *wide = "x";
    for (int i = 0; i < 200; i++) {
        deep = text("(%s)", deep);
        wide = text("%s + sin(x)", wide);
    }
    ck_assert(!dg_expression_parse(test_pool(), deep) && !dg_expression_parse(test_pool(), wide));
}

/* ---- Meshes ---------------------------------------------------------------------------------- */

/* Rolling and rough, with some spikes and some holes. */
static dg_triangles rough_sheet(double cell, double roughness)
{
    dg_triangles sheet = {SIDE * SIDE / 4, 0, DG_NEW(test_pool(), dg_vec, SIDE * SIDE / 4),
                          dg_alloc(test_pool(), SIDE * SIDE, sizeof *sheet.corners)};
    const uint32_t n = SIDE / 2;
    for (uint32_t k = 0; k < n * n; k++) {
        const uint32_t row = k / n;
        const double x = k % n * cell, y = row * cell;
        sheet.vertices[k] = (dg_vec){x, y, rolling(x, y) + uniform(0, roughness) + 0.4 * !pick(60)};
        const uint32_t halves[2][3] = {{k, k + 1, k + n + 1}, {k, k + n, k + n + 1}};
        for (int h = 0; h < 2 && k % n < n - 1 && row < n - 1; h++)
            if (pick(80))
                memcpy(sheet.corners[sheet.count++], halves[h], sizeof *halves);
    }
    return sheet;
}

static void visit_all(const void *triangles, dg_triangle_search *search)
{
    const dg_triangles *all = triangles;
    for (size_t i = 0; i < all->count; i++) {
        dg_triangle4 one = {.count = 1, .slope = DG_ANY_SLOPE};
        for (int k = 0; k < 3; k++)
            one.corners[k] =
                dg_splat_vec(dg_sub(all->vertices[all->corners[i][k]], search->center));
        search->visit(search, &one);
    }
}

/* The tree may also find a second touch that the plain search hides behind a nearer slope. */
START_TEST(a_tree_misses_nothing_that_a_search_of_all_triangles_finds)
{
    seed_random(6);
    const double cell = _i % 2 ? 0.25 : 1;
    const dg_triangles sheet = rough_sheet(cell, (_i - _i % 2) * 0.05 * cell);
    const dg_bvh bvh = dg_bvh_build(test_pool(), &sheet);
    int seconds = 0;
    for (int i = 0; i < 400; i++) {
        const double x = uniform(-1, 32) * cell, y = uniform(-1, 32) * cell;
        const bool wheel = i % 4;
        dg_touch a[DG_BOX_TOUCHES], b[DG_BOX_TOUCHES];
        dg_ground_query quick = probe_at((dg_vec){x, y, rolling(x, y) + uniform(0.4, 0.7)},
                                         wheel ? WHEEL : BOX, i % 3 ? 0.2 : 1.5, a);
        dg_ground_query slow = quick;
        slow.touches = b;
        (wheel ? dg_collide_wheel_triangles : dg_collide_box_triangles)(dg_bvh_source(&bvh),
                                                                        &quick);
        (wheel ? dg_collide_wheel_triangles
               : dg_collide_box_triangles)((dg_triangle_source){visit_all, &sheet}, &slow);
        ck_assert(quick.count == slow.count || (wheel && quick.count == 2 && slow.count == 1));
        for (size_t k = 0; k < slow.count; k++)
            if (wheel)
                assert_near(dg_length(dg_sub(dg_load(a[k].point), dg_load(b[k].point))), 0, 1e-6);
            else
                assert_near(a[k].depth, b[k].depth, 1e-9);
        seconds += wheel && slow.count == 2;
    }
    ck_assert_int_gt(seconds, 0);
}

SUITE(collision)
{
    ADD_LOOP(tests, tangents_find_the_touch_that_a_search_finds, FIELDS);
    ADD_LOOP(tests, a_box_is_passed_as_clear_only_if_it_is, FIELDS);
    ADD_LOOP(tests, a_wheel_s_touch_does_not_depend_on_the_other_three, FIELDS);
    ADD_LOOP(tests, a_compiled_formula_has_the_value_that_lua_gives, FORMULAS);
    ADD_LOOP(tests, a_formula_s_slope_and_curvature_hold_against_differences, FORMULAS);
    tcase_add_test(tests, what_is_not_plain_arithmetic_is_left_to_lua);
    tcase_add_loop_test(tests, a_tree_misses_nothing_that_a_search_of_all_triangles_finds, 0, 6);
}
