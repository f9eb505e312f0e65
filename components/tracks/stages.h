/* The callbacks of a track, in the order of a step. `settling` is for the long steps in which its
 * shaft is held, nothing is damped and the ground is at rest. */
#ifndef DG_COMPONENTS_TRACKS_STAGES_H
#define DG_COMPONENTS_TRACKS_STAGES_H

#include "tracks/tracks.h"

/* shape.c */
void dg_track_check(const void *self, dg_writer *fault);
void dg_track_tune(void *self, dg_system *system);

/* aim.c */
bool dg_track_aim(void *self, const dg_step *step, dg_ground_query *queries);
bool dg_track_aim_settling(void *self, const dg_step *step, dg_ground_query *queries);
void dg_track_bound(const void *self, dg_bounds *bounds);
double dg_track_pace(const void *self, const dg_step *step, const dg_ground_query *ground);

/* touch.c */
void dg_track_touch(dg_track *t, const dg_step *step, const dg_ground_query *ground, bool settling);

/* sinkage.c: sets the springs, soil contacts and resistances of the patches that are on soil. */
void dg_track_sink(dg_track *t, dg_track_stance *s, const dg_step *step);
/* The slopes, along the track, that the normal rows take for the way out of a rut. */
void dg_find_ramps(const dg_bogie *bogie, const dg_bogie_stance *own, double h, dg_quad *slopes);
/* After a step: its wheels climb out of soil, and it leaves a rut. */
void dg_track_move_on(dg_track *t, const dg_track_stance *s, const dg_step *step);

/* dents.c: finds where the ground presses into the span from that wheel, and sets those patches'
 * touches, points, depths and bends. Their springs have the stiffness across the band, over its
 * tension. */
void dg_find_dent(dg_track *t, dg_track_stance *s, int first, bool settling);

/* suspension.c */
void dg_bogies_describe(const dg_track *t, const dg_step *step, bool settling);
bool dg_bogies_review(const dg_track *t, const dg_step *step);

/* contact.c */
void dg_band_describe(const dg_track *t, const dg_step *step);
void dg_band_describe_settling(const dg_track *t, const dg_step *step);
bool dg_band_review(dg_track *t, const dg_step *step);
bool dg_band_review_settling(void *self, const dg_step *step);

/* motion.c */
void dg_track_advance(void *self, const dg_step *step);
void dg_track_advance_settling(void *self, const dg_step *step);
/* Its speed over the ground, along the band. */
double dg_track_ground_speed(const dg_track *t, const dg_system *system);
void dg_track_publish(void *self, const dg_system *system);
void dg_track_derive(void *self, const dg_system *system);
void dg_track_add_traction(const void *self, dg_traction *sum);

#endif
