#include "hydraulics/line.h"

typedef struct tank {
    dg_fluid_port ports[1];
} self_type;

static const dg_spec FIELDS[] = {DG_FLUID_PORT(a, 0, "Its line is at zero pressure")};

const dg_component_type dg_tank_type = {
    .name = "tank",
    .doc = "Gives and takes any flow of oil, at the pressure of the air.",
    DG_FIELD_TABLE(FIELDS),
    .state_from = sizeof(self_type),
};
