/* What the linker needs to make a binary that depends on the C library alone. */
#include <stdio.h>
#include <stdlib.h>

/* Has the names of the parsers that are left out. A package has no use for them. */
void fmu_omitted(void);

void fmu_omitted(void)
{
    abort();
}

/* Debian builds its static Lua for executables: the code expects the standard streams' variables to
 * be in the same binary as itself. So it is given copies. The sandbox reaches none of their uses.
 * With --wrap=NAME, the linker sends every use of NAME to __wrap_NAME, and __real_NAME to NAME. */
#define COPY_OF(stream)                                    \
    extern FILE *real_##stream __asm__("__real_" #stream); \
    FILE *own_##stream __asm__("__wrap_" #stream)

COPY_OF(stdin);
COPY_OF(stdout);
COPY_OF(stderr);

__attribute__((constructor)) static void copy_streams(void)
{
    own_stdin = real_stdin;
    own_stdout = real_stdout;
    own_stderr = real_stderr;
}
