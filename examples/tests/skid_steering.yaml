# Skid steering turns on the spot, and on the move.
duration: 12 s
mu: 0.7
fleet:
- blueprint: skid_8x8.xml
  inputs:
    vehicle_control.steering_input: [[8, 0.5], [8, -0.1]]
    vehicle_control.throttle: [[8, 0], [8, 0.15]]
expect:
- {at: 8, that: chassis.yaw_rate == 0.35 rad/s +- 1 %}
# It pivots somewhere between its middle axles, which are 1.34 m apart.
- {at: 8, that: [chassis.x == 0 +- 1.2, chassis.y == 0 +- 0.7]}
- {at: end, that: [chassis.yaw_rate < -0.05, chassis.vx > 1]}
