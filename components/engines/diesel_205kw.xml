<!-- Published: 205 kW at 2,800 rpm and 795 N*m at 2,000 rpm. The rest of the curve, the governor,
     friction, inertia, mass and idle speed are estimates. -->
<engine label="205 kW diesel" inertia="1.6" shaft_mass="770" idle_rpm="650"
        torque_table="400 380; 800 560; 1200 700; 1600 770; 2000 795; 2400 760; 2800 699; 3000 0"
        braking_torque_table="0 45; 650 55; 2000 110; 3000 170"/>
