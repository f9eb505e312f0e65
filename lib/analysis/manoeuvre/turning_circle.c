/* Circles at full lock and walking pace, each way. */
#include "analysis/manoeuvre/procedure.h"

#define PACE (4 * KMH)
#define SETTLING_TURN DG_PI /* before any is measured */
#define MEASURED_TURN (DG_PI / 2)
#define MOST_TURN (16 * DG_PI)
#define SWINGING (0.1 * DEGREE) /* of the hitches, over the measured turn */
#define TIME_LIMIT 300.0        /* for each of those turns, s */

typedef struct circles {
    double wheel, kerb, wall, inner; /* diameters */
} circles;

static bool turn_to(robot *self, double yaw)
{
    const motion *now = &self->site->now;
    const double deadline = now->time + TIME_LIMIT;
    do
        dg_robot_hold_speed(self, PACE);
    while (dg_robot_step(self) && !self->site->instability && fabs(now->yaw) < yaw &&
           now->time < deadline);
    return fabs(now->yaw) >= yaw && !self->site->instability;
}

/* The point that stays put in the turn from one pose to another: on the bisector of the chord. */
static dg_vec center_between(const motion *from, const motion *to)
{
    const double reach = 0.5 / tan((to->yaw - from->yaw) / 2);
    return (dg_vec){(from->x + to->x) / 2 - reach * (to->y - from->y),
                    (from->y + to->y) / 2 + reach * (to->x - from->x), 0};
}

static dg_vec seen_from(dg_vec center, dg_vec point)
{
    return (dg_vec){point.x - center.x, point.y - center.y, 0};
}

/* From the origin to an outline; 0 if it is inside. */
static double distance_to(const dg_vec corners[4])
{
    double least = INFINITY;
    int turns = 0;
    for (int i = 0; i < 4; i++) {
        const dg_vec start = corners[i], edge = dg_sub(corners[(i + 1) % 4], start);
        const double share = dg_clamp(-dg_dot(start, edge) / (dg_dot(edge, edge) + 1e-12), 0, 1);
        least = dg_min(least, dg_length(dg_add_scaled(start, share, edge)));
        turns += (dg_cross(start, edge).z > 0) - (dg_cross(start, edge).z < 0);
    }
    return turns == 4 || turns == -4 ? 0 : least;
}

static circles measure_about(const test_site *site, dg_vec center)
{
    circles found = {.inner = INFINITY};
    dg_vec corners[4];
    for (size_t i = 0; dg_outline(&site->car, site->vehicle, i, corners); i++) {
        double furthest = 0;
        for (int k = 0; k < 4; k++) {
            corners[k] = seen_from(center, corners[k]);
            furthest = dg_max(furthest, 2 * dg_length(corners[k]));
        }
        if (i < site->car.wheels.count) {
            found.wheel = dg_max(found.wheel, dg_length(dg_add(corners[0], corners[1])));
            found.kerb = dg_max(found.kerb, furthest);
        }
        found.wall = dg_max(found.wall, furthest);
        found.inner = dg_min(found.inner, 2 * distance_to(corners));
    }
    return found;
}

static double articulation(const test_site *site)
{
    double sum = 0;
    DG_EACH (const hitch_part, hitch, site->car.hitches)
        sum += fabs(site_read(site, hitch->angle));
    return sum;
}

/* A long trailer takes several turns to find its track, or to fold. */
static bool drive_circle(test_site *site, int way, circles *found)
{
    robot self = dg_robot_start(site, &(run_start){.traced = true});
    self.steering = way;
    if (!turn_to(&self, SETTLING_TURN))
        return false;
    while (fabs(site->now.yaw) < MOST_TURN) {
        const motion from = site->now;
        const double bent = articulation(site);
        if (!turn_to(&self, fabs(from.yaw) + MEASURED_TURN))
            return false;
        *found = measure_about(site, center_between(&from, &site->now));
        if (fabs(articulation(site) - bent) < SWINGING)
            return true;
    }
    return false;
}

static void explain_failure(test_site *site, sheet *page)
{
    const motion end = site->now;
    if (site->instability || fabs(end.yaw) >= MOST_TURN)
        SHEET_REFUSE(page,
                     "at full lock it %s, so it has no steady circle; set a smaller steering angle",
                     site->instability ? site->instability : "keeps swinging its trailer");
    else if (end.distance > 1 || dg_reachable_speed(site, page) > 0)
        SHEET_REFUSE(page,
                     "at full lock it turns by only %.0f deg in %.0f m; see that "
                     "steering_input reaches the wheels' steering_angle",
                     fabs(end.yaw) / DEGREE, end.distance);
}

void dg_test_turning_circle(test_site *site, sheet *page)
{
    circles left, right;
    if (!drive_circle(site, 1, &left) || !drive_circle(site, -1, &right)) {
        explain_failure(site, page);
        return;
    }
    const circles *wider = left.wheel > right.wheel ? &left : &right;
    const bool boxed = site->car.chassis->has_box;
    dg_sheet_add(page, "diameter", "Outer wheel's diameter", AS_LENGTH, wider->wheel);
    dg_sheet_add(page, "kerb_to_kerb", "Kerb to kerb", AS_LENGTH, wider->kerb);
    dg_sheet_add(page, "wall_to_wall", "Wall to wall", AS_LENGTH, boxed ? wider->wall : NAN);
    dg_sheet_add(page, "inner_diameter", "Clear inner diameter", AS_LENGTH, wider->inner);
    if (fabs(left.wheel - right.wheel) > 0.01 * wider->wheel)
        SHEET_NOTE(page, "That is to the %s; the other way, the outer wheel's is %.2f m.",
                   wider == &left ? "left" : "right", dg_min(left.wheel, right.wheel));
    if (!boxed)
        SHEET_NOTE(page, "For wall to wall, give %s a size.", site->car.chassis->info->path);
}
