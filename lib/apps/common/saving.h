/* A file that is written beside its place, and renamed once it is whole. */
#ifndef DG_APPS_COMMON_SAVING_H
#define DG_APPS_COMMON_SAVING_H

#include <stdio.h>

#include "apps/common/pool.h"

typedef enum cli_save_mode {
    CLI_SAVE_THROUGH, /* a link is followed, and a device or a pipe is written in place */
    CLI_SAVE_OVER,    /* whatever has the name is replaced, even a link */
    CLI_SAVE_NEW      /* the commit fails with EEXIST if anything has the name */
} cli_save_mode;

typedef struct cli_saving {
    FILE *stream; /* NULL unless it is under way */
    cli_save_mode mode;
    const char *path;      /* where it will be, spelled alike however it was named */
    const char *temporary; /* NULL if it is written in place */
} cli_saving;

/* These two set errno if they fail, and leave nothing but what was there. The pool abandons one
 * that is not committed. */
cli_saving *cli_save_begin(cli_pool *pool, const char *path, cli_save_mode mode);
bool cli_save_commit(cli_saving *saving);
void cli_save_abandon(cli_saving *saving);

/* Whether CLI_SAVE_THROUGH would write in place. */
bool cli_is_stream(const char *path);
/* False, with errno, if any write to the stream has failed. */
bool cli_flush(FILE *stream);

#endif
