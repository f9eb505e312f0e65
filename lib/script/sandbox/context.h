/* What the C functions of a sandbox find behind its Lua state. */
#ifndef DG_SCRIPT_SANDBOX_CONTEXT_H
#define DG_SCRIPT_SANDBOX_CONTEXT_H

#include <lauxlib.h>
#include <lua.h>

#include "base/assert.h"
#include "base/heap.h"
#include "drivegraph.h"
#include "script/sandbox/layout.h"
#include "script/sandbox/options.h"

/* The script that is running. */
typedef struct dg_caller {
    const char *file;
    const char *path; /* of its component; NULL while a model loads */
    uint64_t random;  /* the state of its own generator */
    int line;         /* to blame where an error has none of its own, as when memory runs out */
    int full_fuel;    /* what each call starts with */
    dg_slot *fuel;    /* of its functions; while that is NULL, every instruction is counted */
    bool is_stable;   /* so is all that it allocates, and each call touches the heap */
} dg_caller;

typedef enum dg_overrun {
    DG_WITHIN_BUDGET,
    DG_PAST_WORK,
    DG_PAST_TRAFFIC,
    DG_PAST_MEMORY,
    DG_PAST_TIME
} dg_overrun;

/* What the present call has spent; see budget.h. */
typedef struct dg_budget {
    double work, traffic; /* instructions, and bytes that were allocated */
    double fuel;          /* as the hook last saw it */
    double next_reading;  /* the wall's time at which to read the thread's; 0 at first */
    double began;         /* the thread's time at the first reading; 0 before it */
    dg_overrun overrun;
    bool watched; /* the hook is set */
    bool counted; /* and counts instructions */
    bool refused; /* the latest allocation was */
    bool starved; /* one was refused even after a collection */
} dg_budget;

typedef struct dg_sandbox {
    lua_State *lua;
    dg_heap *heap;
    const dg_script_options *options;
    const struct dg_library *library;
    dg_caller *caller;
    void *owner;

    /* Handles input(), parameter() and output(); NULL outside a file's top level. */
    void (*declare)(struct dg_sandbox *sandbox, dg_role role);

    dg_budget budget;
    size_t credit;         /* bytes that Lua can allocate before its collector may wake */
    size_t longest_string; /* that there has been, in bytes */
    int line;              /* of the latest error */
    bool collects_early;   /* to stay small, while scripts start */
    bool muted;            /* print does nothing */
} dg_sandbox;

static inline dg_sandbox *dg_sandbox_of(lua_State *lua)
{
    return *(dg_sandbox **)lua_getextraspace(lua);
}

#endif
