<?xml version="1.0" encoding="UTF-8"?>
<!-- A tracked armoured carrier, after the M113. It steers by a controlled differential: an open one,
     and for each side a clutch that gears that track down against the other.

     From Project Chrono 10.0 (BSD-3-Clause): 11,343 kg in all, the hull's inertia and centre of mass,
     the tracks, the brakes, the engine's torque, and the gears. Estimates: the rest of the
     powertrain, drag, and the box, which leaves out the sloping nose. The converter and the final
     drive are chosen to meet the published 60 % grade, 0.61 m step and 64 km/h.

     The chassis's origin is below the hull's centre of mass, at the height of the road wheels' hubs. -->
<graph name="tracked_apc" label="Tracked carrier" format="1">
  <folder name="components">
    <chassis name="chassis" mass="7819" inertia="13983 27288 28806" center_of_mass="0 0 0.621"
             drag_area="5" size="4.1 2.68 1.45" size_center="-0.08 0 0.77" box_friction="0.5"/>
    <engine name="engine" inertia="1.1" idle_rpm="650"
            torque_table="300 400; 500 610; 1000 610; 3000 515; 3150 0"
            braking_torque_table="0 35; 650 45; 3000 140"/>
    <torque_converter name="converter" stall_rpm="1600" stall_torque="580" inertia="0.2"
                      torque_ratio_table="0 2.9; 0.35 1.9; 0.8 1"/>
    <transmission name="transmission" gear_ratios="4.17 2.34 1.46 1.04" reverse_ratios="6.62"
                  efficiency="0.9" inertia="0.2" light_upshift_rpm="1500" full_upshift_rpm="2650"
                  light_downshift_rpm="700" full_downshift_rpm="1500"/>
    <differential name="differential" inertia="0.3" shaft_axis="0 1 0"/>
    <gear name="steering_gear_l"/>
    <gear name="steering_gear_r"/>
    <clutch name="steering_clutch_l" inertia="0.5" shaft_axis="0 1 0"/>
    <clutch name="steering_clutch_r" inertia="0.5" shaft_axis="0 1 0"/>
    <track name="track_l" file="m113_track.xml" transform="0.017 1.0795 0"/>
    <track name="track_r" file="m113_track.xml" transform="0.017 -1.0795 0"/>
  </folder>

  <script name="steering" file="track_steering.lua" spacing="2.159"/>

  <connections name="chassis_connections">
    <connect from="chassis.body" to="*.mount"/>
  </connections>

  <connections name="vehicle_topology">
    <connect from="engine.shaft" to="converter.input"/>
    <connect from="converter.output" to="transmission.input"/>
    <connect from="transmission.output" to="differential.input"/>
    <connect from="differential.output_a" to="track_l.shaft steering_clutch_l.output steering_gear_r.input"/>
    <connect from="differential.output_b" to="track_r.shaft steering_clutch_r.output steering_gear_l.input"/>
    <connect from="steering_gear_l.output" to="steering_clutch_l.input"/>
    <connect from="steering_gear_r.output" to="steering_clutch_r.input"/>
  </connections>

  <connections name="steering_connections">
    <connect from="track_l.band_speed" to="steering.left_speed"/>
    <connect from="track_r.band_speed" to="steering.right_speed"/>
    <connect from="steering.left_clutch" to="steering_clutch_l.engagement"/>
    <connect from="steering.right_clutch" to="steering_clutch_r.engagement"/>
    <connect from="steering.left_brake" to="track_l.braking_torque"/>
    <connect from="steering.right_brake" to="track_r.braking_torque"/>
  </connections>

  <interface name="track_and_suspension_tuning" label="Track and Suspension Tuning">
    <parameter name="width" to="track_*.width"/>
    <parameter name="band_mass" to="track_*.band_mass"/>
    <parameter name="pretension" to="track_*.pretension"/>
    <parameter name="band_stiffness" to="track_*.band_stiffness"/>
    <parameter name="friction" to="track_*.friction"/>
    <parameter name="rolling_resistance" to="track_*.rolling_resistance"/>
    <parameter name="suspension_stiffness" to="track_*.suspension_stiffness"/>
    <parameter name="suspension_damping" to="track_*.suspension_damping"/>
  </interface>

  <interface name="engine_tuning" label="Engine Tuning">
    <parameter name="torque_scale" to="engine.torque_scale"/>
    <parameter name="braking_torque_scale" to="engine.braking_torque_scale"/>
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
    <parameter name="gear_ratio" to="differential.ratio" value="4" doc="The final drive"/>
  </interface>

  <interface name="steering_tuning" label="Steering Tuning">
    <parameter name="steering_ratio" to="steering.steering_ratio steering_gear_*.ratio" value="1.6"/>
    <parameter name="clutch_torque" to="steering_clutch_*.max_torque" value="12 kN*m"/>
    <parameter name="pivot_torque" to="steering.pivot_torque"/>
    <parameter name="max_lateral_acceleration" to="steering.max_lateral_acceleration"/>
  </interface>

  <interface name="braking_tuning" label="Braking Tuning">
    <parameter name="max_torque" to="steering.brake_torque" value="10 kN*m"/>
    <parameter name="handbrake_torque" to="track_*.handbrake_torque" value="10 kN*m"/>
  </interface>

  <interface name="vehicle_control" label="Vehicle Control">
    <input name="engine_running" to="engine.running"/>
    <input name="throttle" to="engine.throttle transmission.throttle"/>
    <input name="steering_input" to="steering.steering_input"/>
    <input name="pivot" to="steering.pivot"/>
    <input name="brake_input" to="steering.brake_input"/>
    <input name="handbrake" to="track_*.handbrake"/>
    <input name="gear_selection" to="transmission.gear_selection"/>
    <input name="park" to="transmission.park"/>
    <input name="lock_torque" to="differential.lock_torque"/>
    <output name="speed" from="chassis.vx"/>
    <output name="rpm" from="engine.rpm" label="Engine speed"/>
    <output name="gear" from="transmission.gear"/>
  </interface>
</graph>
