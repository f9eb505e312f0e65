<?xml version="1.0" encoding="UTF-8"?>
<!-- An assembly: two solid axles on twin tyres, which share their load. Its origin is midway
     between them, at hub height. Connect ports.mount to a body. All values are estimates. -->
<graph name="tandem_axles" label="Tandem axles" format="1">
  <wheel name="wheel_fl" file="twin_wheel.xml" transform="0.67 0.92 0"/>
  <wheel name="wheel_fr" file="twin_wheel.xml" transform="0.67 -0.92 0"/>
  <wheel name="wheel_rl" file="twin_wheel.xml" transform="-0.67 0.92 0"/>
  <wheel name="wheel_rr" file="twin_wheel.xml" transform="-0.67 -0.92 0"/>
  <axle name="axle_f" kind="solid"/>
  <axle name="axle_r" kind="solid"/>
  <tandem name="beams"/>

  <connections name="structure">
    <connect from="axle_f.left" to="wheel_fl.suspension"/>
    <connect from="axle_f.right" to="wheel_fr.suspension"/>
    <connect from="axle_r.left" to="wheel_rl.suspension"/>
    <connect from="axle_r.right" to="wheel_rr.suspension"/>
    <connect from="beams.front" to="axle_f.tandem"/>
    <connect from="beams.rear" to="axle_r.tandem"/>
  </connections>

  <interface name="ports" label="Attachments">
    <port name="mount" to="wheel_*.mount"/>
    <input name="braking_torque" to="wheel_*.braking_torque"/>
    <input name="handbrake" to="wheel_*.handbrake"/>
  </interface>

  <interface name="tuning" label="Tandem Tuning">
    <parameter name="split" to="beams.split"/>
    <parameter name="suspension_stiffness" to="wheel_*.suspension_stiffness"/>
    <parameter name="suspension_damping" to="wheel_*.suspension_damping"/>
    <parameter name="suspension_preload" to="wheel_*.suspension_preload"/>
    <parameter name="spring_spacing" to="axle_*.spring_spacing" value="1.05 m"/>
    <parameter name="anti_roll_stiffness" to="axle_*.anti_roll_stiffness" value="9 kN*m/deg"/>
    <parameter name="roll_center_height" to="axle_*.roll_center_height" value="0.7 m"/>
    <parameter name="handbrake_torque" to="wheel_*.handbrake_torque" value="10 kN*m"/>
  </interface>
</graph>
