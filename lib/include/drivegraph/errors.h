/* Errors. */
#ifndef DRIVEGRAPH_ERRORS_H
#define DRIVEGRAPH_ERRORS_H

#include "handles.h"

DG_BEGIN_API

typedef enum dg_status {
    DG_OK = 0,
    DG_BAD_INPUT = 1, /* a file, a name or a value is wrong */
    DG_FAILED = 2,    /* a step or a write could not be done; what was there stays */
    DG_MISUSE = 3,    /* a null or foreign handle, the wrong type, a call out of order */
    DG_NO_MEMORY = 4
} dg_status;

typedef struct dg_error {
    const char *file; /* NULL when no file is at fault */
    int line;         /* from 1; 0 when unknown */
    const char *message;
} dg_error;

/* A list that failing calls append to. NULL when memory runs out. */
DG_API dg_errors *dg_errors_create(void);
DG_API void dg_errors_destroy(dg_errors *errors);
DG_API void dg_errors_clear(dg_errors *errors);
/* Appends one of the host's own, unless it repeats one. Both texts are copied; `file` may be NULL.
 */
DG_API void dg_errors_add(dg_errors *errors, const char *file, int line, const char *message);
/* NULL past the last. */
DG_API const dg_error *dg_errors_at(const dg_errors *errors, size_t index);
/* All of them, as lines "FILE:LINE: message" that are safe to print. Valid until the list changes.
 */
DG_API const char *dg_errors_text(dg_errors *errors);

DG_END_API

#endif
