#!/bin/sh
# What users of release 1.0 wrote and stored still works. What they wrote never changes.
# shellcheck source=../cli/harness.sh
. "$SOURCE/tests/cli/harness.sh"
# shellcheck source=lists.sh
. "$SOURCE/tests/compatibility/lists.sh"
kept="$SOURCE/tests/compatibility/1.0"

# The cart of scene.yaml ends at 4 s. Its push is 1000 N for a second, 2000 N for two, then 1000 N,
# against the slope. Its wheels add 80 kg, and their spin 25 kg more.
ends_as_the_closed_form_does() {
    tail -n 1 out | awk -F, -v mass="$1" '{
        speed = 1 + (6000 - 4 * (mass + 80) * 10 * 0.02) / (mass + 105)
        exit !($1 == 4 && ($2 / speed - 1) ^ 2 < 0.005 ^ 2 && ($3 - 1.75) ^ 2 < 1e-18)
    }' || fail "the cart of $1 kg ended with $(tail -n 1 out)"
}

a_graph_a_scene_and_a_tuning_run() {
    exits 0 drivegraph run "$kept/scene.yaml" -o -
    ends_as_the_closed_form_does 1200
}

# Only the snapshot knows of the heavier chassis, the first event's curve, and the script's sum.
a_snapshot_resumes() {
    exits 0 drivegraph run "$kept/scene.yaml" --load-state "$kept/scene.state" -o -
    sed -n 2p out | grep -q '^2,' || fail "it should resume at 2 s: $(head -n 2 out)"
    ends_as_the_closed_form_does 2200
}

# Each was saved at 1 s and about 5 m/s, and is to keep that speed.
snapshots_of_the_shipped_vehicles_resume() {
    gzip -dc "$kept/shipped.state.gz" >shipped.state
    exits 0 drivegraph run "$kept/shipped.yaml" --load-state shipped.state --every 1 -o -
    awk -F, 'NR > 1 { for (i = 2; i <= NF; i++) near += ($i / $1 - 5) ^ 2 < 0.3 ^ 2 }
        END { exit near != 2 * 11 }' out || fail "they should cover 5 m a second: $(cat out)"
}

# It was saved in a turn, with every wheel bouncing. Travel and roll follow 1.0's to 1e-5, and side
# forces to 1 N. A speed of travel that was lost, or given to another wheel, would show at once.
wheels_on_axles_resume_whole() {
    gzip -dc "$kept/axles.state.gz" >axles.state
    exits 0 drivegraph run "$kept/axles.yaml" --load-state axles.state -o -
    paste -d, out "$kept/axles.csv" | awk -F, '
        NR == 1 { split($0, name) }
        NR > 1 { for (i = 1; i <= 22; i++) near += ($i - $(i + 22)) ^ 2 < (name[i] ~ /fy/ ? 1 : 1e-10) }
        END { exit near != 6 * 22 }' || fail "it should go on as in axles.csv: $(cat out)"
}

# With every script edited, and with their derived variables renamed, they go on just the same.
snapshots_outlive_edits_to_the_shipped_scripts() {
    gzip -dc "$kept/shipped.state.gz" >shipped.state
    set -- drivegraph run "$kept/shipped.yaml" --load-state shipped.state -o -
    exits 0 "$@"
    mv out unedited
    mkdir data
    cp -R "$SOURCE/graphs" "$SOURCE/components" "$SOURCE/scripts" data
    sed -i '1i -- Edited.' data/scripts/*.lua
    sed -i 's/\<reach\>/span/g' data/scripts/ackermann.lua
    exits 0 env DRIVEGRAPH_DATA="$PWD/data" "$@"
    holds err 'restored by variable' 'steering.span'
    cmp out unedited
}

a_host_builds_and_drives() {
    # shellcheck disable=SC2086 # the flags are meant to be split
    $CC -std=c11 -Wall -Werror $EXTRA_CFLAGS -I"$SOURCE/lib/include" "$kept/host.c" "$kept/api.c" \
        -L"$BUILD/.libs" -ldrivegraph -lm -o host
    exits 0 env LD_LIBRARY_PATH="$BUILD/.libs" ./host "$kept/cart.xml"
}

still_has() {
    "list_$1" | LC_ALL=C sort >present
    LC_ALL=C comm -23 "$kept/$1.txt" present >lost
    [ ! -s lost ] || fail "these $1 of 1.0 are gone, or have changed: $(cat lost)"
}

check a_graph_a_scene_and_a_tuning_run
check a_snapshot_resumes
check snapshots_of_the_shipped_vehicles_resume
check wheels_on_axles_resume_whole
check snapshots_outlive_edits_to_the_shipped_scripts
check a_host_builds_and_drives
for list in fields options files; do
    check still_has $list
done
finish
