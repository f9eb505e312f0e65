/* libFuzzer's way into the target that $FUZZ_TARGET names. */
#include <stdio.h>
#include <stdlib.h>

#include "base/text.h"
#include "targets.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);
size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t capacity, unsigned seed);
size_t LLVMFuzzerMutate(uint8_t *bytes, size_t size, size_t capacity);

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

static bool is_in_number(uint8_t c)
{
    return c && strchr("0123456789.-", c);
}

/* Most changes to bytes only break a file's syntax. One in three here puts an awkward number in
 * place of another, which reaches the code behind the reader. */
size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t capacity, unsigned seed)
{
    static const char *const numbers[] = {
        "0",    "-1",  "1",    "2",     "0.001", "1e-9",   "1e-30", "1e-160", "5e-324",
        "1000", "1e9", "1e19", "1e160", "1e308", "-1e308", "-1e19", "65536",  "4294967296"};
    const char *number = numbers[seed / 3 % DG_COUNT(numbers)];
    size_t start = size ? seed / 3 / DG_COUNT(numbers) % size : 0;
    while (start < size && !(bytes[start] >= '0' && bytes[start] <= '9'))
        start++;
    size_t end = start;
    while (start > 0 && is_in_number(bytes[start - 1]))
        start--;
    while (end < size && is_in_number(bytes[end]))
        end++;
    const size_t length = strlen(number), changed = size - (end - start) + length;
    if (seed % 3 || start == end || changed > capacity)
        return LLVMFuzzerMutate(bytes, size, capacity);
    memmove(bytes + start + length, bytes + end, size - end);
    for (size_t i = 0; i < length; i++)
        bytes[start + i] = (uint8_t)number[i];
    return changed;
}
