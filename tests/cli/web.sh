#!/bin/sh
# The options of the web part, and its server. `.ci/web` tests its pages.
# shellcheck source=harness.sh
. "$SOURCE/tests/cli/harness.sh"

if ! has_web; then
    echo "The web part is not built."
    exit 77
fi

a_report_goes_beside_the_summary_or_the_log() {
    exits 0 drivegraph run awd_4x4.xml --duration 0.1 --report a.html
    holds out "covered"
    exits 0 drivegraph run awd_4x4.xml --duration 0.1 --report b.html -o with.csv
    exits 0 drivegraph run awd_4x4.xml --duration 0.1 -o without.csv
    cmp with.csv without.csv
    cmp a.html b.html
}

mistakes_leave_old_files_alone() {
    echo old >run.html
    echo old >run.csv
    exits 2 drivegraph run absent.yaml --report run.html
    exits 2 drivegraph run awd_4x4.xml --report run.html -o run.html
    exits 1 drivegraph run awd_4x4.xml --report absent/run.html -o run.csv
    holds err "cannot write absent/run.html"
    [ "$(cat run.*)" = "$(printf 'old\nold')" ] || fail "$(ls)"
    exits 2 drivegraph serve absent.yaml
    exits 2 drivegraph serve awd_4x4.xml --port 70000
}

the_server_passes_its_tests() {
    DRIVEGRAPH="$BUILD/drivegraph" node "$SOURCE/lib/apps/web/tests/$1.js"
}

check a_report_goes_beside_the_summary_or_the_log
check mistakes_leave_old_files_alone
for each in server saving contracts reloading worlds; do check the_server_passes_its_tests $each; done
finish
