# The 8x8 crosses a crater with a raised rim, and a floor of sand that it sinks into.
version: 1
label: Through a crater
duration: 40 s
road:
  surface: "-3 / (1 + ((x^2 + y^2) / 200)^2) + 0.6 * exp(-(sqrt(x^2 + y^2) - 24)^2 / 20)"
  patches:
  - {x: [-8, 8], y: [-8, 8], material: sand}
fleet:
- id: truck
  blueprint: awd_8x8.xml
  x0: -40
  driver: {speed: 3 m/s}
  inputs: {vehicle_control.lock_torque: 50 kN*m}
  events:
  - {when: chassis.x > 40, stop: true}
log: [chassis.z, chassis.pitch, vehicle_control.throttle, wheel_fl.sinkage]
