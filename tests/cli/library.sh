#!/bin/sh
# The shared library, and the programs that link it.
# shellcheck source=harness.sh
. "$SOURCE/tests/cli/harness.sh"
export DRIVEGRAPH_DATA="$SOURCE"

# mangle_path comes with gcov's runtime.
it_exports_the_committed_list_and_nothing_else() {
    nm -D --defined-only "$BUILD/.libs/libdrivegraph.so" | awk '$3 !~ /^(_|mangle_path$)/ { print $3 }' |
        LC_ALL=C sort | diff "$SOURCE/lib/drivegraph.exports" -
}

the_host_example_drives_and_stops() {
    exits 0 "$BUILD/examples/host"
    holds out "Vehicle Control" "steering_input"
    grep -qE '^20 s: .* 14\.[0-9] m/s' out || fail "it should cruise just below 15 m/s: $(cat out)"
    grep -qE '^30 s: .*[ -]0\.0 m/s' out || fail "it should have stopped: $(cat out)"
    exits 1 "$BUILD/examples/host" absent.xml
    holds err "absent.xml"
}

the_command_uses_it_and_has_none_of_its_own() {
    readelf -d "$BUILD/drivegraph" | grep -q 'NEEDED.*libdrivegraph'
    ! nm --defined-only "$BUILD/drivegraph" | grep ' dg_' || fail "those are the library's"
}

check it_exports_the_committed_list_and_nothing_else
check the_host_example_drives_and_stops
check the_command_uses_it_and_has_none_of_its_own
finish
