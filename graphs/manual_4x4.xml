<?xml version="1.0" encoding="UTF-8"?>
<!-- The pickup with a clutch, a manual gearbox and a part-time transfer case. It can be stalled.

     The engine is given by its published peaks, 430 N*m at 2,500 rpm and 133 kW at 3,500 rpm. Every
     other value here is an estimate. A vehicle at rest in gear starts stalled unless its clutch is
     open. -->
<graph name="manual_4x4" label="4x4 pickup, manual" format="1" extends="awd_4x4.xml">
  <remove name="engine"/>
  <remove name="converter"/>
  <remove name="diff_center"/>
  <remove name="torque_converter_tuning"/>

  <engine name="engine" inertia="0.25" shaft_mass="210" throttle_delay="0.1"
          idle_rpm="750" idle_torque="170" peak_torque="430" peak_torque_rpm="2500"
          peak_power="133 kW" peak_power_rpm="3500" max_rpm="5200" limiter_rpm="4300"
          friction_torque="17" friction_linear="0.06" friction_quadratic="1.4e-4"
          can_stall="true" stall_rpm="350" stalled_friction="25" starter_torque="130"/>
  <clutch name="clutch" max_torque="650" wear_energy="2000 MJ" shaft_mass="15"/>
  <transfer_case name="transfer" low_ratio="2.57" split="0.4" efficiency="0.95" shaft_mass="40"/>

  <set field="transmission.mode" value="manual"/>
  <set field="transmission.gear_ratios" value="4.28 2.3 1.44 1 0.8 0.68"/>
  <set field="transmission.efficiency" value="0.94"/>
  <set field="transmission.shift_time" value="0.25"/>
  <set field="differentials_tuning.gear_ratio" value="3.69"/>
  <set field="diff_axle_r.kind" value="torsen"/>

  <connections name="manual_topology">
    <connect from="chassis.body" to="clutch.mount transfer.mount"/>
    <connect from="engine.shaft" to="clutch.input"/>
    <connect from="clutch.output" to="transmission.input"/>
    <connect from="transmission.output" to="transfer.input"/>
    <connect from="transfer.front" to="diff_axle_f.input"/>
    <connect from="transfer.rear" to="diff_axle_r.input"/>
  </connections>

  <interface name="engine_tuning">
    <parameter name="peak_torque" to="engine.peak_torque"/>
    <parameter name="peak_power" to="engine.peak_power"/>
    <parameter name="clutch_wear" to="clutch.wear"/>
  </interface>

  <interface name="vehicle_control">
    <input name="clutch" to="clutch.engagement" doc="0 with the pedal down, 1 with it up"/>
    <input name="starter" to="engine.starter"/>
    <input name="low_range" to="transfer.low_range"/>
    <input name="front_drive" to="transfer.front_drive"/>
    <input name="lock_torque" to="diff_*.lock_torque transfer.lock_torque" replace="true"/>
    <output name="firing" from="engine.firing"/>
  </interface>
</graph>
