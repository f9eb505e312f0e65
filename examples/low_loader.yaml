# A low-loader lowers its ramp, a truck drives up onto its deck, and it carries that off round a bend.
# Nothing holds the truck but its brakes.
label: Loading a low-loader
duration: 40 s
fleet:
- id: hauler
  blueprint: low_loader_6x4.xml
  inputs:
    ramp_control.ramp_speed: [[0, 0.3], [6.2, 0.3], [6.2, 0], [19, 0], [19, -0.3]]
    vehicle_control.handbrake: [[24, 1], [24.5, 0]]
  driver:
    speed: [[25.5, 0], [35, 25 km/h]]
    path: [[0, 0], [30, 0], [50, 3], [70, 12], [110, 40]]
- id: truck
  blueprint: awd_6x6.xml
  x0: -23
  driver: {speed: [[6, 0], [8, 1.5]]}
  events:
  - when: chassis.x > -8.5
    set: {vehicle_control.throttle: 0, vehicle_control.brake_input: 1, vehicle_control.gear_selection: 0}
world: {}
log: [chassis.speed, truck/chassis.z, truck/contact_force, hauler/kingpin.load, hauler/ramp_hinge.position]
expect:
- at: 8  # The ramp lies on the ground, and the truck has yet to reach it.
  that: [hauler/ramp_hinge.position == 103 deg +- 1 deg, truck/contact_force == 0]
- at: 24  # The deck is 0.9 m up, less the give of its springs, and bears all of the truck's weight.
  that: [truck/chassis.z == 1.99 +- 0.03, truck/contact_force == 94.7 kN +- 1 %]
- from: 20  # It stays there.
  always: [truck/chassis.z > 1.9, truck/contact_force == 94.7 kN +- 5 %]
- at: end
  that:
  - hauler/ramp_hinge.position == 0 +- 1 deg
  - hauler/trailer.yaw > 15 deg
  - truck/chassis.yaw == 1 * hauler/trailer.yaw +- 1 %
  - truck/chassis.x == 1 * hauler/trailer.x +- 0.5
  - truck/chassis.speed == 25 km/h +- 5 %
