/* Wheels in soft ground, and on their way out of it. */
#include "wheels/stages.h"

/* The slope by which a wheel leaves its rut for firmer ground. */
#define EXIT_SLOPE 0.4
/* Slower than this, in m/s, that slope is dry friction, so that a wheel can stand on it. */
#define WALKING_SPEED 1.0

static dg_footing rut_at(const dg_wheels *w, int i, const dg_soil *soil, double depth)
{
    return soil ? dg_footing_of(soil, w->tire.radius[i], w->width[i], w->tire.stiffness[i], depth)
                : (dg_footing){0};
}

/* Where the ground turns firmer, the same depth would suddenly carry far more. The excess is
 * instead a ramp, which costs the work of lifting the load. */
void dg_sink(const dg_wheels *w, dg_contacts *c, dg_patches *p)
{
    for (int i = 0; i < 4; i++) {
        const dg_soil *soil = c->found[i] ? p->touch.soil[i] : NULL;
        c->depth[i] -= c->climb[i];
        dg_footing rut = rut_at(w, i, soil, c->depth[i]);
        if (rut.modulus != c->rut.modulus[i] && c->rut.modulus[i] > 0) {
            const double excess =
                dg_max(soil ? (rut.load - c->rut.load[i]) / rut.stiffness : c->rut.sinkage[i], 0);
            c->climb[i] += excess;
            c->depth[i] -= excess;
            rut = rut_at(w, i, soil, c->depth[i]);
        }
        if (c->climb[i] > 0 && fabs(p->speed[i]) < WALKING_SPEED)
            rut.resistance += EXIT_SLOPE * c->tread.load[i];
        c->rut.modulus[i] = rut.modulus;
        c->rut.sinkage[i] = rut.sinkage;
        c->rut.load[i] = rut.load;
        p->ruts[i] = rut;
    }
}

static double rise_of(const dg_contacts *c, const dg_patches *p, int lane, double h)
{
    return dg_min(EXIT_SLOPE * h * fabs(p->speed[lane]), c->climb[lane]);
}

double dg_ramp_of(const dg_contacts *c, const dg_patches *p, int lane, double h)
{
    const double speed = p->speed[lane];
    return fabs(speed) < WALKING_SPEED ? 0 : rise_of(c, p, lane, h) / (h * speed);
}

void dg_climb(dg_contacts *c, dg_patches *p, double h)
{
    DG_ASSERT(p->has_ruts);
    for (int i = 0; i < 4; i++) {
        p->compaction[i] -= dg_ramp_of(c, p, i, h) * c->tread.load[i];
        c->climb[i] -= rise_of(c, p, i, h);
    }
}
