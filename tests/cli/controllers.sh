#!/bin/sh
# The shipped controllers do what their scenes expect, at any rate.
# shellcheck source=harness.sh
. "$SOURCE/tests/cli/harness.sh"

they_pass_at() {
    drivegraph test "$SOURCE/examples/tests" --rate "$1" >out || fail "$(cat out)"
    ! grep skip out || fail "those test nothing"
}

case ${EXTRA_CFLAGS-} in
*-fsanitize*) check they_pass_at 30 ;;
*) for rate in 30 60 500; do check they_pass_at $rate; done ;;
esac
finish
