<?xml version="1.0" encoding="UTF-8"?>
<graph name="bench" format="1" doc="A flywheel &amp; a script with &lt;every&gt; type of field, in “any” letters">
  <shaft name="wheel" inertia="2"/>
  <shaft name="spare" inertia="5"/>
  <torque_source name="motor"/>
  <script name="probe" file="probe.lua"/>

  <connections name="all">
    <connect from="motor.shaft" to="wheel.shaft"/>
    <connect from="probe.torque" to="motor.torque"/>
    <connect from="*.speed" to="probe.speeds"/>
  </connections>

  <interface name="bench">
    <expose from="probe"/>
    <parameter name="inertia" to="wheel.inertia"/>
    <parameter name="inertias" to="wheel.inertia spare.inertia"/>
    <parameter name="initial_speed" to="wheel.initial_speed"/>
    <output name="speed" from="wheel.speed"/>
    <output name="spare_inertia" from="spare.inertia"/>
  </interface>
</graph>
