/* Settling uses the ordinary solve. A long step from rest, with fully implicit springs, is a
 * damped Newton step towards equilibrium; after each, the vehicle is put back over its spot. */
#include "vehicle/place.h"

#include "vehicle/initial_speeds.h"
#include "vehicle/joints.h"
#include "vehicle/mechanics.h"
#include "vehicle/outputs.h"
#include "vehicle/retune.h"
#include "vehicle/support.h"

#define SETTLING_STEP 0.5 /* s */
#define MAX_SETTLING_STEPS 200
#define SETTLED 1e-9 /* m or rad, in one of those steps */
/* On a slope the treads give way in every step, and inertia takes a little of their load. So from
 * this near, steps are longer, which leaves it next to none. */
#define NEARLY_SETTLED 1e-5
#define LAST_STEP 8.0 /* s */
/* The cosine of the lean at which a vehicle is taken to be falling over rather than settling. */
#define TOPPLING 0.8

typedef struct placer {
    dg_vehicle *vehicle;
    const dg_placement *at;
    dg_body *body;
    dg_step step;
    dg_errors *errors;
    dg_vec normal; /* the mean, under it; zero if there is no ground */
} placer;

static placer make_placer(dg_vehicle *vehicle, const dg_placement *at, dg_errors *errors)
{
    return (placer){
        .vehicle = vehicle,
        .at = at,
        .body = vehicle->system.bodies,
        .step = {.system = &vehicle->system, .h = SETTLING_STEP, .rutting = &vehicle->rutting},
        .errors = errors};
}

static dg_vec center_of(const placer *p)
{
    return dg_body_point(p->body, p->body->own_center);
}

static void put(const placer *p, double roll, double pitch, double z)
{
    dg_body_move(p->body, dg_quat_from_angles((dg_vec){roll, pitch, p->at->yaw}),
                 p->body->own_center, (dg_vec){p->at->x, p->at->y, z});
    p->body->yaw = p->at->yaw;
    dg_hang_bodies(p->vehicle);
}

static void reset_components(dg_vehicle *vehicle)
{
    dg_system_rest(&vehicle->system);
    DG_EACH (dg_part *, part, vehicle->model->physical)
        if ((*part)->type->reset)
            (*part)->type->reset(dg_self(vehicle, *part));
}

/* Lowers or lifts it until it touches, and unless it is to stay as given, tilts it to match. */
static bool touch_down(placer *p)
{
    double roll = p->at->unsettled ? p->at->roll : 0, pitch = p->at->unsettled ? p->at->pitch : 0;
    double z = p->at->has_z ? p->at->z : 0, ceiling = p->at->has_z ? p->at->z : INFINITY;
    put(p, roll, pitch, z);
    for (int pass = 0; pass < 4 && !(p->at->unsettled && p->at->has_z); pass++) {
        dg_support support;
        dg_aim_probes(p->vehicle, &p->vehicle->model->settling, &p->step);
        if (!dg_find_support(p->vehicle, center_of(p), &ceiling, &support, p->errors))
            return false;
        if (!isfinite(support.rise))
            break;
        const dg_vec n = p->normal = support.normal;
        if (!p->at->unsettled && pass < 3) {
            const double c = cos(p->at->yaw), s = sin(p->at->yaw);
            pitch = atan2(c * n.x + s * n.y, n.z);
            roll = asin(dg_clamp(s * n.x - c * n.y, -1, 1));
        }
        put(p, roll, pitch, z += support.rise);
    }
    return true;
}

/* How far the other bodies rose and tilted in the step just solved. */
static double joint_motion(const placer *p)
{
    const dg_system *system = &p->vehicle->system;
    const dg_vec tilt = dg_from_axes(&p->body->axes, dg_load(dg_body_speeds(system, 0) + 3));
    const dg_vec drift = dg_from_axes(&p->body->axes, dg_load(dg_body_speeds(system, 0)));
    double motion = 0;
    for (int i = 1; i < (int)system->layout->bodies.count; i++) {
        const dg_body *body = &system->bodies[i];
        const double *speeds = dg_body_speeds(system, i);
        const dg_vec carried =
            dg_add(drift, dg_cross(tilt, dg_sub(body->position, p->body->position)));
        motion += dg_length(dg_sub(dg_from_axes(&body->axes, dg_load(speeds)), carried)) +
                  dg_length(dg_sub(dg_from_axes(&body->axes, dg_load(speeds + 3)), tilt));
    }
    return p->step.h * motion;
}

/* Finds the ground, and lets the components take note of it. */
static bool touch(const placer *p)
{
    if (!dg_find_contacts(p->vehicle, &p->vehicle->model->settling, &p->step, 0, p->errors))
        return false;
    dg_prepare(p->vehicle, &p->vehicle->model->settling, &p->step);
    return true;
}

/* One step towards equilibrium. Stores how far it moved. */
static bool relax(const placer *p, double *moved)
{
    DG_ASSERT(p->normal.z > 0);
    const dg_vec before = center_of(p), up = p->body->axes.z;
    const dg_solve_calls *calls = &p->vehicle->model->settling;
    dg_step step = p->step;
    if (!touch(p) || !dg_solve_speeds(p->vehicle, calls, &step, NULL, p->errors))
        return false;
    dg_integrate(p->vehicle, calls, &step);

    /* Go back over the spot along the ground, so as to keep the height above it. */
    const dg_vec now = center_of(p), angles = dg_angles_of(&p->body->axes), n = p->normal;
    const double z = now.z + (n.x * (now.x - before.x) + n.y * (now.y - before.y)) / n.z;
    put(p, angles.x, angles.y, z);
    *moved = fabs(z - before.z) + dg_length(dg_sub(p->body->axes.z, up)) + joint_motion(p);
    memset(p->vehicle->system.speeds, 0,
           p->vehicle->model->layout.coordinates.count * sizeof(double));
    return true;
}

/* A vehicle that cannot stand is left just touching the ground, and falls over when it runs. */
static bool settle(placer *p)
{
    const dg_vec up = p->body->axes.z;
    bool near = false, settled = false, fallen = false;
    for (int i = 0; i < MAX_SETTLING_STEPS && !settled && !fallen; i++) {
        double moved;
        p->step.h = near ? LAST_STEP : SETTLING_STEP;
        if (!relax(p, &moved))
            return false;
        settled = near && moved < SETTLED;
        near = moved < (near ? 1e3 : 1) * NEARLY_SETTLED && i > 0;
        fallen = dg_dot(p->body->axes.z, up) < TOPPLING;
    }
    p->step.h = SETTLING_STEP;
    if (fallen)
        reset_components(p->vehicle);
    return !fallen || touch_down(p);
}

/* Forward, and along the ground if it is on it. In the body's axes. */
static dg_vec heading_of(const placer *p)
{
    const dg_vec normal = p->at->unsettled ? DG_ZERO : dg_into_axes(&p->body->axes, p->normal);
    return dg_normalized(dg_add_scaled((dg_vec){1, 0, 0}, -normal.x, normal));
}

/* On ground that bends, it settles under the gravity that it will feel: g - w x v. If that lifts
 * it off, it is left just touching. Stores w, in the world's axes. */
static bool settle_at_speed(placer *p, dg_vec *spin)
{
    dg_system *system = &p->vehicle->system;
    const dg_vec gravity = system->gravity, heading = dg_from_axes(&p->body->axes, heading_of(p));
    if (p->at->speed != 0 && !dg_find_bend(p->vehicle, center_of(p), heading, spin, p->errors))
        return false;
    *spin = dg_scale(*spin, p->at->speed);
    system->gravity = dg_add_scaled(gravity, -p->at->speed, dg_cross(*spin, heading));
    const bool settled = dg_dot(system->gravity, p->normal) >= 0 || settle(p);
    system->gravity = gravity;
    return settled;
}

static bool place_chassis(placer *p)
{
    dg_vec spin = DG_ZERO;
    dg_free_joints(p->vehicle);
    if (!touch_down(p) || (!p->at->unsettled && p->normal.z > 0 && !settle_at_speed(p, &spin)) ||
        !touch(p))
        return false;
    dg_system_rest(&p->vehicle->system);
    dg_bodies_carry(&p->vehicle->system, center_of(p),
                    dg_from_axes(&p->body->axes, dg_scale(heading_of(p), p->at->speed)), spin);
    return true;
}

bool dg_place(dg_vehicle *vehicle, const dg_placement *placement, dg_errors *errors)
{
    placer p = make_placer(vehicle, placement, errors);
    reset_components(vehicle);
    const uint64_t factorizations = vehicle->system.factorizations;
    const bool placed =
        dg_tune_all(vehicle, errors) && (!vehicle->model->chassis || place_chassis(&p));
    vehicle->system.factorizations = factorizations;
    return placed && dg_start_shafts(vehicle, errors) && dg_publish(vehicle, errors);
}

/* The mean normal under the wheels that are in the ground; zero if none is. */
static dg_vec mean_normal(const dg_vehicle *vehicle)
{
    dg_vec normal = DG_ZERO;
    for (size_t i = 0; i < vehicle->scratch.asked_count; i++) {
        const dg_ground_query *query = vehicle->scratch.asked[i];
        const dg_vec own = dg_load(query->touches->normal);
        if (query->probe == DG_WHEEL_PROBE && query->count &&
            dg_height_above(query->touches, dg_probe_extreme(query, own)) < 0)
            normal = dg_add(normal, own);
    }
    return dg_normalized(normal);
}

bool dg_bring_to_rest(dg_vehicle *vehicle, bool settles, dg_errors *errors)
{
    dg_body *body = vehicle->system.bodies;
    const dg_vec center = dg_body_point(body, body->own_center);
    const dg_placement at = {
        .x = center.x, .y = center.y, .z = center.z, .yaw = body->yaw, .has_z = true};
    placer p = make_placer(vehicle, &at, errors);
    const uint64_t factorizations = vehicle->system.factorizations;
    dg_system_rest(&vehicle->system);
    if (!touch(&p))
        return false;
    p.normal = mean_normal(vehicle);
    const bool stands = p.normal.z > 0 && dg_dot(p.normal, body->axes.z) > TOPPLING &&
                        dg_dot(vehicle->system.gravity, p.normal) < 0;
    const bool rests = !settles || !stands || (settle(&p) && touch(&p));
    vehicle->system.factorizations = factorizations;
    dg_system_rest(&vehicle->system);
    return rests && dg_start_shafts(vehicle, errors) && dg_publish(vehicle, errors);
}
