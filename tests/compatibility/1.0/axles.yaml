# axles.state.gz is this, run with `--duration 0.3`; axles.csv is how release 1.0 went on from it.
version: 1
rate: 100
duration: 0.35
fleet:
- blueprint: axles.xml
  vx0: 10
  inputs:
    a_*.steering_angle: 0.1
    "*_left.suspension_force": [[0, 0], [0.27, 0], [0.27, 3000]]
    c_first.suspension_force: [[0, 0], [0.28, 0], [0.28, -2000]]
log: ["*.travel", "*.fy", "*.roll"]
