<?xml version="1.0" encoding="UTF-8"?>
<!-- An eight-wheeled armoured vehicle, after the LAV-25. doc/tutorial/build-an-8x8.md builds it.

     Published: 12,880 kg in all; axles 0, 1.10, 2.44 and 3.475 m from the first; a 2.19 m track.
     Estimates: how that mass is divided, inertias, centre of mass, drag, brakes, and the box, which
     leaves out the sloping nose and tail. The two lowest gears, the final drive, the brakes and the
     steering lock are chosen to meet the published 60 % grade, 100 km/h and 15.5 m turning circle.
     Each part file says which of its values are estimates. All of the presets' are.

     The chassis's origin is at hub height, near the middle of the axles. -->
<graph name="awd_8x8" label="8x8" format="1">
  <folder name="components">
    <chassis name="chassis" mass="9850" inertia="9000 34000 37000" center_of_mass="0 0 0.7"
             drag_area="4.5" size="5.2 2.5 1.6" size_center="0 0 0.85" box_friction="0.5"/>
    <engine name="engine" file="diesel_205kw.xml"/>
    <torque_converter name="converter" file="truck_converter.xml"/>
    <transmission name="transmission" file="truck_automatic_5.xml" gear_ratios="4.2 2.2 1.41 1 0.75"/>

    <differential name="diff_center" file="truck_differential.xml"/>
    <differential name="diff_front" file="truck_differential.xml"/>
    <differential name="diff_rear" file="truck_differential.xml"/>
    <differential name="diff_axle_f" file="truck_differential.xml"/>
    <differential name="diff_axle_fm" file="truck_differential.xml"/>
    <differential name="diff_axle_rm" file="truck_differential.xml"/>
    <differential name="diff_axle_r" file="truck_differential.xml"/>

    <wheel name="wheel_fl" file="truck_wheel.xml"/>
    <wheel name="wheel_fr" file="truck_wheel.xml"/>
    <wheel name="wheel_fml" file="truck_wheel.xml"/>
    <wheel name="wheel_fmr" file="truck_wheel.xml"/>
    <wheel name="wheel_rml" file="truck_wheel.xml"/>
    <wheel name="wheel_rmr" file="truck_wheel.xml"/>
    <wheel name="wheel_rl" file="truck_wheel.xml"/>
    <wheel name="wheel_rr" file="truck_wheel.xml"/>
  </folder>

  <folder name="controllers">
    <script name="positioner_f" file="wheel_positioner.lua"/>
    <script name="positioner_fm" file="wheel_positioner.lua"/>
    <script name="positioner_rm" file="wheel_positioner.lua"/>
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
    <connect from="diff_center.output_a" to="diff_front.input"/>
    <connect from="diff_center.output_b" to="diff_rear.input"/>
    <connect from="diff_front.output_a" to="diff_axle_f.input"/>
    <connect from="diff_front.output_b" to="diff_axle_fm.input"/>
    <connect from="diff_rear.output_a" to="diff_axle_rm.input"/>
    <connect from="diff_rear.output_b" to="diff_axle_r.input"/>
    <connect from="diff_axle_f.output_a" to="wheel_fl.shaft"/>
    <connect from="diff_axle_f.output_b" to="wheel_fr.shaft"/>
    <connect from="diff_axle_fm.output_a" to="wheel_fml.shaft"/>
    <connect from="diff_axle_fm.output_b" to="wheel_fmr.shaft"/>
    <connect from="diff_axle_rm.output_a" to="wheel_rml.shaft"/>
    <connect from="diff_axle_rm.output_b" to="wheel_rmr.shaft"/>
    <connect from="diff_axle_r.output_a" to="wheel_rl.shaft"/>
    <connect from="diff_axle_r.output_b" to="wheel_rr.shaft"/>
  </connections>

  <connections name="wheel_positioner_connections">
    <connect from="positioner_f.left" to="wheel_fl.transform"/>
    <connect from="positioner_f.right" to="wheel_fr.transform"/>
    <connect from="positioner_fm.left" to="wheel_fml.transform"/>
    <connect from="positioner_fm.right" to="wheel_fmr.transform"/>
    <connect from="positioner_rm.left" to="wheel_rml.transform"/>
    <connect from="positioner_rm.right" to="wheel_rmr.transform"/>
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
    <parameter name="wheel_position_front" to="positioner_f.position" value="1.75"/>
    <parameter name="wheel_position_front_middle" to="positioner_fm.position" value="0.65"/>
    <parameter name="wheel_position_rear_middle" to="positioner_rm.position" value="-0.69"/>
    <parameter name="wheel_position_rear" to="positioner_r.position" value="-1.725"/>
    <parameter name="wheel_spacing" to="positioner_*.spacing" value="2.19"/>
    <parameter name="wheel_height" to="positioner_*.height" value="0"/>
    <parameter name="body_attachment_point" to="chassis.body_attachment_point"/>
    <parameter name="max_steering_angle" to="steering.max_steering_angle" value="27.5 deg"/>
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
    <parameter name="gear_ratio" to="diff_axle_*.ratio" value="6.5" doc="The final drive"/>
    <parameter name="shaft_mass" to="diff_*.shaft_mass"/>
    <parameter name="shaft_inertia" to="diff_*.inertia"/>
  </interface>

  <interface name="braking_tuning" label="Braking Tuning">
    <parameter name="max_torque" to="brakes.max_torque" value="10.5 kN*m"/>
    <parameter name="front_rear_bias" to="brakes.front_rear_bias" value="0.65"/>
    <parameter name="handbrake_torque" to="wheel_r*.handbrake_torque" value="9 kN*m"/>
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

  <preset name="laden" label="Laden" doc="With 2 t in the rear of the hull, on springs that are set for it">
    <set field="chassis.mass" value="11850"/>
    <set field="chassis.center_of_mass" value="-0.2 0 0.7"/>
    <set field="chassis.inertia" value="9500 37000 40500"/>
    <set field="wheel_r*.suspension_preload" value="19 kN"/>
  </preset>

  <preset name="sand" label="Sand" doc="Tyres let down, and differentials locked">
    <set field="wheel_*.tire_stiffness" value="150 kN/m"/>
    <set field="wheel_*.rolling_resistance" value="0.03"/>
    <set field="diff_*.lock_torque" value="20 kN*m"/>
  </preset>

  <preset name="sport" label="Sport" doc="More torque, quick shifts, and firm suspension">
    <set field="engine.torque_scale" value="1.2"/>
    <set field="transmission.shift_time" value="0.3"/>
    <set field="wheel_*.suspension_stiffness" value="190 kN/m"/>
    <set field="wheel_*.suspension_damping" value="14 kN*s/m"/>
  </preset>
</graph>
