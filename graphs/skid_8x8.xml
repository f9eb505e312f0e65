<?xml version="1.0" encoding="UTF-8"?>
<!-- The 8x8 with a motor for each wheel and no steered axle. It turns by driving its sides
     differently, and a negative throttle reverses. Every value here is an estimate. -->
<graph name="skid_8x8" label="8x8, hub motors" format="1" extends="awd_8x8.xml">
  <remove name="engine"/>
  <remove name="converter"/>
  <remove name="transmission"/>
  <remove name="diff_center"/>
  <remove name="diff_front"/>
  <remove name="diff_rear"/>
  <remove name="diff_axle_f"/>
  <remove name="diff_axle_fm"/>
  <remove name="diff_axle_rm"/>
  <remove name="diff_axle_r"/>
  <remove name="steering"/>
  <remove name="engine_tuning"/>
  <remove name="torque_converter_tuning"/>
  <remove name="transmission_tuning"/>
  <remove name="differentials_tuning"/>
  <remove name="sport"/>

  <assembly name="hub_fl" file="hub_drive.xml"/>
  <assembly name="hub_fr" file="hub_drive.xml"/>
  <assembly name="hub_fml" file="hub_drive.xml"/>
  <assembly name="hub_fmr" file="hub_drive.xml"/>
  <assembly name="hub_rml" file="hub_drive.xml"/>
  <assembly name="hub_rmr" file="hub_drive.xml"/>
  <assembly name="hub_rl" file="hub_drive.xml"/>
  <assembly name="hub_rr" file="hub_drive.xml"/>
  <battery name="battery" capacity="150 kWh" open_voltage="700" resistance="0.08"/>
  <script name="skid" file="skid_steering.lua"/>
  <set field="chassis.mass" value="10960"/>

  <connections name="hub_topology">
    <connect from="chassis.body" to="hub_*.ports.mount"/>
    <connect from="hub_fl.ports.shaft" to="wheel_fl.shaft"/>
    <connect from="hub_fr.ports.shaft" to="wheel_fr.shaft"/>
    <connect from="hub_fml.ports.shaft" to="wheel_fml.shaft"/>
    <connect from="hub_fmr.ports.shaft" to="wheel_fmr.shaft"/>
    <connect from="hub_rml.ports.shaft" to="wheel_rml.shaft"/>
    <connect from="hub_rmr.ports.shaft" to="wheel_rmr.shaft"/>
    <connect from="hub_rl.ports.shaft" to="wheel_rl.shaft"/>
    <connect from="hub_rr.ports.shaft" to="wheel_rr.shaft"/>
  </connections>

  <connections name="electrics">
    <connect from="hub_*.motor.electric_power" to="battery.power" combine="sum"/>
    <connect from="battery.drive_limit" to="hub_*.motor.drive_limit"/>
    <connect from="battery.regeneration_limit" to="hub_*.motor.regeneration_limit"/>
  </connections>

  <connections name="skid_connections">
    <connect from="chassis.yaw_rate" to="skid.yaw_rate"/>
    <connect from="chassis.vx" to="skid.speed"/>
    <connect from="skid.left" to="hub_*l.motor.throttle"/>
    <connect from="skid.right" to="hub_*r.motor.throttle"/>
  </connections>

  <interface name="vehicle_control">
    <input name="throttle" to="skid.throttle" replace="true"/>
    <input name="steering_input" to="skid.steering_input" replace="true"/>
    <input name="brake_input" to="brakes.brake_input hub_*.motor.regeneration" replace="true"/>
    <output name="charge" from="battery.charge"/>
  </interface>

  <preset name="laden">
    <set field="chassis.mass" value="12960"/>
  </preset>
  <preset name="sand" doc="Tyres let down"/>
</graph>
