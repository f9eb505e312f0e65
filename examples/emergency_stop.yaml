# A scene to sweep. chassis.x ends as the stopping distance.
#
#   drivegraph sweep emergency_stop.yaml --vary mu=0.4,0.9 --vary braking_tuning.front_rear_bias=0.5..0.8:4
version: 1
label: An emergency stop
rate: 100
duration: 30 s
mu: 0.9
fleet:
- id: pickup
  blueprint: awd_4x4.xml
  vx0: 80 km/h
  inputs:
    vehicle_control.brake_input: [[0, 0], [0.2, 1]]
  events:
  - {when: chassis.speed < 0.01, stop: true}
log: [chassis.x]
