<!-- The pickup, with a winch at its front. -->
<graph name="wrecker" format="1" extends="awd_4x4.xml">
  <winch name="winch" radius="0.08" position="2.2 0 0.2"/>
  <dynamometer name="motor" speed="6"/>
  <connections name="winch_connections">
    <connect from="motor.shaft" to="winch.shaft"/>
  </connections>
</graph>
