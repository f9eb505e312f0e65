#include "bodies/feet.h"

/* A host's body never moves quite as was solved. What it overlaps by is undone in this time, in
 * seconds, since the speed that undoes it stays as a bounce. */
#define LOOSE_RECOVERY_TIME 0.2

enum {
    NORMAL,
    ALONG,
    ACROSS,
    ROWS
};

const dg_saved dg_foot_contacts_saved[] = {
    DG_SAVED_OF(dg_foot_contacts, found),
    DG_SAVED_STRUCTS_OF(dg_foot_contacts, tread, dg_treads_saved, 1),
    {0},
};

const char *const dg_foot_row_names[] = {DG_FOOT_ROW_NAMES, NULL};

void dg_feet_declare(dg_feet *feet, int body, dg_layout *layout)
{
    int coordinates[6];
    dg_body_coordinates(layout, body, coordinates);
    feet->body = body;
    feet->scratch = dg_declare_scratch(layout, DG_BOX_TOUCHES * sizeof(dg_contact_point));
    feet->element = dg_declare_element(layout, coordinates, 6, DG_BOX_TOUCHES * ROWS);
}

void dg_feet_touch(dg_feet *feet, unsigned found)
{
    feet->touching = found != 0;
    for (size_t k = 0; k < DG_COUNT(feet->contacts); k++, found >>= DG_LANES) {
        feet->contacts[k].found = dg_mask_of(found);
        dg_treads_release(&feet->contacts[k].tread, ~found & 0xf);
    }
}

void dg_feet_stand(const dg_feet *feet, const dg_step *step, unsigned found)
{
    DG_EACH_LANE (foot, step->contact_rows ? found : 0)
        dg_stand_on(step, dg_feet_in(feet, step)[foot].touch,
                    (dg_rows){feet->element, .first = foot * ROWS, .count = ROWS});
}

void dg_feet_reset(dg_feet *feet)
{
    feet->load = 0;
    dg_feet_touch(feet, 0);
}

/* Dry friction: no carcass, and no slip short of the grip. */
DG_INLINE dg_sliders sliders_of(const dg_foot_contacts *contacts, const dg_contact_point *four)
{
    const dg_quad zero = {0};
    dg_slip_curves curves = {.grip = zero};
    DG_EACH_LANE (i, dg_bits(contacts->found))
        curves.grip[i] = four[i].friction;
    return dg_sliders_of(&contacts->tread, &curves, zero, zero);
}

/* The rows of one foot. `ground` is the velocity that their laws are relative to. */
static void set_rows(const dg_feet *feet, const dg_step *step, int foot, dg_row_law normal,
                     const dg_laws grip[2], dg_vec ground)
{
    const dg_contact_point *p = &dg_feet_in(feet, step)[foot];
    const dg_treads *tread = &feet->contacts[foot / DG_LANES].tread;
    const int i = foot % DG_LANES;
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
        dg_add_row(step->system, feet->element, foot * ROWS + row, jacobian, law);
        if (row != NORMAL)
            dg_guess_force(step->system, feet->element, foot * ROWS + row,
                           dg_dot(force, ways[row]));
    }
}

static dg_row_law normal_law(const dg_feet *feet, const dg_step *step, const dg_contact_point *p)
{
    const double mass = step->system->bodies[feet->body].mass;
    const double share = dg_max(step->h, DG_RECOVERY_TIME) / LOOSE_RECOVERY_TIME;
    if (p->is_loose && p->depth > 0)
        return dg_contact_barrier(-p->depth * share, INFINITY, step, mass);
    const double *speeds = dg_body_speeds(step->system, feet->body);
    const dg_vec velocity = dg_add(dg_load(speeds), dg_cross(dg_load(speeds + 3), p->point));
    const double closing = dg_dot(dg_sub(p->ground_velocity, velocity), p->axes.z);
    return dg_contact_barrier(-p->depth, closing, step, mass);
}

void dg_feet_describe(const dg_feet *feet, const dg_step *step)
{
    for (int first = 0; feet->touching && first < DG_BOX_TOUCHES; first += DG_LANES) {
        const dg_foot_contacts *contacts = &feet->contacts[first / DG_LANES];
        const dg_contact_point *four = dg_feet_in(feet, step) + first;
        const dg_sliders sliders = sliders_of(contacts, four);
        dg_laws grip[2];
        dg_treads_describe(&contacts->tread, &sliders, step, grip);
        DG_EACH_LANE (i, dg_bits(contacts->found))
            set_rows(feet, step, first + i, normal_law(feet, step, &four[i]), grip,
                     four[i].ground_velocity);
    }
}

void dg_feet_describe_settling(const dg_feet *feet, const dg_step *step)
{
    for (int first = 0; feet->touching && first < DG_BOX_TOUCHES; first += DG_LANES) {
        const dg_foot_contacts *contacts = &feet->contacts[first / DG_LANES];
        const dg_contact_point *four = dg_feet_in(feet, step) + first;
        const dg_laws holding = dg_treads_holding(&contacts->tread, step->h);
        DG_EACH_LANE (i, dg_bits(contacts->found))
            set_rows(feet, step, first + i, dg_settling_barrier(-four[i].depth, step->h),
                     (dg_laws[]){holding, holding}, DG_ZERO);
    }
}

/* What the solve made of four feet's rows. One that does not touch has none, and so no force. */
typedef struct outcome {
    dg_sliders sliders;
    dg_planar4 force, yielded;
    dg_quad load;
} outcome;

static void read_outcome(dg_feet *feet, const dg_step *step, int first, outcome *o)
{
    o->sliders = sliders_of(&feet->contacts[first / DG_LANES], dg_feet_in(feet, step) + first);
    for (int i = 0, row = first * ROWS; i < DG_LANES; i++, row += ROWS) {
        feet->load += o->load[i] = dg_row_force(step->system, feet->element, row + NORMAL);
        o->force.x[i] = dg_row_force(step->system, feet->element, row + ALONG);
        o->force.y[i] = dg_row_force(step->system, feet->element, row + ACROSS);
        o->yielded.x[i] = dg_row_slip(step->system, feet->element, row + ALONG);
        o->yielded.y[i] = dg_row_slip(step->system, feet->element, row + ACROSS);
    }
}

bool dg_feet_review(dg_feet *feet, const dg_step *step)
{
    bool repeat = false;
    feet->load = 0;
    for (int first = 0; feet->touching && first < DG_BOX_TOUCHES; first += DG_LANES) {
        outcome o;
        read_outcome(feet, step, first, &o);
        repeat |= dg_any(dg_treads_review(&feet->contacts[first / DG_LANES].tread, &o.sliders,
                                          step->h, o.force, o.yielded, o.load));
    }
    return repeat;
}

void dg_feet_review_settling(dg_feet *feet, const dg_step *step)
{
    feet->load = 0;
    for (int first = 0; feet->touching && first < DG_BOX_TOUCHES; first += DG_LANES) {
        outcome o;
        read_outcome(feet, step, first, &o);
        dg_treads_hold(&feet->contacts[first / DG_LANES].tread, &o.sliders, o.force, o.load);
    }
}
