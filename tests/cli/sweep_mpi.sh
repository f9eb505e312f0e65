#!/bin/sh
# `drivegraph sweep` under mpirun, with real ranks on this machine.
# shellcheck source=harness.sh
. "$SOURCE/tests/cli/harness.sh"
# shellcheck source=sweep_harness.sh
. "$SOURCE/tests/cli/sweep_harness.sh"

module=$BUILD/lib/apps/cli/sweep/.libs/mpi.so
if [ ! -f "$module" ] || ! command -v mpirun >/dev/null; then
    echo "skipped: Open MPI was not found (libopenmpi-dev and openmpi-bin)"
    exit 77
fi

# Open MPI is not to be run by root, so root has nobody do it, with a copy that nobody can reach.
as_user=
[ "$(id -u)" -ne 0 ] || as_user="setpriv --reuid=65534 --regid=65534 --clear-groups"
mkdir -p "$scratch/bin" "$scratch/lib/drivegraph"
cp "$BUILD/drivegraph" "$scratch/bin"
cp -P "$BUILD"/.libs/libdrivegraph.so.* "$scratch/lib"
cp "$module" "$scratch/lib/drivegraph"
chmod -R a+rX "$scratch"
PATH=$scratch/bin:$PATH

# The ranks talk through shared memory and the loopback alone. Open MPI leaks.
launch() {
    chmod -R a+rwX .
    # shellcheck disable=SC2086 # meant to be split
    $as_user env HOME="$PWD" ASAN_OPTIONS=detect_leaks=0 mpirun --oversubscribe --timeout 120 \
        --mca pml ob1 --mca btl self,vader --mca oob_tcp_if_include lo --mca if_base_retain_loopback 1 \
        --mca odls_base_sigkill_timeout 0 "$@"
}

the_command_does_not_link_mpi() {
    ! ldd "$BUILD/drivegraph" | grep libmpi || fail "every command would pay for it"
}

ranks_share_the_runs_and_give_the_same_file() {
    write_flywheel
    set -- drivegraph sweep wheel.yaml --vary wheel.inertia=1,-1,0.25 --sample motor.torque=1+-1 --samples 20 \
        --set guard.limit=5 --stats last,mean --rate 2000 -j 2
    exits 1 "$@" -o alone.csv
    exits 1 launch -n 3 "$@" -o ranks.csv
    cmp alone.csv ranks.csv
    [ "$(grep -c 'runs failed' err)" -eq 1 ] || fail "one rank should report: $(cat err)"
}

ranks_resume_what_one_process_began() {
    write_flywheel
    set -- drivegraph sweep wheel.yaml --vary motor.torque=1..16:16 --set guard.chatty=1 --rate 20000 -o runs.csv
    exits 0 "$@"
    mv runs.csv whole.csv
    interrupt KILL "$@"
    done_before=$(grep -c '^[0-9]' runs.csv.partial)
    exits 0 launch -n 2 --tag-output "$@" -j 1
    cmp whole.csv runs.csv
    [ "$(grep -c started err)" -eq $((16 - done_before)) ] || fail "it should do just the rest"
    grep -q ',1\].*started' err || fail "rank 1 did nothing"
}

ranks_that_differ_are_refused() {
    write_flywheel
    mkdir other
    (cd other && write_flywheel && echo '-- older' >>guard.lua)
    set -- drivegraph sweep wheel.yaml --vary motor.torque=1,2 -o runs.csv
    exits 2 launch -n 1 "$@" : -n 1 --wdir "$PWD/other" "$@"
    holds err "do not all have the same"
    [ ! -e runs.csv ] || fail "it wrote a file"
}

check the_command_does_not_link_mpi
check ranks_share_the_runs_and_give_the_same_file
check ranks_resume_what_one_process_began
check ranks_that_differ_are_refused
finish
