#include "bodies/box.h"

#include "wheels/tread_rows.h"

enum {
    NORMAL,
    ALONG,
    ACROSS,
    ROWS
};

/* Ground is looked for this far beyond the step's motion, in metres. */
#define MARGIN 0.02
#define SETTLING_MARGIN 0.3

/* A stand-in is looked at once its vehicle leans by more than 45 degrees: the cosine of that. */
#define UPRIGHT 0.7
#define LEAST_STAND_IN 0.1 /* m */
#define WEDGING_SPEED 5.0  /* m/s */

void dg_box_declare(dg_box *box, int body, dg_layout *layout)
{
    int coordinates[6];
    dg_body_coordinates(layout, body, coordinates);
    box->body = body;
    box->element = dg_declare_element(layout, coordinates, 6, DG_BOX_TOUCHES * ROWS);
}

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
    box->carrier = given ? DG_NO_BODY : carrier_of(box->body, system->layout);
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
           (step->settling || dg_dot(step->system->bodies[box->carrier].axes.z, normal) > UPRIGHT);
}

void dg_box_reset(dg_box *box)
{
    box->touching = false;
    box->load = 0;
    for (int i = 0; i < DG_BOX_TOUCHES; i++)
        box->contacts[i] = (dg_box_contact){.tread = DG_IDLE_TREAD};
}

/* It asks with a box that is stretched over the step's travel, so that ground which it merely
 * passes over at speed costs nothing. */
bool dg_box_probe(const dg_box *box, const dg_step *step, dg_ground_query *query)
{
    if (isnan(box->size.x) || is_left_to_wheels(box, step, DG_UP))
        return false;
    const dg_body *body = &step->system->bodies[box->body];
    const double *speeds = dg_body_speeds(step->system, box->body);
    const dg_vec travel = dg_scale(dg_load(speeds), step->h);
    const dg_vec stretch = {fabs(travel.x), fabs(travel.y), fabs(travel.z)};
    query->probe = DG_BOX_PROBE;
    dg_store(query->travel, travel);
    dg_aim_probe(query, dg_body_point(body, dg_add_scaled(box->center, 0.5, travel)), &body->axes,
                 dg_scale(dg_add(box->size, stretch), 0.5));
    const double arm = dg_length(box->size) / 2 + dg_length(dg_sub(box->center, body->center));
    query->reach =
        step->settling ? SETTLING_MARGIN : MARGIN + step->h * arm * dg_length(dg_load(speeds + 3));
    return true;
}

/* The tangents stay put for as long as the normal does. */
static dg_axes axes_around(dg_vec normal)
{
    const dg_vec aside = fabs(normal.y) < 0.8 ? (dg_vec){0, 1, 0} : (dg_vec){0, 0, 1};
    const dg_vec x = dg_normalized(dg_cross(aside, normal));
    return (dg_axes){x, dg_cross(normal, x), normal};
}

/* Brings a touch of the stretched box back onto the real one. Returns the octant. */
static int locate(const dg_box *box, const dg_body *body, const dg_touch *touch,
                  dg_box_contact *contact)
{
    const dg_vec normal = dg_into_axes(&body->axes, dg_load(touch->normal));
    const dg_vec middle = dg_sub(box->center, body->center), half = dg_scale(box->size, 0.5);
    const dg_vec ground =
        dg_sub(dg_into_axes(&body->axes, dg_sub(dg_load(touch->point), body->position)), middle);
    const dg_vec stretched = dg_add_scaled(ground, -touch->depth, normal);
    const dg_vec local = {dg_clamp(stretched.x, -half.x, half.x),
                          dg_clamp(stretched.y, -half.y, half.y),
                          dg_clamp(stretched.z, -half.z, half.z)};
    *contact =
        (dg_box_contact){.found = true,
                         .depth = dg_dot(dg_sub(ground, local), normal),
                         .point = dg_add(middle, local),
                         .ground_velocity = dg_into_axes(&body->axes, dg_load(touch->velocity)),
                         .axes = axes_around(normal),
                         .tread.curve.grip = box->friction * touch->friction};
    return dg_octant_of(local);
}

void dg_box_prepare(dg_box *box, const dg_step *step, const dg_ground_query *ground)
{
    if (!ground->count) {
        if (box->touching)
            dg_box_reset(box);
        return;
    }
    box->touching = true;
    for (int i = 0; i < DG_BOX_TOUCHES; i++)
        box->contacts[i].found = false;
    for (size_t i = 0; i < ground->count; i++) {
        if (is_left_to_wheels(box, step, dg_load(ground->touches[i].normal)))
            continue;
        dg_box_contact fresh;
        dg_box_contact *kept = &box->contacts[locate(box, &step->system->bodies[box->body],
                                                     &ground->touches[i], &fresh)];
        if (kept->found && kept->depth >= fresh.depth)
            continue;
        kept->tread.curve = fresh.tread.curve;
        fresh.tread = kept->tread;
        *kept = fresh;
    }
    for (int i = 0; i < DG_BOX_TOUCHES; i++)
        if (!box->contacts[i].found)
            box->contacts[i] = (dg_box_contact){.tread = DG_IDLE_TREAD};
}

static void set_row(const dg_element *element, int row, const dg_box_contact *contact,
                    dg_vec direction, dg_row_law law, const dg_step *step)
{
    double jacobian[6];
    dg_store(jacobian, direction);
    dg_store(jacobian + 3, dg_cross(contact->point, direction));
    law.target += step->settling ? 0 : dg_dot(contact->ground_velocity, direction);
    dg_add_row(step->system, element, row, jacobian, law);
}

/* A box that is wedged cannot come back out of all that it is in, and rigid rows would try with any
 * force. So a row gives its recovery up at a blow of WEDGING_SPEED. */
static dg_row_law normal_law(const dg_box *box, double depth, const dg_step *step)
{
    dg_row_law law =
        step->settling ? dg_settling_barrier(-depth, step->h) : dg_barrier(-depth, step->h);
    if (depth > 0 && !step->settling)
        law.compliance =
            law.target * step->h / (step->system->bodies[box->body].mass * WEDGING_SPEED);
    return law;
}

static void describe_contact(const dg_box *box, const dg_element *element, int index,
                             const dg_laws laws[2], const dg_step *step)
{
    const dg_box_contact *contact = &box->contacts[index];
    const dg_tread *tread = &contact->tread;
    const int lane = index % 4;
    set_row(element, index * ROWS + NORMAL, contact, contact->axes.z,
            normal_law(box, contact->depth, step), step);
    dg_planar n = tread->direction;
    for (int k = 0; k < 2; k++, n = (dg_planar){-n.y, n.x}) {
        const int row = index * ROWS + ALONG + k;
        const dg_row_law law = {laws[k].min[lane], laws[k].max[lane], laws[k].target[lane],
                                laws[k].compliance[lane]};
        set_row(element, row, contact, dg_from_axes(&contact->axes, (dg_vec){n.x, n.y, 0}), law,
                step);
        dg_guess_force(step->system, element, row, tread->force.x * n.x + tread->force.y * n.y);
    }
}

DG_INLINE dg_treads treads_from(dg_box_contact *first)
{
    return dg_treads_of(&first[0].tread, &first[1].tread, &first[2].tread, &first[3].tread);
}

static DG_WIDE void describe(dg_box *box, const dg_step *step)
{
    const dg_element *element = box->element;
    for (int first = 0; first < DG_BOX_TOUCHES; first += 4) {
        const dg_treads treads = treads_from(box->contacts + first);
        dg_laws laws[2];
        dg_treads_describe(&treads, step, laws);
        for (int i = first; i < first + 4; i++)
            if (box->contacts[i].found)
                describe_contact(box, element, i, laws, step);
    }
}

void dg_box_describe(dg_box *box, const dg_step *step)
{
    if (box->touching)
        describe(box, step);
}

/* A contact that was not found has no rows, and so stays idle. */
static DG_WIDE bool review(dg_box *box, const dg_step *step)
{
    const dg_element *element = box->element;
    dg_mask repeat = {0};
    for (int first = 0; first < DG_BOX_TOUCHES; first += 4) {
        dg_planar4 force = {{0}, {0}}, yielded = force;
        dg_quad load = {0};
        for (int lane = 0, row = first * ROWS; lane < 4; lane++, row += ROWS) {
            box->load += load[lane] = dg_row_force(step->system, element, row + NORMAL);
            force.x[lane] = dg_row_force(step->system, element, row + ALONG);
            force.y[lane] = dg_row_force(step->system, element, row + ACROSS);
            yielded.x[lane] = dg_row_slip(step->system, element, row + ALONG);
            yielded.y[lane] = dg_row_slip(step->system, element, row + ACROSS);
        }
        dg_treads treads = treads_from(box->contacts + first);
        repeat |= dg_treads_review(&treads, step, force, yielded, load);
    }
    return dg_any(repeat);
}

bool dg_box_review(dg_box *box, const dg_step *step)
{
    box->load = 0;
    return box->touching && review(box, step);
}
