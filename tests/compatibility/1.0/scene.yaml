# scene.state is this, run with `--set chassis.mass=2200 --duration 2`.
version: 1
label: Up a slope
rate: 100 Hz
duration: 9 s
gravity: 10
seed: 7
road: {grade: 0.02, mu: 0.9}
fleet:
- id: cart
  blueprint: cart.xml
  x0: 5 m
  vx0: 3.6 km/h
  tuning: tuning.yaml
  set: {front.differential.ratio: 2}
  inputs:
    vehicle_control.throttle: [[0, 0.5], [3, 0.5], [3, 0.25]]
  events:
  - {when: time >= 1, set: {drive.curve: "0 400"}}
  - {when: time >= 4, stop: true}
log: [vehicle_control.speed, vehicle_control.effort]
