<?xml version="1.0" encoding="UTF-8"?>
<!-- The pickup as a parallel hybrid, with a motor geared to the gearbox's output and a converter
     that locks up. Every value here is an estimate. -->
<graph name="hybrid_4x4" label="4x4 pickup, hybrid" format="1" extends="awd_4x4.xml">
  <electric_motor name="motor" max_torque="160" max_power="35 kW" max_rpm="12000" efficiency="0.9"
                  inertia="0.04" shaft_mass="90" doc="Its mass includes the battery's"/>
  <gear name="motor_gear" ratio="2" efficiency="0.98"/>
  <battery name="battery" capacity="2 kWh" initial_charge="60 %" open_voltage="280" resistance="0.2"/>
  <script name="hybrid" file="parallel_hybrid.lua"/>
  <script name="lockup" file="converter_lockup.lua" max_torque="600"/>

  <connections name="hybrid_topology">
    <connect from="chassis.body" to="motor.mount"/>
    <connect from="motor.shaft" to="motor_gear.input"/>
    <connect from="motor_gear.output" to="transmission.output"/>
  </connections>

  <connections name="electrics">
    <connect from="motor.electric_power" to="battery.power"/>
    <connect from="battery.drive_limit" to="motor.drive_limit"/>
    <connect from="battery.regeneration_limit" to="motor.regeneration_limit"/>
  </connections>

  <connections name="hybrid_control">
    <connect from="brakes.brake_input" to="hybrid.brake lockup.brake"/>
    <connect from="transmission.gear" to="hybrid.gear lockup.gear"/>
    <connect from="battery.charge" to="hybrid.charge"/>
    <connect from="hybrid.engine_throttle" to="engine.throttle transmission.throttle"/>
    <connect from="hybrid.motor_throttle" to="motor.throttle"/>
    <connect from="hybrid.regeneration" to="motor.regeneration"/>

    <connect from="converter.speed_ratio" to="lockup.speed_ratio"/>
    <connect from="converter.speed" to="lockup.turbine_speed"/>
    <connect from="transmission.shifting" to="lockup.shifting"/>
    <connect from="lockup.lockup_torque" to="converter.lockup_torque"/>
  </connections>

  <interface name="vehicle_control">
    <input name="throttle" to="hybrid.pedal" replace="true" doc="From closed to full"/>
    <output name="charge" from="battery.charge"/>
    <output name="fuel_used" from="engine.fuel_used"/>
  </interface>
</graph>
