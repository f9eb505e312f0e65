/* Replaces running scripts by new versions. */
#ifndef DG_SCRIPT_STATE_RELOAD_H
#define DG_SCRIPT_STATE_RELOAD_H

#include "script/binding/instance.h"

typedef struct dg_reload {
    const dg_program *const *programs; /* for each instance, with the same fields; or NULL */
    uint64_t seed;
    void (*undo)(void *context); /* puts back the values of all fields, as they were at first */
    void *context;
} dg_reload;

/* Replaces all of them or none, whether it is open or not. */
dg_status dg_runtime_reload(dg_runtime *runtime, const dg_reload *reload, dg_errors *errors);

#endif
