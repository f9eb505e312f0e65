# The trailer brakes with the tractor, and its weight divides as on a lever. The ramp meets the ground.
duration: 8 s
fleet:
- id: braking
  blueprint: semi_6x4.xml
  vx0: 15
  inputs: {vehicle_control.brake_input: [[1, 0], [1.3, 0.8]]}
- id: loader
  blueprint: low_loader_6x4.xml
  inputs: {ramp_control.ramp_speed: 0.3, vehicle_control.handbrake: 1}
expect:
- at: 0.5
  that: braking/kingpin.load == 112 kN +- 3 %  # 25 t at 3.7 m of 8.1 m
- at: 3
  that:
  - braking/bogie.wheel_rl.fx < -15 kN
  - braking/bogie.wheel_fl.load == 1 * braking/bogie.wheel_rl.load +- 3 %
- at: end
  that:
  - braking/chassis.speed < 0.05
  - braking/kingpin.position == 0 +- 1 deg
  - loader/ramp_hinge.position == 103 deg +- 1 deg  # 90 deg and asin(0.9 / 4)
