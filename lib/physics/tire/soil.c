/* A tyre in soft ground, after Bekker and Wong. Sunk by z in fresh soil, with a patch of length l,
 * it carries
 *
 *     N = b k z^n l (3 - n) / 3,   k = kc / b + kphi.
 *
 * A rigid wheel has l = sqrt(D z). A tyre that is flattened by d acts as a larger one, Bekker's
 * substitute circle, with l = sqrt(D) (sqrt(z + d) + sqrt(d)). Soil that has been pressed is a
 * stiff spring from the bed's surface, until that meets this curve. */
#include "physics/tire/soil.h"

#define MAX_ITERATIONS 30
/* Shares of the radius: a wheel sinks no deeper than the first, and the stiffness and the patch are
 * taken no shallower than the second. */
#define MAX_SINKAGE 0.7
#define SHALLOW 0.05
/* Pressed soil gives way by a metre for this pressure, in Pa, over a patch one radius long. */
#define RELOADING 4e7
/* The damping of soil, over its stiffness as it yields, in seconds. */
#define LAG 0.05
/* Of the soil that a wheel's side pushes, N/m^3. */
#define UNIT_WEIGHT 15700.0

/* ---- Bearing a load ---- */

typedef struct bearing {
    double n, firmness; /* N = firmness z^n l */
    double root_diameter, tire_stiffness;
} bearing;

static bearing bearing_of(const dg_soil *soil, const dg_tire_shape *tire)
{
    DG_ASSERT(tire->radius > 0 && tire->width > 0 && tire->stiffness > 0);
    return (bearing){soil->n, (soil->kc + tire->width * soil->kphi) * (3 - soil->n) / 3,
                     sqrt(2 * tire->radius), tire->stiffness};
}

static double deepest(const dg_soil *soil, const dg_tire_shape *tire)
{
    return dg_min(soil->depth, MAX_SINKAGE * tire->radius);
}

static double patch_length(const bearing *b, double depth, double sinkage)
{
    return b->root_diameter * (sqrt(depth) + sqrt(depth - sinkage));
}

/* The sinkage at which soil and tyre carry the same load: ln(firmness z^n l / (k d)) = 0. That is
 * almost straight in ln(z / d), so Newton's method leaves less than the square of its last error.
 */
static double find_sinkage(const bearing *b, double depth, double guess)
{
    double sinkage = guess > 0 && guess < depth ? guess : depth / 2;
    double ratio = sinkage / (depth - sinkage);
    for (int i = 0; i < MAX_ITERATIONS; i++) {
        const double flattening = depth / (1 + ratio), root = sqrt(flattening);
        const double roots = sqrt(depth) + root;
        const double excess = b->n * log(sinkage) + log(b->firmness * b->root_diameter * roots /
                                                        (b->tire_stiffness * flattening));
        ratio *= exp(-excess * depth / (b->n * flattening + sinkage * (1 - root / (2 * roots))));
        sinkage = depth * ratio / (1 + ratio);
        if (!(fabs(excess) > 1e-5))
            break;
    }
    return sinkage;
}

/* Of soil and tyre in series. The soil's load grows about as z^(n + 1/2). */
static double stiffness_at(const bearing *b, double sinkage, double length)
{
    const double soil = (b->n + 0.5) * b->firmness * pow(sinkage, b->n - 1) * length;
    return soil * b->tire_stiffness / (soil + b->tire_stiffness);
}

static double spring_of_bed(const dg_tire_shape *tire)
{
    return RELOADING * tire->width * tire->radius;
}

double dg_reloading_stiffness(const dg_tire_shape *tire)
{
    return 1 / (1 / tire->stiffness + 1 / spring_of_bed(tire));
}

/* The soil sinks as fresh soil would or as the bed's spring does, whichever is further. */
dg_soil_contact dg_soil_contact_of(const dg_soil *soil, const dg_tire_shape *tire, dg_bed bed,
                                   double depth)
{
    const bearing b = bearing_of(soil, tire);
    const double floor = dg_max(deepest(soil, tire) - bed.dug, 0), least = SHALLOW * tire->radius;
    const double reloading = dg_reloading_stiffness(tire), spring = spring_of_bed(tire);
    depth = dg_max(depth - bed.dug, bed.pressed);
    const double elastic = bed.pressed + (depth - bed.pressed) * reloading / spring;
    const double fresh = depth > 1e-9 ? dg_min(find_sinkage(&b, depth, elastic), floor) : 0;
    const bool yields = fresh >= elastic;
    const double sinkage = yields ? fresh : elastic, flattening = depth - sinkage;

    const double length = dg_max(patch_length(&b, depth, sinkage), b.root_diameter * sqrt(least));
    const double soft =
        sinkage < floor ? stiffness_at(&b, dg_max(sinkage, least), length) : tire->stiffness;
    const double pressed =
        yields ? dg_max(sinkage - flattening * tire->stiffness / spring, 0) : bed.pressed;
    const double borne = yields ? 1 : flattening / (depth - fresh);
    return (dg_soil_contact){.sinkage = bed.dug + sinkage,
                             .stiffness = yields ? soft : reloading,
                             .damping = LAG * soft,
                             .pressed = pressed,
                             .imprint =
                                 yields ? pressed : pressed * pow(borne, 1 / (soil->n + 0.5)),
                             .cohesion = soil->cohesion * tire->width * length,
                             .friction = tan(soil->friction_angle),
                             .shear_length = length / soil->shear_modulus};
}

/* ---- Moving on ---- */

/* Of the hollow that a wheel makes, from rim to rim. */
static double hollow_length(const dg_tire_shape *tire, double sinkage)
{
    return 2 * sqrt(2 * tire->radius * dg_max(sinkage, SHALLOW * tire->radius));
}

/* A rut may be a far larger wheel's. */
static dg_bed within_reach(const dg_tire_shape *tire, dg_bed bed)
{
    const double most = MAX_SINKAGE * tire->radius, pressed = dg_min(bed.pressed, most);
    return (dg_bed){pressed, dg_min(bed.dug, most - pressed)};
}

dg_bed dg_bed_on(const dg_tire_shape *tire, const dg_rut_section *under)
{
    dg_bed bed = {INFINITY, INFINITY};
    for (int k = 0; k < DG_STRIPS; k++)
        bed = (dg_bed){dg_min(under->pressed[k], bed.pressed), dg_min(under->dug[k], bed.dug)};
    return within_reach(tire, bed);
}

/* Each metre of rut takes the work b k (z^(n+1) - r^(n+1)) / (n + 1), where it was pressed to r. A
 * load that is less than the soil bears at z climbs the same slope. */
static double compaction_slope(const dg_soil *soil, const dg_tire_shape *tire, double z,
                               double load, const double *pressed)
{
    if (!(z > 1e-9))
        return 0;
    const bearing b = bearing_of(soil, tire);
    const double pressure = pow(z, b.n), length = patch_length(&b, z + load / tire->stiffness, z);
    double undone = 0, share = 0;
    for (int k = 0; k < DG_STRIPS; k++) {
        if (k == 0 || pressed[k] != pressed[k - 1])
            share = pressed[k] <= 0 ? 1 : pressed[k] < z ? 1 - pow(pressed[k] / z, b.n + 1) : 0;
        undone += share;
    }
    const double work = (soil->kc + tire->width * soil->kphi) * pressure * z / (b.n + 1);
    return work * undone / DG_STRIPS / dg_max(b.firmness * pressure * length, load);
}

/* A level of the bed rises no higher than the highest strip ahead. It goes `share` of the way down
 * to lower ones, but hardly at all while others hold it up. */
static double follow(double level, const double *strips, double rise, double share)
{
    double highest = level, drop = 0, most = 0;
    for (int k = 0; k < DG_STRIPS; k++) {
        highest = dg_min(strips[k], highest);
        drop += dg_max(strips[k] - level, 0) / DG_STRIPS;
        most = dg_max(strips[k] - level, most);
    }
    const double fall = drop > 0 ? share * drop * (drop / most) * (drop / most) : 0;
    return dg_max(level - rise, highest) + fall;
}

/* A sliding tread carries a layer as thick as the shear modulus K out of its hollow, of length L.
 * More and more of that falls back, until all does at the deepest. Advancing climbs out of it:
 *
 *     L d(dug) = K (1 - dug / room) d(slid) - (dug - dug ahead) d(distance).
 *
 * The bed rises by no more than the slope that the wheel pays for, so no energy is made. */
double dg_roll_on(const dg_soil *soil, const dg_tire_shape *tire, dg_stride stride,
                  const dg_rut_section *ahead, dg_bed *bed)
{
    const double z = stride.sinkage - bed->dug, length = hollow_length(tire, stride.sinkage);
    const double compaction = compaction_slope(soil, tire, z, stride.load, ahead->pressed);
    double lip = 0;
    for (int k = 0; k < DG_STRIPS; k++)
        lip += dg_max(bed->dug - ahead->dug[k], 0) / (DG_STRIPS * length);
    const double room = deepest(soil, tire) - z;
    const double carried =
        room > bed->dug ? soil->shear_modulus * stride.slid / (room * length) : 0;
    const double decay = carried + stride.distance / length;
    const double mean = decay > 0 ? -expm1(-decay) / decay : 1; /* of its rate, over the first */
    const double share = -expm1(-stride.distance / tire->radius);
    const double dug = follow(bed->dug, ahead->dug, mean * lip * stride.distance, share) +
                       mean * carried * (room - bed->dug);
    const double pressed =
        follow(bed->pressed, ahead->pressed, compaction * stride.distance, share);
    *bed = within_reach(tire, (dg_bed){pressed, dug});
    return compaction + lip;
}

/* Rankine's passive pressure at a depth s is w s Kp + 2 c sqrt(Kp), with Kp = tan^2(45 + phi / 2).
 * It acts on the sunken segment of the wheel's side, which is taken as a parabola. */
double dg_bulldozing(const dg_soil *soil, const dg_tire_shape *tire, double sinkage)
{
    const double z = dg_min(sinkage, tire->radius), chord = 2 * sqrt(z * (2 * tire->radius - z));
    const double root = tan(DG_PI / 4 + soil->friction_angle / 2);
    return chord * z * root * (4.0 / 15 * UNIT_WEIGHT * z * root + 4.0 / 3 * soil->cohesion);
}

/* ---- Grip ---- */

/* The mean of Janosi and Hanamoto's 1 - exp(-j / K) along a patch that ends at j / K = x. */
static double mobilised(double x)
{
    return x > 1e-4 ? 1 + expm1(-x) / x : x / 2;
}

/* The tread can pass no more than its own friction to the soil. It shears that by its sliding speed
 * over the greater of the hub's speed and its own. */
void dg_read_soil(const dg_soil_contact *soil_contact, const dg_rollings *at, int lane,
                  dg_slip_curves *curves)
{
    const double strength =
        dg_min(soil_contact->friction + soil_contact->cohesion / dg_max(at->load[lane], 1),
               at->friction[lane]);
    if (strength == 0)
        return;
    const double slip = dg_max(dg_slip_size(at, lane), 1e-9);
    const double shear =
        slip / dg_max(fabs(at->tread_speed[lane]) / dg_slip_reference(at, lane), 1);
    const double force = strength * mobilised(soil_contact->shear_length * dg_min(shear, 1));
    dg_set_round_curve(curves, lane, slip / force, slip,
                       slip < 1 ? strength * mobilised(soil_contact->shear_length) : force);
}
