# The loader starts with its waist bent, takes on three tonnes, drives round while it lifts them, stops
# and tips them out.
version: 1
label: A loader's cycle
rate: 60
duration: 24 s
fleet:
- id: loader
  blueprint: loader.xml
  joints: {waist: 15 deg, tilt: 30 deg}
  driver:
    speed: [[2, 0], [5, 2], [13, 2], [16, 0]]
  inputs:
    vehicle_control.steering_input: [[2, 0.4], [4, 0.9], [10, 0.9], [13, 0]]
    tool_control.bucket_mass: [[0, 1.6 t], [2, 4.6 t], [18, 4.6 t], [20, 1.6 t]]
    tool_control.ram_speed: [[8, 0], [9, 0.1], [14, 0.1], [15, 0]]
    tool_control.tilt_speed: [[8, 0], [9, -0.15], [14, -0.15], [15, 0], [17, 0], [18, -0.7], [19, -0.7], [20, 0]]
log: [waist.position, tool_control.bucket_height, tool_control.ram_force, wheel_fl.load, wheel_rl.load]
