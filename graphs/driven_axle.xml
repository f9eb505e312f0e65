<?xml version="1.0" encoding="UTF-8"?>
<!-- An assembly: two truck wheels and their differential. Connect ports.mount to a body and
     ports.shaft to a driveline, and set tuning.position. All values are estimates. -->
<graph name="driven_axle" label="Driven axle" format="1">
  <differential name="differential" file="truck_differential.xml"/>
  <wheel name="wheel_l" file="truck_wheel.xml"/>
  <wheel name="wheel_r" file="truck_wheel.xml"/>
  <script name="positioner" file="wheel_positioner.lua"/>

  <connections name="axle_connections">
    <connect from="differential.output_a" to="wheel_l.shaft"/>
    <connect from="differential.output_b" to="wheel_r.shaft"/>
    <connect from="positioner.left" to="wheel_l.transform"/>
    <connect from="positioner.right" to="wheel_r.transform"/>
  </connections>

  <interface name="ports" label="Attachments">
    <port name="mount" to="*.mount"/>
    <port name="shaft" to="differential.input"/>
    <input name="braking_torque" to="wheel_*.braking_torque"/>
  </interface>

  <interface name="tuning" label="Axle Tuning">
    <parameter name="position" to="positioner.position"/>
    <parameter name="track" to="positioner.spacing" value="2.1"/>
    <parameter name="final_drive" to="differential.ratio" value="6.5"/>
    <parameter name="suspension_stiffness" to="wheel_*.suspension_stiffness"/>
    <parameter name="suspension_damping" to="wheel_*.suspension_damping"/>
  </interface>
</graph>
