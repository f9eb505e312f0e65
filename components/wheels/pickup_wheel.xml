<!-- Radius and width follow from the size 245/65R17. The rest are estimates; the preload carries
     440 kg at zero travel. -->
<wheel label="245/65R17" radius="0.375" width="0.245" mass="48" inertia="1.9"
       suspension_stiffness="52 kN/m" suspension_damping="3.6 kN*s/m" suspension_preload="4.3 kN"
       bump_travel="0.11" droop_travel="0.12"
       tire_type="magic_formula" tire_stiffness="290 kN/m" tire_damping="400"
       slip_stiffness="16" pneumatic_trail="30 mm" rolling_resistance="0.012"/>
