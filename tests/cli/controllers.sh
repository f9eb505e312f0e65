#!/bin/sh
# The shipped controllers and worlds do what their scenes expect, at any rate.
# shellcheck source=harness.sh
. "$SOURCE/tests/cli/harness.sh"

they_pass() {
    drivegraph test "$@" >out || fail "$(cat out)"
    ! grep skip out || fail "those test nothing"
}

they_pass_at() {
    they_pass "$SOURCE/examples/tests" --rate "$1"
}

the_worlds_pass_at() {
    for scene in convoy low_loader recovery; do
        they_pass "$SOURCE/examples/$scene.yaml" --rate "$1"
    done
}

check they_pass_at 30
check the_worlds_pass_at 30
case ${EXTRA_CFLAGS-} in
*-fsanitize*) ;;
*)
    for rate in 60 500; do check they_pass_at $rate; done
    check the_worlds_pass_at 200
    ;;
esac
finish
