<!-- A jack that empties its accumulator, and then falls faster than its rod's side is filled. -->
<graph name="hydraulics" format="1">
  <chassis name="base" mass="1e5" inertia="1e6 1e6 1e6" size="10 10 10"/>
  <body name="load" mass="2000" inertia="500 500 500" position="0 0 8"/>
  <ram name="ram" area_a="40 cm^2" area_b="25 cm^2" min="-0.3" max="0.4"/>
  <dynamometer name="drive" speed="150"/>
  <pump name="pump" displacement="15 cm^3/rev" leakage="0.01 L/min/bar"/>
  <relief_valve name="relief" pressure="120 bar"/>
  <accumulator name="gas" volume="1 L" precharge="60 bar"/>
  <valve name="valve" rated_flow="20 L/min" load_check="true"/>
  <hose name="hose" volume="5 L"/>
  <tank name="tank"/>
  <connections name="links">
    <connect from="base.body" to="ram.parent"/>
    <connect from="load.body" to="ram.child"/>
    <connect from="drive.shaft" to="pump.shaft"/>
    <connect from="pump.b" to="relief.a gas.a valve.p"/>
    <connect from="valve.a" to="ram.a hose.a"/>
    <connect from="valve.b" to="ram.b"/>
    <connect from="tank.a" to="pump.a relief.b valve.t"/>
  </connections>
</graph>
