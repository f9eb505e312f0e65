/* A Lua state that cannot reach outside itself, cannot outrun its budgets, and gives the same
 * results on every run. */
#ifndef DG_SCRIPT_SANDBOX_SANDBOX_H
#define DG_SCRIPT_SANDBOX_SANDBOX_H

#include "base/errors.h"
#include "script/sandbox/budget.h"
#include "script/sandbox/modules.h"

/* The place of the message handler, at the bottom of the stack. */
#define DG_HANDLER 1
/* Room on the stack for making a call, from outside any. */
#define DG_SPARE_SLOTS 8

/* All its memory is in `heap`. False if that is too small. */
bool dg_sandbox_open(dg_sandbox *sandbox, dg_heap *heap, const dg_script_options *options,
                     const dg_library *library);
void dg_sandbox_close(dg_sandbox *sandbox);

/* Calls the function below `arguments` values on the stack, with a fresh budget and in the C
 * locale. Leaves its results; or reports its error, naming `doing`, and leaves none. */
bool dg_sandbox_call(dg_sandbox *sandbox, dg_caller *caller, int arguments, int results,
                     const char *doing, dg_errors *errors);

void dg_collect(dg_sandbox *sandbox);
/* From here on, the collector favours speed over size. */
void dg_end_starting(dg_sandbox *sandbox);
/* As dg_heap_save and dg_heap_roll_back, between calls. */
bool dg_sandbox_save(dg_sandbox *sandbox, dg_heap_copy *copy, dg_region room);
void dg_sandbox_roll_back(dg_sandbox *sandbox, const dg_heap_copy *copy);

/* Pushes a chunk that can be run many times, each with globals of its own. */
void dg_compile_chunk(lua_State *lua, const char *source, const char *name);
/* Runs the chunk on top of the stack, and leaves its globals in its place. */
void dg_run_chunk(lua_State *lua);

#endif
