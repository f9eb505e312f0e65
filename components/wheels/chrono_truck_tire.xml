<!-- The generic truck tyre of Project Chrono 10.0 (BSD-3-Clause), without a size: give radius,
     stiffnesses and tmeasy_load. Its curves hold on a road of mu 0.8, so `friction` is 1 / 0.8. -->
<wheel label="TMeasy truck tyre" tire_type="tmeasy" friction="1.25"
       tmeasy_x="17.7764 0.89965 0.10811 0.46183 0.66667
                 14.5301 0.77751 0.12389 0.42349 0.66667"
       tmeasy_y="7.4013 0.75876 0.33167 0.68276 1.0296
                 6.8505 0.72628 0.33216 0.65319 1.0296"
       tmeasy_trail="0.18" tmeasy_trail_slip="0.365" tmeasy_rest_friction="1"
       rolling_radius_loss="0.33333" rolling_resistance="0.015"/>
