# The 8x8 drives over obstacle_course.obj with its differentials locked: a kerb under one side, a
# trench, a 0.5 m step, a 60 % grade up and down, and the way under a bridge.
version: 1
label: An obstacle course
rate: 100
duration: 60 s
mu: 0.9
road: {terrain: obstacle_course.obj}
fleet:
- id: truck
  blueprint: awd_8x8.xml
  driver:
    speed: 2.5 m/s
    path: [[0, 0], [100, 0]]
  inputs:
    vehicle_control.gear_selection: 1
    vehicle_control.lock_torque: 50 kN*m
  events:
  - {when: chassis.x > 88, stop: true}
log: [chassis.x, chassis.z, chassis.pitch, chassis.roll, chassis.box_load]
