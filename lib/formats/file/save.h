/* Writing a file whole, or not at all: it is written beside its place, and then renamed. */
#ifndef DG_FORMATS_FILE_SAVE_H
#define DG_FORMATS_FILE_SAVE_H

#include <limits.h>
#include <stdio.h>

#include "base/errors.h"

typedef enum dg_save_mode {
    DG_SAVE_THROUGH, /* a link is followed, and a device or a pipe is written in place */
    DG_SAVE_OVER,    /* whatever has the name is replaced, even a link */
    DG_SAVE_NEW      /* the commit fails with EEXIST if anything has the name */
} dg_save_mode;

typedef struct dg_saving {
    FILE *stream; /* NULL unless it is under way */
    dg_save_mode mode;
    char path[PATH_MAX];      /* where it will be, without links */
    char temporary[PATH_MAX]; /* empty if it is written in place */
} dg_saving;

/* These three set errno if they fail, and leave nothing but what was there. */
bool dg_save_begin(dg_saving *saving, const char *path, dg_save_mode mode);
/* Gives it another place, in the same folder. */
bool dg_save_redirect(dg_saving *saving, const char *path);
bool dg_save_commit(dg_saving *saving);
/* Does nothing unless it is under way. */
void dg_save_abandon(dg_saving *saving);

/* Whether DG_SAVE_THROUGH would write in place. */
bool dg_is_stream(const char *path);
/* False, with errno, if any write to the stream has failed. */
bool dg_flush(FILE *stream);

/* All of that, as DG_SAVE_THROUGH. A closed pipe or a limit on size is an error, not a signal. */
bool dg_file_save(const char *path, const void *bytes, size_t size, dg_errors *errors);

#endif
