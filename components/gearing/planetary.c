/* Willis's equation, sun + ratio * ring = (1 + ratio) * carrier, as a mesh. Seen from its carrier
 * it is a plain gear from the sun to the ring, and has that gear's losses. */
#include "sdk/flow.h"
#include "sdk/housing.h"

typedef struct planetary {
    int sun, ring, carrier, mesh;
    const dg_element *element;
    dg_housing housing;
    double ratio, efficiency, inertia;
    double sun_speed, ring_speed, carrier_speed, sun_torque, ring_torque, carrier_torque;
    dg_flow out;

    double loss; /* friction between the ring and the carrier, N m */
} self_type;

/* clang-format off */
#define MEMBER_FIELDS(member) \
    {DG_FIELD(member##_speed, DG_OUTPUT, DG_REAL, "Of the " #member), .unit = "rad/s", .derived = true}, \
    {DG_FIELD(member##_torque, DG_OUTPUT, DG_REAL, "Given to the " #member "'s shaft"), \
     .unit = "N*m", .derived = true}

static const dg_spec FIELDS[] = {
    {DG_FIELD(sun, DG_PORT, DG_SHAFT, "Gets 1 / (1 + ratio) of the torque that drives the carrier")},
    {DG_FIELD(ring, DG_PORT, DG_SHAFT, "Gets the rest")},
    {DG_FIELD(carrier, DG_PORT, DG_SHAFT, "Turns at (sun + ratio * ring) / (1 + ratio)")},
    {DG_FIELD(ratio, DG_PARAMETER, DG_REAL, "The ring's teeth over the sun's"),
     .range = DG_POSITIVE, .required = true},
    {DG_FIELD(efficiency, DG_PARAMETER, DG_REAL, "Between the sun and the ring, with the carrier held"),
     .range = DG_POSITIVE_UP_TO(1), .initial = "1"},
    {DG_FIELD(inertia, DG_PARAMETER, DG_REAL, "At the carrier"),
     .unit = "kg*m^2", .range = DG_AT_LEAST(0)},
    DG_HOUSING_FIELDS,
    DG_OUTPUT_FLOW(DG_DERIVED, "Of the carrier", "Given to the carrier's shaft"),
    MEMBER_FIELDS(sun),
    MEMBER_FIELDS(ring),
    MEMBER_FIELDS(carrier),
};
/* clang-format on */

static const dg_saved SAVED[] = {
    DG_SAVED(loss),
    {0},
};

static const char *const ROW_NAMES[] = {"planets 1 loss", NULL};

static void declare(void *self, const dg_declaration *declaration)
{
    self_type *set = self;
    const int shafts[] = {set->sun, set->ring, set->carrier};
    set->mesh = dg_declare_mesh(declaration->layout, shafts, 3);
    set->element = dg_declare_element(declaration->layout, shafts + 1, 2, 1);
    dg_housing_declare(&set->housing, declaration, set->carrier);
}

static void tune(void *self, dg_system *system)
{
    const self_type *set = self;
    dg_set_mesh(system, set->mesh, (const double[]){1, set->ratio, -1 - set->ratio});
    dg_housing_tune(&set->housing, system, set->inertia);
}

static void reset(void *self)
{
    self_type *set = self;
    set->loss = 0;
}

static void describe(void *self, const dg_step *step)
{
    const self_type *set = self;
    dg_add_row(step->system, set->element, 0, (const double[]){1, -1}, dg_friction(set->loss));
}

static bool review(void *self, const dg_step *step)
{
    self_type *set = self;
    const dg_system *system = step->system;
    return dg_revise_loss(
        &set->loss, set->efficiency, set->ratio * dg_mesh_force(system, set->mesh),
        system->solved[set->ring] - system->solved[set->carrier], system, set->ring);
}

static void derive(void *self, const dg_system *system)
{
    self_type *set = self;
    set->sun_speed = system->speeds[set->sun];
    set->ring_speed = system->speeds[set->ring];
    set->carrier_speed = system->speeds[set->carrier];
    set->sun_torque = dg_mesh_force(system, set->mesh);
    set->ring_torque = set->ratio * set->sun_torque + dg_row_force(system, set->element, 0);
    set->carrier_torque = 0 - set->sun_torque - set->ring_torque;
    set->out = dg_flow_of(set->carrier_speed, set->carrier_torque);
}

const dg_component_type dg_planetary_type = {
    .name = "planetary",
    .doc = "An epicyclic gear set. Any of its three shafts may drive, be driven or be held.",
    DG_FIELD_TABLE(FIELDS),
    DG_STATE_FROM(loss),
    .saved = SAVED,
    .row_names = ROW_NAMES,
    .declare = declare,
    .tune = tune,
    .reset = reset,
    .describe = describe,
    .review = review,
    .derive = derive,
};
