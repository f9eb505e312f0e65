<!-- A two-litre petrol engine. All values are estimates. -->
<engine label="115 kW petrol" inertia="0.15" shaft_mass="125" idle_rpm="700" throttle_delay="0.08"
        torque_table="500 90; 1000 135; 2000 170; 3000 188; 4200 200; 5200 194; 6000 183; 6500 160; 6900 0"
        braking_torque_table="0 10; 700 13; 3000 26; 6900 50"/>
