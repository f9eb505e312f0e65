#include "analysis/manoeuvre/driver.h"

#define PEDAL_GAIN 0.8    /* for each m/s */
#define PEDAL_TRIM 0.4    /* for each m/s, each second */
#define PEDAL_DAMPING 0.1 /* for each m/s^2 */
#define FEEL 0.1          /* how long it takes to feel an acceleration, s */
#define BRAKE_SHARE 0.3   /* brakes are stronger than engines */

#define USEFUL_SLIP 0.15 /* beyond which it eases the throttle */
#define FREE_SLIDING 0.5 /* that it allows besides, m/s */
#define SLIP_SPEED 0.5   /* the least that a wheel's slip_ratio divides by, m/s */
#define EASING_GAIN 1.0  /* for each unit of slip */
#define EASING_TRIM 4.0  /* the same, each second */

#define HEADING_TIME 1.5 /* in which it undoes an error, s */
#define YAW_DAMPING 0.5
#define GENTLE_SPEED                                                                           \
    8.0                /* below which it steers no harder, or a jointed frame would weave, m/s \
                        */
#define FULL_LOCK 0.18 /* a guess at the curvature that full steering gives, 1/m */

#define BIN_RPM 100
#define LEAST_IDLE_RPM 600
#define CRUISING_RESERVE 1.25 /* of speed, before a gear runs out */
#define SPINNING 0.25         /* the slip ratio at which engine speed is no reason to change up */
#define PULL_TIME 0.6         /* that it gives the engine to respond in each gear, s */
#define ROLLING 3.0           /* above which a run begins with the clutch closed, m/s */
#define ANY_GEAR 99
#define RIGID_LOCK 1e7 /* N m */

void driver_hold_speed(driver *self, double speed)
{
    const track *site = self->site;
    const double missing = speed - site->now.speed;
    const double gaining = (site->now.speed - self->felt_speed) / (FEEL + site->h);
    const double pedal = PEDAL_GAIN * missing - PEDAL_DAMPING * gaining + self->pedal_trim;
    self->felt_speed += gaining * site->h;
    if (pedal < 1 && pedal > -1 / BRAKE_SHARE)
        self->pedal_trim += PEDAL_TRIM * missing * site->h;
    self->throttle = dg_clamp(pedal, 0, 1);
    self->brake = dg_clamp(-pedal * BRAKE_SHARE, 0, 1);
}

void driver_accelerate(driver *self)
{
    const track *site = self->site;
    const double speed = fabs(site->now.speed);
    const double sliding = track_wheelspin(site) * dg_max(speed, SLIP_SPEED);
    const double excess = (sliding - USEFUL_SLIP * speed - FREE_SLIDING) / dg_max(speed, ROLLING);
    self->easing = dg_clamp(self->easing + EASING_TRIM * dg_min(excess, 1) * site->h, 0, 0.95);
    self->throttle = dg_clamp(1 - self->easing - EASING_GAIN * dg_max(excess, 0), 0, 1);
}

void driver_hold_heading(driver *self)
{
    const motion *now = &self->site->now;
    const double yaw_rate = -now->yaw / HEADING_TIME - YAW_DAMPING * now->yaw_rate;
    self->steering = dg_clamp(yaw_rate / dg_max(now->speed, GENTLE_SPEED) / FULL_LOCK, -1, 1);
}

void driver_choose_gear(driver *self, double speed)
{
    const track *site = self->site;
    if (!site->car.gearbox.by_hand) {
        self->gear = ANY_GEAR;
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
static bool next_gear_pulls_harder(driver *self)
{
    const track *site = self->site;
    const subject *car = &site->car;
    const double rpm = track_read(site, car->engine.rpm);
    const double torque = track_read(site, car->engine.torque);
    if (!car->engine.rpm) /* a motor, which has run out when it stops gaining */
        return site->now.time > 1 && site->now.ax < 0.05 && track_read(site, car->motor_power) > 0;
    const double step = car->gearbox.ratios[self->gear] / car->gearbox.ratios[self->gear - 1];
    double *felt = self->torque_felt;
    int landing = bin_of(step * rpm);
    felt[bin_of(rpm)] = dg_max(felt[bin_of(rpm)], torque);
    while (landing < bin_of(rpm) && felt[landing] <= 0)
        landing++;
    return track_read(site, car->engine.limiting) > 0 || torque < step * felt[landing];
}

static void race_through_gears(driver *self)
{
    track *site = self->site;
    const subject *car = &site->car;
    if (track_read(site, car->gearbox.shifting) > 0 || site->now.speed < 0.5) {
        self->pulling_time = 0;
        return;
    }
    self->pulling_time += site->h;
    if (self->gear < (int)car->gearbox.count && next_gear_pulls_harder(self) &&
        self->pulling_time > PULL_TIME && track_wheelspin(site) < SPINNING)
        site->upshift_speeds[self->gear++] = site->now.speed;
}

/* To move off, it lets the clutch in as the engine rises past a speed that grows with the throttle,
 * so the engine cannot stall. Once the gearbox has caught up, it lets go of the pedal. */
static double clutch_engagement(const driver *self)
{
    const track *site = self->site;
    const subject *car = &site->car;
    if (self->gear == 0 || track_read(site, car->gearbox.shifting) > 0)
        return 0;
    if (!car->engine.rpm || !car->clutch_speed)
        return 1;
    const double rpm = track_read(site, car->engine.rpm), idle = car->engine.idle_rpm;
    const double driven = track_read(site, car->clutch_speed) / DG_RPM;
    if (driven > idle && (track_read(site, car->gearbox.gear) > 1 || driven > 0.95 * rpm))
        return 1;
    const double span = dg_max(idle, LEAST_IDLE_RPM), bite = idle + 1.3 * span * self->throttle;
    return dg_clamp((rpm - bite) / (1.5 * span), 0, 1);
}

driver driver_start(track *site, const outset *start)
{
    driver self = {.site = site, .felt_speed = start->speed};
    if (!track_prepare(site, start))
        return self;
    if (start->crawling) {
        self.gear = 1;
        track_work(site, LOW_RANGE, 1);
        track_work(site, LOCKS, RIGID_LOCK);
    } else if (!start->in_neutral) {
        driver_choose_gear(&self, start->speed);
    }
    track_work(site, GEAR, self.gear);
    track_work(site, CLUTCH, self.gear != 0 && start->speed > ROLLING);
    track_start(site, start);
    return self;
}

bool driver_step(driver *self)
{
    track *site = self->site;
    const subject *car = &site->car;
    if (site->status != DG_OK)
        return false;
    if (self->racing && car->gearbox.by_hand)
        race_through_gears(self);
    const bool lifts = car->controls[CLUTCH] && track_read(site, car->gearbox.shifting) > 0;
    track_work(site, GEAR, self->gear);
    track_work(site, CLUTCH, clutch_engagement(self));
    track_work(site, THROTTLE, lifts ? 0 : self->throttle);
    track_work(site, BRAKE, self->brake);
    track_work(site, STEERING, self->steering);
    return track_step(site);
}
