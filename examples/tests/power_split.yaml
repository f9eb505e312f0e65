# The tractor follows a speed forwards and backwards with its clutch closed, holds on a slope in gear
# with no brake, and joins the road at speed without a jolt.
duration: 24 s
road: {grade: 15 %}
fleet:
- id: shuttle
  blueprint: power_split_tractor.xml
  driver: {speed: [[0, 0], [5, 4], [11, 4], [18, -2]]}
- id: held
  blueprint: power_split_tractor.xml
  inputs: {vehicle_control.gear_selection: 1}
- id: rolling
  blueprint: power_split_tractor.xml
  vx0: 4
  inputs: {vehicle_control.gear_selection: 1, vehicle_control.throttle: 1}
expect:
- {at: 10, that: shuttle/chassis.vx == 4 +- 0.15}
- always: rolling/chassis.vx > 3.7  # the slope slows it while the engine gathers speed
- at: end
  that:
  - shuttle/chassis.vx == -2 +- 0.2
  - held/chassis.x == 0 +- 0.03
  - rolling/engine.rpm == 1900 +- 2 %
  - rolling/engine.power == 150 kW +- 1 %
