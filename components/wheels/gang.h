/* Up to four wheels on one body take a step together, a lane each. The first leads: its callbacks
 * do the work of all. What few wheels have, such as tables, soil or a tyre file, is done a wheel at
 * a time between. */
#ifndef DG_COMPONENTS_WHEELS_GANG_H
#define DG_COMPONENTS_WHEELS_GANG_H

#include "wheels/wheel.h"

typedef struct dg_wheels {
    dg_wheel *each[4]; /* spare lanes repeat the last */
    int count;
    bool solid;
    const dg_batch_shape *shape;
    dg_body *body;
    const double *speeds; /* the body's */
} dg_wheels;

DG_INLINE dg_wheels dg_wheels_of(const void *leader, const dg_system *system)
{
    const dg_wheel *first = leader;
    dg_wheels w = {.count = first->lanes,
                   .solid = first->opposite,
                   .shape = &system->layout->batches.items[first->batch],
                   .body = &system->bodies[first->mount]};
    w.speeds = system->speeds + w.shape->body;
    DG_UNROLL
    for (int i = 0; i < 4; i++)
        w.each[i] = (dg_wheel *)(void *)((char *)leader + first->mates[i]);
    return w;
}

/* One of their own coordinates, from the system's `speeds` or its `solved`. */
DG_INLINE dg_quad dg_own_speeds(const dg_wheels *w, const double *speeds, int coordinate)
{
    return dg_gather_at(speeds, w->shape->own[coordinate - DG_TRAVEL]);
}

DG_INLINE dg_vec4 dg_body_spin4(const dg_wheels *w)
{
    return dg_splat_vec(dg_load(w->speeds + 3));
}

/* From the body's centre, in its axes. */
DG_INLINE dg_vec4 dg_hubs(const dg_wheels *w)
{
    const dg_vec4 rest = dg_add4(DG_GATHER_VEC(w->each, rest_transform.position),
                                 DG_GATHER_VEC(w->each, guide.shift));
    return dg_sub4(dg_add_scaled4(rest, DG_GATHER(w->each, travel), DG_GATHER_VEC(w->each, path)),
                   dg_splat_vec(w->body->center));
}

DG_INLINE dg_vec4 dg_hub_velocities(const dg_wheels *w, const dg_system *system, dg_vec4 hubs)
{
    const dg_vec4 carried =
        dg_add4(dg_splat_vec(dg_load(w->speeds)), dg_cross4(dg_body_spin4(w), hubs));
    return dg_add_scaled4(carried, dg_own_speeds(w, system->speeds, DG_TRAVEL),
                          DG_GATHER_VEC(w->each, guide.line));
}

/* Within 2 pi of zero, by the quaternion's period of 4 pi. */
DG_INLINE dg_quad dg_quaternion_angle(dg_quad angle)
{
    if (dg_any(dg_abs4(angle) > 2 * DG_PI))
        for (int i = 0; i < 4; i++)
            angle[i] = 2 * dg_unwrapped(angle[i] / 2, 0);
    return angle;
}

/* Points at their first or their second contacts. Returns the lanes in which there is one. */
DG_INLINE dg_mask dg_contacts_of(const dg_wheels *w, int which, dg_contact *c[4])
{
    DG_UNROLL
    for (int i = 0; i < 4; i++)
        c[i] = &w->each[i]->contacts[which];
    return dg_first_lanes(w->count) &
           -(dg_mask){c[0]->found, c[1]->found, c[2]->found, c[3]->found};
}

DG_INLINE bool dg_has_contact(const dg_wheels *w, int which)
{
    return w->each[0]->contacts[which].found | w->each[1]->contacts[which].found |
           w->each[2]->contacts[which].found | w->each[3]->contacts[which].found;
}

DG_INLINE void dg_main_contacts(const dg_wheels *w, const dg_contact *c[4])
{
    DG_UNROLL
    for (int i = 0; i < 4; i++)
        c[i] = dg_main_contact(w->each[i]);
}

/* These are the component's callbacks, or parts of them, for a wheel that leads. */

/* aim.c */

void dg_wheels_aim(void *leader, const dg_step *step, dg_ground_query *query);

/* touch.c */

double dg_wheels_pace(const void *leader, const dg_step *step, const dg_ground_query *ground);
void dg_wheels_touch(void *leader, const dg_step *step, const dg_ground_query *ground);

/* suspension.c */

void dg_suspensions_prepare(void *leader, const dg_step *step);
void dg_suspensions_describe(void *leader, const dg_step *step);
bool dg_suspensions_review(void *leader, const dg_step *step);

/* contact.c */

void dg_contacts_describe(void *leader, const dg_step *step);
bool dg_contacts_review(void *leader, const dg_step *step);

/* tires.c: sets the contacts' slip curves, trails and moments from their estimates. */

void dg_read_tires(void *leader, const dg_system *system);

/* motion.c */

void dg_wheels_advance(void *leader, const dg_step *step);
void dg_wheels_publish(void *leader, const dg_system *system);

#endif
