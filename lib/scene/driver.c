/* It knows nothing of the vehicle but how it responds. Its steering pursues a point ahead on the
 * path. */
#include "scene/driver.h"

#include "vehicle/joints.h"

#define STANDSTILL 0.1     /* m/s */
#define SHIFT_MARGIN 0.25  /* a downshift must land this share below the upshift point */
#define SPINNING 0.15      /* a slip ratio at which engine speed is no reason to change up */
#define CLUTCH_TRAVEL 1000 /* above idle, over which it lets the clutch in, rpm */

#define NEAREST_AIM 4.0 /* m */
#define AIM_TIME 1.1    /* s */
#define FULL_LOCK 0.18  /* a first guess at the curvature that full steering gives, 1/m */
#define YAW_DAMPING 0.7
#define YAW_LAG 0.2             /* s */
#define RESPONSE_MEMORY 3.0     /* s */
#define FIRST_GUESS_WEIGHT 2e-5 /* as an input, squared */

void dg_relieve_driver(dg_driver *driver, dg_control control, const dg_field *field)
{
    if (dg_leads_to(driver->controls[control], field))
        driver->controls[control] = NULL;
}

static void work(const dg_driver *driver, dg_vehicle *vehicle, dg_control control, double value)
{
    if (driver->controls[control])
        dg_write_number(vehicle, driver->controls[control], value);
}

static bool shifts_by_hand(const dg_driver *driver, const dg_vehicle *vehicle)
{
    return dg_is_shifted_by_hand(driver->cockpit, vehicle) &&
           dg_leads_to(driver->controls[DG_GEAR], driver->cockpit->gearbox.gear_selection);
}

static bool spins_a_wheel(const dg_cockpit *cockpit, const dg_vehicle *vehicle)
{
    DG_EACH (dg_field *, slip_ratio, cockpit->slip_ratios)
        if (fabs(dg_read_number(vehicle, *slip_ratio)) > SPINNING)
            return true;
    return false;
}

/* By the box's own shift points. It kicks down only at full throttle, since it presses the pedal
 * further after every break in the drive. */
static int choose_gear(const dg_driver *driver, const dg_vehicle *vehicle, double throttle)
{
    const dg_gearbox_gauges *box = &driver->cockpit->gearbox;
    const int way = driver->way, engaged = way * (int)dg_read_number(vehicle, box->gear);
    if (engaged > 0 && dg_read_number(vehicle, box->shifting))
        return way * engaged;
    const dg_value list = dg_read_value(vehicle, way < 0 ? box->reverse_ratios : box->gear_ratios);
    const double *ratios = list.numbers;
    const int top = (int)list.count;
    const double rpm = way * dg_read_number(vehicle, box->speed) / DG_RPM;
    const double up = dg_lerp(dg_read_number(vehicle, box->light_upshift_rpm),
                              dg_read_number(vehicle, box->full_upshift_rpm), throttle);
    const double down =
        dg_read_number(vehicle, throttle >= 1 ? box->full_downshift_rpm : box->light_downshift_rpm);
    int gear = (int)dg_min(dg_max(engaged, 1), top);
    while (gear < top && ratios[gear - 1] * rpm > up && !spins_a_wheel(driver->cockpit, vehicle))
        gear++;
    while (gear > 1 && ratios[gear - 1] * rpm < down &&
           ratios[gear - 2] * rpm < (1 - SHIFT_MARGIN) * up)
        gear--;
    return way * gear;
}

/* While the gearbox turns below idle, the clutch comes in only as the engine rises above it. */
static void work_lever(const dg_driver *driver, dg_vehicle *vehicle, int gear)
{
    const dg_gearbox_gauges *box = &driver->cockpit->gearbox;
    const dg_engine_gauges *engine = &driver->cockpit->engine;
    work(driver, vehicle, DG_GEAR, gear);
    if (!driver->controls[DG_CLUTCH])
        return;
    const double idle = dg_read_number(vehicle, engine->idle_rpm);
    const double slipping = (dg_read_number(vehicle, engine->rpm) - idle) / CLUTCH_TRAVEL;
    const bool in_gear = gear != 0 && gear == dg_read_number(vehicle, box->gear) &&
                         !dg_read_number(vehicle, box->shifting);
    const bool rolling = dg_read_number(vehicle, box->input_speed) > idle * DG_RPM;
    work(driver, vehicle, DG_CLUTCH, !in_gear ? 0 : rolling ? 1 : dg_clamp(slipping, 0, 1));
}

/* It stops before it changes direction. */
static dg_pedals follow_cycle(dg_driver *driver, double speed, double time, double h)
{
    const double now = dg_curve_at(driver->cycle, time, NULL);
    const double soon = dg_curve_at(driver->cycle, time + DG_SPEED_PREVIEW, NULL);
    if (soon * driver->way < 0 && speed * driver->way < STANDSTILL)
        driver->way = -driver->way;
    const int way = driver->way;
    return dg_control_speed(&driver->speed, speed,
                            (dg_speed_target){way, dg_max(way * now, 0), dg_max(way * soon, 0)}, h);
}

/* Without a gearbox, reverse is a negative throttle. */
static void work_pedals(const dg_driver *driver, dg_vehicle *vehicle, dg_pedals pedals)
{
    const bool by_hand = shifts_by_hand(driver, vehicle);
    const bool lifts = by_hand && driver->controls[DG_CLUTCH] &&
                       dg_read_number(vehicle, driver->cockpit->gearbox.shifting);
    work(driver, vehicle, DG_THROTTLE,
         lifts ? 0 : pedals.throttle * (driver->has_gears ? 1 : driver->way));
    work(driver, vehicle, DG_BRAKE, pedals.brake);
    if (by_hand)
        work_lever(driver, vehicle, choose_gear(driver, vehicle, pedals.throttle));
    else
        work(driver, vehicle, DG_GEAR, driver->way * DG_ANY_GEAR);
}

static dg_vec corner(const dg_driver *driver, size_t index)
{
    const size_t legs = driver->path->count / 2 - 1;
    while (driver->closed && index > legs)
        index -= legs;
    DG_ASSERT(index <= legs);
    const double *point = driver->path->numbers + 2 * index;
    return (dg_vec){point[0], point[1], 0};
}

static bool is_last_leg(const dg_driver *driver, size_t leg)
{
    return !driver->closed && leg + 2 == driver->path->count / 2;
}

/* How far along a leg a point is abeam of, as a share of its length. */
static double share_along(const dg_driver *driver, size_t leg, dg_vec point)
{
    const dg_vec start = corner(driver, leg), span = dg_sub(corner(driver, leg + 1), start);
    return dg_dot(dg_sub(point, start), span) / dg_dot(span, span);
}

static double distance_to(const dg_driver *driver, size_t leg, dg_vec point)
{
    const dg_vec start = corner(driver, leg), span = dg_sub(corner(driver, leg + 1), start);
    return dg_length(
        dg_sub(point, dg_add_scaled(start, dg_clamp(share_along(driver, leg, point), 0, 1), span)));
}

/* Legs are taken in order, so a path may cross itself. Past its end, an open path runs straight on.
 */
static dg_vec find_aim(dg_driver *driver, dg_vec at, double reach)
{
    const size_t legs = driver->path->count / 2 - 1;
    for (size_t i = 0; i < legs && !is_last_leg(driver, driver->leg); i++, driver->leg++) {
        const double share = share_along(driver, driver->leg, at);
        const double left = (1 - share) * dg_length(dg_sub(corner(driver, driver->leg + 1),
                                                           corner(driver, driver->leg)));
        const bool cut_the_corner = left < reach && distance_to(driver, driver->leg + 1, at) <
                                                        distance_to(driver, driver->leg, at);
        if (share < 1 && !cut_the_corner)
            break;
    }
    if (driver->leg >= legs) /* another lap */
        driver->leg -= legs;
    double share = dg_max(share_along(driver, driver->leg, at), 0);
    for (size_t leg = driver->leg;; leg++, share = 0) {
        const dg_vec start = corner(driver, leg), span = dg_sub(corner(driver, leg + 1), start);
        const double length = dg_length(span);
        if (is_last_leg(driver, leg) || reach < (1 - share) * length || leg == driver->leg + legs)
            return dg_add_scaled(start, share + reach / length, span);
        reach -= (1 - share) * length;
    }
}

/* The curvature that full steering gives: a least-squares fit to the last few seconds. */
static double learn_response(dg_driver *driver, double curvature, double h)
{
    const double forgetting = h / (h + RESPONSE_MEMORY), input = driver->felt_input;
    driver->input_squared = dg_lerp(driver->input_squared, input * input, forgetting);
    driver->input_by_curvature = dg_lerp(driver->input_by_curvature, input * curvature, forgetting);
    const double fit = (driver->input_by_curvature + FIRST_GUESS_WEIGHT * FULL_LOCK) /
                       (driver->input_squared + FIRST_GUESS_WEIGHT);
    return dg_max(fit, FULL_LOCK / 50);
}

/* What it steers by. */
typedef struct motion {
    dg_vec at, velocity; /* in the world, and in the vehicle's axes */
    double yaw, yaw_rate, damping;
} motion;

/* When a waist bends, the frame behind it first swings the wrong way. So it goes by the frame that
 * leads, and by its heading alone, since its slip and yaw rate jump with the waist's speed. */
static motion feel_motion(const dg_driver *driver, const dg_vehicle *vehicle, double vx)
{
    const dg_chassis_gauges *chassis = &driver->cockpit->chassis;
    const int front = dg_front_frame(vehicle);
    if (front == DG_NO_BODY)
        return (motion){
            {dg_read_number(vehicle, chassis->x), dg_read_number(vehicle, chassis->y), 0},
            {vx, dg_read_number(vehicle, chassis->vy), 0},
            dg_read_number(vehicle, chassis->yaw),
            dg_read_number(vehicle, chassis->yaw_rate),
            YAW_DAMPING};
    const int leader = vx < -STANDSTILL ? 0 : front;
    const dg_body *body = &vehicle->system.bodies[leader];
    return (motion){{body->position.x, body->position.y, 0},
                    {vx, 0, 0},
                    body->yaw,
                    dg_body_speeds(&vehicle->system, leader)[5],
                    0};
}

/* The arc from its present course through the aim has the curvature 2 sin(bearing) / distance. */
static double wanted_curvature(dg_driver *driver, const motion *m, double speed, double way)
{
    const dg_vec aim = find_aim(driver, m->at, dg_max(NEAREST_AIM, AIM_TIME * speed));
    const dg_vec sight = dg_sub(aim, m->at);
    const dg_vec own =
        speed > 1 ? (dg_vec){m->velocity.x / speed, m->velocity.y / speed, 0} : (dg_vec){way, 0, 0};
    const double c = cos(m->yaw), s = sin(m->yaw), distance = dg_length(sight);
    const dg_vec course = {c * own.x - s * own.y, s * own.x + c * own.y, 0};
    const double aside = dg_cross(course, sight).z;
    /* An aim that is behind counts as abeam. */
    const double sine = dg_dot(course, sight) > 0 ? aside / distance
                        : aside < 0               ? -1
                                                  : distance > 0;
    return way * 2 * sine / dg_max(distance, 1);
}

static void steer(dg_driver *driver, dg_vehicle *vehicle, double vx, double h)
{
    const motion m = feel_motion(driver, vehicle, vx);
    const double speed = dg_hypot(m.velocity.x, m.velocity.y), way = vx < -STANDSTILL ? -1 : 1;
    const double wanted = wanted_curvature(driver, &m, speed, way);
    const double actual = speed > 1 ? way * m.yaw_rate / speed : wanted;
    const double response = learn_response(driver, actual, speed > 1 ? h : 0);
    const double input = dg_clamp((wanted + m.damping * (wanted - actual)) / response, -1, 1);
    driver->felt_input = dg_lerp(driver->felt_input, input, h / (h + YAW_LAG));
    work(driver, vehicle, DG_STEERING, input);
}

void dg_drive(dg_driver *driver, dg_vehicle *vehicle, double time, double h)
{
    DG_ASSERT(driver->cockpit && h > 0);
    const double vx = dg_read_number(vehicle, driver->cockpit->chassis.vx);
    if (driver->cycle)
        work_pedals(driver, vehicle, follow_cycle(driver, vx, time, h));
    if (driver->path)
        steer(driver, vehicle, vx, h);
}

void dg_seat_driver(const dg_driver *driver, dg_vehicle *vehicle)
{
    if (driver->cycle && shifts_by_hand(driver, vehicle))
        work_lever(driver, vehicle, 0);
    else if (driver->cycle)
        work(driver, vehicle, DG_GEAR, driver->way * DG_ANY_GEAR);
}
