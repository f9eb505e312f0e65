# The locks take the difference in speed of a tight turn for what it is.
duration: 8 s
fleet:
- blueprint: ../assisted_4x4.xml
  set: {locks.threshold: 1}
  inputs:
    vehicle_control.gear_selection: 9
    vehicle_control.throttle: 0.15
    vehicle_control.steering_input: 1
expect:
- {ever: diff_axle_r.slip_speed != 0 +- 1}  # more than the threshold alone would ignore
- {always: diff_axle_r.lock_torque == 0}
