/* The band's speed is the sprocket's, relative to the body, so drive and brake torques react on the
 * body by themselves. */
#include "tracks/stages.h"
#include "tracks/track_fields.h"

static const dg_saved SAVED_CONTACT[] = {
    DG_SAVED_OF(dg_band_contacts, found),
    DG_SAVED_STRUCTS_OF(dg_band_contacts, tread, dg_treads_saved, 1),
    {0},
};

static const dg_saved SAVED_WHEEL[] = {
    DG_SAVED_OF(dg_bogie, depth),
    DG_SAVED_OF(dg_bogie, excess),
    DG_SAVED_OF(dg_bogie, climb),
    DG_SAVED_OF(dg_bogie, modulus),
    DG_SAVED_OF(dg_bogie, sinkage),
    DG_SAVED_OF(dg_bogie, dent),
    DG_SAVED_IN(dg_bogie, first_normal, normals[0]),
    DG_SAVED_IN(dg_bogie, second_normal, normals[1]),
    DG_SAVED_STRUCTS_OF(dg_bogie, contacts, SAVED_CONTACT, DG_BAND_CONTACTS),
    {0},
};

static const dg_saved SAVED[] = {
    DG_SAVED(last_h),  DG_SAVED_AS(rut_front, rut_ends[0]),   DG_SAVED_AS(rut_rear, rut_ends[1]),
    DG_SAVED(on_soil), DG_SAVED_BATCHES(bogies, SAVED_WHEEL), {0},
};

#define GRIP_ROWS(contact) contact " normal", contact " along", contact " across"
#define PAD_ROWS(contact) GRIP_ROWS(contact), contact " rim", contact " compaction"
#define WHEEL_ROWS(n)                                                                           \
    PAD_ROWS("wheel " #n " first"), PAD_ROWS("wheel " #n " second"),                            \
        GRIP_ROWS("wheel " #n " ahead"), GRIP_ROWS("wheel " #n " behind"), "wheel " #n " bump", \
        "wheel " #n " droop"
static const char *const ROW_NAMES[] = {"band 1 friction", WHEEL_ROWS(0),
                                        EACH_ROAD_WHEEL(WHEEL_ROWS), WHEEL_ROWS(11), NULL};

/* A list that is too long or too short is left for `check` to refuse. */
static int wheel_count(const dg_track *t)
{
    const size_t given = t->road_wheels->count / 3;
    return 2 + (int)(given < DG_MOST_ROAD_WHEELS ? given : DG_MOST_ROAD_WHEELS);
}

static size_t probe_count(const void *self)
{
    return 2 * (size_t)wheel_count(self) - 1;
}

static void declare_bogie(dg_track *t, int b, dg_layout *layout)
{
    dg_bogie_shape *shape = &t->shapes[b];
    const dg_mask wheel = (dg_mask){0, 1, 2, 3} + (int64_t)DG_LANES * b;
    shape->live = wheel < t->count;
    shape->spanned = wheel < t->count - 1;
    shape->sprung = shape->spanned & (wheel > 0);
    shape->batch = dg_declare_batch(layout, t->mount, DG_SPIN + 1, DG_BOGIE_ROWS);
    for (int i = 0; i < DG_LANES; i++) {
        shape->rate[i] = shape->live[i] ? dg_declare_coordinate(layout) : shape->rate[i - 1];
        if (shape->live[i])
            dg_declare_lane(layout, shape->batch, (const int[]){shape->rate[i], t->shaft});
    }
}

static void reset(void *self)
{
    dg_track *t = self;
    memset(&t->speed, 0, sizeof *t - offsetof(dg_track, speed));
    for (int b = 0; b < DG_BOGIES; b++)
        for (int k = 0; k < DG_BAND_CONTACTS; k++)
            dg_treads_release(&t->bogies[b].contacts[k].tread, 0xf);
}

static void declare(void *self, const dg_declaration *declaration)
{
    dg_track *t = self;
    dg_layout *layout = declaration->layout;
    t->placement = declaration->placement;
    t->count = wheel_count(t);
    t->bogie_count = (t->count + DG_LANES - 1) / DG_LANES;
    t->element = dg_declare_element(layout, &t->shaft, 1, 1);
    t->rotor = dg_declare_rotor(layout, t->shaft, DG_NO_BODY);
    t->fixed_mass = dg_declare_mass(layout, t->mount);
    t->scratch = dg_declare_scratch(layout, offsetof(dg_track_stance, bogies) +
                                                (size_t)t->bogie_count * sizeof(dg_bogie_stance));
    for (int b = 0; b < t->bogie_count; b++)
        declare_bogie(t, b, layout);
    layout->bodies.items[t->mount].has_running_gear = true;
}

/* A vehicle that is only checked has not been placed, and is at rest. */
static bool start(void *self, dg_start *start)
{
    const dg_track *t = self;
    if (start->stage == DG_ROLLING)
        dg_prescribe_speed(&start->conditions, t->shaft,
                           t->is_prepared ? dg_track_ground_speed(t, start->conditions.system) /
                                                t->sprocket_radius
                                          : 0);
    return true;
}

static void prepare(void *self, const dg_step *step, const dg_ground_query *ground)
{
    dg_track_touch(self, step, ground, false);
}

static void prepare_settling(void *self, const dg_step *step, const dg_ground_query *ground)
{
    dg_track_touch(self, step, ground, true);
}

static void describe(void *self, const dg_step *step)
{
    dg_bogies_describe(self, step, false);
    dg_band_describe(self, step);
}

static void describe_settling(void *self, const dg_step *step)
{
    dg_bogies_describe(self, step, true);
    dg_band_describe_settling(self, step);
}

static bool review(void *self, const dg_step *step)
{
    const bool overshot = dg_bogies_review(self, step);
    return dg_band_review(self, step) || overshot;
}

static const dg_settling SETTLING = {.probe = dg_track_aim_settling,
                                     .prepare = prepare_settling,
                                     .describe = describe_settling,
                                     .review = dg_band_review_settling,
                                     .advance = dg_track_advance_settling};

const dg_component_type dg_track_type = {
    .name = "track",
    .doc = "A continuous band round a sprocket, an idler and sprung road wheels, with a brake.",
    DG_FIELD_TABLE(FIELDS),
    DG_STATE_FROM(braking_torque),
    .saved = SAVED,
    .row_names = ROW_NAMES,
    .touches = DG_WHEEL_TOUCHES,
    .probe_count = probe_count,
    .declare = declare,
    .check = dg_track_check,
    .tune = dg_track_tune,
    .reset = reset,
    .start = start,
    .probe = dg_track_aim,
    .pace = dg_track_pace,
    .prepare = prepare,
    .describe = describe,
    .review = review,
    .advance = dg_track_advance,
    .publish = dg_track_publish,
    .derive = dg_track_derive,
    .add_traction = dg_track_add_traction,
    .bound = dg_track_bound,
    .settling = &SETTLING,
};
