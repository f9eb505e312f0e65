# Anti-lock brakes stop shorter than locked wheels, and still steer.
duration: 10 s
mu: 0.4
fleet:
- &truck
  id: abs
  blueprint: ../abs_8x8.xml
  vx0: 20
  inputs: {vehicle_control.brake_input: 1}
- {<<: *truck, id: locked, set: {braking_tuning.abs: false}}
- &swerving
  <<: *truck
  id: abs_steered
  inputs:
    vehicle_control.brake_input: 1
    vehicle_control.steering_input: [[1, 0], [1, 0.15]]
- {<<: *swerving, id: locked_steered, set: {braking_tuning.abs: false}}
expect:
- at: end
  that:
  - chassis.speed < 0.01
  - abs/chassis.x == 50.97 m +- 6 %  # v^2 / (2 mu g)
  - abs/chassis.x < 0.93 * locked/chassis.x
  - abs_steered/chassis.y > 2 m
  - locked_steered/chassis.y == 0 +- 0.05
