<?xml version="1.0" encoding="UTF-8"?>
<!-- A wheel loader of 18 t that steers at its waist. A ram lifts the boom through a closed loop, and
     the rear axle rocks so that all four wheels stay down. It is not modelled on any real machine:
     every value is an estimate.

     The graph's origin is on the waist, at hub height. With every joint at zero, the bucket is
     carried level and 0.3 m above the ground. -->
<graph name="loader" label="Wheel loader" format="1">
  <folder name="bodies">
    <chassis name="chassis" label="Rear frame" mass="7500" inertia="4500 11000 10500"
             center_of_mass="-2 0 0.75" drag_area="7"
             size="3.4 2 2.2" size_center="-1.9 0 0.9" box_friction="0.5"/>
    <body name="rear_axle" position="-1.65 0 0" mass="750" inertia="300 30 300"/>
    <body name="front" label="Front frame" position="1.65 0 0" mass="2900" inertia="1500 1700 1800"
          center_of_mass="-0.3 0 0.3"/>
    <body name="boom" position="0.9 0 1.35" mass="1200" inertia="550 850 800"
          center_of_mass="1.2 0 -0.85"/>
    <body name="barrel" position="0.45 0 0.45" mass="160" inertia="2 20 20" center_of_mass="0.55 0 0"/>
    <body name="rod" position="2.1 0 0.5" mass="90" inertia="0.5 11 11" center_of_mass="-0.55 0 0"/>
    <body name="bucket" position="3.3 0 -0.35" mass="1600" inertia="1400 400 1400"
          center_of_mass="0.55 0 0.25" size="1.22 2.9 1.1" size_center="0.74 0 0.4" box_friction="0.6"/>
  </folder>

  <folder name="joints">
    <hinge name="waist" min="-40 deg" max="40 deg" motor_limit="120 kN*m"/>
    <hinge name="cradle" anchor="-1.65 0 0.15" axis="1 0 0" min="-12 deg" max="12 deg"
           damping="5 kN*m*s/rad"/>
    <hinge name="lift" anchor="0.9 0 1.35" axis="0 -1 0"/>
    <hinge name="ram_foot" anchor="0.45 0 0.45" axis="0 -1 0"/>
    <prismatic name="ram" anchor="0.45 0 0.45" axis="1.65 0 0.05" min="-0.2" max="0.72"
               motor_limit="650 kN"/>
    <hinge name="ram_eye" anchor="2.1 0 0.5" axis="0 -1 0"/>
    <hinge name="tilt" anchor="3.3 0 -0.35" axis="0 -1 0" min="-115 deg" max="45 deg"
           motor_limit="150 kN*m"/>
  </folder>

  <folder name="powertrain">
    <engine name="engine" file="diesel_205kw.xml"/>
    <torque_converter name="converter" file="truck_converter.xml"/>
    <transmission name="transmission" file="truck_automatic_5.xml" gear_ratios="4.2 2.2 1.3 0.85"
                  reverse_ratios="4.2" reversal_rpm="1500"/>
    <differential name="diff_axle_f" file="truck_differential.xml" ratio="24"/>
    <differential name="diff_axle_r" file="truck_differential.xml" ratio="24"/>
    <wheel name="wheel_fl" file="loader_wheel.xml" transform="0 1.08 0"/>
    <wheel name="wheel_fr" file="loader_wheel.xml" transform="0 -1.08 0"/>
    <wheel name="wheel_rl" file="loader_wheel.xml" transform="0 1.08 0"/>
    <wheel name="wheel_rr" file="loader_wheel.xml" transform="0 -1.08 0"/>
  </folder>

  <folder name="controllers">
    <script name="steering" file="waist_steering.lua"/>
    <script name="brakes" file="brake_bias.lua" max_torque="25 kN*m" front_rear_bias="0.5"/>
  </folder>

  <connections name="structure">
    <connect from="chassis.body" to="waist.parent cradle.parent"/>
    <connect from="chassis.body" to="engine.mount converter.mount transmission.mount"/>
    <connect from="rear_axle.body" to="cradle.child diff_axle_r.mount wheel_r*.mount"/>
    <connect from="front.body" to="waist.child lift.parent ram_foot.parent"/>
    <connect from="front.body" to="diff_axle_f.mount wheel_f*.mount"/>
    <connect from="barrel.body" to="ram_foot.child ram.parent"/>
    <connect from="rod.body" to="ram.child ram_eye.parent"/>
    <connect from="boom.body" to="lift.child ram_eye.child tilt.parent"/>
    <connect from="bucket.body" to="tilt.child"/>
  </connections>

  <!-- With the waist midway, both axles follow one track, and need no differential between them. -->
  <connections name="vehicle_topology">
    <connect from="engine.shaft" to="converter.input"/>
    <connect from="converter.output" to="transmission.input"/>
    <connect from="transmission.output" to="diff_axle_*.input"/>
    <connect from="diff_axle_f.output_a" to="wheel_fl.shaft"/>
    <connect from="diff_axle_f.output_b" to="wheel_fr.shaft"/>
    <connect from="diff_axle_r.output_a" to="wheel_rl.shaft"/>
    <connect from="diff_axle_r.output_b" to="wheel_rr.shaft"/>
  </connections>

  <connections name="control_connections">
    <connect from="waist.position" to="steering.angle"/>
    <connect from="chassis.vx" to="steering.speed"/>
    <connect from="steering.rate" to="waist.motor_speed"/>
    <connect from="brakes.braking_torque_f" to="wheel_f*.braking_torque"/>
    <connect from="brakes.braking_torque_r" to="wheel_r*.braking_torque"/>
  </connections>

  <interface name="vehicle_control" label="Vehicle Control">
    <input name="engine_running" to="engine.running"/>
    <input name="throttle" to="engine.throttle transmission.throttle"/>
    <input name="steering_input" to="steering.steering_input"/>
    <input name="brake_input" to="brakes.brake_input"/>
    <input name="gear_selection" to="transmission.gear_selection"/>
    <input name="park" to="transmission.park"/>
    <input name="lock_torque" to="diff_*.lock_torque"/>
    <output name="speed" from="chassis.vx"/>
    <output name="rpm" from="engine.rpm" label="Engine speed"/>
    <output name="gear" from="transmission.gear"/>
  </interface>

  <interface name="tool_control" label="Boom and Bucket">
    <input name="ram_speed" to="ram.motor_speed" min="-0.2" max="0.14" doc="Positive lifts the boom"/>
    <input name="tilt_speed" to="tilt.motor_speed" min="-0.9" max="0.6" doc="Positive curls it back"/>
    <parameter name="bucket_mass" to="bucket.mass" min="1600" doc="With its load"/>
    <output name="boom_angle" from="lift.position"/>
    <output name="bucket_height" from="bucket.z"/>
    <output name="ram_force" from="ram.force"/>
  </interface>
</graph>
