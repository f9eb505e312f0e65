/* A prototype is a compiled function. Lua gives each state its own, though all of one but its
 * constants is the same in every vehicle and is never written. So vehicles use the model's. */
#ifndef DG_SCRIPT_SANDBOX_PROTOTYPES_H
#define DG_SCRIPT_SANDBOX_PROTOTYPES_H

#include "base/pool.h"
#include "script/sandbox/context.h"

/* Copies those parts of the function on top of the stack, and of the functions inside it. */
const dg_lua_prototype *dg_keep_prototype(dg_pool *pool, lua_State *lua);
/* The function on top of the stack was just loaded from the same code, and gives up its own. */
void dg_share_prototype(lua_State *lua, const dg_lua_prototype *kept);

/* Whether the function at `index`, or one inside it, has that string among its constants. */
bool dg_function_mentions(lua_State *lua, int index, const char *word);

#endif
