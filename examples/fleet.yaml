# Two pickups take the same swerve, one as shipped and one with the tuning soft.yaml.
version: 1
label: Standard and soft springs in a swerve
duration: 6 s
fleet:
- id: standard
  blueprint: awd_4x4.xml
  vx0: 70 km/h
  inputs: &swerve
    vehicle_control.gear_selection: 6
    vehicle_control.throttle: 0.25
    vehicle_control.steering_input: [[1, 0], [1.5, 0.08], [2.5, -0.08], [3, 0]]
- id: soft
  blueprint: awd_4x4.xml
  tuning: soft.yaml
  y0: 10
  vx0: 70 km/h
  inputs: *swerve
log: [chassis.roll, chassis.ay]
