/* A tyre in soft ground, after Bekker and Wong. Sunk by z, with a patch of length l, it carries
 *
 *     N = b k z^n l (3 - n) / 3,   k = kc / b + kphi.
 *
 * A rigid wheel has l = sqrt(D z). A tyre that is flattened by d acts as a larger one, Bekker's
 * substitute circle, with l = sqrt(D) (sqrt(z + d) + sqrt(d)). */
#include "wheels/wheel.h"

#define MAX_ITERATIONS 30
/* Shares of the radius: the formula is not used deeper than the first, and the stiffness and the
 * patch are taken no shallower than the second. */
#define MAX_SINKAGE 0.7
#define SHALLOW 0.05
/* The slope by which a wheel leaves its rut for firmer ground. */
#define EXIT_SLOPE 0.4
/* Slower than this, in m/s, that slope is dry friction, so that a wheel can stand on it. */
#define WALKING_SPEED 1.0

typedef struct bearing {
    double n, firmness; /* N = firmness z^n l */
    double root_diameter, tire_stiffness;
} bearing;

static double patch_length(const bearing *b, double depth, double sinkage)
{
    return b->root_diameter * (sqrt(depth) + sqrt(depth - sinkage));
}

/* The sinkage at which soil and tyre carry the same load. With u = z / d, that is
 * ln(firmness z^n l / (k d)) = 0, whose slope in ln u is close to (n d + z) / depth. */
static double find_sinkage(const bearing *b, double depth)
{
    double ratio = 1, sinkage = depth / 2;
    for (int i = 0; i < MAX_ITERATIONS; i++) {
        const double flattening = depth / (1 + ratio);
        const double excess =
            log(b->firmness * pow(sinkage, b->n) * patch_length(b, depth, sinkage) /
                (b->tire_stiffness * flattening));
        ratio *= exp(-excess * depth / (b->n * flattening + sinkage));
        sinkage = depth * ratio / (1 + ratio);
        if (!(fabs(excess) > 1e-9))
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

static dg_rut rut_of(const dg_wheel *wheel, const dg_soil *soil, double depth)
{
    const double width = wheel->width, modulus = soil->kc + width * soil->kphi; /* b k */
    const bearing b = {soil->n, modulus * (3 - soil->n) / 3, sqrt(2 * wheel->radius),
                       wheel->tire_stiffness};
    const double floor = dg_min(soil->depth, MAX_SINKAGE * wheel->radius);
    const double sinkage = depth > 1e-9 ? dg_min(find_sinkage(&b, depth), floor) : 0;
    const double least = SHALLOW * wheel->radius;
    const double length =
        dg_max(depth > 0 ? patch_length(&b, depth, sinkage) : 0, b.root_diameter * sqrt(least));
    return (dg_rut){.modulus = modulus,
                    .sinkage = sinkage,
                    .load = wheel->tire_stiffness * dg_max(depth - sinkage, 0),
                    .stiffness = sinkage < floor ? stiffness_at(&b, dg_max(sinkage, least), length)
                                                 : wheel->tire_stiffness,
                    /* The work that goes into each metre of rut. */
                    .resistance = modulus * pow(sinkage, soil->n + 1) / (soil->n + 1),
                    .cohesion = soil->cohesion * width * length,
                    .friction = tan(soil->friction_angle),
                    .shear_length = length / soil->shear_modulus};
}

/* Where the ground turns firmer, the same depth would suddenly carry far more. The excess is
 * instead a ramp, which costs the work of lifting the load. */
void dg_sink(const dg_wheel *wheel, const dg_step *step, const dg_soil *soil, dg_contact *contact)
{
    contact->climb = step->settling ? 0 : contact->climb;
    contact->depth -= contact->climb;
    dg_rut rut = soil ? rut_of(wheel, soil, contact->depth) : (dg_rut){0};
    if (rut.modulus != contact->rut.modulus && contact->rut.modulus > 0 && !step->settling) {
        const double excess =
            dg_max(soil ? (rut.load - contact->rut.load) / rut.stiffness : contact->rut.sinkage, 0);
        contact->climb += excess;
        contact->depth -= excess;
        rut = soil ? rut_of(wheel, soil, contact->depth) : rut;
    }
    if (contact->climb > 0 && fabs(contact->tread.speed) < WALKING_SPEED)
        rut.resistance += EXIT_SLOPE * contact->tread.load;
    contact->rut = rut;
}

static double rise_of(const dg_contact *contact, double h)
{
    return dg_min(EXIT_SLOPE * h * fabs(contact->tread.speed), contact->climb);
}

double dg_ramp_of(const dg_contact *contact, double h)
{
    const double speed = contact->tread.speed;
    return fabs(speed) < WALKING_SPEED ? 0 : rise_of(contact, h) / (h * speed);
}

void dg_climb(dg_contact *contact, double h)
{
    contact->compaction -= dg_ramp_of(contact, h) * contact->tread.load;
    contact->climb -= rise_of(contact, h);
}

/* The mean of Janosi and Hanamoto's 1 - exp(-j / K) along a patch that ends at j / K = x. */
static double mobilised(double x)
{
    return x > 1e-4 ? 1 + expm1(-x) / x : x / 2;
}

/* The tread can pass no more than its own friction to the soil. */
dg_slip_curve dg_soil_curve(const dg_contact *contact, double slip, double shear_per_slip)
{
    const dg_rut *rut = &contact->rut;
    const double strength =
        dg_min(rut->friction + rut->cohesion / dg_max(contact->tread.load, 1), contact->friction);
    if (strength == 0)
        return (dg_slip_curve){0};
    slip = dg_max(slip, 1e-9);
    const double force = strength * mobilised(rut->shear_length * dg_min(slip * shear_per_slip, 1));
    return (dg_slip_curve){.compliance = {slip / force, slip / force},
                           .saturation = slip,
                           .grip = slip < 1 ? strength * mobilised(rut->shear_length) : force};
}
