<!-- Every kind of shape, on one body that tumbles. -->
<graph name="shapes" format="1">
  <chassis name="chassis" mass="10" inertia="1 1 1"/>
  <shape name="ball" kind="sphere" radius="0.4" transform="0.8 0 0" mass="20" rolling_resistance="0.05"/>
  <shape name="roller" kind="cylinder" radius="0.3" length="1" transform="-0.6 0 0, 80 0 0 deg" mass="20"/>
  <shape name="block" kind="box" size="0.5 0.4 0.3" transform="0 0.7 -0.2" friction="0.4"/>
  <shape name="wedge" kind="hull" mesh="wedge.obj" transform="0 -0.9 -0.6" mass="30"/>
  <connections name="links">
    <connect from="chassis.body" to="ball.mount roller.mount block.mount wedge.mount"/>
  </connections>
</graph>
