#include "world/clusters.h"

#include "vehicle/mechanics.h"
#include "world/contacts.h"
#include "world/rope_rows.h"

#define EACH_OF(type, item, first) for (type *item = (first); item; item = item->next)

typedef enum outcome {
    SOLVED,
    TOO_LONG, /* a body turns too far in the substep */
    FAILED
} outcome;

static dg_islander *root_of(dg_islander *islander)
{
    while (islander->root != islander)
        islander = islander->root = islander->root->root;
    return islander;
}

static void unite(dg_end a, dg_end b)
{
    if (!b.member)
        return;
    dg_islander *first = root_of(dg_islander_at(a)), *second = root_of(dg_islander_at(b));
    *(first < second ? &second->root : &first->root) = first < second ? first : second;
}

static void unite_all(const dg_island *island)
{
    DG_EACH (dg_islander, own, island->islanders) {
        own->root = own;
        own->next = NULL;
        own->constraints = NULL;
        own->ropes = NULL;
    }
    DG_EACH (dg_islander, own, island->islanders)
        DG_EACH (dg_support, hold, own->supports)
            unite(hold->colliders.a->end, hold->colliders.b->end);
    DG_EACH (dg_islander, own, island->islanders)
        DG_EACH (dg_host_bearing, hold, own->on_hosts)
            if (hold->host->is_loose)
                unite((dg_end){&own->member, 0}, (dg_end){hold->host->member, 0});
    DG_EACH (dg_contact_constraint *, m, island->worker->constraints)
        if ((*m)->is_awake)
            unite((*m)->colliders.a->end, (*m)->colliders.b->end);
    DG_EACH (dg_rope_constraint, rope, island->ropes)
        if (!rope->broken)
            unite(rope->tie.ends[0], rope->tie.ends[1]);
}

static void find_clusters(const dg_island *island)
{
    unite_all(island);
    DG_EACH (dg_islander, own, island->islanders) {
        dg_islander *root = root_of(own);
        root->is_solved &= own->is_solved;
        if (root != own) {
            own->next = root->next;
            root->next = own;
        }
    }
    DG_EACH (dg_contact_constraint *, m, island->worker->constraints)
        if ((*m)->is_awake) {
            dg_islander *root = root_of(dg_islander_at((*m)->colliders.a->end));
            (*m)->next = root->constraints;
            root->constraints = *m;
        }
    DG_EACH (dg_rope_constraint, rope, island->ropes)
        if (!rope->broken) {
            dg_islander *root = root_of(dg_islander_at(rope->tie.ends[0]));
            rope->next = root->ropes;
            root->ropes = rope;
        }
}

static dg_join *plan(dg_worker *worker, dg_islander *root)
{
    dg_join *join = &worker->join;
    dg_pool *pool = &worker->pool;
    join->members.count = join->ties.count = join->bearings.count = 0;
    EACH_OF (dg_islander, own, root) {
        *DG_PUSH(pool, join->members) = &own->member;
        DG_EACH (dg_support, hold, own->supports)
            *DG_PUSH(pool, join->bearings) = &hold->bearing;
        DG_EACH (dg_host_bearing, hold, own->on_hosts)
            *DG_PUSH(pool, join->bearings) = &hold->bearing;
    }
    EACH_OF (dg_contact_constraint, m, root->constraints)
        for (size_t i = 0; i < DG_COUNT(m->ties); i++)
            *DG_PUSH(pool, join->ties) = &m->ties[i];
    EACH_OF (dg_rope_constraint, rope, root->ropes) {
        if (rope->bearing.rows.count)
            *DG_PUSH(pool, join->bearings) = &rope->bearing;
        else
            *DG_PUSH(pool, join->ties) = &rope->tie;
    }
    join->arena = &worker->for_solve;
    dg_arena_clear(join->arena);
    dg_join_plan(join);
    return join;
}

static void describe(const dg_island *island, dg_islander *root, int solves_left)
{
    EACH_OF (dg_islander, own, root) {
        own->step.h = island->h;
        own->step.solves_left = solves_left;
        dg_describe(own->vehicle, &own->vehicle->model->stepping, &own->step);
    }
    EACH_OF (dg_contact_constraint, m, root->constraints)
        dg_contact_describe(m, &root->step);
    EACH_OF (dg_rope_constraint, rope, root->ropes)
        dg_rope_describe(island, rope);
}

static bool review(const dg_island *island, dg_islander *root)
{
    bool repeat = false;
    EACH_OF (dg_islander, own, root)
        repeat |= dg_review(own->vehicle, &own->vehicle->model->stepping, &own->step);
    EACH_OF (dg_contact_constraint, m, root->constraints)
        repeat |= dg_contact_review(m, island->h);
    EACH_OF (dg_rope_constraint, rope, root->ropes)
        repeat |= dg_rope_review(island, rope);
    return repeat;
}

/* The rows of contacts and ropes are tangents, as those of joints are. */
static bool turns_too_far(dg_islander *root)
{
    const bool is_tied = root->constraints || root->ropes;
    EACH_OF (dg_islander, own, root)
        if ((is_tied || own->vehicle->model->joints.count) && dg_should_halve(own->member.system))
            return true;
    return false;
}

static outcome solve_cluster(const dg_island *island, dg_islander *root)
{
    dg_join *join = plan(island->worker, root);
    for (int left = DG_MAX_SOLVES; left-- > 0;) {
        describe(island, root, left);
        if (!dg_join_solve(join)) {
            dg_refuse_solution(island->errors);
            dg_blame(root);
            return FAILED;
        }
        if (turns_too_far(root))
            return TOO_LONG;
        if (!review(island, root))
            break;
    }
    EACH_OF (dg_islander, own, root)
        own->is_solved = true;
    return SOLVED;
}

/* True if it woke any. */
static bool wake_constraints(const dg_island *island)
{
    bool woke = false;
    DG_EACH (dg_contact_constraint *, m, island->worker->constraints)
        if (!(*m)->is_awake && dg_is_disturbed(*m, island->h)) {
            woke = (*m)->is_awake = true;
            dg_islander_at((*m)->colliders.a->end)->is_solved = false;
        }
    return woke;
}

static outcome solve_clusters(const dg_island *island)
{
    outcome result = SOLVED;
    DG_EACH (dg_islander, own, island->islanders)
        own->is_solved = false;
    DG_EACH (dg_rope_constraint, rope, island->ropes)
        dg_rope_prepare(island, rope);
    do {
        find_clusters(island);
        DG_EACH (dg_islander, own, island->islanders)
            if (result == SOLVED && own->root == own && !own->is_solved)
                result = solve_cluster(island, own);
    } while (result == SOLVED && wake_constraints(island));
    return result;
}

bool dg_solve_island(dg_island *island)
{
    outcome result;
    while ((result = solve_clusters(island)) == TOO_LONG)
        island->h /= 2;
    return result == SOLVED;
}
