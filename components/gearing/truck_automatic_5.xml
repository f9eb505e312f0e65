<!-- The forward ratios are those published for a five-speed Allison. The rest are estimates, with
     shift points for diesel_205kw.xml. -->
<transmission label="Five-speed automatic" gear_ratios="3.49 1.86 1.41 1.00 0.75" reverse_ratios="5.03"
              shift_time="0.5" efficiency="0.92" inertia="0.25" shaft_mass="220"
              light_upshift_rpm="1400" full_upshift_rpm="2450"
              light_downshift_rpm="620" full_downshift_rpm="1500"/>
