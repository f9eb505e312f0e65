<!-- For diesel_205kw.xml: it stalls at that engine's peak torque. The multiplication is within
     the 1.8 to 2.7 published for converters of this class; all values are estimates. -->
<torque_converter label="Truck converter" stall_rpm="2000" stall_torque="795"
                  torque_multiplication="2.1" inertia="0.3" shaft_mass="50"/>
