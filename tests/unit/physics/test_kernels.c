/* The step's own arithmetic, against the C library and against plain loops. */
#include "base/random.h"
#include "base/trig.h"
#include "physics/solver/body.h"
#include "physics/solver/mesh.h"
#include "physics/solver/solve.h"
#include "physics/solver/storage.h"
#include "physics/solver/tuning.h"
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

#define HEAVY 100.0
#define STEP 0.1

static int below(uint64_t *random, size_t limit)
{
    return (int)((double)limit * dg_random_share(random));
}

/* Up to four bodies and `shafts` shafts. Elements join coordinates at random, and meshes each have
 * a new shaft and up to four earlier ones. */
static dg_layout *random_layout(int shafts, uint64_t *random)
{
    dg_layout *layout = DG_NEW(test_pool(), dg_layout, 1);
    layout->pool = test_pool();
    for (int i = 0; i < shafts % 5; i++)
        dg_declare_body(layout);
    const int first = (int)layout->coordinates.count;
    for (int i = 0; i < shafts; i++) {
        int meshed[5] = {dg_declare_shaft(layout, layout)};
        dg_declare_rotor(layout, *meshed, DG_NO_BODY);
        for (int k = 1; k < 5; k++)
            meshed[k] = first + below(random, (size_t)i);
        if (i % 2)
            dg_declare_mesh(layout, meshed, 2 + below(random, 4));
        const size_t count = layout->coordinates.count;
        dg_declare_element(layout, (const int[]){below(random, count), below(random, count)}, 2, 0);
    }
    ck_assert(dg_layout_finish(layout));
    return layout;
}

/* Every inertia is HEAVY. The shafts' speeds do not suit the meshes. */
static dg_system random_system(const dg_layout *layout, uint64_t *random)
{
    dg_system system = {0};
    dg_carver carver = {dg_alloc(test_pool(), 1, 1 << 16), 0};
    dg_system_carve(&system, layout, &carver, &carver);
    char *memory = dg_alloc(test_pool(), 1, dg_system_lend(&system, NULL) + 64);
    dg_system_lend(&system, memory + -(uintptr_t)memory % 64);
    DG_EACH (dg_body_shape, body, layout->bodies)
        dg_set_mass(&system, body->mass, (dg_mass){HEAVY, .moments = {HEAVY, HEAVY, HEAVY}});
    for (int i = 0; i < (int)layout->rotors.count; i++) {
        dg_set_rotor(&system, i, (dg_rotor){.inertia = HEAVY});
        system.speeds[layout->rotors.items[i].shaft] = dg_random_share(random);
    }
    for (int i = 0; i < (int)layout->meshes.count; i++)
        dg_set_mesh(&system, i, (const double[]){-1, 0.5 + dg_random_share(random), 0.7, 1.1, 0.9});
    ck_assert_int_eq(dg_tuning_end(&system), -1);
    return system;
}

static double acceleration(const dg_system *system, int coordinate)
{
    return (system->solved[coordinate] - system->speeds[coordinate]) / STEP;
}

/* Unsymmetric, and different for each element. */
static double entry_of(size_t element, int i, int j)
{
    return 5 * sin(7.0 * (double)element + 3 * i + j);
}

START_TEST(the_solution_of_a_sparse_system_meets_its_equations)
{
    uint64_t random = (uint64_t)_i;
    const dg_layout *layout = random_layout(_i, &random);
    dg_system system = random_system(layout, &random);
    double *unbalanced = DG_NEW(test_pool(), double, layout->coordinates.count);
    dg_describe_begin(&system, STEP);
    for (size_t e = 0; e < layout->elements.count; e++)
        for (int k = 0; k < 4; k++) {
            dg_add_matrix(&system, layout->elements.items[e], k / 2, k % 2,
                          entry_of(e, k / 2, k % 2));
            dg_add_force(&system, layout->elements.items[e], k / 2, 100 * k);
        }
    ck_assert(dg_solve(&system));
    for (size_t e = 0; e < layout->elements.count; e++)
        for (int k = 0; k < 4; k++) {
            const int *at = layout->elements.items[e]->coordinates;
            unbalanced[at[k / 2]] +=
                100 * k - entry_of(e, k / 2, k % 2) * acceleration(&system, at[k % 2]);
        }
    for (int m = 0; m < (int)layout->meshes.count; m++) {
        const dg_mesh *mesh = &layout->meshes.items[m];
        const double *c = dg_coefficients_of(&system, mesh);
        double slip = 0;
        for (int k = 0; k < mesh->count; k++) {
            unbalanced[mesh->shafts[k]] += c[k] * dg_mesh_force(&system, m);
            slip += c[k] * system.solved[mesh->shafts[k]];
        }
        assert_near(slip, 0, 1e-14);
    }
    for (int i = 0; i < (int)layout->coordinates.count; i++)
        assert_near(unbalanced[i], HEAVY * acceleration(&system, i), 1e-9);
    dg_add_matrix(&system, *layout->elements.items, 0, 0, _i % 2 ? -1e9 : NAN);
    ck_assert(!dg_solve(&system));
}

/* All that a system needs for a binary tree of differentials on one body, in bytes. */
static size_t size_of_tree(int leaves)
{
    dg_layout layout = {.pool = test_pool()};
    const int body = dg_declare_body(&layout), first = (int)layout.coordinates.count;
    for (int i = 0; i < 2 * leaves - 1; i++)
        dg_declare_rotor(&layout, dg_declare_shaft(&layout, &layout), body);
    for (int i = 0; i < leaves - 1; i++)
        dg_declare_mesh(&layout, (const int[]){first + i, first + 2 * i + 1, first + 2 * i + 2}, 3);
    ck_assert(dg_layout_finish(&layout));
    dg_system system = {0};
    dg_carver measured = {0};
    dg_system_carve(&system, &layout, &measured, &measured);
    return measured.used + dg_system_lend(&system, NULL);
}

START_TEST(storage_grows_in_proportion_to_a_driveline)
{
    ck_assert_uint_lt(size_of_tree(400), 11 * size_of_tree(40));
}

SUITE(kernels)
{
    tcase_add_test(tests, sines_and_arctangents_are_the_c_library_s);
    tcase_add_loop_test(tests, the_solution_of_a_sparse_system_meets_its_equations, 1, 41);
    tcase_add_test(tests, storage_grows_in_proportion_to_a_driveline);
}
