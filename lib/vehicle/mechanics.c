/* Calls the physical components, around the solver. */
#include "vehicle/means.h"

/* Most steps take one solve. A component whose estimate was far off may ask for another. */
#define MAX_SOLVES 5
/* In seconds. */
#define SHORTEST_SUBSTEP 1e-3
#define LONGEST_SUBSTEP (1 / DG_LOWEST_EXACT_RATE)
/* A substep is halved if its solve turns a jointed body further than this, in radians. */
#define WILD_TURN 0.2

#define EACH_CALL(call, vehicle, settling, turn)                                          \
    for (const dg_call *call = (vehicle)->model->calls[settling][turn].items; call->type; \
         call++, fetch_ahead(vehicle))

/* A little after each call, so that the memory is busy all through the step. */
static inline void fetch_ahead(const dg_vehicle *vehicle)
{
    if (vehicle->upcoming) {
        dg_fetch(&vehicle->upcoming->parts[0]);
        dg_fetch(&vehicle->upcoming->parts[0]);
        dg_fetch(&vehicle->upcoming->parts[1]);
    }
}

bool dg_check_part(const dg_vehicle *vehicle, const dg_part *part, dg_errors *errors)
{
    char fault[256] = "";
    if (part->type->check)
        part->type->check(dg_self(vehicle, part), &(dg_writer){fault, sizeof fault, 0});
    return !*fault ||
           DG_FAIL(errors, dg_group_where(&part->group), "%s: %s", part->group.info.path, fault);
}

/* Before the start, a wired parameter has no value yet. */
static bool is_known(const dg_vehicle *vehicle, const dg_part *part)
{
    DG_EACH (dg_field *, field, part->group.fields)
        if (vehicle->phase == DG_UNSTARTED && (*field)->info.wired &&
            (*field)->info.role == DG_PARAMETER && (*field)->info.type != DG_TRANSFORM)
            return false;
    return true;
}

bool dg_check_parameters(const dg_vehicle *vehicle, bool *all_known, dg_errors *errors)
{
    bool valid = true;
    *all_known = true;
    DG_EACH (dg_part *, part, vehicle->model->physical) {
        if (is_known(vehicle, *part))
            valid &= dg_check_part(vehicle, *part, errors);
        else
            *all_known = false;
    }
    return valid;
}

static bool is_retuned(const dg_vehicle *vehicle)
{
    if (!memchr(vehicle->values.retuned, true, vehicle->model->parts.count))
        return false;
    DG_EACH (dg_part *, part, vehicle->model->physical)
        if (vehicle->values.retuned[(*part)->group.index])
            return true;
    return false;
}

static bool tune(dg_vehicle *vehicle, const void *nothing, dg_errors *errors)
{
    (void)nothing;
    dg_system *system = &vehicle->system;
    const dg_field *loose = vehicle->model->loose_mount;
    if (loose)
        return DG_FAIL(errors, dg_group_where(loose->group),
                       "%s is not connected; this graph is an assembly, to be used in another",
                       loose->info.path);
    dg_tuning_begin(system);
    DG_EACH (dg_part *, each, vehicle->model->physical) {
        const dg_part *part = *each;
        if (!dg_check_part(vehicle, part, errors))
            return false;
        if (part->type->tune)
            part->type->tune(dg_self(vehicle, part), system);
        vehicle->values.retuned[part->group.index] = false;
    }
    const int massless = dg_tuning_end(system);
    if (massless < 0)
        return true;
    const dg_field *port = system->layout->coordinates.items[massless].owner;
    return DG_FAIL(errors, dg_group_where(port->group),
                   "%s can turn without moving any inertia; connect it to something that has "
                   "some, or give it some",
                   port->info.path);
}

bool dg_tune(dg_vehicle *vehicle, bool always, dg_errors *errors)
{
    return (!always && !is_retuned(vehicle)) || dg_with_workspace(vehicle, tune, NULL, errors);
}

void dg_aim_probes(dg_vehicle *vehicle, const dg_step *step)
{
    vehicle->asked_count = 0;
    EACH_CALL (call, vehicle, false, DG_PROBE) {
        dg_ground_query *query = &vehicle->queries[call->query];
        query->count = 0;
        if (call->type->probe(vehicle->state + call->offset, step, query))
            vehicle->asked[vehicle->asked_count++] = query;
    }
}

/* A host's world stands still between its frames, so moving ground is carried on by `elapsed`. */
static bool ask_ground(dg_vehicle *vehicle, const dg_step *step, double elapsed, dg_errors *errors)
{
    dg_aim_probes(vehicle, step);
    if (!dg_ground_ask(vehicle->ground, vehicle->asked, vehicle->asked_count, errors))
        return false;
    for (size_t i = 0; elapsed > 0 && i < vehicle->asked_count; i++)
        for (size_t k = 0; k < vehicle->asked[i]->count; k++) {
            dg_touch *touch = &vehicle->asked[i]->touches[k];
            const dg_vec normal = dg_load(touch->normal);
            const double rise = elapsed * dg_dot(dg_load(touch->velocity), normal);
            dg_store(touch->point, dg_add_scaled(dg_load(touch->point), rise, normal));
            touch->depth += rise;
        }
    return true;
}

static const dg_ground_query *answer_to(const dg_vehicle *vehicle, const dg_call *call)
{
    return call->query < 0 ? NULL : &vehicle->queries[call->query];
}

static void prepare(dg_vehicle *vehicle, const dg_step *step)
{
    EACH_CALL (call, vehicle, step->settling, DG_PREPARE)
        call->type->prepare(vehicle->state + call->offset, step, answer_to(vehicle, call));
}

bool dg_prepare(dg_vehicle *vehicle, const dg_step *step, dg_errors *errors)
{
    if (!ask_ground(vehicle, step, 0, errors))
        return false;
    prepare(vehicle, step);
    return true;
}

static void describe(dg_vehicle *vehicle, const dg_step *step)
{
    dg_describe_begin(step->system, step->h);
    EACH_CALL (call, vehicle, step->settling, DG_DESCRIBE)
        call->type->describe(vehicle->state + call->offset, step);
}

static bool review(dg_vehicle *vehicle, const dg_step *step)
{
    bool repeat = false;
    EACH_CALL (call, vehicle, step->settling, DG_REVIEW)
        repeat |= call->type->review(vehicle->state + call->offset, step);
    return repeat;
}

/* Joints set the pace by the speeds before a substep, and a chain that snaps taut is far faster
 * after it. Their rows are tangents, and would then tear them open. */
static bool is_wild(const dg_system *system)
{
    double fastest = 0;
    DG_EACH (dg_body_shape, body, system->layout->bodies)
        fastest = dg_max(fastest, dg_length(dg_load(system->solved + body->first + 3)));
    return system->h * fastest > WILD_TURN;
}

typedef struct substep {
    dg_step step;
    double shortest; /* that it may be cut to; what has been prepared stays as it is */
} substep;

/* Leaves the length that it took in the system's `h`. */
static bool advance(dg_vehicle *vehicle, const void *which, dg_errors *errors)
{
    const substep *plan = which;
    dg_step step = plan->step;
    step.system->shafts_held = step.settling;
    for (step.solves_left = MAX_SOLVES; step.solves_left-- > 0;) {
        describe(vehicle, &step);
        if (!dg_solve(step.system))
            return DG_FAIL(errors, DG_NOWHERE,
                           "the equations of motion have no finite solution; look for a force, a "
                           "stiffness or a mass that is out of all proportion");
        if (step.h >= 2 * plan->shortest && is_wild(step.system)) {
            step.h /= 2;
            step.solves_left = MAX_SOLVES;
        } else if (!review(vehicle, &step)) {
            break;
        }
    }
    dg_commit(step.system);
    EACH_CALL (call, vehicle, step.settling, DG_ADVANCE)
        call->type->advance(vehicle->state + call->offset, &step);
    return true;
}

bool dg_relax(dg_vehicle *vehicle, const dg_step *step, dg_errors *errors)
{
    return dg_with_workspace(vehicle, advance, &(substep){*step, INFINITY}, errors);
}

/* 0 x is 0 for any finite x, and otherwise NaN. The last four may overlap those before. */
DG_INLINE dg_quad vanish(const double *numbers, size_t count)
{
    dg_quad sum = {0};
    if (count >= 4)
        sum = 0 * DG_QUAD(numbers + count - 4);
    for (size_t i = 0; count < 4 && i < count; i++)
        sum += 0 * numbers[i];
    for (size_t i = 0; i + 4 < count; i += 4)
        sum += 0 * DG_QUAD(numbers + i);
    return sum;
}

static bool is_finite(const double *numbers, size_t count)
{
    return dg_quad_sum(vanish(numbers, count)) == 0;
}

static DG_WIDE bool is_all_finite(const dg_vehicle *vehicle)
{
    dg_quad sum = vanish(vehicle->system.speeds, vehicle->model->layout.coordinates.count);
    DG_EACH (dg_span, span, vehicle->model->outputs)
        sum += vanish(dg_numbers_at(vehicle->state, span->offset), span->count);
    return dg_quad_sum(sum) == 0;
}

static bool report_non_finite(const dg_vehicle *vehicle, dg_errors *errors)
{
    DG_EACH (dg_field *, each, vehicle->model->fields) {
        const dg_field *field = *each;
        if (field->info.role == DG_OUTPUT && !dg_is_indirect(field->info.type) &&
            !is_finite(dg_numbers_at(vehicle->state, field->offset), dg_field_width(field)))
            return DG_FAIL(errors, dg_group_where(field->group), "%s is no longer finite",
                           field->info.path);
    }
    return DG_FAIL(errors, DG_NOWHERE, "a shaft's speed is no longer finite");
}

static bool publish(dg_vehicle *vehicle, dg_errors *errors)
{
    EACH_CALL (call, vehicle, false, DG_PUBLISH)
        call->type->publish(vehicle->state + call->offset, &vehicle->system);
    return dg_check_customs(vehicle->model, vehicle->state, errors) &&
           (is_all_finite(vehicle) || report_non_finite(vehicle, errors));
}

static bool publish_without_forces(dg_vehicle *vehicle, const void *nothing, dg_errors *errors)
{
    (void)nothing;
    dg_describe_begin(&vehicle->system, vehicle->system.h);
    return publish(vehicle, errors);
}

bool dg_publish(dg_vehicle *vehicle, dg_errors *errors)
{
    return dg_with_workspace(vehicle, publish_without_forces, NULL, errors);
}

static double longest_substep(const dg_vehicle *vehicle, const dg_step *step)
{
    double longest = LONGEST_SUBSTEP;
    EACH_CALL (call, vehicle, false, DG_PACE)
        longest =
            dg_min(call->type->pace(vehicle->state + call->offset, step, answer_to(vehicle, call)),
                   longest);
    return longest;
}

static bool advance_and_publish(dg_vehicle *vehicle, const void *plan, dg_errors *errors)
{
    return advance(vehicle, plan, errors) && publish(vehicle, errors);
}

/* Each substep divides what is left of the step evenly, by the ground as it then is. */
bool dg_move(dg_vehicle *vehicle, double dt, uint64_t *substeps, dg_errors *errors)
{
    const double shortest = vehicle->model->layout.joints.count ? SHORTEST_SUBSTEP : INFINITY;
    dg_means means = {vehicle->sums[0], 0};
    for (double left = dt; left > 0; ++*substeps) {
        dg_step step = {.system = &vehicle->system, .h = left, .whole = dt};
        if (!ask_ground(vehicle, &step, dt - left, errors))
            return false;
        const double longest = dg_max(longest_substep(vehicle, &step), SHORTEST_SUBSTEP);
        if (longest < left)
            step.h = left / ceil(left / longest - 1e-6);
        prepare(vehicle, &step);
        if (!dg_with_workspace(vehicle, advance_and_publish, &(substep){step, shortest}, errors))
            return false;
        left -= vehicle->system.h;
        if (vehicle->system.h < dt)
            dg_means_add(vehicle, &means, vehicle->system.h);
    }
    if (means.time > 0)
        dg_means_publish(vehicle, &means);
    return true;
}
