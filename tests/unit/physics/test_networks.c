/* Properties of random networks of shafts, each from a seed.
 *
 * A network is grown so that it has one motion in which nothing slips, with shaft i turning at
 * mode[i]. No gear, differential or lock does work in that motion, so the momentum along it,
 * sum(inertia * mode * speed), changes only by the torque sources. */
#include "rig.h"

#define SEEDS 100
#define MAX_SHAFTS 24

typedef struct network {
    int count, gears, differentials, boxes;
    double inertia[MAX_SHAFTS], mode[MAX_SHAFTS], torque[MAX_SHAFTS];
    const dg_field *speed[MAX_SHAFTS];
    const char *graph;
} network;

static int add_shaft(network *n, double mode)
{
    const int i = n->count++;
    n->mode[i] = mode;
    n->inertia[i] = pow(10, uniform(-2, 1.5));
    n->torque[i] = n->inertia[i] * uniform(-100, 100);
    n->graph =
        text("%s<shaft name='s%d' inertia='%.17g'/><torque_source name='t%d' torque='%.17g'/>%s\n",
             n->graph, i, n->inertia[i], i, n->torque[i], links(text("s%d.shaft t%d.shaft", i, i)));
    return i;
}

static void couple(network *n, const char *type, const char *name, const char *fields, int from,
                   int to)
{
    n->graph = text("%s<%s name='%s' %s/>%s\n", n->graph, type, name, fields,
                    links(text("s%d.shaft %s.input; %s.output s%d.shaft", from, name, name, to)));
}

static void add_gear(network *n, int from, int to, double efficiency)
{
    couple(n, "gear", text("g%d", n->gears++),
           text("ratio='%.17g' efficiency='%g'", n->mode[from] / n->mode[to], efficiency), from,
           to);
}

static void add_differential(network *n, int from)
{
    const double ratio = uniform(0.5, 3), split = uniform(0.2, 0.8);
    const int a = add_shaft(n, n->mode[from] / ratio), b = add_shaft(n, n->mode[from] / ratio);
    const int d = n->differentials++;
    n->graph = text(
        "%s<differential name='d%d' ratio='%.17g' split='%.17g'/>%s\n", n->graph, d, ratio, split,
        links(text("s%d.shaft d%d.input; d%d.output_a s%d.shaft; d%d.output_b s%d.shaft", from, d,
                   d, a, d, b)));
}

static void add_lossy_part(network *n, int from)
{
    const int to = add_shaft(n, n->mode[from] / uniform(0.5, 2)), kind = pick(5);
    static const char *const clutches[] = {
        "max_torque='30'", "kind='lock_ratio' engagement='0.3'",
        "kind='centrifugal' max_torque='50' engage_rpm='100' full_rpm='600'"};
    if (kind == 0)
        add_gear(n, from, to, uniform(0.7, 1));
    else if (kind > 2)
        couple(n, "clutch", text("k%d", to), clutches[pick(3)], from, to);
    else if (kind == 1)
        couple(n, "torque_converter", text("c%d", to), "stall_rpm='500' stall_torque='200'", from,
               to);
    else
        couple(n, "transmission", text("b%d", n->boxes++),
               "gear_ratios='3 1.7 1' reverse_ratios='2.5' inertia='0' efficiency='0.9' "
               "shift_time='0.2'",
               from, to);
}

static void grow(network *n, bool lossy)
{
    *n = (network){.graph = ""};
    add_differential(n, add_shaft(n, 1));
    for (const int size = 4 + pick(MAX_SHAFTS - 6); n->count < size;) {
        const int from = pick(n->count), kind = pick(lossy ? 4 : 3);
        if (kind == 0)
            add_gear(n, from, add_shaft(n, n->mode[from] * uniform(0.5, 2) * (pick(4) ? 1 : -1)),
                     1);
        else if (kind < 3)
            add_differential(n, from);
        else
            add_lossy_part(n, from);
    }
    for (int loops = pick(3); loops > 0; loops--) {
        const int from = pick(n->count);
        add_gear(n, from, pick(n->count), 1);
    }
    load(n->graph);
    for (int i = 0; i < n->count; i++)
        n->speed[i] = field(text("s%d.speed", i));
    rig.rate = (double[]){30, 60, 200, 1000}[pick(4)];
}

/* Returns the energy, and stores the momentum along the mode and the sum of its terms' sizes. */
static double measure(const network *n, double *momentum, double *size)
{
    double energy = 0;
    *momentum = *size = 0;
    for (int i = 0; i < n->count; i++) {
        double speed = NAN;
        dg_get(rig.vehicle, n->speed[i], &speed);
        energy += n->inertia[i] * speed * speed / 2;
        *momentum += n->inertia[i] * n->mode[i] * speed;
        *size += fabs(n->torque[i] * n->mode[i]);
    }
    return energy;
}

static void disturb(const network *n, bool lossy)
{
    const double lock = pick(3) ? pow(10, uniform(-1, 4)) : 0;
    set(text("d%d.lock_torque", pick(n->differentials)), lock);
    if (lossy) {
        const char *kind = (const char *[]){"open", "viscous", "clutch_pack", "torsen"}[pick(4)];
        set_text(text("d%d.kind", pick(n->differentials)), kind);
        set("d*.viscosity", 2);
    }
    if (lossy && n->boxes) {
        set_text("b*.mode", pick(2) ? "manual" : "automatic");
        const int gear = pick(5) - 1;
        set(text("b%d.gear_selection", pick(n->boxes)), gear);
    }
    if (lossy && !pick(4)) {
        const double ratio = uniform(0.5, 3);
        set(text("d%d.ratio", pick(n->differentials)), ratio);
    }
}

/* Spins the network up for a second, then lets it coast while its locks come and go. */
static void check_network(unsigned seed, bool lossy)
{
    network n;
    double impulse = 0, momentum, size;
    seed_random(seed);
    grow(&n, lossy);
    for (int i = 0; i < n.count; i++)
        impulse += n.torque[i] * n.mode[i];
    disturb(&n, lossy);
    run(1);
    set("t*.torque", 0);

    const double first = measure(&n, &momentum, &size);
    double before = first, worst_gain = 0, worst_drift = 0;
    for (int i = 0; i < 400; i++) {
        if (i % 10 == 0)
            disturb(&n, lossy);
        step();
        const double energy = measure(&n, &momentum, &size);
        worst_gain = fmax(worst_gain, energy - before);
        worst_drift = fmax(worst_drift, fabs(momentum - impulse));
        before = energy;
    }
    ck_assert_double_le(worst_gain, 1e-8 * first + 1e-12);
    if (!lossy)
        ck_assert_double_le(worst_drift, 1e-6 * size);
    ck_assert_uint_eq(dg_vehicle_statistics(rig.vehicle)->unconverged, 0);
}

START_TEST(gears_and_locks_keep_momentum_and_never_gain_energy)
{
    check_network((unsigned)_i, false);
}

START_TEST(converters_shifts_losses_and_retuning_never_gain_energy)
{
    check_network(1000 + (unsigned)_i, true);
}

SUITE(networks)
{
    tcase_add_loop_test(tests, gears_and_locks_keep_momentum_and_never_gain_energy, 0, SEEDS);
    tcase_add_loop_test(tests, converters_shifts_losses_and_retuning_never_gain_energy, 0, SEEDS);
}
