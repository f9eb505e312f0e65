<?xml version="1.0" encoding="UTF-8"?>
<!-- A three-axle truck made from one axle assembly, used three times. It has the 8x8's powertrain
     and wheels, and is not modelled on any real vehicle: every other value is an estimate. -->
<graph name="awd_6x6" label="6x6" format="1">
  <chassis name="chassis" mass="7150" inertia="6000 30000 32000" center_of_mass="-0.4 0 0.65"
           drag_area="5" size="6 2.4 2" size_center="-0.2 0 1.15" box_friction="0.5"/>
  <engine name="engine" file="diesel_205kw.xml"/>
  <torque_converter name="converter" file="truck_converter.xml"/>
  <transmission name="transmission" file="truck_automatic_5.xml"/>
  <differential name="diff_center" file="truck_differential.xml" split="0.3333"/>
  <differential name="diff_rear" file="truck_differential.xml"/>

  <assembly name="front" file="driven_axle.xml"><set field="tuning.position" value="2.4"/></assembly>
  <assembly name="middle" file="driven_axle.xml"><set field="tuning.position" value="-1.1"/></assembly>
  <assembly name="rear" file="driven_axle.xml"><set field="tuning.position" value="-2.5"/></assembly>

  <script name="steering" file="ackermann.lua" max_steering_angle="32 deg"/>
  <script name="brakes" file="brake_bias.lua" max_torque="8 kN*m" front_rear_bias="0.65"/>

  <connections name="chassis_connections">
    <connect from="chassis.body" to="*.mount *.ports.mount"/>
  </connections>

  <connections name="vehicle_topology">
    <connect from="engine.shaft" to="converter.input"/>
    <connect from="converter.output" to="transmission.input"/>
    <connect from="transmission.output" to="diff_center.input"/>
    <connect from="diff_center.output_a" to="front.ports.shaft"/>
    <connect from="diff_center.output_b" to="diff_rear.input"/>
    <connect from="diff_rear.output_a" to="middle.ports.shaft"/>
    <connect from="diff_rear.output_b" to="rear.ports.shaft"/>
  </connections>

  <connections name="steering_connections">
    <connect from="front.wheel_*.transform" to="steering.steered"/>
    <connect from="middle.wheel_*.transform rear.wheel_*.transform" to="steering.unsteered"/>
    <connect from="steering.angles" to="front.wheel_*.steering_angle"/>
  </connections>

  <connections name="braking_connections">
    <connect from="brakes.braking_torque_f" to="front.ports.braking_torque"/>
    <connect from="brakes.braking_torque_r" to="middle.ports.braking_torque rear.ports.braking_torque"/>
  </connections>

  <interface name="axle_tuning" label="Axle Tuning">
    <expose from="*.tuning" except="position"/>
  </interface>

  <interface name="braking_tuning" label="Braking Tuning">
    <expose from="brakes" role="parameter"/>
    <parameter name="handbrake_torque" to="**.handbrake_torque" value="4 kN*m"/>
  </interface>

  <interface name="vehicle_control" label="Vehicle Control">
    <input name="engine_running" to="engine.running"/>
    <input name="throttle" to="engine.throttle transmission.throttle"/>
    <input name="steering_input" to="steering.steering_input"/>
    <input name="brake_input" to="brakes.brake_input"/>
    <input name="handbrake" to="middle.wheel_*.handbrake rear.wheel_*.handbrake"/>
    <input name="gear_selection" to="transmission.gear_selection"/>
    <input name="park" to="transmission.park"/>
    <input name="lock_torque" to="**.lock_torque"/>
    <output name="speed" from="chassis.vx"/>
    <output name="rpm" from="engine.rpm" label="Engine speed"/>
    <output name="gear" from="transmission.gear"/>
  </interface>
</graph>
