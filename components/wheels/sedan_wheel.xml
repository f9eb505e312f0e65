<!-- Radius and width follow from the size 205/55R16. The rest are estimates. The tyre file is used
     once tire_type is magic_formula. -->
<wheel label="205/55R16" radius="0.316" width="0.205" mass="38" inertia="1.1"
       suspension_stiffness="30 kN/m" suspension_damping="2.4 kN*s/m"
       bump_travel="0.09" droop_travel="0.11"
       tire_type="lugre" tire_file="sedan_205_55r16.tir"
       tire_stiffness="240 kN/m" tire_damping="300" tire_travel="0.09"
       slip_stiffness="20" pneumatic_trail="25 mm" rolling_resistance="0.011"/>
