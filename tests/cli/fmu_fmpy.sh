#!/bin/sh
# FMUs under FMPy, a real importer. `.ci/export` installs it.
# shellcheck source=harness.sh
. "$SOURCE/tests/cli/harness.sh"

if [ ! -f "$BUILD/lib/apps/fmi/fmu.so" ] || ! command -v fmpy >/dev/null; then
    echo "skipped: it needs a build with libzip, and FMPy's command fmpy on the PATH"
    exit 77
fi
if readelf -d "$BUILD/lib/apps/fmi/fmu.so" | grep -q 'lib[at]san'; then
    echo "skipped: Python cannot load a binary that was built with sanitizers"
    exit 77
fi
python=$(dirname "$(command -v fmpy)")/python

it_is_valid() {
    exits 0 drivegraph fmu "$1" -o vehicle.fmu
    exits 0 fmpy validate vehicle.fmu
    holds out "No problems found"
}

# `run` also logs the interfaces that drive the vehicle, and FMPy is given those.
it_equals_a_run() {
    scene=$1 controls=$2 outputs='chassis.pose,chassis.speed,**.load,engine.rpm'
    shift 2
    exits 0 drivegraph fmu "$scene" --log "$outputs" "$@" -o vehicle.fmu
    exits 0 drivegraph run "$scene" --log "$outputs,$controls" "$@" -o run.csv
    "$python" "$SOURCE/tests/fmi/compare.py" vehicle.fmu run.csv
}

the_example_finds_the_last_moment_to_brake() {
    exits 0 drivegraph fmu awd_4x4.xml --set vx0=20 --log chassis.x -o pickup.fmu
    exits 0 "$python" "$SOURCE/examples/fmu_rewind.py" pickup.fmu
    grep -qE 'stops at 99\.[5-9][0-9] m' out || fail "it should stop within a step of the line: $(cat out)"
}

check it_is_valid "$SOURCE/tests/fmi/bench.xml"
for graph in awd_8x8 hybrid_4x4 hydrostatic_loader loader power_split_tractor semi_6x4 towing_4x4; do
    check it_is_valid $graph
done
check it_equals_a_run awd_8x8.xml 'vehicle_control.*' --set vehicle_control.throttle=1 --set vehicle_control.gear_selection=5
check it_equals_a_run "$SOURCE/examples/demo.yaml" 'vehicle_control.*'
check it_equals_a_run "$SOURCE/examples/obstacle_course.yaml" 'vehicle_control.*' --duration 10
check it_equals_a_run "$SOURCE/examples/trench.yaml" 'vehicle_control.*' --duration 8
check it_equals_a_run "$SOURCE/examples/loading.yaml" 'vehicle_control.*,tool_control.*' --duration 10
check the_example_finds_the_last_moment_to_brake
finish
