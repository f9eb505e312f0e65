/* From the ground's answer to a wheel's contacts. The ground is a plane through each touch. */
#include "wheels/gang.h"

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
/* Ground is to the side of a wheel if its normal has more than this along the axle. It counts once
 * it is this near, in radii, or will be within this many steps. */
#define SIDEWAYS 0.9
#define BESIDE 0.05
#define FORESIGHT 2
/* A depth that grows by more than this beyond the hub's motion has come from nowhere, in radii. It
 * is taken up at this speed, in m/s. */
#define SUDDEN 0.1
#define UPTAKE_SPEED 0.25

/* A kerb that it runs along is in reach, but is no reason to divide the step. */
static bool passes_beside(const dg_wheel *wheel, const dg_step *step, const dg_ground_query *ground)
{
    const dg_touch *touch = &ground->touches[1];
    const dg_vec normal = dg_load(touch->normal);
    if (fabs(dg_dot(dg_load(ground->axes[1]), normal)) < SIDEWAYS)
        return false;
    const dg_vec velocity = dg_from_axes(&step->system->bodies[wheel->mount].axes,
                                         dg_hub_velocity(wheel, step->system));
    const double closing = dg_dot(dg_sub(dg_load(touch->velocity), velocity), normal);
    return dg_height_above(touch, dg_probe_extreme(ground, normal)) >
           BESIDE * wheel->radius + FORESIGHT * step->h * dg_max(closing, 0);
}

static bool has_ledge(const dg_wheel *wheel, const dg_step *step, const dg_ground_query *ground)
{
    const dg_touch *touches = ground->touches;
    return ground->count == 2 &&
           dg_height_above(&touches[0], dg_load(touches[1].point)) > LEDGE * wheel->radius &&
           !passes_beside(wheel, step, ground);
}

static double pace_of(const dg_wheel *wheel, const dg_step *step, const dg_ground_query *ground)
{
    const double longest = wheel->skipping > 0 ? SKIPPING_STEP : INFINITY;
    if (!has_ledge(wheel, step, ground))
        return longest;
    return dg_min(STRIDE * wheel->radius / dg_length(dg_hub_velocity(wheel, step->system)),
                  longest);
}

static const dg_ground_query *answer_to(const dg_wheels *w, int lane,
                                        const dg_ground_query *leader_s)
{
    return leader_s + (w->each[lane]->query - w->each[0]->query);
}

double dg_wheels_pace(const void *leader, const dg_step *step, const dg_ground_query *ground)
{
    const dg_wheels w = dg_wheels_of(leader, step->system);
    double longest = INFINITY;
    for (int i = 0; i < w.count; i++)
        longest = dg_min(pace_of(w.each[i], step, answer_to(&w, i, ground)), longest);
    return longest;
}

/* `contact_normal` is still that of the last step. */
static void watch_skipping(dg_wheel *wheel, const dg_step *step, const dg_ground_query *ground,
                           bool was_clear)
{
    const dg_contact *now = dg_main_contact(wheel);
    const bool lands =
        was_clear && now->depth > 0 && dg_dot(wheel->contact_normal, now->world_normal) < EVEN;
    const bool strikes =
        has_ledge(wheel, step, ground) && fabs(now->tread.speed) * SKIPPING_TIME > wheel->radius;
    if (lands || strikes)
        wheel->skipping = step->settling ? 0 : SKIPPING_TIME;
    else if (wheel->skipping > 0)
        wheel->skipping -= step->h;
}

/* Along the ground. A wheel that lies flat on it keeps its own heading. */
DG_INLINE dg_vec4 forward_of(const dg_wheels *w, dg_vec4 axle, dg_vec4 normal)
{
    const dg_vec4 across = dg_cross4(axle, normal);
    const dg_quad upright = dg_sqrt4(dg_dot4(across, across));
    const dg_vec4 forward = dg_scale4(across, 1 / upright);
    const dg_mask flat = upright <= 1e-6;
    if (!dg_any(flat))
        return forward;
    const dg_vec4 own = dg_cross4(axle, DG_GATHER_VEC(w->each, rest_axes.z));
    return (dg_vec4){dg_pick(flat, own.x, forward.x), dg_pick(flat, own.y, forward.y),
                     dg_pick(flat, own.z, forward.z)};
}

/* Ground that is swapped, or moved by a host, may leave a tyre deep in it. As a spring, that would
 * throw the vehicle with energy that it never had. Returns the depth that the spring feels. */
DG_INLINE dg_quad temper(dg_contact *const c[4], const dg_step *step, dg_quad depth, dg_quad girth,
                         dg_vec4 velocity)
{
    const dg_quad last = dg_at_least(dg_max4(DG_GATHER(c, depth), DG_GATHER(c, last_depth)), 0);
    dg_quad excess = DG_GATHER(c, excess);
    if (dg_any((excess > 0) | (depth - last > SUDDEN * girth) | (depth > girth))) {
        excess = dg_at_least(dg_min4(excess - UPTAKE_SPEED * step->h, depth), 0);
        const dg_quad motion = DG_GATHER(c, last_h) * dg_sqrt4(dg_dot4(velocity, velocity));
        const dg_quad felt = depth - excess;
        const dg_mask sudden = (felt - last > SUDDEN * girth + motion) | (felt > girth);
        excess = dg_pick(sudden, depth - dg_keep(last < girth, last), excess);
        excess = step->settling ? dg_splat(0) : excess;
        DG_SCATTER(c, excess, excess);
    }
    DG_SCATTER(c, last_h, dg_splat(step->settling ? 0 : step->h));
    DG_SCATTER(c, last_depth, depth - excess);
    return depth - excess;
}

/* With dg_wheel_extreme, four at a time. */
DG_INLINE void locate(const dg_wheels *w, const dg_step *step,
                      const dg_ground_query *const ground[4], const dg_touch *const touch[4],
                      dg_contact *const c[4])
{
    const dg_vec4 world_normal = DG_GATHER_ARRAY(touch, normal), hub = DG_GATHER_VEC(w->each, hub);
    const dg_vec4 normal = dg_into_axes4(&w->body->axes, world_normal),
                  axle = DG_GATHER_VEC(w->each, axle);
    const dg_vec4 forward = forward_of(w, axle, normal);
    DG_SCATTER_VEC(c, world_normal, world_normal);
    DG_SCATTER_VEC(c, normal, normal);
    DG_SCATTER_VEC(c, forward, forward);

    const dg_quad radius = DG_GATHER(w->each, radius), half_width = DG_GATHER(ground, extent[1]);
    const dg_quad lean = dg_dot4(axle, normal), squared = radius * radius;
    const dg_quad flattening = (squared - half_width * half_width) * lean;
    const dg_quad girth = dg_sqrt4(squared - flattening * lean);
    const dg_vec4 extreme =
        dg_scale4(dg_add_scaled4(dg_scale4(normal, -squared), flattening, axle), 1 / girth);
    const dg_quad depth =
        girth - dg_dot4(dg_sub4(DG_GATHER_ARRAY(ground, center), DG_GATHER_ARRAY(touch, point)),
                        world_normal);
    const dg_quad lever = dg_dot4(extreme, dg_cross4(axle, forward));
    DG_SCATTER(c, girth, girth);
    if (w->solid)
        DG_SCATTER(c, height, radius + dg_dot4(extreme, DG_GATHER_VEC(w->each, rest_axes.z)));
    DG_SCATTER_VEC(c, point, dg_add_scaled4(dg_add4(hub, extreme), depth, normal));
    DG_SCATTER(c, lever, lever);
    DG_SCATTER(c, arm, lever);

    const dg_vec4 moving = dg_into_axes4(&w->body->axes, DG_GATHER_ARRAY(touch, velocity));
    const dg_vec4 velocity = dg_hub_velocities(w, step->system, hub);
    const dg_vec4 relative = dg_sub4(velocity, moving);
    const dg_quad felt = temper(c, step, depth, girth, relative);
    DG_SCATTER(c, depth, felt);
    DG_SCATTER_VEC(c, ground_velocity, moving);
    DG_SCATTER(c, friction, DG_GATHER(w->each, friction) * DG_GATHER(touch, friction));
    DG_SCATTER(c, tread.speed, dg_dot4(relative, forward));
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

/* What each wheel has been told. */
typedef struct answers {
    const dg_ground_query *ground[4];
    size_t swap[4];
    bool was_clear[4];
} answers;

/* Lanes that have no such touch work on a stand-in, and their contact is cleared. */
DG_INLINE void find_contacts(const dg_wheels *w, const dg_step *step, const answers *a,
                             size_t which)
{
    static const dg_touch stand_in = {.normal = {0, 0, 1}};
    dg_contact unused, *c[4];
    const dg_touch *touch[4];
    bool any = false;
    unused.depth = unused.excess = unused.last_depth = unused.last_h = 0;
    DG_UNROLL
    for (int i = 0; i < 4; i++) {
        const bool found = (which ^ a->swap[i]) < a->ground[i]->count;
        dg_contact *contact = &w->each[i]->contacts[which];
        if (contact->found && !found)
            *contact = (dg_contact){.tread = DG_IDLE_TREAD};
        any |= contact->found = found;
        c[i] = found ? contact : &unused;
        touch[i] = found ? &a->ground[i]->touches[which ^ a->swap[i]] : &stand_in;
    }
    if (any)
        locate(w, step, a->ground, touch, c);
}

static void press(dg_wheel *wheel, const dg_step *step, const dg_ground_query *ground, size_t swap)
{
    if (ground->count == 2)
        share_depth(wheel->contacts, ground->touches);
    for (size_t i = 0; i < ground->count; i++) {
        dg_contact *contact = &wheel->contacts[i ^ swap];
        if (ground->touches[i].soil || contact->rut.modulus != 0 || contact->climb != 0)
            dg_sink(wheel, step, ground->touches[i].soil, contact);
        if (wheel->rolling_radius_loss > 0 || wheel->torque_arm == DG_LOADED_ARM)
            flatten(wheel, contact);
    }
}

static DG_WIDE void touch(const dg_wheel *leader, const dg_step *step,
                          const dg_ground_query *ground)
{
    const dg_wheels w = dg_wheels_of(leader, step->system);
    answers a;
    DG_UNROLL
    for (int i = 0; i < 4; i++) {
        a.ground[i] = answer_to(&w, i, ground);
        a.swap[i] = is_swapped(w.each[i]->contacts, a.ground[i]);
        a.was_clear[i] = dg_main_contact(w.each[i])->depth < 0;
    }
    for (size_t which = 0; which < DG_WHEEL_TOUCHES; which++)
        find_contacts(&w, step, &a, which);
    for (int i = 0; i < w.count; i++) {
        dg_wheel *wheel = w.each[i];
        press(wheel, step, a.ground[i], a.swap[i]);
        watch_skipping(wheel, step, a.ground[i], a.was_clear[i]);
        const dg_contact *main = dg_main_contact(wheel);
        if (main->found) {
            wheel->contact_point =
                dg_add(w.body->position, dg_from_axes(&w.body->axes, main->point));
            wheel->contact_normal = main->world_normal;
        }
    }
}

void dg_wheels_touch(void *leader, const dg_step *step, const dg_ground_query *ground)
{
    touch(leader, step, ground);
}

const dg_saved dg_contact_saved[] = {
    DG_SAVED_OF(dg_contact, found),
    DG_SAVED_OF(dg_contact, depth),
    DG_SAVED_OF(dg_contact, excess),
    DG_SAVED_OF(dg_contact, last_depth),
    DG_SAVED_OF(dg_contact, last_h),
    DG_SAVED_OF(dg_contact, world_normal),
    DG_SAVED_OF(dg_contact, rut.modulus),
    DG_SAVED_OF(dg_contact, rut.sinkage),
    DG_SAVED_OF(dg_contact, rut.load),
    DG_SAVED_OF(dg_contact, climb),
    DG_SAVED_STRUCTS_OF(dg_contact, tread, dg_tread_saved, 1),
    {0},
};
