# Three trucks cross sand, with their tyres let down. The first presses ruts, and the others roll in
# those on much less power.
label: Convoy on sand
duration: 22 s
road: {material: sand}
fleet:
- &truck
  id: first
  blueprint: awd_8x8.xml
  preset: sand
  x0: 28
  driver:
    speed: [[0, 0], [8, 4]]  # gently, since a wheel that spins digs in
    path: [[0, 0], [45, 0], [60, 2], [75, 8], [90, 14], [105, 16], [150, 16]]
- {<<: *truck, id: second, x0: 14}
- {<<: *truck, id: third, x0: 0}
world: {}
log: [engine.power, wheel_fl.sinkage]
expect:
- until: 3  # Each is on fresh sand.
  always: third/engine.power == 1 * first/engine.power +- 1 %
- from: 10
  always:
  - chassis.vx == 4 +- 0.25
  - second/engine.power < 0.8 * first/engine.power
  - third/engine.power < 0.8 * first/engine.power
  - third/wheel_fl.sinkage < 1.2 * first/wheel_fl.sinkage
- always: [first/contact_force == 0, third/contact_force == 0]
