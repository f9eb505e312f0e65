#include "world/contacts.h"

#include "world/impulses.h"

enum {
    NORMAL,
    ALONG,
    ACROSS,
    ROWS
};

/* A sleeping row may be passed by this much, in m/s. */
#define SLEEPING_TOLERANCE 1e-7

/* ---- From one step to the next ---- */

static dg_contact_cache last_cache(const dg_island *island, dg_collider_pair pair)
{
    const dg_islander *own = dg_islander_at(pair.a->end);
    dg_contact_cache fresh = {.keys = {pair.a->key, pair.b->key}};
    for (size_t i = own->first_cache; i < own->end_cache; i++)
        if (dg_same_keys(island->worker->caches.items[i].keys, fresh.keys))
            return island->worker->caches.items[i];
    dg_treads_release(&fresh.tread, 0xf);
    return fresh;
}

/* A point keeps its lane. A new one takes over from one that has gone, whose load it will bear. */
static void choose_lanes(const dg_contact_cache *cache, const dg_manifold *manifold, int *lanes)
{
    unsigned taken = 0;
    for (int i = 0; i < manifold->count; i++) {
        lanes[i] = -1;
        DG_EACH_LANE (lane, cache->found & ~taken)
            lanes[i] = cache->ids[lane] == manifold->points[i].id ? lane : lanes[i];
        taken |= lanes[i] < 0 ? 0 : 1U << lanes[i];
    }
    for (int i = 0; i < manifold->count; i++)
        if (lanes[i] < 0) {
            lanes[i] = __builtin_ctz(cache->found & ~taken ? cache->found & ~taken : ~taken);
            taken |= 1U << lanes[i];
        }
}

static void take_points(dg_contact_constraint *m, const dg_manifold *manifold)
{
    dg_contact_cache *cache = &m->cache;
    int lanes[DG_MANIFOLD_POINTS];
    choose_lanes(cache, manifold, lanes);
    cache->found = 0;
    for (int i = 0; i < manifold->count; i++) {
        const struct dg_manifold_point *point = &manifold->points[i];
        const int lane = lanes[i];
        cache->found |= 1U << lane;
        cache->ids[lane] = point->id;
        m->gap[lane] = point->gap;
        dg_set_lane(&m->on[0], lane, point->on[0]);
        dg_set_lane(&m->on[1], lane, point->on[1]);
        if (!m->colliders.b->vehicle)
            dg_set_lane(&m->carried, lane, dg_velocity_at(m->colliders.b, point->on[1]));
    }
    dg_treads_release(&cache->tread, ~cache->found & 0xf);
}

/* The treads' axes turn no more than the normal does. */
static dg_axes axes_around(dg_vec normal, dg_vec tangent)
{
    dg_vec y = dg_cross(normal, tangent);
    if (dg_dot(y, y) < 0.1)
        y = dg_cross(normal, fabs(normal.x) < 0.8 ? (dg_vec){1, 0, 0} : DG_UP);
    y = dg_normalized(y);
    return (dg_axes){dg_cross(y, normal), y, normal};
}

/* ---- Rows ---- */

/* For the speed of the first shape's points over the second's, along `direction`. Returns what an
 * object adds to the rows' targets. */
DG_INLINE dg_quad aim(dg_contact_constraint *m, int row, dg_vec4 direction)
{
    dg_tie *tie = &m->ties[row];
    direction = dg_keep4(dg_mask_of(m->cache.found), direction);
    for (int i = 0; i < 2 && tie->ends[i].member; i++) {
        const dg_body *body = dg_body_of(tie->ends[i]);
        const dg_vec4 own = dg_scale4(direction, dg_splat(i ? -1 : 1));
        const dg_vec4 arm = dg_sub4(m->on[i], dg_splat_vec(body->position));
        dg_store4(tie->jacobian[i], dg_into_axes4(&body->axes, own));
        dg_store4(tie->jacobian[i] + 3, dg_into_axes4(&body->axes, dg_cross4(arm, own)));
    }
    return dg_dot4(m->carried, direction);
}

/* How fast each gap opens, at the bodies' present speeds or their solved ones. */
DG_INLINE dg_quad opening_speeds(const dg_contact_constraint *m, bool solved)
{
    const dg_tie *tie = &m->ties[NORMAL];
    dg_quad rate = -dg_dot4(m->carried, dg_splat_vec(m->axes.z));
    for (int i = 0; i < 2 && tie->ends[i].member; i++) {
        const dg_system *system = tie->ends[i].member->system;
        const double *speeds = (solved ? system->solved : system->speeds) +
                               system->layout->bodies.items[tie->ends[i].body].first;
        for (int k = 0; k < 6; k++)
            rate += tie->jacobian[i][k] * speeds[k];
    }
    return rate;
}

/* At the end of a step at those speeds. */
static double least_gap(const dg_contact_constraint *m, double h, bool solved)
{
    const dg_quad rate = opening_speeds(m, solved);
    double least = INFINITY;
    DG_EACH_LANE (lane, m->cache.found)
        least = dg_min(m->gap[lane] + h * rate[lane], least);
    return least;
}

static dg_contact_constraint *meet(dg_island *island, dg_collider_pair pair,
                                   const dg_manifold *manifold)
{
    dg_contact_constraint *m =
        DG_TAKE_ZEROED(&island->worker->for_substep, dg_contact_constraint, 1);
    m->colliders = pair;
    m->cache = last_cache(island, pair);
    m->axes = axes_around(manifold->normal, m->cache.tangent);
    m->cache.tangent = m->axes.x;
    take_points(m, manifold);
    const dg_vec swerve = dg_swerve(&pair.a->vehicle->system, pair.a->end.body,
                                    dg_pivot_of(island, pair.b), pair.b->spin, island->h);
    const dg_vec along = dg_add_scaled(swerve, -dg_dot(swerve, m->axes.z), m->axes.z);
    m->carried = dg_add4(m->carried, dg_splat_vec(along));
    for (int row = 0; row < ROWS; row++) {
        m->ties[row].ends[0] = pair.a->end;
        m->ties[row].ends[1] = pair.b->end;
    }
    aim(m, NORMAL, dg_splat_vec(m->axes.z));
    m->is_awake =
        dg_any(m->cache.tread.load > 0) || least_gap(m, island->h, false) < DG_CONTACT_MARGIN;
    return m;
}

/* A blow may give either of them the island's speed, so those that this would bring together are
 * found too, and sleep. */
void dg_find_constraints(dg_island *island)
{
    dg_worker *worker = island->worker;
    worker->constraints.count = 0;
    DG_EACH (dg_collider_pair, pair, worker->pairs) {
        const dg_collider *a = pair->a, *b = pair->b;
        if (a->wheel)
            continue;
        const dg_vec middle = a->radius < b->radius ? a->shape.center : b->shape.center;
        const dg_vec velocity = dg_sub(dg_velocity_at(a, middle), dg_velocity_at(b, middle));
        const double turning = dg_length(dg_sub(a->spin, b->spin)) * dg_min(a->radius, b->radius);
        dg_manifold manifold;
        if (dg_colliders_touch(a, b, dg_scale(velocity, island->h),
                               DG_CONTACT_MARGIN + island->h * (turning + island->fastest),
                               &manifold))
            *DG_PUSH(&worker->pool, worker->constraints) = meet(island, *pair, &manifold);
    }
}

bool dg_is_disturbed(const dg_contact_constraint *constraint, double h)
{
    return least_gap(constraint, h, true) < -h * SLEEPING_TOLERANCE;
}

/* Dry friction: no carcass, and no slip short of the grip. */
DG_INLINE dg_sliders sliders_of(const dg_contact_constraint *m)
{
    const dg_quad zero = {0},
                  friction = dg_splat(m->colliders.a->friction * m->colliders.b->friction);
    const dg_slip_curves curves = {.grip = dg_keep(dg_mask_of(m->cache.found), friction)};
    return dg_sliders_of(&m->cache.tread, &curves, zero, zero);
}

/* A stand-in starts to count when it leans or the normal turns, however deep it then is. No motion
 * made that depth, and undoing it would be work from nowhere, so it only gets no deeper. */
static bool keeps_its_depth(const dg_contact_constraint *m)
{
    return (m->colliders.a->is_stand_in || m->colliders.b->is_stand_in) &&
           dg_any(dg_mask_of(m->cache.found) & (m->gap < -DG_CONTACT_MARGIN));
}

DG_INLINE dg_laws normal_laws(const dg_contact_constraint *m, const dg_step *step)
{
    const dg_quad opening = opening_speeds(m, false);
    const dg_quad gap = keeps_its_depth(m) ? dg_at_least(m->gap, 0) : m->gap;
    dg_laws laws = {.min = {0}};
    DG_EACH_LANE (i, m->cache.found) {
        const dg_row_law law =
            dg_contact_barrier(gap[i], -opening[i], step, step->contact_rows->mass);
        laws.max[i] = law.max;
        laws.target[i] = law.target;
        laws.compliance[i] = law.compliance;
    }
    return laws;
}

static DG_WIDE void describe(dg_contact_constraint *m, const dg_step *step)
{
    const dg_treads *tread = &m->cache.tread;
    const dg_sliders sliders = sliders_of(m);
    const dg_planar4 n = tread->direction, force = dg_into_rows(tread, tread->force);
    const dg_quad zero = {0}, forces[ROWS] = {tread->load, force.x, force.y};
    const dg_vec4 ways[ROWS] = {dg_splat_vec(DG_UP), {n.x, n.y, zero}, {-n.y, n.x, zero}};
    dg_laws laws[ROWS];
    laws[NORMAL] = normal_laws(m, step);
    dg_treads_describe(tread, &sliders, step, laws + ALONG);
    for (int row = 0; row < ROWS; row++) {
        dg_bundle *bundle = &m->ties[row].bundle;
        bundle->law = laws[row];
        bundle->law.target += aim(m, row, dg_from_axes4(&m->axes, ways[row]));
        bundle->force = forces[row];
        bundle->state = m->cache.states[row];
    }
}

void dg_contact_describe(dg_contact_constraint *constraint, const dg_step *step)
{
    describe(constraint, step);
}

static DG_WIDE bool review(dg_contact_constraint *m, double h)
{
    const dg_sliders sliders = sliders_of(m);
    const dg_bundle *along = &m->ties[ALONG].bundle, *across = &m->ties[ACROSS].bundle;
    for (int row = 0; row < ROWS; row++)
        m->cache.states[row] = m->ties[row].bundle.state;
    return dg_any(dg_treads_review(
        &m->cache.tread, &sliders, h, (dg_planar4){along->force, across->force},
        (dg_planar4){dg_slips_of(along), dg_slips_of(across)}, m->ties[NORMAL].bundle.force));
}

bool dg_contact_review(dg_contact_constraint *constraint, double h)
{
    return review(constraint, h);
}

static void sum(dg_island *island, const dg_contact_constraint *m)
{
    const dg_treads *tread = &m->cache.tread;
    DG_EACH_LANE (i, m->cache.found) {
        const dg_vec force = {tread->force.x[i], tread->force.y[i], tread->load[i]};
        dg_sum_force(island, m->colliders, dg_lane(&m->on[1], i), m->axes.z,
                     dg_from_axes(&m->axes, force));
    }
}

/* The constraints of each islander come together, as its pairs did. */
void dg_end_constraints(dg_island *island)
{
    dg_worker *worker = island->worker;
    worker->caches.count = 0;
    DG_EACH (dg_islander, own, island->islanders)
        own->first_cache = own->end_cache = 0;
    DG_EACH (dg_contact_constraint *, each, worker->constraints) {
        const dg_contact_constraint *m = *each;
        if (!m->is_awake)
            continue;
        dg_islander *own = dg_islander_at(m->colliders.a->end);
        if (own->first_cache == own->end_cache)
            own->first_cache = worker->caches.count;
        *DG_PUSH(&worker->pool, worker->caches) = m->cache;
        own->end_cache = worker->caches.count;
        sum(island, m);
    }
}
