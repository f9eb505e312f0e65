/* One solve: from the elements' descriptions to new speeds. */
#include <string.h>

#include "physics/solver/internal.h"

void dg_describe_begin(dg_system *system, double h)
{
    const dg_layout *layout = system->layout;
    dg_workspace *work = system->work;
    system->h = h;
    memset(work->forces, 0, (size_t)layout->forces_length * sizeof(double));
    memset(work->described, 0, layout->elements.count * sizeof(uint64_t));
    for (size_t i = 0; i < layout->gangs.count; i++) {
        work->gangs[i].described = work->gangs[i].guessed = 0;
        work->gangs[i].forceful = false;
    }
    for (size_t i = 0; i < layout->bodies.count; i++) {
        dg_body *body = &system->bodies[i];
        body->momentum = DG_ZERO;
        body->turning_stiffness = body->moving_stiffness = 0;
    }
}

/* After a ratio changes, the followers must jump to T u0. Charging that jump to the momentum
 * balance makes the step an inelastic impact, which adds no energy. */
static void remesh(dg_system *system)
{
    const size_t count = system->layout->coordinates.count;
    dg_workspace *work = system->work;
    work->meshed = memcpy(system->solved, system->speeds, count * sizeof(double));
    dg_meshes_follow(system, system->solved);
    for (size_t i = 0; i < count; i++)
        work->change[i] = system->speeds[i] - work->meshed[i];
    dg_add_momenta(system, work->change, 1 / system->h, work->impulse);
}

bool dg_solve(dg_system *system)
{
    const dg_layout *layout = system->layout;
    dg_workspace *work = system->work;
    dg_bodies_describe(system);
    dg_meshes_describe(system);
    memset(work->impulse, 0, layout->coordinates.count * sizeof(double));
    work->meshed = system->speeds;
    work->recovered = false;
    if (system->remeshed)
        remesh(system);
    dg_activate_rows(system);
    if (!dg_solve_rows(system))
        return false;
    DG_EACH (int, coordinate, layout->unknowns)
        system->solved[*coordinate] = system->speeds[*coordinate] + work->change[*coordinate];
    dg_meshes_follow(system, system->solved);
    return true;
}

void dg_commit(dg_system *system)
{
    dg_bodies_move(system);
    memcpy(system->speeds, system->solved, system->layout->coordinates.count * sizeof(double));
    system->remeshed = false;
}
