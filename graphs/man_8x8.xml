<?xml version="1.0" encoding="UTF-8"?>
<!-- The MAN 10t of Project Chrono 10.0 (BSD-3-Clause), on four solid axles. Its converter, gearbox
     and seven open differentials are those of the reference runs, and are not MAN's. Nothing is
     fitted to those runs: see doc/reference/chrono.md. Like the original, it has no air drag, its
     engine does not idle, and its second axle points a little to the right, so that it drifts.

     Spring tables are loads at the ground, so each preload takes off the wheel's own weight.
     spring_spacing is sqrt(2 roll stiffness / wheel rate). A damper at a motion ratio r gives
     r F(r v) at the wheel, and damper_spacing is the track times its ratio in roll over r.

     Data copyright (c) 2016, Project Chrono Development Team; see chrono.LICENSE.
     Not from Chrono: the box, reverse gear and the handbrake, which are estimates.

     The chassis's origin is on the ground under the first axle, at rest. -->
<graph name="man_8x8" label="MAN 10t 8x8" format="1">
  <!-- All the sprung mass. Ixx includes 21 for the engine and gearbox blocks. Izz is 2,000 less than
       the sprung mass's, since an axle's mass is here all at its hubs: the whole has 90,867. -->
  <chassis name="chassis" mass="10999" center_of_mass="-2.2592 0 1.3606"
           inertia="5380.2 45391 44702" products_of_inertia="0 439.25 0"
           size="10.1 2.5 2" size_center="-3.25 0 1.9" box_friction="0.5"/>

  <folder name="axle_1_parts">
    <axle name="axle_1" kind="solid" roll_center_height="0.8574" roll_steer="-0.3454"
          roll_inertia="722.1" spring_spacing="1.225" damper_spacing="1.045"
          heave_steer_table="-0.1354 -0.049; -0.0627 -0.0177; -0.0236 -0.0055; 0 0;
                             0.0237 0.0041; 0.0545 0.0069; 0.1 0.0056"/>
    <wheel name="wheel_1l" file="man_wheel.xml" transform="0 1.035 0.5952"/>
    <wheel name="wheel_1r" file="man_wheel.xml" transform="0 -1.035 0.5952"/>
    <set field="wheel_1*.mass" value="581"/>
    <set field="wheel_1*.suspension_preload" value="-5699.6"/>
    <set field="wheel_1*.suspension_stiffness" value="175177"/>
    <set field="wheel_1*.suspension_damping" value="5598"/>
    <set field="wheel_1*.anti_squat_angle" value="-0.1545"/>
    <set field="wheel_1*.spring_table"
         value="-0.1354 8286.5; -0.0627 16573; -0.0236 23479; 0 27622; 0.0237 31765;
                0.0545 38671; 0.1 49719"/>
    <set field="wheel_1*.damper_table"
         value="-0.9588 -17817; -0.4794 -15189; -0.2876 -12692; -0.1918 -10529; -0.0959 -6967;
                0 0; 0.0959 4215; 0.1918 6848; 0.2876 8651; 0.4794 10957; 0.9588 13697"/>
  </folder>

  <folder name="axle_2_parts">
    <axle name="axle_2" kind="solid" roll_center_height="0.864" roll_steer="-0.3239"
          roll_inertia="722.1" spring_spacing="1.161" damper_spacing="1.009"
          heave_steer_table="-0.1241 -0.0505; -0.0589 -0.0199; -0.02 -0.0059; 0 0; 0.0201 0.0048;
                             0.0538 0.0105; 0.0928 0.0128"/>
    <wheel name="wheel_2l" file="man_wheel.xml" transform="-1.933 1.035 0.6003"/>
    <wheel name="wheel_2r" file="man_wheel.xml" transform="-1.933 -1.035 0.6003"/>
    <set field="wheel_2*.mass" value="581"/>
    <set field="wheel_2*.suspension_preload" value="-5699.6"/>
    <set field="wheel_2*.suspension_stiffness" value="175793"/>
    <set field="wheel_2*.suspension_damping" value="5991"/>
    <set field="wheel_2*.anti_squat_angle" value="-0.148"/>
    <set field="wheel_2*.spring_table"
         value="-0.1241 7039.4; -0.0589 14079; -0.02 19945; 0 23465; 0.0201 26985; 0.0538 32851;
                0.0928 42237"/>
    <set field="wheel_2*.damper_table"
         value="-0.9268 -18431; -0.4634 -15713; -0.278 -13130; -0.1854 -10893; -0.0927 -7208;
                0 0; 0.0927 4360; 0.1854 7085; 0.278 8949; 0.4634 11335; 0.9268 14169"/>
  </folder>

  <folder name="axle_3_parts">
    <axle name="axle_3" kind="solid" roll_center_height="0.8726" roll_steer="0.1038"
          roll_inertia="767.8" spring_spacing="1.28" damper_spacing="1.154"/>
    <wheel name="wheel_3l" file="man_wheel.xml" transform="-5.587 1.035 0.6117"/>
    <wheel name="wheel_3r" file="man_wheel.xml" transform="-5.587 -1.035 0.6117"/>
    <set field="wheel_3*.mass" value="562.5"/>
    <set field="wheel_3*.suspension_preload" value="-5518.1"/>
    <set field="wheel_3*.suspension_stiffness" value="178215"/>
    <set field="wheel_3*.suspension_damping" value="5947"/>
    <set field="wheel_3*.anti_squat_angle" value="0.194"/>
    <set field="wheel_3*.spring_table"
         value="-0.0552 4251.1; -0.0317 8502.3; -0.0119 12045; 0 14170; 0.012 16296; 0.032 19839;
                0.0602 25507"/>
    <set field="wheel_3*.damper_table"
         value="-0.9302 -18363; -0.4651 -15655; -0.2791 -13082; -0.186 -10852; -0.093 -7181; 0 0;
                0.093 4344; 0.186 7058; 0.2791 8916; 0.4651 11293; 0.9302 14117"/>
  </folder>

  <folder name="axle_4_parts">
    <axle name="axle_4" kind="solid" roll_center_height="0.8768" roll_steer="0.1199"
          roll_inertia="767.9" spring_spacing="1.276" damper_spacing="1.129"/>
    <wheel name="wheel_4l" file="man_wheel.xml" transform="-6.983 1.035 0.6154"/>
    <wheel name="wheel_4r" file="man_wheel.xml" transform="-6.983 -1.035 0.6154"/>
    <set field="wheel_4*.mass" value="562.5"/>
    <set field="wheel_4*.suspension_preload" value="-5518.1"/>
    <set field="wheel_4*.suspension_stiffness" value="179076"/>
    <set field="wheel_4*.suspension_damping" value="6249"/>
    <set field="wheel_4*.anti_squat_angle" value="0.1984"/>
    <set field="wheel_4*.spring_table"
         value="-0.0432 3336.7; -0.0247 6673.4; -0.0093 9454; 0 11122; 0.0094 12791; 0.025 15571;
                0.0501 20020"/>
    <set field="wheel_4*.damper_table"
         value="-0.9074 -18824; -0.4537 -16048; -0.2722 -13410; -0.1815 -11125; -0.0907 -7361;
                0 0; 0.0907 4453; 0.1815 7236; 0.2722 9140; 0.4537 11577; 0.9074 14471"/>
  </folder>

  <folder name="powertrain">
    <engine name="engine" file="man_engine.xml"/>
    <!-- K is 0.3 of the HMMWV's throughout. -->
    <torque_converter name="converter" file="chrono_converter.xml" stall_rpm="90 rad/s"/>
    <transmission name="transmission" gear_ratios="6.667 4.167 2.778 1.923 1.351 1"
                  reverse_ratios="6.667" inertia="0.5" shift_time="0" shift_delay="1"
                  light_upshift_rpm="1900" full_upshift_rpm="1900"
                  light_downshift_rpm="1000" full_downshift_rpm="1000" schedule="fixed"/>
    <differential name="diff_center" inertia="0.5"/>
    <differential name="diff_front" inertia="0.5"/>
    <differential name="diff_rear" inertia="0.5"/>
    <!-- The input shaft's 0.5, and the case's 0.6 over 5 squared. -->
    <differential name="diff_axle_1" ratio="5" inertia="0.524"/>
    <differential name="diff_axle_2" ratio="5" inertia="0.524"/>
    <differential name="diff_axle_3" ratio="5" inertia="0.524"/>
    <differential name="diff_axle_4" ratio="5" inertia="0.524"/>
  </folder>

  <folder name="controllers">
    <!-- The rows at -0.75, -0.25 and -0.1 are from a quartic through the measured ones. -->
    <script name="steering_1" file="steering_table.lua"
            left_table="-1 -0.5095; -0.75 -0.4026; -0.5 -0.2829; -0.25 -0.1491; -0.1 -0.0615;
                        0 -0.0001; 0.05 0.0316; 0.1 0.0639; 0.2 0.1305; 0.4 0.2713; 0.6 0.4229;
                        0.8 0.584; 1 0.7563"
            right_table="-1 -0.603; -0.75 -0.4545; -0.5 -0.3064; -0.25 -0.1553; -0.1 -0.0626;
                         0 -0.0001; 0.05 0.0314; 0.1 0.0628; 0.2 0.1262; 0.4 0.2529; 0.6 0.378;
                         0.8 0.4967; 1 0.6042"/>
    <script name="steering_2" file="steering_table.lua"
            left_table="-1 -0.3971; -0.75 -0.3115; -0.5 -0.218; -0.25 -0.1162; -0.1 -0.051;
                        0 -0.0057; 0.05 0.0175; 0.1 0.041; 0.2 0.0894; 0.4 0.1907; 0.6 0.2986;
                        0.8 0.4133; 1 0.5358"
            right_table="-1 -0.4638; -0.75 -0.3493; -0.5 -0.2353; -0.25 -0.1209; -0.1 -0.0519;
                         0 -0.0057; 0.05 0.0174; 0.1 0.0405; 0.2 0.0868; 0.4 0.1792; 0.6 0.2709;
                         0.8 0.3604; 1 0.4464"/>
    <script name="brakes" file="brake_bias.lua" max_torque="10 kN*m" front_rear_bias="0.5"/>
    <set field="wheel_4*.handbrake_torque" value="10 kN*m"/>
  </folder>

  <connections name="chassis_connections">
    <connect from="chassis.body" to="*.mount"/>
    <connect from="axle_1.left" to="wheel_1l.suspension"/>
    <connect from="axle_1.right" to="wheel_1r.suspension"/>
    <connect from="axle_2.left" to="wheel_2l.suspension"/>
    <connect from="axle_2.right" to="wheel_2r.suspension"/>
    <connect from="axle_3.left" to="wheel_3l.suspension"/>
    <connect from="axle_3.right" to="wheel_3r.suspension"/>
    <connect from="axle_4.left" to="wheel_4l.suspension"/>
    <connect from="axle_4.right" to="wheel_4r.suspension"/>
  </connections>

  <connections name="vehicle_topology">
    <connect from="engine.shaft" to="converter.input"/>
    <connect from="converter.output" to="transmission.input"/>
    <connect from="transmission.output" to="diff_center.input"/>
    <connect from="diff_center.output_a" to="diff_front.input"/>
    <connect from="diff_center.output_b" to="diff_rear.input"/>
    <connect from="diff_front.output_a" to="diff_axle_1.input"/>
    <connect from="diff_front.output_b" to="diff_axle_2.input"/>
    <connect from="diff_rear.output_a" to="diff_axle_3.input"/>
    <connect from="diff_rear.output_b" to="diff_axle_4.input"/>
    <connect from="diff_axle_1.output_a" to="wheel_1l.shaft"/>
    <connect from="diff_axle_1.output_b" to="wheel_1r.shaft"/>
    <connect from="diff_axle_2.output_a" to="wheel_2l.shaft"/>
    <connect from="diff_axle_2.output_b" to="wheel_2r.shaft"/>
    <connect from="diff_axle_3.output_a" to="wheel_3l.shaft"/>
    <connect from="diff_axle_3.output_b" to="wheel_3r.shaft"/>
    <connect from="diff_axle_4.output_a" to="wheel_4l.shaft"/>
    <connect from="diff_axle_4.output_b" to="wheel_4r.shaft"/>
  </connections>

  <connections name="control_connections">
    <connect from="steering_1.left" to="wheel_1l.steering_angle"/>
    <connect from="steering_1.right" to="wheel_1r.steering_angle"/>
    <connect from="steering_2.left" to="wheel_2l.steering_angle"/>
    <connect from="steering_2.right" to="wheel_2r.steering_angle"/>
    <connect from="brakes.braking_torque_f" to="wheel_1*.braking_torque wheel_2*.braking_torque"/>
    <connect from="brakes.braking_torque_r" to="wheel_3*.braking_torque wheel_4*.braking_torque"/>
  </connections>

  <interface name="vehicle_control" label="Vehicle Control">
    <input name="engine_running" to="engine.running"/>
    <input name="throttle" to="engine.throttle transmission.throttle"/>
    <input name="steering_input" to="steering*.steering_input"/>
    <input name="brake_input" to="brakes.brake_input"/>
    <input name="handbrake" to="wheel_4*.handbrake"/>
    <input name="gear_selection" to="transmission.gear_selection"/>
    <input name="park" to="transmission.park"/>
    <input name="lock_torque" to="diff_*.lock_torque"/>
    <output name="speed" from="chassis.vx"/>
    <output name="rpm" from="engine.rpm" label="Engine speed"/>
    <output name="gear" from="transmission.gear"/>
  </interface>
</graph>
