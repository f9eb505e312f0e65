#!/bin/sh
# `drivegraph manoeuvre`: a simple car against closed forms, then other kinds of vehicle, then
# what a graph's author is told.
# shellcheck source=harness.sh
. "$SOURCE/tests/cli/harness.sh"

# Nearly rigid, with its mass in one body, and one motor on the rear axle.
write_car() {
    cat >wheel.xml <<'END'
<wheel radius="0.3" width="0.02" mass="0" inertia="0.45" rolling_resistance="0.015"
       suspension_stiffness="4 MN/m" suspension_damping="40 kN*s/m"
       tire_stiffness="4 MN/m" tire_damping="20 kN*s/m" slip_stiffness="16"/>
END
    cat >car.xml <<'END'
<graph name="car" format="1">
  <chassis name="chassis" mass="1500" inertia="500 2500 2500" center_of_mass="0.2 0 0.25"
           drag_area="0.8" size="4.4 1.8 1.2" size_center="0 0 0.6"/>
  <electric_motor name="motor" max_torque="1200" max_power="60 kW" inertia="0.9"/>
  <differential name="axle"/>
  <wheel name="wheel_fl" file="wheel.xml" transform="1.4 0.8 0" slip_stiffness="10"/>
  <wheel name="wheel_fr" file="wheel.xml" transform="1.4 -0.8 0" slip_stiffness="10"/>
  <wheel name="wheel_rl" file="wheel.xml" transform="-1.4 0.8 0"/>
  <wheel name="wheel_rr" file="wheel.xml" transform="-1.4 -0.8 0"/>
  <script name="steering" file="ackermann.lua" max_steering_angle="0.5"/>
  <script name="brakes" file="brake_bias.lua" max_torque="3000" front_rear_bias="0.6"/>
  <connections name="all">
    <connect from="chassis.body" to="wheel_*.mount"/>
    <connect from="motor.shaft" to="axle.input"/>
    <connect from="axle.output_a" to="wheel_rl.shaft"/>
    <connect from="axle.output_b" to="wheel_rr.shaft"/>
    <connect from="wheel_f*.transform" to="steering.steered"/>
    <connect from="wheel_r*.transform" to="steering.unsteered"/>
    <connect from="steering.angles" to="wheel_f*.steering_angle"/>
    <connect from="brakes.braking_torque_f" to="wheel_f*.braking_torque"/>
    <connect from="brakes.braking_torque_r" to="wheel_r*.braking_torque"/>
  </connections>
  <interface name="vehicle_control">
    <input name="throttle" to="motor.throttle"/>
    <input name="brake_input" to="brakes.brake_input"/>
    <input name="steering_input" to="steering.steering_input"/>
  </interface>
</graph>
END
}

# The same car, for awk. The centre of mass is a behind the front axle and b ahead of the rear.
# `spun` is the mass with all that spins, and the road load is A + C v^2.
CAR='g = 9.81; m = 1500; L = 2.8; a = 1.2; b = 1.6; h = 0.55; track = 1.6; r = 0.3
     spun = m + (4 * 0.45 + 0.9) / r^2; A = 0.015 * m * g; C = 1.225 * 0.8 / 2
     K = (1 / 10 - 1 / 16) / g'

measure() {
    name=$1
    shift
    write_car
    exits 0 drivegraph manoeuvre "$name" car.xml --json "$@"
}

figure() {
    awk -v key="\"$1\":" '$1 == key { getline; if ($1 == "\"value\":") { print $2 + 0; exit } }' out
}

# near KEY PERCENT PROGRAM: the figure is that close to what the program leaves in x.
near() {
    got=$(figure "$1")
    awk -v got="$got" -v key="$1" -v most="$2" "BEGIN { $CAR; $3
        error = 100 * (got / x - 1)
        printf \"%s: %g, expected %g (%+.2f %%)\\n\", key, got, x, error
        exit !(error <= most && -error <= most) }" || fail "$1 is more than $2 % off"
}

the_understeer_gradient_is_the_bicycle_models() {
    measure steady-circle --rate 60 --set chassis.drag_area=0 --set 'wheel_*.rolling_resistance=0'
    near understeer_gradient 3 'x = K'
    near characteristic_speed 2 'x = sqrt(L / K)'
    near sideslip_gradient 3 'x = -1 / 16 / g'
    # A spring and a tyre in series give 2 MN/m at each wheel.
    near roll_gradient 3 'x = m * h / (2e6 * track^2)'
}

# Rolling resistance f drags more on the outer wheels, a yaw moment of f m h for each m/s^2, and its
# torque moves f m g r / L of load to the rear.
rolling_resistance_adds_understeer() {
    measure steady-circle --rate 60 --radius 60 --set chassis.drag_area=0
    near understeer_gradient 1.5 'f = 0.015
        x = ((b + f * h) / (b - f * r) / 10 - (a - f * h) / (a + f * r) / 16) / g'
}

an_oversteering_car_has_a_critical_speed() {
    measure steady-circle --rate 60 --radius 40 --set 'wheel_r*.slip_stiffness=7.5' \
        --set chassis.drag_area=0 --set 'wheel_*.rolling_resistance=0'
    near understeer_gradient 3 'x = (1 / 10 - 1 / 7.5) / g'
    near critical_speed 2 'x = sqrt(L * g / (1 / 7.5 - 1 / 10))'
}

# The bicycle model at v, stepped finely through the same ramp of 0.15 s.
BICYCLE='v = 30; dt = 1e-4; front = 10 * m * g * b / L; rear = 16 * m * g * a / L
    gain = v / (L + K * v^2)
    for (t = 0; t < 2; t += dt) {
        ff = front * ((t < 0.15 ? t / 0.15 : 1) - (vy + a * w) / v); fr = rear * (b * w - vy) / v
        vy += dt * ((ff + fr) / m - v * w); w += dt * (a * ff - b * fr) / 2500
        if (!yaw_time && w > 0.9 * gain) yaw_time = t - 0.075
        if (!lateral_time && (ff + fr) / m > 0.9 * gain * v) lateral_time = t - 0.075
        if (w > peak) { peak = w; peak_time = t - 0.075 }
    }'

the_step_response_is_the_bicycle_models() {
    measure step-steer --speed 30 --lateral 1 --set chassis.drag_area=0 \
        --set 'wheel_*.rolling_resistance=0'
    near lateral_acceleration 1 'x = 1'
    near yaw_rate_gain 1 "$BICYCLE; x = gain"
    near yaw_rate_response_time 4 "$BICYCLE; x = yaw_time"
    near lateral_response_time 4 "$BICYCLE; x = lateral_time"
    near yaw_rate_peak_time 4 "$BICYCLE; x = peak_time"
    near yaw_rate_overshoot 5 "$BICYCLE; x = peak / gain - 1"
}

# Below the motor's base speed, spun dv/dt = F - A - C v^2.
acceleration_follows_the_force() {
    measure acceleration
    near time_to_50_kmh 1 'F = 1200 / r - A; u = 50 / 3.6 * sqrt(C / F)
        x = spun / sqrt(F * C) * log((1 + u) / (1 - u)) / 2'
}

# On ice the rear tyres give at most mu m g a / (L - mu h), and only if they are kept from spinning.
the_driver_eases_the_throttle_on_ice() {
    measure acceleration --rate 60 --mu 0.3 --set chassis.drag_area=0 --set 'wheel_*.slip_stiffness=3' \
        --set 'wheel_*.rolling_resistance=0'
    near peak_acceleration 3 'x = 0.3 * g * a / (L - 0.3 * h)'
    holds out 'eased against wheelspin'
}

top_speed_is_where_the_road_takes_all_the_power() {
    measure top-speed --rate 60
    near speed 1 'for (x = i = 50; i; i--) x = ((60000 - A * x) / C)^(1 / 3)'
}

# A deceleration d that is reached in 0.2 s stops it in v^2 / 2d + 0.1 v - d 0.2^2 / 24.
weak_brakes_stop_it_by_their_torque() {
    measure braking --speed 20 --set brakes.max_torque=600 --set chassis.drag_area=0
    near deceleration 0.5 'x = (2000 / r + A) / spun'
    near distance 0.5 'd = (2000 / r + A) / spun; x = 400 / (2 * d) + 2 - d * 0.04 / 24'
    near pedal 0 'x = 1'
}

# With 40 % of the force, the rear locks when 0.4 d = mu (g a - d h) / L.
strong_brakes_stop_it_by_its_grip() {
    measure braking --speed 20 --mu 0.6 --set chassis.drag_area=0 --set 'wheel_*.inertia=0.01' \
        --set motor.inertia=0.01 --set 'wheel_*.tire_type=coulomb' --set 'wheel_*.rolling_resistance=0'
    near deceleration 1 'x = 0.6 * g * a / (0.4 * L + 0.6 * h)'
    # Full pedal locks the wheels within the first third of its 0.2 s.
    near full_pedal_distance 1.5 'x = 400 / (2 * 0.6 * g) + 20 * 0.2 / 6'
    holds out 'wheel_rl locks first'
}

coasting_gives_back_the_road_load() {
    measure coast-down --rate 60 --set 'wheel_*.spin_damping=0.09'
    near a 0.5 'x = A'
    near b 1 'x = 4 * 0.09 / r^2'
    near c 0.5 'x = C'
    near effective_mass 0.2 'x = spun'
    near drag_area 0.5 'x = 0.8'
}

the_grade_is_limited_by_torque() {
    measure grade --rate 60
    near angle 1 's = 1200 / r / (m * g * sqrt(1 + 0.015^2)); x = atan2(s, sqrt(1 - s^2)) - 0.015'
    holds out 'Torque is the limit'
}

the_grade_is_limited_by_grip() {
    measure grade --rate 60 --mu 0.6 --set motor.max_torque=3000 --set 'wheel_*.rolling_resistance=0'
    near grade 2 'x = 0.6 * a / (L - 0.6 * h)'
    holds out 'Grip is the limit'
}

it_overturns_when_its_weight_passes_the_lower_wheels() {
    measure tilt-table --rate 60
    near angle 1 'x = atan2(track / 2, h)'
    measure tilt-table --rate 60 --set 'chassis.center_of_mass=0.2 0.2 0.6'
    near angle 1 'x = atan2(track / 2 - 0.2, 0.9)'
    holds out 'That is to the left'
    # Tall and stiff, it would rock on a table that moved in jerks.
    measure tilt-table --set 'chassis.center_of_mass=0 0 1.2'
    near angle 1 'x = atan2(track / 2, 1.5)'
}

the_turning_circle_is_ackermanns() {
    measure turning-circle --rate 60
    radius='R = L * cos(0.5) / sin(0.5)'
    near diameter 0.5 "$radius; x = 2 * sqrt((R + track / 2)^2 + L^2)"
    near wall_to_wall 0.5 "$radius; x = 2 * sqrt((R + 0.9)^2 + 3.6^2)"
    near inner_diameter 1 "$radius; x = 2 * (R - 0.9)"
}

# A semi-trailer of the wheelbase $1, whose kingpin is over the rear axle and has the attributes $2.
write_semi() {
    write_car
    cat >semi.xml <<END
<graph name="semi" format="1" extends="car.xml">
  <body name="plate" position="-1.4 0 0.3" mass="20" inertia="2 2 2"/>
  <body name="trailer" position="-1.4 0 0" mass="400" inertia="200 900 900" center_of_mass="-3 0 0.2"/>
  <hinge name="kingpin" anchor="-1.4 0 0.3" $2/>
  <hinge name="rocker" anchor="-1.4 0 0.3" axis="0 1 0"/>
  <wheel name="trailer_l" file="wheel.xml" transform="-$1 0.8 0"/>
  <wheel name="trailer_r" file="wheel.xml" transform="-$1 -0.8 0"/>
  <connections name="towing">
    <connect from="chassis.body" to="kingpin.parent"/>
    <connect from="plate.body" to="kingpin.child rocker.parent"/>
    <connect from="trailer.body" to="rocker.child trailer_*.mount"/>
  </connections>
</graph>
END
}

# Its axle runs on the radius sqrt(R^2 - wheelbase^2), where R, about 5.1 m, is the kingpin's.
a_semi_trailer_finds_its_track_or_jack_knifes() {
    write_semi 4.6 ''
    exits 0 drivegraph manoeuvre turning-circle semi.xml --json --rate 30
    near inner_diameter 2 "R = sqrt(($(figure diameter) / 2)^2 - L^2) - track / 2
        x = 2 * (sqrt(R^2 - 4.6^2) - 0.81)"
    write_semi 4.6 'min="-55 deg" max="55 deg"'
    exits 1 drivegraph manoeuvre turning-circle semi.xml --rate 30
    holds err 'jack-knifes at kingpin'
    for wheelbase in 5.4 8; do
        write_semi $wheelbase ''
        exits 1 drivegraph manoeuvre turning-circle semi.xml --rate 30
        holds err 'jack-knifes at kingpin'
    done
}

# It goes over its front axle at a deceleration of g a / h, which is less than its grip.
a_stop_in_which_it_overturns_has_no_distance() {
    measure braking --rate 60 --mu 2 --set 'chassis.center_of_mass=0.9 0 1' --set chassis.size=none \
        --set brakes.max_torque=9000 --set brakes.front_rear_bias=1
    holds out 'At full pedal it overturns'
    grep -A1 '"full_pedal_distance"' out | grep -q null
    near deceleration 10 'x = g * 0.5 / 1.3'
}

# The generator set comes first by name, and idles.
a_series_hybrid_is_driven_by_its_motor() {
    write_car
    cat >series.xml <<'END'
<graph name="series" format="1" extends="car.xml">
  <engine name="engine" file="diesel_205kw.xml"/>
  <electric_motor name="generator" max_torque="100" max_power="9 kW" inertia="0.1" regeneration="0.1"/>
  <connections name="set"><connect from="engine.shaft" to="generator.shaft"/></connections>
</graph>
END
    exits 0 drivegraph run series.xml --set vx0=10 --duration 0.01
    holds out ' motor'
    grep -q ' 31[78] rpm   starts' out || fail "10 m/s on 0.3 m is 318 rpm: $(cat out)"
    exits 0 drivegraph manoeuvre top-speed series.xml --rate 30
    ! grep 'Engine speed' out || fail "that is the generator's"
    exits 0 drivegraph manoeuvre coast-down series.xml --rate 30 --json
    near rolling_resistance 1 'x = 0.015'
}

# Checks points along both sides of the body against the standard's lanes for a width of 1.8 m.
the_lane_change_stays_within_the_lanes() {
    measure lane-change --rate 50 --mu 0.8 -o run.csv
    awk -F, 'NR > 1 {
        for (along = -2.4; along < 2.01; along += 0.2)
            for (side = -0.9; side < 1; side += 1.8) {
                x = $3 + along * cos($8) - side * sin($8); y = $4 + along * sin($8) + side * cos($8)
                room = 9
                if (x >= 0 && x <= 12) room = 1.115 - sqrt(y^2)
                if (x >= 25.5 && x <= 36.5) room = 1.4 - sqrt((y - 3.515)^2)
                if (x >= 49 && x <= 61) room = 1.5 - sqrt((y - 0.385)^2)
                if (NR == 2 || room < least) least = room
            }
        if ($3 + 2 > 2.5 && $16 + $17 > 0) pedals++
    } END { print "least room", least; exit !(least > -0.01 && least < 0.1 && $3 > 63 && !pedals) }' run.csv
    # No figure is known to match, but the fastest run must use nearly all the grip.
    near peak_lateral_acceleration 15 'x = 0.8 * g'
}

# The published time is that of the manual pickup.
the_driver_works_a_clutch_and_gears() {
    exits 0 drivegraph manoeuvre acceleration manual_4x4.xml --json --rate 60
    near time_to_100_kmh 10 'x = 10.4'
}

# Project Chrono's own HMMWV levels off at 20.02 m/s.
the_hmmwv_has_chronos_top_speed() {
    exits 0 drivegraph manoeuvre top-speed hmmwv_4x4.xml --json --rate 60 --mu 0.8
    near speed 1 'x = 20.02'
}

# Each axle is 1.65 m from the waist, which bends by 0.66 rad.
a_loader_steers_at_its_waist() {
    exits 0 drivegraph manoeuvre turning-circle loader.xml --json --rate 30
    near diameter 1 'x = 2 * (1.65 * cos(0.33) / sin(0.33) + 1.08)'
    exits 0 drivegraph manoeuvre coast-down loader.xml --json --rate 30
    near rolling_resistance 2 'x = 0.025'
}

a_skid_steered_vehicle_has_no_steer_angle() {
    exits 0 drivegraph manoeuvre steady-circle skid_8x8.xml --rate 30
    holds out 'Roll gradient' 'it has no understeer gradient'
}

# Its tracks stand 2.667 m on the ground.
a_track_is_one_long_wheel() {
    exits 0 drivegraph manoeuvre turning-circle tracked_apc.xml --rate 30 --json
    holds out '"value": 11343' '"value": 2.66' '"wall_to_wall"'
}

the_data_sheet_fits_a_page_and_goes_on_without_a_box() {
    write_car
    sed 's/ size="[^"]*" size_center="[^"]*"//' car.xml >bare.xml
    exits 0 drivegraph manoeuvre all bare.xml --rate 30
    holds out '1500 kg' '0-100 km/h' 'Understeer gradient' 'Yaw rate gain' 'Not measured: chassis has no box'
    awk 'length > 100 || NR > 66 { exit 1 }' out
    exits 2 drivegraph manoeuvre lane-change bare.xml
    holds err 'bare.xml:' 'size="LENGTH WIDTH HEIGHT"'
}

the_advice_can_be_pasted_in() {
    write_car
    sed '/<interface/,$d' car.xml >start
    { cat start && echo '</graph>'; } >car.xml
    exits 2 drivegraph manoeuvre all car.xml
    holds err 'car.xml:1: cannot run all: the graph has no interface vehicle_control'
    { cat start && grep '^ ' err && echo '</graph>'; } >car.xml
    exits 0 drivegraph manoeuvre turning-circle car.xml --rate 30

    grep -v 'name="brake_input"' car.xml >unbraked.xml
    exits 2 drivegraph manoeuvre braking unbraked.xml
    holds err 'unbraked.xml:23:' '<input name="brake_input" to="brakes.brake_input"/>'
}

a_vehicle_that_cannot_do_it_is_told_why() {
    write_car
    grep -v 'axle.output_b' car.xml >open.xml
    exits 1 drivegraph manoeuvre acceleration open.xml --rate 30 --set motor.max_torque=10
    holds err 'does not move forward'
    exits 1 drivegraph manoeuvre step-steer car.xml --rate 30 --mu 0.3 --lateral 4 --json
    holds out '"refused": "at 100 km/h and 4 m/s^2 it'
    grep -v 'name="clutch" to' "$SOURCE/graphs/manual_4x4.xml" >manual.xml
    exits 1 drivegraph manoeuvre top-speed manual.xml --rate 30
    holds err 'its engine stalls' '<input name="clutch" to="clutch.engagement"/>'
    exits 2 drivegraph manoeuvre tilt-table trailer.xml
    holds err 'add a <chassis>'
}

a_failing_script_spoils_only_the_tests_that_it_fails_in() {
    write_car
    echo 'input("yaw", {unit = "rad"}) function pre_step(s) assert(s.inputs.yaw < 0.1) end' >dizzy.lua
    cat >dizzy.xml <<'END'
<graph name="dizzy" format="1" extends="car.xml">
  <script name="watch" file="dizzy.lua"/>
  <connections name="watching"><connect from="chassis.yaw" to="watch.yaw"/></connections>
</graph>
END
    exits 1 drivegraph manoeuvre all dizzy.xml --rate 30
    holds err 'dizzy.lua:1'
    holds out 'Overturning angle' 'Not measured: the simulation failed'
}

mistakes_on_the_command_line_are_named() {
    exits 2 drivegraph manoeuvre awd_4x4.xml
    holds err 'needs NAME GRAPH'
    exits 2 drivegraph manoeuvre brakng awd_4x4.xml
    holds err "did you mean 'braking'"
    exits 2 drivegraph manoeuvre braking awd_4x4.xml --speed '3 kg'
    holds err '--speed'
    exits 2 drivegraph manoeuvre braking awd_4x4.xml --mu 0
    holds err 'expected 0.05 to 5'
    exits 2 drivegraph manoeuvre braking awd_4x4.xml --radius 40
    holds err '--radius does not apply to braking'
    exits 2 drivegraph manoeuvre turning-circle awd_4x4.xml --set steering.steering_input=0.5
    holds err 'driver works vehicle_control.steering_input'
    echo kept >runs.csv
    exits 2 drivegraph manoeuvre braking awd_4x4.xml --set chassis.mas=1 -o runs.csv
    holds err "did you mean 'mass'"
    holds runs.csv kept
}

check the_understeer_gradient_is_the_bicycle_models
check rolling_resistance_adds_understeer
check an_oversteering_car_has_a_critical_speed
check the_step_response_is_the_bicycle_models
check acceleration_follows_the_force
check the_driver_eases_the_throttle_on_ice
check top_speed_is_where_the_road_takes_all_the_power
check weak_brakes_stop_it_by_their_torque
check strong_brakes_stop_it_by_its_grip
check coasting_gives_back_the_road_load
check the_grade_is_limited_by_torque
check the_grade_is_limited_by_grip
check it_overturns_when_its_weight_passes_the_lower_wheels
check the_turning_circle_is_ackermanns
check a_semi_trailer_finds_its_track_or_jack_knifes
check a_stop_in_which_it_overturns_has_no_distance
check a_series_hybrid_is_driven_by_its_motor
check the_lane_change_stays_within_the_lanes
check the_driver_works_a_clutch_and_gears
check the_hmmwv_has_chronos_top_speed
check a_loader_steers_at_its_waist
check a_skid_steered_vehicle_has_no_steer_angle
check a_track_is_one_long_wheel
check the_data_sheet_fits_a_page_and_goes_on_without_a_box
check the_advice_can_be_pasted_in
check a_vehicle_that_cannot_do_it_is_told_why
check a_failing_script_spoils_only_the_tests_that_it_fails_in
check mistakes_on_the_command_line_are_named
finish
