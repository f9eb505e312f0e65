/* A point mass that slides along a line of its body on a spring, and spins relative to that body.
 * Since the spin is relative, drive and brake torques react on the body by themselves. */
#include "wheels/axle.h"
#include "wheels/springs.h"
#include "wheels/stages.h"
#include "wheels/wheel_fields.h"

#define THINNEST 0.02 /* a half width, in radii */

static const dg_saved SAVED_CONTACT[] = {
    DG_SAVED_OF(dg_contacts, found),
    DG_SAVED_OF(dg_contacts, depth),
    DG_SAVED_OF(dg_contacts, excess),
    DG_SAVED_OF(dg_contacts, last_depth),
    DG_SAVED_OF(dg_contacts, last_h),
    DG_SAVED_OF(dg_contacts, world_normal),
    DG_SAVED_IN(dg_contacts, rut.sinkage, sinkage),
    DG_SAVED_OF(dg_contacts, climb),
    DG_SAVED_STRUCTS_OF(dg_contacts, tread, dg_treads_saved, 1),
    {0},
};

static const dg_saved SAVED[] = {
    DG_SAVED(angle),
    DG_SAVED(skipping),
    DG_SAVED(settled_by),
    DG_SAVED(tuned_radius),
    DG_SAVED_PARTS(contacts, SAVED_CONTACT),
    DG_SAVED(bed.pressed),
    DG_SAVED(bed.dug),
    DG_SAVED(bed.x),
    DG_SAVED(bed.y),
    {0},
};

#define CONTACT_ROWS(n)                                                       \
    "contact " #n " normal", "contact " #n " along", "contact " #n " across", \
        "contact " #n " rolling", "contact " #n " rim", "contact " #n " compaction"
static const char *const ROW_NAMES[] = {
    CONTACT_ROWS(1),    CONTACT_ROWS(2), "stop 1 bump", "stop 1 droop",
    "brake 1 friction", "bulldozing",    NULL};

static void set_bit(unsigned *lanes, int lane, bool has)
{
    *lanes = (*lanes & ~(1U << lane)) | (unsigned)has << lane;
}

static void declare_batch(dg_wheels *w, dg_layout *layout)
{
    w->placements = DG_NEW(layout->pool, dg_pose, DG_LANES);
    w->scratch = dg_declare_scratch(layout, sizeof(dg_stance));
    w->live = (dg_mask){0, 1, 2, 3} < w->lanes.count;
    for (int i = 0; i < w->lanes.count; i++)
        set_bit(&w->on_axles, i, w->suspension[i]);
    for (int k = 0; k < DG_WHEEL_TOUCHES; k++)
        dg_treads_release(&w->contacts[k].tread, 0xf);
    w->batch =
        dg_declare_batch(layout, w->mount[0], DG_OPPOSITE + (w->on_axles != 0), DG_WHEEL_ROWS);
    layout->bodies.items[w->mount[0]].has_running_gear = true;
}

static void declare(void *self, const dg_declaration *declaration)
{
    dg_wheels *w = dg_batched(self);
    const int i = dg_lane_of(self);
    dg_layout *layout = declaration->layout;
    if (i == 0)
        declare_batch(w, layout);
    DG_ASSERT(w->mount[i] == w->mount[0]);
    const int travel = dg_declare_travel(w, i, layout);
    w->opposite[i] = w->suspension[i] ? dg_declare_opposite(w, i, layout) : travel;
    dg_declare_lane(layout, w->batch, (const int[]){travel, w->shaft[i], w->opposite[i]});
    w->rotor[i] = dg_declare_rotor(layout, w->shaft[i], DG_NO_BODY);
    w->placements[i] = declaration->placement;
}

static bool check_tmeasy(const char *name, const dg_array *list, double load, dg_writer *fault)
{
    const size_t both = 2 * (size_t)DG_TM_NUMBERS;
    if (list->count != DG_TM_NUMBERS && list->count != both) {
        dg_write(fault,
                 "%s has %zu numbers; expected 5 (slope, peak, its slip, sliding force, its slip), "
                 "or 10 with those at twice the nominal load",
                 name, list->count);
        return false;
    }
    for (const double *p = list->numbers; p < list->numbers + list->count; p += DG_TM_NUMBERS)
        if (p[DG_TM_SLIDING] > p[DG_TM_PEAK] || p[DG_TM_SLIDING_SLIP] <= p[DG_TM_PEAK_SLIP]) {
            dg_write(fault,
                     "%s slides with %g from a slip of %g; expected no more than its peak, "
                     "%g, and after that peak's slip, %g",
                     name, p[DG_TM_SLIDING], p[DG_TM_SLIDING_SLIP], p[DG_TM_PEAK],
                     p[DG_TM_PEAK_SLIP]);
            return false;
        }
    if (list->count == both && isnan(load)) {
        dg_write(fault, "%s is given at two loads; set tmeasy_load to the first", name);
        return false;
    }
    return true;
}

static void check(const void *self, dg_writer *fault)
{
    const dg_wheels *w = dg_batched(self);
    const int i = dg_lane_of(self);
    const double load = w->tire.details->tmeasy.load[i];
    if (dg_check_springs(w, i, fault) && check_tmeasy("tmeasy_x", w->tire.tmeasy_x[i], load, fault))
        check_tmeasy("tmeasy_y", w->tire.tmeasy_y[i], load, fault);
}

/* A tread that a new radius or place puts into the ground would be a spring loaded from nothing. */
static void reshape(dg_wheels *w, int i, dg_pose place)
{
    const double growth = (w->tire.radius[i] - w->tuned_radius[i]) +
                          (w->rest_transform[i].position.z - place.position.z);
    for (dg_contacts *c = w->contacts; c < w->contacts + DG_WHEEL_TOUCHES; c++)
        if (w->tuned_radius[i] > 0 && c->found[i])
            c->excess[i] = dg_max(c->excess[i] + growth, 0);
    w->tuned_radius[i] = w->tire.radius[i];
    w->rest_transform[i] = (dg_pose){place.position, dg_quat_normalized(place.rotation)};
}

/* A caliper that pitches with the travel carries the braked tread forward of the hub. */
static void tune_suspension(dg_wheels *w, int i)
{
    const dg_axes axes = dg_axes_of(w->rest_transform[i].rotation);
    const double recession = tan(w->details->anti_squat_angle[i]),
                 dive = w->details->anti_dive_angle[i];
    dg_set_lane(&w->left, i, axes.y);
    dg_set_lane(&w->up, i, axes.z);
    dg_set_lane(&w->path, i, dg_add_scaled(axes.z, -recession, axes.x));
    w->caliper_turn[i] = isnan(dive) ? 0 : -(tan(dive) + recession) / w->tire.radius[i];
    set_bit(&w->with_tables, i, w->spring_table[i]->count || w->damper_table[i]->count);
    set_bit(&w->with_steer_tables, i, w->bump_steer_table[i]->count);
}

static void tune_tire(dg_wheels *w, int i)
{
    const double radius = w->tire.radius[i], side = w->details->tire_side[i];
    const bool is_on_right =
        side == SIDE_BY_POSITION ? w->rest_transform[i].position.y < 0 : side == RIGHT_SIDE;
    w->tire.outward[i] = is_on_right ? -1 : 1;
    w->half_width[i] = dg_clamp(w->width[i] / 2, THINNEST * radius, radius);
    w->carcass_give[i] = 1 / (w->details->carcass_ratio[i] * w->tire.stiffness[i]);
    set_bit(&w->with_files, i, dg_content_of(w->tire_file[i]));
    set_bit(&w->with_flattening, i,
            w->details->rolling_radius_loss[i] > 0 || w->details->torque_arm[i] == DG_LOADED_ARM);
}

static void tune(void *self, dg_system *system)
{
    dg_wheels *w = dg_batched(self);
    const int i = dg_lane_of(self);
    reshape(w, i, dg_pose_times(w->placements[i], w->transform[i]));
    tune_suspension(w, i);
    tune_tire(w, i);
    dg_set_rotor(system, w->rotor[i],
                 (dg_rotor){.inertia = w->inertia[i], .axis = dg_lane(&w->left, i)});
}

static void reset(void *self)
{
    dg_wheels *w = dg_batched(self);
    const int i = dg_lane_of(self);
    w->travel[i] = w->angle[i] = w->torque[i] = w->brake_power[i] = w->skipping[i] = 0;
    w->settled_by[i] = w->tuned_radius[i] = 0;
    w->bed.pressed[i] = w->bed.dug[i] = w->bed.x[i] = w->bed.y[i] = 0;
    for (int k = 0; k < DG_WHEEL_TOUCHES; k++)
        dg_clear_contacts(&w->contacts[k], 1U << i);
}

/* The spin at which it rolls without slip, if there is ground to roll on. */
static double rolling_spin(const dg_wheels *w, int i, const dg_system *system)
{
    const dg_stance *s = dg_stance_of(w, system);
    const int main = dg_main_contact(w, i);
    const bool found = w->contacts[main].found[i];
    const double *body = dg_body_speeds(system, w->mount[i]);
    const dg_vec axle = dg_lane(&s->axle, i), spin = dg_load(body + 3);
    const dg_vec forward =
        found ? dg_lane(&s->patches[main].forward, i) : dg_cross(axle, dg_lane(&w->up, i));
    const dg_vec velocity =
        dg_add_scaled(dg_add(dg_load(body), dg_cross(spin, dg_lane(&s->hub, i))),
                      system->speeds[w->rate[i]], dg_lane(&s->guides.line, i));
    const dg_vec ground = found ? dg_lane(&s->patches[main].ground_velocity, i) : DG_ZERO;
    const double radius =
        w->tire.radius[i] - w->details->rolling_radius_loss[i] * dg_flattening(w, i);
    return dg_dot(dg_sub(velocity, ground), forward) / radius - dg_dot(spin, axle);
}

/* A vehicle that is only checked has not been placed, and is at rest. */
static bool start(void *self, dg_start *start)
{
    const dg_wheels *w = dg_batched(self);
    const int i = dg_lane_of(self);
    if (start->stage == DG_ROLLING)
        dg_prescribe_speed(&start->conditions, w->shaft[i],
                           w->is_prepared ? rolling_spin(w, i, start->conditions.system) : 0);
    return true;
}

/* The curves come first: they are slow to find, and the processor can go on meanwhile. */
static void describe(void *self, const dg_step *step)
{
    dg_read_tires(self, dg_stance_of(self, step->system));
    dg_suspensions_describe(self, step);
    dg_contacts_describe(self, step);
}

static void describe_settling(void *self, const dg_step *step)
{
    dg_read_tires(self, dg_stance_of(self, step->system));
    dg_suspensions_describe_settling(self, step);
    dg_contacts_describe_settling(self, step);
}

static bool review(void *self, const dg_step *step)
{
    const bool overshot = dg_suspensions_review(self, step);
    return dg_contacts_review(self, step) || overshot;
}

static const dg_settling SETTLING = {.probe = dg_wheels_aim_settling,
                                     .prepare = dg_wheels_touch_settling,
                                     .describe = describe_settling,
                                     .review = dg_contacts_review_settling,
                                     .advance = dg_wheels_advance_settling};

const dg_component_type dg_wheel_type = {
    .name = "wheel",
    .doc = "A wheel with its suspension, steering, brake and tyre. The spring gives "
           "suspension_preload + suspension_stiffness * travel.",
    DG_FIELD_TABLE(FIELDS),
    DG_STATE_FROM(steering_angle),
    .saved = SAVED,
    .row_names = ROW_NAMES,
    .is_batched = true,
    .touches = DG_WHEEL_TOUCHES,
    .declare = declare,
    .check = check,
    .tune = tune,
    .reset = reset,
    .start = start,
    .probe = dg_wheels_aim,
    .pace = dg_wheels_pace,
    .prepare = dg_wheels_touch,
    .describe = describe,
    .review = review,
    .advance = dg_wheels_advance,
    .publish = dg_wheels_publish,
    .derive = dg_wheels_derive,
    .add_traction = dg_wheels_add_traction,
    .bound = dg_wheels_bound,
    .settling = &SETTLING,
};
