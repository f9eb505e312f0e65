#!/bin/sh
# drivegraph fit. tests/unit/host/test_fitting.c checks the search and the reading of logs.
# shellcheck source=harness.sh
. "$SOURCE/tests/cli/harness.sh"

# The log is that of an inertia of 4.
write_bench() {
    echo "<graph ${1-}><shaft name='s' inertia='2'/><torque_source name='m' torque='4'/>
        <connections name='c'><connect from='m.shaft' to='s.shaft'/></connections>
        <interface name='tuning'><parameter name='inertia' to='s.inertia'/></interface></graph>" >bench.xml
    printf 'time,s.speed\n0,0\n1,1\n2,2\n' >log.csv
}

a_steered_drive_gives_back_its_tyres_and_its_inertia() {
    cat >drive.yaml <<EOF
rate: 30
duration: 6
fleet:
- blueprint: sedan_comfort
  vx0: 20
  driver: {speed: 'steer.csv#time,speed'}
  inputs: {vehicle_control.steering_input: 'steer.csv#time,steering'}
EOF
    printf 'time,steering,speed\n0,0,20\n1,0.05,20\n2,-0.05,22\n2.5,0.04,22\n6,0,18\n' >steer.csv
    drivegraph run drive.yaml --set 'chassis.inertia=480 1900 2600' --set 'wheel_f*.slip_stiffness=12' \
        --log chassis.yaw_rate -o - | sed '1d; s/$/,,/' >rows
    { echo 'time,r,steering,speed' && sed '1d; s/,/,,/' steer.csv | cat - rows | LC_ALL=C sort -g; } >log.csv
    set -- sedan_comfort --rate 30 --data log.csv --match chassis.yaw_rate=r --drive vx0=speed \
        --drive driver.speed=speed --drive vehicle_control.steering_input=steering
    exits 0 drivegraph fit "$@" --vary chassis.inertia.z=1500..2800 --vary 'wheel_f*.slip_stiffness=8..25' \
        -o fitted.yaml
    [ "$(grep -cE ' (2100 +2600|15 +12) ' out)" = 2 ] || fail "$(cat out)"
    exits 0 drivegraph fit "$@" --set tuning=fitted.yaml
    grep -qE '^chassis.yaw_rate .*e-[01][0-9] %' out || fail "$(cat out)"
}

a_seal_holds() {
    write_bench 'sealed="true"'
    exits 2 drivegraph fit bench.xml --data log.csv --vary s.inertia=1..9
    holds err tuning.inertia
    exits 2 drivegraph fit bench.xml --data log.csv --drive m.torque=2 --match s.speed=2
    exits 0 drivegraph fit bench.xml --data log.csv --vary tuning.inertia=1..3 -o -
    echo 'tuning.inertia: 3  # kg*m^2' | diff - out
    holds err 'at its upper bound'
}

bad_input_and_failure_replace_no_file() {
    write_bench
    echo precious | tee kept.yaml >kept.html
    set -- bench.xml --data log.csv -o kept.yaml --report kept.html
    exits 2 drivegraph fit "$@" --vary s.inertia=9..1
    exits 2 drivegraph fit "$@" --vary s.inertia=1..9 --start 50
    holds err 'do not overlap'
    exits 2 drivegraph fit "$@"
    exits 2 drivegraph fit "$@" --vary s.inertia=1..9 --trace log.csv
    holds err 'is an input'
    echo 'function pre_step(self) assert(self.time < 1.5, "too late") end' >late.lua
    sed -i 's,<shaft,<script name="x" file="late.lua"/>&,' bench.xml
    exits 1 drivegraph fit "$@" --vary s.inertia=1..9
    [ "$(echo kept*)" = 'kept.html kept.yaml' ]
    exits 1 drivegraph fit "$@" --vary s.inertia=1..9 --validate 1.5..2
    holds out failed
    holds kept.incomplete.yaml tuning.inertia
    [ "$(cat kept.yaml kept.html | uniq)" = precious ]
}

the_page_and_the_trace_have_the_signals_and_names_stay_text() {
    write_bench
    mv log.csv '<b>.csv'
    exits 0 drivegraph fit bench.xml --data '<b>.csv' --rate 4 --report page.html --trace -
    printf 'time,s.speed.measured,s.speed\n0,0,0\n1,1,2\n2,2,4\n' | diff - out
    holds page.html '&lt;b&gt;.csv' 'path class="measured' 'path class="after" d="M64.0 '
    ! grep -e '<b>' -e 'nan' -e 'inf[ "]' page.html || fail "that is in the page"
}

check a_steered_drive_gives_back_its_tyres_and_its_inertia
check a_seal_holds
check bad_input_and_failure_replace_no_file
check the_page_and_the_trace_have_the_signals_and_names_stay_text
finish
