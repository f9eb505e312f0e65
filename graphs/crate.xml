<?xml version="1.0" encoding="UTF-8"?>
<!-- A loose crate of 200 kg, to be pushed, carried or towed in a world. Its origin is its middle.
     The mass is the shape's, so that the inertia follows its size. -->
<graph name="crate" label="Crate" format="1">
  <chassis name="chassis" mass="1 g" inertia="1e-6 1e-6 1e-6"/>
  <shape name="shape" kind="box" size="1.2 1 1" mass="200" friction="0.5"/>

  <connections name="structure">
    <connect from="chassis.body" to="shape.mount"/>
  </connections>

  <interface name="tuning" label="Crate Tuning">
    <parameter name="mass" to="shape.mass"/>
    <parameter name="size" to="shape.size"/>
    <parameter name="friction" to="shape.friction"/>
  </interface>
</graph>
