/* Ground that is a function z(x, y). It need not be smooth, or even continuous. */
#ifndef DG_PHYSICS_COLLISION_HEIGHTFIELD_H
#define DG_PHYSICS_COLLISION_HEIGHTFIELD_H

#include "base/errors.h"
#include "physics/collision/convex_ground.h"

typedef struct dg_discs {
    dg_quad x, y, radius;
} dg_discs;

/* The surface at the centres of four discs. Within each, in any direction, its slope changes by at
 * most crease + curvature * distance. Those two are infinite or NaN where no bound is known. */
typedef struct dg_tangents {
    dg_quad z, slope_x, slope_y;
    dg_quad curvature, crease;
} dg_tangents;

/* Unless `bounded`, the radii are not read, and the bounds need not be written. */
typedef void dg_tangents_fn(const void *user, const dg_discs *discs, bool bounded,
                            dg_tangents *out);

/* A plane over a rectangle of the map, given at its centre. */
typedef struct dg_ceiling {
    dg_vec center;
    double slope[2], half[2];
} dg_ceiling;

typedef struct dg_heightfield dg_heightfield;
typedef bool dg_cliff_fn(const dg_heightfield *field, const dg_ground_query *query);

struct dg_heightfield {
    dg_height_fn *at; /* NaN if it fails */
    void *user;
    double detail; /* samples this far apart miss no bump and no hollow */
    double top;    /* nothing is higher; may be infinite */

    double origin[2], cell[2]; /* of a lattice on which its creases lie, or 0 */
    bool is_continuous;

    /* The rest may be NULL. */
    dg_cliff_fn *has_cliff;   /* near a probe */
    dg_tangents_fn *tangents; /* which spare most sampling */
    /* True only if it surely is. */
    bool (*is_below)(const void *user, const dg_ceiling *ceiling);
    /* Reports why a height was not finite. */
    void (*explain)(const void *user, dg_errors *errors);
};

void dg_collide_wheel_heightfield(const dg_heightfield *field, dg_ground_query *query);
void dg_collide_box_heightfield(const dg_heightfield *field, dg_ground_query *query);
void dg_collide_convex_heightfield(const dg_heightfield *field, dg_ground_query *query);
/* By its tangents. Returns the lanes, as bits, in which it is smooth enough to touch only once. */
unsigned dg_collide_wheels_heightfield(const dg_heightfield *field, const dg_wheel_probes *wheels,
                                       dg_wheel_touches *touches);

/* By the second difference of three samples: the slope changes by a half, and by 3 cm at least. */
static inline bool dg_is_cliff(double second_difference, double spacing)
{
    return fabs(second_difference) > dg_max(spacing / 2, 0.03);
}

/* A `has_cliff` for any heightfield. */
dg_cliff_fn dg_sample_for_cliff;
/* Answers the query if there is a cliff near it, unless its centre is under the ground. */
bool dg_collide_cliffs(const dg_heightfield *field, dg_ground_query *query);

/* Takes the samples of one query. */
typedef struct dg_sampler {
    const dg_heightfield *field;
    double faults; /* 0, or NaN once a sample has not been finite */
} dg_sampler;

static inline double dg_sample_height(dg_sampler *sampler, double x, double y)
{
    const double z = sampler->field->at(sampler->field->user, x, y);
    sampler->faults += z * 0;
    return z;
}

/* At a point of the surface, along a level unit vector. */
double dg_sample_slope(dg_sampler *sampler, dg_vec point, dg_vec direction);
dg_vec dg_sample_normal(dg_sampler *sampler, dg_vec point);
/* If a sample failed, spoils the answer so that it is refused. */
void dg_sampler_finish(const dg_sampler *sampler, dg_ground_query *query);

#endif
