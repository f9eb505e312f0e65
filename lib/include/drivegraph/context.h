/* Context: where files come from, and what scripts may use. */
#ifndef DRIVEGRAPH_CONTEXT_H
#define DRIVEGRAPH_CONTEXT_H

#include "errors.h"

DG_BEGIN_API

/* Offers the file at `path`, or returns false to let the search go on. The library copies the
 * bytes before it calls again. */
typedef bool dg_read_fn(void *user, const char *path, const void **bytes, size_t *size);
/* Receives a line that the script component at `path` printed, on the vehicle's thread. */
typedef void dg_print_fn(void *user, const char *path, const char *line);
/* Receives what had to be assumed about a file that a field names, such as a wheel's tyre. It is
 * called whenever that file is read, on the thread that reads it. */
typedef void dg_note_fn(void *user, const dg_error *note);

typedef struct dg_context_def {
    size_t size;
    const char *search_path;      /* folders separated by ':' [$DRIVEGRAPH_PATH] */
    const char *data_directory;   /* the shipped files [$DRIVEGRAPH_DATA, else as installed] */
    dg_read_fn *read;             /* asked before the disk [none] */
    dg_print_fn *print;           /* [output is dropped] */
    void *user;                   /* passed to each callback */
    uint32_t script_instructions; /* for one callback [10 million] */
    size_t script_memory;         /* bytes for one vehicle [8 MiB] */
    dg_note_fn *note;             /* [notes are dropped] */
} dg_context_def;

DG_API dg_status dg_context_create(const dg_context_def *def, dg_context **context,
                                   dg_errors *errors);
/* Destroy its models first. */
DG_API void dg_context_destroy(dg_context *context);

DG_END_API

#endif
