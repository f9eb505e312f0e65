<!-- For diesel_133kw.xml. All values are estimates. -->
<torque_converter label="Pickup converter" stall_rpm="2100" stall_torque="406"
                  torque_multiplication="2" inertia="0.06" shaft_mass="15"/>
