/* Where an error arose, and the calls that led to it. */
#ifndef DG_SCRIPT_SANDBOX_TRACE_H
#define DG_SCRIPT_SANDBOX_TRACE_H

#include "base/text.h"
#include "script/sandbox/context.h"

/* Of a deep stack, only so many calls are kept from each end. */
#define DG_INNER_CALLS 5
#define DG_OUTER_CALLS 3

typedef struct dg_trace {
    dg_where where;
    int count;
    struct dg_traced_call {
        dg_where where;
        int skipped;  /* calls between it and the one before */
        bool is_tail; /* it has taken its caller's place */
    } calls[DG_INNER_CALLS + DG_OUTER_CALLS];
} dg_trace;

/* Describes the innermost Lua function, as by "Sl". False if none is running. */
bool dg_find_lua_frame(lua_State *lua, lua_Debug *frame);
/* The line that it is at, or 0, and its file. */
dg_where dg_current_place(lua_State *lua);
/* Where the function on top of the stack begins; the script's first line for anything else. */
dg_where dg_place_defined(lua_State *lua);

/* Takes no memory. */
void dg_trace_calls(lua_State *lua, dg_trace *trace);
/* Returns what follows the position that a message begins with, if it does. */
const char *dg_take_position(const dg_sandbox *sandbox, const char *message, dg_where *where);
/* "; called from a.lua:5, from b.lua:8", or nothing. */
void dg_write_calls(const dg_trace *trace, dg_writer *writer);

#endif
