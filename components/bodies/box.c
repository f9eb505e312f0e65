#include "bodies/box.h"

/* A stand-in is looked at once its vehicle leans by more than 45 degrees: the cosine of that. */
#define UPRIGHT 0.7
#define LEAST_STAND_IN 0.1 /* m */

/* Along x, the mass lies at a mean square distance of (Iyy + Izz - Ixx) / 2 m from its centre. No
 * body with that inertia can be smaller. */
static double least_size(double mass, double others, double own)
{
    return dg_max(2 * sqrt(dg_max(others - own, 0) / (2 * mass)), LEAST_STAND_IN);
}

/* The body whose wheels keep this one off the ground, or DG_NO_BODY if there are no wheels. */
static int carrier_of(int body, const dg_layout *layout)
{
    if (layout->bodies.items[body].has_running_gear)
        return body;
    DG_EACH (dg_body_shape, other, layout->bodies)
        if (other->has_running_gear)
            return 0;
    return DG_NO_BODY;
}

void dg_box_tune(dg_box *box, const dg_system *system, double mass, dg_vec center, dg_vec inertia)
{
    const bool given = !isnan(box->given_size.x);
    const dg_vec i = inertia;
    box->carrier = given ? DG_NO_BODY : carrier_of(box->feet.body, system->layout);
    box->center = given ? box->given_center : center;
    box->size = box->carrier == DG_NO_BODY
                    ? box->given_size
                    : (dg_vec){least_size(mass, i.y + i.z, i.x), least_size(mass, i.z + i.x, i.y),
                               least_size(mass, i.x + i.y, i.z)};
}

/* A stand-in leaves to the wheels whatever they can stand on, so it never changes how they drive.
 */
static bool is_left_to_wheels(const dg_box *box, const dg_step *step, dg_vec normal)
{
    return box->carrier != DG_NO_BODY &&
           dg_dot(step->system->bodies[box->carrier].axes.z, normal) > UPRIGHT;
}

bool dg_box_probe(const dg_box *box, const dg_step *step, dg_ground_query *query)
{
    if (isnan(box->size.x) || is_left_to_wheels(box, step, DG_UP))
        return false;
    const dg_body *body = &step->system->bodies[box->feet.body];
    const double *speeds = dg_body_speeds(step->system, box->feet.body);
    const dg_vec travel = dg_scale(dg_load(speeds), step->h);
    const double arm = dg_length(box->size) / 2 + dg_length(dg_sub(box->center, body->center));
    dg_aim_box(query, dg_body_point(body, dg_add_scaled(box->center, 0.5, travel)), &body->axes,
               box->size, travel, step->h * arm * dg_length(dg_load(speeds + 3)));
    return true;
}

bool dg_box_probe_settling(const dg_box *box, const dg_step *step, dg_ground_query *query)
{
    const bool asks = box->carrier == DG_NO_BODY && dg_box_probe(box, step, query);
    query->reach = DG_SETTLING_REACH;
    return asks;
}

/* Returns the octant. */
static int locate(const dg_box *box, const dg_body *body, const dg_touch *touch,
                  dg_contact_point *found)
{
    const dg_vec normal = dg_into_axes(&body->axes, dg_load(touch->normal));
    const dg_vec middle = dg_sub(box->center, body->center), half = dg_scale(box->size, 0.5);
    const dg_vec ground =
        dg_sub(dg_into_axes(&body->axes, dg_sub(dg_load(touch->point), body->position)), middle);
    const dg_vec local = dg_onto_box(half, ground, touch->depth, normal);
    *found =
        (dg_contact_point){.touch = touch,
                           .depth = dg_dot(dg_sub(ground, local), normal),
                           .friction = box->friction * touch->friction,
                           .point = dg_add(middle, local),
                           .ground_velocity = dg_into_axes(&body->axes, dg_load(touch->velocity)),
                           .axes = dg_axes_around(normal)};
    return dg_octant_of(local);
}

/* Friction keeps its state with a foot, so the outermost touch of an octant has that octant's, and
 * any other a spare one. */
void dg_box_prepare(dg_box *box, const dg_step *step, const dg_ground_query *ground)
{
    if (!ground->count) {
        if (box->feet.touching)
            dg_feet_reset(&box->feet);
        return;
    }
    dg_contact_point *feet = dg_feet_in(&box->feet, step);
    dg_contact_point others[DG_BOX_TOUCHES];
    unsigned octants = 0;
    int count = 0;
    for (const dg_touch *touch = ground->touches; touch < ground->touches + ground->count;
         touch++) {
        if (is_left_to_wheels(box, step, dg_load(touch->normal)))
            continue;
        dg_contact_point fresh;
        const int octant = locate(box, &step->system->bodies[box->feet.body], touch, &fresh);
        fresh.is_loose = dg_is_on_loose(step, ground, (size_t)(touch - ground->touches));
        const bool is_taken = octants >> octant & 1;
        const bool is_inner = is_taken && dg_length(fresh.point) <= dg_length(feet[octant].point);
        if (is_taken)
            others[count++] = is_inner ? fresh : feet[octant];
        if (!is_inner)
            feet[octant] = fresh;
        octants |= 1U << octant;
    }
    for (int i = 0; i < count; i++, octants |= octants + 1)
        feet[__builtin_ctz(~octants)] = others[i];
    dg_feet_touch(&box->feet, octants);
    dg_feet_stand(&box->feet, step, octants);
}
