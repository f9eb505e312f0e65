# shipped.state.gz is this, run with `--duration 1`.
version: 1
rate: 60
duration: 2
fleet:
- &driven {blueprint: awd_4x4, vx0: 5, driver: {speed: 5}}
- {<<: *driven, blueprint: awd_6x6}
- {<<: *driven, blueprint: awd_8x8}
- {<<: *driven, blueprint: hmmwv_4x4}
- {<<: *driven, blueprint: hybrid_4x4}
- {<<: *driven, blueprint: loader}
- {<<: *driven, blueprint: man_8x8}
- {<<: *driven, blueprint: sedan_comfort}
- {<<: *driven, blueprint: skid_8x8}
- {<<: *driven, blueprint: towing_4x4}
- {blueprint: manual_4x4, vx0: 5}
log: [chassis.x]
