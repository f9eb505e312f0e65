#!/bin/sh
# Ctrl-C, SIGTERM and SIGHUP keep the work so far, and leave no temporary file.
# shellcheck source=harness.sh
. "$SOURCE/tests/cli/harness.sh"

# Under nohup the signal is ignored, which a shell cannot undo for its children.
# shellcheck disable=SC2016 # it is the inner shell's own number
if { sh -c 'kill -s HUP $$'; } 2>/dev/null; then
    env --default-signal=HUP true || { echo "SIGHUP is ignored here." && exit 77; }
    env --default-signal=HUP sh "$0"
    exit
fi

# At the second step it prints more than a pipe holds, and so waits for whoever reads its messages.
write_pausing_truck() {
    cat >pause.lua <<'END'
function pre_step(self)
  if self.time > 0 and not self.state.paused then
    self.state.paused = true
    print("paused")
    for _ = 1, 200 do print(string.rep("-", 1000)) end
  end
end
END
    echo '<graph extends="awd_4x4.xml"><script name="pause" file="pause.lua"/></graph>' >truck.xml
    mkdir disk
}

# Runs a command, calls the function $1 during its pause, and expects the exit status $2.
during_the_pause() {
    action=$1 wanted=$2
    shift 2
    mkfifo gate
    "$@" >out 2>gate &
    running=$!
    {
        grep -q paused
        "$action"
        cat >err
    } <gate
    status=0
    wait "$running" 2>/dev/null || status=$?
    [ "$status" -eq "$wanted" ] || fail "$*: exit $status, expected $wanted: $(tail -n 3 err)"
}

once() {
    kill -s "$signal" "$running"
}

# As `timeout` does, and a terminal that closes.
with_an_echo() {
    once && sleep 0.1 && once
}

insistently() {
    once && sleep 1.5 && once
}

lists() {
    [ "$(cd disk && echo *)" = "$1" ] || fail "expected $1, found $(ls disk)"
}

a_run_keeps_its_log_and_state() {
    signal=$1
    write_pausing_truck
    during_the_pause "$2" 1 drivegraph run truck.xml -o disk/log.csv --save-state disk/state
    holds err "interrupted at 0.01 s"
    lists "log.csv state"
    drivegraph run truck.xml --duration 0.01 -o - 2>chatter | cmp - disk/log.csv
    exits 0 drivegraph run truck.xml --load-state disk/state --duration 0.1
}

a_run_keeps_its_report() {
    signal=HUP
    write_pausing_truck
    during_the_pause once 1 drivegraph run truck.xml --report disk/run.html
    holds err "interrupted at 0.01 s"
    lists run.html
    tail -n 1 disk/run.html | grep -q '</script>$'
}

an_interrupted_run_keeps_the_earlier_log() {
    signal=INT
    write_pausing_truck
    echo old >disk/log.csv
    during_the_pause once 1 drivegraph run truck.xml -o disk/log.csv
    echo old | cmp - disk/log.csv
    holds disk/log.incomplete.csv 0.01,
}

nohup_is_respected() {
    signal=HUP
    write_pausing_truck
    during_the_pause once 0 nohup drivegraph run truck.xml --duration 1 -o disk/log.csv
    tail -n 1 disk/log.csv | grep -q '^1,'
}

a_later_signal_ends_it_at_once() {
    signal=TERM
    write_pausing_truck
    echo old >disk/log.csv
    during_the_pause insistently 143 drivegraph run truck.xml -o disk/log.csv --save-state disk/state
    lists log.csv
    echo old | cmp - disk/log.csv
}

a_manoeuvre_keeps_its_trace() {
    signal=$1
    write_pausing_truck
    during_the_pause once 1 drivegraph manoeuvre tilt-table truck.xml -o disk/trace.csv
    holds err "tilt-table: interrupted"
    lists trace.csv
    awk -F, 'NF != 18 { exit 1 } END { exit NR != 4 }' disk/trace.csv || fail "$(cat disk/trace.csv)"
}

a_data_sheet_shows_what_it_has() {
    signal=INT
    write_pausing_truck
    during_the_pause once 1 drivegraph manoeuvre all truck.xml
    holds out "First to last axle" "Not measured: interrupted"
}

a_sweep_can_go_on() {
    signal=HUP
    write_pausing_truck
    during_the_pause once 1 drivegraph sweep truck.xml --vary mu=0.5,1 -j 1 -o disk/runs.csv
    holds err "the same command goes on from there"
    lists runs.csv.partial
}

has_begun_a_file() {
    [ -n "$(ls disk)" ]
}

# Its second output is a pipe that nothing opens, so it waits with the first one unfinished.
an_unfinished_file_is_removed() {
    mkdir disk
    mkfifo pipe
    drivegraph run awd_4x4 --save-state disk/state -o pipe &
    await has_begun_a_file
    sleep 0.1
    kill -s "$1" $!
    if wait $! 2>/dev/null; then fail "it succeeded"; fi
    lists '*'
}

the_server_stops_cleanly() {
    drivegraph serve awd_4x4 --port 0 >out &
    await grep -qs Ctrl-C out
    kill -s "$1" $!
    wait $!
}

for each in INT TERM HUP; do
    check a_run_keeps_its_log_and_state $each once
    check a_manoeuvre_keeps_its_trace $each
    if has_web; then check the_server_stops_cleanly $each; fi
done
check a_run_keeps_its_log_and_state TERM with_an_echo
if has_web; then check a_run_keeps_its_report; fi
check an_interrupted_run_keeps_the_earlier_log
check nohup_is_respected
check a_later_signal_ends_it_at_once
check a_data_sheet_shows_what_it_has
check a_sweep_can_go_on
check an_unfinished_file_is_removed TERM
check an_unfinished_file_is_removed HUP
finish
