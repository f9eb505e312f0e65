#!/bin/sh
# Warnings, sealed graphs and presets, from the command.
# shellcheck source=harness.sh
. "$SOURCE/tests/cli/harness.sh"

seal_the_8x8() {
    echo '<graph name="sealed" extends="awd_8x8.xml" sealed="true"/>' >sealed.xml
}

# Prints the last value of a path in a run.
last() {
    path=$1
    shift
    drivegraph run "$@" --log "$path" -o - | tail -n 1 | cut -d , -f 2
}

shipped_files_have_no_warnings() {
    for file in "$SOURCE"/graphs/*.xml "$SOURCE"/examples/*.xml \
        $(grep -rl --include='*.yaml' '^fleet:' "$SOURCE/examples"); do
        exits 0 drivegraph check "$file" --strict
    done
}

a_warning_is_an_error_only_if_strict() {
    echo 'function pre_step() return gian end' >s.lua
    echo '<graph><script name="s" file="s.lua"/></graph>' >g.xml
    exits 0 drivegraph check g.xml
    holds err "s.lua:1: warning: the global 'gian'"
    holds out 'a valid graph'
    exits 2 drivegraph check g.xml --strict
    holds err "s.lua:1: the global 'gian'"
    exits 0 drivegraph run g.xml
    [ ! -s err ]
}

each_command_respects_a_seal() {
    seal_the_8x8
    for command in run check reconfigure curves 'manoeuvre braking' 'sweep --vary mu=0.5,1'; do
        # shellcheck disable=SC2086 # it is several words
        exits 2 drivegraph $command sealed.xml --set engine.torque_scale=2
        holds err 'engine.torque_scale is sealed, at sealed.xml:1; use engine_tuning.torque_scale'
    done
    exits 2 drivegraph sweep sealed.xml --vary chassis.mass=9t,10t
    holds err 'no interface offers it'
}

the_driver_and_the_manoeuvres_drive_a_sealed_vehicle() {
    seal_the_8x8
    for graph in awd_8x8 sealed; do
        echo "{rate: 60, duration: 3, fleet: [{blueprint: $graph, driver: {speed: 5}}]}" >s.yaml
        drivegraph run s.yaml -o $graph.csv
        drivegraph manoeuvre braking $graph --rate 60 --set preset=laden | tail -n +2 >$graph.txt
    done
    cmp awd_8x8.csv sealed.csv
    cmp awd_8x8.txt sealed.txt
}

a_preset_acts_before_a_tuning() {
    echo 'chassis.mass: 20000' >t.yaml
    echo '{duration: 0, fleet: [{blueprint: awd_8x8, preset: sport, tuning: t.yaml}]}' >s.yaml
    [ "$(last engine.torque_scale s.yaml)" = 1.2 ]
    [ "$(last engine.torque_scale s.yaml --set preset=laden)" = 1 ]
    [ "$(last chassis.mass s.yaml --set preset=laden)" = 20000 ]
    echo '{preset: laden, chassis.mass: 20000}' >both.yaml
    exits 0 drivegraph manoeuvre braking awd_8x8 --rate 60 --tuning t.yaml --set preset=laden
    drivegraph manoeuvre braking awd_8x8 --rate 60 --tuning both.yaml | cmp - out
}

a_sweep_varies_presets() {
    exits 0 drivegraph sweep awd_8x8 --duration 0 --vary preset=none,laden --log chassis.mass
    holds out none,9850 laden,11850
    exits 2 drivegraph sweep awd_8x8 --vary preset=laden,snad
    holds err "did you mean 'sand'"
}

a_resumed_run_keeps_its_preset_or_takes_another() {
    seal_the_8x8
    exits 0 drivegraph run sealed.xml --duration 0.1 --set preset=laden --save-state state
    set -- sealed.xml --duration 0.2 --load-state state
    [ "$(last chassis.mass "$@")" = 11850 ]
    [ "$(last chassis.mass "$@" --set preset=sport)" = 9850 ]
    [ "$(last engine.torque_scale "$@" --set preset=sport)" = 1.2 ]
}

describe_lists_presets_and_seals() {
    seal_the_8x8
    exits 0 drivegraph describe sealed.xml --all
    holds out 'It is sealed' 'Tyres let down' 'chassis.mass = 11850 kg'
    exits 0 drivegraph describe sealed.xml --json
    holds out '"name": "laden"' '"chassis.mass": 11850' '"sealed": true'
}

check shipped_files_have_no_warnings
check a_warning_is_an_error_only_if_strict
check each_command_respects_a_seal
check the_driver_and_the_manoeuvres_drive_a_sealed_vehicle
check a_preset_acts_before_a_tuning
check a_sweep_varies_presets
check a_resumed_run_keeps_its_preset_or_takes_another
check describe_lists_presets_and_seals
finish
