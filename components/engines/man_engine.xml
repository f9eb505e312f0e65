<!-- From Project Chrono 10.0 (BSD-3-Clause). Its torque is throttle * T + L, so the full torque here
     is T + L and the braking torque -L. It has no idle: it rests at 0 rpm and pulls from there. The
     inertia includes the converter's pump. -->
<engine label="MAN 10t" inertia="2.5" idle_rpm="0"
        torque_table="0 300; 100 300; 400 500; 600 600; 800 800; 1000 1200; 1200 1250; 1400 1250;
                      1600 1150; 1800 1000; 2000 900; 2100 820; 2200 -100"
        braking_torque_table="0 0; 100 0; 400 20; 600 20; 800 20; 1000 20; 1200 20; 1400 20;
                              1600 20; 1800 30; 2000 30; 2100 40; 2200 100"/>
