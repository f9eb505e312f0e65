/* A Lua state that cannot reach outside itself, cannot outrun its budgets, and gives the same
 * results on every run. */
#ifndef DG_SCRIPT_SANDBOX_H
#define DG_SCRIPT_SANDBOX_H

#include <lauxlib.h>
#include <lua.h>

#include "base/geometry.h"
#include "base/heap.h"
#include "script/binding/program.h"
#include "script/sandbox/budget.h"
#include "script/sandbox/catalogue.h"

/* The place of the sandbox's message handler, at the bottom of the stack. */
#define DG_HANDLER 1
/* Room on the stack for making a call, from outside any. */
#define DG_SPARE_SLOTS 8

/* The script that is running. */
typedef struct dg_caller {
    const char *file;
    const char *path; /* of its component; NULL while a model loads */
    uint64_t random;  /* the state of its own generator */
    int line;         /* to blame where an error has none of its own, as when memory runs out */
} dg_caller;

typedef struct dg_sandbox {
    lua_State *lua;
    dg_heap *heap;
    const dg_script_options *options;
    const dg_catalogue *catalogue;
    dg_caller *caller;
    void *owner;

    /* Handles input(), parameter() and output(); NULL outside a file's top level. */
    void (*declare)(struct dg_sandbox *sandbox, dg_role role);

    dg_budget budget;
    bool muted; /* print does nothing */
    int line;   /* of the latest error */
} dg_sandbox;

/* A metatable that scripts can neither read nor change. A state makes it when it is first used. */
typedef struct dg_class {
    const char *name; /* for messages; may be NULL */
    const luaL_Reg *methods;
} dg_class;

/* A bare state with all its memory in `heap`, or NULL. */
lua_State *dg_new_lua(dg_heap *heap);
/* False if the heap is too small. */
bool dg_sandbox_open(dg_sandbox *sandbox, dg_heap *heap, const dg_script_options *options,
                     const dg_catalogue *catalogue);
void dg_sandbox_close(dg_sandbox *sandbox);

static inline dg_sandbox *dg_sandbox_of(lua_State *lua)
{
    return *(dg_sandbox **)lua_getextraspace(lua);
}

static inline int dg_call_original(lua_State *lua, dg_original original)
{
    return dg_sandbox_of(lua)->catalogue->originals[original](lua);
}

/* Calls the function below `arguments` values on the stack, with a fresh budget and in the C
 * locale. Leaves its results; or reports its error, naming `doing`, and leaves none. */
bool dg_sandbox_call(dg_sandbox *sandbox, dg_caller *caller, int arguments, int results,
                     const char *doing, dg_errors *errors);

/* Pushes a chunk that can be run many times, each with globals of its own. */
void dg_compile_chunk(lua_State *lua, const char *source);
/* Runs the chunk on top of the stack, and leaves its globals in its place. */
void dg_run_chunk(lua_State *lua);
/* The line that the innermost Lua function is at. */
int dg_current_line(lua_State *lua);
/* Where the function on top of the stack begins; 1 for anything else. */
int dg_line_defined(lua_State *lua);

/* Pushes a new, hidden metatable, with room for `more` entries. */
void dg_push_metatable(lua_State *lua, const luaL_Reg *methods, int more);
/* These two go by the value on top of the stack. */
void dg_set_class(lua_State *lua, const dg_class *its_class);
bool dg_is_metatable_of(lua_State *lua, const dg_class *its_class);
/* The userdata at `index` if it has that class, or else NULL. */
void *dg_to_class(lua_State *lua, int index, const dg_class *its_class);

typedef struct dg_boxed_vector {
    double numbers[3];
    bool frozen;
} dg_boxed_vector;

/* Of a dg_boxed_vector, and of a dg_pose. */
extern const dg_class dg_vector_class, dg_transform_class;

/* A vector that was read from a field is frozen, since changing it would not change the field. */
void dg_push_vector(lua_State *lua, dg_vec vector, bool frozen);
void dg_push_transform(lua_State *lua, dg_pose pose);
/* These also take a table {x, y, z}, and a vector as a translation. */
bool dg_to_vector(lua_State *lua, int index, dg_vec *vector);
bool dg_to_transform(lua_State *lua, int index, dg_pose *pose);

#endif
