#!/bin/sh
# The example in which Bullet is the host, against what momentum and weight allow.
# shellcheck source=../cli/harness.sh
. "$SOURCE/tests/cli/harness.sh"
export DRIVEGRAPH_DATA="$SOURCE"

# Expects an awk condition to hold of the last two numbers, a and b, in the line of a case.
ends_with() {
    exits 0 "$BUILD/examples/bullet_host"
    sed -n "s/^$1://p" out | tr -c '0-9.\n-' ' ' |
        awk "{ a = \$(NF - 1); b = \$NF; held = $2 } END { exit !held }" ||
        fail "expected $2 of the $1: $(cat out)"
}

# The pickup has 1,950 kg. Without a bounce, they share 0.91 of its speed; with one, up to twice that.
a_crate_leaves_at_about_the_trucks_speed() {
    ends_with crate 'b > 0.8 * a && b < a'
}

# Each has half, less what rolling has cost.
equal_trucks_share_their_speed() {
    ends_with trucks 'a + b > 4.75 && a + b < 5 && (a - b)^2 < 0.2^2'
}

a_light_sprung_deck_bears_the_weight() {
    ends_with deck '(b / 19.13 - 1)^2 < 0.01^2 && a < 1.3 * b'
}

check a_crate_leaves_at_about_the_trucks_speed
check equal_trucks_share_their_speed
check a_light_sprung_deck_bears_the_weight
finish
