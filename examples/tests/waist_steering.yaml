# The waist bends no faster than its valve allows, and comes to the angle that is asked for.
duration: 4 s
fleet:
- blueprint: loader.xml
  inputs: {vehicle_control.steering_input: [[0.5, 0], [0.5, 1]]}
expect:
- {until: 0.5, always: steering.rate == 0}
- {always: steering.rate <= 0.45}
- {at: 1.5, that: waist.position == 0.45 +- 0.02}
- {at: end, that: waist.position == 0.66 +- 0.002}
