# Two 8x8s brake hard on a wet road, and try to steer. One has anti-lock brakes.
version: 1
label: Braking and steering, with and without ABS
duration: 8 s
mu: 0.4
fleet:
- id: abs
  blueprint: abs_8x8.xml
  vx0: 70 km/h
  inputs: &panic
    vehicle_control.brake_input: 1
    vehicle_control.steering_input: [[1, 0], [1.5, 0.15]]
- id: locked
  blueprint: awd_8x8.xml
  vx0: 70 km/h
  inputs: *panic
log: [chassis.y, wheel_fl.slip_ratio]
