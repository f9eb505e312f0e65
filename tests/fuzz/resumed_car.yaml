# The snapshot target restores into this, or else into resumed_parts.yaml.
fleet:
- blueprint: awd_4x4.xml
  vx0: 5
  inputs: {transmission.gear_ratios: [4, 2, 1]}
  driver: {speed: [[0, 5], [9, 9]], path: [[0, 0], [20, 0], [40, 9]]}
  events: [{when: time > 0.1, set: {chassis.mass: 2100}}, {when: time > 9, stop: true}]
