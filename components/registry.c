#include "component.h"

extern const dg_component_type dg_differential_type, dg_dynamometer_type, dg_engine_type,
    dg_gear_type, dg_shaft_type, dg_torque_converter_type, dg_torque_source_type,
    dg_transmission_type, dg_wheel_type;

const dg_component_type *const dg_component_types[] = {
    &dg_chassis_type,
    &dg_differential_type,
    &dg_dynamometer_type,
    &dg_engine_type,
    &dg_gear_type,
    &dg_shaft_type,
    &dg_torque_converter_type,
    &dg_torque_source_type,
    &dg_transmission_type,
    &dg_wheel_type,
    NULL,
};
