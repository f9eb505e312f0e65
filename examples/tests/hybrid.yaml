# The converter locks up at speed and opens to stop, and braking charges the battery.
duration: 70 s
fleet:
- &pickup
  id: stopping
  blueprint: hybrid_4x4.xml
  inputs:
    vehicle_control.gear_selection: 9
    vehicle_control.throttle: [[40, 0.6], [40, 0]]
    vehicle_control.brake_input: [[40, 0], [40, 0.2]]
- {<<: *pickup, id: wasting, set: {hybrid.coast_regeneration: 0, hybrid.brake_regeneration: 0}}
expect:
- {at: 40, that: converter.speed_ratio == 1 +- 1e-8}
- {from: 40.1, always: converter.lockup_torque == 0}
- {at: end, that: engine.rpm == 750 +- 0.00075}
- {at: end, that: stopping/battery.charge > wasting/battery.charge}
- {at: end, that: stopping/battery.charge != wasting/battery.charge +- 0.02}
