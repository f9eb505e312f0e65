# The tracked carrier crosses the widest trench that the M113 is rated for, and then turns on clay.
duration: 20 s
road:
  trench: {x: 8, width: 1.68}
  mu: 0.9
  patches:
  - {x: [16, 60], material: clay}
fleet:
- blueprint: tracked_apc.xml
  driver: {speed: [[0, 1.5], [10, 1.5], [12, 4]]}
  inputs:
    vehicle_control.steering_input: [[13, 0], [14, 1]]
log: [chassis.pitch, chassis.yaw_rate, track_l.tension, track_l.dent_depth, track_l.sinkage]
