# The locks free a pickup that has one side on ice.
duration: 3 s
grade: 12 %
mu: 0.9
fleet:
- &pickup
  id: locking
  blueprint: ../assisted_4x4.xml
  tuning: {wheel_*l.friction: 0.05, traction.enable: false, stability.enable: false}
  inputs: {vehicle_control.gear_selection: 9, vehicle_control.throttle: 0.5}
- {<<: *pickup, id: open, set: {locks.lock_torque: 0}}
expect:
- {at: end, that: [locking/chassis.vx > 1, open/chassis.vx < 1]}
