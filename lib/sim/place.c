/* Puts a vehicle on the ground, in equilibrium and at speed.
 *
 * Settling uses the ordinary solve. A long step from rest, with fully implicit springs, is a
 * damped Newton step towards equilibrium; after each, the vehicle is put back over its spot. */
#include "sim/vehicle.h"

#define SETTLING_STEP 0.5 /* s */
#define MAX_SETTLING_STEPS 200
#define SETTLED 1e-9 /* m or rad, in one of those steps */
/* The cosine of the lean at which a vehicle is taken to be falling over rather than settling. */
#define TOPPLING 0.8

typedef struct placer {
    dg_vehicle *vehicle;
    const dg_placement *at;
    dg_body *body;
    dg_step step;
    dg_errors *errors;
} placer;

static dg_vec center_of(const placer *p)
{
    return dg_body_point(p->body, p->body->own_center);
}

static void put(const placer *p, double roll, double pitch, double z)
{
    dg_body_move(p->body, dg_quat_from_angles((dg_vec){roll, pitch, p->at->yaw}),
                 p->body->own_center, (dg_vec){p->at->x, p->at->y, z});
    p->body->yaw = p->at->yaw;
}

static void reset_components(dg_vehicle *vehicle)
{
    dg_system_rest(&vehicle->system);
    DG_EACH (dg_part *, part, vehicle->model->physical)
        if ((*part)->type->reset)
            (*part)->type->reset(dg_self(vehicle, *part));
}

/* The mean normal under the wheels, and how far to rise for the lowest of them just to touch.
 * False if there is no ground. */
static bool survey(const placer *p, dg_vec *normal, double *rise)
{
    *normal = DG_ZERO;
    *rise = -INFINITY;
    for (size_t i = 0; i < p->vehicle->model->probe_count; i++) {
        const dg_ground_query *query = p->vehicle->queries[i];
        const dg_vec n = dg_load(query->normal);
        if (!query->found || n.z < 0.01)
            continue;
        const double height = dg_dot(dg_sub(dg_load(query->hub), dg_load(query->point)), n);
        *normal = dg_add(*normal, n);
        *rise = dg_max(*rise, (query->radius - height) / n.z);
    }
    *normal = dg_normalized(*normal);
    return isfinite(*rise);
}

/* Lowers or lifts it until a wheel touches, and unless it is to stay as given, tilts it to match.
 */
static bool touch_down(const placer *p, bool *grounded)
{
    double roll = p->at->unsettled ? p->at->roll : 0, pitch = p->at->unsettled ? p->at->pitch : 0;
    double z = p->at->has_z ? p->at->z : 0;
    put(p, roll, pitch, z);
    *grounded = false;
    for (int pass = 0; pass < 4 && !(p->at->unsettled && p->at->has_z); pass++) {
        dg_vec normal;
        double rise;
        if (!dg_prepare(p->vehicle, &p->step, p->errors))
            return false;
        if (!survey(p, &normal, &rise))
            break;
        *grounded = true;
        if (!p->at->unsettled && pass < 3) {
            const double c = cos(p->at->yaw), s = sin(p->at->yaw);
            pitch = atan2(c * normal.x + s * normal.y, normal.z);
            roll = asin(dg_clamp(s * normal.x - c * normal.y, -1, 1));
        }
        put(p, roll, pitch, z += rise);
    }
    return true;
}

/* One step towards equilibrium. Stores how far it moved. */
static bool relax(const placer *p, double *moved)
{
    const dg_vec before = center_of(p), up = p->body->axes.z;
    if (!dg_prepare(p->vehicle, &p->step, p->errors) || !dg_advance(p->vehicle, p->step, p->errors))
        return false;

    /* Go back over the spot along the ground, so as to keep the height above it. */
    dg_vec normal;
    double rise;
    const dg_vec now = center_of(p), angles = dg_angles_of(&p->body->axes);
    const double z =
        survey(p, &normal, &rise)
            ? now.z + (normal.x * (now.x - before.x) + normal.y * (now.y - before.y)) / normal.z
            : now.z;
    put(p, angles.x, angles.y, z);
    memset(p->vehicle->system.speeds, 0,
           p->vehicle->model->layout.coordinates.count * sizeof(double));
    *moved = fabs(z - before.z) + dg_length(dg_sub(p->body->axes.z, up));
    return true;
}

/* A vehicle that cannot stand is left just touching the ground, and falls over when it runs. */
static bool settle(const placer *p)
{
    const dg_vec up = p->body->axes.z;
    double moved = 1;
    for (int i = 0; i < MAX_SETTLING_STEPS && (moved > SETTLED || i < 3); i++) {
        if (!relax(p, &moved))
            return false;
        if (dg_dot(p->body->axes.z, up) < TOPPLING) {
            bool grounded;
            reset_components(p->vehicle);
            return touch_down(p, &grounded);
        }
    }
    return true;
}

/* Forward, and along the ground if it is on it. */
static void set_speed(const placer *p)
{
    dg_vec direction = {1, 0, 0}, normal;
    double rise;
    if (!p->at->unsettled && survey(p, &normal, &rise)) {
        normal = dg_into_axes(&p->body->axes, normal);
        direction = dg_normalized(dg_add_scaled(direction, -normal.x, normal));
    }
    dg_system_rest(&p->vehicle->system);
    p->body->mean_velocity = dg_scale(direction, p->at->speed);
    dg_store(dg_body_speeds(&p->vehicle->system, 0), p->body->mean_velocity);
}

static bool place_chassis(const placer *p)
{
    bool grounded;
    if (!touch_down(p, &grounded))
        return false;
    const bool settles = grounded && !p->at->unsettled && p->vehicle->system.gravity.z < 0;
    if ((settles && !settle(p)) || !dg_prepare(p->vehicle, &p->step, p->errors))
        return false;
    set_speed(p);
    return true;
}

static bool hear_wishes(dg_vehicle *vehicle, const double *rehearsed, dg_errors *errors)
{
    dg_start start = {dg_wishes_begin(&vehicle->system), DG_IMPOSED, rehearsed, 0};
    for (; start.stage < DG_STAGES; start.stage++)
        DG_EACH (dg_part *, each, vehicle->model->physical) {
            const dg_part *part = *each;
            start.seed = vehicle->seed + dg_hash(part->group.info.path);
            if (part->type->start && !part->type->start(dg_self(vehicle, part), &start))
                return DG_FAIL(errors, dg_group_where(&part->group),
                               "%s cannot start at its speed: the shafts and gears that it is "
                               "connected to have been given another",
                               part->group.info.path);
        }
    return true;
}

bool dg_start_shafts(dg_vehicle *vehicle, dg_errors *errors)
{
    if (!hear_wishes(vehicle, NULL, errors))
        return false;
    memcpy(vehicle->rehearsed, vehicle->system.speeds,
           vehicle->model->layout.coordinates.count * sizeof(double));
    return hear_wishes(vehicle, vehicle->rehearsed, errors);
}

bool dg_place(dg_vehicle *vehicle, const dg_placement *placement, dg_errors *errors)
{
    const placer p = {vehicle,
                      placement,
                      vehicle->system.bodies,
                      {&vehicle->system, SETTLING_STEP, .settling = true},
                      errors};
    reset_components(vehicle);
    const uint64_t factorizations = vehicle->system.factorizations;
    const bool placed =
        dg_tune(vehicle, true, errors) && (!vehicle->model->chassis || place_chassis(&p));
    vehicle->system.factorizations = factorizations;
    return placed && dg_start_shafts(vehicle, errors) && dg_publish(vehicle, errors);
}
