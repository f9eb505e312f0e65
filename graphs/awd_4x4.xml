<?xml version="1.0" encoding="UTF-8"?>
<!-- A pickup with permanent four-wheel drive, after the 2015 Mitsubishi L200.

     Published: 1,950 kg in all; a 3.00 m wheelbase; a 1.52 m track (unconfirmed); a drag
     coefficient of 0.40. Estimates: how that mass is divided, inertias, centre of mass, frontal
     area, box, torque split, tyre stiffnesses and brakes. The final drive and the steering lock are
     chosen to meet the published 179 km/h and 11.8 m turning circle. Each part file says which of
     its values are estimates.

     The chassis's origin is at hub height, midway between the axles. -->
<graph name="awd_4x4" label="4x4 pickup" format="1">
  <folder name="components">
    <chassis name="chassis" mass="1328" inertia="750 3400 3600" center_of_mass="0.15 0 0.33"
             drag_area="1.28" size="4.6 1.8 1.4" size_center="-0.1 0 0.68" box_friction="0.5"/>
    <engine name="engine" file="diesel_133kw.xml"/>
    <torque_converter name="converter" file="pickup_converter.xml"/>
    <transmission name="transmission" file="pickup_automatic_6.xml"/>

    <differential name="diff_center" file="pickup_differential.xml" split="0.4"/>
    <differential name="diff_axle_f" file="pickup_differential.xml"/>
    <differential name="diff_axle_r" file="pickup_differential.xml"/>

    <!-- Softer front tyres stand in for steering compliance, and make it understeer. -->
    <wheel name="wheel_fl" file="pickup_wheel.xml" suspension_preload="4.75 kN" slip_stiffness="11"/>
    <wheel name="wheel_fr" file="pickup_wheel.xml" suspension_preload="4.75 kN" slip_stiffness="11"/>
    <wheel name="wheel_rl" file="pickup_wheel.xml" suspension_preload="3.9 kN"/>
    <wheel name="wheel_rr" file="pickup_wheel.xml" suspension_preload="3.9 kN"/>
  </folder>

  <folder name="controllers">
    <script name="positioner_f" file="wheel_positioner.lua"/>
    <script name="positioner_r" file="wheel_positioner.lua"/>
    <script name="steering" file="ackermann.lua"/>
    <script name="brakes" file="brake_bias.lua"/>
  </folder>

  <connections name="chassis_connections">
    <connect from="chassis.body" to="*.mount"/>
  </connections>

  <connections name="vehicle_topology">
    <connect from="engine.shaft" to="converter.input"/>
    <connect from="converter.output" to="transmission.input"/>
    <connect from="transmission.output" to="diff_center.input"/>
    <connect from="diff_center.output_a" to="diff_axle_f.input"/>
    <connect from="diff_center.output_b" to="diff_axle_r.input"/>
    <connect from="diff_axle_f.output_a" to="wheel_fl.shaft"/>
    <connect from="diff_axle_f.output_b" to="wheel_fr.shaft"/>
    <connect from="diff_axle_r.output_a" to="wheel_rl.shaft"/>
    <connect from="diff_axle_r.output_b" to="wheel_rr.shaft"/>
  </connections>

  <connections name="wheel_positioner_connections">
    <connect from="positioner_f.left" to="wheel_fl.transform"/>
    <connect from="positioner_f.right" to="wheel_fr.transform"/>
    <connect from="positioner_r.left" to="wheel_rl.transform"/>
    <connect from="positioner_r.right" to="wheel_rr.transform"/>
  </connections>

  <connections name="steering_connections">
    <connect from="wheel_f*.transform" to="steering.steered"/>
    <connect from="wheel_r*.transform" to="steering.unsteered"/>
    <connect from="steering.angles" to="wheel_f*.steering_angle"/>
  </connections>

  <connections name="braking_connections">
    <connect from="brakes.braking_torque_f" to="wheel_f*.braking_torque"/>
    <connect from="brakes.braking_torque_r" to="wheel_r*.braking_torque"/>
  </connections>

  <interface name="component_configuration" label="Component Configuration">
    <parameter name="wheel_position_front" to="positioner_f.position" value="1.5"/>
    <parameter name="wheel_position_rear" to="positioner_r.position" value="-1.5"/>
    <parameter name="wheel_spacing" to="positioner_*.spacing" value="1.52"/>
    <parameter name="wheel_height" to="positioner_*.height" value="0"/>
    <parameter name="body_attachment_point" to="chassis.body_attachment_point"/>
    <parameter name="max_steering_angle" to="steering.max_steering_angle" value="35 deg"/>
  </interface>

  <interface name="wheel_and_suspension_tuning" label="Wheel and Suspension Tuning">
    <parameter name="radius" to="wheel_*.radius"/>
    <parameter name="width" to="wheel_*.width"/>
    <parameter name="mass" to="wheel_*.mass"/>
    <parameter name="suspension_stiffness" to="wheel_*.suspension_stiffness"/>
    <parameter name="suspension_damping" to="wheel_*.suspension_damping"/>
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

  <interface name="torque_converter_tuning" label="Torque Converter Tuning">
    <expose from="converter" role="parameter" except="mount_position shaft_axis"/>
  </interface>

  <interface name="transmission_tuning" label="Transmission Tuning">
    <expose from="transmission" role="parameter" except="mount_position shaft_axis"/>
  </interface>

  <interface name="differentials_tuning" label="Differentials Tuning">
    <parameter name="gear_ratio" to="diff_axle_*.ratio" value="3.9" doc="The final drive"/>
    <parameter name="shaft_mass" to="diff_*.shaft_mass"/>
    <parameter name="shaft_inertia" to="diff_*.inertia"/>
  </interface>

  <interface name="braking_tuning" label="Braking Tuning">
    <parameter name="max_torque" to="brakes.max_torque" value="2.2 kN*m"/>
    <parameter name="front_rear_bias" to="brakes.front_rear_bias" value="0.7"/>
    <parameter name="handbrake_torque" to="wheel_r*.handbrake_torque" value="1.2 kN*m"/>
  </interface>

  <interface name="vehicle_control" label="Vehicle Control">
    <input name="engine_running" to="engine.running"/>
    <input name="throttle" to="engine.throttle transmission.throttle"/>
    <input name="steering_input" to="steering.steering_input"/>
    <input name="brake_input" to="brakes.brake_input"/>
    <input name="handbrake" to="wheel_r*.handbrake"/>
    <input name="gear_selection" to="transmission.gear_selection"/>
    <input name="park" to="transmission.park"/>
    <input name="lock_torque" to="diff_*.lock_torque"/>
    <output name="speed" from="chassis.vx"/>
    <output name="rpm" from="engine.rpm" label="Engine speed"/>
    <output name="gear" from="transmission.gear"/>
  </interface>
</graph>
