# What `./quickstart demo` runs.
version: 1
label: Launch, upshifts, a turn and a stop
rate: 200
duration: 60 s
mu: 0.9
fleet:
- id: truck
  blueprint: awd_8x8.xml
  inputs:
    vehicle_control.gear_selection: 5
    vehicle_control.throttle: [[1, 0], [2, 1]]
  events:
  - when: chassis.speed >= 80 km/h
    set: {vehicle_control.throttle: 0, vehicle_control.brake_input: 0.23}
  - when: chassis.speed <= 40 km/h
    set: {vehicle_control.throttle: 0.3, vehicle_control.brake_input: 0, vehicle_control.steering_input: 0.16}
  - when: chassis.yaw >= 87 deg
    set: {vehicle_control.steering_input: 0}
  - when: chassis.y >= 90 m
    set: {vehicle_control.throttle: 0, vehicle_control.brake_input: 0.33}
  - {when: chassis.speed < 0.001, stop: true}
log: [chassis.ax, chassis.ay, chassis.roll, converter.speed_ratio, wheel_fl.load, wheel_rr.load]
