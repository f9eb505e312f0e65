/* The tyre models. Each is a steady slip curve; the tread does the rest. */
#include "tire/magic_formula.h"
#include "wheels/wheel.h"

/* The generic curve is F = friction load sin(C atan(B s)), with B set by the slip stiffness. This
 * C leaves 88 % of the peak to a locked wheel on a dry road, and 81 % in the limit. */
#define SHAPE 1.4
#define PEAK 2.0765213965723364 /* B s at the peak: tan(pi / (2 C)) */
/* LuGre's curve has no sharp peak. From this slip on it counts as sliding. */
#define LUGRE_PEAK 0.5
/* A tyre file is read at no less than this load, in newtons. */
#define LEAST_LOAD 1e-3
/* The most that the compliance along one axis may be, over that along the other. */
#define MOST_ANISOTROPY 4.0

bool dg_load_tire_file(dg_reader *reader, const dg_file *file, const void **content, size_t *size)
{
    *content = dg_tir_read(reader, file, NULL);
    *size = dg_magic_formula_size;
    return *content != NULL;
}

/* 1 rolling forward and -1 backward. Moments that come from rolling fade out at rest. */
static double way_of(const dg_tread *tread)
{
    return dg_clamp(tread->speed / DG_CRAWL_SPEED, -1, 1);
}

static dg_slip_curve round_curve(double compliance, double saturation, double grip)
{
    return (dg_slip_curve){{compliance, compliance}, {0, 0}, saturation, grip};
}

static dg_slip_curve generic_curve(const dg_wheel *wheel, double friction, double slip)
{
    const double x = wheel->slip_stiffness / (SHAPE * friction) * slip;
    if (x < 1e-6)
        return round_curve(1 / wheel->slip_stiffness, 0, friction);
    const double force = friction * dg_phasor_of(SHAPE * dg_atan(x)).sin;
    return round_curve(slip / force, x * (1 / PEAK), x < PEAK ? friction : force);
}

/* The bristles obey dz/dt = v - (|v| / g(v) + |tread speed| / slip_stiffness) F / N, which is the
 * carcass in series with this slider. `rolling` is the tread's speed over `reference`. */
static dg_slip_curve lugre_curve(const dg_wheel *wheel, double friction, double slip,
                                 double reference, double rolling)
{
    const double stribeck = exp(-sqrt(slip * reference / wheel->stribeck_speed));
    const double g = friction * dg_lerp(wheel->sliding_ratio, 1, stribeck);
    const double viscous = wheel->viscous_friction * reference;
    const double bristles = slip / g + rolling / wheel->slip_stiffness;
    const double compliance = bristles / (1 + bristles * viscous);
    return round_curve(compliance, slip / LUGRE_PEAK,
                       slip < LUGRE_PEAK ? g + viscous * slip : slip / compliance);
}

/* Far past the peak, a fit may leave one axis almost no grip, and the rows would then swing about.
 * A steeper line through the same point has the same steady force. */
static void even_out(dg_secant *s, const double slip[2])
{
    for (int i = 0; i < 2; i++) {
        const double share = MOST_ANISOTROPY * s->compliance[1 - i] / s->compliance[i];
        if (share < 1) {
            s->free_slip[i] = dg_lerp(slip[i], s->free_slip[i], share);
            s->compliance[i] *= share;
        }
    }
}

static void read_measured_tire(const dg_wheel *wheel, const dg_magic_formula *file,
                               dg_contact *contact)
{
    dg_tread *tread = &contact->tread;
    const dg_rolling rolling = {.load = dg_max(tread->load, LEAST_LOAD),
                                .slip_x = tread->slip.x,
                                .slip_y = tread->slip.y,
                                .camber =
                                    asin(dg_clamp(dg_dot(wheel->axle, contact->normal), -1, 1)),
                                .friction = contact->friction,
                                .on_right = dg_is_on_right(wheel)};
    dg_secant s = dg_magic_formula_secant(file, &rolling);
    even_out(&s, (const double[]){rolling.slip_x, rolling.slip_y});
    const double force = dg_hypot((rolling.slip_x - s.free_slip[0]) / s.compliance[0],
                                  (rolling.slip_y - s.free_slip[1]) / s.compliance[1]);
    const double peak =
        1 / dg_hypot(tread->direction.x / s.peak[0], tread->direction.y / s.peak[1]);
    tread->curve = (dg_slip_curve){{s.compliance[0], s.compliance[1]},
                                   {s.free_slip[0], s.free_slip[1]},
                                   s.saturation,
                                   s.saturation < 1 ? dg_max(peak, force) : force};
    contact->moment = s.moment * tread->load * way_of(tread);
}

void dg_read_tire(const dg_wheel *wheel, const dg_system *system, dg_contact *contact)
{
    dg_tread *tread = &contact->tread;
    const bool soft = contact->rut.stiffness > 0, rigid = wheel->tire_type == DG_COULOMB && !soft;
    tread->carcass_stiffness = rigid ? 0 : wheel->carcass_ratio * wheel->tire_stiffness;
    contact->trail = contact->moment = 0;

    const double slip = dg_planar_length(tread->slip), friction = contact->friction;
    const double reference = dg_max(fabs(tread->speed), DG_CRAWL_SPEED);
    const double rolling = fabs(system->speeds[wheel->shaft]) * contact->lever / reference;
    const dg_magic_formula *file = dg_content_of(wheel->tire_file);
    if (rigid || friction == 0) {
        tread->curve = round_curve(0, 0, friction);
    } else if (soft) {
        tread->curve = dg_soil_curve(contact, slip, 1 / dg_max(rolling, 1));
    } else if (wheel->tire_type == DG_MAGIC_FORMULA && file) {
        read_measured_tire(wheel, file, contact);
    } else if (wheel->tire_type == DG_TMEASY) {
        dg_read_tmeasy(wheel, contact);
        contact->trail *= way_of(tread);
    } else {
        tread->curve = wheel->tire_type == DG_LUGRE
                           ? lugre_curve(wheel, friction, slip, reference, rolling)
                           : generic_curve(wheel, friction, slip);
        const double adhesion = 1 - wheel->slip_stiffness * slip / (SHAPE * PEAK * friction);
        contact->trail = wheel->pneumatic_trail * dg_max(adhesion, 0) * way_of(tread);
    }
}
