#include "vehicle/mechanics.h"

/* In seconds. */
#define SHORTEST_SUBSTEP 1e-3
#define LONGEST_SUBSTEP (1 / DG_LOWEST_EXACT_RATE)
/* A substep is halved if its solve turns a jointed body further than this, in radians. */
#define MAX_TURN 0.2

void dg_aim_probes(dg_vehicle *vehicle, const dg_solve_calls *calls, const dg_step *step)
{
    dg_scratch *scratch = &vehicle->scratch;
    DG_ASSERT(scratch->queries);
    dg_touch *touches = scratch->touches;
    scratch->asked_count = 0;
    DG_EACH_CALL (call, vehicle, calls->probe) {
        dg_ground_query *query = &scratch->queries[call->query];
        const bool asks = call->probe(vehicle->state + call->offset, step, query);
        for (const dg_ground_query *end = query + call->lanes; query < end; query++) {
            query->count = 0;
            if (!asks)
                continue;
            query->touches = touches;
            query->capacity = call->touches;
            touches += call->touches;
            scratch->asked[scratch->asked_count++] = query;
        }
    }
}

/* Only a host's ground wants to know who asks, and only its touches move. */
static bool ask_host(dg_vehicle *vehicle, double elapsed, dg_errors *errors)
{
    const dg_scratch *scratch = &vehicle->scratch;
    for (size_t i = 0; i < scratch->asked_count; i++) {
        dg_ground_query *query = scratch->asked[i];
        query->vehicle = vehicle;
        query->body = dg_body_asking(vehicle, query);
        query->dt = scratch->dt;
    }
    if (!dg_ground_ask(vehicle->ground, scratch->asked, scratch->asked_count, errors))
        return false;
    if (elapsed > 0)
        DG_EACH_TOUCH (query, touch, vehicle)
            if (!dg_is_loose(query->bodies[touch - query->touches]))
                dg_raise_touch(touch, dg_scale(dg_load(touch->velocity), elapsed));
    return true;
}

bool dg_find_contacts(dg_vehicle *vehicle, const dg_solve_calls *calls, const dg_step *step,
                      double elapsed, dg_errors *errors)
{
    const dg_scratch *scratch = &vehicle->scratch;
    dg_aim_probes(vehicle, calls, step);
    return vehicle->ground->answer
               ? ask_host(vehicle, elapsed, errors)
               : dg_ground_ask(vehicle->ground, scratch->asked, scratch->asked_count, errors);
}

static const dg_ground_query *answer_to(const dg_vehicle *vehicle, const dg_call *call)
{
    return call->query < 0 ? NULL : &vehicle->scratch.queries[call->query];
}

void dg_choose_substep(const dg_vehicle *vehicle, dg_step *step)
{
    double longest = LONGEST_SUBSTEP;
    DG_EACH_CALL (call, vehicle, vehicle->model->pace)
        longest = dg_min(call->pace(vehicle->state + call->offset, step, answer_to(vehicle, call)),
                         longest);
    longest = dg_max(longest, SHORTEST_SUBSTEP);
    if (longest < step->h)
        step->h /= ceil(step->h / longest - 1e-6);
}

void dg_prepare(dg_vehicle *vehicle, const dg_solve_calls *calls, const dg_step *step)
{
    DG_EACH_CALL (call, vehicle, calls->prepare)
        call->prepare(vehicle->state + call->offset, step, answer_to(vehicle, call));
}

static inline void describe(dg_vehicle *vehicle, const dg_solve_calls *calls, const dg_step *step)
{
    dg_describe_begin(step->system, step->h);
    DG_EACH_CALL (call, vehicle, calls->describe)
        call->describe(vehicle->state + call->offset, step);
}

static inline bool review(dg_vehicle *vehicle, const dg_solve_calls *calls, const dg_step *step)
{
    bool repeat = false;
    DG_EACH_CALL (call, vehicle, calls->review)
        repeat |= call->review(vehicle->state + call->offset, step);
    return repeat;
}

/* Joints set the pace by the speeds before a substep, and a chain that snaps taut is far faster
 * after it. Their rows are tangents, and would then tear them open. */
bool dg_should_halve(const dg_system *system)
{
    double fastest = 0;
    DG_EACH (dg_body_shape, body, system->layout->bodies)
        fastest = dg_max(fastest, dg_length(dg_load(system->solved + body->first + 3)));
    return system->h >= 2 * SHORTEST_SUBSTEP && system->h * fastest > MAX_TURN;
}

bool dg_refuse_solution(dg_errors *errors)
{
    return DG_FAIL(errors, DG_NOWHERE,
                   "the equations of motion have no finite solution; look for a force, a "
                   "stiffness or a mass that is out of all proportion");
}

bool dg_solve_speeds(dg_vehicle *vehicle, const dg_solve_calls *calls, dg_step *step, dg_join *join,
                     dg_errors *errors)
{
    DG_ASSERT(step->h > 0 && step->system->work);
    const bool may_halve = vehicle->model->joints.count && calls == &vehicle->model->stepping;
    for (step->solves_left = DG_MAX_SOLVES; step->solves_left-- > 0;) {
        describe(vehicle, calls, step);
        if (!(join ? dg_join_solve(join) : calls->solve(step->system)))
            return dg_refuse_solution(errors);
        if (may_halve && dg_should_halve(step->system)) {
            step->h /= 2;
            step->solves_left = DG_MAX_SOLVES;
        } else if (!review(vehicle, calls, step)) {
            break;
        }
    }
    return true;
}

void dg_describe(dg_vehicle *vehicle, const dg_solve_calls *calls, const dg_step *step)
{
    describe(vehicle, calls, step);
}

bool dg_review(dg_vehicle *vehicle, const dg_solve_calls *calls, const dg_step *step)
{
    return review(vehicle, calls, step);
}

void dg_integrate(dg_vehicle *vehicle, const dg_solve_calls *calls, const dg_step *step)
{
    dg_commit(step->system);
    DG_EACH_CALL (call, vehicle, calls->advance)
        call->advance(vehicle->state + call->offset, step);
}
