# Into and out of soft ground, with two kinds of axle, a hybrid, and a tyre file.
version: 1
duration: 3.5 s
road:
  patches:
  - {x: [5, 14], material: sand}
  - {x: [14, 22], material: clay}
fleet:
- {id: hybrid, blueprint: hybrid_4x4.xml, vx0: 9, driver: {speed: 9}}
- {id: solid, blueprint: man_8x8.xml, vx0: 9, driver: {speed: 9}}
- {id: independent, blueprint: hmmwv_4x4.xml, vx0: 9, driver: {speed: 9}}
- {id: sedan, blueprint: sedan_comfort.xml, vx0: 12, driver: {speed: 12}}
