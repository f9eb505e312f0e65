version: 1
rate: 60 Hz
seed: 3
road: {iso_class: C, mu: 0.8, patches: [{x: [5, 14], material: sand}]}
fleet:
- &bench
  blueprint: benches.xml
  tuning: {engine: {idle_rpm: 700}}
  inputs: {engine.throttle: [[0, 0], [1, 100 %]], engine.running: yes}
  events: [{when: time >= 0.01, set: {engine.throttle: 0}}, {when: engine.running, stop: true}]
- *bench
- {id: arm, blueprint: joints.xml, settle: false, z0: 5.1, joints: {shoulder: 10 deg}}
log: [0/engine.*, "arm/*.x"]
