<!-- Published: 133 kW at 3,500 rpm and 430 N*m at 2,500 rpm. The rest of the curve, the governor,
     friction, inertia, mass, idle speed and delay are estimates. -->
<engine label="133 kW diesel" inertia="0.22" shaft_mass="210" idle_rpm="750" throttle_delay="0.2"
        torque_table="500 130; 1000 210; 1500 320; 2000 400; 2500 430; 3000 405; 3500 363; 4000 305; 4400 0"
        braking_torque_table="0 18; 750 22; 2500 42; 4400 75"/>
