# A track through sand, out of its rut and over a kerb, and another that turns on clay.
version: 1
duration: 4 s
road:
  step: {x: 9, height: 0.3}
  patches:
  - {x: [-4, 4], y: [-3, 3], material: sand}
  - {y: [10, 40], material: clay}
fleet:
- {id: straight, blueprint: tracked_apc.xml, vx0: 3, driver: {speed: 3}}
- id: turning
  blueprint: tracked_apc.xml
  x0: -20
  y0: 20
  vx0: 2
  driver: {speed: 2}
  inputs: {vehicle_control.steering_input: 1}
