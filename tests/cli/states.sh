#!/bin/sh
# `drivegraph run` with --save-state and --load-state.
# shellcheck source=harness.sh
. "$SOURCE/tests/cli/harness.sh"

demo="$SOURCE/examples/demo.yaml"

a_run_in_three_parts_gives_the_log_and_the_state_of_one() {
    set -- "$demo" --log 'chassis.x,engine.rpm,wheel_*.fy' --every 0.25
    exits 0 drivegraph run "$@" --duration 12 -o whole.csv --save-state whole.state
    exits 0 drivegraph run "$@" --duration 4 -o 1.csv --save-state s
    exits 0 drivegraph run "$@" --duration 7.115 -o 2.csv --load-state s --save-state s
    exits 0 drivegraph run "$@" --duration 12 -o 3.csv --load-state s --save-state s
    { cat 1.csv && tail -n +3 2.csv && tail -n +2 3.csv; } | diff - whole.csv
    cmp s whole.state
}

a_summary_begins_where_the_run_resumes() {
    exits 0 drivegraph run awd_4x4 --duration 2 --save-state s \
        --set vehicle_control.throttle=1 --set vehicle_control.gear_selection=6
    exits 0 drivegraph run awd_4x4 --duration 6 --load-state s
    holds out 'resumes' 'shifts up'
    ! grep -q 'starts\|moves off\|engages' out || fail "$(cat out)"
    exits 0 drivegraph run awd_4x4 --duration 2 --load-state s
    holds err 'where the scene ends'
}

# On the Moon the wheels carry 1.62 / 9.81 of their load.
a_key_acts_on_a_resumed_run_or_is_refused() {
    exits 0 drivegraph run awd_4x4 --duration 1 --save-state s
    exits 0 drivegraph run awd_4x4 --load-state s --set gravity=1.62 --log 'wheel_*.load' -o -
    awk -F, 'NR == 2 { first = $2 + $3 + $4 + $5 }
        END { exit (($2 + $3 + $4 + $5) / first * 9.81 / 1.62 - 1) ^ 2 > 0.01 ^ 2 }' out ||
        fail "it ends with $(tail -n 1 out)"
    exits 2 drivegraph run awd_4x4 --load-state s --set vx0=5
    holds err 'vx0 acts only at the start'
}

a_posture_cannot_be_changed_on_the_way() {
    echo 'fleet: [{blueprint: loader, joints: {lift: 0.2}}]' >a.yaml
    exits 0 drivegraph run a.yaml --duration 0.1 --save-state s
    exits 0 drivegraph run a.yaml --duration 0.2 --load-state s
    sed -i 's/0.2/0.3/' a.yaml
    exits 2 drivegraph run a.yaml --load-state s
    holds err 'a.yaml:1: joints: lift acts only at the start'
}

# It is on the first path's third leg. That of the second is far ahead, and runs across.
a_driver_finds_its_place_on_another_path() {
    scene='fleet: [{blueprint: awd_4x4, vx0: 10, driver: {speed: 10, path: PATH}}]'
    echo "$scene" | sed 's/PATH/[[0, 0], [5, 0], [10, 0], [500, 0]]/' >a.yaml
    echo "$scene" | sed 's/PATH/[[0, 2], [200, 2], [400, 90], [400, 900]]/' >b.yaml
    exits 0 drivegraph run a.yaml --duration 2 --save-state s
    exits 0 drivegraph run b.yaml --duration 10 --load-state s --log chassis.y -o -
    tail -n 1 out | awk -F, '{ exit ($2 - 2) ^ 2 > 0.1 ^ 2 }' || fail "it ends at $(tail -n 1 out)"
}

a_wrong_file_is_refused_and_nothing_is_written() {
    exits 0 drivegraph run awd_4x4 --duration 0.1 --save-state s
    head -c 3000 s >short
    sed 's/chassis/chassiz/' s >changed
    : >empty
    for each in 'awd_6x6 s another graph: awd_4x4, and not awd_6x6' 'awd_4x4 short cut short' \
        'awd_4x4 changed checksum' 'awd_4x4 empty not a drivegraph state file' \
        'awd_4x4 absent No such file' 'awd_4x4 . Is a directory'; do
        # shellcheck disable=SC2086 # a graph, a file and a message
        set -- $each
        exits 2 drivegraph run "$1" --load-state "$2" -o log.csv --save-state new
        name=$2
        shift 2
        holds err "$name: " "$*"
    done
    exits 2 drivegraph run awd_4x4 --load-state s -o s
    exits 1 drivegraph run awd_4x4 --save-state absent/s -o log.csv
    [ -z "$(find . -name 'log.csv*' -o -name 'new*')" ] || fail "$(ls)"
}

# The script comes from standard input.
scripted() {
    cat >s.lua
    echo '<graph name="g" format="1"><script name="s" file="s.lua"/></graph>' >g.xml
    echo earlier >s
}

a_state_that_cannot_be_saved_keeps_the_log_and_the_earlier_file() {
    echo 'function pre_step(self) self.state.f = function() return self end end' | scripted
    exits 1 drivegraph run g.xml --duration 1 --save-state s -o log.csv
    holds err 'self.state.f cannot be saved'
    holds s earlier
    [ "$(tail -n 1 log.csv)" = 1 ]
}

an_edited_script_resumes_and_says_so() {
    echo 'output("n") local n = 0 function pre_step(self) n = n + 1 self.outputs.n = n end' | scripted
    exits 0 drivegraph run g.xml --duration 1 --save-state s
    sed -i 's/n + 1/n + by/; 1i local by = 2' s.lua
    exits 0 drivegraph run g.xml --duration 2 --load-state s --log s.n -o -
    holds err 's: note: edited since the snapshot' 'started afresh: s.by'
    [ "$(tail -n 1 out)" = 2,600 ]
}

a_run_that_fails_saves_nothing() {
    echo 'function pre_step(self) assert(self.time < 0.5) end' | scripted
    exits 1 drivegraph run g.xml --save-state s
    holds s earlier
}

check a_run_in_three_parts_gives_the_log_and_the_state_of_one
check a_summary_begins_where_the_run_resumes
check a_key_acts_on_a_resumed_run_or_is_refused
check a_posture_cannot_be_changed_on_the_way
check a_driver_finds_its_place_on_another_path
check an_edited_script_resumes_and_says_so
check a_wrong_file_is_refused_and_nothing_is_written
check a_state_that_cannot_be_saved_keeps_the_log_and_the_earlier_file
check a_run_that_fails_saves_nothing
finish
