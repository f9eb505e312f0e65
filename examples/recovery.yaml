# A lorry spins its wheels in sand, and digs itself in. A wrecker on firm ground winches it out.
label: Recovery by winch
duration: 24 s
road:
  patches: [{x: [-50, -16], material: sand}]
fleet:
- id: wrecker
  blueprint: wrecker_6x6.xml
  inputs:
    vehicle_control.gear_selection: 0
    vehicle_control.brake_input: 1
    winch_control.take_off: [[6, 0], [7, 1]]
  events:
  - {when: winch.wound > 9, set: {winch_control.take_off: 0, winch_control.brake: 1}}
- id: lorry
  blueprint: truck_6x4.xml
  x0: -20
  inputs:
    vehicle_control.throttle: [[0, 0], [0.5, 1], [5, 1], [5.5, 0]]
    vehicle_control.gear_selection: [[0, 1], [6, 0]]
  events:
  - {when: chassis.x > -11.5, set: {vehicle_control.brake_input: 0.3}}
world:
  ropes:
  - id: cable
    from: {winch: wrecker/winch}
    to: {body: lorry, at: [5.25, 0, 0.3]}
    length: 14
    stiffness: 400 kN/m
    damping: 30 kN*s/m
    strength: 120 kN
log: [lorry/chassis.x, lorry/rear.wheel_*l.sinkage, cable/tension, cable/length, wrecker/winch.power]
expect:
- from: 3.5  # It is stuck, at full throttle, and the cable lies slack.
  until: 5
  always: [lorry/chassis.speed < 0.02, lorry/rear.wheel_fl.sinkage > 0.15, cable/tension == 0]
- ever: cable/tension > 15 kN
- never: cable/broken
- always: [wrecker/chassis.x == 0 +- 0.1, lorry/contact_force == 0]
- at: end  # It stands on firm ground.
  that: [lorry/rear.wheel_r*.sinkage == 0, lorry/chassis.x > -12, lorry/chassis.speed < 0.05]
