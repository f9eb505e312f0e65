/* A tyre in soft ground, after Bekker and Wong. Sunk by z, with a patch of length l, it carries
 *
 *     N = b k z^n l (3 - n) / 3,   k = kc / b + kphi.
 *
 * A rigid wheel has l = sqrt(D z). A tyre that is flattened by d acts as a larger one, Bekker's
 * substitute circle, with l = sqrt(D) (sqrt(z + d) + sqrt(d)). */
#include "physics/tire/soil.h"

#define MAX_ITERATIONS 30
/* Shares of the radius: the formula is not used deeper than the first, and the stiffness and the
 * patch are taken no shallower than the second. */
#define MAX_SINKAGE 0.7
#define SHALLOW 0.05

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

dg_footing dg_footing_of(const dg_soil *soil, double radius, double width, double stiffness,
                         double depth)
{
    DG_ASSERT(radius > 0 && width > 0 && stiffness > 0);
    const double modulus = soil->kc + width * soil->kphi; /* b k */
    const bearing b = {soil->n, modulus * (3 - soil->n) / 3, sqrt(2 * radius), stiffness};
    const double floor = dg_min(soil->depth, MAX_SINKAGE * radius);
    const double sinkage = depth > 1e-9 ? dg_min(find_sinkage(&b, depth), floor) : 0;
    const double least = SHALLOW * radius;
    const double length =
        dg_max(depth > 0 ? patch_length(&b, depth, sinkage) : 0, b.root_diameter * sqrt(least));
    return (dg_footing){
        .modulus = modulus,
        .sinkage = sinkage,
        .load = stiffness * dg_max(depth - sinkage, 0),
        .stiffness = sinkage < floor ? stiffness_at(&b, dg_max(sinkage, least), length) : stiffness,
        /* The work that goes into each metre of rut. */
        .resistance = modulus * pow(sinkage, soil->n + 1) / (soil->n + 1),
        .cohesion = soil->cohesion * width * length,
        .friction = tan(soil->friction_angle),
        .shear_length = length / soil->shear_modulus};
}

/* The mean of Janosi and Hanamoto's 1 - exp(-j / K) along a patch that ends at j / K = x. */
static double mobilised(double x)
{
    return x > 1e-4 ? 1 + expm1(-x) / x : x / 2;
}

/* The tread can pass no more than its own friction to the soil. It shears that by its sliding speed
 * over the greater of the hub's speed and its own. */
void dg_read_soil(const dg_footing *rut, const dg_rollings *at, int lane, dg_slip_curves *curves)
{
    const double strength =
        dg_min(rut->friction + rut->cohesion / dg_max(at->load[lane], 1), at->friction[lane]);
    if (strength == 0)
        return;
    const double slip = dg_max(dg_slip_size(at, lane), 1e-9);
    const double shear =
        slip / dg_max(fabs(at->tread_speed[lane]) / dg_slip_reference(at, lane), 1);
    const double force = strength * mobilised(rut->shear_length * dg_min(shear, 1));
    dg_set_round_curve(curves, lane, slip / force, slip,
                       slip < 1 ? strength * mobilised(rut->shear_length) : force);
}
