<!-- Two tyres side by side, as one. Radius and width follow from the size 295/80R22.5. The rest are
     estimates; the preload carries 3,300 kg at zero travel, and the mass includes half an axle. -->
<wheel label="Twin 295/80R22.5" radius="0.52" width="0.63" mass="450" inertia="26"
       suspension_stiffness="650 kN/m" suspension_damping="24 kN*s/m" suspension_preload="32 kN"
       bump_travel="0.12" droop_travel="0.14" tire_stiffness="1.9 MN/m" tire_damping="3000"
       slip_stiffness="8.5" pneumatic_trail="40 mm" rolling_resistance="0.006"/>
