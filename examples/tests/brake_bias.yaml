# The favoured end gets the pedal times max_torque, and the other its share of that.
duration: 0.5 s
fleet:
- blueprint: awd_8x8.xml
  set: {braking_tuning.max_torque: 5000}
  inputs:
    vehicle_control.brake_input: 0.4
    braking_tuning.front_rear_bias:
      [[0.1, 0.75], [0.1, 0.5], [0.2, 0.5], [0.2, 0.2], [0.3, 0.2], [0.3, 0], [0.4, 0], [0.4, 1]]
expect:
- {at: 0.1, that: [wheel_f*.braking_torque == 2000, wheel_r*.braking_torque == 666.666666666667]}
- {at: 0.2, that: [wheel_f*.braking_torque == 2000, wheel_r*.braking_torque == 2000]}
- {at: 0.3, that: [wheel_f*.braking_torque == 500, wheel_r*.braking_torque == 2000]}
- {at: 0.4, that: [wheel_f*.braking_torque == 0, wheel_r*.braking_torque == 2000]}
- {at: 0.5, that: [wheel_f*.braking_torque == 2000, wheel_r*.braking_torque == 0]}
