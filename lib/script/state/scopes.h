/* The data of the script that dg_run_on runs on, by name: self.state, its globals, and its
 * file-level locals. */
#ifndef DG_SCRIPT_STATE_SCOPES_H
#define DG_SCRIPT_STATE_SCOPES_H

#include "script/state/packing.h"

enum {
    DG_IN_STATE,
    DG_IN_GLOBALS,
    DG_IN_LOCALS,
    DG_SCOPES
};

/* Pushes a table for each, of which the last is a copy. Returns where the first is. */
int dg_push_scopes(lua_State *lua);
/* Writes such a copy back. */
void dg_set_locals(lua_State *lua, int locals);
/* Replaces the name on top of the stack by its key in that copy: the name, a space, and how many
 * variables have had it so far, which the table at `taken` counts. */
void dg_make_local_key(lua_State *lua, int taken);
/* Pushes a table that has `true` under the key of each variable. */
void dg_push_declared(lua_State *lua);

#endif
