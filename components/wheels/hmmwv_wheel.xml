<!-- From Project Chrono 10.0 (BSD-3-Clause). The mass is half an axle's. Its spring tables are
     loads at the ground, so the preload takes off the wheel's own weight. -->
<wheel label="HMMWV" file="chrono_truck_tire.xml" radius="0.4699" width="0.3175"
       mass="105.45" inertia="7.788" suspension_preload="-1034.5"
       tire_stiffness="235455" tire_damping="2975.42" tmeasy_load="4905"/>
