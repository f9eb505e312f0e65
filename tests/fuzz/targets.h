/* A fuzz target gives some bytes to one reader, and then uses whatever was accepted. It aborts if a
 * refusal has no message, or if a value does not read back. */
#ifndef DG_TESTS_FUZZ_TARGETS_H
#define DG_TESTS_FUZZ_TARGETS_H

#include <stdbool.h>
#include <stddef.h>

/* True if the reader accepted the bytes. */
typedef bool fuzz_target(const void *bytes, size_t size);

/* NULL if there is none of that name. */
fuzz_target *fuzz_target_named(const char *name);

#endif
