/* A weak table would show when the collector ran, and a script can add __mode to a metatable at any
 * time, unseen. So once a script has set a metatable, Lua no longer collects by itself. That is
 * done here, when memory has doubled, with every __mode out of sight meanwhile. */
#include "script/sandbox/sandbox.h"

/* Its address is the registry's key for a table whose weak keys are the scripts' metatables. */
static const char WATCHED = 0;

static void plan_collection(lua_State *lua)
{
    dg_budget *budget = &dg_sandbox_of(lua)->budget;
    const uint32_t used = (uint32_t)lua_gc(lua, LUA_GCCOUNT) + 1;
    budget->collects_at = 2 * used;
    budget->allowance = 1024 * used;
}

static void begin_watching(lua_State *lua)
{
    lua_createtable(lua, 0, 2);
    lua_pushliteral(lua, "k");
    lua_setfield(lua, -2, "__mode");
    lua_pushvalue(lua, -1);
    lua_setmetatable(lua, -2);
    lua_rawsetp(lua, LUA_REGISTRYINDEX, &WATCHED);
    lua_gc(lua, LUA_GCSTOP);
    dg_sandbox_of(lua)->budget.unguarded = false;
    plan_collection(lua);
}

void dg_watch_metatable(lua_State *lua, int index)
{
    index = lua_absindex(lua, index);
    if (!dg_sandbox_of(lua)->budget.collects_at)
        begin_watching(lua);
    lua_rawgetp(lua, LUA_REGISTRYINDEX, &WATCHED);
    lua_pushvalue(lua, index);
    lua_pushboolean(lua, false);
    lua_rawset(lua, -3);
    lua_pop(lua, 1);
}

/* Swaps each __mode that is a string with the `false` that its metatable has in the list, or back.
 * Returns whether there was any. Both keys exist and Lua keeps the name, so nothing is allocated.
 */
static bool swap_modes(lua_State *lua)
{
    enum {
        LIST = 1,
        METATABLE,
        KEPT,
        MODE
    };
    const int base = lua_gettop(lua);
    bool any = false;
    lua_rawgetp(lua, LUA_REGISTRYINDEX, &WATCHED);
    for (lua_pushnil(lua); lua_next(lua, base + LIST); lua_settop(lua, base + METATABLE)) {
        if (!lua_istable(lua, base + METATABLE))
            continue;
        lua_pushliteral(lua, "__mode");
        if (lua_rawget(lua, base + METATABLE) != LUA_TSTRING && !lua_toboolean(lua, base + KEPT))
            continue;
        any = true;
        lua_pushvalue(lua, base + METATABLE);
        lua_insert(lua, base + MODE);
        lua_rawset(lua, base + LIST);
        lua_pushliteral(lua, "__mode");
        lua_insert(lua, base + KEPT);
        lua_rawset(lua, base + METATABLE);
    }
    lua_settop(lua, base);
    return any;
}

void dg_collect(lua_State *lua)
{
    const bool watches = dg_sandbox_of(lua)->budget.collects_at != 0;
    if (watches && !lua_checkstack(lua, DG_SPARE_SLOTS))
        return;
    const bool hidden = watches && swap_modes(lua);
    lua_gc(lua, LUA_GCCOLLECT);
    if (hidden)
        swap_modes(lua);
    if (watches)
        plan_collection(lua);
}

/* When the heap is full, Lua collects whatever it has been told. The hook then comes here before
 * the next instruction, so a __mode that had an effect is still there. */
bool dg_tend_collector(lua_State *lua)
{
    dg_budget *budget = &dg_sandbox_of(lua)->budget;
    if (budget->unguarded) {
        if (!lua_checkstack(lua, DG_SPARE_SLOTS))
            return false;
        if (swap_modes(lua)) {
            swap_modes(lua);
            return false;
        }
        budget->unguarded = false;
        plan_collection(lua);
    }
    if (!budget->allowance || (uint32_t)lua_gc(lua, LUA_GCCOUNT) >= budget->collects_at)
        dg_collect(lua);
    return true;
}
