# Brings out the state that the examples do not have.
version: 1
duration: 8 s
fleet:
- id: benches
  blueprint: benches.xml
  inputs:
    engine.throttle: [[0, 1], [2.5, 1], [2.6, 0], [6, 0], [6.1, 0.7]]
    engine.running: [[0, true], [3, false], [4.2, true]]
    engine.starter: [[4.2, true], [4.6, false], [4.7, true], [5.1, false], [5.2, true], [6, false]]
    engine.stalled_friction: [[0, 0], [3, 200], [4.1, 200], [4.2, 0]]
    retarder.engagement: [[0, 0], [2.4, 0], [3, 1], [4, 0]]
    disc.engagement: [[2.6, 0], [3, 1], [4, 1], [4.1, 0]]
    dyno.speed: [[0, 0], [2, 80], [5, -40]]
    closing.engagement: [[0, 0], [1, 1]]
    variator.ratio: [[1, 2], [2, 0.5], [5, 0.5], [7, 1.5]]
    reduction.ratio: [[6, 2], [7, 3]]
- id: joints
  blueprint: joints.xml
  settle: false
  z0: 5.1
  inputs:
    shoulder.locked: [[0, false], [1, true], [2, false]]
    spindle.locked: [[0, false], [0.5, true]]
- id: semi
  blueprint: semi_6x4.xml
  vx0: 5
  inputs: {vehicle_control.gear_selection: 7, vehicle_control.throttle: 0.6, vehicle_control.steering_input: 0.2}
  events: [{when: time > 3, set: {engine.torque_map: "0 1; 600 -90 1500; 2000 -200 1000"}}]
- {id: shapes, blueprint: shapes.xml, y0: 30, z0: 1.5, vx0: 4, settle: false}
- id: hydraulics
  blueprint: hydraulics.xml
  inputs:
    valve.spool: [[0.5, 0], [1, 1], [3, 1], [3.1, -1], [5, -1], [5.5, 0]]
    pump.stroke: [[2, 1], [3, 0], [6, 0], [7, 1]]
- id: assisted
  blueprint: ../../examples/assisted_4x4.xml
  driver: {speed: [[0, 0], [2.5, 8], [4.5, 0], [6, -4]], path: [[0, 0], [10, 0], [20, 8], [40, 8]]}
  events:
  - {when: chassis.speed > 5, set: {chassis.mass: 2100}}
  - {when: time > 7, set: {vehicle_control.steering_input: 0.5}}
- id: skid
  blueprint: skid_8x8.xml
  inputs:
    vehicle_control.throttle: [[0, 0], [1, 1], [6, 1], [7, -1]]
    vehicle_control.steering_input: [[2, 0], [4, 1]]
