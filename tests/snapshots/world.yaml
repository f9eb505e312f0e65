# Brings out the state of a world.
duration: 2.5 s
fleet:
- {id: wrecker, blueprint: wrecker.xml, inputs: {vehicle_control.brake_input: 1}}
- {id: wreck, blueprint: awd_4x4.xml, x0: 8}
- {id: rammer, blueprint: awd_4x4.xml, x0: 9, y0: -6, yaw0: 80 deg, vx0: 5}
- {id: rider, blueprint: awd_4x4.xml, y0: 20, z0: 2}
world:
  objects:
  - {id: deck, box: [12, 6, 0.5], position: [0, 20, 0.25], velocity: [[0, [0, 0, 0]], [1, [2, 0, 0]]], spin: [0, 0, 0.1]}
  ropes:
  - {id: cable, from: {winch: wrecker/winch}, to: {body: wreck, at: [-2.4, 0, 0.2]}}
  - {id: strap, from: {body: rammer}, to: {at: [9, -9, 0.4]}, length: 4, stiffness: 20 kN/m, strength: 8 kN}
