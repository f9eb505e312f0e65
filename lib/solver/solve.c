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
    work->listed_count = 0;
    DG_EACH (int, index, layout->forceful)
        work->listed[work->listed_count++] = *index;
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
DG_INLINE dg_row_state first_guess(const dg_row_law *law, dg_row_state state, double slip)
{
    if (state == DG_OFF)
        state = slip > 1e-9 ? DG_AT_MIN : slip < -1e-9 ? DG_AT_MAX : DG_HOLDING;
    if (state == DG_HOLDING)
        return state;
    return isinf(state == DG_AT_MIN ? law->min : law->max) ? DG_HOLDING : state;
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
DG_INLINE void activate(const dg_system *system, dg_row *row, const dg_row_law *law, double speed,
                        bool carried)
{
    const dg_row_memory *memory = &system->memories[row->index];
    const double slip = speed - law->target, rigid = RIGID_COMPLIANCE * system->h;
    const double softening =
        law->compliance < rigid * HIGH_MOBILITY
            ? dg_max(rigid * mobility_of(system, row, carried) - law->compliance, 0)
            : 0;
    const double force = dg_clamp(memory->force, law->min, law->max);
    const double weight = 1 / (law->compliance + softening);
    row->min = law->min;
    row->max = law->max;
    row->state = first_guess(law, memory->state, slip);
    row->force = row->anchored_force = force;
    row->weight = weight;
    row->anchor = softening * weight;
    row->drive = softening * weight * force - weight * slip;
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

DG_INLINE dg_row *activate_rows(const dg_system *system, const dg_shape *shape, uint64_t described,
                                dg_row *row, bool carried)
{
    const double *speeds = system->work->meshed;
    const dg_eight own = carried ? dg_gather(shape, speeds) : (dg_eight){{0}, {0}};
    for (; described; described &= described - 1, row++) {
        const int number = __builtin_ctzll(described);
        const dg_row_law *law = dg_row_law_at(system, shape, number);
        row->jacobian = (const double *)(law + 1);
        row->shape = shape;
        row->index = shape->first_row + number;
        activate(system, row, law,
                 carried ? dg_dot_eight(row->jacobian, own) : speed_of(row, speeds), carried);
    }
    return row;
}

static DG_WIDE void activate_elements(const dg_system *system)
{
    dg_workspace *work = system->work;
    dg_live *live = work->live;
    dg_row *row = work->rows;
    for (int i = 0; i < work->listed_count; i++, live++) {
        const dg_element element = dg_element_of(system, work->listed[i]);
        const dg_shape *shape = element.shape;
        const uint64_t described = work->described[element.index];
        const bool forceful = shape->kind == DG_FORCES;
        *live = (dg_live){shape, forceful ? element.matrix : NULL, forceful ? element.force : NULL,
                          row, NULL};
        live->end = row = shape->carried ? activate_rows(system, shape, described, row, true)
                                         : activate_rows(system, shape, described, row, false);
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
