<!-- Six gears are published. All values are estimates, with shift points for diesel_133kw.xml. -->
<transmission label="Six-speed automatic" gear_ratios="4.15 2.37 1.56 1.16 0.86 0.69" reverse_ratios="3.4"
              shift_time="0.35" shift_delay="0.8" efficiency="0.93" inertia="0.05" shaft_mass="85"
              light_upshift_rpm="1700" full_upshift_rpm="3700"
              light_downshift_rpm="850" full_downshift_rpm="2300"/>
