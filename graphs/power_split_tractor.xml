<?xml version="1.0" encoding="UTF-8"?>
<!-- A farm tractor of 8 t with a stepless, input-coupled power split. It is not modelled on any real
     machine: every value is an estimate.

     The engine turns the ring directly, and the sun backwards through the variator. At a variator
     ratio of 1/2 the two cancel, and the carrier stands with the engine running. Above that the
     tractor goes forwards, and below it backwards.

     The graph's origin is on the rear axle. The front axle swings about its middle. -->
<graph name="power_split_tractor" label="Power-split tractor" format="1">
  <folder name="running_gear">
    <chassis name="chassis" mass="5600" inertia="2800 8500 7800" center_of_mass="1.15 0 0.25"
             drag_area="5.5" size="4.4 1.5 2.2" size_center="1.4 0 0.75" box_friction="0.5"/>
    <wheel name="wheel_fl" file="tractor_wheel.xml" transform="2.8 0.97 -0.2"/>
    <wheel name="wheel_fr" file="tractor_wheel.xml" transform="2.8 -0.97 -0.2"/>
    <wheel name="wheel_rl" file="tractor_wheel.xml" transform="0 0.97 0"/>
    <wheel name="wheel_rr" file="tractor_wheel.xml" transform="0 -0.97 0"/>
    <set field="wheel_f*.radius" value="0.7"/>
    <set field="wheel_f*.width" value="0.54"/>
    <set field="wheel_f*.mass" value="330"/>
    <set field="wheel_f*.inertia" value="50"/>
    <set field="wheel_f*.tire_stiffness" value="380 kN/m"/>
    <set field="wheel_f*.slip_stiffness" value="5"/>
    <set field="wheel_f*.suspension_stiffness" value="180 kN/m"/>
    <set field="wheel_f*.suspension_damping" value="18 kN*s/m"/>
    <set field="wheel_f*.suspension_preload" value="15 kN"/>
    <set field="wheel_f*.*_travel" value="0.18"/>
    <axle name="axle_f" kind="solid" spring_spacing="0.1 m" damper_spacing="0.5 m" roll_center_height="0.75 m"/>
  </folder>

  <folder name="powertrain">
    <engine name="engine" peak_torque="850" peak_torque_rpm="1400" peak_power="150 kW" peak_power_rpm="1900"
            max_rpm="2250" idle_torque="600" idle_rpm="800" friction_torque="35" friction_linear="0.3"
            inertia="1.8" shaft_mass="650" mount_position="2.4 0 0.3"/>
    <cvt name="variator" min_ratio="0.36" max_ratio="3.5" efficiency="0.95" inertia="0.04"/>
    <gear name="reverser" ratio="-1"/>
    <planetary name="planetary" ratio="2" efficiency="0.99" inertia="0.1" shaft_mass="150"/>
    <clutch name="clutch" max_torque="5 kN*m"/>
    <transfer_case name="ranges" low_ratio="2.5" split="0.35" range_speed="3" efficiency="0.97"
                   inertia="0.1" shaft_mass="100"/>
    <brake name="parking_lock" max_torque="12 kN*m"/>
    <differential name="diff_axle_f" file="truck_differential.xml" ratio="6.23"/>
    <differential name="diff_axle_r" file="truck_differential.xml" ratio="8"/>
  </folder>

  <folder name="controllers">
    <script name="drive" file="power_split.lua"/>
    <script name="steering" file="ackermann.lua" max_steering_angle="38 deg"/>
    <script name="brakes" file="brake_bias.lua" max_torque="13 kN*m" front_rear_bias="0.47"/>
  </folder>

  <connections name="structure">
    <connect from="chassis.body" to="*.mount"/>
    <connect from="axle_f.left" to="wheel_fl.suspension"/>
    <connect from="axle_f.right" to="wheel_fr.suspension"/>
  </connections>

  <connections name="vehicle_topology">
    <connect from="engine.shaft" to="planetary.ring variator.input"/>
    <connect from="variator.output" to="reverser.input"/>
    <connect from="reverser.output" to="planetary.sun"/>
    <connect from="planetary.carrier" to="clutch.input"/>
    <connect from="clutch.output" to="ranges.input"/>
    <connect from="ranges.front" to="diff_axle_f.input"/>
    <connect from="ranges.rear" to="diff_axle_r.input parking_lock.shaft"/>
    <connect from="diff_axle_f.output_a" to="wheel_fl.shaft"/>
    <connect from="diff_axle_f.output_b" to="wheel_fr.shaft"/>
    <connect from="diff_axle_r.output_a" to="wheel_rl.shaft"/>
    <connect from="diff_axle_r.output_b" to="wheel_rr.shaft"/>
  </connections>

  <connections name="drive_connections">
    <connect from="planetary.ratio" to="drive.planetary_ratio"/>
    <connect from="variator.min_ratio" to="drive.min_ratio"/>
    <connect from="variator.max_ratio" to="drive.max_ratio"/>
    <connect from="engine.rpm" to="drive.engine_speed"/>
    <connect from="clutch.speed" to="drive.output_speed"/>
    <connect from="brakes.brake_input" to="drive.brake"/>
    <connect from="drive.throttle" to="engine.throttle"/>
    <connect from="drive.variator_ratio" to="variator.ratio"/>
    <connect from="drive.engagement" to="clutch.engagement"/>
    <connect from="drive.parking" to="parking_lock.engagement"/>
  </connections>

  <connections name="control_connections">
    <connect from="wheel_f*.transform" to="steering.steered"/>
    <connect from="wheel_r*.transform" to="steering.unsteered"/>
    <connect from="steering.angles" to="wheel_f*.steering_angle"/>
    <connect from="brakes.braking_torque_f" to="wheel_f*.braking_torque"/>
    <connect from="brakes.braking_torque_r" to="wheel_r*.braking_torque"/>
  </connections>

  <interface name="engine_tuning" label="Engine Tuning">
    <parameter name="torque_scale" to="engine.torque_scale"/>
    <parameter name="braking_torque_scale" to="engine.braking_torque_scale"/>
  </interface>

  <interface name="transmission_tuning" label="Transmission Tuning">
    <expose from="drive" role="parameter" except="planetary_ratio min_ratio max_ratio"/>
    <parameter name="planetary_ratio" to="planetary.ratio"/>
    <parameter name="min_ratio" to="variator.min_ratio" doc="Of the variator: the fastest reverse"/>
    <parameter name="max_ratio" to="variator.max_ratio" doc="Likewise: the fastest forward"/>
    <parameter name="variator_efficiency" to="variator.efficiency"/>
    <parameter name="low_ratio" to="ranges.low_ratio"/>
  </interface>

  <interface name="braking_tuning" label="Braking Tuning">
    <expose from="brakes" role="parameter"/>
    <parameter name="handbrake_torque" to="wheel_r*.handbrake_torque" value="12 kN*m"/>
  </interface>

  <interface name="vehicle_control" label="Vehicle Control">
    <input name="engine_running" to="engine.running"/>
    <input name="throttle" to="drive.pedal"/>
    <input name="steering_input" to="steering.steering_input"/>
    <input name="brake_input" to="brakes.brake_input"/>
    <input name="handbrake" to="wheel_r*.handbrake"/>
    <input name="gear_selection" to="drive.gear_selection"/>
    <input name="park" to="drive.park"/>
    <input name="low_range" to="ranges.low_range"/>
    <input name="front_drive" to="ranges.front_drive"/>
    <input name="lock_torque" to="diff_*.lock_torque ranges.lock_torque"/>
    <output name="speed" from="chassis.vx"/>
    <output name="rpm" from="engine.rpm" label="Engine speed"/>
    <output name="gear" from="drive.gear"/>
    <output name="ratio" from="drive.ratio"/>
  </interface>
</graph>
