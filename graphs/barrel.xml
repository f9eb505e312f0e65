<?xml version="1.0" encoding="UTF-8"?>
<!-- A full drum of 200 litres, taken to be solid. It stands on its end; to lay it on its side, set
     shape.transform to "0 0 0, 90 0 0 deg". -->
<graph name="barrel" label="Barrel" format="1">
  <chassis name="chassis" mass="1 g" inertia="1e-6 1e-6 1e-6"/>
  <shape name="shape" kind="cylinder" radius="0.29" length="0.88" mass="220" friction="0.5"
         rolling_resistance="0.01"/>

  <connections name="structure">
    <connect from="chassis.body" to="shape.mount"/>
  </connections>

  <interface name="tuning" label="Barrel Tuning">
    <parameter name="mass" to="shape.mass"/>
    <parameter name="radius" to="shape.radius"/>
    <parameter name="length" to="shape.length"/>
    <parameter name="friction" to="shape.friction"/>
    <parameter name="rolling_resistance" to="shape.rolling_resistance"/>
  </interface>
</graph>
