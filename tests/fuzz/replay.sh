#!/bin/sh
# The fuzz targets accept their seeds, and survive each input in findings/, whose name is
# TARGET-WHAT.accepted or TARGET-WHAT.refused.
# shellcheck source=../cli/harness.sh
. "$SOURCE/tests/cli/harness.sh"
# shellcheck source=corpus.sh
. "$SOURCE/tests/fuzz/corpus.sh"

accepts_its_seeds() {
    seed_corpus "$1" seeds 2>/dev/null
    for seed in seeds/*; do
        exits 0 "$BUILD/tests/fuzz/replayer" "$1" "$seed"
    done
}

survives() {
    name=${1##*/}
    case $name in
    *.accepted) exits 0 "$BUILD/tests/fuzz/replayer" "${name%%-*}" "$1" ;;
    *) exits 3 "$BUILD/tests/fuzz/replayer" "${name%%-*}" "$1" ;;
    esac
}

for target in $ALL_TARGETS; do
    check accepts_its_seeds "$target"
done
for finding in "$SOURCE"/tests/fuzz/findings/*; do
    check survives "$finding"
done
finish
