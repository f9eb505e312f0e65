/* Random vehicles and crates, without any source of energy, are thrown at each other and at a wall.
 * No step may fail, their energy may never rise, and none may end inside another.
 *
 *     pileups               the usual seeds
 *     pileups FIRST COUNT   others
 *     pileups SEED          prints that seed's graphs and energies
 */
#include <stdio.h>
#include <stdlib.h>

#include "trial.h"
#include "wheels/wheels.h"
#include "world/colliders.h"

#define USUAL_SEEDS 10
#define MOST_VEHICLES 7
#define MOST_COLLIDERS 16
#define DURATION 4.0
#define RING 16.0 /* m */
/* In metres: how far shapes may overlap at any time, and at the end. */
#define DEEPEST 0.1
#define DEEPEST_AT_END 0.005
/* A rise in energy may be this share of what has just been lost, and of what sways. */
#define SOLVED_TO 0.02
/* As a height that everything could be lifted by, in metres. */
#define ROUNDING 1e-3

/* These join the usual seeds. They have a motor behind a shut valve (49), a stand-in that starts to
 * count when it is deep (100, 407), a beam that rolls by radians (214, 876), a stiff shaft (1049),
 * and a rim that is wedged (10471). */
static const uint64_t RARE_SEEDS[] = {49, 100, 214, 407, 876, 1049, 10471};

typedef struct run {
    trial trial;
    dg_errors *errors;
    dg_world *world;
    int count;
    dg_model *models[MOST_VEHICLES];
    dg_vehicle *vehicles[MOST_VEHICLES];
    double dt, weight;
    uint64_t contacts;
    bool verbose;
    double sabotage; /* a forward push that the check is not told of, over the weight */
} run;

static void draw_crate(trial *t)
{
    dg_vec size = {uniform(t, 0.5, 3), 0, 0};
    size.y = uniform(t, 0.5, 3);
    size.z = uniform(t, 0.3, 2);
    const dg_vec s = {size.x * size.x, size.y * size.y, size.z * size.z};
    t->mass = spread(t, 20, 5000);
    dg_write(&t->graph, "<graph name='crate'>\n");
    begin(t, "chassis");
    number(t, "mass", t->mass);
    vector(t, "inertia", dg_scale((dg_vec){s.y + s.z, s.x + s.z, s.x + s.y}, t->mass / 12));
    vector(t, "size", size);
    perhaps(t, "box_friction", 0, 1);
    end(t);
    dg_write(&t->graph, "</graph>\n");
}

/* Around a ring, each aimed to reach its middle at about the same time. */
static bool add_entity(run *r, const dg_context *context, int i, double speed)
{
    trial *t = &r->trial;
    const bool is_crate = chance(t, 0.35);
    t->graph.length = 0;
    (is_crate ? draw_crate : draw_vehicle)(t);
    r->weight += t->mass * GRAVITY;
    const double angle = 2 * DG_PI * i / r->count, distance = is_crate ? RING / 4 : 2 * RING;
    dg_placement at = {sizeof at, distance * cos(angle), distance * sin(angle),
                       .yaw = angle + DG_PI + uniform(t, -0.06, 0.06)};
    at.speed = is_crate ? uniform(t, 0, 5) : speed * uniform(t, 0.9, 1);
    if (r->verbose)
        printf("%sat %g, %g, yaw %g, %g m/s\n", t->graph.text, at.x, at.y, at.yaw, at.speed);
    return dg_model_load(context, "random.xml", &r->models[i], r->errors) == DG_OK &&
           dg_vehicle_create(r->models[i], &r->vehicles[i], r->errors) == DG_OK &&
           dg_world_add_vehicle(
               r->world,
               &(dg_resident_def){sizeof(dg_resident_def), .vehicle = r->vehicles[i], &at},
               r->errors) == DG_OK;
}

static bool set_up(run *r, const dg_context *context)
{
    trial *t = &r->trial;
    r->dt = 1 / (chance(t, 0.6) ? 30.0 * (1 + pick(t, 2)) : spread(t, 30, 300));
    r->count = 3 + pick(t, MOST_VEHICLES - 2);
    const double speed = uniform(t, 12, 30);
    const dg_object_def post = {sizeof post, .box = {0.1, 1.5, 8}, .motion.position = {0, 0, 4}};
    bool ready =
        dg_world_create(&(dg_world_def){sizeof(dg_world_def), 1}, &r->world, r->errors) == DG_OK &&
        (chance(t, 0.5) || dg_world_add_object(r->world, &post, NULL, r->errors) == DG_OK);
    for (int i = 0; ready && i < r->count; i++)
        ready = add_entity(r, context, i, speed);
    return ready && dg_world_start(r->world, r->errors) == DG_OK;
}

/* Between the shapes of different vehicles, and the post. */
static double deepest_overlap(const run *r)
{
    dg_collider colliders[MOST_VEHICLES * MOST_COLLIDERS + 1];
    size_t count = 0;
    for (int i = 0; i < r->count; i++)
        count += dg_colliders_of(r->vehicles[i], i, colliders + count);
    if (dg_world_object(r->world, 0))
        colliders[count++] = dg_collider_of_object(r->world, ~0, 0);
    double deepest = 0;
    dg_manifold m;
    for (const dg_collider *a = colliders; a < colliders + count; a++)
        for (const dg_collider *b = colliders; b < a; b++)
            if (a->key.entity != b->key.entity && !a->is_stand_in && !b->is_stand_in &&
                dg_collide(&a->shape, &b->shape, DG_ZERO, 0, &m))
                for (int i = 0; i < m.count; i++)
                    deepest = dg_max(-m.points[i].gap, deepest);
    return deepest;
}

/* energy_of knows only the ground, and a tyre may be pressed against anything. */
static double in_tires(const dg_vehicle *vehicle)
{
    double sum = 0;
    DG_EACH (dg_part *, part, vehicle->model->physical) {
        if (!dg_same((*part)->type->name, "wheel"))
            continue;
        const dg_wheels *w = dg_batched(dg_self(vehicle, *part));
        for (int k = 0, i = (*part)->lane; k < DG_WHEEL_TOUCHES; k++)
            sum += w->tire.stiffness[i] * pow(dg_max(w->contacts[k].depth[i], 0), 2) / 2;
    }
    return sum;
}

/* As in properties.c: the most that the energy may now be is `base` + `play`. */
typedef struct ceiling {
    double base, play;
    double leads[MOST_VEHICLES], lengths[MOST_VEHICLES];
} ceiling;

static bool gains_nothing(const run *r, ceiling *c, double time)
{
    double least = 0, most = 0, play = ROUNDING * r->weight;
    for (int i = 0; i < r->count; i++) {
        const energy e = energy_of(r->vehicles[i], r->dt);
        const double h = r->vehicles[i]->system.h;
        least += e.least;
        most += e.most;
        play += 2 * e.turning + SOLVED_TO * e.unrest + e.pressing + in_tires(r->vehicles[i]);
        c->base += fabs(h - c->lengths[i]) > 1e-9 ? dg_max(e.lead, c->leads[i]) : 0;
        c->leads[i] = e.lead;
        c->lengths[i] = h;
    }
    c->play = dg_max(c->play, play);
    if (r->verbose)
        printf("%.4f s: %.1f J; at most %.1f + %.1f; %zu contacts, %.4f m deep\n", time, least,
               c->base, c->play, dg_world_describe(r->world)->contact_count, deepest_overlap(r));
    if (!(least <= c->base + c->play))
        return DG_FAIL(r->errors, DG_NOWHERE,
                       "at %.3f s the energy has risen by %.4g J, of which %.4g J are in doubt",
                       time, least - c->base, c->play);
    if (most + play < c->base + c->play) {
        c->base = most;
        c->play = play;
    }
    return true;
}

static bool go(run *r)
{
    ceiling c = {.base = INFINITY};
    const int steps = (int)(DURATION / r->dt);
    for (int i = 1; i <= steps; i++) {
        double push[3];
        dg_store(push, dg_scale(r->vehicles[0]->system.bodies->axes.x, r->sabotage * r->weight));
        if (dg_vehicle_push(r->vehicles[0], push, NULL, NULL, r->errors) != DG_OK ||
            dg_world_step(r->world, r->dt, r->errors) != DG_OK || !gains_nothing(r, &c, i * r->dt))
            return false;
        r->contacts += dg_world_describe(r->world)->contact_count;
        const double depth = deepest_overlap(r);
        if (depth > (i < steps ? DEEPEST : DEEPEST_AT_END))
            return DG_FAIL(r->errors, DG_NOWHERE, "at %.3f s, shapes overlap by %.3f m", i * r->dt,
                           depth);
    }
    return true;
}

static bool holds(uint64_t seed, run *r)
{
    static char graph[1 << 16];
    r->trial = (trial){.dice = dg_random_bits(&seed), .graph = {graph, sizeof graph, 0}};
    const dg_context_def files = {.size = sizeof files, .read = read_file, .user = &r->trial};
    dg_context *context = NULL;
    dg_errors_clear(r->errors);
    const bool held =
        dg_context_create(&files, &context, r->errors) == DG_OK && set_up(r, context) && go(r);
    dg_world_destroy(r->world);
    for (int i = 0; i < r->count; i++) {
        dg_vehicle_destroy(r->vehicles[i]);
        dg_model_destroy(r->models[i]);
    }
    dg_context_destroy(context);
    return held;
}

int main(int count, char **words)
{
    const uint64_t first = count > 1 ? strtoull(words[1], NULL, 10) : 0;
    const uint64_t seeds = count > 2 ? strtoull(words[2], NULL, 10) : count > 1 ? 1 : USUAL_SEEDS;
    dg_errors *errors = dg_errors_create();
    int passed = 0, failed = 0;
    uint64_t crashes = 0;
    setvbuf(stdout, NULL, _IOLBF, 0);
    const uint64_t trials = seeds + (count == 1 ? DG_COUNT(RARE_SEEDS) : 0);
    for (uint64_t i = 0; i < trials; i++) {
        const uint64_t seed = i < seeds ? first + i : RARE_SEEDS[i - seeds];
        run r = {.errors = errors, .verbose = count == 2};
        const bool held = holds(seed, &r);
        if (!held)
            printf("FAILED: seed %llu, at %.0f Hz: %s", (unsigned long long)seed, 1 / r.dt,
                   dg_errors_text(errors));
        *(held ? &passed : &failed) += 1;
        crashes += r.contacts > 0;
    }
    printf("Things met in %llu of %llu trials.\n", (unsigned long long)crashes,
           (unsigned long long)trials);
    if (count == 1) {
        const bool is_caught = !holds(0, &(run){.errors = errors, .sabotage = 0.3}) &&
                               strstr(dg_errors_text(errors), "has risen");
        *(is_caught && crashes > trials / 2 ? &passed : &failed) += 1;
    }
    dg_errors_destroy(errors);
    printf("%d passed, %d failed\n", passed, failed);
    return failed != 0;
}
