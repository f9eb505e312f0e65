<graph name="frame" format="1">
  <chassis name="chassis" mass="900" inertia="400 1200 1400" center_of_mass="0 0 100 mm"/>
  <assembly name="front" file="axle.xml" transform="1.2 0 0"/>
  <assembly name="rear" file="axle.xml" transform="-1.2 0 0 m, 0 0 0 deg">
    <set field="differential.ratio" value="3"/>
  </assembly>
  <folder name="ballast">
    <shaft name="flywheel" inertia="50"/>
  </folder>
  <connections name="structure">
    <connect from="chassis.body" to="*.ports.mount"/>
    <connect from="flywheel.shaft" to="rear.ports.shaft"/>
  </connections>
</graph>
