/* A box on a body, which touches the ground rigidly and with dry friction. */
#ifndef DG_COMPONENTS_BOX_H
#define DG_COMPONENTS_BOX_H

#include "physics/collision/probe.h"
#include "wheels/tread.h"

/* Vectors are in the body's axes, and points are measured from the body's centre. */
typedef struct dg_box_contact {
    bool found;
    double depth;
    dg_vec point, ground_velocity;
    dg_axes axes; /* z is the normal */
    dg_tread tread;
} dg_box_contact;

typedef struct dg_box {
    dg_vec given_size, given_center; /* in the body's frame; the size may be NaN */
    double friction;
    double load;

    dg_vec size, center; /* those, or a stand-in's; the size is NaN if there is neither */
    int carrier;         /* of a stand-in: the body that has the wheels; else DG_NO_BODY */
    int body;
    const dg_element *element;
    bool touching;
    dg_box_contact contacts[DG_BOX_TOUCHES]; /* one for each octant */
} dg_box;

void dg_box_declare(dg_box *box, int body, dg_layout *layout);
/* A body on wheels that is given no size has a stand-in to roll over onto, by its own mass. */
void dg_box_tune(dg_box *box, const dg_system *system, double mass, dg_vec center, dg_vec inertia);
void dg_box_reset(dg_box *box);
/* These are the component's callbacks of the same names. */
bool dg_box_probe(const dg_box *box, const dg_step *step, dg_ground_query *query);
void dg_box_prepare(dg_box *box, const dg_step *step, const dg_ground_query *ground);
void dg_box_describe(dg_box *box, const dg_step *step);
bool dg_box_review(dg_box *box, const dg_step *step);

#endif
