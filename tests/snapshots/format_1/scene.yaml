# at_1_s.state is this, run with `--set output.inertia=8 --duration 1` by release 0.1.0.
version: 1
rate: 10
duration: 2 s
fleet:
- blueprint: ramp.xml
log: [input.speed]
