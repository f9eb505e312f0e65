#!/bin/sh
# The suites that read and write text, again, as a host that has taken on its user's locale: German
# for its decimal comma, and Turkish, where the capital of i is not I.
# shellcheck source=harness.sh
. "$SOURCE/tests/cli/harness.sh"

# With LOCPATH set, glibc leaks its copy of it once. The suites are checked for leaks elsewhere.
export LOCPATH="$scratch" ASAN_OPTIONS=detect_leaks=0
for name in de_DE tr_TR; do
    localedef -i $name -f UTF-8 "$scratch/$name.UTF-8" || {
        echo "This needs localedef, and the sources of the locales."
        exit 77
    }
done

passes_in() {
    unset LC_ALL LC_NUMERIC LC_CTYPE
    export LANG="$1.UTF-8" LC_MESSAGES=C DRIVEGRAPH_DATA="$SOURCE"
    [ "$(locale decimal_point)" = , ] || fail "$1 is not in force"
    shift
    for suite; do
        exits 0 env CK_RUN_SUITE="$suite" "$BUILD/tests/unit/suites"
        grep -q '^[1-9][0-9]* passed' out || fail "there is no suite $suite"
    done
}

check passes_in de_DE building mistakes saved_files scenes scripts table_files terrain_files \
    terrain_meshes terrain_tiff tire_files tunings values
check passes_in tr_TR saved_files table_files
finish
