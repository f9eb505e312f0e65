/* A shape that is a function z(x, y). It need not be smooth, or even continuous. */
#ifndef DG_PHYSICS_GROUND_HEIGHTS_H
#define DG_PHYSICS_GROUND_HEIGHTS_H

#include "physics/ground/shape.h"

/* The sine of the lean beyond which a wheel lies on its side, and has no heading to speak of. */
#define DG_FALLEN 0.8

typedef struct dg_heights dg_heights;
typedef double dg_heights_fn(const dg_heights *heights, double x, double y);

typedef struct dg_survey dg_survey;
typedef bool dg_cliff_fn(dg_survey *survey, const dg_ground_query *query);

struct dg_heights {
    dg_ground_shape shape;
    dg_heights_fn *at; /* NaN if it fails */
    double detail;     /* samples this far apart miss no bump and no hollow */
    double top;        /* nothing is higher; may be infinite */

    dg_cliff_fn *has_cliff;    /* near a probe; NULL if it never has */
    double origin[2], cell[2]; /* of a lattice on which its creases lie, if they lie on any */
    bool is_continuous;
};

dg_heights dg_heights_of(const char *kind, dg_heights_fn *at, double detail, double top);

/* The samples of one query. */
struct dg_survey {
    const dg_heights *heights;
    double faults; /* 0, or NaN once a sample has not been finite */
};

static inline double dg_survey_at(dg_survey *survey, double x, double y)
{
    const double z = survey->heights->at(survey->heights, x, y);
    survey->faults += z * 0;
    return z;
}

/* At a point of the surface, along a level unit vector. */
double dg_survey_slope(dg_survey *survey, dg_vec point, dg_vec direction);
dg_vec dg_survey_normal(dg_survey *survey, dg_vec point);
/* If a sample failed, spoils the answer so that it is refused. */
void dg_survey_end(const dg_survey *survey, dg_ground_query *query);

/* By the second difference of three samples: the slope changes by a half, and by 3 cm at least. */
static inline bool dg_is_cliff(double second_difference, double spacing)
{
    return fabs(second_difference) > dg_max(spacing / 2, 0.03);
}

dg_cliff_fn dg_scout_cliffs;
/* Answers the query if there is a cliff near it, unless its centre is under the ground. */
bool dg_meet_cliffs(const dg_heights *heights, dg_ground_query *query);

dg_meet_fn dg_heights_meet_wheel, dg_heights_meet_box;

#endif
