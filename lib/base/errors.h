/* Collecting what went wrong, and where. */
#ifndef DG_BASE_ERRORS_H
#define DG_BASE_ERRORS_H

#include "base/pool.h"
#include "drivegraph.h"

#define DG_MAX_ERRORS 200

typedef struct dg_where {
    const char *file;
    int line;
} dg_where;

#define DG_NOWHERE ((dg_where){NULL, 0})

/* All zero is an empty list. */
struct dg_errors {
    dg_error *items;
    size_t count;
    size_t raised; /* repeats and those past DG_MAX_ERRORS too */
    bool truncated;
    char *text;
};

/* Appends an error unless it repeats one. `errors` may be NULL. */
void dg_report(dg_errors *errors, dg_where where, const char *format, ...) DG_PRINTF(3, 4);

/* These report, and yield what the caller is about to return. */
#define DG_FAIL(errors, where, ...) (dg_report(errors, where, __VA_ARGS__), false)
#define DG_REFUSE(errors, status, ...) (dg_report(errors, DG_NOWHERE, __VA_ARGS__), status)
#define DG_OUT_OF_MEMORY(errors) DG_REFUSE(errors, DG_NO_MEMORY, "out of memory")

/* Empties `from` into `to`, ordered by file and line. Errors that name no file get `where`. */
void dg_errors_move(dg_errors *to, dg_errors *from, dg_where where);

#endif
