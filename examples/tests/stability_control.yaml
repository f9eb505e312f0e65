# With worn rear tyres the pickup spins out of a bend, unless stability control catches it.
duration: 4 s
mu: 0.5
fleet:
- &pickup
  id: controlled
  blueprint: ../assisted_4x4.xml
  vx0: 25
  set: {wheel_r*.friction: 0.85}
  inputs: {vehicle_control.gear_selection: 9, vehicle_control.steering_input: 0.12}
- {<<: *pickup, id: free, set: {wheel_r*.friction: 0.85, stability.enable: false}}
expect:
- ever: free/chassis.vy < -0.55 * free/chassis.vx  # a sideslip of 0.5 rad
- always:
  - controlled/chassis.vy > -0.2 * controlled/chassis.vx
  - controlled/chassis.vy < 0.2 * controlled/chassis.vx
