#include "physics/ground/heights.h"

/* Slopes are taken over this distance each way, in metres. */
#define STENCIL 1e-3
/* Two slopes that differ by more have an edge between them. */
#define EDGE 0.1

/* At an edge it takes the gentler side, so that a cliff beside a point does not tilt it. */
double dg_survey_slope(dg_survey *survey, dg_vec point, dg_vec direction)
{
    const double dx = STENCIL * direction.x, dy = STENCIL * direction.y;
    const double ahead = (dg_survey_at(survey, point.x + dx, point.y + dy) - point.z) / STENCIL;
    const double behind = (point.z - dg_survey_at(survey, point.x - dx, point.y - dy)) / STENCIL;
    if (fabs(ahead - behind) < EDGE)
        return (ahead + behind) / 2;
    return ahead * behind <= 0 ? 0 : fabs(ahead) < fabs(behind) ? ahead : behind;
}

dg_vec dg_survey_normal(dg_survey *survey, dg_vec point)
{
    return dg_normalized((dg_vec){0 - dg_survey_slope(survey, point, (dg_vec){1, 0, 0}),
                                  0 - dg_survey_slope(survey, point, (dg_vec){0, 1, 0}), 1});
}

void dg_survey_end(const dg_survey *survey, dg_ground_query *query)
{
    if (survey->faults == 0)
        return;
    query->count = 0;
    dg_add_touch(query, DG_ZERO, DG_UP, NAN);
}

static void meet_plumb(const dg_ground_shape *shape, dg_ground_query *query)
{
    dg_survey survey = {(const dg_heights *)shape, 0};
    dg_vec point = dg_load(query->center);
    point.z = dg_survey_at(&survey, point.x, point.y);
    if (point.z <= query->center[2])
        dg_add_touch(query, point, dg_survey_normal(&survey, point), 0);
    dg_survey_end(&survey, query);
}

dg_heights dg_heights_of(const char *kind, dg_heights_fn *at, double detail, double top)
{
    const dg_ground_shape shape = {.wheel = dg_heights_meet_wheel,
                                   .box = dg_heights_meet_box,
                                   .plumb = meet_plumb,
                                   .info.kind = kind};
    const double cell = dg_min(detail, 1);
    return (dg_heights){shape, at, detail, top, dg_scout_cliffs, .cell = {cell, cell}};
}
