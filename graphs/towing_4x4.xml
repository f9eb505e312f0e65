<?xml version="1.0" encoding="UTF-8"?>
<!-- The pickup with a trailer, which brakes as hard as its rear wheels. -->
<graph name="towing_4x4" label="4x4 pickup with a trailer" format="1" extends="awd_4x4.xml">
  <assembly name="trailer" file="trailer.xml" transform="-2.6 0 0.11"/>

  <connections name="trailer_connections">
    <connect from="chassis.body" to="trailer.ports.hitch"/>
    <connect from="brakes.braking_torque_r" to="trailer.ports.braking_torque"/>
  </connections>

  <interface name="vehicle_control">
    <output name="hitch_angle" from="trailer.hitch.position"/>
  </interface>
</graph>
