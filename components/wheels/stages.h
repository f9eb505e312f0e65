/* The callbacks of a batch of wheels, in the order of a step. Each stage has one file, and a second
 * form for settling, in which shafts are held, nothing is damped and the ground is at rest. */
#ifndef DG_COMPONENTS_WHEELS_STAGES_H
#define DG_COMPONENTS_WHEELS_STAGES_H

#include "wheels/wheels.h"

/* aim.c */
bool dg_wheels_aim(void *self, const dg_step *step, dg_ground_query *queries);
bool dg_wheels_aim_settling(void *self, const dg_step *step, dg_ground_query *queries);
void dg_wheels_bound(const void *self, dg_bounds *bounds);

/* pace.c */
double dg_wheels_pace(const void *self, const dg_step *step, const dg_ground_query *ground);
/* `was_clear` has a bit for each wheel that was just above the ground in the last step. */
void dg_watch_skipping(dg_wheels *w, const dg_step *step, const dg_ground_query *ground,
                       unsigned was_clear);

/* touch.c */
void dg_clear_contacts(dg_contacts *c, unsigned lanes);
void dg_wheels_touch(void *self, const dg_step *step, const dg_ground_query *ground);
void dg_wheels_touch_settling(void *self, const dg_step *step, const dg_ground_query *ground);

/* ruts.c: moves the beds on, and sets the contacts' sinkages and soil contacts from their depths.
 */
void dg_sink(dg_wheels *w, dg_stance *s, const dg_step *step);
void dg_sink_settling(dg_wheels *w, dg_stance *s, const dg_step *step);
/* The slope, along the wheel, that the normal row takes for the way out of a rut. */
double dg_ramp_of(const dg_contacts *c, const dg_patches *p, int lane, double h);
/* After the solve: presses ruts, and climbs that way. */
void dg_leave_ruts(dg_wheels *w, dg_stance *s, const dg_step *step);
/* One member of the patches' soil contacts. */
#define DG_OF_SOIL_CONTACTS(p, member)                                     \
    dg_quad_of((p)->soil_contacts[0].member, (p)->soil_contacts[1].member, \
               (p)->soil_contacts[2].member, (p)->soil_contacts[3].member)

/* tires.c: sets the patches' sliders, trails and moments from their treads' estimates. */
void dg_read_tires(const dg_wheels *w, dg_stance *s);

/* suspension.c */
void dg_suspensions_describe(const dg_wheels *w, const dg_step *step);
void dg_suspensions_describe_settling(const dg_wheels *w, const dg_step *step);
bool dg_suspensions_review(dg_wheels *w, const dg_step *step);

/* contact.c */
void dg_contacts_describe(const dg_wheels *w, const dg_step *step);
void dg_contacts_describe_settling(const dg_wheels *w, const dg_step *step);
bool dg_contacts_review(dg_wheels *w, const dg_step *step);
bool dg_contacts_review_settling(void *self, const dg_step *step);

/* motion.c */
void dg_wheels_advance(void *self, const dg_step *step);
void dg_wheels_advance_settling(void *self, const dg_step *step);

/* outputs.c */
void dg_wheels_publish(void *self, const dg_system *system);
void dg_wheels_derive(void *self, const dg_system *system);
void dg_wheels_add_traction(const void *self, dg_traction *sum);

#endif
