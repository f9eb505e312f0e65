#include "vehicle/decks.h"

#include "physics/ground/twist.h"

/* A change of velocity beyond this, in m/s^2, is a step onto other ground. No tyre could follow. */
#define SUDDEN 20.0

const dg_host_body dg_not_the_hosts;

static bool is_on_deck(const dg_ground_query *query, const dg_touch *touch, int body)
{
    const dg_host_body *own = query->bodies[touch - query->touches];
    return query->body == (size_t)body && own != &dg_not_the_hosts && !dg_is_loose(own) &&
           dg_is_moving(touch);
}

/* Along the normal, the ground's position keeps the vehicle in place. */
static void add_along(dg_touch *touch, dg_vec velocity)
{
    const dg_vec normal = dg_load(touch->normal);
    velocity = dg_add_scaled(velocity, -dg_dot(velocity, normal), normal);
    dg_store(touch->velocity, dg_add(dg_load(touch->velocity), velocity));
}

/* A tread allows for its body's turning in the step by that body's velocity over the ground, which
 * it knows only at its own touch. On a deck that spins, treads would so be pulled apart. */
static void steady_tread(dg_touch *touch, const dg_step *step, int index, dg_vec spin)
{
    const dg_body *body = &step->system->bodies[index];
    const dg_vec own = dg_from_axes(&body->axes, dg_load(dg_body_speeds(step->system, index) + 3));
    const dg_vec normal = dg_load(touch->normal);
    const dg_vec swing = dg_cross(spin, dg_sub(dg_load(touch->point), body->position));
    add_along(touch, dg_scale(dg_cross(normal, swing), step->h / 2 * dg_dot(own, normal)));
}

/* Where a wheel's tread or a box's corner is, which a host's answer is only near to. */
static dg_vec contact_of(const dg_ground_query *query, const dg_touch *touch)
{
    if (query->probe == DG_WHEEL_PROBE)
        return dg_probe_extreme(query, dg_load(touch->normal));
    if (query->shape && query->shape->kind != DG_BOX_SHAPE)
        return dg_load(touch->point);
    const dg_axes axes = dg_probe_axes(query);
    const dg_vec center = dg_probe_start(query);
    double at[3];
    dg_store(at, dg_into_axes(&axes, dg_sub(dg_load(touch->point), center)));
    for (int k = 0; k < 3; k++) {
        const double half = query->extent[k] - fabs(query->travel[k]) / 2;
        at[k] = dg_clamp(at[k], -half, half);
    }
    return dg_add(center, dg_from_axes(&axes, dg_load(at)));
}

void dg_spin_to_contact(const dg_ground_query *query, dg_touch *touch, dg_vec spin)
{
    const dg_vec contact = contact_of(query, touch), normal = dg_load(touch->normal);
    const dg_vec beside = dg_add_scaled(dg_sub(contact, dg_load(touch->point)),
                                        -dg_height_above(touch, contact), normal);
    add_along(touch, dg_cross(spin, beside));
}

static dg_deck fit(const dg_vehicle *vehicle, int body)
{
    dg_twist_fit sums = {.origin = vehicle->system.bodies[body].position};
    DG_EACH_TOUCH (query, touch, vehicle)
        if (is_on_deck(query, touch, body))
            dg_fit_touch(&sums, touch);
    const dg_twist twist = dg_fitted_twist(sums);
    return (dg_deck){.velocity = twist.velocity, .spin = twist.spin};
}

/* The deck is taken to accelerate as it has since the last step. A host answers as of the start of
 * the step, so `swept` is what the body has found by moving on since then. */
static void foresee(dg_vehicle *vehicle, int index, const dg_step *step, double elapsed)
{
    dg_body *body = &vehicle->system.bodies[index];
    dg_deck now = fit(vehicle, index);
    const dg_deck last = body->deck;
    const dg_vec travel =
        dg_scale(dg_from_axes(&body->axes, dg_load(dg_body_speeds(step->system, index))), elapsed);
    const dg_vec swept = dg_cross(now.spin, travel);
    now.velocity = dg_sub(now.velocity, swept);
    now.dt = step->whole;
    if (elapsed + 1.5 * step->h > step->whole)
        body->deck = now;
    const dg_vec gain = dg_sub(now.velocity, last.velocity), whirl = dg_sub(now.spin, last.spin);
    DG_EACH_TOUCH (query, touch, vehicle) {
        if (!is_on_deck(query, touch, index))
            continue;
        const dg_vec arm = dg_sub(dg_load(touch->point), body->position);
        const dg_vec change = dg_add(gain, dg_cross(whirl, arm));
        if (dg_length(change) < SUDDEN * last.dt)
            add_along(touch, dg_sub(dg_scale(change, (elapsed + step->h / 2) / last.dt), swept));
        dg_spin_to_contact(query, touch, now.spin);
        if (query->probe == DG_WHEEL_PROBE)
            steady_tread(touch, step, index, now.spin);
    }
}

void dg_foresee_decks(dg_vehicle *vehicle, const dg_step *step, double elapsed)
{
    bool moves = false;
    DG_EACH_TOUCH (query, touch, vehicle)
        moves |= is_on_deck(query, touch, (int)query->body);
    for (int i = 0; i < (int)vehicle->model->layout.bodies.count; i++) {
        if (moves)
            foresee(vehicle, i, step, elapsed);
        else
            vehicle->system.bodies[i].deck = (dg_deck){.dt = step->whole};
    }
}

void dg_ride_round(dg_touch *touch, dg_probe probe, const dg_step *step, int body, dg_vec center,
                   dg_vec spin)
{
    add_along(touch, dg_swerve(step->system, body, center, spin, step->h));
    if (probe == DG_WHEEL_PROBE)
        steady_tread(touch, step, body, spin);
}
