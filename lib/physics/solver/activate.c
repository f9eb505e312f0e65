/* From the rows as they were described to bundles of four, ready to be solved. */
#include "physics/solver/internal.h"

/* A rigid row is given this much of the mobility of what it acts on, as a compliance about its
 * remembered force. That makes redundant rows solvable, and it cannot creep: under a steady force
 * it gives way by nothing. */
#define RIGID_COMPLIANCE 1e-8

/* Where each row was last, or for a new one, where its present slip would put it. */
DG_INLINE dg_mask first_guess(const dg_laws *law, dg_mask last, dg_quad slip)
{
    const dg_mask fresh = last == DG_OFF;
    const dg_mask low = (fresh & (slip > 1e-9)) | (last == DG_AT_MIN);
    const dg_mask high = (fresh & (slip < -1e-9)) | (last == DG_AT_MAX);
    return dg_states(low & (law->min > -INFINITY), high & (law->max < INFINITY));
}

/* J v1 - target = -compliance F - softening (F - remembered F), solved for F. The bundle's `speed`
 * is J v0, and its `size` the mobility. */
DG_INLINE void activate(const dg_system *system, dg_bundle *b, bool guessed)
{
    const uint16_t *states = system->row_states;
    const dg_mask last = {states[b->rows[0]], states[b->rows[1]], states[b->rows[2]],
                          states[b->rows[3]]};
    const dg_laws *law = &b->law;
    const dg_mask on = law->min < law->max;
    const dg_quad slip = b->speed - law->target,
                  mobility = dg_pick(b->size > 0, b->size, dg_splat(1));
    const dg_quad softening =
        dg_at_least(RIGID_COMPLIANCE * system->h * mobility - law->compliance, 0);
    const dg_quad weight = 1 / (law->compliance + softening);
    if (!guessed)
        b->force = dg_gather_at(system->row_forces, b->rows);
    b->force = b->anchored_force = dg_keep(on, dg_min4(dg_max4(b->force, law->min), law->max));
    b->weight = dg_keep(on, weight);
    b->anchor = dg_keep(on, softening * weight);
    b->drive = dg_keep(on, b->anchor * b->force - weight * slip);
    b->state = on & first_guess(law, last, slip);
    *system->work->active_end++ = b;
}

DG_INLINE void activate_gang(const dg_system *system, const dg_gang_shape *shape, dg_gang *gang,
                             int size)
{
    dg_quad speeds[DG_GANG_SIZE], mobilities[DG_GANG_SIZE];
    dg_gang_gather(shape, size, system->work->meshed, speeds);
    dg_gang_gather(shape, size, system->mobilities, mobilities);
    DG_EACH_BIT (number, gang->described) {
        struct dg_gang_row *row = &gang->rows[number];
        dg_quad speed = {0}, mobility = {0};
        DG_UNROLL
        for (int i = 0; i < size; i++) {
            speed += row->jacobian[i] * speeds[i];
            mobility += row->jacobian[i] * row->jacobian[i] * mobilities[i];
        }
        row->bundle.speed = speed;
        row->bundle.size = mobility;
        for (int lane = 0; lane < 4; lane++)
            row->bundle.rows[lane] = shape->first_rows[lane] + number;
        activate(system, &row->bundle, gang->guessed >> number & 1);
    }
}

DG_INLINE double mobility_of(const dg_shape *shape, const double *jacobian,
                             const double *mobilities)
{
    double sum = 0;
    if (shape->joins) {
        dg_quad squares[DG_JOINT_SPEEDS / 4];
        DG_UNROLL
        for (int i = 0; i < DG_JOINT_SPEEDS; i += 4)
            squares[i / 4] = DG_QUAD(jacobian + i) * DG_QUAD(jacobian + i);
        return dg_joint_times(shape, (const double *)squares, mobilities).sum;
    }
    for (int i = 0; i < shape->count; i++)
        sum += jacobian[i] * jacobian[i] * mobilities[shape->coordinates[i]];
    return sum;
}

/* Puts a row that is in no gang into the next free lane. */
DG_INLINE void add_row(const dg_system *system, const dg_element *element, int number, int index)
{
    const dg_workspace *work = system->work;
    const dg_row_law *law = dg_row_law_at(element, number);
    const double *jacobian = work->jacobians[index] = dg_jacobian_at(element, number);
    const dg_product speed = dg_row_times(element->shape, jacobian, work->meshed);
    const int lane = index % 4;
    dg_bundle *b = &work->bundles[index / 4];
    if (lane == 0) {
        b->law.min = b->law.max = b->law.target = b->law.compliance = dg_splat(0);
        b->speed = b->size = dg_splat(0);
    }
    b->law.min[lane] = law->min;
    b->law.max[lane] = law->max;
    b->law.target[lane] = law->target;
    b->law.compliance[lane] = law->compliance;
    b->speed[lane] =
        fabs(speed.sum) > 1e-14 * speed.size ? speed.sum : 0; /* see dg_cancelling_sum */
    b->size[lane] = mobility_of(element->shape, jacobian, system->mobilities);
    b->rows[lane] = element->shape->first_row + number;
}

/* Returns how many rows they have. */
DG_INLINE int list_elements(const dg_system *system)
{
    dg_workspace *work = system->work;
    dg_live *live = work->live;
    int count = 0;
    DG_EACH (dg_single, single, system->layout->singles) {
        if (!single->forceful && !work->described[single->element])
            continue;
        const dg_element element = dg_element_of(system, single->element);
        const int first = count;
        DG_EACH_BIT (number, *element.described)
            add_row(system, &element, number, count++);
        *live++ = (dg_live){element.shape, single->forceful ? element.matrix : NULL,
                            single->forceful ? element.force : NULL, first, count};
    }
    work->live_end = live;
    return count;
}

static DG_WIDE void activate_all(const dg_system *system)
{
    dg_workspace *work = system->work;
    const int count = list_elements(system);
    work->active_end = work->active;
    dg_gang *gang = work->gangs;
    DG_EACH (dg_gang_shape, shape, system->layout->gangs) {
        if (gang->described)
            DG_BY_SIZE(activate_gang, system, shape, gang);
        gang++;
    }
    for (int i = count; i % 4; i++)
        work->bundles[i / 4].rows[i % 4] = work->bundles[i / 4].rows[0];
    for (int i = 0; i < count; i += 4)
        activate(system, &work->bundles[i / 4], false);
}

void dg_activate_rows(const dg_system *system)
{
    activate_all(system);
}
