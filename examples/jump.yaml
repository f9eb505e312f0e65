# The pickup leaves a ramp, flies, and lands on its wheels.
version: 1
label: A jump
duration: 6 s
road:
  ramp: {x_start: 20, x_top: 32, height: 1 m, lip: 0.5 m}
fleet:
- {id: pickup, blueprint: awd_4x4.xml, vx0: 65 km/h}
log: [chassis.z, chassis.pitch, wheel_fl.load, wheel_rl.load]
