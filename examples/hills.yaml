# Hills, a patch of sand and a sheet of ice to drive about on: drivegraph serve hills.yaml
# The driver keeps the 8x8 going until a key is pressed.
version: 1
label: Hills
duration: 3 s
road:
  surface: >-
    4 * exp(-((x - 60)^2 + (y + 4)^2) / 260) + 16 * exp(-((x - 150)^2 + (y - 80)^2) / 2500)
    + 22 * exp(-((x - 280)^2 + (y + 20)^2) / 5000) + 20 * exp(-((x - 30)^2 + (y - 150)^2) / 4000)
    + 26 * exp(-((x + 110)^2 + (y - 90)^2) / 5000)
  patches:
  - {x: [100, 140], y: [-40, -10], material: sand}
  - {x: [0, 40], y: [-60, -25], mu: 0.15}
fleet:
- {id: truck, blueprint: awd_8x8.xml, driver: {speed: 30 km/h}}
