# A slope on which the gearbox tries a gear, finds it too high, and remembers that.
version: 1
duration: 60 s
road: {grade: 0.1}
fleet:
- blueprint: awd_8x8.xml
  inputs: {vehicle_control.gear_selection: 9, vehicle_control.throttle: [[30, 0.6], [31, 1]]}
