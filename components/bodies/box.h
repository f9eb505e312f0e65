/* A box on a body, which touches the ground rigidly and with dry friction. */
#ifndef DG_COMPONENTS_BOX_H
#define DG_COMPONENTS_BOX_H

#include "sdk/library.h"
#include "sdk/tread.h"

/* Those of four octants. */
typedef struct dg_box_contacts {
    dg_mask found;
    dg_treads tread;
} dg_box_contacts;

extern const dg_saved dg_box_contacts_saved[];

typedef struct dg_box {
    dg_vec given_size, given_center; /* in the body's frame; the size may be NaN */
    double friction;

    dg_vec size, center; /* those, or a stand-in's; the size is NaN if there is neither */
    int carrier;         /* of a stand-in: the body that has the wheels; else DG_NO_BODY */
    int body, scratch;
    const dg_element *element;

    double load; /* a step changes what follows, and nothing before it */
    bool touching;
    dg_box_contacts contacts[DG_BOX_TOUCHES / DG_LANES];
} dg_box;

void dg_box_declare(dg_box *box, int body, dg_layout *layout);
/* A body on wheels that is given no size has a stand-in to roll over onto, by its own mass. */
void dg_box_tune(dg_box *box, const dg_system *system, double mass, dg_vec center, dg_vec inertia);
void dg_box_reset(dg_box *box);
/* These are the component's callbacks of the same names. */
bool dg_box_probe(const dg_box *box, const dg_step *step, dg_ground_query *query);
void dg_box_prepare(dg_box *box, const dg_step *step, const dg_ground_query *ground);
void dg_box_describe(const dg_box *box, const dg_step *step);
bool dg_box_review(dg_box *box, const dg_step *step);
/* And those for settling, which prepares in the same way. */
bool dg_box_probe_settling(const dg_box *box, const dg_step *step, dg_ground_query *query);
void dg_box_describe_settling(const dg_box *box, const dg_step *step);
void dg_box_review_settling(dg_box *box, const dg_step *step);

#endif
