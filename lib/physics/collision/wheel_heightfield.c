/* Wheels on a heightfield. The ground is cut along a wheel's heading, under its lowest point. In
 * that section it touches where the distance from the hub to the ground has a minimum. */
#include "physics/collision/heightfield.h"

/* The sine of the lean beyond which a wheel lies on its side, and has no heading to speak of. */
#define FALLEN 0.8

/* ---- By heights alone ------------------------------------------------------------------------ */

/* The distance is scanned for its two lowest minima, and each is narrowed down until the ground
 * around it is straight, or it proves to be an edge. */

#define MAX_HALF_SCAN 24
/* Three samples are in line if their second difference is less, in metres. */
#define STRAIGHT 2e-4
/* An edge is found to within this, in metres. */
#define FINEST 1e-6

typedef struct section {
    dg_sampler sampler;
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
    const double z = dg_sample_height(&s->sampler, s->base.x + along * s->heading.x,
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
    const dg_vec level = dg_add_scaled(DG_UP, -dg_sample_slope(&s->sampler, point, left), left);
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
    const int half = (int)dg_min(span / s->sampler.field->detail, MAX_HALF_SCAN - 1) + 1;
    DG_ASSERT(half >= 1 && half <= MAX_HALF_SCAN);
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

void dg_collide_wheel_heightfield(const dg_heightfield *field, dg_ground_query *query)
{
    if (dg_collide_cliffs(field, query))
        return;
    const dg_vec axle = dg_load(query->axes[1]);
    section s = {.sampler = {field, 0}, .radius = query->extent[0]};
    const bool standing = fabs(axle.z) < FALLEN;
    if (standing) {
        s.upright = dg_hypot(axle.x, axle.y);
        s.heading = dg_scale(dg_cross(axle, DG_UP), 1 / s.upright);
        s.base = dg_add_scaled(dg_load(query->center), -s.radius, dg_cross(s.heading, axle));
    }
    if (!standing || !roll(&s, query)) {
        dg_vec point = dg_probe_extreme(query, DG_UP);
        point.z = dg_sample_height(&s.sampler, point.x, point.y);
        dg_add_touch(query, point, dg_sample_normal(&s.sampler, point), 0);
    }
    dg_sampler_finish(&s.sampler, query);
}

/* ---- By tangents, four wheels at a time ------------------------------------------------------ */

/* With the ground at up(a), half the squared distance has the derivative g = a + up up'. Its root
 * is found by one step along the tangent, and then by secants. There is no other while
 * g' = 1 + up'^2 + up up'' stays positive: where no hollow is as tight as the wheel. */

#define MAX_SECANTS 5
/* After a step this short the next would be some micrometres, in metres. */
#define LAST_STEP 1e-3
/* The least g' that is trusted. */
#define LEAST_CONVEXITY 0.2

typedef struct sections {
    dg_vec4 base, heading;
    dg_quad radius, upright;
} sections;

typedef struct estimate {
    dg_quad along;
    dg_discs at;
    dg_tangents ground;
    dg_quad slope;       /* along the heading */
    dg_quad up, rise, g; /* rise is up' */
} estimate;

DG_INLINE void evaluate(const dg_heightfield *field, const sections *s, bool bounded, estimate *e)
{
    field->tangents(field->user, &e->at, bounded, &e->ground);
    e->slope = e->ground.slope_x * s->heading.x + e->ground.slope_y * s->heading.y;
    e->up = (e->ground.z - s->base.z) * s->upright - s->radius;
    e->rise = e->slope * s->upright;
    e->g = e->along + e->up * e->rise;
}

/* From the first estimate. Returns the step that remains. A lane that has converged stays put,
 * whatever the others need. */
DG_INLINE dg_quad find_root(const dg_heightfield *field, const sections *s, dg_mask wanted,
                            estimate *e)
{
    dg_quad convexity = 1 + e->rise * e->rise, step = -e->g / convexity;
    dg_mask is_far = wanted;
    for (int i = 0; i < MAX_SECANTS && dg_bits(is_far); i++) {
        const dg_quad before = e->g, move = dg_keep(is_far, step);
        e->along += move;
        e->at.x = s->base.x + e->along * s->heading.x;
        e->at.y = s->base.y + e->along * s->heading.y;
        evaluate(field, s, false, e);
        convexity = dg_pick(dg_abs4(move) > FINEST, (e->g - before) / move, convexity);
        step = -e->g / dg_at_least(convexity, LEAST_CONVEXITY);
        is_far &= dg_abs4(step) > LAST_STEP;
    }
    return step;
}

/* Along the heading the normal points at the hub, which holds on a crest between two faces too. */
DG_INLINE void touch_at(const sections *s, const estimate *e, dg_quad step, dg_wheel_touches *out)
{
    const dg_tangents *t = &e->ground;
    const dg_quad tilt = (e->along + step) / ((e->up + e->rise * step) * s->upright) + e->slope;
    const dg_vec4 normal = {tilt * s->heading.x - t->slope_x + 0,
                            tilt * s->heading.y - t->slope_y + 0, dg_splat(1)};
    out->normal = dg_scale4(normal, 1 / dg_sqrt4(dg_dot4(normal, normal)));
    out->point = (dg_vec4){e->at.x + step * s->heading.x, e->at.y + step * s->heading.y,
                           t->z + step * e->slope};
}

static DG_WIDE unsigned collide_smooth(const dg_heightfield *field, const dg_wheel_probes *wheels,
                                       dg_wheel_touches *touches)
{
    const dg_vec4 axle = wheels->axle, hub = wheels->center;
    const dg_quad radius = wheels->radius, upright = dg_sqrt4(axle.x * axle.x + axle.y * axle.y);
    const dg_quad per_upright = 1 / upright, lean = radius * axle.z;
    const dg_vec4 heading = {axle.y * per_upright, -axle.x * per_upright, {0}};
    const sections s = {
        {hub.x - lean * heading.y, hub.y + lean * heading.x, hub.z - radius * upright},
        heading,
        radius,
        upright};
    const dg_quad span = radius + dg_min4(wheels->reach, radius);
    estimate e;
    e.along = dg_splat(0);
    e.at = (dg_discs){s.base.x, s.base.y, span};
    evaluate(field, &s, true, &e);

    /* Beyond a crease, the ground stands at most depth * crease^2 above the plane of the touch. */
    const dg_quad depth = span * dg_abs4(e.rise) - e.up, crease = e.ground.crease;
    const dg_mask is_smooth = (dg_abs4(axle.z) < FALLEN) & (e.up < 0) &
                              (depth * e.ground.curvature < 1 - LEAST_CONVEXITY) &
                              (depth * crease * crease < 2 * DG_LEAST_LEDGE);
    const dg_quad step = find_root(field, &s, is_smooth, &e);
    touch_at(&s, &e, step, touches);
    return dg_bits(is_smooth & (e.up < 0) & (dg_abs4(step) <= LAST_STEP) &
                   (dg_abs4(e.along) < span) & (touches->normal.z > 0));
}

unsigned dg_collide_wheels_heightfield(const dg_heightfield *field, const dg_wheel_probes *wheels,
                                       dg_wheel_touches *touches)
{
    DG_ASSERT(field->tangents);
    return collide_smooth(field, wheels, touches);
}
