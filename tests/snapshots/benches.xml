<!-- The parts and the kinds that no example uses, each on a shaft of its own. -->
<graph name="benches" format="1">
  <engine name="engine" file="petrol_115kw.xml" can_stall="true" starter_reliability="0.4"
          limiter_rpm="3500" throttle_delay="0.1"/>
  <clutch name="shoes" kind="centrifugal" max_torque="400" wear_energy="1e6"/>
  <gear name="reduction" ratio="2" efficiency="0.9"/>
  <differential name="torsen" kind="torsen" efficiency="0.95"/>
  <shaft name="left" inertia="0.3"/>
  <shaft name="right" inertia="0.5"/>
  <brake name="retarder" kind="retarder" max_torque="900"/>
  <brake name="disc" max_torque="3000"/>

  <dynamometer name="dyno"/>
  <clutch name="closing" kind="lock_ratio"/>
  <torque_splitter name="splitter" viscosity="3" preload="5" inertia="0.2"/>
  <differential name="pack" kind="clutch_pack" preload="4"/>
  <shaft name="third" inertia="1"/>
  <shaft name="fourth" inertia="2"/>
  <shaft name="fifth" inertia="1"/>
  <torque_source name="load"/>

  <!-- Two gears side by side close a loop of meshes. -->
  <gear name="twin_a" ratio="2"/>
  <gear name="twin_b" ratio="2"/>
  <shaft name="sixth" inertia="1"/>

  <!-- A split path, which rattles a flywheel through a shaft's backlash. -->
  <shaft name="seventh" inertia="2" initial_speed="100"/>
  <cvt name="variator" min_ratio="0.5" max_ratio="2" ratio_rate="1" max_torque="20" efficiency="0.9"/>
  <planetary name="epicycle" ratio="2" efficiency="0.97" inertia="0.1"/>
  <spring_shaft name="quill" stiffness="200" backlash="3 deg" initial_twist="0.1"/>
  <shaft name="eighth" inertia="1"/>

  <connections name="links">
    <connect from="seventh.shaft" to="variator.input epicycle.ring"/>
    <connect from="variator.output" to="epicycle.sun"/>
    <connect from="epicycle.carrier" to="quill.input"/>
    <connect from="quill.output" to="eighth.shaft"/>

    <connect from="engine.shaft" to="shoes.input"/>
    <connect from="shoes.output" to="reduction.input"/>
    <connect from="reduction.output" to="torsen.input"/>
    <connect from="torsen.output_a" to="left.shaft"/>
    <connect from="torsen.output_b" to="right.shaft"/>
    <connect from="left.shaft" to="retarder.shaft"/>
    <connect from="reduction.output" to="disc.shaft"/>

    <connect from="dyno.shaft" to="closing.input"/>
    <connect from="closing.output" to="splitter.input"/>
    <connect from="splitter.output_a" to="pack.input"/>
    <connect from="splitter.output_b" to="third.shaft"/>
    <connect from="pack.output_a" to="fourth.shaft"/>
    <connect from="pack.output_b" to="fifth.shaft"/>
    <connect from="fifth.shaft" to="load.shaft"/>
    <connect from="shoes.torque" to="load.torque" delay="true"/>
    <connect from="third.shaft" to="twin_*.input"/>
    <connect from="sixth.shaft" to="twin_*.output"/>
  </connections>
</graph>
