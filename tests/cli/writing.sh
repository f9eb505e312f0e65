#!/bin/sh
# Files are written whole or not at all, and a write that fails is an error.
# shellcheck source=harness.sh
. "$SOURCE/tests/cli/harness.sh"

saver() {
    DRIVEGRAPH_DATA="$SOURCE" "$BUILD/tests/cli/saver" "$@"
}

# Calls $1 with each command that writes a file, which lacks only that file's name.
each_writer() {
    "$1" drivegraph run awd_4x4 --duration 1 -o
    "$1" drivegraph run awd_4x4 --duration 1 --save-state
    "$1" drivegraph diagram awd_8x8 -o
    "$1" drivegraph manoeuvre braking awd_4x4 --rate 50 -o
    "$1" drivegraph bake "$SOURCE/examples/hill.yaml" --cell 4 -o
    "$1" drivegraph tire sedan_205_55r16.tir -o
    "$1" drivegraph schema -o
    "$1" saver state awd_4x4.xml
    if has_web; then "$1" drivegraph run awd_4x4 --duration 0.1 --report; fi
    if has_fmi; then "$1" drivegraph fmu awd_4x4 -o; fi
}

lay_old_file() {
    mkdir -p disk
    echo old >disk/kept
}

only_the_old_file_is_there() {
    [ "$(ls -A disk)" = kept ] || fail "it left $(ls -A disk)"
    echo old | cmp - disk/kept
}

# Runs a command whose files may have $1 blocks. Its messages go through a pipe, which has no limit.
limited() {
    blocks=$1
    shift
    # A build for coverage must not write its counts under the limit.
    said=$( (export GCOV_PREFIX=/dev/null GCOV_ERROR_FILE=/dev/null && ulimit -f "$blocks" && "$@") 2>&1) && outcome=0 || outcome=$?
    echo "$said" >&2
    return "$outcome"
}

meets_a_limit() {
    exits 1 limited 1 "$@" disk/kept
    holds err "cannot write" "File too large"
    only_the_old_file_is_there
}

a_limit_on_size_leaves_the_old_file() {
    lay_old_file
    each_writer meets_a_limit
    exits 1 limited 0 saver tuning awd_4x4.xml disk/kept
    only_the_old_file_is_there
}

meets_a_full_disk() {
    exits 1 "$@" disk/kept
    holds err "cannot write" "No space left"
    only_the_old_file_is_there
}

# In a mount namespace of its own; see the end of this file.
on_a_small_disk() {
    mkdir disk
    mount -t tmpfs -o size="$(getconf PAGESIZE)" small disk
    lay_old_file
    each_writer meets_a_full_disk
    meets_a_full_disk drivegraph sweep awd_4x4 --duration 0 --vary mu=0.5,1 -o
    exits 1 drivegraph new disk/mine
    only_the_old_file_is_there
    umount disk
}

a_full_disk_leaves_the_old_file() {
    unshare -rm sh "$SOURCE/tests/cli/writing.sh" on_a_small_disk >log || fail "$(cat log)"
}

a_file_is_synced_before_it_replaces_another() {
    lay_old_file
    exits 1 env SYNC_FAILS=1 DRIVEGRAPH_DATA="$SOURCE" "$BUILD/tests/cli/saver" tuning awd_4x4.xml disk/kept
    holds err "Input/output error"
    only_the_old_file_is_there
    exits 0 saver tuning awd_4x4.xml disk/kept
    holds disk/kept 2000
}

new_that_fails_half_way_leaves_nothing() {
    exits 1 limited 40 drivegraph new mine
    holds err "cannot write mine/drivegraph.xsd"
    [ ! -e mine ] || fail "it left $(ls -A mine)"
}

a_sweep_that_ran_out_of_room_goes_on() {
    lay_old_file
    set -- drivegraph sweep awd_4x4 --duration 0 --log chassis.z --vary mu=0.1..1:50 -o
    exits 1 limited 0 "$@" disk/kept
    only_the_old_file_is_there
    exits 1 limited 1 "$@" disk/kept
    echo old | cmp - disk/kept
    exits 0 "$@" disk/kept
    holds err resuming
    "$@" - | cmp - disk/kept
}

# The limit leaves room for its greeting, but not for the scene.
the_server_says_that_it_cannot_save_and_goes_on() {
    mkdir disk
    printf '# %02000d\nfleet: [{blueprint: awd_4x4}]\n' 0 | tee before >disk/scene.yaml
    (ulimit -f 1 && exec drivegraph serve disk/scene.yaml --port 0) >out 2>&1 &
    await grep -qs Ctrl-C out
    node -e 'fetch(process.argv[1] + "api/save-scene", {
            method: "POST", headers: { "Content-Type": "application/json" },
            body: JSON.stringify({ name: "scene.yaml", overwrite: true }),
        }).then((answer) => answer.text()).then(console.log)' "$(grep -o 'http:.*' out)" >answer || true
    kill $! && wait $!
    holds answer "cannot write disk/scene.yaml: File too large"
    [ "$(ls -A disk)" = scene.yaml ] || fail "it left $(ls -A disk)"
    cmp before disk/scene.yaml
}

a_state_is_not_saved_without_its_log() {
    lay_old_file
    exits 1 drivegraph run awd_4x4 -o /dev/full --save-state disk/kept
    only_the_old_file_is_there
}

a_manoeuvre_that_never_began_leaves_the_old_file() {
    lay_old_file
    echo 'function pre_step(self) error("no") end' >no.lua
    echo '<graph extends="awd_4x4.xml"><script name="no" file="no.lua"/></graph>' >no.xml
    exits 1 drivegraph manoeuvre grade no.xml -o disk/kept
    holds err "no.lua:1: no"
    only_the_old_file_is_there
}

# The script fails in its callback $1, once the time is past 0.
write_failing_truck() {
    echo "function $1(self) if self.time > 0 then error('typo') end end" >late.lua
    echo '<graph extends="awd_4x4.xml"><script name="late" file="late.lua"/></graph>' >late.xml
}

# $1 is in what the failed command has written.
keeps_earlier_results() {
    written=$1
    shift
    echo old >results.txt
    exits 1 drivegraph "$@" results.txt
    holds err "results.txt stays as it was" results.incomplete.txt
    echo old | cmp - results.txt
    holds results.incomplete.txt "$written"
    rm results.*
    exits 1 drivegraph "$@" results.txt
    holds results.txt "$written"
}

a_failed_run_keeps_the_earlier_results() {
    write_failing_truck pre_step
    keeps_earlier_results 0.005, run late.xml -o
    keeps_earlier_results 1,0.005, manoeuvre tilt-table late.xml -o
    keeps_earlier_results typo sweep late.xml --vary mu=0.5,1 -o
    if has_web; then keeps_earlier_results '</script>' run late.xml --report; fi
    write_failing_truck on_simulation_stop
    lay_old_file
    keeps_earlier_results 0.1, run late.xml --duration 0.1 --save-state disk/kept -o
    only_the_old_file_is_there
}

# Descriptor 4 becomes a pipe that nothing reads.
break_a_pipe() {
    mkfifo pipe
    # shellcheck disable=SC2094 # opening it to write would wait for a reader
    exec 3<>pipe 4>pipe 3<&-
}

cannot_print() {
    for redirection in '>/dev/full' '>&4' '>&-'; do
        exits 1 sh -c "exec drivegraph \"\$@\" $redirection" sh "$@"
        holds err "cannot write the output"
    done
}

every_command_reports_output_that_is_lost() {
    break_a_pipe
    cannot_print --help
    cannot_print --version
    cannot_print run --help
    cannot_print run awd_4x4 --duration 0.1
    cannot_print run awd_4x4 --duration 1e6 -o -
    cannot_print check awd_4x4
    cannot_print describe
    cannot_print describe awd_4x4 --json
    cannot_print describe --markdown
    cannot_print curves skid_8x8
    cannot_print diagram awd_4x4
    cannot_print manoeuvre braking awd_4x4 --rate 50 --json
    cannot_print manoeuvre braking awd_4x4 --rate 50 -o -
    cannot_print sweep awd_4x4 --duration 0 --vary mu=0.5,1
    cannot_print ground "$SOURCE/examples/hill.yaml" --at 0,0
    cannot_print bake "$SOURCE/examples/hill.yaml" --cell 4 -o -
    cannot_print tire sedan_205_55r16.tir
    cannot_print reconfigure loader
    cannot_print schema
    if has_fmi; then cannot_print fmu awd_4x4 -o -; fi
    if has_web; then cannot_print serve awd_4x4 --port 0; fi
}

# The state is larger than a pipe holds, so the write outlasts the reader.
a_closed_pipe_does_not_kill_a_host() {
    echo 'function on_simulation_start(self) self.state.data = string.rep("x", 2e6 // 1) end' >big.lua
    echo '<graph><script name="big" file="big.lua"/></graph>' >big.xml
    mkfifo pipe
    timeout 60 head -c 1 pipe >first 2>&1 &
    exits 1 saver state big.xml pipe
    holds err "Broken pipe"
}

messages_stay_out_of_files_when_standard_error_is_closed() {
    echo 'function pre_step(self) print("chatter") end' >chat.lua
    echo '<graph><script name="chat" file="chat.lua"/><shaft name="s" inertia="1"/></graph>' >chat.xml
    drivegraph run chat.xml --rate 1 --duration 1 --log s.speed -o log.csv 2>&-
    printf 'time,s.speed\n0,0\n1,0\n' | diff - log.csv
}

refuses_to_replace() {
    input=$1
    shift
    cp "$input" before
    exits 2 drivegraph "$@" "./$input"
    holds err "is an input"
    cmp before "$input"
}

an_output_may_not_be_an_input() {
    drivegraph new mine >made
    cd mine
    echo 'chassis.mass: 2 t' >tuning.yaml
    printf 'Fz,kappa,alpha,gamma\n1,0,0,0\n' >points.csv
    ln -s drive.yaml link.csv
    refuses_to_replace drive.yaml run drive.yaml -o
    refuses_to_replace link.csv run drive.yaml -o
    refuses_to_replace ackermann.lua run drive.yaml --save-state
    refuses_to_replace mine.xml run drive.yaml --report
    refuses_to_replace mine.xml diagram mine.xml -o
    refuses_to_replace drive.yaml sweep drive.yaml --vary mu=1 -o
    refuses_to_replace drive.yaml bake drive.yaml --cell 50 -o
    refuses_to_replace tuning.yaml manoeuvre braking mine.xml --tuning tuning.yaml -o
    refuses_to_replace points.csv tire sedan_205_55r16.tir --points points.csv -o
    if has_fmi; then refuses_to_replace mine.xml fmu mine.xml -o; fi
    exits 0 drivegraph run drive.yaml --duration 0.1 --save-state run.state
    refuses_to_replace run.state run drive.yaml --load-state run.state -o
    exits 2 drivegraph run drive.yaml -o twice --save-state ../mine/twice
    holds err "named twice"
    [ "$(echo twice*)" = 'twice*' ] || fail "it left $(echo twice*)"
}

links_modes_and_long_names_are_kept() {
    drivegraph schema >wanted
    echo old >private
    chmod 600 private
    ln -s private link
    ln -s absent loose
    long=$(printf '%0255d' 0)
    for name in link loose "$long"; do exits 0 drivegraph schema -o "$name"; done
    [ -L link ] || fail "a link was replaced"
    for name in private absent "$long"; do cmp wanted "$name"; done
    [ -n "$(find private -perm 600)" ] || fail "the mode was lost"
    { echo first && drivegraph schema -o /dev/stdout; } >joined
    { echo first && cat wanted; } | cmp - joined
}

a_file_under_dev_is_replaced_like_any_other() {
    name=$(mktemp /dev/shm/drivegraph.XXXXXX)
    echo old >"$name"
    drivegraph schema -o "$name"
    mv "$name" written
    drivegraph schema | cmp - written
}

if [ $# -gt 0 ]; then
    check "$1"
    finish
    exit
fi

check a_limit_on_size_leaves_the_old_file
if unshare -rm mount -t tmpfs small "$scratch" 2>/dev/null; then
    check a_full_disk_leaves_the_old_file
else
    echo "Skipped the full disk: this user cannot mount one."
fi
check a_file_is_synced_before_it_replaces_another
check new_that_fails_half_way_leaves_nothing
check a_sweep_that_ran_out_of_room_goes_on
if has_web; then check the_server_says_that_it_cannot_save_and_goes_on; fi
check a_state_is_not_saved_without_its_log
check a_manoeuvre_that_never_began_leaves_the_old_file
check a_failed_run_keeps_the_earlier_results
check every_command_reports_output_that_is_lost
check a_closed_pipe_does_not_kill_a_host
check messages_stay_out_of_files_when_standard_error_is_closed
check an_output_may_not_be_an_input
check links_modes_and_long_names_are_kept
if [ -w /dev/shm ]; then check a_file_under_dev_is_replaced_like_any_other; fi
finish
