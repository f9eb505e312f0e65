/* ISO 4138, at constant radius, each way: steady steps of lateral acceleration for the gradients,
 * then a slow rise in speed to the limit. */
#include "analysis/manoeuvre/fit.h"
#include "analysis/manoeuvre/procedure.h"
#include "analysis/manoeuvre/turn.h"

#define STANDARD_RADIUS 100.0 /* m */
#define SMALL_RADIUS 40.0     /* for a vehicle too slow to reach its limit on that */
#define LEVEL_STEP 0.5        /* m/s^2 */
#define LEVELS 9
#define FITTED_LEVELS 6 /* up to 3 m/s^2 */
#define RISE 0.1        /* of the lateral acceleration after the steps, m/s^3 */
#define ON_CIRCLE 0.05  /* the share by which the curvature may be off */
#define SMOOTHING 0.5   /* s */

typedef struct circle_run {
    turn_point points[LEVELS];
    int count;
    double limit;       /* of the lateral acceleration */
    const char *ending; /* how it lost the turn */
} circle_run;

static void rise_to_limit(turn *bend, circle_run *run)
{
    const test_site *site = bend->self->site;
    const motion *now = &site->now;
    const double radius = 1 / fabs(bend->curvature);
    double ay = run->limit;
    for (double level = ay; !run->ending; level += RISE * site->h) {
        run->ending = dg_turn_step(bend, sqrt(level * radius));
        ay = dg_lerp(ay, fabs(now->ay / cos(now->sideslip)), site->h / (site->h + SMOOTHING));
        if (fabs(now->yaw_rate / (now->speed * bend->curvature) - 1) < ON_CIRCLE)
            run->limit = dg_max(run->limit, ay);
        if (!run->ending && level > run->limit + GRAVITY / 2)
            run->ending = TURN_UNSETTLED;
    }
}

/* Near the limit a step may be too much, so the rise begins anew from the last one that held. */
static circle_run drive_circle(test_site *site, double curvature)
{
    const double radius = 1 / fabs(curvature);
    robot self =
        dg_robot_start(site, &(run_start){.speed = sqrt(LEVEL_STEP * radius), .traced = true});
    turn bend = {.self = &self, .curvature = curvature};
    circle_run run = {0};
    while (run.count < LEVELS && !run.ending) {
        const double speed = sqrt((run.count + 1) * LEVEL_STEP * radius);
        run.ending = dg_turn_settle(&bend, speed, &run.points[run.count]);
        if (!run.ending)
            run.limit = run.points[run.count++].ay;
    }
    if (run.count > 0 && run.ending) {
        turn_point last = run.points[run.count - 1];
        self = dg_robot_start(site, &(run_start){.speed = last.speed, .traced = true});
        bend = (turn){&self, curvature, .trim = copysign(run.points->steering_input, curvature)};
        run.ending = dg_turn_settle(&bend, last.speed, &last);
    }
    rise_to_limit(&bend, &run);
    return run;
}

/* The mean of the two ways. What little the curvature is off is taken out of the steer angle, by
 * the angle that a unit of curvature takes at the lowest speed. */
static turn_point mean_point(const circle_run runs[2], int level, double radius)
{
    turn_point mean = {0};
    for (int way = 0; way < 2; way++) {
        const turn_point *at = &runs[way].points[level], *first = runs[way].points;
        const double wheelbase = first->steer_angle * first->speed / first->yaw_rate;
        const double excess = at->yaw_rate / at->speed - 1 / radius;
        mean.speed += at->speed / 2;
        mean.ay += at->ay / 2;
        mean.steer_angle += (at->steer_angle - wheelbase * excess) / 2;
        mean.steering_input += at->steering_input / 2;
        mean.roll += at->roll / 2;
        mean.sideslip += at->sideslip / 2;
    }
    return mean;
}

typedef struct line {
    double at_zero, slope;
} line;

/* Of one member of the points, given by its offset, against the lateral acceleration a. With enough
 * points, a term in a^3 takes up the tyres' curvature, and the line is the tangent at a = 0. */
static line fit_line(const turn_point *points, int count, size_t member)
{
    DG_ASSERT(count >= 1 && count <= LEVELS);
    fit problem = {.terms = count > 3 ? 3 : 2};
    double terms[3];
    for (int i = 0; i < count; i++)
        dg_fit_add(&problem, (const double[]){1, points[i].ay, pow(points[i].ay, 3)},
                   *(const double *)((const char *)&points[i] + member));
    dg_fit_solve(&problem, terms);
    return (line){terms[0], terms[1]};
}

/* With steer = L / R + K a, the yaw gain peaks at sqrt(L / K), or is unbounded at sqrt(-L / K). */
static void add_gradients(sheet *page, const turn_point *points, int count, double radius)
{
    const int linear = count < FITTED_LEVELS ? count : FITTED_LEVELS;
    const size_t angle = offsetof(turn_point, steer_angle);
    const bool steered = points->steer_angle != 0;
    const line steer = steered ? fit_line(points, linear, angle) : (line){NAN, NAN};
    const double speed = sqrt(steer.at_zero * radius / fabs(steer.slope));
    const bool neutral = speed > 400 * KMH;
    dg_sheet_add(page, "understeer_gradient", "Understeer gradient", AS_GRADIENT, steer.slope);
    dg_sheet_add(page, "understeer_gradient_at_4", "The same at 4 m/s^2", AS_GRADIENT,
                 steered && count == LEVELS ? fit_line(points + LEVELS - 3, 3, angle).slope : NAN);
    dg_sheet_add(page, "roll_gradient", "Roll gradient", AS_GRADIENT,
                 fit_line(points, linear, offsetof(turn_point, roll)).slope);
    dg_sheet_add(page, "sideslip_gradient", "Sideslip gradient", AS_GRADIENT,
                 fit_line(points, linear, offsetof(turn_point, sideslip)).slope);
    dg_sheet_add(page, "characteristic_speed", "Characteristic speed", AS_SPEED,
                 steer.slope > 0 && !neutral ? speed : NAN);
    dg_sheet_add(page, "critical_speed", "Critical speed", AS_SPEED,
                 steer.slope < 0 && !neutral ? speed : NAN);
    if (!steered)
        SHEET_NOTE(page, "It turns with no steer angle, so it has no understeer gradient.");
}

static void add_row(sheet *page, const turn_point *at)
{
    dg_sheet_add_cell(page, "lateral_acceleration", "Lateral", AS_ACCELERATION, at->ay);
    dg_sheet_add_cell(page, "speed", "Speed", AS_SPEED, at->speed);
    dg_sheet_add_cell(page, "steering_input", "Input", AS_COEFFICIENT, at->steering_input);
    dg_sheet_add_cell(page, "steer_angle", "Steer angle", AS_SMALL_ANGLE, at->steer_angle);
    dg_sheet_add_cell(page, "roll", "Roll", AS_SMALL_ANGLE, at->roll);
    dg_sheet_add_cell(page, "sideslip", "Sideslip", AS_SMALL_ANGLE, at->sideslip);
}

void dg_test_steady_circle(test_site *site, sheet *page)
{
    const double reach = dg_reachable_speed(site, page);
    if (reach <= 0)
        return;
    const double usual = reach > 1.2 * STANDARD_SPEED ? STANDARD_RADIUS : SMALL_RADIUS;
    const double radius = site->radius > 0 ? site->radius : usual;
    const circle_run runs[2] = {drive_circle(site, 1 / radius), drive_circle(site, -1 / radius)};
    const circle_run *worse = &runs[runs[1].limit < runs[0].limit];
    const int count = runs[0].count < runs[1].count ? runs[0].count : runs[1].count;
    if (count < 2) {
        SHEET_REFUSE(page, "on a radius of %g m it %s at %g m/s^2; %s", radius, worse->ending,
                     (count + 1) * LEVEL_STEP,
                     dg_same(worse->ending, TURN_LACKS_POWER)
                         ? "give a smaller radius"
                         : "see that a positive steering_input turns it left, or give another "
                           "radius");
        return;
    }
    turn_point points[LEVELS];
    for (int level = 0; level < count; level++) {
        points[level] = mean_point(runs, level, radius);
        add_row(page, &points[level]);
    }
    dg_sheet_add(page, "radius", "Radius", AS_DISTANCE, radius);
    dg_sheet_add(page, "max_lateral_acceleration", "Most lateral acceleration", AS_ACCELERATION,
                 worse->limit);
    add_gradients(page, points, count, radius);
    SHEET_NOTE(page, "At the limit it %s.", worse->ending);
}
