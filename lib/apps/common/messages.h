/* What the command tells its user. */
#ifndef DG_APPS_COMMON_MESSAGES_H
#define DG_APPS_COMMON_MESSAGES_H

#include <stdio.h>

#include "apps/common/pool.h"

enum {
    EXIT_OK = 0,
    EXIT_FAILED = 1,
    EXIT_BAD_INPUT = 2
};

/* As fprintf, for all that may hold text from a file: a terminal gets nothing that it would obey.
 */
void cli_print(FILE *stream, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* Prints a line to standard error, and returns `status`. */
int cli_complain(int status, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* Prints such a line, and ends the command for bad input. */
_Noreturn void cli_refuse(const char *format, ...) G_GNUC_PRINTF(1, 2);
/* Ends the command with that status, unless it is EXIT_OK. Unfinished files are removed. */
void cli_proceed(int exit_status);
/* Adds to a list of errors, which may be NULL, and returns false. */
bool cli_fail(dg_errors *errors, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* dg_suggest, from an array of `const char *`. */
const char *cli_hint(cli_pool *pool, const char *word, const GArray *known);

/* A dg_note_fn. It prints each note once, to standard error. */
void cli_note(void *unused, const dg_error *note);
/* `ground` may be NULL. */
void cli_note_ground(const dg_ground *ground);

#endif
