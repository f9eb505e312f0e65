<?xml version="1.0" encoding="UTF-8"?>
<!-- The tractor unit with a laden box semi-trailer of 13.6 m: 36 t in all. Every value is an estimate.

     The fifth wheel is a plate that rocks fore and aft on the frame, with the kingpin turning in
     it. So it passes roll between the two, less and less as they fold. -->
<graph name="semi_6x4" label="Tractor and semi-trailer" format="1" extends="truck_6x4.xml">
  <folder name="fifth_wheel">
    <body name="plate" position="0.35 0 0.6" mass="150" inertia="12 12 22"/>
    <hinge name="rocker" anchor="0.35 0 0.6" axis="0 1 0" min="-15 deg" max="15 deg"/>
    <hinge name="kingpin" anchor="0.35 0 0.68" min="-90 deg" max="90 deg" motor_limit="1.5 kN*m"/>
  </folder>

  <!-- Its frame is midway between its axles, at hub height. -->
  <body name="trailer" position="-7.75 0 0" mass="25000" inertia="26000 340000 345000"
        center_of_mass="3.7 0 1.4" drag_area="1.5"
        size="13.6 2.55 2.75" size_center="2.9 0 2.08" box_friction="0.5"/>
  <assembly name="bogie" file="tandem_axles.xml"/>

  <connections name="trailer_connections">
    <connect from="chassis.body" to="rocker.parent"/>
    <connect from="plate.body" to="rocker.child kingpin.parent"/>
    <connect from="trailer.body" to="kingpin.child bogie.ports.mount"/>
    <connect from="brakes.braking_torque_r" to="bogie.ports.braking_torque"/>
    <connect from="rear.wheel_rl.handbrake" to="bogie.ports.handbrake"/>
  </connections>

  <interface name="trailer_tuning" label="Trailer Tuning">
    <parameter name="mass" to="trailer.mass" doc="With its load, and without its axles"/>
    <parameter name="inertia" to="trailer.inertia"/>
    <parameter name="center_of_mass" to="trailer.center_of_mass" doc="From the middle of its axles"/>
    <parameter name="plate_friction" to="kingpin.motor_limit"/>
    <expose from="bogie.tuning"/>
  </interface>

  <interface name="vehicle_control">
    <output name="hitch_angle" from="kingpin.position"/>
    <output name="kingpin_load" from="kingpin.load"/>
  </interface>
</graph>
