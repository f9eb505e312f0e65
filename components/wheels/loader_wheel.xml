<!-- Radius and width follow from the size 23.5R25. The rest are estimates. It is bolted to its axle:
     the suspension is so stiff that only the tyre gives. -->
<wheel label="23.5R25" radius="0.8" width="0.6" mass="550" inertia="170"
       suspension_stiffness="200 MN/m" suspension_damping="1 MN*s/m"
       tire_stiffness="1.3 MN/m" tire_damping="14 kN*s/m"
       slip_stiffness="6" rolling_resistance="0.025"/>
