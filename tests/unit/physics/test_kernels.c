/* The step's own arithmetic, against the C library and against plain loops. */
#include "base/random.h"
#include "base/trig.h"
#include "physics/ground/heights.h"
#include "physics/solver/internal.h"
#include "rig.h"

START_TEST(sines_and_arctangents_are_the_c_library_s)
{
    double worst = 0;
    for (int i = -20000; i <= 20000; i++) {
        const dg_quad angle = i * DG_PI / 20000 * (dg_quad){1, -0.7, 0.1, 1e-9};
        const dg_phasors p = dg_phasors_of(angle);
        const dg_quad back = dg_atan4(p.sin, dg_abs4(p.cos) + 1e-30);
        for (int k = 0; k < 4; k++) {
            worst =
                fmax(worst, fmax(fabs(p.sin[k] - sin(angle[k])), fabs(p.cos[k] - cos(angle[k]))));
            worst = fmax(worst, fabs(back[k] - atan2(p.sin[k], fabs(p.cos[k]))));
            worst = isnan(back[k]) ? INFINITY : worst;
        }
    }
    ck_assert_double_lt(worst, 2e-15);
    assert_close(dg_phasors_of(dg_splat(1e-200)).sin[0], 1e-200, 1e-15);
    assert_close(dg_atan4(dg_splat(-1e-200), dg_splat(1))[0], -1e-200, 1e-15);
}

/* An unsymmetric matrix with a random pattern and a heavy diagonal, of `_i` unknowns. */
START_TEST(tiles_solve_a_sparse_system)
{
    uint64_t random = (uint64_t)_i;
    dg_couplings couplings = dg_couplings_new(test_pool(), _i);
    int(*pairs)[2] = dg_alloc(test_pool(), (size_t)_i, sizeof *pairs);
    int *order = DG_NEW(test_pool(), int, _i);
    for (int i = 0; i < _i; i++) {
        pairs[i][0] = i;
        pairs[i][1] = (int)(_i * dg_random_share(&random));
        dg_couple(&couplings, pairs[i], 2);
    }
    const dg_pattern pattern = dg_pattern_build(test_pool(), &couplings, NULL, 0, order);
    double *matrix = DG_NEW(test_pool(), double, pattern.length);
    double *vector = DG_NEW(test_pool(), double, pattern.size);
    for (int i = 0; i < pattern.size; i++) {
        matrix[dg_pattern_diagonal(&pattern, i)] = 10;
        vector[i] = 10 * sin(i);
    }
    for (int i = 0; i < 2 * _i; i++) {
        const int row = order[pairs[i / 2][i % 2]], column = order[pairs[i / 2][1 - i % 2]];
        const double entry = dg_random_share(&random) - 0.5;
        matrix[dg_pattern_slot(&pattern, row, column)] += entry;
        vector[row] += entry * sin(column);
    }
    ck_assert(dg_factor(&pattern, matrix));
    dg_substitute(&pattern, matrix, vector);
    for (int i = 0; i < pattern.size; i++)
        assert_near(vector[i], sin(i), 1e-14);
    matrix[0] = _i % 2 ? -1 : NAN;
    ck_assert(!dg_factor(&pattern, matrix));
}

static const dg_ground_shape *rolling_grid(double cell)
{
    enum {
        SIDE = 64
    };
    double *heights = DG_NEW(test_pool(), double, SIDE *SIDE);
    for (int j = 0; j < SIDE; j++)
        for (int i = 0; i < SIDE; i++)
            heights[j * SIDE + i] =
                0.8 * sin(i * cell / 5) * cos(j * cell / 4) + (i > 50 ? 0.2 : 0);
    return dg_grid_shape(
        test_pool(),
        &(dg_grid){.nx = SIDE, .ny = SIDE, .dx = cell, .dy = cell, .heights = heights});
}

/* Somewhere over the grid or just beyond it, leaning a little, and `above` the ground. */
static dg_ground_query aim_anywhere(const dg_ground_shape *shape, uint64_t *random, dg_vec extent,
                                    double above)
{
    const dg_heights *heights = (const dg_heights *)shape;
    const double x = (66 * dg_random_share(random) - 1) * heights->detail;
    const double y = (66 * dg_random_share(random) - 1) * heights->detail;
    const dg_axes axes = dg_axes_of(
        dg_quat_from_angles((dg_vec){0.4 * dg_random_share(random) - 0.2,
                                     0.1 * dg_random_share(random), 7 * dg_random_share(random)}));
    dg_ground_query query = {.reach = 0.1, .capacity = DG_BOX_TOUCHES};
    dg_aim_probe(&query, (dg_vec){x, y, heights->at(heights, x, y) + above}, &axes, extent);
    return query;
}

START_TEST(a_heightmap_s_short_cuts_agree_with_its_search)
{
    const dg_ground_shape *shape = rolling_grid(_i ? 0.3 : 1);
    uint64_t random = 1;
    int touching = 0, short_cuts = 0;
    for (int i = 0; i < 2000; i++) {
        dg_touch a[DG_BOX_TOUCHES], b[DG_BOX_TOUCHES];
        const bool wheel = i % 2;
        dg_ground_query quick =
            aim_anywhere(shape, &random, wheel ? (dg_vec){0.5, 0.1, 0.5} : (dg_vec){2, 1, 0.5},
                         wheel ? 0.48 : 0.5 + dg_random_share(&random));
        dg_ground_query slow = quick;
        quick.touches = a;
        slow.touches = b;
        if (wheel)
            shape->wheels(shape, (dg_ground_query *[]){&quick, &quick, &quick, &quick});
        else
            shape->box(shape, &quick);
        (wheel ? dg_heights_meet_wheel : dg_heights_meet_box)(shape, &slow);
        for (size_t k = 0; !wheel && k < slow.count; k++)
            ck_assert(quick.count == slow.count || b[k].depth < -0.9 * slow.reach);
        touching += !wheel && quick.count;
        if (!wheel || !quick.count)
            continue;
        short_cuts++;
        ck_assert_uint_eq(quick.count, slow.count);
        assert_near(dg_height_above(a, dg_load(quick.center)),
                    dg_height_above(b, dg_load(quick.center)), 3e-4);
        ck_assert_double_gt(dg_dot(dg_load(a->normal), dg_load(b->normal)), cos(0.03));
    }
    ck_assert(touching > 200 && touching < 800);
    ck_assert_int_gt(short_cuts, 300);
}

SUITE(kernels)
{
    tcase_add_test(tests, sines_and_arctangents_are_the_c_library_s);
    tcase_add_loop_test(tests, tiles_solve_a_sparse_system, 1, 41);
    tcase_add_loop_test(tests, a_heightmap_s_short_cuts_agree_with_its_search, 0, 2);
}
