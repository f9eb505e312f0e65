/* Ctrl-C, a request to end, and a terminal that has gone. */
#ifndef DG_APPS_COMMON_SIGNALS_H
#define DG_APPS_COMMON_SIGNALS_H

#include <drivegraph.h>

/* From now on, an interrupt removes unfinished files before it ends the process; so does exit. */
void cli_handle_signals(void);
/* From now on, the first only makes cli_interrupted true, so that work so far can be kept. */
void cli_defer_interrupts(void);
bool cli_interrupted(void);

/* Lists an unfinished file, and takes it off the list before it is destroyed. */
void cli_guard(const dg_saving *saving);
void cli_unguard(const dg_saving *saving);

#endif
