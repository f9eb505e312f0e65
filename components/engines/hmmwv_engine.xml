<!-- From Project Chrono 10.0 (BSD-3-Clause). Its torque is throttle * T + L, so the full torque here
     is T + L and the braking torque -L. It has no idle: it rests at 0 rpm and pulls from there. The
     inertia includes the converter's pump. -->
<engine label="HMMWV" inertia="0.5" idle_rpm="0"
        torque_table="0 309.1; 50 283.7; 800 336.2; 900 442.1; 1000 529; 1100 598; 1200 652;
                      1300 690; 1400 716; 1500 729; 1600 731; 1700 724; 1800 708; 1900 686;
                      2000 658; 2100 625; 2200 590; 2300 552; 2400 515; 2500 478; 2700 -484;
                      3000 -490"
        braking_torque_table="0 0; 50 30; 1000 50; 2000 70; 3000 90"/>
