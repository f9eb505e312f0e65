/* `require`. A module is a chunk that runs once for each instance, with the script's globals and
 * its fuel. Only a top level may ask for one, so no step reads a file or makes a function of one.
 */
#ifndef DG_SCRIPT_SANDBOX_REQUIRE_H
#define DG_SCRIPT_SANDBOX_REQUIRE_H

#include "script/sandbox/context.h"

int dg_require_module(lua_State *lua);
/* After a top level, even one that failed. Its modules last as long as it has kept hold of them. */
void dg_forget_modules(lua_State *lua);
/* Takes a key out of the registry, with no allocation. */
void dg_unregister(lua_State *lua, const void *key);

#endif
