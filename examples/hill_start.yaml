# The 8x8 stands on a 60 % grade, builds torque against its brakes, and climbs with its
# differentials locked.
version: 1
label: Starting on a 60 % grade
duration: 15 s
mu: 0.9
road: {grade: 60 %}
fleet:
- id: truck
  blueprint: awd_8x8.xml
  inputs:
    vehicle_control.gear_selection: 1
    vehicle_control.lock_torque: 50 kN*m
    vehicle_control.throttle: [[2, 0], [3, 1]]
    vehicle_control.brake_input: [[4, 1], [5, 0]]
log: [chassis.z, engine.torque, wheel_fl.load, wheel_rl.load]
