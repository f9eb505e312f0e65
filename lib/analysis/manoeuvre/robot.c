#include "analysis/manoeuvre/robot.h"

#define USEFUL_SLIP 0.15 /* beyond which it eases the throttle */
#define FREE_SLIDING 0.5 /* that it allows besides, m/s */
#define SLIP_SPEED 0.5   /* the least that a wheel's slip_ratio divides by, m/s */
#define EASING_GAIN 1.0  /* for each unit of slip */
#define EASING_TRIM 4.0  /* the same, each second */

#define HEADING_TIME 1.5 /* in which it undoes an error, s */
#define YAW_DAMPING 0.5
#define GENTLE_SPEED 8.0 /* below which it steers no harder, lest a jointed frame weave, m/s */
#define FULL_LOCK 0.18   /* a guess at the curvature that full steering gives, 1/m */

#define BIN_RPM 100
#define LEAST_IDLE_RPM 600
#define CRUISING_RESERVE 1.25 /* of speed, before a gear runs out */
#define SPINNING 0.25         /* the slip ratio at which engine speed is no reason to change up */
#define PULL_TIME 0.6         /* that it gives the engine to respond in each gear, s */
#define ROLLING 3.0           /* above which a run begins with the clutch closed, m/s */
#define RIGID_LOCK 1e7        /* N m */

void dg_robot_hold_speed(robot *self, double speed)
{
    const test_site *site = self->site;
    DG_ASSERT(speed >= 0);
    const dg_pedals pedals = dg_control_speed(&self->speed, site->now.speed,
                                              (dg_speed_target){1, speed, speed}, site->h);
    self->throttle = pedals.throttle;
    self->brake = pedals.brake;
}

void dg_robot_accelerate(robot *self)
{
    const test_site *site = self->site;
    const double speed = fabs(site->now.speed);
    const double sliding = dg_site_wheelspin(site) * dg_max(speed, SLIP_SPEED);
    const double excess = (sliding - USEFUL_SLIP * speed - FREE_SLIDING) / dg_max(speed, ROLLING);
    self->easing = dg_clamp(self->easing + EASING_TRIM * dg_min(excess, 1) * site->h, 0, 0.95);
    self->throttle = dg_clamp(1 - self->easing - EASING_GAIN * dg_max(excess, 0), 0, 1);
}

void dg_robot_hold_heading(robot *self)
{
    const motion *now = &self->site->now;
    const double yaw_rate = -now->yaw / HEADING_TIME - YAW_DAMPING * now->yaw_rate;
    self->steering = dg_clamp(yaw_rate / dg_max(now->speed, GENTLE_SPEED) / FULL_LOCK, -1, 1);
}

void dg_robot_choose_gear(robot *self, double speed)
{
    const test_site *site = self->site;
    if (!site->car.by_hand) {
        self->gear = DG_ANY_GEAR;
        return;
    }
    const double *leaves_at = site->upshift_speeds;
    for (self->gear = 1;
         leaves_at[self->gear] > 0 && leaves_at[self->gear] < CRUISING_RESERVE * speed;)
        self->gear++;
}

static int bin_of(double rpm)
{
    return (int)dg_clamp(rpm / BIN_RPM, 0, TORQUE_BINS - 1);
}

/* The next gear pulls harder once T(n) < s T(s n), where s is the step between the ratios. Where
 * the engine has not been felt, the nearest faster speed stands in. */
static bool next_gear_pulls_harder(robot *self)
{
    const test_site *site = self->site;
    const dg_cockpit *cockpit = &site->car.cockpit;
    const double rpm = site_read(site, cockpit->engine.rpm);
    const double torque = site_read(site, cockpit->engine.torque);
    if (!cockpit->engine.rpm) /* a motor, which has run out when it stops gaining */
        return site->now.time > 1 && site->now.ax < 0.05 &&
               site_read(site, cockpit->motor_power) > 0;
    DG_ASSERT(self->gear >= 1 && (size_t)self->gear < site->car.gear_count);
    const double *ratios = dg_read_value(site->vehicle, cockpit->gearbox.gear_ratios).numbers;
    const double step = ratios[self->gear] / ratios[self->gear - 1];
    double *felt = self->torque_felt;
    int landing = bin_of(step * rpm);
    felt[bin_of(rpm)] = dg_max(felt[bin_of(rpm)], torque);
    while (landing < bin_of(rpm) && felt[landing] <= 0)
        landing++;
    return site_read(site, cockpit->engine.limiting) > 0 || torque < step * felt[landing];
}

static void race_through_gears(robot *self)
{
    test_site *site = self->site;
    const dg_cockpit *cockpit = &site->car.cockpit;
    if (site_read(site, cockpit->gearbox.shifting) > 0 || site->now.speed < 0.5) {
        self->pulling_time = 0;
        return;
    }
    self->pulling_time += site->h;
    if (self->gear < (int)site->car.gear_count && next_gear_pulls_harder(self) &&
        self->pulling_time > PULL_TIME && dg_site_wheelspin(site) < SPINNING)
        site->upshift_speeds[self->gear++] = site->now.speed;
}

/* To move off, it lets the clutch in as the engine rises past a speed that grows with the throttle,
 * so the engine cannot stall. Once the gearbox has caught up, it lets go of the pedal. */
static double clutch_engagement(const robot *self)
{
    const test_site *site = self->site;
    const dg_cockpit *cockpit = &site->car.cockpit;
    if (self->gear == 0 || site_read(site, cockpit->gearbox.shifting) > 0)
        return 0;
    if (!cockpit->engine.rpm || !cockpit->clutch_speed)
        return 1;
    const double rpm = site_read(site, cockpit->engine.rpm),
                 idle = site_read(site, cockpit->engine.idle_rpm);
    const double driven = site_read(site, cockpit->clutch_speed) / DG_RPM;
    if (driven > idle && (site_read(site, cockpit->gearbox.gear) > 1 || driven > 0.95 * rpm))
        return 1;
    const double span = dg_max(idle, LEAST_IDLE_RPM), bite = idle + 1.3 * span * self->throttle;
    return dg_clamp((rpm - bite) / (1.5 * span), 0, 1);
}

robot dg_robot_start(test_site *site, const run_start *start)
{
    robot self = {.site = site};
    if (!dg_site_prepare(site, start))
        return self;
    if (start->crawling) {
        self.gear = 1;
        dg_site_work(site, DG_LOW_RANGE, 1);
        dg_site_work(site, DG_LOCKS, RIGID_LOCK);
    } else if (!start->in_neutral) {
        dg_robot_choose_gear(&self, start->speed);
    }
    dg_site_work(site, DG_GEAR, self.gear);
    dg_site_work(site, DG_CLUTCH, self.gear != 0 && start->speed > ROLLING);
    dg_site_start(site, start);
    return self;
}

bool dg_robot_step(robot *self)
{
    test_site *site = self->site;
    const dg_cockpit *cockpit = &site->car.cockpit;
    if (site->status != DG_OK)
        return false;
    if (self->racing && site->car.by_hand)
        race_through_gears(self);
    const bool lifts =
        cockpit->controls[DG_CLUTCH] && site_read(site, cockpit->gearbox.shifting) > 0;
    dg_site_work(site, DG_GEAR, self->gear);
    dg_site_work(site, DG_CLUTCH, clutch_engagement(self));
    dg_site_work(site, DG_THROTTLE, lifts ? 0 : self->throttle);
    dg_site_work(site, DG_BRAKE, self->brake);
    dg_site_work(site, DG_STEERING, self->steering);
    return dg_site_step(site);
}
