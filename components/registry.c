#include "sdk/component.h"

extern const dg_component_type dg_axle_type, dg_ball_type, dg_battery_type, dg_body_type,
    dg_brake_type, dg_cylindrical_type, dg_hinge_type, dg_prismatic_type, dg_clutch_type,
    dg_differential_type, dg_dynamometer_type, dg_electric_motor_type, dg_engine_type, dg_gear_type,
    dg_shaft_type, dg_shape_type, dg_torque_converter_type, dg_torque_source_type,
    dg_torque_splitter_type, dg_track_type, dg_transfer_case_type, dg_transmission_type,
    dg_wheel_type;
extern const dg_component_type dg_winch_type;
extern const dg_component_type dg_cvt_type, dg_planetary_type, dg_spring_shaft_type, dg_tandem_type,
    dg_fixed_type;
extern const dg_component_type dg_accumulator_type, dg_check_valve_type, dg_hose_type, dg_pump_type,
    dg_ram_type, dg_ram_hinge_type, dg_relief_valve_type, dg_tank_type, dg_valve_type;

/* clang-format off */
const dg_component_type *const dg_component_types[] = {
    &dg_accumulator_type,
    &dg_axle_type,
    &dg_ball_type,
    &dg_battery_type,
    &dg_body_type,
    &dg_brake_type,
    &dg_chassis_type,
    &dg_check_valve_type,
    &dg_clutch_type,
    &dg_cvt_type,
    &dg_cylindrical_type,
    &dg_differential_type,
    &dg_dynamometer_type,
    &dg_electric_motor_type,
    &dg_engine_type,
    &dg_fixed_type,
    &dg_gear_type,
    &dg_hinge_type,
    &dg_hose_type,
    &dg_planetary_type,
    &dg_prismatic_type,
    &dg_pump_type,
    &dg_ram_type,
    &dg_ram_hinge_type,
    &dg_relief_valve_type,
    &dg_shaft_type,
    &dg_shape_type,
    &dg_spring_shaft_type,
    &dg_tandem_type,
    &dg_tank_type,
    &dg_torque_converter_type,
    &dg_torque_source_type,
    &dg_torque_splitter_type,
    &dg_track_type,
    &dg_transfer_case_type,
    &dg_transmission_type,
    &dg_valve_type,
    &dg_wheel_type,
    &dg_winch_type,
    NULL,
};
/* clang-format on */
