<graph name="axle" format="1">
  <differential name="differential" ratio="1"/>
  <wheel name="left" file="wheel.xml" transform="0 0.8 0"/>
  <wheel name="right" file="wheel.xml" transform="0 -0.8 0"/>
  <connections name="halfshafts">
    <connect from="differential.output_a" to="left.shaft"/>
    <connect from="differential.output_b" to="right.shaft"/>
  </connections>
  <interface name="ports">
    <port name="mount" to="left.mount right.mount"/>
    <port name="shaft" to="differential.input"/>
  </interface>
</graph>
