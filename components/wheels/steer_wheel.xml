<!-- Radius and width follow from the size 295/80R22.5. The rest are estimates; the preload carries
     2,400 kg at zero travel, and the mass includes half of a steered axle. -->
<wheel label="295/80R22.5" radius="0.52" width="0.3" mass="330" inertia="14"
       suspension_stiffness="260 kN/m" suspension_damping="16 kN*s/m" suspension_preload="23.5 kN"
       bump_travel="0.1" droop_travel="0.12" tire_stiffness="950 kN/m" tire_damping="1500"
       slip_stiffness="6.5" pneumatic_trail="45 mm" rolling_resistance="0.006"/>
