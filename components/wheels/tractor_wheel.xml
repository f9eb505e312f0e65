<!-- Radius and width follow from the size 650/65R38. The rest are estimates. It is bolted to its
     axle: the suspension is so stiff that only the tyre gives. -->
<wheel label="650/65R38" radius="0.9" width="0.65" mass="380" inertia="130"
       suspension_stiffness="100 MN/m" suspension_damping="500 kN*s/m"
       tire_stiffness="450 kN/m" tire_damping="6 kN*s/m"
       slip_stiffness="6" rolling_resistance="0.025"/>
