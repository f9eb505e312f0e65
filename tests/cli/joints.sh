#!/bin/sh
# Jointed vehicles, from the command.
# shellcheck source=harness.sh
. "$SOURCE/tests/cli/harness.sh"

# Expects the number after a key of the JSON in `out`.
near() {
    awk -v key="\"$1\":" -v wanted="$2" '$1 == key { found = ($2 - wanted) ^ 2 < 1e-10 } END { exit !found }' out ||
        fail "expected $1 at $2: $(cat out)"
}

# The ram spans from its foot to an eye that swings about the boom's pivot.
the_ram_s_length_follows_from_the_boom_s_angle() {
    exits 0 drivegraph reconfigure loader.xml --joint lift=0.7 --joint 'waist=-18 deg'
    near waist -0.31415927
    near ram "$(awk 'BEGIN { x = 0.45 + 1.2 * cos(0.7) + 0.85 * sin(0.7); z = 0.9 + 1.2 * sin(0.7) - 0.85 * cos(0.7)
        printf "%.9f", sqrt(x * x + z * z) - sqrt(1.65 ^ 2 + 0.05 ^ 2) }')"
    near max_violation 0
}

an_impossible_pose_exits_1_and_a_wrong_request_2() {
    exits 1 drivegraph reconfigure loader.xml --joint ram=0.9
    holds err 'ram cannot reach 0.9 m' '0.18 m past its max'
    [ ! -s out ] || fail "it printed a pose"
    exits 1 drivegraph reconfigure loader.xml --joint lift=0.5 --joint ram=0.1
    holds err 'in conflict with ram'
    exits 2 drivegraph reconfigure loader.xml --joint wiast=0.1
    holds err "did you mean 'waist'"
    exits 2 drivegraph reconfigure loader.xml --joint 'waist=2 m'
    exits 2 drivegraph reconfigure loader.xml --reference engine
    exits 2 drivegraph reconfigure loader.xml --iterations 1.5
}

a_scene_starts_in_its_pose_or_says_which_line_is_wrong() {
    printf 'duration: 1\nfleet:\n- blueprint: loader.xml\n  joints:\n    tilt: 0.25\n' >posed.yaml
    exits 0 drivegraph run posed.yaml --log tilt.position --every 1 -o -
    awk -F, 'NR > 1 && ($2 - 0.25) ^ 2 > 1e-10 { exit 1 } END { exit NR != 3 }' out
    exits 0 drivegraph reconfigure posed.yaml --joint waist=0.1
    near tilt 0.25
    sed 's/tilt/tlit/' posed.yaml >wrong.yaml
    exits 2 drivegraph run wrong.yaml
    holds err 'wrong.yaml:5' "did you mean 'tilt'"
}

only_the_badly_loaded_trailer_keeps_swaying() {
    exits 0 drivegraph run "$SOURCE/examples/towing.yaml" --log vehicle_control.hitch_angle -o -
    awk -F, 'NR > 1 && $1 > 9 { if ($2 > good) good = $2; if ($3 > bad) bad = $3 }
        END { exit !(good < 0.002 && bad > 0.05 && bad < 0.5) }' out
}

the_diagram_leads_from_parent_to_child() {
    exits 0 drivegraph diagram loader.xml
    holds out '"chassis" -> "waist"' '"waist" -> "front"'
    exits 0 drivegraph diagram towing_4x4.xml
    holds out '"chassis" -> "trailer.hitch"'
}

check the_ram_s_length_follows_from_the_boom_s_angle
check an_impossible_pose_exits_1_and_a_wrong_request_2
check a_scene_starts_in_its_pose_or_says_which_line_is_wrong
check only_the_badly_loaded_trailer_keeps_swaying
check the_diagram_leads_from_parent_to_child
finish
