<!-- From Project Chrono 10.0 (BSD-3-Clause). The graph gives each axle's mass and suspension. -->
<wheel label="MAN 10t" file="chrono_truck_tire.xml" radius="0.629" width="0.386" inertia="33.175"
       tire_stiffness="817500" tire_damping="9220.63" tmeasy_load="16126.1"/>
