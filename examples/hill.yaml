# The pickup coasts over a hill, a little off its middle: it slows, pitches and rolls.
version: 1
label: Coasting over a hill
duration: 10 s
road:
  hill: {height: 3 m, center: [50, 3], sigma: 14 m}
fleet:
- {id: pickup, blueprint: awd_4x4.xml, vx0: 12 m/s}
log: [chassis.z, chassis.speed, chassis.pitch, chassis.roll]
