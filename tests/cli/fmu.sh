#!/bin/sh
# `drivegraph fmu`, and its FMUs under the tests' own importer.
# shellcheck source=harness.sh
. "$SOURCE/tests/cli/harness.sh"

if [ ! -f "$BUILD/lib/apps/fmi/fmu.so" ] || ! command -v unzip >/dev/null; then
    echo "skipped: it needs a build with libzip, and unzip"
    exit 77
fi

# The graph's script is found along the search path, under a name that another file has too.
it_works_without_the_files_that_it_was_made_from() {
    mkdir -p own/parts elsewhere
    cp "$SOURCE/tests/fmi/bench.xml" own/parts/base.xml
    cp "$SOURCE/tests/fmi/probe.lua" elsewhere
    printf '0,1\n1,1\n' >gain.csv
    printf '%s\n' '<graph name="bench" format="1" extends="parts\base.xml"/>' | iconv -t UTF-16 >own/bench.xml
    exits 0 env DRIVEGRAPH_PATH=elsewhere drivegraph fmu own/bench.xml --set bench.gain=gain.csv
    unzip -q bench.fmu -d '50% é'
    rm -r elsewhere own/bench.xml gain.csv
    echo 'error("this is not the script")' >own/parts/probe.lua
    "$BUILD/tests/fmi/calls" "$PWD/50% é"

    head -c 300 '50% é/resources/manifest' >short && mv short '50% é/resources/manifest'
    exits 1 "$BUILD/tests/fmi/calls" "$PWD/50% é"
    holds out "logStatusError"
}

# As editors leave it: with a blank line before its declaration, in Latin-1, or with old line ends.
a_graph_is_read_as_the_command_reads_it() {
    cp "$SOURCE/tests/fmi/bench.xml" base.xml
    { printf '%b\n' '-- caf\0351' && cat "$SOURCE/tests/fmi/probe.lua"; } >probe.lua
    for start in '\n<?xml version="1.0"?>' '' '<?xml version="1.0" encoding="UTF-8"?>\r' \
        '<?xml version="1.0" encoding="ISO-8859-15"?>'; do
        printf '%b<graph name="bench" label="caf\351 &amp; bar" extends="base.xml"/>' "$start" >bench.xml
        exits 0 drivegraph fmu bench.xml
        unzip -qo bench.fmu
        holds resources/manifest 'café & bar'
        "$BUILD/tests/fmi/calls" "$PWD"
    done
}

# Two files have one name, and one of those is named by its whole path.
it_holds_no_path_of_this_machine() {
    mkdir -p private/a private/b
    cp "$SOURCE/tests/fmi/bench.xml" "$SOURCE/tests/fmi/probe.lua" private/a
    printf '0,1\n1,1\n' >private/gain.csv
    echo "<graph name='bench' extends='../a/bench.xml'/>" >private/b/bench.xml
    echo "fleet: [{blueprint: '$PWD/private/b/bench.xml'}]" >private/scene.yaml
    for operand in b/bench.xml scene.yaml; do
        exits 0 drivegraph fmu "$PWD/private/$operand" --set "bench.gain=$PWD/private/gain.csv#1,2" --set mu=1 -o bench.fmu
        unzip -qo bench.fmu
        ! grep -a private resources/manifest modelDescription.xml || fail "it names the folder"
        mv private gone
        "$BUILD/tests/fmi/calls" "$PWD"
        mv gone private
    done
    exits 0 drivegraph fmu awd_4x4
    ! unzip -p awd_4x4.fmu resources/manifest | grep -aF "$SOURCE" || fail "it names the shipped files"
}

it_needs_only_the_c_library_and_exports_only_fmi() {
    readelf -d "$BUILD/lib/apps/fmi/fmu.so" | grep NEEDED >needed
    holds needed libc.so
    ! grep -vE '\[(libc|libm|libpthread|ld-linux.*|lib[a-z]*san)\.so' needed || fail "it needs more"
    nm -D -g --defined-only "$BUILD/lib/apps/fmi/fmu.so" | awk '$3 !~ /^_/ { print $3 }' >exported
    [ "$(grep -c '^fmi2' exported)" -eq 34 ] || fail "co-simulation has 34 functions: $(cat exported)"
    ! grep -v '^fmi2' exported || fail "these could clash with the importer's own"
}

the_description_has_the_interfaces() {
    exits 0 drivegraph fmu "$SOURCE/tests/fmi/bench.xml" --rate 50 --log wheel.speed -o '2 wheels.fmu'
    unzip -q '2 wheels.fmu'
    xmllint --noout modelDescription.xml
    ls binaries/linux*/vehicle_2_wheels.so >/dev/null
    holds documentation/licenses/license.txt Lua LibYAML "Permission is hereby granted"
    holds modelDescription.xml 'modelIdentifier="vehicle_2_wheels"' 'stepSize="0.02"' '“any”' \
        '<Real unit="N*m" min="-10" max="10" start="0"/>' '<Item name="reverse" value="1"/>' \
        '<Unit name="N*m"><BaseUnit kg="1" m="2" s="-2"/></Unit>' '<String start="none"/>'
    sed 's/ valueReference="[0-9]*"//' modelDescription.xml >plain
    holds plain '"bench.demand" causality="input" variability="continuous"' \
        '"bench.inertia" causality="parameter" variability="tunable"' \
        '"bench.initial_speed" causality="parameter" variability="fixed"' \
        '"bench.steps" causality="output" variability="discrete"' '"wheel.speed" causality="output"'
}

the_same_vehicle_gives_the_same_bytes() {
    exits 0 drivegraph fmu awd_4x4
    TZ=XXX-9 drivegraph fmu awd_4x4 -o - | cmp - awd_4x4.fmu
    unzip -p awd_4x4.fmu modelDescription.xml | grep -o 'guid="[^"]*"' >guids
    exits 0 drivegraph fmu awd_4x4 --set mu=0.5
    unzip -p awd_4x4.fmu modelDescription.xml | grep -o 'guid="[^"]*"' >>guids
    [ "$(sort -u guids | wc -l)" -eq 2 ] || fail "another vehicle should have another GUID"
}

a_grid_is_stored_as_it_was_read() {
    # Two by two black pixels.
    echo iVBORw0KGgoAAAANSUhEUgAAAAIAAAACCAAAAABX3VL4AAAAC0lEQVR4nGNgAAEAAAYAAf6MZ8gAAAAASUVORK5CYII= | base64 -d >flat.png
    printf 'ncols 2 nrows 2 xllcenter 0 yllcenter 0 cellsize 9 5 5 -9999 5' >flat.asc
    cp "$SOURCE/graphs/awd_4x4.xml" own.xml
    for terrain in flat.asc 'flat.png, size: [9, 9], height: [5, 6]'; do
        echo "{road: {terrain: $terrain}, fleet: [{blueprint: own.xml}]}" >flat.yaml
        exits 0 drivegraph fmu flat.yaml
        exits 0 drivegraph bake flat.yaml -o flat.bin
        unzip -p flat.fmu "resources/*-${terrain%%,*}" | cmp - flat.bin
        unzip -p flat.fmu 'resources/*-own.xml' | cmp - own.xml
    done
}

# drives_as_it_runs OPERAND OUTPUT [INPUT VALUE]: after a second, the output is the same and not 0.
drives_as_it_runs() {
    exits 0 drivegraph fmu "$1" --log "$2" --rate 50 -o bench.fmu
    unzip -qo bench.fmu
    driven=$("$BUILD/tests/fmi/drive" "$PWD" "$2" ${3:+"$3" "$4"}) || fail "$1: $driven"
    exits 0 drivegraph run "$1" --log "$2" --rate 50 --duration 1 ${3:+--set "$3=$4"} -o -
    tail -n 1 out | awk -F, -v x="$driven" '{ exit !(x != 0 && ($NF - x) ^ 2 < 1e-12 * x ^ 2) }' ||
        fail "$1: the FMU has $driven, and the run $(tail -n 1 out)"
}

machines_drive_as_they_run() {
    going='inputs: {vehicle_control.gear_selection: 1, vehicle_control.throttle: 0.8'
    echo "fleet: [{blueprint: hydrostatic_loader.xml, $going, tool_control.lift: 1}}]" >loader.yaml
    echo "{road: {material: sand}, fleet: [{blueprint: tracked_apc.xml, $going}}]}" >carrier.yaml
    echo "fleet: [{blueprint: power_split_tractor.xml, $going}}]" >tractor.yaml
    for scene in loader carrier tractor; do
        drives_as_it_runs $scene.yaml chassis.vx
    done
    printf 'v %s\n' '-1 -1 -1' '1 -1 -1' '0 1 -1' '0 0 1' >rock.obj
    echo 'f 1 2 3' >>rock.obj
    echo '<graph name="rock"><chassis name="chassis" mass="9" inertia="2 2 2"/>
          <shape name="hull" kind="hull" mesh="rock.obj"/>
          <connections name="all"><connect from="chassis.body" to="hull.mount"/></connections></graph>' >rock.xml
    echo 'fleet: [{blueprint: rock.xml, vx0: 4}]' >rock.yaml
    drives_as_it_runs rock.yaml chassis.x
}

an_unset_input_is_a_real() {
    echo '<graph name="belt"><dynamometer name="engine" speed="60"/>
          <cvt name="cvt" min_ratio="0.5" max_ratio="3" inertia="1"/>
          <connections name="all"><connect from="engine.shaft" to="cvt.input"/></connections>
          <interface name="belt"><input name="ratio" to="cvt.ratio"/></interface></graph>' >belt.xml
    drives_as_it_runs belt.xml cvt.actual_ratio
    holds modelDescription.xml '<Real start="3"/>'
    drives_as_it_runs belt.xml cvt.actual_ratio belt.ratio 1.5
}

what_cannot_be_an_fmu_is_refused() {
    echo kept >kept.fmu
    exits 2 drivegraph fmu "$SOURCE/examples/fleet.yaml" -o kept.fmu
    holds err "an FMU is of one"
    echo '<graph name="bare" format="1"><shaft name="a" inertia="1"/></graph>' >bare.xml
    exits 2 drivegraph fmu bare.xml -o kept.fmu
    holds err "has no interfaces"
    exits 2 drivegraph fmu awd_4x4 --set chassis.mas=1 -o kept.fmu
    holds err "did you mean"
    holds kept.fmu kept
    exits 1 drivegraph fmu bare.xml --log a.speed -o absent/bare.fmu
    holds err "cannot write"
}

check it_works_without_the_files_that_it_was_made_from
check a_graph_is_read_as_the_command_reads_it
check it_holds_no_path_of_this_machine
check it_needs_only_the_c_library_and_exports_only_fmi
check the_description_has_the_interfaces
check the_same_vehicle_gives_the_same_bytes
check a_grid_is_stored_as_it_was_read
check machines_drive_as_they_run
check an_unset_input_is_a_real
check what_cannot_be_an_fmu_is_refused
finish
