<?xml version="1.0" encoding="UTF-8"?>
<!-- An assembly: a motor and its reduction, for one wheel. All values are estimates. -->
<graph name="hub_drive" label="Hub drive" format="1">
  <electric_motor name="motor" max_torque="450" max_power="45 kW" max_rpm="7500" efficiency="0.92"
                  inertia="0.06" shaft_mass="70" shaft_axis="0 1 0"/>
  <gear name="reduction" ratio="13" efficiency="0.97"/>
  <connections name="hub_connections">
    <connect from="motor.shaft" to="reduction.input"/>
  </connections>
  <interface name="ports" label="Attachments">
    <port name="mount" to="motor.mount"/>
    <port name="shaft" to="reduction.output"/>
  </interface>
</graph>
