<!-- Estimates. -->
<differential inertia="0.015" shaft_mass="40"/>
