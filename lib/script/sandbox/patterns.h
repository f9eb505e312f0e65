/* Lua's matcher cannot be interrupted, and takes years over some short patterns. No formula in the
 * lengths tells those from honest ones, so each search is first made here, only to count its steps.
 */
#ifndef DG_SCRIPT_SANDBOX_PATTERNS_H
#define DG_SCRIPT_SANDBOX_PATTERNS_H

#include <lua.h>
#include <stdbool.h>

typedef struct dg_search {
    lua_Integer start; /* as the script gives it: from 1, or negative */
    lua_Integer most;  /* matches */
    bool may_anchor;   /* at a leading '^' */
    bool plain;
} dg_search;

/* Counts the work of searching the first argument for the second. Returns how many matches there
 * are. */
lua_Integer dg_count_search(lua_State *lua, dg_search search);

#endif
