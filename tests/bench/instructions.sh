#!/bin/sh
# `make bench`: instructions a step, as callgrind counts them. Unlike times, they do not depend on
# what else the machine is doing.
set -eu
if ! command -v valgrind >/dev/null; then
    echo "Instructions were not counted: install valgrind."
    exit
fi

# count ARGUMENT...: of one step of tests/bench/lap, or "-" if that fails.
count() {
    valgrind --tool=callgrind --callgrind-out-file=/dev/null --toggle-collect='counted_*' \
        tests/bench/lap "$@" 2>&1 | awk '
        $1 == "steps" { steps = $2 }
        $2 == "Collected" { total = $4 }
        END { if (steps && total) printf "%.0f\n", total / steps; else print "-" }'
}

printf '\ngraph     instructions a step  Bullet\n'
plain=$(count awd_8x8)
printf '%-9s %19s %7s\n' awd_8x8 "$plain" "$(count 8)" awd_4x4 "$(count awd_4x4)" "$(count 4)"

count tracked_apc | awk -v plain="$plain" \
    '{ printf "tracked_apc %17s, %.2f times the 8x8\n", $1, $1 / plain }'
printf '%-9s %19s\n' pid_8x8 "$(count "$DRIVEGRAPH_DATA/tests/bench/pid_8x8.xml")"

printf '\nawd_8x8, with a parameter written in every step: instructions\n'
for parameter in $(tests/bench/tuning --list); do
    count awd_8x8 "$parameter" | awk -v name="$parameter" -v plain="$plain" \
        '{ printf "%-32s %+6.1f %%\n", name, 100 * ($1 / plain - 1) }'
done

# around ARGUMENT...: what `drivegraph run` adds to each of 1,800 steps of the vehicle.
around() {
    for seconds in 0 30; do
        ./libtool execute valgrind --tool=callgrind --callgrind-out-file=/dev/null \
            --toggle-collect=main --toggle-collect=dg_vehicle_step \
            ./drivegraph run bench-scene.yaml --duration "$seconds" "$@" 2>&1 >/dev/null
    done | awk '$2 == "Collected" { more = $4 - more } END { printf "%.0f\n", more / 1800 }'
}

tests/bench/command awd_8x8
printf '\nawd_8x8 in drivegraph run: instructions that each step adds\n'
printf '%-32s %6s\n' 'its timelines alone' "$(around -o /dev/null --every 60)" \
    'with a summary' "$(around)" 'with a row of CSV' "$(around -o /dev/null)"
rm bench-scene.yaml bench-terrain.bin
