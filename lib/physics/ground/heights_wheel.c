/* A wheel on heights. The ground is cut along the wheel's heading, under its lowest point. In that
 * section, the distance from the hub to the ground is scanned for its two lowest minima, and each
 * is narrowed down until the ground around it is straight, or it proves to be an edge. */
#include "physics/ground/heights.h"

#define MAX_HALF_SCAN 24
/* Three samples are in line if their second difference is less, in metres. */
#define STRAIGHT 2e-4
/* An edge is found to within this, in metres. */
#define FINEST 1e-6

typedef struct section {
    dg_survey survey;
    dg_vec base, heading; /* the wheel's lowest point; a level unit vector */
    double radius;
    double upright; /* the cosine of its lean */
} section;

/* From the hub: `along` the heading, and `up` in the wheel's plane. */
typedef struct sample {
    double along, up;
    double z;
    double squared; /* of the distance to the column of ground there, whose side may be closest */
} sample;

static sample sample_at(section *s, double along)
{
    const double z = dg_survey_at(&s->survey, s->base.x + along * s->heading.x,
                                  s->base.y + along * s->heading.y);
    const double up = (z - s->base.z) * s->upright - s->radius, below = dg_min(up, 0);
    return (sample){along, up, z, along * along + below * below};
}

/* `run` and `rise` give the direction of the ground in the section. */
static void add_touch(section *s, sample at, double run, double rise, dg_ground_query *query)
{
    const dg_vec left = dg_cross(DG_UP, s->heading);
    dg_vec point = dg_add_scaled(s->base, at.along, s->heading);
    point.z = at.z;
    const dg_vec level = dg_add_scaled(DG_UP, -dg_survey_slope(&s->survey, point, left), left);
    const dg_vec normal = dg_add_scaled(dg_scale(level, run), -rise / s->upright, s->heading);
    point.z -= dg_max(at.up, 0) / s->upright;
    dg_add_touch(query, point, dg_normalized(normal), 0);
}

/* If three samples are in line and the hub is over them, adds the touch at its foot. */
static bool add_foot(section *s, const sample *around, dg_ground_query *query)
{
    const sample middle = around[1];
    const double spacing = around[2].along - middle.along;
    const double bend = around[0].up - 2 * middle.up + around[2].up;
    if (!(fabs(bend) < STRAIGHT))
        return false;
    const double slope = (around[2].up - around[0].up) / (2 * spacing);
    const double shift = -(middle.along + middle.up * slope) / (1 + slope * slope);
    if (fabs(shift) > spacing)
        return false;
    add_touch(s, sample_at(s, middle.along + shift), 1, slope + bend * shift / (spacing * spacing),
              query);
    return true;
}

/* `around` is three evenly spaced samples, of which the middle one is the closest. */
static void narrow_down(section *s, const sample *around, dg_ground_query *query)
{
    sample three[] = {around[0], around[1], around[2]};
    while (!add_foot(s, three, query)) {
        const double half = (three[2].along - three[1].along) / 2;
        if (!(half > FINEST)) {
            add_touch(s, three[1], -dg_min(three[1].up, 0), three[1].along, query);
            return;
        }
        const sample five[] = {three[0], sample_at(s, three[1].along - half), three[1],
                               sample_at(s, three[1].along + half), three[2]};
        int closest = five[1].squared < five[2].squared ? 1 : 2;
        closest = five[3].squared < five[closest].squared ? 3 : closest;
        memcpy(three, five + closest - 1, sizeof three);
    }
}

/* Stores the two lowest minima among the samples from 1 to `last`; 0 where there is none. */
static void find_minima(const sample *scan, int last, int minima[2])
{
    minima[0] = minima[1] = 0;
    for (int i = 1; i <= last; i++) {
        const double squared = scan[i].squared;
        if ((i > 1 && squared >= scan[i - 1].squared) ||
            (i < last && squared > scan[i + 1].squared))
            continue;
        if (!minima[0] || squared < scan[minima[0]].squared) {
            minima[1] = minima[0];
            minima[0] = i;
        } else if (!minima[1] || squared < scan[minima[1]].squared) {
            minima[1] = i;
        }
    }
}

/* False if the hub is under the ground. */
static bool roll(section *s, dg_ground_query *query)
{
    const double span = s->radius + dg_min(query->reach, s->radius);
    const int half = (int)dg_min(span / s->survey.heights->detail, MAX_HALF_SCAN - 1) + 1;
    const int middle = half + 1, last = 2 * half + 1;
    const double spacing = span / half;
    sample scan[2 * MAX_HALF_SCAN + 3]; /* the first and the last are taken only if needed */
    scan[middle] = sample_at(s, 0);
    if (!(scan[middle].up < 0))
        return false;
    for (int i = 1; i <= half; i++) {
        scan[middle - i] = sample_at(s, -i * spacing);
        scan[middle + i] = sample_at(s, i * spacing);
    }
    int minima[2];
    find_minima(scan, last, minima);
    for (int k = 0; k < 2 && minima[k]; k++) {
        const int i = minima[k], beyond = i == 1 ? 0 : last + 1;
        if (i == 1 || i == last)
            scan[beyond] = sample_at(s, (beyond - middle) * spacing);
        narrow_down(s, scan + i - 1, query);
    }
    if (query->count == 2 &&
        dg_height_above(query->touches, dg_load(query->touches[1].point)) < DG_LEAST_LEDGE)
        query->count = 1;
    return true;
}

void dg_heights_meet_wheel(const dg_ground_shape *shape, dg_ground_query *query)
{
    if (dg_meet_cliffs((const dg_heights *)shape, query))
        return;
    const dg_vec axle = dg_load(query->axes[1]);
    section s = {.survey = {(const dg_heights *)shape, 0}, .radius = query->extent[0]};
    const bool standing = fabs(axle.z) < DG_FALLEN;
    if (standing) {
        s.upright = dg_hypot(axle.x, axle.y);
        s.heading = dg_scale(dg_cross(axle, DG_UP), 1 / s.upright);
        s.base = dg_add_scaled(dg_load(query->center), -s.radius, dg_cross(s.heading, axle));
    }
    if (!standing || !roll(&s, query)) {
        dg_vec point = dg_probe_extreme(query, DG_UP);
        point.z = dg_survey_at(&s.survey, point.x, point.y);
        dg_add_touch(query, point, dg_survey_normal(&s.survey, point), 0);
    }
    dg_survey_end(&s.survey, query);
}
