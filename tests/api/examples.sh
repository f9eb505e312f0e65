#!/bin/sh
# The example hosts, against what their physics says.
# shellcheck source=../cli/harness.sh
. "$SOURCE/tests/cli/harness.sh"
export DRIVEGRAPH_DATA="$SOURCE"

# Expects an awk condition to hold of the line for a time, split into its numbers.
at() {
    sed -n "s/^ *$1 s://p" out | sed 's/\^2//' | tr -c '0-9.\n-' ' ' |
        awk -v first="${3:-0}" "{ held = $2 } END { exit !held }" ||
        fail "expected $2 at $1 s: $(cat out)"
}

# The platform is 2 m up, and locked wheels on its ice give at most 0.15 g and a little drag.
# shellcheck disable=SC2016 # the fields are awk's
the_pickup_climbs_onto_the_hosts_ice() {
    exits 0 "$BUILD/examples/own_terrain"
    ground=$(sed -n 's/^ 0 s.*z = \([0-9.]*\).*/\1/p' out)
    at 8 '($2 - first - 2)^2 < 0.03^2' "$ground"
    at 8 '$3 > -0.15 * 9.81 - 0.05 && $3 < -0.1 * 9.81'
}

# Its torque over the speed is in proportion to the fade, 1 - warming / 1200.
# shellcheck disable=SC2016
the_hosts_retarder_holds_the_8x8_and_fades() {
    exits 0 "$BUILD/examples/own_component"
    holds out '<acme-retarder name="eddy" drag="4"/>'
    cold=$(sed -n 's/^ 30 s://p' out | awk '{ print $3 / $1 / (1 - $5 / 1200) }')
    at 120 '$1 > 5 && $1 < 15 && $3 > 80'
    at 120 '($2 / $1 / (1 - $3 / 1200) / first - 1)^2 < 0.015^2' "$cold"
}

# From 80 km/h a slide takes v^2 / (2 mu g), which is 25.2 m / mu.
the_analysis_tests_the_brakes_and_sweeps_the_friction() {
    exits 0 "$BUILD/examples/analysis"
    holds out 'Braking' 'From: 80.0 km/h'
    awk '/^On/ { n += ($6 * $2 / 25.2 - 1)^2 < 0.25^2 } END { exit n != 4 }' out ||
        fail "expected four slides of about 25.2 m / mu: $(cat out)"
}

check the_analysis_tests_the_brakes_and_sweeps_the_friction
check the_pickup_climbs_onto_the_hosts_ice
check the_hosts_retarder_holds_the_8x8_and_fades
finish
