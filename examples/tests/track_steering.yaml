# The carrier's clutches hold the difference in speed that is asked for, and its brakes pivot it.
duration: 16 s
mu: 0.7
fleet:
- blueprint: tracked_apc.xml
  driver: {speed: 2 m/s}
  inputs:
    vehicle_control.steering_input: [[10, 0.5], [10, -1]]
    vehicle_control.pivot: [[0, false], [10, true]]
expect:
# Half of 1.1 times the gears' 2 (1.6 - 1) / (1.6 + 1), shared between the two sides.
- {at: 10, that: [track_l.band_speed == 1.746 m/s +- 3 %, track_r.band_speed == 2.254 m/s +- 3 %]}
- {at: end, that: [track_r.band_speed == 0 +- 0.001, chassis.yaw_rate < -0.4]}
