# Cruise control holds its speed uphill, until a touch of the brake cancels it.
duration: 41 s
grade: 6 %
fleet:
- blueprint: ../assisted_4x4.xml
  vx0: 18
  inputs:
    vehicle_control.gear_selection: 9
    vehicle_control.cruise: true
    vehicle_control.cruise_speed: 22
    vehicle_control.brake_input: [[40, 0], [40, 0.1], [40.05, 0.1], [40.05, 0]]
expect:
- {at: 40, that: chassis.vx == 22 +- 0.02}
- {from: 40.1, always: engine.throttle == 0}
