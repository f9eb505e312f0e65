# The manual pickup is stalled by a dropped clutch, restarted, and driven away properly.
version: 1
label: Stalling, restarting and pulling away
duration: 16 s
fleet:
- id: pickup
  blueprint: manual_4x4.xml
  inputs:
    vehicle_control.gear_selection: [[0, 3], [3, 1], [11.1, 2]]
    vehicle_control.clutch: [[1, 0], [1.1, 1], [2.5, 1], [2.6, 0], [7, 0], [9, 0.4], [9.5, 1],
                             [11, 1], [11.1, 0], [11.5, 0], [12, 1]]
    vehicle_control.starter: [[0, false], [4, true], [5, false]]
    vehicle_control.throttle: [[7, 0], [8, 0.4], [10.9, 0.4], [11, 0], [11.5, 0], [12, 0.5]]
log: [engine.firing, clutch.slip_speed, clutch.heat]
