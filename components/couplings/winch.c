#include "couplings/winch.h"

enum {
    ROPE,
    END_STOP,
    ROWS
};

typedef dg_winch self_type;

/* clang-format off */
static const dg_spec FIELDS[] = {
    {DG_FIELD(shaft, DG_PORT, DG_SHAFT, "The drum")},
    {DG_FIELD(radius, DG_PARAMETER, DG_REAL, "At which the rope winds on"),
     .unit = "m", .range = DG_POSITIVE, .required = true},
    {DG_FIELD(position, DG_PARAMETER, DG_VECTOR, "Where the rope leaves it, in the body's frame"),
     .unit = "m"},
    {DG_FIELD(inertia, DG_PARAMETER, DG_REAL, "Of the drum"),
     .unit = "kg*m^2", .range = DG_AT_LEAST(0), .initial = "0.1"},
    DG_HOUSING_FIELDS,
    DG_OUTPUT_FLOW(DG_DERIVED, "Of the drum; a positive one winds in", "What the rope takes"),
    {DG_FIELD(tension, DG_OUTPUT, DG_REAL, "Of its rope"), .unit = "N", .derived = true},
    {DG_FIELD(wound, DG_OUTPUT, DG_REAL, "What it has wound in since the start"), .unit = "m"},
};
/* clang-format on */

static const char *const ROW_NAMES[] = {"rope 1 tension", "rope 1 end_stop", NULL};

static void declare(void *self, const dg_declaration *declaration)
{
    self_type *winch = self;
    int coordinates[7] = {winch->shaft};
    const bool is_mounted = winch->housing.mount != DG_NO_BODY;
    if (is_mounted)
        dg_body_coordinates(declaration->layout, winch->housing.mount, coordinates + 1);
    winch->element = dg_declare_element(declaration->layout, coordinates, is_mounted ? 7 : 1, ROWS);
    dg_housing_declare(&winch->housing, declaration, winch->shaft);
}

static void tune(void *self, dg_system *system)
{
    self_type *winch = self;
    winch->fairlead = dg_pose_apply(*winch->housing.placement, winch->position);
    dg_housing_tune(&winch->housing, system, winch->inertia);
}

static void reset(void *self)
{
    ((self_type *)self)->wound = 0;
}

dg_rows dg_winch_rope(const dg_winch *winch)
{
    return (dg_rows){winch->element, .first = ROPE, .count = 1};
}

void dg_winch_describe_rope(const dg_winch *winch, const dg_system *system, dg_vec way,
                            dg_row_law law, double length)
{
    const dg_body *body = &system->bodies[winch->housing.mount];
    const dg_vec own = dg_into_axes(&body->axes, way);
    double jacobian[7] = {-winch->radius};
    dg_add_row(system, winch->element, END_STOP, jacobian,
               dg_barrier(dg_max(length - DG_SHORTEST_ROPE, 0), system->h));
    dg_store(jacobian + 1, own);
    dg_store(jacobian + 4, dg_cross(dg_sub(winch->fairlead, body->center), own));
    dg_add_row(system, winch->element, ROPE, jacobian, law);
}

static void advance(void *self, const dg_step *step)
{
    self_type *winch = self;
    winch->wound += step->h * winch->radius * step->system->speeds[winch->shaft];
}

static void derive(void *self, const dg_system *system)
{
    self_type *winch = self;
    winch->tension = dg_row_force(system, winch->element, ROPE);
    winch->out = dg_flow_of(system->speeds[winch->shaft], winch->radius * winch->tension);
}

const dg_component_type dg_winch_type = {
    .name = "winch",
    .doc = "A drum on a shaft, which winds in a rope of its vehicle's world.",
    DG_FIELD_TABLE(FIELDS),
    DG_STATE_FROM(wound),
    .row_names = ROW_NAMES,
    .declare = declare,
    .tune = tune,
    .reset = reset,
    .advance = advance,
    .derive = derive,
};
