<?xml version="1.0" encoding="UTF-8"?>
<!-- A tractor unit of 9 t with a driven tandem, for semi_6x4.xml. It is not modelled on any real
     vehicle: every value is an estimate.

     The graph's origin is midway between the rear axles, at hub height. -->
<graph name="truck_6x4" label="6x4 tractor unit" format="1">
  <folder name="bodies">
    <chassis name="chassis" label="Frame" mass="3300" inertia="1300 11000 11500"
             center_of_mass="1.9 0 0.3" size="6.4 0.9 0.4" size_center="2 0 0.3" box_friction="0.5"/>
    <body name="cab" position="4.1 0 1.75" mass="1200" inertia="1200 1100 1100" drag_area="5.5"
          size="2.3 2.5 2.7" box_friction="0.5"/>
    <fixed name="cab_mounts" anchor="4.1 0 0.45"/>
  </folder>

  <folder name="running_gear">
    <wheel name="wheel_fl" file="steer_wheel.xml" transform="3.9 1.03 0"/>
    <wheel name="wheel_fr" file="steer_wheel.xml" transform="3.9 -1.03 0"/>
    <axle name="axle_f" kind="solid" spring_spacing="0.85 m" anti_roll_stiffness="5 kN*m/deg"
          roll_center_height="0.5 m"/>
    <assembly name="rear" file="tandem_axles.xml"/>
  </folder>

  <folder name="powertrain">
    <engine name="engine" file="diesel_330kw.xml" mount_position="3.8 0 0.35"/>
    <torque_converter name="converter" stall_rpm="1500" stall_torque="2100" torque_multiplication="1.9"
                      inertia="0.6" shaft_mass="90"/>
    <transmission name="transmission" gear_ratios="6.2 3.9 2.6 1.85 1.35 1 0.78" reverse_ratios="6"
                  shift_time="0.6" efficiency="0.94" inertia="0.4" shaft_mass="420" mount_position="2.8 0 0.2"
                  light_upshift_rpm="1300" full_upshift_rpm="1800"
                  light_downshift_rpm="650" full_downshift_rpm="1050"/>
    <differential name="diff_center" file="truck_differential.xml"/>
    <differential name="diff_axle_f" file="truck_differential.xml"/>
    <differential name="diff_axle_r" file="truck_differential.xml"/>
  </folder>

  <folder name="controllers">
    <script name="steering" file="ackermann.lua" max_steering_angle="38 deg"/>
    <script name="brakes" file="brake_bias.lua" max_torque="17 kN*m" front_rear_bias="0.57"/>
    <script name="lockup" file="converter_lockup.lua" max_torque="3 kN*m" lock_rpm="1050"
            min_speed_ratio="0.75"/>
  </folder>

  <connections name="structure">
    <connect from="chassis.body" to="cab_mounts.parent wheel_*.mount rear.ports.mount"/>
    <connect from="cab.body" to="cab_mounts.child"/>
    <connect from="axle_f.left" to="wheel_fl.suspension"/>
    <connect from="axle_f.right" to="wheel_fr.suspension"/>
  </connections>

  <connections name="vehicle_topology">
    <connect from="engine.shaft" to="converter.input"/>
    <connect from="converter.output" to="transmission.input"/>
    <connect from="transmission.output" to="diff_center.input"/>
    <connect from="diff_center.output_a" to="diff_axle_f.input"/>
    <connect from="diff_center.output_b" to="diff_axle_r.input"/>
    <connect from="diff_axle_f.output_a" to="rear.wheel_fl.shaft"/>
    <connect from="diff_axle_f.output_b" to="rear.wheel_fr.shaft"/>
    <connect from="diff_axle_r.output_a" to="rear.wheel_rl.shaft"/>
    <connect from="diff_axle_r.output_b" to="rear.wheel_rr.shaft"/>
  </connections>

  <connections name="control_connections">
    <connect from="wheel_*.transform" to="steering.steered"/>
    <connect from="rear.wheel_*.transform" to="steering.unsteered"/>
    <connect from="steering.angles" to="wheel_*.steering_angle"/>
    <connect from="brakes.braking_torque_f" to="wheel_*.braking_torque"/>
    <connect from="brakes.braking_torque_r" to="rear.ports.braking_torque"/>
    <connect from="brakes.brake_input" to="lockup.brake"/>
    <connect from="transmission.gear" to="lockup.gear"/>
    <connect from="transmission.shifting" to="lockup.shifting"/>
    <connect from="converter.speed_ratio" to="lockup.speed_ratio"/>
    <connect from="converter.speed" to="lockup.turbine_speed"/>
    <connect from="lockup.lockup_torque" to="converter.lockup_torque"/>
  </connections>

  <interface name="engine_tuning" label="Engine Tuning">
    <parameter name="torque_scale" to="engine.torque_scale"/>
    <parameter name="torque_map" to="engine.torque_map"/>
    <parameter name="bsfc_map" to="engine.bsfc_map" label="Specific consumption"/>
  </interface>

  <interface name="transmission_tuning" label="Transmission Tuning">
    <parameter name="final_drive" to="diff_axle_*.ratio" value="4.1"/>
    <expose from="transmission" role="parameter" except="mount_position shaft_axis"/>
  </interface>

  <interface name="tandem_tuning" label="Tandem Tuning">
    <expose from="rear.tuning"/>
  </interface>

  <interface name="braking_tuning" label="Braking Tuning">
    <expose from="brakes" role="parameter"/>
  </interface>

  <interface name="vehicle_control" label="Vehicle Control">
    <input name="engine_running" to="engine.running"/>
    <input name="throttle" to="engine.throttle transmission.throttle"/>
    <input name="steering_input" to="steering.steering_input"/>
    <input name="brake_input" to="brakes.brake_input"/>
    <input name="handbrake" to="rear.ports.handbrake"/>
    <input name="gear_selection" to="transmission.gear_selection"/>
    <input name="park" to="transmission.park"/>
    <input name="lock_torque" to="diff_*.lock_torque"/>
    <output name="speed" from="chassis.vx"/>
    <output name="rpm" from="engine.rpm" label="Engine speed"/>
    <output name="gear" from="transmission.gear"/>
    <output name="fuel_used" from="engine.fuel_used"/>
  </interface>
</graph>
