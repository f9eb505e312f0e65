/* The tyre models. Each is a steady slip curve; the tread does the rest. */
#include "base/trig.h"
#include "physics/tire/secant.h"
#include "wheels/gang.h"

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

/* 1 rolling forward and -1 backward. Moments that come from rolling fade out at rest. */
static double way_of(const dg_tread *tread)
{
    return dg_clamp(tread->speed / DG_CRAWL_SPEED, -1, 1);
}

static dg_slip_curve round_curve(double compliance, double saturation, double grip)
{
    return (dg_slip_curve){{compliance, compliance}, {0, 0}, saturation, grip};
}

/* The trail falls to nothing at the peak. A contact that is not found stays all zero. */
DG_INLINE void read_generic_tires(const dg_wheels *w, dg_contact *const c[4], dg_mask found)
{
    const dg_quad stiffness = DG_GATHER(w->each, slip_stiffness), zero = {0};
    const dg_quad friction = DG_GATHER(c, friction);
    const dg_quad slip = dg_planar_length4(DG_GATHER_PLANAR(c, tread.slip));
    const dg_quad x = dg_keep(friction > 0, stiffness / (SHAPE * friction) * slip);
    const dg_quad saturation = x * (1 / PEAK);
    const dg_quad force = friction * dg_phasors_of(SHAPE * dg_atan4(x, dg_splat(1))).sin;
    const dg_quad compliance =
        dg_keep(found, dg_pick(x < 1e-6, dg_splat(1), slip)) / dg_pick(x < 1e-6, stiffness, force);
    const dg_quad way = dg_at_most(dg_at_least(DG_GATHER(c, tread.speed) / DG_CRAWL_SPEED, -1), 1);
    DG_SCATTER_PLANAR(c, tread.curve.compliance, ((dg_planar4){compliance, compliance}));
    DG_SCATTER_PLANAR(c, tread.curve.free_slip, ((dg_planar4){zero, zero}));
    DG_SCATTER(c, tread.curve.saturation, saturation);
    DG_SCATTER(c, tread.curve.grip, dg_pick(x < PEAK, friction, force));
    DG_SCATTER(
        c, tread.carcass_stiffness,
        dg_keep(found, DG_GATHER(w->each, carcass_ratio) * DG_GATHER(w->each, tire_stiffness)));
    DG_SCATTER(c, trail,
               DG_GATHER(w->each, pneumatic_trail) * dg_at_least(1 - saturation, 0) * way);
    DG_SCATTER(c, moment, zero);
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

static void read_measured_tire(const dg_wheel *wheel, const dg_tire_fit *file, dg_contact *contact)
{
    dg_tread *tread = &contact->tread;
    const dg_rolling rolling = {
        .load = dg_max(tread->load, LEAST_LOAD),
        .slip_x = tread->slip.x,
        .slip_y = tread->slip.y,
        .camber = asin(dg_clamp(dg_dot(wheel->axle, contact->normal), -1, 1)),
        .friction = contact->friction,
        .sliding = dg_planar_length(tread->slip) * dg_max(fabs(tread->speed), DG_CRAWL_SPEED),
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

static bool is_generic(const dg_wheel *wheel, const dg_contact *contact)
{
    return wheel->tire_type == DG_MAGIC_FORMULA && !dg_content_of(wheel->tire_file) &&
           contact->rut.stiffness <= 0 && contact->friction > 0;
}

/* Replaces the generic reading. LuGre keeps its trail. */
static __attribute__((noinline)) void read_other_tire(const dg_wheel *wheel,
                                                      const dg_system *system, dg_contact *contact)
{
    dg_tread *tread = &contact->tread;
    const bool soft = contact->rut.stiffness > 0, rigid = wheel->tire_type == DG_COULOMB && !soft;
    const double slip = dg_planar_length(tread->slip), friction = contact->friction,
                 trail = contact->trail;
    const double reference = dg_max(fabs(tread->speed), DG_CRAWL_SPEED);
    const double rolling = fabs(system->speeds[wheel->shaft]) * contact->lever / reference;
    const dg_tire_fit *file = dg_content_of(wheel->tire_file);
    contact->trail = 0;
    if (rigid)
        tread->carcass_stiffness = 0;
    if (rigid || friction == 0) {
        tread->curve = round_curve(0, 0, friction);
    } else if (soft) {
        tread->curve = dg_soil_curve(contact, slip, 1 / dg_max(rolling, 1));
    } else if (wheel->tire_type == DG_TMEASY) {
        dg_read_tmeasy(wheel, contact);
        contact->trail *= way_of(tread);
    } else if (wheel->tire_type == DG_LUGRE) {
        tread->curve = lugre_curve(wheel, friction, slip, reference, rolling);
        contact->trail = trail;
    } else {
        read_measured_tire(wheel, file, contact);
    }
}

static DG_WIDE void read_tires(const dg_wheel *leader, const dg_system *system)
{
    const dg_wheels w = dg_wheels_of(leader, system);
    for (int which = 0; which < DG_WHEEL_TOUCHES; which++) {
        if (!dg_has_contact(&w, which))
            continue;
        dg_contact *c[4];
        read_generic_tires(&w, c, dg_contacts_of(&w, which, c));
        for (int i = 0; i < w.count; i++)
            if (c[i]->found && !is_generic(w.each[i], c[i]))
                read_other_tire(w.each[i], system, c[i]);
    }
}

void dg_read_tires(void *leader, const dg_system *system)
{
    read_tires(leader, system);
}
