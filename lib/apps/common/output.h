/* The files that a command writes. Each replaces an old one only once it is complete, and none may
 * be one that the command reads, or be written twice. */
#ifndef DG_APPS_COMMON_OUTPUT_H
#define DG_APPS_COMMON_OUTPUT_H

#include "apps/common/pool.h"

typedef struct cli_output {
    FILE *stream;       /* NULL unless it is open */
    const char *path;   /* NULL for standard output */
    dg_saving **saving; /* likewise; the pool has it */
} cli_output;

/* Keeps a file that is read from being written. */
void cli_note_input(const char *path);

/* These six return an exit status, and say what went wrong. */

int cli_check_output(const char *path);
/* NULL or "-" is standard output. The pool discards what is left open. */
int cli_open(cli_pool *pool, cli_output *output, const char *path);

int cli_close(cli_output *output);
/* For what a run that failed has written. It goes beside earlier results, and not over them. */
int cli_close_incomplete(cli_pool *pool, cli_output *output);
/* Opens, writes and closes; but not to a terminal. */
int cli_write_binary(cli_pool *pool, const char *path, const void *bytes, size_t size);
/* Reports errno. */
int cli_cannot_write(const char *path);

/* False, with errno, if any write to the stream has failed. */
bool cli_flush(FILE *stream);
/* Whether it is open, and goes to its reader as it is written. */
bool cli_is_stream(const cli_output *output);
/* Leaves the old file. */
void cli_discard(cli_output *output);

#endif
