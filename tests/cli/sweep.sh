#!/bin/sh
# `drivegraph sweep`, on one machine.
# shellcheck disable=SC2016 # the $ in single quotes are awk's
# shellcheck source=harness.sh
. "$SOURCE/tests/cli/harness.sh"
# shellcheck source=sweep_harness.sh
. "$SOURCE/tests/cli/sweep_harness.sh"

# Expects an awk condition to hold in each of a number of rows.
every_row() {
    awk -F, -v rows="$2" "function near(a, b) { return (a - b) ^ 2 <= 1e-20 * (1 + b ^ 2) }
        NR > 1 && !($3) { exit 1 } END { if (NR != rows + 1) exit 1 }" "$1" ||
        fail "expected $2 rows with $3: $(head -n 20 "$1")"
}

column() {
    sed 1d "$1" | cut -d, -f "$2" | tr '\n' ' '
}

same() {
    [ "$1" = "$2" ] || fail "got '$1'; expected '$2'"
}

refuses() {
    message=$1
    shift
    exits 2 drivegraph sweep wheel.yaml -o kept.csv "$@"
    holds err "$message"
}

a_grid_has_every_combination_in_order() {
    write_flywheel
    exits 0 drivegraph sweep wheel.yaml --vary wheel.inertia=1,2,4 --vary motor.torque=-1..3kN*m:3 -o grid.csv
    same "$(head -n 1 grid.csv)" wheel.inertia,motor.torque,wheel.speed,time,error
    same "$(column grid.csv 1)" "1 1 1 2 2 2 4 4 4 "
    same "$(column grid.csv 2)" "-1000 1000 3000 -1000 1000 3000 -1000 1000 3000 "
    every_row grid.csv 9 'near($3, $2 * 2 / $1) && $4 == 2 && $5 == ""'
    [ ! -e grid.csv.partial ] || fail "the journal was left"
    exits 0 drivegraph sweep wheel.yaml --vary wheel.inertia=1,2,4 --vary motor.torque=-1,1,3kNm -j7
    cmp out grid.csv
}

ranges_give_round_numbers() {
    write_flywheel
    exits 0 drivegraph sweep wheel.yaml --vary 'motor.torque=-0.1..0.2:4, 7, 500 N*m..1 kN*m:2'
    same "$(column out 1)" "-0.1 0 0.1 0.2 7 500 1000 "
    exits 0 drivegraph sweep wheel.yaml --vary seed=3..1
    same "$(column out 1)" "3 2 1 "
}

statistics_cover_every_step() {
    write_flywheel
    exits 0 drivegraph sweep wheel.yaml --vary motor.torque=-3,5 --stats min,max,mean,last --log wheel.speed,motor.torque
    holds out "motor.torque,wheel.speed.min,wheel.speed.max,wheel.speed.mean,wheel.speed,motor.torque.min," ,motor.torque.last,
    every_row out 2 'near($2, $1 < 0 ? $1 : 0) && near($3, $1 < 0 ? 0 : $1) && near($4, $1 / 2) && near($5, $1)'
}

a_row_is_the_last_of_a_run() {
    scene=$SOURCE/examples/emergency_stop.yaml
    exits 0 drivegraph sweep "$scene" --vary 'wheel_*.tire_type=coulomb,lugre' --vary vx0=18km/h --vary mu=0.5 -o stops.csv
    exits 0 drivegraph run "$scene" --set 'wheel_*.tire_type=lugre' --set vx0=5 --set mu=0.5 -o -
    same "$(tail -n 1 stops.csv)" "lugre,5,0.5,$(tail -n 1 out | awk -F, '{ print $2 "," $1 }'),"
}

values_may_have_commas_and_name_files() {
    write_flywheel
    printf '0,0,1\n1,1,4\n' >curve.csv
    exits 0 drivegraph sweep wheel.yaml --vary 'guard.curve="curve.csv#1,3",0 7; 1 9' --vary guard.armed=yes --log guard.read
    same "$(sed 1d out)" "$(printf '"curve.csv#1,3",1,2.5,2,\n"0 7; 1 9",1,8,2,')"
}

samples_follow_their_distributions() {
    write_flywheel
    exits 0 drivegraph sweep wheel.yaml --duration 0 --samples 1000 --seed 4 --sample wheel.inertia=1..3 \
        --sample motor.torque=10+-2 --sample seed=1..3 --sample guard.limit=50,60
    every_row out 1000 '$1 >= 1 && $1 <= 3 && $3 ~ /^[123]$/ && $4 ~ /^[56]0$/'
    # Each bound is four standard errors.
    awk -F, 'function off(x, y) { return x > y ? x - y : y - x }
        NR > 1 { u += $1 / 1000; uu += ($1 - 2) ^ 2 / 1000; n += $2 / 1000; nn += ($2 - 10) ^ 2 / 1000
                 un += ($1 - 2) * ($2 - 10) / 1000; threes += $3 == 3; sixties += $4 == 60 }
        END { exit !(off(u, 2) < 0.073 && off(uu, 1 / 3) < 0.038 && off(n, 10) < 0.253 && off(nn, 4) < 0.716 &&
                     off(un, 0) < 0.146 && off(threes, 333) < 60 && off(sixties, 500) < 64) }' out ||
        fail "the moments are off"
    first=$(column out 2 | cut -d ' ' -f 1-3)
    exits 0 drivegraph sweep wheel.yaml --samples 3 --seed 4 --sample motor.torque=10+-2 --vary wheel.inertia=1,2
    same "$(column out 1)" "$first $first "
    every_row out 6 'near($3, $1 * 2 / $2)'
    exits 0 drivegraph sweep wheel.yaml --samples 3 --seed 5 --sample motor.torque=10+-2
    [ "$(column out 1)" != "$first " ] || fail "the seed has no effect"
}

a_failed_run_keeps_its_row_and_loses_no_other() {
    write_flywheel
    exits 1 drivegraph sweep wheel.yaml --vary wheel.inertia=1,-1,0.25,2 --set guard.limit=5.1 -o runs.csv
    holds err "2 of 4 runs failed"
    holds runs.csv "-1,,," "wheel.inertia" '0.25,,1.3,"' 'guard.lua:' 'too fast, ""guard"" says'
    grep ',$' runs.csv | sed '1i header' >good.csv
    every_row good.csv 2 'near($2, 2 / $1)'
}

an_interrupted_sweep_resumes() {
    write_flywheel
    set -- drivegraph sweep wheel.yaml --vary motor.torque=1..4:4 --vary duration=1,2 --set guard.chatty=1 -o runs.csv
    exits 0 "$@"
    mv runs.csv whole.csv
    echo old >runs.csv
    interrupt TERM "$@"
    done_before=$(grep -c '^[0-9]' runs.csv.partial)
    holds err "interrupted after $done_before of 8 runs"
    same "$(cat runs.csv)" old

    echo '-- changed' >>guard.lua
    exits 2 "$@"
    holds err "--restart"
    write_flywheel
    exits 2 "$@" --rate 20
    # One row is spoilt, and another is torn.
    sed -i '3s/,$/9,/' runs.csv.partial
    printf '7,0000' >>runs.csv.partial
    exits 0 "$@"
    holds err "resuming: $((done_before - 1)) of 8 runs are done"
    same "$(grep -c started err)" $((9 - done_before))
    cmp runs.csv whole.csv

    interrupt KILL "$@"
    exits 0 "$@" --restart
    same "$(grep -c started err)" 8
}

meddle() {
    echo 'error("edited")' >guard.lua.new
    exits 1 drivegraph sweep wheel.yaml --vary motor.torque=1,2 -o runs.csv
    holds err "another sweep is writing runs.csv"
    mv guard.lua.new guard.lua
}

a_running_sweep_is_not_disturbed() {
    write_flywheel
    hold meddle drivegraph sweep wheel.yaml --vary motor.torque=1..8:8 --set guard.chatty=1 -o runs.csv
    every_row runs.csv 8 'near($2, $1) && $4 == ""'
}

the_bar_counts_runs() {
    write_flywheel
    exits 0 drivegraph sweep wheel.yaml --vary motor.torque=1 --progress
    holds err "] " " of 1 runs"
}

mistakes_are_refused_before_any_run() {
    write_flywheel
    echo kept >kept.csv
    refuses "needs --vary or --sample"
    refuses "did you mean 'inertia'" --vary wheel.inertai=1,2
    refuses "did you mean 'grade'" --vary grad=1,2
    refuses "output" --vary wheel.speed=1,2
    refuses "no vehicle has the id 'b'" --vary b/wheel.inertia=1,2
    refuses "does not fit" --vary motor.torque=1,2kg
    refuses "value 2 is empty" --vary motor.torque=1,,2
    refuses "not a finite number" --vary motor.torque=1,nan
    refuses "FROM..TO:COUNT" --vary motor.torque=1..2
    refuses "whole number of values" --vary motor.torque=1..2:1
    refuses "includes 1.5" --vary seed=1..2:3
    refuses "after --sample" --vary motor.torque=1+-2
    refuses "is not closed" --vary 'guard.curve="0 1'
    refuses "cannot find the file 'absent.csv'" --vary guard.curve=absent.csv
    refuses "also given by --set" --vary motor.torque=1,2 --set motor.torque=3
    refuses "also given by --vary" --vary motor.torque=1,2 --vary motor.torque=3
    refuses "more than 10000000 runs" --vary motor.torque=1..2:4000 --vary wheel.inertia=1..2:4000
    refuses "needs --samples" --sample motor.torque=1..2
    refuses "lower end" --sample motor.torque=2..1 --samples 2
    refuses "need a --sample" --vary motor.torque=1 --seed 2
    refuses "did you mean 'mean'" --vary motor.torque=1 --stats maen
    refuses "--jobs: got '0'" --vary motor.torque=1 -j 0
    same "$(cat kept.csv*)" kept
    exits 1 drivegraph sweep wheel.yaml --vary motor.torque=1 -o absent/runs.csv
    holds err "cannot write"
    exits 1 drivegraph sweep wheel.yaml --vary motor.torque=1 -o /dev/full
    holds err "cannot write"
}

keys_of_the_scene_can_be_set() {
    printf 'duration: 0\nroad: {grade: 0.3}\nfleet: [{id: a, blueprint: awd_4x4}, {id: b, blueprint: awd_4x4, x0: 9}]\n' >two.yaml
    exits 0 drivegraph sweep two.yaml --vary b/y0=3,4 --set y0=1 --vary grade=0% --log chassis.y,b/chassis.z
    every_row out 2 'near($3, 1) && near($4, $1) && $5 < 1'
    exits 0 drivegraph sweep awd_4x4 --duration 0 --vary vx0=36km/h --vary grade=100% --log chassis.speed
    every_row out 1 '$1 == 10 && near($2, atan2(1, 1)) && near($3, 10)'
}

a_comma_that_could_be_within_a_number_is_refused() {
    for values in 1,500 12,500kg 1,500,2,500 2,000 1,500..2,500:3 1,05 1,5,2,5; do
        exits 2 drivegraph sweep awd_4x4 --duration 0 --vary chassis.mass=$values
        holds err "could be one number or two"
    done
    exits 2 drivegraph sweep awd_4x4 --duration 0 --vary mu=0,85
    holds err "could be one number or two"
    exits 0 drivegraph sweep awd_4x4 --duration 0 --vary mu=0,1
    # Its tyres have some hundreds of kN/m.
    exits 2 drivegraph sweep awd_4x4 --duration 0 --vary 'wheel_*.tire_stiffness=120,500'
    holds err "could be one number or two"
    exits 0 drivegraph sweep awd_4x4 --duration 0 --vary 'wheel_*.tire_stiffness=120,500kN/m'
    every_row out 2 '$1 == 120000 || $1 == 500000'
    for values in '1, 500' 50,100 500,750 1500,2000 1,2; do
        exits 0 drivegraph sweep awd_4x4 --duration 0 --vary "brakes.max_torque=$values"
        [ "$(sed '1d; s/,.*//' out | paste -sd,)" = "$(echo "$values" | tr -d ' ')" ] || fail "$(cat out)"
    done
}

told_once() {
    [ "$(grep -cF "$1" err)" -eq 1 ] || fail "expected '$1' once: $(cat err)"
}

notes_are_told_once() {
    sed 's/^QDZ1 .*/QDZ1 = 0/' "$SOURCE/components/wheels/sedan_205_55r16.tir" >flat.tir
    echo 'output("y") function pre_step(self) self.outputs.y = 2 end' >over.lua
    cat >truck.xml <<'END'
<graph extends="awd_4x4.xml">
  <set field="wheel_*.tire_file" value="flat.tir"/>
  <script name="over" file="over.lua"/>
  <connections name="more"><connect from="over.y" to="brakes.brake_input"/></connections>
</graph>
END
    echo '{road: {terrain: gap.asc}, fleet: [{blueprint: truck.xml, x0: 9, y0: 9}]}' >gap.yaml
    printf 'ncols 3\nnrows 3\nxllcorner 0\nyllcorner 0\ncellsize 9\nnodata_value -9\n0 0 0\n0 -9 0\n0 0 0\n' >gap.asc
    exits 0 drivegraph sweep gap.yaml --duration 0.02 --vary mu=0.5..1:4
    told_once "note: there is no pneumatic trail"
    told_once "gap.asc: note:"
    told_once "brakes.brake_input was out of range"
    exits 0 drivegraph run awd_4x4 --duration 0 --set 'wheel_*.tire_file=flat.tir'
    told_once "flat.tir:"
    exits 0 drivegraph check truck.xml
    told_once "flat.tir:"
}

a_vehicle_that_lacks_the_field_is_passed_over() {
    echo 'fleet: [{blueprint: crate.xml}, {blueprint: barrel.xml}, {blueprint: crate.xml}]' >mixed.yaml
    exits 0 drivegraph sweep mixed.yaml --duration 0.01 --vary tuning.length=1,2 --log 1/shape.length -o -
    holds out 1,1, 2,2,
    exits 2 drivegraph run mixed.yaml --set preset=laden
    holds err "'1' has no presets" ID/preset
    echo '<graph extends="barrel.xml" sealed="true"/>' >sealed.xml
    sed -i s/barrel/sealed/ mixed.yaml
    exits 2 drivegraph sweep mixed.yaml --vary shape.mass=1,2
}

check a_vehicle_that_lacks_the_field_is_passed_over
check a_comma_that_could_be_within_a_number_is_refused
check notes_are_told_once
check a_grid_has_every_combination_in_order
check ranges_give_round_numbers
check statistics_cover_every_step
check a_row_is_the_last_of_a_run
check values_may_have_commas_and_name_files
check samples_follow_their_distributions
check a_failed_run_keeps_its_row_and_loses_no_other
check an_interrupted_sweep_resumes
check a_running_sweep_is_not_disturbed
check the_bar_counts_runs
check mistakes_are_refused_before_any_run
check keys_of_the_scene_can_be_set
finish
