/* Reads each tyre's model, or the soil in its place. */
#include "wheels/stages.h"

#define FUNCTION_OF(name) dg_##name##_tire,
static dg_tire_model *const MODELS[] = {DG_TIRE_MODELS(FUNCTION_OF)};

/* Each model that the lanes have is called once. Returns those that are rigid. */
DG_INLINE dg_mask read_models(const dg_wheels *w, dg_mask lanes, dg_rollings *at,
                              dg_slip_curves *curves)
{
    dg_mask rigid = {0};
    for (unsigned left; (left = dg_bits(lanes)); lanes &= ~at->lanes) {
        const double type = w->tire_type[__builtin_ctz(left)];
        DG_ASSERT(type >= 0 && (size_t)type < DG_COUNT(MODELS));
        at->lanes = lanes & (w->tire_type == type);
        MODELS[(int)type](&w->tire, at, curves);
        if (MODELS[(int)type] == dg_coulomb_tire)
            rigid = at->lanes;
    }
    return rigid;
}

/* Without friction, or without a contact, the curve stays zero. */
DG_INLINE void read_patches(const dg_wheels *w, dg_stance *s, int k)
{
    const dg_contacts *c = &w->contacts[k];
    dg_patches *p = &s->patches[k];
    const dg_quad zero = {0};
    dg_slip_curves curves = {{zero, zero}, {zero, zero}, zero, zero, zero, zero};
    dg_rollings at;
    at.load = c->tread.load;
    at.friction = w->friction * p->touch.friction;
    at.speed = p->speed;
    at.tread_speed = s->spin * p->lever;
    at.slip = (dg_planar4){c->tread.slip.x, c->tread.slip.y};
    at.direction = (dg_planar4){c->tread.direction.x, c->tread.direction.y};
    at.lean = dg_dot4(s->axle, p->normal);
    for (int i = 0; i < 4; i++)
        at.fits[i] = NULL;
    DG_EACH_LANE (i, w->with_files)
        at.fits[i] = dg_content_of(w->tire_file[i]);

    dg_mask lanes = c->found & (at.friction > 0);
    if (s->has_ruts) {
        const dg_mask soft = DG_OF_SOIL_CONTACTS(p, stiffness) > 0;
        DG_EACH_LANE (i, dg_bits(lanes & soft))
            dg_read_soil(&p->soil_contacts[i], &at, i, &curves);
        lanes &= ~soft;
    }
    const dg_mask rigid = read_models(w, lanes, &at, &curves);
    p->sliders = dg_sliders_of(&c->tread, &curves, p->speed, dg_keep(~rigid, w->carcass_give));

    /* Moments that come from rolling turn with it, and fade out at rest. */
    const dg_quad way = dg_at_most(dg_at_least(p->speed * (1 / DG_CRAWL_SPEED), -1), 1);
    p->trail = curves.trail * way;
    p->moment = curves.moment * way;
}

static DG_WIDE void read_tires(const dg_wheels *w, dg_stance *s)
{
    DG_EACH_PATCH (k, s)
        read_patches(w, s, k);
}

void dg_read_tires(const dg_wheels *w, dg_stance *s)
{
    read_tires(w, s);
}
