#!/bin/sh
# Each limit of doc/reference/limits.md is refused by name, within 1 GB of address space.
# shellcheck source=harness.sh
. "$SOURCE/tests/cli/harness.sh"

# shellcheck disable=SC3045 # dash and bash have it
capped() (ulimit -v 976562 && exec "$@")
if ! capped drivegraph --version >/dev/null 2>&1; then
    echo "This build cannot start under a cap, as is so with AddressSanitizer."
    exit 77
fi

refused() {
    file=$1
    shift
    exits 2 capped drivegraph check "$file"
    holds err "$@"
}

# repeat COUNT FORMAT prints the format COUNT times. Each %d is the count so far, and ~ a new line.
repeat() {
    awk -v count="$1" -v text="$2" 'BEGIN {
        gsub(/~/, "\n", text)
        for (i = 0; i < count; i++) printf text, i, i, i, i
    }'
}

graph() {
    { echo '<graph>' && cat && echo '</graph>'; } >"$1"
}

a_file_too_large() {
    truncate -s 65M big.xml big.yaml
    truncate -s 2M big.tir
    truncate -s 769M big.bin
    refused big.xml 'larger than 64 MiB'
    refused big.yaml 'larger than 64 MiB'
    echo '{road: {terrain: big.bin}, fleet: [{blueprint: awd_4x4}]}' >s.yaml
    refused s.yaml 's.yaml:1:' 'larger than 768 MiB'
    exits 2 capped drivegraph tire big.tir
    holds err 'larger than 1 MiB'
    refused /dev/zero 'not a regular file'
}

too_much_xml() {
    repeat 1000000 '<a/>' | graph many.xml
    refused many.xml 'many.xml:2:' 'more than a million elements and attributes'
    { printf '<shaft ' && repeat 1000000 'a%d="" ' && echo '/>'; } | graph wide.xml
    refused wide.xml 'wide.xml:2:' 'more than 2000 attributes'
    echo "<shaft name='$(repeat 101 a)' inertia='1'/>" | graph name.xml
    refused name.xml 'longer than 100 characters'
}

nested_too_deep() {
    repeat 100000 '<folder name="f">' | graph folders.xml
    refused folders.xml 'nested more than 64 deep'
    repeat 100000 '[' >lists.yaml
    refused lists.yaml 'nested more than 32 deep'
    for i in $(seq 40); do
        echo "<graph extends='g$((i + 1)).xml'/>" >"g$i.xml"
        echo "<shaft file='p$((i + 1)).xml'/>" >"p$i.xml"
    done
    refused g1.xml 'g32.xml:1:' 'graphs are nested more than 32 deep'
    echo '<shaft name="s" file="p1.xml"/>' | graph parts.xml
    refused parts.xml 'p32.xml:1:' 'part files are nested more than 32 deep'
}

ten_assemblies_of_ten_twelve_deep() {
    for i in $(seq 12); do
        repeat 10 "<assembly name='a%d' file='g$((i + 1)).xml'/>~" | graph "g$i.xml"
    done
    echo '<wheel name="w" file="truck_wheel.xml"/>' | graph g13.xml
    refused g1.xml 'more than 10000 components, assemblies and interfaces'
    [ "$(wc -l <err)" -eq 1 ]
    repeat 5000 '<folder name="f%d"/>' | graph g13.xml
    refused g1.xml 'more than 200000 elements'
}

too_many_shafts() {
    repeat 4097 '<shaft name="s%d" inertia="1"/>~' | graph shafts.xml
    refused shafts.xml '4096 shafts and 1024 degrees of freedom'
    repeat 1025 '<shaft name="s%d" inertia="1"/>~' | graph shafts.xml
    refused shafts.xml '4096 shafts and 1024 degrees of freedom'
}

too_much_terrain() {
    printf 'ncols 100000\nnrows 100000\nxllcorner 0\nyllcorner 0\ncellsize 1\n0\n' >g.asc
    printf '\240\206\1\0\240\206\1\0%032d' 0 >g.bin
    for grid in g.asc g.bin; do
        exits 2 capped drivegraph ground $grid
        holds err '100000 x 100000 samples; expected at most 67125249'
    done
    printf 'ncols 8000\nnrows 8000\nxllcorner 0\nyllcorner 0\ncellsize 1\n0\n' >short.asc
    exits 2 capped drivegraph ground short.asc
    { printf 'v 0 0 0\nf' && yes ' 1' | head -n 16777219 | tr -d '\n'; } >g.obj
    exits 2 capped drivegraph ground g.obj
    holds err 'g.obj:2:' 'too many triangles'
}

aliases_that_multiply() {
    echo 'a0: &a0 [1, 1, 1, 1, 1, 1, 1, 1, 1, 1]' >laughs.yaml
    for i in $(seq 12); do
        echo "a$i: &a$i [$(repeat 10 "*a$((i - 1)), ")]" >>laughs.yaml
    done
    refused laughs.yaml 'laughs.yaml:7:' 'more than 2000000 values'
    { echo 'fleet: [&v {blueprint: awd_8x8},' && repeat 10000 ' *v,~' && echo ']'; } >fleet.yaml
    refused fleet.yaml 'fleet.yaml:10001:' 'more than 10000 vehicles'
}

a_table_too_large() {
    echo '<engine name="e" file="diesel_133kw.xml" torque_table="t.csv"/>' | graph g.xml
    yes 1,1 | head -n 4000001 >t.csv
    refused g.xml 't.csv:4000001:' 'more than 4000000 rows'
    repeat 100001 '1,' >t.csv
    refused g.xml 't.csv:1:' 'more than 100000 columns'
}

an_hour_at_a_kilohertz_is_within_them() {
    repeat 3600000 '%d,1~' | sed '1i time [ms],throttle' >log.csv
    echo 'fleet: [{blueprint: awd_8x8, inputs: {vehicle_control.throttle: log.csv}}]' >s.yaml
    exits 0 capped drivegraph check s.yaml
}

limits_that_multiply() {
    repeat 4000 '<brake name="b%d"/>~' >brakes
    { cat brakes && echo '<connections name="c">
        <connect from="*.engagement" to="*.engagement" combine="sum"/></connections>'; } | graph wires.xml
    refused wires.xml 'wires.xml:4003:' 'more than 512 MiB'
    { cat brakes && repeat 20000 '<set field="*b1.engagement" value="0"/>~'; } | graph sets.xml
    refused sets.xml 'more than 50 million comparisons'
}

check a_file_too_large
check too_much_xml
check nested_too_deep
check ten_assemblies_of_ten_twelve_deep
check too_many_shafts
check too_much_terrain
check aliases_that_multiply
check a_table_too_large
check an_hour_at_a_kilohertz_is_within_them
check limits_that_multiply
finish
