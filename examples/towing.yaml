# Two pickups swerve at 100 km/h. One trailer settles at once. The other has a heavy load spread to
# its ends, and sways more and more.
version: 1
label: Trailer sway
duration: 12 s
fleet:
- id: well_loaded
  blueprint: towing_4x4.xml
  vx0: 100 km/h
  driver: &steady {speed: 100 km/h}
  inputs: &swerve
    vehicle_control.steering_input: [[1, 0], [1.3, 0.02], [1.9, -0.02], [2.2, 0]]
- id: badly_loaded
  blueprint: towing_4x4.xml
  y0: 30
  vx0: 100 km/h
  set: {trailer.tuning.mass: 1.4 t, trailer.tuning.inertia: 600 2800 3000}
  driver: *steady
  inputs: *swerve
log: [vehicle_control.hitch_angle, chassis.yaw_rate]
