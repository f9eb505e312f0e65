# The loader drives off uphill with three tonnes, and is then asked to turn and lift as well. That is
# more than its engine has, so it bogs and slows. It stops, and tips the load out.
version: 1
label: A hydrostatic loader bogs
rate: 60
duration: 20 s
road: {grade: 8 %}
fleet:
- id: loader
  blueprint: hydrostatic_loader.xml
  joints: {tilt: 25 deg}
  inputs:
    vehicle_control.gear_selection: 1
    vehicle_control.throttle: [[0, 0], [1, 0.7], [12, 0.7], [13, 0]]
    vehicle_control.brake_input: [[13, 0], [14, 0.6]]
    vehicle_control.steering_input: [[6, 0], [7, 0.3], [9, 0.3], [10, 0]]
    tool_control.hand_throttle: 0.5
    tool_control.bucket_mass: [[0, 4.6 t], [17, 4.6 t], [19, 1.6 t]]
    tool_control.lift: [[6, 0], [6.5, 1], [10.5, 1], [11, 0]]
    tool_control.tilt: [[6, 0], [6.5, -0.25], [10.5, -0.25], [11, 0], [15, 0], [15.5, -0.8], [18, -0.8], [18.5, 0]]
log: [engine.rpm, drive_pump.pressure, tool_pump.pressure, tool_control.bucket_height]
