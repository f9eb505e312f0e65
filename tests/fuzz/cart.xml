<!-- The least that asks the ground all of its questions. -->
<graph name="cart" format="1">
  <chassis name="chassis" mass="400" inertia="100 200 200" size="2 1 0.8"/>
  <wheel name="front" file="pickup_wheel.xml" transform="1 0 -0.3"/>
  <wheel name="rear" file="pickup_wheel.xml" transform="-1 0 -0.3"/>
  <connections name="mounts">
    <connect from="chassis.body" to="front.mount rear.mount"/>
  </connections>
</graph>
