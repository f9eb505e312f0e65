/* replay TARGET FILE: exits with 0 if the reader accepts the file, and with 3 if it refuses. */
#include <stdio.h>

#include "targets.h"

#define MAX_SIZE (1 << 20)

int main(int count, char **arguments)
{
    static char bytes[MAX_SIZE];
    fuzz_target *target = count == 3 ? fuzz_target_named(arguments[1]) : NULL;
    FILE *file = target ? fopen(arguments[2], "rb") : NULL;
    if (!file) {
        fputs("usage: replay TARGET FILE\n", stderr);
        return 2;
    }
    const size_t size = fread(bytes, 1, sizeof bytes, file);
    fclose(file);
    return target(bytes, size) ? 0 : 3;
}
