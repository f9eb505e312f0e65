<!-- Every kind of joint, swinging from a heavy base. -->
<graph name="joints" format="1">
  <chassis name="base" mass="1e5" inertia="1e6 1e6 1e6" size="10 10 10"/>
  <body name="arm" mass="20" inertia="1 2 2" position="1 0 8"/>
  <body name="slider" mass="10" inertia="1 1 1" position="2 0 8"/>
  <body name="sleeve" mass="5" inertia="0.1 0.2 0.3" position="2 1 8"/>
  <body name="bob" mass="5" inertia="0.1 0.2 0.3" position="3 1 8"/>
  <hinge name="shoulder" anchor="0 0 8" axis="0 1 0" damping="5"/>
  <prismatic name="slide" anchor="2 0 8" axis="1 0 0" stiffness="2000"/>
  <cylindrical name="spindle" anchor="2 0.5 8" axis="0 1 0"/>
  <ball name="wrist" anchor="2.5 1 8" axis="1 0 0"/>
  <connections name="links">
    <connect from="base.body" to="shoulder.parent"/>
    <connect from="arm.body" to="shoulder.child"/>
    <connect from="arm.body" to="slide.parent"/>
    <connect from="slider.body" to="slide.child"/>
    <connect from="slider.body" to="spindle.parent"/>
    <connect from="sleeve.body" to="spindle.child"/>
    <connect from="sleeve.body" to="wrist.parent"/>
    <connect from="bob.body" to="wrist.child"/>
  </connections>
</graph>
