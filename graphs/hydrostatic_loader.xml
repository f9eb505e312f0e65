<?xml version="1.0" encoding="UTF-8"?>
<!-- A wheel loader of 18 t in which oil does all the work. One engine turns two pumps: one for the
     drive, and one for waist, boom and bucket. Together they can ask for twice its torque. It is not
     modelled on any real machine: every value is an estimate.

     The graph's origin is on the waist, at hub height. With every joint at zero, the bucket is
     carried level and 0.3 m above the ground. -->
<graph name="hydrostatic_loader" label="Hydrostatic loader" format="1">
  <folder name="bodies">
    <chassis name="chassis" label="Rear frame" mass="8600" inertia="4900 11500 11000"
             center_of_mass="-2 0 0.68" drag_area="7"
             size="3.4 2 2.2" size_center="-1.9 0 0.9" box_friction="0.5"/>
    <body name="front" label="Front frame" position="1.65 0 0" mass="3050" inertia="1500 1750 1850"
          center_of_mass="-0.3 0 0.3"/>
    <body name="boom" position="0.9 0 1.35" mass="1300" inertia="560 870 820"
          center_of_mass="1.2 0 -0.85"/>
    <body name="bucket" position="3.3 0 -0.35" mass="1600" inertia="1400 400 1400"
          center_of_mass="0.55 0 0.25" size="1.3 2.9 1.2" size_center="0.7 0 0.45" box_friction="0.6"/>
  </folder>

  <!-- The waist's ram stands for a pair that push and pull, so its areas are equal. -->
  <folder name="joints">
    <ram_hinge name="waist" min="-40 deg" max="40 deg" foot="-1.1 -0.4 0" eye="0.1 -0.4 0"
               area_a="120 cm^2" area_b="120 cm^2"/>
    <ram_hinge name="lift" anchor="0.9 0 1.35" axis="0 -1 0" min="-16 deg" max="64 deg"
               foot="0.45 0 0.45" eye="2.1 0 0.5" area_a="300 cm^2" area_b="200 cm^2"/>
    <ram_hinge name="tilt" anchor="3.3 0 -0.35" axis="0 -1 0" min="-110 deg" max="30 deg"
               foot="1.9 0 0.65" eye="3.3 0 -0.75" area_a="210 cm^2" area_b="140 cm^2"/>
  </folder>

  <folder name="powertrain">
    <engine name="engine" file="diesel_205kw.xml"/>
    <differential name="diff_axle_f" file="truck_differential.xml" ratio="36"/>
    <differential name="diff_axle_r" file="truck_differential.xml" ratio="36"/>
    <wheel name="wheel_fl" file="loader_wheel.xml" transform="0 1.08 0"/>
    <wheel name="wheel_fr" file="loader_wheel.xml" transform="0 -1.08 0"/>
    <wheel name="wheel_rl" file="loader_wheel.xml" transform="-1.65 1.08 0"/>
    <wheel name="wheel_rr" file="loader_wheel.xml" transform="-1.65 -1.08 0"/>
  </folder>

  <!-- A closed loop. Check valves keep whichever side is the low one full. -->
  <folder name="drive_circuit">
    <pump name="drive_pump" displacement="160 cm^3/rev" leakage="0.03 L/min/bar"/>
    <pump name="drive_motor" displacement="430 cm^3/rev" leakage="0.03 L/min/bar" inertia="0.15"/>
    <relief_valve name="drive_relief_ahead" pressure="420 bar"/>
    <relief_valve name="drive_relief_astern" pressure="420 bar"/>
    <check_valve name="makeup_ahead"/>
    <check_valve name="makeup_astern"/>
    <tank name="tank"/>
  </folder>

  <folder name="working_circuit">
    <valve name="steering_valve" rated_flow="130 L/min" compensated="true" load_check="true"/>
    <pump name="tool_pump" displacement="200 cm^3/rev"/>
    <relief_valve name="tool_relief" pressure="260 bar"/>
    <valve name="lift_valve" rated_flow="240 L/min" rated_flow_b="160 L/min" compensated="true"
           load_check="true"/>
    <valve name="tilt_valve" rated_flow="210 L/min" rated_flow_b="140 L/min" compensated="true"
           load_check="true"/>
  </folder>

  <folder name="controllers">
    <script name="drive" file="hydrostatic_drive.lua"/>
    <script name="steering" file="waist_steering.lua"/>
    <script name="tool_flow" file="flow_matching.lua"/>
    <script name="brakes" file="brake_bias.lua"/>
  </folder>

  <connections name="structure">
    <connect from="chassis.body" to="waist.parent engine.mount drive_motor.mount *_pump.mount"/>
    <connect from="chassis.body" to="diff_axle_r.mount wheel_r*.mount"/>
    <connect from="front.body" to="waist.child lift.parent diff_axle_f.mount wheel_f*.mount"/>
    <connect from="boom.body" to="lift.child tilt.parent"/>
    <connect from="bucket.body" to="tilt.child"/>
  </connections>

  <!-- With the waist midway, both axles follow one track, and need no differential between them. -->
  <connections name="vehicle_topology">
    <connect from="engine.shaft" to="*_pump.shaft"/>
    <connect from="drive_motor.shaft" to="diff_axle_*.input"/>
    <connect from="diff_axle_f.output_a" to="wheel_fl.shaft"/>
    <connect from="diff_axle_f.output_b" to="wheel_fr.shaft"/>
    <connect from="diff_axle_r.output_a" to="wheel_rl.shaft"/>
    <connect from="diff_axle_r.output_b" to="wheel_rr.shaft"/>
  </connections>

  <connections name="lines">
    <connect from="drive_pump.b" to="drive_motor.a drive_relief_ahead.a drive_relief_astern.b makeup_ahead.b"/>
    <connect from="drive_pump.a" to="drive_motor.b drive_relief_ahead.b drive_relief_astern.a makeup_astern.b"/>
    <connect from="steering_valve.a" to="waist.a"/>
    <connect from="steering_valve.b" to="waist.b"/>
    <connect from="tool_pump.b" to="tool_relief.a *_valve.p"/>
    <connect from="lift_valve.a" to="lift.a"/>
    <connect from="lift_valve.b" to="lift.b"/>
    <connect from="tilt_valve.a" to="tilt.a"/>
    <connect from="tilt_valve.b" to="tilt.b"/>
    <connect from="tank.a" to="makeup_*.a tool_pump.a tool_relief.b *_valve.t"/>
  </connections>

  <connections name="drive_connections">
    <connect from="engine.rpm" to="drive.rpm"/>
    <connect from="engine.idle_rpm" to="drive.idle_rpm"/>
    <connect from="drive_motor.speed" to="drive.motor_rpm"/>
    <connect from="drive_pump.displacement" to="drive.pump_displacement"/>
    <connect from="drive_motor.displacement" to="drive.motor_displacement"/>
    <connect from="drive.engine_throttle" to="engine.throttle"/>
    <connect from="drive.pump_stroke" to="drive_pump.stroke"/>
    <connect from="drive.motor_stroke" to="drive_motor.stroke"/>
    <connect from="drive.parking_brake" to="wheel_f*.handbrake"/>
    <connect from="brakes.braking_torque_f" to="wheel_f*.braking_torque"/>
    <connect from="brakes.braking_torque_r" to="wheel_r*.braking_torque"/>
  </connections>

  <connections name="working_connections">
    <connect from="waist.position" to="steering.angle"/>
    <connect from="chassis.vx" to="steering.speed"/>
    <connect from="steering.spool" to="steering_valve.spool"/>
    <connect from="steering.spool lift_valve.spool tilt_valve.spool" to="tool_flow.spool"/>
    <connect from="steering_valve.rated_flow lift_valve.rated_flow tilt_valve.rated_flow" to="tool_flow.flow_a"/>
    <connect from="steering_valve.rated_flow lift_valve.rated_flow_b tilt_valve.rated_flow_b" to="tool_flow.flow_b"/>
    <connect from="tool_pump.displacement" to="tool_flow.displacement"/>
    <connect from="tool_flow.stroke" to="tool_pump.stroke"/>
    <connect from="engine.speed" to="tool_flow.speed"/>
  </connections>

  <interface name="wheel_and_suspension_tuning" label="Wheel and Suspension Tuning">
    <parameter name="radius" to="wheel_*.radius"/>
    <parameter name="width" to="wheel_*.width"/>
    <parameter name="mass" to="wheel_*.mass"/>
    <parameter name="tire_type" to="wheel_*.tire_type"/>
    <parameter name="tire_stiffness" to="wheel_*.tire_stiffness"/>
  </interface>

  <interface name="engine_tuning" label="Engine Tuning">
    <parameter name="torque_scale" to="engine.torque_scale"/>
    <parameter name="braking_torque_scale" to="engine.braking_torque_scale"/>
    <parameter name="shaft_mass" to="engine.shaft_mass"/>
    <parameter name="shaft_inertia" to="engine.inertia"/>
    <parameter name="torque_table" to="engine.torque_table"/>
    <parameter name="braking_torque_table" to="engine.braking_torque_table"/>
  </interface>

  <interface name="transmission_tuning" label="Transmission Tuning">
    <parameter name="pump_displacement" to="drive_pump.displacement"/>
    <parameter name="motor_displacement" to="drive_motor.displacement"/>
    <parameter name="leakage" to="drive_pump.leakage drive_motor.leakage"/>
    <parameter name="relief_pressure" to="drive_relief_*.pressure"/>
    <expose from="drive" role="parameter" except="pump_displacement motor_displacement idle_rpm"/>
  </interface>

  <interface name="hydraulics_tuning" label="Hydraulics Tuning">
    <parameter name="tool_displacement" to="tool_pump.displacement"/>
    <parameter name="tool_pressure" to="tool_relief.pressure"/>
  </interface>

  <interface name="differentials_tuning" label="Differentials Tuning">
    <parameter name="gear_ratio" to="diff_axle_*.ratio" doc="The final drive"/>
    <parameter name="shaft_mass" to="diff_*.shaft_mass"/>
    <parameter name="shaft_inertia" to="diff_*.inertia"/>
  </interface>

  <interface name="braking_tuning" label="Braking Tuning">
    <parameter name="max_torque" to="brakes.max_torque" value="25 kN*m"/>
    <parameter name="front_rear_bias" to="brakes.front_rear_bias" value="0.5"/>
    <parameter name="handbrake_torque" to="wheel_*.handbrake_torque" value="35 kN*m"/>
  </interface>

  <interface name="vehicle_control" label="Vehicle Control">
    <input name="engine_running" to="engine.running"/>
    <input name="throttle" to="drive.throttle"/>
    <input name="steering_input" to="steering.steering_input"/>
    <input name="brake_input" to="brakes.brake_input drive.brake_input"/>
    <input name="handbrake" to="wheel_r*.handbrake"/>
    <input name="gear_selection" to="drive.gear_selection"/>
    <input name="park" to="drive.park"/>
    <input name="lock_torque" to="diff_*.lock_torque"/>
    <output name="speed" from="chassis.vx"/>
    <output name="rpm" from="engine.rpm" label="Engine speed"/>
    <output name="gear" from="drive.gear"/>
  </interface>

  <interface name="tool_control" label="Boom and Bucket">
    <input name="lift" to="lift_valve.spool" doc="Positive lifts the boom"/>
    <input name="tilt" to="tilt_valve.spool" doc="Positive curls the bucket back"/>
    <input name="hand_throttle" to="drive.hand_throttle"/>
    <parameter name="bucket_mass" to="bucket.mass" min="1600" doc="With its load"/>
    <output name="boom_angle" from="lift.position"/>
    <output name="bucket_height" from="bucket.z"/>
    <output name="lift_pressure" from="lift.pressure_a"/>
  </interface>
</graph>
