<!-- A lorry's diesel of some 13 litres, given by maps. It is no real engine: every value, the maps'
     too, is an estimate. -->
<engine label="330 kW diesel" inertia="3.2" shaft_mass="1100" idle_rpm="600" throttle_delay="0.3"
        torque_map="diesel_330kw_torque.csv" bsfc_map="diesel_330kw_bsfc.csv"/>
