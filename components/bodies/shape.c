/* A further shape on a body. */
#include "bodies/feet.h"
#include "bodies/pace.h"
#include "sdk/hull_file.h"

/* A cylinder lies on its side once its axis leans this far from the vertical: the sine of that. */
#define LEANING 0.5
#define LEAST_ROLLING 1e-6 /* rad/s */

static const char *const KINDS[] = {"box", "sphere", "cylinder", "hull", NULL};

typedef struct shape {
    int mount, mass_index;
    double kind, radius, length, scale, friction, rolling_resistance, mass;
    dg_vec size;
    const dg_array *mesh;
    dg_pose transform, placement;
    dg_convex tuned; /* in the body's frame, without its hull */
    int scratch;
    const dg_element *rolling;
    dg_feet feet;
    double arms[3 * DG_BOX_TOUCHES]; /* from its centre to each foot, in the world's axes */
} self_type;

/* clang-format off */
static const dg_spec FIELDS[] = {
    {DG_FIELD(mount, DG_PORT, DG_BODY, "The body that it is fixed to"), .required = true},
    {DG_FIELD(kind, DG_CONSTANT, DG_ENUM, "A cylinder's axis is the z of `transform`"),
     .choices = KINDS, .required = true},
    {DG_FIELD(transform, DG_PARAMETER, DG_TRANSFORM,
              "Its middle, or the origin of a hull's mesh, in the body's frame")},
    {DG_FIELD(size, DG_PARAMETER, DG_VECTOR, "Of a box"),
     .unit = "m", .range = DG_BETWEEN(DG_LEAST_SHAPE, DG_LARGEST_SHAPE), .optional = true},
    {DG_FIELD(radius, DG_PARAMETER, DG_REAL, "Of a sphere or a cylinder"),
     .unit = "m", .range = DG_BETWEEN(DG_LEAST_SHAPE, DG_LARGEST_SHAPE), .optional = true},
    {DG_FIELD(length, DG_PARAMETER, DG_REAL, "Of a cylinder"),
     .unit = "m", .range = DG_BETWEEN(DG_LEAST_SHAPE, DG_LARGEST_SHAPE), .optional = true},
    {DG_FIELD(mesh, DG_CONSTANT, DG_STRING, "Of a hull: an OBJ file, whose vertices it wraps"),
     .load = dg_load_hull_file},
    {DG_FIELD(scale, DG_PARAMETER, DG_REAL, "Of a hull: the length of 1 in that file"),
     .unit = "m", .range = DG_POSITIVE, .initial = "1"},
    {DG_FIELD(friction, DG_PARAMETER, DG_REAL, "Multiplies that of what it touches"),
     .range = DG_AT_LEAST(0), .initial = "1"},
    {DG_FIELD(rolling_resistance, DG_PARAMETER, DG_REAL,
              "Of a round one on the ground: a dry torque, over its load times its radius"),
     .range = DG_BETWEEN(0, 1)},
    {DG_FIELD(mass, DG_PARAMETER, DG_REAL, "Added to the body's, spread evenly through the shape"),
     .unit = "kg", .range = DG_AT_LEAST(0)},
    {DG_MEMBER(load, feet.load, DG_OUTPUT, DG_REAL, "From the ground, along the normals"), .unit = "N"},
};
/* clang-format on */

static const dg_saved SAVED[] = {
    DG_SAVED(feet.touching),
    DG_SAVED_BATCHES(feet.contacts, dg_foot_contacts_saved),
    DG_SAVED(arms),
    {0},
};

static const char *const ROW_NAMES[] = {DG_FOOT_ROW_NAMES, "rolling along", "rolling across",
                                        "spinning", NULL};

static void declare(void *self, const dg_declaration *declaration)
{
    self_type *part = self;
    part->placement = declaration->placement;
    part->mass_index = dg_declare_mass(declaration->layout, part->mount);
    part->scratch = dg_declare_scratch(declaration->layout, sizeof(dg_convex));
    dg_feet_declare(&part->feet, part->mount, declaration->layout);
    part->rolling = dg_declare_element(declaration->layout, part->feet.element->coordinates, 6, 3);
}

static void check(const void *self, dg_writer *fault)
{
    const self_type *part = self;
    const dg_hull *hull = dg_content_of(part->mesh);
    const int kind = (int)part->kind;
    const bool is_round = kind == DG_SPHERE_SHAPE || kind == DG_CYLINDER_SHAPE;
    const bool resists = part->rolling_resistance > 0;
    const struct {
        const char *name;
        bool is_given, is_needed;
    } keys[] = {{"size", !isnan(part->size.x), kind == DG_BOX_SHAPE},
                {"radius", !isnan(part->radius), is_round},
                {"rolling_resistance", resists, resists && is_round},
                {"length", !isnan(part->length), kind == DG_CYLINDER_SHAPE},
                {"mesh", hull != NULL, kind == DG_HULL_SHAPE},
                {"scale", part->scale != 1, part->scale != 1 && kind == DG_HULL_SHAPE}};
    for (size_t i = 0; i < DG_COUNT(keys); i++)
        if (keys[i].is_given != keys[i].is_needed) {
            dg_write(fault, "a %s %s %s", KINDS[kind], keys[i].is_needed ? "needs a" : "has no",
                     keys[i].name);
            return;
        }
    if (hull)
        dg_check_hull(hull, part->scale, (const char *)part->mesh->numbers, fault);
}

static dg_convex convex_of(const self_type *part)
{
    const dg_pose pose = dg_pose_times(part->placement, part->transform);
    const dg_shape_kind kind = (dg_shape_kind)part->kind;
    const double d = 2 * part->radius;
    return kind == DG_HULL_SHAPE ? dg_convex_of_hull(dg_content_of(part->mesh), part->scale, pose)
           : kind == DG_BOX_SHAPE
               ? dg_convex_of(kind, part->size, pose)
               : dg_convex_of(kind, (dg_vec){d, d, kind == DG_SPHERE_SHAPE ? d : part->length},
                              pose);
}

/* For each kilogram, in its own axes. */
static dg_mass unit_mass_of(const dg_convex *s)
{
    const dg_vec q = {s->half.x * s->half.x, s->half.y * s->half.y, s->half.z * s->half.z};
    switch (s->kind) {
    case DG_BOX_SHAPE:
        return (dg_mass){.moments = dg_scale((dg_vec){q.y + q.z, q.z + q.x, q.x + q.y}, 1.0 / 3)};
    case DG_SPHERE_SHAPE:
        return (dg_mass){.moments = dg_scale(q, 0.4)};
    case DG_CYLINDER_SHAPE:
        return (dg_mass){.moments = {q.x / 4 + q.z / 3, q.x / 4 + q.z / 3, q.x / 2}};
    default:
        return (dg_mass){0, dg_scale(s->hull->centroid, s->scale),
                         dg_scale(s->hull->moments, s->scale * s->scale),
                         dg_scale(s->hull->products, s->scale * s->scale)};
    }
}

static dg_mass mass_of(const dg_convex *s, double mass)
{
    const dg_mass own = unit_mass_of(s);
    const dg_vec d = own.moments, p = own.products;
    const dg_axes tensor = {{d.x, p.x, p.y}, {p.x, d.y, p.z}, {p.y, p.z, d.z}};
    dg_vec columns[] = {{mass, 0, 0}, {0, mass, 0}, {0, 0, mass}};
    for (dg_vec *c = columns; c < columns + 3; c++)
        *c = dg_from_axes(&s->axes, dg_from_axes(&tensor, dg_into_axes(&s->axes, *c)));
    return (dg_mass){mass,
                     dg_add(s->center, dg_from_axes(&s->axes, own.at)),
                     {columns[0].x, columns[1].y, columns[2].z},
                     {columns[0].y, columns[0].z, columns[1].z}};
}

static void tune(void *self, dg_system *system)
{
    self_type *part = self;
    part->tuned = convex_of(part);
    dg_set_mass(system, part->mass_index, mass_of(&part->tuned, part->mass));
    part->tuned.hull = NULL;
}

static bool solid(const void *self, dg_solid *solid)
{
    const self_type *part = self;
    *solid = (dg_solid){part->tuned, part->mount, part->friction, false};
    solid->shape.hull = dg_content_of(part->mesh);
    return true;
}

static void reset(void *self)
{
    self_type *part = self;
    dg_feet_reset(&part->feet);
    memset(part->arms, 0, sizeof part->arms);
}

/* The box that holds a round shape does not roll with it. */
static dg_axes steady_axes(const dg_convex *s)
{
    const dg_vec level = dg_cross(DG_UP, s->axes.z), x = dg_normalized(level);
    if (s->kind == DG_CYLINDER_SHAPE && dg_length(level) > LEANING)
        return (dg_axes){x, dg_cross(s->axes.z, x), s->axes.z};
    return s->kind == DG_SPHERE_SHAPE ? dg_axes_of(DG_IDENTITY.rotation) : s->axes;
}

static dg_convex *placed_in(const self_type *part, const dg_step *step)
{
    return (dg_convex *)(void *)(step->system->scratch + part->scratch);
}

static bool probe(void *self, const dg_step *step, dg_ground_query *query)
{
    const self_type *part = self;
    const dg_body *body = &step->system->bodies[part->mount];
    const double *speeds = dg_body_speeds(step->system, part->mount);
    const dg_vec spin = dg_load(speeds + 3), arm = dg_sub(part->tuned.center, body->center);
    const dg_vec travel =
        dg_scale(dg_from_axes(&body->axes, dg_add(dg_load(speeds), dg_cross(spin, arm))), step->h);
    dg_convex *s = placed_in(part, step);
    *s = dg_convex_placed(&part->tuned, dg_body_point(body, DG_ZERO), &body->axes);
    s->hull = dg_content_of(part->mesh);
    s->axes = steady_axes(s);
    const double turn = step->h * dg_length(spin);
    const double swing = s->kind == DG_SPHERE_SHAPE ? 0 : dg_min(turn, 1) * dg_convex_radius(s);
    dg_aim_box(query, dg_add_scaled(s->center, 0.5, travel), &s->axes, dg_scale(s->half, 2),
               dg_into_axes(&s->axes, travel), swing + turn * turn / 2 * dg_length(arm));
    query->probe = DG_SHAPE_PROBE;
    query->shape = s;
    return true;
}

static bool probe_settling(void *self, const dg_step *step, dg_ground_query *query)
{
    probe(self, step, query);
    query->reach = DG_SETTLING_REACH;
    return true;
}

static double pace(const void *self, const dg_step *step, const dg_ground_query *ground)
{
    const self_type *part = self;
    const dg_convex *s = placed_in(part, step);
    if (!ground->count || s->kind == DG_SPHERE_SHAPE)
        return INFINITY;
    return dg_tumbling_pace(step->system, part->mount, ground, dg_convex_radius(s),
                            s->kind == DG_CYLINDER_SHAPE ? s->axes.z : DG_ZERO);
}

/* From the shape's centre to where it is touched. A host answers for a box that is stretched. */
static dg_vec arm_of(const dg_convex *s, const dg_touch *touch)
{
    const dg_vec ground = dg_sub(dg_load(touch->point), s->center), normal = dg_load(touch->normal);
    if (s->kind != DG_BOX_SHAPE)
        return dg_add_scaled(ground, -touch->depth, normal);
    return dg_from_axes(&s->axes, dg_onto_box(s->half, dg_into_axes(&s->axes, ground), touch->depth,
                                              dg_into_axes(&s->axes, normal)));
}

/* Friction keeps its state with the nearest foot, closest pairs first. Other touches take free
 * feet. */
static void match(const self_type *part, const dg_vec *arms, int count, int *feet)
{
    const unsigned before =
        dg_bits(part->feet.contacts[0].found) | dg_bits(part->feet.contacts[1].found) << DG_LANES;
    unsigned touches = (1U << count) - 1, vacant = (1U << DG_BOX_TOUCHES) - 1;
    while (touches) {
        double least = INFINITY;
        int touch = __builtin_ctz(touches), foot = __builtin_ctz(vacant);
        for (int i = 0; i < count; i++)
            DG_EACH_LANE (k, touches >> i & 1 ? vacant & before : 0) {
                const dg_vec shift = dg_sub(arms[i], dg_load(&part->arms[3 * (size_t)k]));
                if (dg_dot(shift, shift) < least) {
                    least = dg_dot(shift, shift);
                    touch = i;
                    foot = k;
                }
            }
        feet[touch] = foot;
        touches &= ~(1U << touch);
        vacant &= ~(1U << foot);
    }
}

/* Tangents are taken in the world, since a shape may roll. */
static void prepare(void *self, const dg_step *step, const dg_ground_query *ground)
{
    self_type *part = self;
    const dg_body *body = &step->system->bodies[part->mount];
    const dg_convex *s = placed_in(part, step);
    dg_vec arms[DG_BOX_TOUCHES];
    int feet[DG_BOX_TOUCHES];
    for (size_t i = 0; i < ground->count; i++)
        arms[i] = arm_of(s, &ground->touches[i]);
    match(part, arms, (int)ground->count, feet);
    unsigned found = 0;
    for (size_t i = 0; i < ground->count; i++) {
        const dg_touch *touch = &ground->touches[i];
        const dg_axes around = dg_axes_around(dg_load(touch->normal)), *own = &body->axes;
        dg_feet_in(&part->feet, step)[feet[i]] = (dg_contact_point){
            touch,
            dg_is_on_loose(step, ground, i),
            dg_dot(dg_sub(dg_sub(dg_load(touch->point), s->center), arms[i]), around.z),
            part->friction * touch->friction,
            dg_add(dg_sub(part->tuned.center, body->center), dg_into_axes(own, arms[i])),
            dg_into_axes(own, dg_load(touch->velocity)),
            {dg_into_axes(own, around.x), dg_into_axes(own, around.y),
             dg_into_axes(own, around.z)}};
        dg_store(&part->arms[3 * (size_t)feet[i]], arms[i]);
        found |= 1U << feet[i];
    }
    dg_feet_touch(&part->feet, found);
    dg_feet_stand(&part->feet, step, found);
}

/* Dry friction about three axes, under the latest load. The first is the one that it rolls about.
 */
static void resist_rolling(const self_type *part, const dg_step *step)
{
    const unsigned found =
        dg_bits(part->feet.contacts[0].found) | dg_bits(part->feet.contacts[1].found) << DG_LANES;
    const dg_axes *ground = &dg_feet_in(&part->feet, step)[__builtin_ctz(found)].axes;
    const dg_vec way = dg_cross(dg_load(dg_body_speeds(step->system, part->mount) + 3), ground->z);
    const dg_vec ahead = dg_length(way) > LEAST_ROLLING ? dg_normalized(way) : ground->x;
    const dg_vec axes[] = {dg_cross(ground->z, ahead), ahead, ground->z};
    for (int row = 0; row < 3; row++)
        dg_add_row(step->system, part->rolling, row,
                   (const double[]){0, 0, 0, axes[row].x, axes[row].y, axes[row].z},
                   dg_friction(part->rolling_resistance * part->radius * part->feet.load));
}

static void describe(void *self, const dg_step *step)
{
    const self_type *part = self;
    dg_feet_describe(&part->feet, step);
    if (part->rolling_resistance > 0 && part->feet.touching)
        resist_rolling(part, step);
}

static bool review(void *self, const dg_step *step)
{
    return dg_feet_review(&((self_type *)self)->feet, step);
}

static void describe_settling(void *self, const dg_step *step)
{
    dg_feet_describe_settling(&((self_type *)self)->feet, step);
}

static bool review_settling(void *self, const dg_step *step)
{
    dg_feet_review_settling(&((self_type *)self)->feet, step);
    return false;
}

static const dg_settling SETTLING = {probe_settling, prepare, describe_settling, review_settling,
                                     NULL};

const dg_component_type dg_shape_type = {
    .name = "shape",
    .doc = "A box, a sphere, a cylinder or a convex hull on a body, which touches the ground and "
           "other bodies.",
    DG_FIELD_TABLE(FIELDS),
    DG_STATE_FROM(feet.load),
    .saved = SAVED,
    .row_names = ROW_NAMES,
    .touches = DG_BOX_TOUCHES,
    .declare = declare,
    .check = check,
    .tune = tune,
    .reset = reset,
    .probe = probe,
    .pace = pace,
    .prepare = prepare,
    .describe = describe,
    .review = review,
    .solid = solid,
    .settling = &SETTLING,
};
