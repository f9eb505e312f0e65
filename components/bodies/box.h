/* The box of a body's `size`, on the ground. */
#ifndef DG_COMPONENTS_BOX_H
#define DG_COMPONENTS_BOX_H

#include "bodies/feet.h"

typedef struct dg_box {
    dg_vec given_size, given_center; /* in the body's frame; the size may be NaN */
    double friction;

    dg_vec size, center; /* those, or a stand-in's; the size is NaN if there is neither */
    int carrier;         /* of a stand-in: the body that has the wheels; else DG_NO_BODY */
    dg_feet feet;
} dg_box;

/* A body on wheels that is given no size has a stand-in to roll over onto, by its own mass. */
void dg_box_tune(dg_box *box, const dg_system *system, double mass, dg_vec center, dg_vec inertia);
/* These are the component's callbacks of the same names. */
bool dg_box_probe(const dg_box *box, const dg_step *step, dg_ground_query *query);
bool dg_box_probe_settling(const dg_box *box, const dg_step *step, dg_ground_query *query);
void dg_box_prepare(dg_box *box, const dg_step *step, const dg_ground_query *ground);

#endif
