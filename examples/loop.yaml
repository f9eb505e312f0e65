# A loop needs about sqrt(5 g R) = 22 m/s at the bottom. One car has that, and the other falls.
version: 1
label: Two tries at a loop
duration: 4 s
road:
  loop: {center: [0, 10], radius: 10 m}
fleet:
- {id: fast, blueprint: sedan_comfort.xml, vx0: 24 m/s}
- {id: slow, blueprint: sedan_comfort.xml, y0: 5, vx0: 18 m/s}
log: [chassis.z, chassis.speed, chassis.box_load]
