<?xml version="1.0" encoding="UTF-8"?>
<!-- A softly sprung saloon of 1,500 kg with front-wheel drive, which VDSim's scenes ask for as
     vehicle.sedan_comfort. It is not modelled on any real car: every value is an estimate. Its box
     leaves out the sills and the bumpers, so that it can ride a loop of 10 m radius.

     The chassis's origin is at hub height, midway between the axles. -->
<graph name="sedan_comfort" label="Saloon" format="1">
  <folder name="components">
    <chassis name="chassis" mass="1108" inertia="480 1900 2100" center_of_mass="0.2 0 0.25"
             drag_area="0.66" size="3.5 1.7 1.1" size_center="0 0 0.55" box_friction="0.5"/>
    <engine name="engine" file="petrol_115kw.xml"/>
    <torque_converter name="converter" file="pickup_converter.xml" stall_rpm="2400" stall_torque="177"
                      inertia="0.04"/>
    <transmission name="transmission" file="pickup_automatic_6.xml" shaft_mass="75"
                  light_upshift_rpm="2000" full_upshift_rpm="6100"
                  light_downshift_rpm="1000" full_downshift_rpm="3300"/>
    <differential name="differential" file="pickup_differential.xml" shaft_mass="25"/>

    <wheel name="wheel_fl" file="sedan_wheel.xml" transform="1.35 0.78 0"/>
    <wheel name="wheel_fr" file="sedan_wheel.xml" transform="1.35 -0.78 0"/>
    <wheel name="wheel_rl" file="sedan_wheel.xml" transform="-1.35 0.78 0"/>
    <wheel name="wheel_rr" file="sedan_wheel.xml" transform="-1.35 -0.78 0"/>
    <set field="wheel_f*.suspension_preload" value="3.8 kN"/>
    <set field="wheel_r*.suspension_preload" value="2.8 kN"/>
    <!-- Softer front tyres stand in for steering compliance, and make it understeer. -->
    <set field="wheel_f*.slip_stiffness" value="15"/>
  </folder>

  <folder name="controllers">
    <script name="steering" file="ackermann.lua" max_steering_angle="33 deg"/>
    <script name="brakes" file="brake_bias.lua" max_torque="1.9 kN*m" front_rear_bias="0.72"/>
  </folder>

  <connections name="vehicle_topology">
    <connect from="chassis.body" to="*.mount"/>
    <connect from="engine.shaft" to="converter.input"/>
    <connect from="converter.output" to="transmission.input"/>
    <connect from="transmission.output" to="differential.input"/>
    <connect from="differential.output_a" to="wheel_fl.shaft"/>
    <connect from="differential.output_b" to="wheel_fr.shaft"/>
  </connections>

  <connections name="control_connections">
    <connect from="wheel_f*.transform" to="steering.steered"/>
    <connect from="wheel_r*.transform" to="steering.unsteered"/>
    <connect from="steering.angles" to="wheel_f*.steering_angle"/>
    <connect from="brakes.braking_torque_f" to="wheel_f*.braking_torque"/>
    <connect from="brakes.braking_torque_r" to="wheel_r*.braking_torque"/>
  </connections>

  <interface name="tuning" label="Tuning">
    <parameter name="final_drive" to="differential.ratio" value="3.7"/>
    <parameter name="suspension_stiffness" to="wheel_*.suspension_stiffness"/>
    <parameter name="suspension_damping" to="wheel_*.suspension_damping"/>
    <parameter name="tire_type" to="wheel_*.tire_type"/>
    <parameter name="handbrake_torque" to="wheel_r*.handbrake_torque" value="900 N*m"/>
  </interface>

  <interface name="vehicle_control" label="Vehicle Control">
    <input name="engine_running" to="engine.running"/>
    <input name="throttle" to="engine.throttle transmission.throttle"/>
    <input name="steering_input" to="steering.steering_input"/>
    <input name="brake_input" to="brakes.brake_input"/>
    <input name="handbrake" to="wheel_r*.handbrake"/>
    <input name="gear_selection" to="transmission.gear_selection"/>
    <input name="park" to="transmission.park"/>
    <output name="speed" from="chassis.vx"/>
    <output name="rpm" from="engine.rpm" label="Engine speed"/>
    <output name="gear" from="transmission.gear"/>
  </interface>
</graph>
