<?xml version="1.0" encoding="UTF-8"?>
<!-- Every kind of element, in a vehicle without losses. -->
<graph name="cart" label="Cart" format="1" extends="frame.xml">
  <remove name="ballast"/>
  <torque_source name="motor"/>
  <script name="drive" file="drive.lua" curve="curve.csv#Drehzahl,Moment"/>
  <set field="**.suspension_damping" value="5 kN*s/m"/>

  <connections name="driveline">
    <connect from="motor.shaft" to="rear.ports.shaft"/>
    <connect from="rear.left.speed" to="drive.speed" delay="true"/>
    <connect from="drive.half" to="motor.torque" combine="sum"/>
    <connect from="drive.other_half" to="motor.torque" combine="sum"/>
  </connections>

  <interface name="vehicle_control" label="Controls">
    <input name="throttle" to="drive.throttle" max="90 %"/>
    <output name="speed" from="chassis.vx"/>
    <expose from="drive" role="output" except="*half"/>
  </interface>
  <interface name="tuning">
    <parameter name="final_drive" to="rear.differential.ratio" value="2" min="1" max="9"/>
  </interface>
</graph>
