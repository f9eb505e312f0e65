/* What the C functions of a sandbox find behind its Lua state. */
#ifndef DG_SCRIPT_SANDBOX_CONTEXT_H
#define DG_SCRIPT_SANDBOX_CONTEXT_H

#include <lauxlib.h>
#include <lua.h>

#include "base/assert.h"
#include "base/errors.h"
#include "base/heap.h"
#include "drivegraph.h"
#include "script/sandbox/layout.h"
#include "script/sandbox/options.h"

/* Lua knows a script's own file by this name, and a module's by the module's. */
#define DG_SCRIPT_CHUNK "script"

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

struct dg_sandbox;

/* What a sandbox asks of its owner, about the running script. The first two are for a top level. */
typedef struct dg_binder {
    /* Handles input(), parameter() and output(). */
    void (*declare)(struct dg_sandbox *sandbox, dg_role role);
    /* Pushes the name and the function of the chunk that `name` means in the chunk `from`. */
    void (*push_module)(struct dg_sandbox *sandbox, const char *from, const char *name);
    /* NULL if it has no such chunk. */
    const char *(*path_of)(const struct dg_sandbox *sandbox, const char *chunk);
} dg_binder;

typedef struct dg_sandbox {
    lua_State *lua;
    dg_heap *heap;
    const dg_script_options *options;
    const struct dg_library *library;
    dg_caller *caller;
    struct dg_trace *trace; /* of the present call's error */
    void *owner;
    const dg_binder *binder; /* may be NULL */

    dg_budget budget;
    size_t credit;         /* bytes that Lua can allocate before its collector may wake */
    size_t longest_string; /* that there has been, in bytes */
    bool at_top_level;
    bool collects_early; /* to stay small, while scripts start */
    bool muted;          /* print does nothing */
} dg_sandbox;

static inline dg_sandbox *dg_sandbox_of(lua_State *lua)
{
    return *(dg_sandbox **)lua_getextraspace(lua);
}

#endif
