#include "wheels/tread.h"

/* The generic curve is F = friction load sin(C atan(B s)), with B set by the slip stiffness. This
 * C leaves 88 % of the peak to a locked wheel on a dry road, and 81 % in the limit. */
#define SHAPE 1.4
#define PEAK 2.0765213965723364 /* B s at the peak: tan(pi / (2 C)) */

/* The carcass's damping over its stiffness, in seconds. */
#define CARCASS_LAG 0.01
/* A solve is repeated if a force misses the friction circle by more than this share. */
#define GRIP_TOLERANCE 0.02
/* Turns a load into the mass that the tyre has to stop. It only affects convergence. */
#define NOMINAL_GRAVITY 10.0

static double magnitude(dg_planar v)
{
    return dg_hypot(v.x, v.y);
}

static double stiffness_factor(const dg_tread *tire)
{
    return tire->slip_stiffness / (SHAPE * tire->friction);
}

/* Before the peak the curve gives the compliance, and after it the bound. */
static void read_curve(dg_tread *tire)
{
    tire->grip = tire->friction;
    tire->slip_per_force = 0;
    if (tire->model == DG_COULOMB || tire->friction == 0)
        return;
    const double b = stiffness_factor(tire), x = b * tire->slip;
    if (x < 1e-6) {
        tire->slip_per_force = 1 / tire->slip_stiffness;
        return;
    }
    const double force = tire->friction * sin(SHAPE * atan(x));
    tire->slip_per_force = x < PEAK ? tire->slip / force : PEAK / (b * tire->friction);
    tire->grip = x < PEAK ? tire->friction : force;
}

/* Two bounded rows make a box around the friction circle. The box narrows as solves are repeated,
 * which stops redundant tyres from throwing a force from corner to corner, and ends so thin that
 * its corners are within the tolerance. */
static double cross_share(const dg_step *step)
{
    return step->solves_left == 0 ? 0.2 : step->solves_left == 1 ? 0.4 : 1;
}

/* The carcass yields at (F + k d0) / (k (h + lag)), by backward Euler. */
void dg_tread_describe(dg_tread *tire, const dg_step *step, dg_row_law laws[2])
{
    read_curve(tire);
    const double limit = tire->grip * tire->load;
    laws[0] = dg_friction(limit);
    laws[1] = dg_friction(limit * cross_share(step));
    if (!(limit > 0))
        return;
    if (tire->model != DG_COULOMB) {
        const dg_planar d = tire->deflection, n = tire->direction;
        const double rate = 1 / (step->h + CARCASS_LAG);
        laws[0].target = -rate * (d.x * n.x + d.y * n.y);
        laws[1].target = -rate * (d.y * n.x - d.x * n.y);
        laws[0].compliance = laws[1].compliance =
            rate / tire->carcass_stiffness + fabs(tire->speed) * tire->slip_per_force / tire->load;
    }
    /* While it slides, a sideways speed turns the force in proportion, as a friction circle does.
     */
    laws[1].compliance += tire->sliding / limit;
}

static dg_planar from_rows(const dg_tread *tire, double along, double across)
{
    const dg_planar n = tire->direction;
    return (dg_planar){along * n.x - across * n.y, along * n.y + across * n.x};
}

static void point_along(dg_tread *tire, dg_planar v)
{
    const double length = magnitude(v);
    tire->direction = length > 1e-9 ? (dg_planar){v.x / length, v.y / length} : (dg_planar){1, 0};
}

bool dg_tread_review(dg_tread *tire, const double force[2], const double slip[2], double load,
                     double h)
{
    const double assumed = tire->grip * tire->load, limit = tire->grip * load;
    const double size = dg_hypot(force[0], force[1]);
    const double sideways = slip[1] - (assumed > 0 ? tire->sliding * force[1] / assumed : 0);
    const bool saturated = slip[0] != 0 || slip[1] != 0 || !(assumed > 0);

    tire->force = from_rows(tire, force[0], force[1]);
    tire->sliding = saturated ? dg_hypot(slip[0], sideways) : 0;
    tire->slip = (assumed > 0 ? tire->slip_per_force * size / tire->load : 0) +
                 tire->sliding / dg_max(fabs(tire->speed), DG_CRAWL_SPEED);
    tire->load = load;
    /* The force gives the direction while it sticks, and the sliding once it is fast. */
    const double rho = saturated ? load / (NOMINAL_GRAVITY * h) : 0;
    point_along(tire, from_rows(tire, force[0] - rho * slip[0], force[1] - rho * sideways));
    return size > limit * (1 + GRIP_TOLERANCE) + 1e-6 ||
           (saturated && size < limit * (1 - GRIP_TOLERANCE));
}

/* F = -k (d1 + lag (d1 - d0) / h), solved for d1. */
void dg_tread_advance(dg_tread *tire, double h)
{
    const double share = h / (h + CARCASS_LAG), k = tire->carcass_stiffness;
    tire->deflection.x = dg_lerp(tire->deflection.x, -tire->force.x / k, share);
    tire->deflection.y = dg_lerp(tire->deflection.y, -tire->force.y / k, share);
}

void dg_tread_hold(dg_tread *tire, dg_planar force, double load)
{
    point_along(tire, force);
    const double size = dg_min(magnitude(force), tire->friction * load);
    tire->load = load;
    tire->force = from_rows(tire, size, 0);
    tire->deflection = from_rows(tire, -size / tire->carcass_stiffness, 0);
    tire->slip = tire->sliding = 0;
}

double dg_tread_adhesion(const dg_tread *tire)
{
    if (tire->model == DG_COULOMB || tire->friction == 0)
        return 0;
    return dg_max(1 - stiffness_factor(tire) * tire->slip / PEAK, 0);
}
