<?xml version="1.0" encoding="UTF-8"?>
<graph name="pid_8x8" format="1" extends="awd_8x8.xml">
  <script name="pid" file="pid.lua" dg_period="0"/>
  <connections name="pid_connections">
    <connect from="chassis.vx" to="pid.speed"/>
  </connections>
</graph>
