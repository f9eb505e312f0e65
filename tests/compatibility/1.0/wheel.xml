<wheel radius="40 cm" width="0.2" mass="20" inertia="1" tire_type="coulomb" tire_stiffness="5 MN/m"
       suspension_stiffness="50 kN/m" suspension_damping="4 kN*s/m" suspension_preload="3 kN"/>
