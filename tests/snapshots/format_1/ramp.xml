<graph name="ramp" format="1">
  <script name="ramp" file="ramp.lua"/>
  <torque_source name="motor"/>
  <shaft name="input" inertia="2"/>
  <gear name="gear" ratio="2"/>
  <shaft name="output" inertia="1"/>
  <connections name="links">
    <connect from="ramp.torque" to="motor.torque"/>
    <connect from="motor.shaft" to="input.shaft gear.input"/>
    <connect from="gear.output" to="output.shaft"/>
  </connections>
</graph>
