/* One solve: from the elements' descriptions to new speeds. */
#include <string.h>

#include "solver/internal.h"

/* A rigid row is given this much of the mobility of what it acts on, as a compliance about its
 * remembered force. That makes redundant rows solvable, and it cannot creep: under a steady force
 * it gives way by nothing. */
#define RIGID_COMPLIANCE 1e-8
/* Few rows act on more mobility than this, per kg; a row that is soft enough for it is left alone.
 */
#define HIGH_MOBILITY 100.0

void dg_describe_begin(dg_system *system, double h)
{
    const dg_layout *layout = system->layout;
    dg_workspace *work = system->work;
    system->h = h;
    memset(work->forces, 0, (size_t)layout->forces_length * sizeof(double));
    memset(work->described, 0, layout->elements.count * sizeof(uint64_t));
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

/* Where the row was last, or for a new one, where its present slip would put it. */
DG_INLINE dg_row_state first_guess(dg_row_law law, dg_row_state state, double slip)
{
    if (state == DG_OFF)
        state = slip > 1e-9 ? DG_AT_MIN : slip < -1e-9 ? DG_AT_MAX : DG_HOLDING;
    if (state == DG_HOLDING)
        return state;
    return isinf(state == DG_AT_MIN ? law.min : law.max) ? DG_HOLDING : state;
}

DG_INLINE double mobility_of(const dg_system *system, const dg_row *row, bool carried)
{
    const double *j = row->jacobian;
    double sum = 0;
    if (carried) {
        const dg_eight m = dg_gather(row->shape, system->mobilities);
        sum = dg_dot_eight(j, (dg_eight){m.low * DG_QUAD(j), m.high * DG_QUAD(j + 4)});
    }
    for (int i = 0; !carried && i < row->shape->count; i++)
        sum += j[i] * j[i] * system->mobilities[row->shape->coordinates[i]];
    return sum > 0 ? sum : 1;
}

/* J v1 - target = -compliance F - softening (F - remembered F), solved for F. */
DG_INLINE void activate(const dg_system *system, dg_row *row, dg_row_law law, dg_row_memory memory,
                        double speed, bool carried)
{
    const double slip = speed - law.target, rigid = RIGID_COMPLIANCE * system->h;
    row->min = law.min;
    row->max = law.max;
    row->state = first_guess(law, memory.state, slip);
    row->force = row->anchored_force = dg_clamp(memory.force, law.min, law.max);
    if (law.compliance > rigid * HIGH_MOBILITY) {
        row->weight = 1 / law.compliance;
        row->anchor = 0;
        row->drive = -row->weight * slip;
        return;
    }
    const double softening = dg_max(rigid * mobility_of(system, row, carried) - law.compliance, 0);
    row->weight = 1 / (law.compliance + softening);
    row->anchor = softening * row->weight;
    row->drive = row->anchor * row->force - row->weight * slip;
}

DG_INLINE double speed_of(const dg_row *row, const double *speeds)
{
    double speed = 0, size = 0;
    for (int i = 0; i < row->shape->count; i++) {
        const double term = row->jacobian[i] * speeds[row->shape->coordinates[i]];
        speed += term;
        size += fabs(term);
    }
    return fabs(speed) > 1e-14 * size ? speed : 0; /* see dg_cancelling_sum */
}

DG_INLINE dg_row *activate_rows(const dg_system *system, const dg_element *element, dg_row *row,
                                bool carried)
{
    const dg_shape *shape = element->shape;
    const double *speeds = system->work->meshed;
    const dg_eight own = carried ? dg_gather(shape, speeds) : (dg_eight){{0}, {0}};
    for (uint64_t rows = *element->described; rows; rows &= rows - 1, row++) {
        const int number = __builtin_ctzll(rows);
        row->jacobian = dg_jacobian_at(element, number);
        row->shape = shape;
        row->index = shape->first_row + number;
        activate(system, row, *dg_row_law_at(element, number), element->memories[number],
                 carried ? dg_dot_eight(row->jacobian, own) : speed_of(row, speeds), carried);
    }
    return row;
}

static DG_WIDE void activate_elements(const dg_system *system)
{
    dg_workspace *work = system->work;
    const dg_shape *shapes = system->layout->elements.items;
    const uint64_t *described = work->described;
    dg_live *live = work->live;
    dg_row *row = work->rows;
    for (int i = 0, count = (int)system->layout->elements.count; i < count; i++) {
        const bool forceful = shapes[i].kind == DG_FORCES;
        if (!forceful && !described[i])
            continue;
        const dg_element element = dg_element_of(system, i);
        dg_row *const first = row;
        row = shapes[i].carried ? activate_rows(system, &element, row, true)
                                : activate_rows(system, &element, row, false);
        *live++ = (dg_live){&shapes[i], forceful ? element.matrix : NULL,
                            forceful ? element.force : NULL, first, row};
    }
    work->live_end = live;
    work->rows_end = row;
}

static void remember(dg_system *system)
{
    const dg_workspace *work = system->work;
    memset(system->memories, 0, (size_t)system->layout->row_count * sizeof(dg_row_memory));
    for (const dg_row *row = work->rows; row < work->rows_end; row++) {
        system->memories[row->index].force = row->force;
        system->memories[row->index].state = row->state;
        if (row->state != DG_HOLDING)
            work->slips[row->index] = (row->force - row->holding_force) / row->weight;
    }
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
    activate_elements(system);
    if (!dg_solve_rows(system))
        return false;
    remember(system);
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
