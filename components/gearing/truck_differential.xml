<!-- Estimates. -->
<differential inertia="0.08" shaft_mass="90"/>
