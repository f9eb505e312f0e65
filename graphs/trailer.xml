<?xml version="1.0" encoding="UTF-8"?>
<!-- An assembly: a box trailer of 900 kg on one axle, with its ball hitch. Its origin is the ball,
     0.47 m above the ground. Connect ports.hitch to the towing body. All values are estimates. -->
<graph name="trailer" label="Trailer" format="1">
  <body name="box" position="-2.6 0 -0.16" mass="824" inertia="350 800 950" center_of_mass="0.2 0 0.45"
        drag_area="0.6" size="2.6 1.4 0.9" size_center="0.1 0 0.55" box_friction="0.5"/>
  <ball name="hitch" min="-75 deg" max="75 deg" max_swing="30 deg" motor_limit="20 N*m"/>
  <wheel name="wheel_l" file="sedan_wheel.xml" transform="0 0.85 0"/>
  <wheel name="wheel_r" file="sedan_wheel.xml" transform="0 -0.85 0"/>
  <set field="wheel_*.suspension_stiffness" value="70 kN/m"/>
  <set field="wheel_*.suspension_preload" value="3.7 kN"/>

  <connections name="structure">
    <connect from="box.body" to="hitch.child wheel_*.mount"/>
  </connections>

  <interface name="ports" label="Attachments">
    <port name="hitch" to="hitch.parent"/>
    <input name="braking_torque" to="wheel_*.braking_torque"/>
  </interface>

  <interface name="tuning" label="Trailer Tuning">
    <parameter name="mass" to="box.mass"/>
    <parameter name="inertia" to="box.inertia"/>
    <parameter name="center_of_mass" to="box.center_of_mass" doc="From the middle of its axle"/>
    <parameter name="hitch_friction" to="hitch.motor_limit" doc="Against swaying"/>
  </interface>
</graph>
