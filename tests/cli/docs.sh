#!/bin/sh
# Follows the manual's pages as a reader would.
#
# A fenced block whose first line names a file (```xml cart.xml) is saved as that file; with a '+'
# before the name, it goes in above the file's last line. In a ```console block each "$ " line is
# run, and every other line, but for "...", must be in what it printed.
# shellcheck source=harness.sh
. "$SOURCE/tests/cli/harness.sh"

save() {
    case $1 in
    +*)
        { sed '$d' "${1#+}" && cat block && tail -n 1 "${1#+}"; } >joined
        mv joined "${1#+}"
        ;;
    *) cp block "$1" ;;
    esac
}

replay() {
    while IFS= read -r line; do
        case $line in
        '$ '*)
            sh -c "${line#??}" >printed 2>&1 </dev/null || echo "exit $?" >>printed
            commands=$((commands + 1))
            ;;
        '' | *...) ;;
        *) holds printed "$line" ;;
        esac
    done <block
}

follow() {
    commands=0
    kind=
    while IFS= read -r text_line; do
        case $kind:$text_line in
        :'```'?*)
            kind=${text_line#???}
            : >block
            ;;
        console:'```') replay && kind= ;;
        *' '*:'```') save "${kind#* }" && kind= ;;
        *:'```') kind= ;;
        *) printf '%s\n' "$text_line" >>block ;;
        esac
    done <"$SOURCE/$1"
    [ "$commands" -gt 0 ] || fail "$1 has no commands"
}

the_tutorial_builds_the_shipped_8x8() {
    follow doc/tutorial/build-an-8x8.md
    drivegraph describe my_8x8.xml --json | sort >built
    drivegraph describe awd_8x8.xml --json | sort | diff - built
}

the_component_reference_is_up_to_date() {
    drivegraph describe --markdown | diff - "$SOURCE/doc/reference/components.md" ||
        fail "run make update-docs"
}

check the_tutorial_builds_the_shipped_8x8
for page in "$SOURCE"/doc/*/*.md; do
    if [ "${page##*/}" != build-an-8x8.md ] && grep -q '^```console' "$page"; then
        check follow "${page#"$SOURCE"/}"
    fi
done
check the_component_reference_is_up_to_date
finish
