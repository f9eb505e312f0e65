#!/bin/sh
# The command, as its users see it.
# shellcheck source=harness.sh
. "$SOURCE/tests/cli/harness.sh"

write_bench() {
    cat >bench.xml <<EOF
<graph name="bench" format="1">
  <shaft name="s" inertia="3"/><torque_source name="t" torque="1"/>
  <connections name="c"><connect from="t.shaft" to="s.shaft"/></connections>
  ${1:-}
</graph>
EOF
}

the_demo_launches_shifts_turns_and_stops() {
    exits 0 drivegraph run "$SOURCE/examples/demo.yaml"
    grep -oE 'moves off|shifts up|turns left|stops' out | uniq | tr '\n' ';' >story
    holds story 'moves off;shifts up;turns left;stops;'
    [ ! -s err ] || fail "it warned: $(cat err)"
}

every_example_scene_runs() {
    for scene in "$SOURCE"/examples/*.yaml; do
        if grep -q '^fleet:' "$scene"; then exits 0 drivegraph run "$scene" -o log.csv; fi
    done
}

csv_has_a_row_at_time_0_and_exact_numbers() {
    write_bench
    exits 0 drivegraph run bench.xml --rate=32 --duration 0.0625 --log s.speed --log t.torque,s.initial_speed -o -
    printf 'time,s.speed,t.torque,s.initial_speed\n0,0,1,\n0.03125,0.010416666666666666,1,\n0.0625,0.020833333333333332,1,\n' |
        diff - out
}

set_takes_units_and_every_thins_the_log() {
    write_bench
    exits 0 drivegraph run bench.xml --set 't.torque=0.003 kN*m' --rate 64 --every '0.1 min' --duration 12 --log s.speed -o log.csv
    printf 'time,s.speed\n0,0\n6,6\n12,12\n' | diff - log.csv
}

bad_input_leaves_an_existing_file_alone() {
    write_bench '<shaft name="u" inertai="1"/>'
    echo precious >kept
    exits 2 drivegraph run bench.xml -o kept
    holds err "bench.xml:4: " "did you mean 'inertia'?"
    exits 2 drivegraph diagram bench.xml -o kept
    exits 2 drivegraph run awd_4x4.xml --log chassis.sped -o kept
    exits 2 drivegraph run awd_4x4.xml --set vehicle_control.throttle=2 -o kept
    echo precious | diff - kept
    [ "$(echo kept*)" = kept ] || fail "a temporary file was left"
}

a_failed_run_exits_1_and_keeps_its_log() {
    write_bench '<script name="x" file="x.lua"/>'
    printf 'function pre_step(self)\n  assert(self.time < 1.5, "too late")\nend\n' >x.lua
    exits 0 drivegraph check bench.xml
    exits 1 drivegraph run bench.xml --rate 1 -o log.csv
    holds err "x.lua:2: too late" "failed at 2 s"
    [ "$(wc -l <log.csv)" -eq 4 ] || fail "expected a header and three rows: $(cat log.csv)"
}

output_that_cannot_be_written_is_an_error() {
    exits 1 drivegraph run awd_4x4.xml -o absent/log.csv
    holds err "cannot write absent/log.csv"
    exits 1 drivegraph run awd_4x4.xml -o /dev/full
    holds err "No space left"
}

wrong_usage_exits_2_with_a_hint() {
    exits 2 drivegraph
    exits 2 drivegraph rnu x
    holds err "did you mean 'run'?"
    exits 2 drivegraph run awd_4x4.xml --durtion 1
    holds err "did you mean '--duration'?"
    exits 2 drivegraph run awd_4x4.xml --rate
    exits 2 drivegraph run awd_4x4.xml --rate fast
    exits 2 drivegraph run awd_4x4.xml --set throttle
    exits 2 drivegraph check
    exits 2 drivegraph describe weel
    holds err "did you mean 'wheel'?"
    for command in run check describe curves diagram new schema; do
        exits 0 drivegraph "$command" --help
        holds out "Usage: drivegraph $command" "Examples:"
    done
}

files_are_found_beside_then_on_the_path_then_shipped() {
    mkdir own library
    echo '<graph><engine name="e" file="diesel_133kw.xml"/></graph>' >own/g.xml
    for place in shipped:750 library:600 own:500; do
        rpm=${place#*:}
        [ "$rpm" = 750 ] ||
            echo "<engine torque_table='0 1' inertia='1' idle_rpm='$rpm'/>" >"${place%:*}/diesel_133kw.xml"
        exits 0 env DRIVEGRAPH_PATH=absent:library drivegraph run own/g.xml --duration 0 --log e.idle_rpm -o -
        holds out "0,$rpm"
    done
}

a_saturated_input_is_warned_of() {
    write_bench '<script name="b" file="brake_bias.lua"/><script name="a" file="ackermann.lua" steering_input="-1"/>
        <connections name="w"><connect from="a.steering_input" to="b.brake_input"/></connections>'
    exits 0 drivegraph run bench.xml --duration 1
    holds err "warning" "b.brake_input"
}

the_8x8_has_the_tutorial_s_parts_and_interfaces() {
    exits 0 drivegraph describe awd_8x8.xml --json
    for expected in differential:7 wheel:8 interface:8 engine:1 torque_converter:1 transmission:1; do
        count=$(grep -c "^      \"type\": \"${expected%:*}\"" out)
        [ "$count" -eq "${expected#*:}" ] || fail "$count of $expected"
    done
    [ "$(grep '"container"' out | sort -u | wc -l)" -eq 5 ] || fail "expected five containers"
}

describe_shows_values_targets_and_mixtures() {
    write_bench '<shaft name="u" inertia="4"/><interface name="io"><parameter name="j" to="*.inertia"/></interface>'
    exits 0 drivegraph describe bench.xml --json
    holds out '"mixed": true' '"u.inertia"' '"value": 3.0' '"unit": "kg*m^2"' '"container": "c"'
    exits 0 drivegraph describe bench.xml
    holds out "3 kg*m^2 (mixed)"
    exits 0 drivegraph describe differential
    holds out lock_torque "above 0 and below 1"
}

an_assembly_can_be_checked_and_described_but_not_run() {
    exits 0 drivegraph check driven_axle.xml
    exits 0 drivegraph describe driven_axle.xml
    holds out final_drive
    exits 2 drivegraph run driven_axle.xml
    holds err "driven_axle.xml:" "this graph is an assembly"
}

# At stall the pull is 795 N*m * 2.1 * 4.2 * 0.92 * 6.5 / 0.49 m, and twice that at twice the ratio.
curves_show_the_engine_the_converter_and_each_gear() {
    exits 0 drivegraph curves awd_8x8.xml
    tr -s ' ' <out >tables
    holds tables " 2800 699.0 205.0 158.0" " 0.00 795.0 2.10 0.00" " 0 85.57 " "gear 5"
    exits 0 drivegraph curves awd_8x8.xml --set differentials_tuning.gear_ratio=13
    holds out " 171.1"
    exits 0 drivegraph curves skid_8x8.xml
    holds out "hub_rr.motor is the same as hub_fl.motor" " 92.64"
    write_bench
    exits 1 drivegraph curves bench.xml
}

diagram_draws_shafts_signals_and_assemblies() {
    exits 0 drivegraph diagram awd_6x6.xml
    holds out '"diff_center" -> "front.differential"' 'subgraph "cluster_rear"' 'brakes.braking_torque_f to front.wheel_l'
    echo '<graph name="a &quot;b&quot;"/>' >quoted.xml
    exits 0 drivegraph diagram quoted.xml
    holds out 'digraph "a \"b\""'
}

new_makes_a_vehicle_that_drives_and_can_be_edited() {
    for graph in awd_4x4 awd_6x6 awd_8x8 hybrid_4x4; do
        exits 0 drivegraph new "my_$graph" --from "$graph"
        exits 0 env DRIVEGRAPH_DATA=absent drivegraph run "my_$graph/drive.yaml"
        holds out "my_$graph covered" "shifts up" "turns left" "stops"
    done
    exits 0 drivegraph new skid --from skid_8x8
    echo 'require("control.pid")' >>skid/skid_steering.lua
    exits 0 env DRIVEGRAPH_DATA=absent drivegraph check skid/skid.xml
    exits 0 drivegraph schema --lua
    cmp out skid/drivegraph.d.lua
    holds skid/.luarc.json 'Lua 5.4'
    exits 0 drivegraph new stick --from manual_4x4
    exits 0 drivegraph run stick/drive.yaml
    holds out "turns left" "stops"
    echo '<!-- mine -->' >>my_awd_4x4/my_awd_4x4.xml
    exits 2 drivegraph new my_awd_4x4
    holds my_awd_4x4/my_awd_4x4.xml '<!-- mine -->'
    exits 2 drivegraph new other --from awd_5x5
    [ ! -e other ] || fail "a folder was left"
}

the_schema_accepts_the_shipped_files_and_refuses_a_typo() {
    exits 0 drivegraph new mine
    exits 0 xmllint --noout --schema mine/drivegraph.xsd mine/mine.xml "$SOURCE"/graphs/*.xml "$SOURCE"/examples/*.xml "$SOURCE"/components/*/*.xml
    write_bench '<shaft name="u" inertai="1"/>'
    exits 0 drivegraph schema -o schema.xsd
    exits 3 xmllint --noout --schema schema.xsd bench.xml
    holds err inertai
}

order_in_a_file_does_not_matter() {
    # Reverses every run of one-line elements.
    awk '/^ *<[a-z_]+ .*\/>$/ { run = $0 "\n" run; next } { printf "%s", run; run = ""; print }' \
        "$SOURCE/graphs/awd_8x8.xml" >awd_8x8.xml
    cp "$SOURCE/examples/demo.yaml" .
    exits 0 drivegraph run demo.yaml --duration 12 -o reversed.csv
    exits 0 drivegraph run "$SOURCE/examples/demo.yaml" --duration 12 -o shipped.csv
    cmp reversed.csv shipped.csv
}

ground_prints_a_row_for_each_point_and_needs_no_fleet() {
    printf 'v 0 0 0\nv 9 0 0\nv 0 9 0\nv 0 0 4\nv 9 0 4\nv 0 9 4\nf 1 2 3\nf 4 5 6\n' >decks.obj
    echo '{mu: 0.5, road: {terrain: decks.obj}}' >scene.yaml
    exits 0 drivegraph ground scene.yaml --at 1,2 --at '100 cm,2,3' --at -1,0
    printf 'x,y,z,nx,ny,nz,mu\n1,2,4,0,0,1,0.5\n1,2,0,0,0,1,0.5\n-1,0,,,,,\n' | diff - out
    exits 2 drivegraph ground scene.yaml --at 1,2 --at 1
    holds err "--at: got '1'"
    [ ! -s out ] || fail "it printed half an answer"
}

bake_writes_a_heightmap_that_reads_back() {
    echo 'road: {surface: x * y / 4}' >scene.yaml
    exits 0 drivegraph bake scene.yaml --x -2,6 --y 0,3 --cell 0.5 -o baked.bin
    [ "$(wc -c <baked.bin)" -eq $((40 + 8 * 17 * 7)) ] || fail "it has the wrong size"
    exits 0 drivegraph ground baked.bin --at 5.25,1.25
    holds out '5.25,1.25,1.640625,'
    exits 0 drivegraph bake baked.bin -o again.bin
    cmp baked.bin again.bin
    exits 2 drivegraph bake scene.yaml --cell '1 mm' -o baked.bin
    exits 2 drivegraph bake scene.yaml --x 3,1 -o baked.bin
    cmp baked.bin again.bin
    head -c 500 again.bin >baked.bin
    exits 2 drivegraph ground baked.bin
    holds err 'baked.bin: '
}

a_run_passes_on_the_ground_s_notes() {
    printf 'ncols 2\nnrows 2\nxllcorner 900\nyllcorner 900\ncellsize 9\nNODATA_value -1\n5 -1\n5 5\n' >holed.asc
    printf 'terrain: holed.asc\nfleet: [{blueprint: awd_4x4}]\n' >scene.yaml
    exits 0 drivegraph run scene.yaml --duration 0.1
    holds err 'holed.asc: note: filled 1 of 4' "scene.yaml:2: note: (0, 0) is off holed.asc"
}

vdsim_s_parts_pick_the_tyre() {
    for pair in lugre_on:2 kinematic_fallback:1; do
        echo "{cmd_timeout: 0.1, fleet: [{id: 0, blueprint: vehicle.sedan_comfort, level: L5,
               parts: {tire: tire.${pair%:*}}}]}" >scene.yaml
        exits 0 drivegraph run scene.yaml --duration 0 --log wheel_rl.tire_type -o -
        holds out "0,${pair#*:}"
    done
    echo 'fleet: [{blueprint: sedan_comfort, parts: {brake: brake.race}}]' >scene.yaml
    exits 2 drivegraph check scene.yaml
    holds err "parts has no key 'brake'"
}

the_8x8_finishes_the_obstacle_course() {
    exits 0 drivegraph run "$SOURCE/examples/obstacle_course.yaml" --log chassis.x -o -
    tail -n 1 out | grep -q ',88\.'
}

tire_prints_forces_beside_its_points() {
    printf 'note,gamma,alpha,kappa,Fz\nair,0,0.1,0.1,0\n' >points.csv
    exits 0 drivegraph tire sedan_205_55r16.tir --points points.csv
    printf 'Fz,kappa,alpha,gamma,Fx,Fy,Mz\n0,0.1,0.1,0,0,0,0\n' | diff - out
    head -n 40 "$SOURCE/components/wheels/sedan_205_55r16.tir" >cut.tir
    exits 2 drivegraph tire cut.tir
    holds err 'cut.tir:'
}

check the_demo_launches_shifts_turns_and_stops
check every_example_scene_runs
check csv_has_a_row_at_time_0_and_exact_numbers
check set_takes_units_and_every_thins_the_log
check bad_input_leaves_an_existing_file_alone
check a_failed_run_exits_1_and_keeps_its_log
check output_that_cannot_be_written_is_an_error
check wrong_usage_exits_2_with_a_hint
check files_are_found_beside_then_on_the_path_then_shipped
check a_saturated_input_is_warned_of
check the_8x8_has_the_tutorial_s_parts_and_interfaces
check describe_shows_values_targets_and_mixtures
check an_assembly_can_be_checked_and_described_but_not_run
check curves_show_the_engine_the_converter_and_each_gear
check diagram_draws_shafts_signals_and_assemblies
check new_makes_a_vehicle_that_drives_and_can_be_edited
check the_schema_accepts_the_shipped_files_and_refuses_a_typo
check order_in_a_file_does_not_matter
check ground_prints_a_row_for_each_point_and_needs_no_fleet
check bake_writes_a_heightmap_that_reads_back
check a_run_passes_on_the_ground_s_notes
check vdsim_s_parts_pick_the_tyre
check the_8x8_finishes_the_obstacle_course
check tire_prints_forces_beside_its_points
finish
