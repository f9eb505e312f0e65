/* Where the ground calls for substeps. */
#include "wheels/stages.h"

/* Near a ledge at least this share of its radius high, a wheel rolls no more than STRIDE radii in
 * one substep. */
#define LEDGE 0.02
#define STRIDE 0.1
/* A wheel that strikes a ledge or lands on uneven ground goes on to skip. Landing is the one moment
 * at which the tyre's spring loses energy, so for a while substeps are no longer than this. In
 * seconds. */
#define SKIPPING_STEP 0.005
#define SKIPPING_TIME 0.3
/* Ground is uneven if its normal turns by more than 0.01 rad in a step: the cosine of that. */
#define EVEN 0.99995
/* Ground is to the side of a wheel if its normal has more than this along the axle. It counts once
 * it is this near, in radii, or will be within this many steps. */
#define SIDEWAYS 0.9
#define BESIDE 0.05
#define FORESIGHT 2

/* A kerb that it runs along is in reach, but is no reason to divide the step. */
static bool passes_beside(const dg_wheels *w, int lane, const dg_step *step,
                          const dg_ground_query *ground)
{
    const dg_touch *touch = &ground->touches[1];
    const dg_vec normal = dg_load(touch->normal);
    if (fabs(dg_dot(dg_load(ground->axes[1]), normal)) < SIDEWAYS)
        return false;
    const dg_stance *s = dg_stance_of(w, step->system);
    const dg_vec velocity = dg_from_axes(&s->body->axes, dg_lane(&s->velocity, lane));
    const double closing = dg_dot(dg_sub(dg_load(touch->velocity), velocity), normal);
    return dg_height_above(touch, dg_probe_extreme(ground, normal)) >
           BESIDE * w->tire.radius[lane] + FORESIGHT * step->h * dg_max(closing, 0);
}

static bool has_ledge(const dg_wheels *w, int lane, const dg_step *step,
                      const dg_ground_query *ground)
{
    const dg_touch *touches = ground[lane].touches;
    return ground[lane].count == 2 &&
           dg_height_above(&touches[0], dg_load(touches[1].point)) > LEDGE * w->tire.radius[lane] &&
           !passes_beside(w, lane, step, &ground[lane]);
}

double dg_wheels_pace(const void *self, const dg_step *step, const dg_ground_query *ground)
{
    const dg_wheels *w = self;
    const dg_stance *s = dg_stance_of(w, step->system);
    double longest = dg_any(w->skipping > 0) ? SKIPPING_STEP : INFINITY;
    for (int i = 0; !s->is_answered && i < w->lanes.count; i++)
        if (has_ledge(w, i, step, ground))
            longest =
                dg_min(STRIDE * w->tire.radius[i] / dg_length(dg_lane(&s->velocity, i)), longest);
    return longest;
}

/* `contact_normal` is still that of the last step. */
void dg_watch_skipping(dg_wheels *w, const dg_step *step, const dg_ground_query *ground,
                       unsigned was_clear)
{
    const dg_stance *s = dg_stance_of(w, step->system);
    for (int i = 0; i < w->lanes.count; i++) {
        const int main = dg_main_contact(w, i);
        const dg_contacts *c = &w->contacts[main];
        const bool lands = was_clear >> i & 1 && c->depth[i] > 0 &&
                           dg_dot(w->contact_normal[i], dg_lane(&c->world_normal, i)) < EVEN;
        const bool strikes = has_ledge(w, i, step, ground) &&
                             fabs(s->patches[main].speed[i]) * SKIPPING_TIME > w->tire.radius[i];
        if (lands || strikes)
            w->skipping[i] = SKIPPING_TIME;
        else if (w->skipping[i] > 0)
            w->skipping[i] -= step->h;
    }
}
