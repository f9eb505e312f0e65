<?xml version="1.0" encoding="UTF-8"?>
<!-- Adds anti-lock brakes to the 8x8 without copying it. The script goes between the brake
     controller and the wheels; its arrays take the wheels in the order of each pattern. -->
<graph name="abs_8x8" label="8x8 with ABS" format="1" extends="awd_8x8.xml">
  <script name="abs_front" file="abs.lua"/>
  <script name="abs_rear" file="abs.lua"/>

  <connections name="abs_connections">
    <connect from="chassis.vx" to="abs_*.speed"/>

    <connect from="brakes.braking_torque_f" to="abs_front.demand"/>
    <connect from="wheel_f*.slip_ratio" to="abs_front.slip_ratio"/>
    <connect from="wheel_f*.fx" to="abs_front.fx"/>
    <connect from="wheel_f*.radius" to="abs_front.radius"/>
    <connect from="wheel_f*.inertia" to="abs_front.inertia"/>
    <connect from="abs_front.torque" to="wheel_f*.braking_torque" replace="true"/>

    <connect from="brakes.braking_torque_r" to="abs_rear.demand"/>
    <connect from="wheel_r*.slip_ratio" to="abs_rear.slip_ratio"/>
    <connect from="wheel_r*.fx" to="abs_rear.fx"/>
    <connect from="wheel_r*.radius" to="abs_rear.radius"/>
    <connect from="wheel_r*.inertia" to="abs_rear.inertia"/>
    <connect from="abs_rear.torque" to="wheel_r*.braking_torque" replace="true"/>
  </connections>

  <interface name="braking_tuning">
    <parameter name="abs" to="abs_*.enable" label="ABS"/>
    <parameter name="target_slip" to="abs_*.target_slip"/>
  </interface>
</graph>
