<!-- Estimates. -->
<differential efficiency="0.95" inertia="0.015" shaft_mass="40"/>
