#include "physics/solver/solve.h"

#include <string.h>

#include "physics/solver/active_set.h"
#include "physics/solver/batch.h"
#include "physics/solver/blocks.h"
#include "physics/solver/body.h"
#include "physics/solver/mesh.h"
#include "physics/solver/scalars.h"

/* The inertia that holds a shaft still, in kg m^2. */
#define HOLDING_INERTIA 1e15

/* To -0, the identity of addition. Compilers leave that loop alone, where for +0 they would use a
 * string instruction, which is slow to start. */
static DG_WIDE void clear(double *numbers, size_t size)
{
    dg_quad *quads = (dg_quad *)numbers;
#pragma GCC unroll 4
    for (size_t i = 0; i < size / sizeof *quads; i += 2)
        quads[i] = quads[i + 1] = dg_splat(-0.0);
}

void dg_describe_begin(dg_system *system, double h)
{
    const dg_layout *layout = system->layout;
    dg_workspace *work = system->work;
    DG_ASSERT(work && !system->masses_changed && !system->rotors_changed &&
              !system->meshes_changed);
    system->h = h;
    clear(work->smooth.matrix, dg_equations_size(layout));
    memset(work->places, 0, (size_t)layout->row_count * sizeof *work->places);
    work->row_count = 0;
    DG_SWEEP (dg_batch_shape, shape, layout->batches) {
        dg_batch *batch = dg_batch_of(system, shape);
        batch->row_forces = (dg_quad *)(system->row_forces + shape->first_row);
        batch->described = 0;
        batch->size = shape->size;
    }
    for (size_t i = 0; i < layout->bodies.count; i++) {
        dg_body *body = &system->bodies[i];
        body->momentum = DG_ZERO;
        body->turning_stiffness = body->moving_stiffness = 0;
    }
}

static DG_WIDE void add_accelerations(const dg_system *system)
{
    const size_t count = system->layout->coordinates.count;
    const double *speeds = system->speeds, *a = system->work->whole.forces, h = system->h;
    double *solved = system->solved;
    size_t i = 0;
    for (; i + 4 <= count; i += 4)
        DG_QUAD(solved + i) = DG_QUAD(speeds + i) + h * DG_QUAD(a + i);
    for (; i < count; i++)
        solved[i] = speeds[i] + h * a[i];
}

static void forget_rows(const dg_system *system)
{
    memset(system->row_forces, 0, (size_t)system->layout->row_count * sizeof(double));
    memset(system->row_states, DG_OFF, (size_t)system->layout->row_count);
}

DG_INLINE void activate(dg_system *system)
{
    DG_ASSERT(system->h > 0);
    dg_bodies_describe(system);
    system->work->active_end = system->work->active;
    dg_batches_activate(system);
    dg_rows_activate(system);
    dg_prefetch_lines(system->upcoming, DG_MANY_LINES);
}

DG_INLINE bool reduce(const dg_system *system)
{
    memcpy(system->work->whole.matrix, system->work->smooth.matrix,
           dg_equations_size(system->layout));
    dg_rows_assemble(system);
    if (!dg_batches_assemble(system))
        return false;
    dg_prefetch_lines(system->upcoming, DG_MANY_LINES);
    return dg_scalars_eliminate(system);
}

DG_INLINE void expand(const dg_system *system)
{
    dg_scalars_substitute(system);
    dg_batches_measure(system);
    dg_rows_measure(system);
    dg_prefetch_lines(system->upcoming, DG_MANY_LINES);
}

DG_INLINE void conclude(const dg_system *system)
{
    forget_rows(system);
    dg_batches_remember(system);
    dg_rows_remember(system);
    add_accelerations(system);
    dg_scalars_follow(system, system->solved);
}

static bool solve_linear(void *owner)
{
    const dg_system *system = owner;
    const dg_equations whole = system->work->whole;
    if (!reduce(system) || !dg_blocks_factor(&system->layout->blocks, whole.matrix))
        return false;
    dg_prefetch_lines(system->upcoming, DG_MANY_LINES);
    dg_blocks_solve(&system->layout->blocks, whole.matrix, whole.forces);
    expand(system);
    return true;
}

static bool solve(dg_system *system)
{
    activate(system);
    dg_row_problem rows = {system->work->active, system->work->active_end, system->h, solve_linear,
                           .owner = system};
    const bool solved = dg_find_forces(&rows);
    system->factorizations += rows.factorizations;
    system->unconverged += rows.unconverged;
    if (solved)
        conclude(system);
    return solved;
}

/* The two bodies get equal and opposite torques, and the row does no work. */
static void describe_crossing(const dg_system *system, const dg_mesh *mesh)
{
    const dg_crossing *crossing = mesh->crossing;
    const dg_axes *axes[] = {&system->bodies[crossing->bodies[0]].axes,
                             &system->bodies[crossing->bodies[1]].axes};
    const dg_vec axis =
        dg_from_axes(axes[crossing->rotor_side], system->rotors[crossing->rotor].axis);
    double jacobian[DG_CROSSING_SPEEDS] = {1, -1};
    dg_store(jacobian + 2, dg_into_axes(axes[0], axis));
    dg_store(jacobian + 5, dg_into_axes(axes[1], dg_scale(axis, -1)));
    dg_add_row(system, mesh->element, 0, jacobian, dg_friction(INFINITY));
}

static inline void describe_row_meshes(const dg_system *system)
{
    DG_EACH (int, index, system->layout->row_meshes) {
        const dg_mesh *mesh = &system->layout->meshes.items[*index];
        if (mesh->crossing && mesh->crossing->rotor >= 0)
            describe_crossing(system, mesh);
        else
            dg_add_row(system, mesh->element, 0, dg_coefficients_of(system, mesh),
                       dg_friction(INFINITY));
    }
}

bool dg_solve(dg_system *system)
{
    describe_row_meshes(system);
    return solve(system);
}

/* The meshes that are rows stay off: held shafts must not hold the joints that they cross. */
bool dg_solve_held(dg_system *system)
{
    DG_EACH (dg_pivot, node, system->layout->scalars)
        if (system->layout->coordinates.items[node->coordinate].owner)
            system->work->smooth.matrix[node->diagonal] += HOLDING_INERTIA;
    return solve(system);
}

void dg_solve_begin(dg_system *system)
{
    describe_row_meshes(system);
    activate(system);
}

bool dg_solve_reduce(const dg_system *system)
{
    return reduce(system);
}

void dg_solve_expand(const dg_system *system)
{
    expand(system);
}

void dg_solve_end(const dg_system *system)
{
    conclude(system);
}

void dg_commit(dg_system *system)
{
    dg_bodies_move(system);
    memcpy(system->speeds, system->solved, system->layout->coordinates.count * sizeof(double));
}

void dg_system_rest(dg_system *system)
{
    const dg_layout *layout = system->layout;
    memset(system->speeds, 0, layout->coordinates.count * sizeof(double));
    memset(system->mesh_forces, 0, layout->meshes.count * sizeof(double));
    forget_rows(system);
    for (size_t i = 0; i < layout->bodies.count; i++) {
        dg_body *body = &system->bodies[i];
        body->mean_velocity = body->acceleration = body->angular_acceleration = DG_ZERO;
        body->gyration = DG_ZERO;
        body->deck = (dg_deck){0};
    }
    dg_end_pushes(system);
}

void dg_end_pushes(dg_system *system)
{
    for (size_t i = 0; i < system->layout->bodies.count; i++)
        system->bodies[i].push_force = system->bodies[i].push_torque = DG_ZERO;
}
