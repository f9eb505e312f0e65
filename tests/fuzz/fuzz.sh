#!/bin/sh
# fuzz.sh SECONDS [TARGET...] runs libFuzzer on each target, from the seeds and from what earlier
# runs added to them. An input that crashes, hangs or takes over 1 GB is left in found/.
set -u
# shellcheck source=corpus.sh
. "$SOURCE/tests/fuzz/corpus.sh"
seconds=$1
shift
status=0
mkdir -p found
targets=${*:-$ALL_TARGETS}
for target in $targets; do
    seed_corpus "$target" "corpus/$target" || exit
    # The sanitizer's own use of memory is several times the program's.
    FUZZ_TARGET=$target tests/fuzz/fuzzer "corpus/$target" -max_total_time="$seconds" -timeout=20 \
        -malloc_limit_mb=1000 -rss_limit_mb=4000 -dict="$SOURCE/tests/fuzz/words.dict" \
        -entropic_scale_per_exec_time=1 -artifact_prefix="found/$target-" >"$target.log" 2>&1 || status=1
    echo "$target: $(grep -E '^(Done|SUMMARY|artifact_prefix)' "$target.log")"
done
exit "$status"
