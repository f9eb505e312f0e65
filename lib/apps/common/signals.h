/* Ctrl-C, a request to end, and a terminal that has gone. */
#ifndef DG_APPS_COMMON_SIGNALS_H
#define DG_APPS_COMMON_SIGNALS_H

#include <stdbool.h>

/* From now on, an interrupt removes unfinished files before it ends the process; so does exit. */
void cli_handle_signals(void);
/* From now on, the first only makes cli_interrupted true, so that work so far can be kept. */
void cli_defer_interrupts(void);
bool cli_interrupted(void);

/* Lists an unfinished file, and takes it off the list. The name is not copied. */
void cli_guard(const char *path);
void cli_unguard(const char *path);

#endif
