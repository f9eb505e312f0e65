# Traction control ends the wheelspin of a launch on snow, and keeps the pull.
duration: 7 s
mu: 0.2
fleet:
- &pickup
  id: controlled
  blueprint: ../assisted_4x4.xml
  set: {locks.lock_torque: 0}
  inputs: {vehicle_control.gear_selection: 9, vehicle_control.throttle: 1}
- {<<: *pickup, id: spinning, set: {locks.lock_torque: 0, traction.enable: false}}
expect:
- {at: 5, that: spinning/wheel_rl.slip_ratio > 0.4}
- {at: 5, that: controlled/chassis.vx > 0.9 * spinning/chassis.vx}
- {from: 5, always: controlled/wheel_rl.slip_ratio < 0.3}
