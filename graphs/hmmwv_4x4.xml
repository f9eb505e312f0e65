<?xml version="1.0" encoding="UTF-8"?>
<!-- The HMMWV of Project Chrono 10.0 (BSD-3-Clause), with its double wishbones reduced to rates,
     roll centres and steer tables. Nothing is fitted to Chrono's runs: see doc/reference/chrono.md.
     Like the original, it has no air drag, and its engine does not idle.

     Data copyright (c) 2016, Project Chrono Development Team; see chrono.LICENSE.
     Not from Chrono: the box, reverse gear and the handbrake, which are estimates.

     The chassis's origin is on the ground under the front axle, at rest. -->
<graph name="hmmwv_4x4" label="HMMWV 4x4" format="1">
  <!-- All the sprung mass. Ixx includes 21 for the engine and gearbox blocks. -->
  <chassis name="chassis" mass="2151.4" center_of_mass="-1.598 0 0.77698"
           inertia="1123 3136.4 3764.2" products_of_inertia="0 6.9407 0"
           size="4.6 2.16 1.35" size_center="-1.75 0 1.15" box_friction="0.5"/>

  <folder name="front_axle">
    <axle name="axle_f" roll_center_height="0.3853"/>
    <wheel name="wheel_fl" file="hmmwv_wheel.xml" transform="0 0.869 0.4423"/>
    <wheel name="wheel_fr" file="hmmwv_wheel.xml" transform="0 -0.869 0.4423"/>
    <set field="wheel_f*.suspension_stiffness" value="97617"/>
    <set field="wheel_f*.suspension_damping" value="4569"/>
    <set field="wheel_f*.anti_squat_angle" value="0.0949"/>
    <set field="wheel_f*.spring_table"
         value="-0.0465 1948.1; -0.029 3896.3; -0.0099 5519.7; 0 6493.8; 0.01 7467.9;
                0.0274 9091.3; 0.0467 11689"/>
    <set field="wheel_f*.bump_steer_table"
         value="-0.0465 0.0309; -0.029 0.0153; -0.0099 0.0043; 0 0; 0.01 -0.0037; 0.0274 -0.0088;
                0.0467 -0.0133"/>
  </folder>

  <folder name="rear_axle">
    <axle name="axle_r" roll_center_height="0.456"/>
    <wheel name="wheel_rl" file="hmmwv_wheel.xml" transform="-3.31 0.858 0.4438"/>
    <wheel name="wheel_rr" file="hmmwv_wheel.xml" transform="-3.31 -0.858 0.4438"/>
    <set field="wheel_r*.suspension_stiffness" value="151241"/>
    <set field="wheel_r*.suspension_damping" value="8581"/>
    <set field="wheel_r*.anti_squat_angle" value="-0.0229"/>
    <set field="wheel_r*.toe" value="-0.0069"/>
    <set field="wheel_r*.spring_table"
         value="-0.0304 1841.1; -0.0165 3682.1; -0.006 5216.3; 0 6136.9; 0.0061 7057.4;
                0.0172 8591.6; 0.0348 11046"/>
    <set field="wheel_r*.bump_steer_table"
         value="-0.0304 -0.0078; -0.0165 -0.0034; -0.006 -0.0011; 0 0; 0.0061 0.001;
                0.0172 0.0024; 0.0348 0.004"/>
    <set field="wheel_r*.handbrake_torque" value="4 kN*m"/>
  </folder>

  <folder name="powertrain">
    <engine name="engine" file="hmmwv_engine.xml"/>
    <torque_converter name="converter" file="chrono_converter.xml"/>
    <transmission name="transmission" gear_ratios="5 2.5 1.25" reverse_ratios="5" inertia="0.3"
                  shift_time="0" shift_delay="1" light_upshift_rpm="2500" full_upshift_rpm="2500"
                  light_downshift_rpm="1200" full_downshift_rpm="1200" schedule="fixed"/>
    <differential name="diff_center" inertia="0.5"/>
    <!-- The input shaft's 0.5, and the case's 0.6 over 5 squared. -->
    <differential name="diff_axle_f" ratio="5" inertia="0.524"/>
    <differential name="diff_axle_r" ratio="5" inertia="0.524"/>
  </folder>

  <folder name="controllers">
    <!-- These include the front wheels' toe-in. Inputs between -1 and 0 mirror the positive ones,
         but for the measured -0.5. -->
    <script name="steering" file="steering_table.lua"
            left_table="-1 -0.442; -0.8 -0.3757; -0.6 -0.2982; -0.5 -0.256; -0.4 -0.2119;
                        -0.2 -0.1191; -0.1 -0.0708; -0.05 -0.0463; 0 -0.0215; 0.05 0.0035;
                        0.1 0.0286; 0.2 0.0795; 0.4 0.183; 0.6 0.289; 0.8 0.3982; 1 0.5121"
            right_table="-1 -0.5122; -0.8 -0.3982; -0.6 -0.289; -0.5 -0.2357; -0.4 -0.183;
                         -0.2 -0.0795; -0.1 -0.0286; -0.05 -0.0035; 0 0.0215; 0.05 0.0463;
                         0.1 0.0708; 0.2 0.1191; 0.4 0.2119; 0.6 0.2982; 0.8 0.3757; 1 0.442"/>
    <script name="brakes" file="brake_bias.lua" max_torque="4 kN*m" front_rear_bias="0.5"/>
  </folder>

  <connections name="chassis_connections">
    <connect from="chassis.body" to="*.mount"/>
    <connect from="axle_f.left" to="wheel_fl.suspension"/>
    <connect from="axle_f.right" to="wheel_fr.suspension"/>
    <connect from="axle_r.left" to="wheel_rl.suspension"/>
    <connect from="axle_r.right" to="wheel_rr.suspension"/>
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

  <connections name="control_connections">
    <connect from="steering.left" to="wheel_fl.steering_angle"/>
    <connect from="steering.right" to="wheel_fr.steering_angle"/>
    <connect from="brakes.braking_torque_f" to="wheel_f*.braking_torque"/>
    <connect from="brakes.braking_torque_r" to="wheel_r*.braking_torque"/>
  </connections>

  <interface name="vehicle_control" label="Vehicle Control">
    <input name="engine_running" to="engine.running"/>
    <input name="throttle" to="engine.throttle transmission.throttle"/>
    <input name="steering_input" to="steering*.steering_input"/>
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
