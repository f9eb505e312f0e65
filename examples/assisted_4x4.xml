<?xml version="1.0" encoding="UTF-8"?>
<!-- The pickup with cruise, traction and stability control, and differentials that lock themselves.
     The pedal goes through cruise control, then traction control, to the engine. -->
<graph name="assisted_4x4" label="4x4 pickup with driver aids" format="1" extends="awd_4x4.xml">
  <script name="cruise" file="cruise_control.lua"/>
  <script name="traction" file="traction_control.lua"/>
  <script name="stability" file="stability_control.lua" wheelbase="3 m"/>
  <script name="locks" file="automatic_lock.lua" lock_torque="3 kN*m"/>
  <remove name="vehicle_control.lock_torque"/>

  <connections name="throttle_connections">
    <connect from="chassis.vx" to="cruise.speed traction.speed stability.speed locks.speed"/>
    <connect from="brakes.brake_input" to="cruise.brake"/>
    <connect from="cruise.throttle" to="traction.pedal transmission.throttle"/>
    <connect from="wheel_*.speed" to="traction.wheel_speed"/>
    <connect from="wheel_*.radius" to="traction.radius"/>
    <connect from="traction.throttle" to="engine.throttle"/>
  </connections>

  <connections name="stability_connections">
    <connect from="wheel_f*.steering_angle" to="stability.steering_angle"/>
    <connect from="chassis.yaw_rate" to="stability.yaw_rate"/>
    <connect from="chassis.vy" to="stability.lateral_speed"/>
    <connect from="chassis.ay" to="stability.lateral_acceleration"/>
    <connect from="brakes.braking_torque_f stability.torque_left" to="wheel_fl.braking_torque"
             combine="sum" replace="true"/>
    <connect from="brakes.braking_torque_f stability.torque_right" to="wheel_fr.braking_torque"
             combine="sum" replace="true"/>
  </connections>

  <connections name="lock_connections">
    <connect from="diff_*.slip_speed" to="locks.slip_speed"/>
    <connect from="diff_*.speed" to="locks.common_speed"/>
    <connect from="locks.torque" to="diff_*.lock_torque"/>
  </connections>

  <interface name="vehicle_control">
    <input name="throttle" to="cruise.pedal" replace="true" doc="From closed to full"/>
    <input name="cruise" to="cruise.engage"/>
    <input name="cruise_speed" to="cruise.set_speed"/>
  </interface>
</graph>
