#include "analysis/manoeuvre/turn.h"

/* The steering follows the curvature's relative error, in proportion to the input that it already
 * takes. That needs no knowledge of the steering's ratio, or of how the vehicle steers at all. */
#define STEERING_GAIN 0.4
#define STEERING_TRIM 1.5 /* each second */
#define LEAST_SCALE 0.02
#define GENTLE 0.4 /* a change of speed that does not kick the gearbox down, m/s^2 */

#define STEADY_TIME 3.0 /* s, as ISO 4138 asks */
#define MEAN_TIME 1.0   /* the end of that */
#define TIME_LIMIT 40.0 /* s */
#define CURVATURE_TOLERANCE 0.005
#define SPEED_TOLERANCE 0.02
#define ACCELERATION_TOLERANCE 0.01 /* m/s^2; more shifts load, which shows as understeer */

#define WIDE 0.1           /* the share of the curvature that is missing */
#define PATIENCE 8.0       /* s */
#define SPUN (20 * DEGREE) /* of sideslip, beyond that of rolling round the curve */
#define SPINNING_WHEEL 0.3 /* slip ratio */

static double missing_share(const turn *bend)
{
    const motion *now = &bend->self->site->now;
    return dg_clamp(1 - now->yaw_rate / (dg_max(now->speed, 0.1) * bend->curvature), -1, 1);
}

static void steer(turn *bend)
{
    const double scale = dg_max(dg_max(fabs(bend->trim), bend->first_trim), LEAST_SCALE);
    const double error = copysign(scale, bend->curvature) * missing_share(bend);
    bend->trim = dg_clamp(bend->trim + STEERING_TRIM * error * bend->self->site->h, -1, 1);
    bend->self->steering = dg_clamp(bend->trim + STEERING_GAIN * error, -1, 1);
}

const char *dg_turn_step(turn *bend, double speed)
{
    robot *self = bend->self;
    const test_site *site = self->site;
    const motion *now = &site->now;
    DG_ASSERT(bend->curvature != 0);
    steer(bend);
    bend->pace = bend->pace > 0 ? dg_min(bend->pace + GENTLE * site->h, speed) : speed;
    dg_robot_choose_gear(self, speed);
    dg_robot_hold_speed(self, bend->pace);
    if (!dg_robot_step(self))
        return TURN_UNSETTLED;

    const bool slow = self->throttle == 1 && now->speed < (1 - SPEED_TOLERANCE) * speed;
    const bool losing = slow && (now->speed - site->before.speed) / site->h < 0.02;
    bend->slow_time = losing ? bend->slow_time + site->h : 0;
    bend->wide_time = missing_share(bend) > WIDE ? bend->wide_time + site->h : 0;
    if (dg_site_side_load(site, bend->curvature > 0 ? 1 : -1) <= 0 || fabs(now->roll) > 0.5)
        return TURN_LIFTS;
    if (fabs(now->sideslip) > SPUN + fabs(bend->curvature * site->car.rear_axle))
        return TURN_SPINS;
    if (site->instability)
        return TURN_UNSTABLE;
    if (bend->wide_time > PATIENCE)
        return "runs wide";
    if (bend->slow_time > PATIENCE / 2)
        return dg_site_wheelspin(site) > SPINNING_WHEEL ? "spins a driven wheel" : TURN_LACKS_POWER;
    return NULL;
}

static bool is_steady(const turn *bend, double speed)
{
    const test_site *site = bend->self->site;
    return fabs(missing_share(bend)) < CURVATURE_TOLERANCE &&
           fabs(site->now.speed - speed) < SPEED_TOLERANCE * speed &&
           fabs(site->now.speed - site->before.speed) < ACCELERATION_TOLERANCE * site->h;
}

/* Folds the present into a mean of `count` samples. */
static void average(const turn *bend, turn_point *mean, int count)
{
    const motion *now = &bend->self->site->now;
    const double way = copysign(1, bend->curvature), share = 1.0 / count;
    mean->speed = dg_lerp(mean->speed, now->speed, share);
    mean->yaw_rate = dg_lerp(mean->yaw_rate, way * now->yaw_rate, share);
    mean->ay = mean->speed * mean->yaw_rate;
    mean->steer_angle = dg_lerp(mean->steer_angle, way * now->steer_angle, share);
    mean->steering_input = dg_lerp(mean->steering_input, way * bend->self->steering, share);
    mean->roll = dg_lerp(mean->roll, way * now->roll, share);
    mean->sideslip = dg_lerp(mean->sideslip, way * now->sideslip, share);
}

const char *dg_turn_settle(turn *bend, double speed, turn_point *point)
{
    const test_site *site = bend->self->site;
    const double deadline = site->now.time + TIME_LIMIT;
    int count = 0;
    *point = (turn_point){0};
    for (double steady_for = 0; steady_for < STEADY_TIME;) {
        const char *lost = dg_turn_step(bend, speed);
        if (lost)
            return lost;
        if (site->now.time > deadline)
            return bend->self->throttle == 1 ? TURN_LACKS_POWER : TURN_UNSETTLED;
        steady_for = is_steady(bend, speed) ? steady_for + site->h : 0;
        count = steady_for > STEADY_TIME - MEAN_TIME ? count + 1 : 0;
        if (count)
            average(bend, point, count);
    }
    if (bend->first_trim == 0)
        bend->first_trim = fabs(bend->trim);
    return NULL;
}
