/* libFuzzer's way into the target that $FUZZ_TARGET names. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#include "targets.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size); // NOLINT(*-identifier-naming)

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    const char *name = getenv("FUZZ_TARGET");
    fuzz_target *target = name ? fuzz_target_named(name) : NULL;
    if (!target) {
        fputs("FUZZ_TARGET must name one of the targets in targets.c\n", stderr);
        exit(2);
    }
    target(bytes, size);
    return 0;
}
