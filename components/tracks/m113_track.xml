<!-- One side of the M113, as Project Chrono 10.0 describes it (BSD-3-Clause), with its torsion bars
     and its tensioner referred to the wheels and the band. The origin is the middle road wheel's hub.
     Estimates: the thickness, the pads, the dampers and stops, the end wheels, the inertias and the
     losses. -->
<track label="M113 track"
       sprocket="1.989 0 0.215" sprocket_radius="0.245" idler="-1.961 0 0.095" idler_radius="0.255"
       road_wheels="1.334 0 0, 0.667 0 0, 0 0 0, -0.667 0 0, -1.333 0 0" road_wheel_radius="0.305"
       width="0.379" thickness="0.06" band_mass="1144" road_wheel_mass="110.8" end_wheel_mass="32"
       wheel_inertia="1.5" pretension="10 kN" band_stiffness="250 kN/m"
       pad_stiffness="2000 kN/m" pad_damping="3000"
       suspension_stiffness="301 kN/m" suspension_damping="12000" suspension_preload="11.3 kN"
       bump_travel="0.2" droop_travel="0.1"
       rolling_resistance="0.023" speed_resistance="0.0011" tension_resistance="0.02"/>
