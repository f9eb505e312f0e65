#!/bin/sh
# The help, the man page and the completion.
# shellcheck source=harness.sh
. "$SOURCE/tests/cli/harness.sh"

commands=$(grep -o '&cli_[a-z]*' "$SOURCE/lib/apps/cli/main.c" | cut -d _ -f 2)

options_of() {
    drivegraph "$1" --help | sed -n '/^Examples:/q; s/^  \(-., \)\{0,1\}\(--[a-z-]*\).*/\2/p'
}

the_version_is_the_same_everywhere() {
    exits 0 drivegraph --version
    echo "drivegraph $VERSION" | diff - out
    holds "$BUILD/drivegraph.pc" "Version: $VERSION"
    holds "$BUILD/drivegraph.1" "\"drivegraph $VERSION\""
    holds "$SOURCE/lib/apps/web/package.json" "\"version\": \"$VERSION\""
}

# The server is stopped once it listens. What this build or machine lacks is passed over.
run_example() {
    case $1 in
    'drivegraph serve '*)
        has_web || return 0
        sh -c "exec $1 --port 0" >served &
        await grep -qs Serving served
        kill $! && wait $! && rm served
        return
        ;;
    *--report*) has_web || return 0 ;;
    'drivegraph fmu '*) has_fmi || return 0 ;;
    *'| dot '*) command -v dot >/dev/null || set -- "${1%|*}" ;;
    'mpirun '*) set -- "${1#mpirun -n 2 }" ;;
    esac
    exits 0 sh -c "$1"
}

the_examples_work() {
    exits 0 drivegraph help "$1"
    drivegraph "$1" --help | cmp - out
    sed '1,/^Examples:/d' out >examples
    holds examples "drivegraph $1"
    while read -r example; do
        while [ "${example%\\}" != "$example" ] && read -r rest; do example=${example%?}$rest; done
        run_example "$example" </dev/null
    done <examples
}

the_man_page_has_every_option_and_no_warning() {
    exits 0 env LC_ALL=C groff -man -ww -Tascii -P-cbou "$BUILD/drivegraph.1"
    [ ! -s err ] || fail "$(cat err)"
    ! grep '.\{81\}' out || fail "those lines are too long"
    for command in $commands; do
        sed -n "/^   drivegraph $command/,/^   drivegraph /p" out >section
        # shellcheck disable=SC2046 # each is one word
        holds section "drivegraph $command" $(options_of "$command")
    done
}

# Calls the function as bash would, with the words split at '=' too; the cursor is at the end.
offers() {
    # shellcheck disable=SC2016 # these are for bash to expand
    bash -c '. "$BUILD/lib/apps/install/drivegraph"
        COMP_LINE="drivegraph $1"
        read -ra COMP_WORDS <<<"${COMP_LINE//=/ = }"
        [[ $1 && $1 != *" " ]] || COMP_WORDS+=("")
        COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
        _drivegraph drivegraph "${COMP_WORDS[COMP_CWORD]#=}"
        printf "%s\n" "${COMPREPLY[@]}"' bash "$1" | sort -u >offered
    line=$1
    shift
    printf '%s\n' "$@" | sort | diff - offered || fail "after 'drivegraph $line'"
}

# shellcheck disable=SC2046,SC2086 # the lists are meant to be split
commands_and_options_are_completed() {
    offers '' $commands
    offers 'help c' check curves
    offers '--v' --version
    for command in $commands; do
        offers "$command --" $(options_of "$command") --help
    done
}

values_are_completed() {
    mkdir away
    touch 'a scene.yaml' a.xml a.csv a.asc
    offers 'run a' 'a scene.yaml' a.xml away awd_4x4.xml awd_6x6.xml awd_8x8.xml
    offers 'ground a' 'a scene.yaml' a.asc away
    offers 'run x -o a.' a.xml a.csv a.asc
    offers 'run x --output=a.c' a.csv
    offers 'run --rate ' ''
    offers 'run --set a=b --rate=3 loa' loader.xml
    offers 'manoeuvre --json t' top-speed tilt-table turning-circle
    offers 'manoeuvre --mu 1 all hm' hmmwv_4x4.xml
    offers 'sweep x --stats m' min max mean
    offers 'sweep x --stats=min,l' min,last
    offers 'describe whe' wheel
    offers 'new x --from sk' skid_8x8.xml
    offers 'tire sed' sedan_205_55r16.tir
}

check the_version_is_the_same_everywhere
case $EXTRA_CFLAGS in
*-fsanitize*) ;; # it is slow, and each command has tests of its own
*) for each in $commands; do check the_examples_work "$each"; done ;;
esac
if groff -man </dev/null 2>/dev/null; then check the_man_page_has_every_option_and_no_warning; fi
if command -v bash >/dev/null; then
    check commands_and_options_are_completed
    check values_are_completed
fi
finish
