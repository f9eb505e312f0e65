<!-- Radius and width follow from the size 11.00R16. The rest are estimates; the preload carries
     1,440 kg at zero travel. -->
<wheel label="11.00R16" radius="0.49" width="0.29" mass="170" inertia="14"
       suspension_stiffness="130 kN/m" suspension_damping="10 kN*s/m" suspension_preload="14.1 kN"
       bump_travel="0.18" droop_travel="0.15"
       tire_type="magic_formula" tire_stiffness="750 kN/m" tire_damping="1500"
       slip_stiffness="9" pneumatic_trail="45 mm" rolling_resistance="0.02"/>
