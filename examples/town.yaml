# A driver takes the pickup and its hybrid through one short drive cycle, with a corner in it.
version: 1
label: A trip through town
duration: 95 s
fleet:
- id: diesel
  blueprint: awd_4x4.xml
  driver: &trip
    speed: town.csv
    path: [[0, 0], [215, 0], [215, 900]]
- id: hybrid
  blueprint: hybrid_4x4.xml
  driver: *trip
log: [engine.fuel_used, battery.charge]
