<!-- Release 1.0 kept a wheel's speed of travel under whichever part declared it. So an axle stands
     before its wheels, between them, and after them, by name and in the file. -->
<graph name="axles" format="1">
  <chassis name="chassis" mass="2400" inertia="900 3000 3400" center_of_mass="0.1 0.1 0.2"/>
  <axle name="a_axle" roll_center_height="0.1" anti_roll_stiffness="20000"/>
  <wheel name="a_left" file="wheel.xml" transform="1.8 0.8 0"/>
  <wheel name="a_right" file="wheel.xml" transform="1.8 -0.8 0"/>
  <wheel name="b_left" file="wheel.xml" transform="0.6 0.8 0"/>
  <axle name="b_middle" kind="solid" roll_center_height="0.5" spring_spacing="1.1"/>
  <wheel name="b_right" file="wheel.xml" transform="0.6 -0.8 0"/>
  <wheel name="c_first" file="wheel.xml" transform="-0.6 -0.8 0"/>
  <axle name="c_middle" roll_center_height="0.2"/>
  <wheel name="c_second" file="wheel.xml" transform="-0.6 0.8 0"/>
  <wheel name="d_left" file="wheel.xml" transform="-1.8 0.8 0"/>
  <wheel name="d_right" file="wheel.xml" transform="-1.8 -0.8 0"/>
  <axle name="d_tail" kind="solid" roll_center_height="0.3" roll_steer="0.1" roll_inertia="35"/>
  <set field="*.tire_type" value="magic_formula"/>
  <set field="*.tire_stiffness" value="200 kN/m"/>
  <set field="*.suspension_damping" value="1 kN*s/m"/>
  <connections name="structure">
    <connect from="chassis.body" to="*.mount"/>
    <connect from="a_axle.left" to="a_left.suspension"/>
    <connect from="a_axle.right" to="a_right.suspension"/>
    <connect from="b_middle.left" to="b_left.suspension"/>
    <connect from="b_middle.right" to="b_right.suspension"/>
    <connect from="c_middle.left" to="c_second.suspension"/>
    <connect from="c_middle.right" to="c_first.suspension"/>
    <connect from="d_tail.left" to="d_left.suspension"/>
    <connect from="d_tail.right" to="d_right.suspension"/>
  </connections>
</graph>
