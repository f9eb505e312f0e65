/* What keeps a call short. There are three rules:
 *
 * 1. Work is counted in instructions: Lua's own, and what a library function counts before it
 *    runs, if the size of its arguments does not bound its time.
 * 2. Memory is limited, and so is the traffic: all that one call allocates.
 * 3. One instruction or library function can then take no longer than a pass over that memory. A
 *    limit on processor time ends a loop of such. No other rule reads a clock.
 *
 * A hook sees to all three. It is left off while a call is sure to be short: while it has fuel (see
 * fuel.h), has spent little, and memory holds nothing large. */
#ifndef DG_SCRIPT_SANDBOX_BUDGET_H
#define DG_SCRIPT_SANDBOX_BUDGET_H

#include "base/text.h"
#include "script/sandbox/context.h"

/* A lua_Alloc, whose context is a sandbox. */
void *dg_allocate(void *context, void *block, size_t old_size, size_t new_size);
/* Whether to collect garbage early, which takes longer. That ends once memory is large. */
void dg_collect_early(dg_sandbox *sandbox, bool early);

/* For a new call, by the sandbox's caller. */
void dg_budget_renew(dg_sandbox *sandbox);
/* The fuel for a call into so many bytes of code. */
int dg_fuel_for(const dg_script_options *options, size_t code_size);
/* What a script calls when its fuel is spent. */
int dg_refuel(lua_State *lua);
/* Sets the hook, before work that has not been counted to this call. */
void dg_watch(dg_sandbox *sandbox);

/* These raise an error if it is too much, or if the time is up. */
void dg_count_work(lua_State *lua, double instructions);
void dg_count_traffic(lua_State *lua, double bytes);
/* Raises the error. From then on every instruction fails, so nothing can catch it and carry on. */
void dg_exhaust(lua_State *lua, dg_overrun overrun);
void dg_describe_overrun(const dg_sandbox *sandbox, dg_overrun overrun, dg_writer *writer);

#endif
