/* What every shaft part reports: the speed, torque and power at its ports. */
#ifndef DG_COMPONENTS_SDK_FLOW_H
#define DG_COMPONENTS_SDK_FLOW_H

#include "sdk/component.h"

typedef struct dg_flow {
    double speed, torque, power;
} dg_flow;

/* When they are written: by `publish`, or by `derive`. */
enum {
    DG_PUBLISHED,
    DG_DERIVED
};

/* clang-format off */
#define DG_FLOW_FIELD(when, prefix, flow, member, its_unit, its_doc) \
    {.name = prefix #member, .offset = offsetof(self_type, flow.member), .role = DG_OUTPUT, \
     .type = DG_REAL, .unit = its_unit, .doc = its_doc, .derived = (when) == DG_DERIVED}

/* For a type whose struct has a member `out`. */
#define DG_OUTPUT_FLOW(when, speed_doc, torque_doc) \
    DG_FLOW_FIELD(when, "", out, speed, "rad/s", speed_doc), \
    DG_FLOW_FIELD(when, "", out, torque, "N*m", torque_doc), \
    DG_FLOW_FIELD(when, "", out, power, "W", "That torque's power")

/* For one that has `in` too. */
#define DG_THROUGH_FLOW(when, speed_doc, torque_doc) \
    DG_FLOW_FIELD(when, "input_", in, speed, "rad/s", "Of the input"), \
    DG_FLOW_FIELD(when, "input_", in, torque, "N*m", "Taken from the input, past its own inertia"), \
    DG_FLOW_FIELD(when, "input_", in, power, "W", "That torque's power"), \
    DG_OUTPUT_FLOW(when, speed_doc, torque_doc)
/* clang-format on */

#define DG_TWO_PORT_FLOW(when) DG_THROUGH_FLOW(when, "Of the output", "Given to the output")

static inline dg_flow dg_flow_of(double speed, double torque)
{
    return (dg_flow){speed, torque, speed * torque};
}

#endif
