/* A driver who knows nothing of the vehicle but how it responds. The pedals follow a PID controller
 * that looks a little ahead in the cycle. The steering pursues a point ahead on the path. */
#include "scene/scene.h"
#include "vehicle/access.h"

#define PREVIEW 0.35      /* s */
#define PEDAL_GAIN 0.6    /* for each m/s */
#define PEDAL_TRIM 0.4    /* for each m/s, each second */
#define PEDAL_DAMPING 0.2 /* for each m/s^2 */
#define FEEL 0.1          /* how long it takes to feel an acceleration, s */
#define BRAKE_SHARE 0.5   /* brakes are about twice as strong as engines */
#define HOLDING_BRAKE 0.6
#define STANDSTILL 0.1 /* m/s */
#define ANY_GEAR 99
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

enum {
    X,
    Y,
    YAW,
    VX,
    VY,
    YAW_RATE
};
const char *const dg_sense_names[DG_SENSES] = {"x", "y", "yaw", "vx", "vy", "yaw_rate"};

static void give_up(const dg_field **control, const dg_field *field)
{
    for (size_t i = 0; *control && i < (*control)->targets.count; i++)
        if ((*control)->targets.items[i].field == field)
            *control = NULL;
}

void dg_relieve_driver(dg_driver *driver, const dg_field *field)
{
    for (int i = 0; i < DG_CONTROLS; i++)
        give_up(&driver->controls[i], field);
    give_up(&driver->lever.clutch, field);
}

static void work(const dg_actor *actor, int control, double value)
{
    const dg_field *field = actor->driver.controls[control];
    if (field)
        dg_write_number(&actor->entrant.vehicle->values, field, dg_within(field, value));
}

/* Positive for the throttle and negative for the brake. It stops before it changes direction. */
static double choose_pedal(dg_driver *driver, double speed, double time, double h)
{
    const double now = dg_table_at(driver->cycle, time, NULL);
    const double soon = dg_table_at(driver->cycle, time + PREVIEW, NULL);
    if (soon * driver->way < 0 && speed * driver->way < STANDSTILL)
        driver->way = -driver->way;
    const double own = driver->way * speed, wanted = dg_max(driver->way * now, 0);
    const double ahead = dg_max(driver->way * soon, 0);
    const double gaining = driver->has_begun ? (speed - driver->felt_speed) / (FEEL + h) : 0;
    driver->felt_speed = driver->has_begun ? driver->felt_speed + gaining * h : speed;
    driver->has_begun = true;
    if (ahead == 0 && (wanted == 0 || own < STANDSTILL) && own < 5 * STANDSTILL) {
        driver->pedal_trim = 0;
        return -HOLDING_BRAKE / BRAKE_SHARE;
    }
    const double lagging = (ahead - wanted) / PREVIEW - driver->way * gaining;
    const double pedal = PEDAL_GAIN * (ahead - own) + PEDAL_DAMPING * lagging + driver->pedal_trim;
    if (pedal < 1 && pedal > -1 / BRAKE_SHARE)
        driver->pedal_trim += PEDAL_TRIM * (wanted - own) * h;
    return pedal;
}

static double gauge(const dg_actor *actor, const dg_group *part, const char *name)
{
    return *dg_numbers_at(actor->entrant.vehicle->state, dg_group_find(part, name)->offset);
}

static bool shifts_by_hand(const dg_actor *actor)
{
    const dg_field *mode = actor->driver.lever.mode;
    if (!mode || !actor->driver.controls[DG_GEAR])
        return false;
    const char *name =
        mode->info.choices[(int)*dg_numbers_at(actor->entrant.vehicle->state, mode->offset)];
    return dg_same(name, "manual") || dg_same(name, "semi_automatic");
}

static bool spins_a_wheel(const dg_actor *actor)
{
    DG_EACH (dg_part *, part, actor->entrant.model->physical)
        if (dg_same((*part)->type->name, "wheel") &&
            fabs(gauge(actor, &(*part)->group, "slip_ratio")) > SPINNING)
            return true;
    return false;
}

/* By the box's own shift points. It kicks down only at full throttle, since it presses the pedal
 * further after every break in the drive. */
static int choose_gear(const dg_actor *actor, double throttle)
{
    const dg_group *box = actor->driver.lever.gearbox;
    const int way = actor->driver.way, engaged = way * (int)gauge(actor, box, "gear");
    if (engaged > 0 && gauge(actor, box, "shifting"))
        return way * engaged;
    const dg_field *list = dg_group_find(box, way > 0 ? "gear_ratios" : "reverse_ratios");
    const dg_array *ratios = *dg_array_at(actor->entrant.vehicle->state, list->offset);
    const double *ratio = ratios->numbers, rpm = way * gauge(actor, box, "speed") / DG_RPM;
    const double up = dg_lerp(gauge(actor, box, "light_upshift_rpm"),
                              gauge(actor, box, "full_upshift_rpm"), throttle);
    const double down =
        gauge(actor, box, throttle < 1 ? "light_downshift_rpm" : "full_downshift_rpm");
    int gear = (int)dg_min(dg_max(engaged, 1), (double)ratios->count);
    while (gear < (int)ratios->count && ratio[gear - 1] * rpm > up && !spins_a_wheel(actor))
        gear++;
    while (gear > 1 && ratio[gear - 1] * rpm < down &&
           ratio[gear - 2] * rpm < (1 - SHIFT_MARGIN) * up)
        gear--;
    return way * gear;
}

/* While the gearbox turns below idle, the clutch comes in only as the engine rises above it. */
static void work_lever(const dg_actor *actor, int gear)
{
    const dg_gear_lever *lever = &actor->driver.lever;
    work(actor, DG_GEAR, gear);
    if (!lever->clutch)
        return;
    const double idle = gauge(actor, lever->engine, "idle_rpm");
    const double slipping = (gauge(actor, lever->engine, "rpm") - idle) / CLUTCH_TRAVEL;
    const bool in_gear = gear != 0 && gear == gauge(actor, lever->gearbox, "gear") &&
                         !gauge(actor, lever->gearbox, "shifting");
    const bool rolling = gauge(actor, lever->gearbox, "input_speed") > idle * DG_RPM;
    const double engagement = !in_gear ? 0 : rolling ? 1 : dg_clamp(slipping, 0, 1);
    dg_write_number(&actor->entrant.vehicle->values, lever->clutch,
                    dg_within(lever->clutch, engagement));
}

/* Without a gearbox, reverse is a negative throttle. */
static void work_pedals(dg_actor *actor, double speed, double time, double h)
{
    dg_driver *driver = &actor->driver;
    const double pedal = choose_pedal(driver, speed, time, h), throttle = dg_clamp(pedal, 0, 1);
    const bool lifts = shifts_by_hand(actor) && driver->lever.clutch &&
                       gauge(actor, driver->lever.gearbox, "shifting");
    work(actor, DG_THROTTLE, lifts ? 0 : throttle * (driver->has_gears ? 1 : driver->way));
    work(actor, DG_BRAKE, dg_clamp(-pedal * BRAKE_SHARE, 0, 1));
    if (shifts_by_hand(actor))
        work_lever(actor, choose_gear(actor, throttle));
    else
        work(actor, DG_GEAR, driver->way * ANY_GEAR);
}

static dg_vec corner(const dg_driver *driver, size_t index)
{
    const size_t legs = driver->path->count / 2 - 1;
    while (driver->closed && index > legs)
        index -= legs;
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

/* The arc from its present course through the aim has the curvature 2 sin(bearing) / distance. */
static double wanted_curvature(dg_driver *driver, const double *senses, double speed, double way)
{
    const dg_vec at = {senses[X], senses[Y], 0};
    const dg_vec sight = dg_sub(find_aim(driver, at, dg_max(NEAREST_AIM, AIM_TIME * speed)), at);
    const dg_vec own =
        speed > 1 ? (dg_vec){senses[VX] / speed, senses[VY] / speed, 0} : (dg_vec){way, 0, 0};
    const double c = cos(senses[YAW]), s = sin(senses[YAW]), distance = dg_length(sight);
    const dg_vec course = {c * own.x - s * own.y, s * own.x + c * own.y, 0};
    const double aside = dg_cross(course, sight).z;
    /* An aim that is behind counts as abeam. */
    const double sine = dg_dot(course, sight) > 0 ? aside / distance
                        : aside < 0               ? -1
                                                  : distance > 0;
    return way * 2 * sine / dg_max(distance, 1);
}

static void steer(dg_actor *actor, const double *senses, double h)
{
    dg_driver *driver = &actor->driver;
    const double speed = dg_hypot(senses[VX], senses[VY]), way = senses[VX] < -STANDSTILL ? -1 : 1;
    const double wanted = wanted_curvature(driver, senses, speed, way);
    const double actual = speed > 1 ? way * senses[YAW_RATE] / speed : wanted;
    const double response = learn_response(driver, actual, speed > 1 ? h : 0);
    const double input = dg_clamp((wanted + YAW_DAMPING * (wanted - actual)) / response, -1, 1);
    driver->felt_input = dg_lerp(driver->felt_input, input, h / (h + YAW_LAG));
    work(actor, DG_STEERING, input);
}

void dg_drive(dg_actor *actor, double time, double h)
{
    double senses[DG_SENSES] = {0};
    for (int i = 0; i < DG_SENSES && actor->driver.senses[i]; i++)
        senses[i] = *dg_read_value(actor->entrant.vehicle, actor->driver.senses[i]).numbers;
    if (actor->driver.cycle)
        work_pedals(actor, senses[VX], time, h);
    if (actor->driver.path)
        steer(actor, senses, h);
}

/* It leaves the clutch to any event that sets it. By hand, it starts in neutral. */
void dg_seat_driver(dg_actor *actor)
{
    DG_EACH (dg_event, event, actor->events)
        DG_EACH (dg_assignment, change, event->changes.assignments)
            give_up(&actor->driver.lever.clutch, change->field);
    if (shifts_by_hand(actor))
        work_lever(actor, 0);
    else if (actor->driver.cycle)
        work(actor, DG_GEAR, actor->driver.way * ANY_GEAR);
}
