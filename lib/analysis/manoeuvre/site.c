#include "analysis/manoeuvre/site.h"

#define ON_ITS_SIDE (60 * DEGREE) /* of an axle, from the level */
#define ON_END (60 * DEGREE)      /* of the chassis, from the road */

static bool goes_on(test_site *site, dg_status status)
{
    if (site->status == DG_OK)
        site->status = status;
    return site->status == DG_OK;
}

void dg_site_clear(test_site *site)
{
    dg_vehicle_destroy(site->vehicle);
    dg_ground_destroy(site->ground);
    site->vehicle = NULL;
    site->ground = NULL;
}

bool dg_site_lay_ground(test_site *site, double grade, double bank, double friction)
{
    dg_ground *ground = NULL;
    if (site->status != DG_OK ||
        !goes_on(site, dg_ground_create_plane(grade, bank, friction, &ground, site->errors)))
        return false;
    dg_vehicle_set_ground(site->vehicle, ground);
    dg_ground_destroy(site->ground);
    site->ground = ground;
    return true;
}

bool dg_site_prepare(test_site *site, const run_start *start)
{
    dg_errors *errors = site->errors;
    dg_vehicle *vehicle = NULL;
    site->now = site->before = (motion){0};
    site->grade = start->grade;
    site->instability = NULL;
    site->h = 1 / (start->rate > 0 ? start->rate : site->rate);
    if (site->status != DG_OK ||
        !goes_on(site, dg_vehicle_create(site->car.model, &vehicle, errors)))
        return false;
    dg_site_clear(site);
    site->vehicle = vehicle;
    const size_t presets = site->preset_count;
    const dg_setting *settings = site->def.settings;
    return goes_on(site, dg_vehicle_apply(vehicle, settings, presets, errors)) &&
           (!site->def.tuning ||
            goes_on(site, dg_vehicle_load_tuning(site->vehicle, site->def.tuning, errors))) &&
           goes_on(site, dg_vehicle_apply(vehicle, settings + presets,
                                          site->def.setting_count - presets, errors)) &&
           dg_site_lay_ground(site, start->grade, 0,
                              start->friction > 0 ? start->friction : site->mu);
}

void dg_site_work(test_site *site, dg_control which, double value)
{
    const dg_field *field = site->car.cockpit.controls[which];
    if (field && site->status == DG_OK)
        dg_write_number(site->vehicle, field, field->info.type == DG_REAL ? value : rint(value));
}

/* 0 for a field that the graph lacks. */
static double read_or_zero(const test_site *site, const dg_field *field)
{
    return field ? site_read(site, field) : 0;
}

double dg_site_side_load(const test_site *site, int side)
{
    double load = 0;
    DG_EACH (const wheel_part, wheel, site->car.wheels)
        if (side_of(wheel) == side)
            load += site_read(site, wheel->load);
    return load / (site->car.mass * GRAVITY / 2);
}

double dg_site_wheelspin(const test_site *site)
{
    double most = 0;
    DG_EACH (const wheel_part, wheel, site->car.wheels)
        if (site_read(site, wheel->load) > 0)
            most = dg_max(most, site_read(site, wheel->slip_ratio));
    return most;
}

/* The mean steering angle that an axle's wheels are given, or with `as_seen`, their heading. */
static double axle_angle(const test_site *site, double axle, bool as_seen)
{
    double sum = 0, count = 0;
    DG_EACH (const wheel_part, wheel, site->car.wheels) {
        if (!is_on_axle(wheel, axle))
            continue;
        count++;
        if (as_seen) {
            const dg_quat turn = read_pose(site->vehicle, wheel->pose).rotation;
            const dg_vec spindle = dg_rotate(turn, (dg_vec){0, 1, 0});
            sum += dg_unwrapped(atan2(-spindle.x, spindle.y), site->now.yaw);
        } else {
            sum += site_read(site, wheel->steering_angle);
        }
    }
    return count > 0 ? sum / count : 0;
}

/* What the steering asks for, so that roll steer counts as understeer. A machine of several bodies
 * whose wheels are not steered bends in the middle instead. */
static double steer_angle(const test_site *site)
{
    const vehicle_parts *car = &site->car;
    const double asked =
        axle_angle(site, car->front_axle, false) - axle_angle(site, car->rear_axle, false);
    if (asked != 0 || car->bodies.count == 1 ||
        read_or_zero(site, car->cockpit.controls[DG_STEERING]) == 0)
        return asked;
    return axle_angle(site, car->front_axle, true) - axle_angle(site, car->rear_axle, true);
}

static dg_vec read_vector(const test_site *site, const dg_field *x, const dg_field *y,
                          const dg_field *z)
{
    return (dg_vec){site_read(site, x), site_read(site, y), site_read(site, z)};
}

/* What makes any run worthless: a body that goes over, or a trailer that folds. */
static const char *find_instability(const test_site *site)
{
    if (fabs(site_read(site, site->car.cockpit.chassis.pitch) + site->grade) > ON_END)
        return "overturns";
    DG_EACH (const wheel_part, wheel, site->car.wheels) {
        const dg_quat turn = read_pose(site->vehicle, wheel->pose).rotation;
        if (fabs(dg_rotate(turn, (dg_vec){0, 1, 0}).z) > sin(ON_ITS_SIDE))
            return "overturns";
    }
    DG_EACH (const hitch_part, hitch, site->car.hitches) {
        const double angle = site_read(site, hitch->angle);
        if (angle <= hitch->min || angle >= hitch->max)
            return hitch->instability;
    }
    return NULL;
}

static void sense(test_site *site)
{
    const dg_chassis_gauges *c = &site->car.cockpit.chassis;
    motion *now = &site->now;
    now->x = site_read(site, c->x);
    now->y = site_read(site, c->y);
    now->z = site_read(site, c->z);
    now->yaw = site_read(site, c->yaw);
    now->pitch = site_read(site, c->pitch);
    now->roll = site_read(site, c->roll);

    const dg_quat levelling = dg_quat_from_angles((dg_vec){now->roll, now->pitch, 0});
    const dg_vec velocity = dg_rotate(levelling, read_vector(site, c->vx, c->vy, c->vz));
    const dg_vec acceleration = dg_rotate(levelling, read_vector(site, c->ax, c->ay, c->az));
    now->speed = copysign(dg_hypot(velocity.x, velocity.y), velocity.x);
    now->sideslip = fabs(now->speed) > 0.1 ? atan2(velocity.y, velocity.x) : 0;
    now->ax = acceleration.x;
    now->ay = acceleration.y;
    now->steer_angle = steer_angle(site);
    if (!site->instability)
        site->instability = find_instability(site);
}

const char *const dg_trace_columns[] = {
    "run",         "time",     "x",        "y",  "z",  "roll",        "pitch",          "yaw",
    "speed",       "sideslip", "yaw_rate", "ax", "ay", "steer_angle", "steering_input", "throttle",
    "brake_input", "gear",     NULL};

static void write_trace(const test_site *site)
{
    const motion *now = &site->now;
    const dg_cockpit *cockpit = &site->car.cockpit;
    const double steering = read_or_zero(site, cockpit->controls[DG_STEERING]);
    const double throttle = read_or_zero(site, cockpit->controls[DG_THROTTLE]);
    const double brake = read_or_zero(site, cockpit->controls[DG_BRAKE]);
    const double gear = read_or_zero(site, cockpit->gearbox.gear);
    const double row[DG_COUNT(dg_trace_columns) - 1] = {
        site->traced_runs, now->time,        now->x,     now->y,        now->z,        now->roll,
        now->pitch,        now->yaw,         now->speed, now->sideslip, now->yaw_rate, now->ax,
        now->ay,           now->steer_angle, steering,   throttle,      brake,         gear};
    DG_ASSERT(site->def.trace && site->traced_runs > 0);
    site->def.trace(site->def.user, row);
}

bool dg_site_start(test_site *site, const run_start *start)
{
    DG_ASSERT(site->vehicle && site->now.time == 0);
    const dg_placement at = {
        .size = sizeof at, .x = start->x, .y = start->y, .speed = start->speed};
    if (site->status != DG_OK || !goes_on(site, dg_vehicle_start(site->vehicle, &at, site->errors)))
        return false;
    sense(site);
    site->before = site->now;
    site->traced = site->def.trace && start->traced;
    site->traced_runs += site->traced;
    if (site->traced)
        write_trace(site);
    return true;
}

bool dg_site_step(test_site *site)
{
    site->cancelled |= site->def.cancel && site->def.cancel(site->def.user);
    if (site->cancelled)
        return goes_on(site, DG_FAILED);
    if (site->status != DG_OK ||
        !goes_on(site, dg_vehicle_step(site->vehicle, site->h, site->errors)))
        return false;
    motion *now = &site->now;
    site->before = *now;
    sense(site);
    now->time += site->h;
    now->distance += site->h * (fabs(now->speed) + fabs(site->before.speed)) / 2;
    now->yaw_rate = (now->yaw - site->before.yaw) / site->h;
    if (site->traced)
        write_trace(site);
    return true;
}
