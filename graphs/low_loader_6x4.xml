<?xml version="1.0" encoding="UTF-8"?>
<!-- The tractor unit with an empty low-loader. Its deck is 9.5 m by 3 m, and 0.9 m above the ground,
     over small wheels. With every joint at zero its ramp stands upright; at about 103 deg it lies
     on the ground. Every value is an estimate. -->
<graph name="low_loader_6x4" label="Tractor and low-loader" format="1" extends="semi_6x4.xml">
  <set field="trailer.mass" value="6000"/>
  <set field="trailer.inertia" value="4600 46000 50000"/>
  <set field="trailer.center_of_mass" value="1.6 0 0.2"/>
  <set field="trailer.size" value="9.5 3 0.2"/>
  <set field="trailer.size_center" value="1.25 0 0.28"/>
  <set field="trailer.box_friction" value="0.9"/>
  <set field="bogie.wheel_*.radius" value="0.34"/>
  <set field="bogie.wheel_*.width" value="0.5"/>
  <set field="bogie.wheel_*.mass" value="300"/>
  <set field="bogie.wheel_*.inertia" value="8"/>
  <set field="bogie.wheel_fl.transform" value="0.67 0.92 -0.18"/>
  <set field="bogie.wheel_fr.transform" value="0.67 -0.92 -0.18"/>
  <set field="bogie.wheel_rl.transform" value="-0.67 0.92 -0.18"/>
  <set field="bogie.wheel_rr.transform" value="-0.67 -0.92 -0.18"/>
  <set field="bogie.wheel_*.suspension_preload" value="20 kN"/>

  <body name="neck" position="0 0 0.9" mass="1200" inertia="650 1400 2000"
        size="3.6 2.5 0.4" box_friction="0.5"/>
  <fixed name="neck_root" anchor="-1.75 0 0.4"/>
  <body name="ramp" position="-11.25 0 0.38" mass="900" inertia="1900 1200 680" center_of_mass="0.03 0 2"
        drag_area="3" size="0.06 3 4" size_center="0.03 0 2" box_friction="0.9"/>
  <hinge name="ramp_hinge" anchor="-11.25 0 0.38" axis="0 -1 0" min="0" max="115 deg"
         motor_limit="22 kN*m"/>

  <connections name="deck_connections">
    <connect from="trailer.body" to="neck_root.parent ramp_hinge.parent"/>
    <connect from="neck.body" to="neck_root.child"/>
    <connect from="ramp.body" to="ramp_hinge.child"/>
  </connections>

  <interface name="ramp_control" label="Ramp">
    <input name="ramp_speed" to="ramp_hinge.motor_speed" min="-0.3" max="0.3" doc="Positive lowers it"/>
    <output name="ramp_angle" from="ramp_hinge.position"/>
  </interface>
</graph>
