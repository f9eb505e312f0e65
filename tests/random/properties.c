/* Two properties of random valid vehicles, under random inputs, grounds and rates:
 *
 * - Driven, nothing becomes non-finite and no step fails.
 * - Without a source, the mechanical energy never rises above what it has been.
 *
 *     properties               the usual seeds
 *     properties FIRST COUNT   others
 *     properties SEED          prints that seed's graphs, grounds and energies
 */
#include <stdio.h>
#include <stdlib.h>

#include "trial.h"
#include "vehicle/outputs.h"

#define USUAL_SEEDS 30
#define WHEELED_SEEDS 24 /* the first of each so many; the rest have tracks */
#define SABOTAGED_SEEDS 12
#define SABOTAGE 0.05
#define DURATION 4.0
#define INPUTS_A_SECOND 10.0
#define THROW_TIME 0.1
#define MOST_INPUTS 256
#define SOLVED_TO 0.02
/* As a height that the chassis could be lifted by, in metres. */
#define ROUNDING 1e-4

/* These join the usual seeds. In 149, a track's undamped wheels flail in flight. */
static const uint64_t RARE_SEEDS[] = {149};

/* A third of the draws are the least value and a sixth the greatest. Torques are in units of the
 * trial's. An input that is not here keeps its default. */
static const struct input {
    const char *name;
    double least, greatest;
    bool is_torque, is_source;
} INPUTS[] = {
    {"braking_torque", 0, 2, true, false},
    {"handbrake", 0, 1, false, false},
    {"lock_torque", 0, 3, true, false},
    {"lockup_torque", 0, 1, true, false},
    {"motor_limit", 0, 2, true, false},
    {"engagement", 0, 1, false, false},
    {"regeneration", 0, 1, false, false},
    {"gear_selection", -1, 6, false, false},
    {"park", 0, 1, false, false},
    {"low_range", 0, 1, false, false},
    {"front_drive", 0, 1, false, false},
    {"locked", 0, 1, false, false},
    {"ratio", 0.3, 3, false, false},
    {"throttle", -1, 1, false, true},
    {"running", 0, 1, false, true},
    {"starter", 0, 1, false, true},
    {"steering_angle", -0.7, 0.7, false, true},
    {"motor_speed", -1, 1, false, true},
    {"suspension_force", -2, 2, true, true},
    {"stroke", -1, 1, false, false},
    {"spool", -1, 1, false, false},
};

typedef struct run {
    trial trial;
    dg_errors *errors;
    dg_context *context;
    dg_model *model;
    dg_ground *ground;
    dg_vehicle *vehicle;
    double dt;
    int input_count;
    const dg_field *fields[MOST_INPUTS];
    const struct input *inputs[MOST_INPUTS];
    bool verbose;
    double sabotage; /* a forward push that the check is not told of, over the weight */
} run;

/* Some kinds are left alone: most often the brakes, or a vehicle would seldom roll. */
static void list_inputs(run *r)
{
    trial *t = &r->trial;
    for (const struct input *input = INPUTS; input < INPUTS + DG_COUNT(INPUTS); input++) {
        if ((input->is_source && !t->driven) || chance(t, input < INPUTS + 2 ? 0.7 : 0.2))
            continue;
        DG_EACH (dg_field *, field, r->model->fields)
            if ((*field)->info.role == DG_INPUT && dg_same((*field)->info.name, input->name) &&
                r->input_count < MOST_INPUTS) {
                r->fields[r->input_count] = *field;
                r->inputs[r->input_count++] = input;
            }
    }
}

static bool change_input(run *r, int which)
{
    trial *t = &r->trial;
    const struct input *input = r->inputs[which];
    const dg_field_info *info = &r->fields[which]->info;
    const double share = dg_clamp(uniform(t, -0.67, 1.33), 0, 1);
    const double value = dg_lerp(dg_max(input->least, info->min), input->greatest, share) *
                         (input->is_torque ? t->torque : 1);
    if (r->verbose)
        printf("# %s = %g\n", info->path, value);
    return dg_set(r->vehicle, r->fields[which], info->type == DG_REAL ? value : round(value),
                  r->errors) == DG_OK;
}

static bool set_up(run *r)
{
    trial *t = &r->trial;
    draw_vehicle(t);
    draw_ground(t);
    r->dt = 1 / (chance(t, 0.3) ? 30.0 * (1 + pick(t, 2)) : spread(t, 30, 1000));
    dg_placement at = {.size = sizeof at, .speed = chance(t, 0.15) ? 0 : uniform(t, -5, 30)};
    at.yaw = uniform(t, -0.4, 0.4);
    if (r->verbose)
        printf("%sroad: %s\nrate: %g Hz, speed: %g m/s, yaw: %g\n", t->graph.text, t->road.text,
               1 / r->dt, at.speed, at.yaw);
    const dg_context_def files = {.size = sizeof files, .read = read_file, .user = t};
    const dg_ground_def road = {.size = sizeof road, .road = t->road.text};
    bool ready = dg_context_create(&files, &r->context, r->errors) == DG_OK &&
                 dg_model_load(r->context, "random.xml", &r->model, r->errors) == DG_OK &&
                 dg_ground_load(r->context, &road, &r->ground, r->errors) == DG_OK &&
                 dg_vehicle_create(r->model, &r->vehicle, r->errors) == DG_OK &&
                 dg_vehicle_set_ground(r->vehicle, r->ground) == DG_OK;
    if (ready)
        list_inputs(r);
    for (int i = 0; ready && i < r->input_count; i++)
        ready = change_input(r, i);
    return ready && dg_vehicle_start(r->vehicle, &at, r->errors) == DG_OK;
}

/* The library fails a step that is not finite. This does not rely on that. */
static bool is_finite(const run *r)
{
    DG_EACH (dg_field *, field, r->model->fields) {
        if ((*field)->info.role != DG_OUTPUT)
            continue;
        const dg_value value = dg_read_value(r->vehicle, *field);
        for (size_t i = 0; i < value.count; i++)
            if (!isfinite(value.numbers[i]))
                return DG_FAIL(r->errors, DG_NOWHERE, "%s is not finite", (*field)->info.path);
    }
    return true;
}

static bool step(run *r, dg_vec force, dg_vec torque)
{
    double f[3], m[3];
    const dg_vec forward = r->vehicle->system.bodies->axes.x;
    dg_store(f, dg_add_scaled(force, r->sabotage * r->trial.mass * GRAVITY, forward));
    dg_store(m, torque);
    if (r->input_count && chance(&r->trial, INPUTS_A_SECOND * r->dt) &&
        !change_input(r, pick(&r->trial, r->input_count)))
        return false;
    return dg_vehicle_push(r->vehicle, f, NULL, m, r->errors) == DG_OK &&
           dg_vehicle_step(r->vehicle, r->dt, r->errors) == DG_OK && is_finite(r);
}

/* Half of the vehicles are first knocked sideways and into the air, which may roll them over. */
static bool knock(run *r)
{
    trial *t = &r->trial;
    const double hardness = chance(t, 0.5) ? spread(t, 0.1, 1) * t->mass / THROW_TIME : 0;
    double draws[6];
    for (int i = 0; i < 6; i++)
        draws[i] = hardness * uniform(t, i == 2 ? 0 : -4, 4) * (i < 3 ? 1 : t->radius);
    bool going = true;
    for (int i = 0; going && i < THROW_TIME / r->dt; i++)
        going = step(r, dg_load(draws), dg_load(draws + 3));
    return going;
}

/* The most that the energy may now be is `base` + `play`: what it was at some earlier moment, and
 * the integrator's doubts since. `play` does not add up, so any steady gain passes it. */
typedef struct ceiling {
    double base, play;
    double lead;
    uint64_t substeps, parts; /* in all, and in the last step */
} ceiling;

/* A step is not solved again for an error of 2 %. Ground is a plane for the step, so where it is
 * not, a tyre is found at another depth than it was sent to. The error of turning swings both ways.
 */
static double play_of(const run *r, const energy *e)
{
    return ROUNDING * r->trial.mass * GRAVITY + 2 * e->turning + SOLVED_TO * e->unrest +
           (r->trial.on_plane ? SOLVED_TO : 1) * (e->in_tires + e->pressing);
}

static bool gains_nothing(run *r, ceiling *c)
{
    const dg_statistics *counts = dg_vehicle_statistics(r->vehicle);
    const energy e = energy_of(r->vehicle, r->dt);
    const uint64_t parts = counts->substeps - c->substeps;
    const double play = play_of(r, &e);
    /* Positions lead by half of the substep, so a change of that moves them against the speeds. */
    if (parts != c->parts || fabs(r->vehicle->system.h * (double)parts - r->dt) > 1e-9)
        c->base += dg_max(e.lead, c->lead);
    /* A box that is found inside uneven ground is lifted out. */
    if (!r->trial.on_plane)
        c->base += e.box_loads * DG_RECOVERY_SPEED * r->dt;
    *c = (ceiling){c->base, dg_max(c->play, play), e.lead, counts->substeps, parts};
    const double excess = e.least - c->base - c->play;
    if (r->verbose)
        printf("%.4f s: %.1f to %.1f J; at most %.1f + %.1f\n", counts->time, e.least, e.most,
               c->base, c->play);
    if (!(excess <= 0))
        return DG_FAIL(r->errors, DG_NOWHERE,
                       "at %.3f s the energy has risen by %.4g J, of which %.4g J are in doubt",
                       counts->time, e.least - c->base, c->play);
    if (e.most + play < c->base + c->play) {
        c->base = e.most;
        c->play = play;
    }
    return true;
}

static bool go(run *r)
{
    ceiling c = {.base = INFINITY, .substeps = dg_vehicle_statistics(r->vehicle)->substeps};
    bool going = true;
    for (int i = 0; going && i < DURATION / r->dt; i++)
        going = step(r, DG_ZERO, DG_ZERO) && (r->trial.driven || gains_nothing(r, &c));
    return going;
}

static bool holds(uint64_t seed, bool driven, run r)
{
    static char graph[1 << 16], road[256], terrain[1 << 16];
    const bool tracked = seed % USUAL_SEEDS >= WHEELED_SEEDS;
    seed = 2 * seed + driven;
    r.trial = (trial){.dice = dg_random_bits(&seed),
                      .driven = driven,
                      .tracked = tracked,
                      .graph = {graph, sizeof graph, 0},
                      .road = {road, sizeof road, 0},
                      .terrain = {terrain, sizeof terrain, 0}};
    dg_errors_clear(r.errors);
    const bool held = set_up(&r) && knock(&r) && go(&r);
    dg_vehicle_destroy(r.vehicle);
    dg_ground_destroy(r.ground);
    dg_model_destroy(r.model);
    dg_context_destroy(r.context);
    return held;
}

/* A source that it is not told of must fail the check, wherever losses do not outweigh it. */
static bool can_fail(dg_errors *errors)
{
    int caught = 0;
    for (uint64_t seed = 0; seed < SABOTAGED_SEEDS; seed++)
        caught += !holds(seed, false, (run){.errors = errors, .sabotage = SABOTAGE}) &&
                  strstr(dg_errors_text(errors), "has risen");
    printf("A hidden push of %g of the weight is caught in %d of %d vehicles.\n", SABOTAGE, caught,
           SABOTAGED_SEEDS);
    return caught >= SABOTAGED_SEEDS / 4;
}

int main(int count, char **words)
{
    const uint64_t first = count > 1 ? strtoull(words[1], NULL, 10) : 0;
    const uint64_t seeds = count > 2 ? strtoull(words[2], NULL, 10) : count > 1 ? 1 : USUAL_SEEDS;
    dg_errors *errors = dg_errors_create();
    int passed = 0, failed = 0;
    setvbuf(stdout, NULL, _IOLBF, 0);
    for (uint64_t i = 0; i < seeds + (count == 1 ? DG_COUNT(RARE_SEEDS) : 0); i++)
        for (int driven = 0; driven < 2; driven++) {
            const uint64_t seed = i < seeds ? first + i : RARE_SEEDS[i - seeds];
            const bool held = holds(seed, driven, (run){.errors = errors, .verbose = count == 2});
            if (!held)
                printf("FAILED: seed %llu, %s: %s", (unsigned long long)seed,
                       driven ? "driven" : "without a source", dg_errors_text(errors));
            *(held ? &passed : &failed) += 1;
        }
    if (count == 1)
        *(can_fail(errors) ? &passed : &failed) += 1;
    dg_errors_destroy(errors);
    printf("%d passed, %d failed\n", passed, failed);
    return failed != 0;
}
