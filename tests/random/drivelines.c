/* A driveline is grown from the wheels up, by joining its loose ends until few are left. */
#include "trial.h"

typedef struct shaft {
    name port;
    double torque;  /* that would about spin its wheels */
    double inertia; /* of a part that suits it */
} shaft;

/* Ends the element of a part that turns `ratio` times as fast as `below`, and returns its input. */
static shaft mount(trial *t, name chassis, name part, shaft below, double ratio)
{
    const shaft input = {port(part, "input"), below.torque / fabs(ratio),
                         below.inertia / fabs(ratio)};
    const bool mounted = chance(t, 0.5);
    number(t, "inertia", input.inertia * spread(t, 0.02, 1));
    if (mounted) {
        perhaps(t, "shaft_mass", 0, 0.02 * t->mass);
        if (chance(t, 0.3))
            vector(t, "shaft_axis", (dg_vec){0, 1, 0});
    }
    end(t);
    if (mounted)
        join(t, port(chassis, "body"), port(part, "mount"));
    return input;
}

static shaft in_line(trial *t, name chassis, name part, shaft below, double ratio)
{
    const shaft input = mount(t, chassis, part, below, ratio);
    join(t, port(part, "output"), below.port);
    return input;
}

static shaft draw_gear(trial *t, name chassis, shaft below, double ratio)
{
    const name gear = begin(t, "gear");
    number(t, "ratio", ratio);
    loss(t, "efficiency", 0.8, 1);
    return in_line(t, chassis, gear, below, ratio);
}

static shaft draw_cvt(trial *t, name chassis, shaft below)
{
    const name cvt = begin(t, "cvt");
    number(t, "min_ratio", uniform(t, 0.4, 1));
    number(t, "max_ratio", uniform(t, 1, 3));
    perhaps(t, "ratio_rate", 0.2, 5);
    perhaps(t, "max_torque", 0.2 * below.torque, 2 * below.torque);
    loss(t, "efficiency", 0.85, 1);
    return in_line(t, chassis, cvt, below, 1);
}

/* Its sun is a flywheel's, and the drive goes from its ring to its carrier. */
static shaft draw_planetary(trial *t, name chassis, shaft below)
{
    const name set = begin(t, "planetary");
    number(t, "ratio", uniform(t, 1.5, 4));
    loss(t, "efficiency", 0.9, 1);
    shaft input = mount(t, chassis, set, below, 1);
    const name flywheel = begin(t, "shaft");
    mount(t, chassis, flywheel, below, 0.2);
    join(t, port(set, "carrier"), below.port);
    join(t, port(set, "sun"), port(flywheel, "shaft"));
    input.port = port(set, "ring");
    return input;
}

static shaft draw_spring_shaft(trial *t, name chassis, shaft below)
{
    const name spring = begin(t, "spring_shaft");
    const double stiffness = below.torque / spread(t, 0.01, 1);
    number(t, "stiffness", stiffness);
    loss(t, "damping", 0, 0.01 * stiffness);
    perhaps(t, "backlash", 0, 0.2);
    perhaps(t, "shortest_substep", 0.005, 0.04);
    return in_line(t, chassis, spring, below, 1);
}

static shaft draw_fork(trial *t, name chassis, shaft a, shaft b, bool across)
{
    enum {
        TRANSFER_CASE,
        SPLITTER
    };
    const int kind = across ? -1 : pick(t, 4);
    const name fork = begin(t, kind == TRANSFER_CASE ? "transfer_case"
                               : kind == SPLITTER    ? "torque_splitter"
                                                     : "differential");
    const double ratio = across ? 3 : 1;
    if (kind != SPLITTER) {
        loss(t, "efficiency", 0.85, 1);
        perhaps(t, "split", 0.3, 0.7);
    }
    if (kind == TRANSFER_CASE) {
        perhaps(t, "low_ratio", 1.5, 4);
        perhaps(t, "range_speed", 10, 500);
    } else {
        perhaps(t, "preload", 0, 0.2 * a.torque);
        perhaps(t, "viscosity", 0, 0.5 * a.torque);
    }
    if (kind != TRANSFER_CASE && kind != SPLITTER) {
        choice(t, "kind", "open locked viscous clutch_pack torsen");
        number(t, "ratio", ratio * (chance(t, 0.2) ? uniform(t, 0.9, 1.1) : 1));
        perhaps(t, "bias_ratio", 1, 6);
        perhaps(t, "pack_friction", 0, 0.8);
    }
    a.torque += b.torque;
    const shaft input = mount(t, chassis, fork, a, ratio);
    join(t, port(fork, kind == TRANSFER_CASE ? "front" : "output_a"), a.port);
    join(t, port(fork, kind == TRANSFER_CASE ? "rear" : "output_b"), b.port);
    return input;
}

static shaft draw_transmission(trial *t, name chassis, shaft below)
{
    const name box = begin(t, "transmission");
    const double first = uniform(t, 2.5, 6), step = uniform(t, 0.6, 0.8);
    dg_write(&t->graph, " gear_ratios='");
    for (int gear = 0, gears = 1 + pick(t, 6); gear < gears; gear++)
        dg_write(&t->graph, "%.4g ", first * pow(step, gear));
    dg_write(&t->graph, "'");
    perhaps(t, "reverse_ratios", 2, 6);
    choice(t, "mode", "automatic semi_automatic manual manual_auto_shift");
    choice(t, "schedule", "adaptive fixed");
    perhaps(t, "shift_time", 0, 0.6);
    perhaps(t, "synchronizer_time", 0, 0.2);
    perhaps(t, "shift_delay", 0, 1);
    loss(t, "efficiency", 0.85, 1);
    return in_line(t, chassis, box, below, first);
}

static shaft draw_coupling(trial *t, name chassis, shaft below)
{
    const bool is_fluid = chance(t, 0.5);
    const name coupling = begin(t, is_fluid ? "torque_converter" : "clutch");
    if (is_fluid) {
        number(t, "stall_rpm", uniform(t, 1500, 3000));
        number(t, "stall_torque", below.torque * spread(t, 0.3, 2));
        perhaps(t, "torque_multiplication", 1, 2.5);
    } else {
        choice(t, "kind", "friction lock_ratio centrifugal");
        number(t, "max_torque", below.torque * spread(t, 0.5, 4));
    }
    return in_line(t, chassis, coupling, below, 1);
}

static void draw_brake(trial *t, name chassis, shaft on)
{
    const name brake = begin(t, "brake");
    choice(t, "kind", "friction retarder");
    number(t, "max_torque", on.torque * spread(t, 0.1, 3));
    perhaps(t, "max_power", 10 * on.torque, 200 * on.torque);
    mount(t, chassis, brake, on, 1);
    join(t, port(brake, "shaft"), on.port);
}

static void draw_source(trial *t, name chassis, shaft on, bool electric)
{
    const name source = begin(t, electric ? "electric_motor" : "engine");
    const double torque = on.torque * spread(t, 0.3, 2);
    if (electric) {
        number(t, "max_torque", torque);
        number(t, "max_power", torque * uniform(t, 50, 400));
        perhaps(t, "max_rpm", 4000, 15000);
        if (chance(t, 0.3))
            dg_write(&t->graph, " efficiency_map='0 %g; 0 0 0; 5000 0.7 0.95'", torque);
    } else {
        dg_write(&t->graph, " torque_table='600 %g; 3000 %g; 5000 %g; 6000 0' running='%s'",
                 0.6 * torque, torque, 0.8 * torque, t->driven ? "true" : "false");
        if (chance(t, 0.3))
            dg_write(&t->graph, " torque_map='0 0.5 1; 600 0 %g %g; 3000 %g %g %g; 6000 %g %g 0'",
                     0.5 * torque, 0.6 * torque, -0.1 * torque, 0.6 * torque, torque, -0.2 * torque,
                     -0.1 * torque);
        number(t, "idle_rpm", uniform(t, 600, 1000));
        choice(t, "idle_control", "active passive");
        choice(t, "limiter_mode", "cut taper");
        choice(t, "can_stall", "false true");
        perhaps(t, "limiter_rpm", 4000, 5500);
        perhaps(t, "throttle_delay", 0, 0.3);
        loss(t, "friction_torque", 0, 0.1 * torque);
        loss(t, "friction_linear", 0, 3e-4 * torque);
        loss(t, "friction_quadratic", 0, 3e-7 * torque);
    }
    on.inertia *= 5;
    mount(t, chassis, source, on, 1);
    join(t, port(source, "shaft"), on.port);
}

/* A closed loop, whose motor is reached through a valve as often as not. */
static shaft draw_hydrostatic(trial *t, name chassis, shaft below)
{
    const double pressure = uniform(t, 1e7, 4e7), sweep = below.torque / pressure;
    name units[2], ends[2];
    shaft input = below;
    for (int i = 0; i < 2; i++) {
        units[i] = begin(t, "pump");
        number(t, "displacement", sweep * spread(t, 0.5, 2));
        loss(t, "leakage", 0, 10 * sweep / pressure);
        input = mount(t, chassis, units[i], below, 1);
        ends[i] = port(units[0], i ? "b" : "a");
    }
    join(t, port(units[0], "shaft"), below.port);
    if (chance(t, 0.5)) {
        const name valve = draw_valve(t, 100 * sweep, ends);
        draw_cross_reliefs(t, 2 * pressure, ends);
        ends[0] = port(valve, "p");
        ends[1] = port(valve, "t");
    }
    join(t, port(units[1], "b"), ends[0]);
    join(t, port(units[1], "a"), ends[1]);
    draw_protection(t, pressure, 100 * sweep, ends);
    input.port = port(units[1], "shaft");
    return input;
}

static void draw_power_unit(trial *t, name chassis, shaft top)
{
    if (chance(t, 0.25))
        top = draw_spring_shaft(t, chassis, top);
    if (chance(t, 0.15))
        top = draw_planetary(t, chassis, top);
    if (chance(t, 0.2))
        top = draw_cvt(t, chassis, top);
    if (chance(t, 0.3))
        draw_brake(t, chassis, top);
    if (chance(t, 0.15))
        draw_source(t, chassis, top, true);
    if (chance(t, 0.25))
        top = draw_hydrostatic(t, chassis, top);
    else if (chance(t, 0.8))
        top = draw_transmission(t, chassis, top);
    if (chance(t, 0.15))
        top = draw_gear(t, chassis, top, spread(t, 0.5, 2));
    if (chance(t, 0.8))
        top = draw_coupling(t, chassis, top);
    if (t->driven || chance(t, 0.9))
        draw_source(t, chassis, top, chance(t, 0.25));
}

void draw_driveline(trial *t, name chassis, const name *wheels)
{
    shaft ends[MOST_AXLES];
    int count = 0;
    const double hub_ratio = chance(t, 0.3) ? spread(t, 1, 3) : 0;
    for (int axle = 0; axle < t->axles; axle++) {
        shaft sides[2];
        const bool has_motors = chance(t, 0.1), is_idle = chance(t, 0.25);
        for (int i = 0; i < 2 && !is_idle; i++) {
            sides[i] = (shaft){port(wheels[2 * axle + i], "shaft"), t->torque, t->torque / 2000};
            if (hub_ratio > 0)
                sides[i] = draw_gear(t, chassis, sides[i], hub_ratio);
            if (has_motors)
                draw_source(t, chassis, draw_gear(t, chassis, sides[i], -5), true);
        }
        if (!is_idle && !has_motors)
            ends[count++] = draw_fork(t, chassis, sides[0], sides[1], true);
    }
    while (count > 1 && chance(t, 0.95)) {
        const int other = pick(t, --count);
        ends[other] = draw_fork(t, chassis, ends[other], ends[count], false);
    }
    while (count > 0)
        draw_power_unit(t, chassis, ends[--count]);
}
