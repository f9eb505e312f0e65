/* From the ground's answer to a wheel's contacts. The ground is a plane through each touch. */
#include "wheels/wheel.h"

/* Near a ledge at least this share of its radius high, a wheel rolls no more than STRIDE radii in
 * one substep. */
#define LEDGE 0.02
#define STRIDE 0.1
/* A wheel that strikes a ledge or lands on uneven ground goes on to skip. Landing is the one moment
 * at which the tyre's spring loses energy, so for a while substeps are no longer than this. In
 * seconds. */
#define SKIPPING_STEP 0.005
#define SKIPPING_TIME 0.3
/* Ground is uneven if its normal turns by more than 0.01 rad in a step: the cosine of that. */
#define EVEN 0.99995

static bool has_ledge(const dg_wheel *wheel, const dg_ground_query *ground)
{
    const dg_touch *touches = ground->touches;
    return ground->count == 2 &&
           dg_height_above(&touches[0], dg_load(touches[1].point)) > LEDGE * wheel->radius;
}

double dg_wheel_pace(const dg_wheel *wheel, const dg_step *step, const dg_ground_query *ground)
{
    const double longest = wheel->skipping > 0 ? SKIPPING_STEP : INFINITY;
    if (!has_ledge(wheel, ground))
        return longest;
    return dg_min(STRIDE * wheel->radius / dg_length(dg_hub_velocity(wheel, step->system)),
                  longest);
}

/* `contact_normal` is still that of the last step. */
static void watch_skipping(dg_wheel *wheel, const dg_step *step, const dg_ground_query *ground,
                           bool was_clear)
{
    const dg_contact *now = dg_main_contact(wheel);
    const bool lands =
        was_clear && now->depth > 0 && dg_dot(wheel->contact_normal, now->world_normal) < EVEN;
    const bool strikes =
        has_ledge(wheel, ground) && fabs(now->tread.speed) * SKIPPING_TIME > wheel->radius;
    if (lands || strikes)
        wheel->skipping = step->settling ? 0 : SKIPPING_TIME;
    else if (wheel->skipping > 0)
        wheel->skipping -= step->h;
}

static void locate(const dg_wheel *wheel, const dg_system *system, const dg_ground_query *ground,
                   const dg_touch *touch, dg_contact *contact)
{
    const dg_axes *axes = &system->bodies[wheel->mount].axes;
    contact->found = true;
    contact->world_normal = dg_load(touch->normal);
    contact->normal = dg_into_axes(axes, contact->world_normal);
    const dg_vec across = dg_cross(wheel->axle, contact->normal);
    const double upright = dg_length(across);
    contact->forward =
        upright > 1e-6 ? dg_scale(across, 1 / upright) : dg_cross(wheel->axle, wheel->rest_axes.z);
    contact->left = dg_cross(contact->normal, contact->forward);

    const dg_vec extreme =
        dg_wheel_extreme(wheel->axle, wheel->radius, ground->extent[1], contact->normal);
    contact->depth =
        -dg_dot(extreme, contact->normal) - dg_height_above(touch, dg_load(ground->center));
    contact->point = dg_add_scaled(dg_add(wheel->hub, extreme), contact->depth, contact->normal);
    contact->arm = contact->lever = dg_dot(extreme, dg_cross(wheel->axle, contact->forward));
    contact->ground_velocity = dg_into_axes(axes, dg_load(touch->velocity));
    contact->friction = wheel->friction * touch->friction;
    contact->tread.speed =
        dg_dot(dg_sub(dg_hub_velocity(wheel, system), contact->ground_velocity), contact->forward);
}

static void flatten(const dg_wheel *wheel, dg_contact *contact)
{
    const double share = dg_flattening(wheel, contact) / wheel->radius;
    contact->lever *= 1 - wheel->rolling_radius_loss * share;
    contact->arm = wheel->torque_arm == DG_LOADED_ARM ? contact->arm * (1 - share) : contact->lever;
}

static double likeness(const dg_contact *contact, const dg_touch *touch)
{
    return contact->found ? 1 + dg_dot(contact->world_normal, dg_load(touch->normal)) : 0;
}

/* A tread keeps its state with the ground that it is on: true if the touches come the other way
 * round from the contacts. */
static bool is_swapped(const dg_contact *contacts, const dg_ground_query *ground)
{
    if (!contacts[1].found && ground->count < 2)
        return false;
    double advantage = 0;
    for (size_t i = 0; i < ground->count; i++)
        advantage += likeness(&contacts[1 - i], &ground->touches[i]) -
                     likeness(&contacts[i], &ground->touches[i]);
    return advantage > 0;
}

/* Two touches close together press on the same rubber. What has been flattened by one is not there
 * for the other, so that a shallow crease is no stiffer than a plane. */
static void share_depth(dg_contact *contacts, const dg_touch *touches)
{
    const double a = contacts[0].depth, b = contacts[1].depth;
    const double ledge = dg_min(dg_height_above(&touches[0], dg_load(touches[1].point)),
                                dg_height_above(&touches[1], dg_load(touches[0].point)));
    const double overlap = dg_min(a, b) - dg_max(ledge, 0);
    if (overlap > 0) {
        contacts[0].depth -= overlap * b / (a + b);
        contacts[1].depth -= overlap * a / (a + b);
    }
}

static DG_WIDE void touch(dg_wheel *wheel, const dg_step *step, const dg_ground_query *ground)
{
    const bool was_clear = dg_main_contact(wheel)->depth < 0;
    const size_t swap = is_swapped(wheel->contacts, ground);
    for (size_t i = 0; i < DG_WHEEL_TOUCHES; i++) {
        dg_contact *contact = &wheel->contacts[i ^ swap];
        if (i < ground->count)
            locate(wheel, step->system, ground, &ground->touches[i], contact);
        else if (contact->found)
            *contact = (dg_contact){.tread = DG_IDLE_TREAD};
    }
    if (ground->count == 2)
        share_depth(wheel->contacts, ground->touches);
    for (size_t i = 0; i < ground->count; i++) {
        dg_contact *contact = &wheel->contacts[i ^ swap];
        if (ground->touches[i].soil || contact->rut.modulus != 0 || contact->climb != 0)
            dg_sink(wheel, step, ground->touches[i].soil, contact);
        if (wheel->rolling_radius_loss > 0 || wheel->torque_arm == DG_LOADED_ARM)
            flatten(wheel, contact);
    }
    watch_skipping(wheel, step, ground, was_clear);

    const dg_contact *main = dg_main_contact(wheel);
    const dg_body *body = &step->system->bodies[wheel->mount];
    if (main->found) {
        wheel->contact_point = dg_add(body->position, dg_from_axes(&body->axes, main->point));
        wheel->contact_normal = main->world_normal;
    }
}

void dg_wheel_touch(dg_wheel *wheel, const dg_step *step, const dg_ground_query *ground)
{
    touch(wheel, step, ground);
}

const dg_saved dg_contact_saved[] = {
    DG_SAVED_OF(dg_contact, found),
    DG_SAVED_OF(dg_contact, depth),
    DG_SAVED_OF(dg_contact, world_normal),
    DG_SAVED_OF(dg_contact, rut.modulus),
    DG_SAVED_OF(dg_contact, rut.sinkage),
    DG_SAVED_OF(dg_contact, rut.load),
    DG_SAVED_OF(dg_contact, climb),
    DG_SAVED_STRUCTS_OF(dg_contact, tread, dg_tread_saved, 1),
    {0},
};
