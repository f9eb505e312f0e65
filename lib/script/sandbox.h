/* A Lua state that cannot reach outside itself, cannot outrun its budgets, and gives the same
 * results on every run. */
#ifndef DG_SCRIPT_SANDBOX_H
#define DG_SCRIPT_SANDBOX_H

#include <lauxlib.h>
#include <lua.h>

#include "base/geometry.h"
#include "base/heap.h"
#include "script/program.h"

/* The script that is running. */
typedef struct dg_caller {
    const char *file;
    const char *path; /* of its component; NULL while a model loads */
    uint64_t random;  /* the state of its own generator */
    int line;         /* to blame where an error has none of its own, as when memory runs out */
} dg_caller;

typedef struct dg_sandbox {
    lua_State *lua;
    const dg_script_options *options;
    dg_caller *caller;
    void *owner;

    /* Handles input(), parameter() and output(); NULL outside a file's top level. */
    void (*declare)(struct dg_sandbox *sandbox, dg_role role);

    double work;    /* done inside library functions, in instructions */
    bool exhausted; /* the instruction budget is spent */
    int line;       /* of the latest error */
} dg_sandbox;

/* All its memory is in `heap`. False if that is too small. */
bool dg_sandbox_open(dg_sandbox *sandbox, dg_heap *heap, const dg_script_options *options);
void dg_sandbox_close(dg_sandbox *sandbox);

static inline dg_sandbox *dg_sandbox_of(lua_State *lua)
{
    return *(dg_sandbox **)lua_getextraspace(lua);
}

/* Calls the function below `arguments` values on the stack, with a fresh budget. The stack holds
 * nothing else but the sandbox's message handler. Reports any error, naming `doing`. */
bool dg_sandbox_call(dg_sandbox *sandbox, dg_caller *caller, int arguments, const char *doing,
                     dg_errors *errors);

/* Gives the chunk on top of the stack globals of its own, runs it, and leaves those in its place.
 */
void dg_run_chunk(lua_State *lua);
/* The line that the innermost Lua function is at. */
int dg_current_line(lua_State *lua);
/* Where the function on top of the stack begins; 1 for anything else. */
int dg_line_defined(lua_State *lua);
/* Counts work that the instruction hook cannot see. */
void dg_charge(lua_State *lua, double instructions);
/* Makes a registry metatable that scripts can neither read nor change. */
void dg_register_class(lua_State *lua, const char *name, const luaL_Reg *methods);

/* These add to the table of globals on top of the stack. */
void dg_open_library(lua_State *lua);
void dg_open_ordering(lua_State *lua);
void dg_open_geometry(lua_State *lua);

/* A vector that was read from a field is frozen, since changing it would not change the field. */
void dg_push_vector(lua_State *lua, dg_vec vector, bool frozen);
void dg_push_transform(lua_State *lua, dg_pose pose);
/* These also take a table {x, y, z}, and a vector as a translation. */
bool dg_to_vector(lua_State *lua, int index, dg_vec *vector);
bool dg_to_transform(lua_State *lua, int index, dg_pose *pose);

#endif
