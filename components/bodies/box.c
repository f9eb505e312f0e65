#include "bodies/box.h"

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

/* Where an octant touches, in a step. Vectors are in the body's axes, from the body's centre. */
typedef struct patch {
    double depth, friction;
    dg_vec point, ground_velocity;
    dg_axes axes; /* z is the normal */
} patch;

const dg_saved dg_box_contacts_saved[] = {
    DG_SAVED_OF(dg_box_contacts, found),
    DG_SAVED_STRUCTS_OF(dg_box_contacts, tread, dg_treads_saved, 1),
    {0},
};

static patch *patches_of(const dg_box *box, const dg_step *step)
{
    return (patch *)(void *)(step->system->scratch + box->scratch);
}

void dg_box_declare(dg_box *box, int body, dg_layout *layout)
{
    int coordinates[6];
    dg_body_coordinates(layout, body, coordinates);
    box->body = body;
    box->scratch = dg_declare_scratch(layout, DG_BOX_TOUCHES * sizeof(patch));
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
           dg_dot(step->system->bodies[box->carrier].axes.z, normal) > UPRIGHT;
}

/* `octants` has a bit for each. */
static void keep_only(dg_box *box, unsigned octants)
{
    for (size_t k = 0; k < DG_COUNT(box->contacts); k++, octants >>= DG_LANES) {
        box->contacts[k].found = dg_mask_of(octants);
        dg_treads_release(&box->contacts[k].tread, ~octants & 0xf);
    }
}

void dg_box_reset(dg_box *box)
{
    box->touching = false;
    box->load = 0;
    keep_only(box, 0);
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
    query->reach = MARGIN + step->h * arm * dg_length(dg_load(speeds + 3));
    return true;
}

bool dg_box_probe_settling(const dg_box *box, const dg_step *step, dg_ground_query *query)
{
    const bool asks = box->carrier == DG_NO_BODY && dg_box_probe(box, step, query);
    query->reach = SETTLING_MARGIN;
    return asks;
}

/* The tangents stay put for as long as the normal does. */
static dg_axes axes_around(dg_vec normal)
{
    const dg_vec aside = fabs(normal.y) < 0.8 ? (dg_vec){0, 1, 0} : (dg_vec){0, 0, 1};
    const dg_vec x = dg_normalized(dg_cross(aside, normal));
    return (dg_axes){x, dg_cross(normal, x), normal};
}

/* Brings a touch of the stretched box back onto the real one. Returns the octant. */
static int locate(const dg_box *box, const dg_body *body, const dg_touch *touch, patch *found)
{
    const dg_vec normal = dg_into_axes(&body->axes, dg_load(touch->normal));
    const dg_vec middle = dg_sub(box->center, body->center), half = dg_scale(box->size, 0.5);
    const dg_vec ground =
        dg_sub(dg_into_axes(&body->axes, dg_sub(dg_load(touch->point), body->position)), middle);
    const dg_vec stretched = dg_add_scaled(ground, -touch->depth, normal);
    const dg_vec local = {dg_clamp(stretched.x, -half.x, half.x),
                          dg_clamp(stretched.y, -half.y, half.y),
                          dg_clamp(stretched.z, -half.z, half.z)};
    *found = (patch){.depth = dg_dot(dg_sub(ground, local), normal),
                     .friction = box->friction * touch->friction,
                     .point = dg_add(middle, local),
                     .ground_velocity = dg_into_axes(&body->axes, dg_load(touch->velocity)),
                     .axes = axes_around(normal)};
    return dg_octant_of(local);
}

/* Each octant keeps its deepest touch. */
void dg_box_prepare(dg_box *box, const dg_step *step, const dg_ground_query *ground)
{
    if (!ground->count) {
        if (box->touching)
            dg_box_reset(box);
        return;
    }
    patch *patches = patches_of(box, step);
    unsigned octants = 0;
    for (const dg_touch *touch = ground->touches; touch < ground->touches + ground->count;
         touch++) {
        if (is_left_to_wheels(box, step, dg_load(touch->normal)))
            continue;
        patch fresh;
        const int octant = locate(box, &step->system->bodies[box->body], touch, &fresh);
        if (!(octants >> octant & 1) || fresh.depth > patches[octant].depth)
            patches[octant] = fresh;
        octants |= 1U << octant;
    }
    box->touching = true;
    keep_only(box, octants);
}

/* Dry friction: no carcass, and no slip short of the grip. */
DG_INLINE dg_sliders sliders_of(const dg_box_contacts *contacts, const patch *four)
{
    const dg_quad zero = {0};
    dg_slip_curves curves = {.grip = zero};
    DG_EACH_LANE (i, dg_bits(contacts->found))
        curves.grip[i] = four[i].friction;
    return dg_sliders_of(&contacts->tread, &curves, zero, zero);
}

/* The rows of one octant. `ground` is the velocity that their laws are relative to. */
static void set_rows(const dg_box *box, const dg_step *step, int octant, dg_row_law normal,
                     const dg_laws grip[2], dg_vec ground)
{
    const patch *p = &patches_of(box, step)[octant];
    const dg_treads *tread = &box->contacts[octant / DG_LANES].tread;
    const int i = octant % DG_LANES;
    const double x = tread->direction.x[i], y = tread->direction.y[i];
    const dg_vec force = {tread->force.x[i], tread->force.y[i], 0};
    const dg_vec ways[ROWS] = {[NORMAL] = DG_UP, [ALONG] = {x, y, 0}, [ACROSS] = {-y, x, 0}};
    for (int row = 0; row < ROWS; row++) {
        const dg_vec direction = dg_from_axes(&p->axes, ways[row]);
        const dg_laws *laws = &grip[row == ACROSS];
        dg_row_law law = {laws->min[i], laws->max[i], laws->target[i], laws->compliance[i]};
        double jacobian[6];
        dg_store(jacobian, direction);
        dg_store(jacobian + 3, dg_cross(p->point, direction));
        law = row == NORMAL ? normal : law;
        law.target += dg_dot(ground, direction);
        dg_add_row(step->system, box->element, octant * ROWS + row, jacobian, law);
        if (row != NORMAL)
            dg_guess_force(step->system, box->element, octant * ROWS + row,
                           dg_dot(force, ways[row]));
    }
}

void dg_box_describe(const dg_box *box, const dg_step *step)
{
    for (int first = 0; box->touching && first < DG_BOX_TOUCHES; first += DG_LANES) {
        const dg_box_contacts *contacts = &box->contacts[first / DG_LANES];
        const patch *four = patches_of(box, step) + first;
        const dg_sliders sliders = sliders_of(contacts, four);
        dg_laws grip[2];
        dg_treads_describe(&contacts->tread, &sliders, step, grip);
        DG_EACH_LANE (i, dg_bits(contacts->found))
            set_rows(box, step, first + i,
                     dg_contact_barrier(-four[i].depth, step, step->system->bodies[box->body].mass),
                     grip, four[i].ground_velocity);
    }
}

void dg_box_describe_settling(const dg_box *box, const dg_step *step)
{
    for (int first = 0; box->touching && first < DG_BOX_TOUCHES; first += DG_LANES) {
        const dg_box_contacts *contacts = &box->contacts[first / DG_LANES];
        const patch *four = patches_of(box, step) + first;
        const dg_laws holding = dg_treads_holding(&contacts->tread, step->h);
        DG_EACH_LANE (i, dg_bits(contacts->found))
            set_rows(box, step, first + i, dg_settling_barrier(-four[i].depth, step->h),
                     (dg_laws[]){holding, holding}, DG_ZERO);
    }
}

/* What the solve made of four octants' rows. One that does not touch has none, and so no force. */
typedef struct outcome {
    dg_sliders sliders;
    dg_planar4 force, yielded;
    dg_quad load;
} outcome;

static void read_outcome(dg_box *box, const dg_step *step, int first, outcome *o)
{
    o->sliders = sliders_of(&box->contacts[first / DG_LANES], patches_of(box, step) + first);
    for (int i = 0, row = first * ROWS; i < DG_LANES; i++, row += ROWS) {
        box->load += o->load[i] = dg_row_force(step->system, box->element, row + NORMAL);
        o->force.x[i] = dg_row_force(step->system, box->element, row + ALONG);
        o->force.y[i] = dg_row_force(step->system, box->element, row + ACROSS);
        o->yielded.x[i] = dg_row_slip(step->system, box->element, row + ALONG);
        o->yielded.y[i] = dg_row_slip(step->system, box->element, row + ACROSS);
    }
}

bool dg_box_review(dg_box *box, const dg_step *step)
{
    bool repeat = false;
    box->load = 0;
    for (int first = 0; box->touching && first < DG_BOX_TOUCHES; first += DG_LANES) {
        outcome o;
        read_outcome(box, step, first, &o);
        repeat |= dg_any(dg_treads_review(&box->contacts[first / DG_LANES].tread, &o.sliders,
                                          step->h, o.force, o.yielded, o.load));
    }
    return repeat;
}

void dg_box_review_settling(dg_box *box, const dg_step *step)
{
    box->load = 0;
    for (int first = 0; box->touching && first < DG_BOX_TOUCHES; first += DG_LANES) {
        outcome o;
        read_outcome(box, step, first, &o);
        dg_treads_hold(&box->contacts[first / DG_LANES].tread, &o.sliders, o.force, o.load);
    }
}
