<!-- The HMMWV's converter in Project Chrono 10.0 (BSD-3-Clause). The pump absorbs (w / K)^2, where K
     is linear between 15, 15, 16, 18 and 35 at speed ratios of 0, 0.5, 0.75, 0.9 and 1. The
     capacity is (15 / K)^2. -->
<torque_converter label="Chrono converter" stall_rpm="300 rad/s" stall_torque="400" coupling_band="0.001"
                  capacity_table="0 1; 0.5 1; 0.75 0.8789; 0.82 0.7847; 0.9 0.6944; 0.91 0.5798;
                                  0.92 0.4913; 0.93 0.4217; 0.945 0.342; 0.96 0.2829;
                                  0.98 0.2253; 1 0.1837"
                  torque_ratio_table="0 2; 0.25 1.8; 0.5 1.5; 0.75 1.15; 1 1"/>
