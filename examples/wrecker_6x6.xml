<?xml version="1.0" encoding="UTF-8"?>
<!-- The 6x6 with a winch at its rear, which a power take-off drives: 0.64 m/s with the engine idling.
     recovery.yaml uses it. Every value is an estimate. -->
<graph name="wrecker_6x6" label="Wrecker" format="1" extends="awd_6x6.xml">
  <clutch name="take_off" max_torque="400" engagement="0" inertia="0.02"/>
  <gear name="winch_gear" ratio="16"/>
  <winch name="winch" radius="0.15" position="-3.35 0 0.45" inertia="2" shaft_axis="0 1 0"/>
  <brake name="winch_brake" max_torque="15 kN*m"/>

  <connections name="winch_connections">
    <connect from="engine.shaft" to="take_off.input"/>
    <connect from="take_off.output" to="winch_gear.input"/>
    <connect from="winch_gear.output" to="winch.shaft winch_brake.shaft"/>
  </connections>

  <interface name="winch_control" label="Winch">
    <input name="take_off" to="take_off.engagement" doc="Winds the rope in"/>
    <input name="brake" to="winch_brake.engagement" doc="Holds the drum"/>
    <output name="tension" from="winch.tension"/>
    <output name="wound" from="winch.wound"/>
  </interface>
</graph>
