/* Up to eight places where a body touches the ground, rigidly and with dry friction. */
#ifndef DG_COMPONENTS_FEET_H
#define DG_COMPONENTS_FEET_H

#include "sdk/library.h"
#include "sdk/tread.h"

/* Ground is looked for this far while settling, in metres. */
#define DG_SETTLING_REACH 0.3

/* Four of them. */
typedef struct dg_foot_contacts {
    dg_mask found;
    dg_treads tread;
} dg_foot_contacts;

extern const dg_saved dg_foot_contacts_saved[];
extern const char *const dg_foot_row_names[];

#define DG_ROWS_OF(n) "contact " #n " normal", "contact " #n " along", "contact " #n " across"
#define DG_FOOT_ROW_NAMES                                                                     \
    DG_ROWS_OF(1), DG_ROWS_OF(2), DG_ROWS_OF(3), DG_ROWS_OF(4), DG_ROWS_OF(5), DG_ROWS_OF(6), \
        DG_ROWS_OF(7), DG_ROWS_OF(8)

typedef struct dg_feet {
    int body, scratch;
    const dg_element *element;

    double load; /* a step changes what follows, and nothing before it */
    bool touching;
    dg_foot_contacts contacts[DG_BOX_TOUCHES / DG_LANES];
} dg_feet;

/* Where one touches, in a step. Vectors are in the body's axes, from the body's centre. */
typedef struct dg_contact_point {
    const dg_touch *touch;
    bool is_loose; /* as dg_is_on_loose */
    double depth, friction;
    dg_vec point, ground_velocity;
    dg_axes axes; /* z is the normal */
} dg_contact_point;

static inline dg_contact_point *dg_feet_in(const dg_feet *feet, const dg_step *step)
{
    return (dg_contact_point *)(void *)(step->system->scratch + feet->scratch);
}

/* Whether a touch of the answer is on a body of the host's that forces move. */
static inline bool dg_is_on_loose(const dg_step *step, const dg_ground_query *ground, size_t index)
{
    return step->contact_rows && step->ground->answer && dg_is_loose(ground->bodies[index]);
}

/* The tangents stay put for as long as the normal does. */
static inline dg_axes dg_axes_around(dg_vec normal)
{
    const dg_vec aside = fabs(normal.y) < 0.8 ? (dg_vec){0, 1, 0} : (dg_vec){0, 0, 1};
    const dg_vec x = dg_normalized(dg_cross(aside, normal));
    return (dg_axes){x, dg_cross(normal, x), normal};
}

/* Asks with a box that is stretched over the step's travel, so that ground which it merely passes
 * over at speed costs nothing. `center` is in the world, and `travel` along `axes`. `swing` is how
 * far turning may move any of it. */
static inline void dg_aim_box(dg_ground_query *query, dg_vec center, const dg_axes *axes,
                              dg_vec size, dg_vec travel, double swing)
{
    const dg_vec stretch = {fabs(travel.x), fabs(travel.y), fabs(travel.z)};
    query->probe = DG_BOX_PROBE;
    dg_store(query->travel, travel);
    dg_aim_probe(query, center, axes, dg_scale(dg_add(size, stretch), 0.5));
    /* A blow at one corner throws another in a new direction, at up to twice the speed. */
    query->reach = 0.02 + swing + dg_min(2 * (stretch.x + stretch.y + stretch.z), 0.06);
}

/* Brings a touch of a stretched box back onto the real one. All is in its axes, from its centre. */
static inline dg_vec dg_onto_box(dg_vec half, dg_vec ground, double depth, dg_vec normal)
{
    const dg_vec at = dg_add_scaled(ground, -depth, normal);
    return (dg_vec){dg_clamp(at.x, -half.x, half.x), dg_clamp(at.y, -half.y, half.y),
                    dg_clamp(at.z, -half.z, half.z)};
}

void dg_feet_declare(dg_feet *feet, int body, dg_layout *layout);
void dg_feet_reset(dg_feet *feet);
/* Says which have been filled in for this step, as bits. */
void dg_feet_touch(dg_feet *feet, unsigned found);
/* Then, for those: dg_stand_on. */
void dg_feet_stand(const dg_feet *feet, const dg_step *step, unsigned found);
/* These are a component's callbacks of the same names. */
void dg_feet_describe(const dg_feet *feet, const dg_step *step);
bool dg_feet_review(dg_feet *feet, const dg_step *step);
void dg_feet_describe_settling(const dg_feet *feet, const dg_step *step);
void dg_feet_review_settling(dg_feet *feet, const dg_step *step);

#endif
