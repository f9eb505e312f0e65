/* The functions that could escape a budget, reveal an address, or reach outside the sandbox. */
#include "base/random.h"
#include "script/sandbox/budget.h"
#include "script/sandbox/modules.h"

/* Calls the function at `function`, passing on the errors that must not be caught. */
static bool try_call(lua_State *lua, int function)
{
    dg_heap_touch(dg_sandbox_of(lua)->heap); /* as the sandbox's message handler would */
    const int status = lua_pcall(lua, lua_gettop(lua) - function, LUA_MULTRET, 0);
    if (status == LUA_ERRMEM || dg_sandbox_of(lua)->budget.starved)
        dg_exhaust(lua, DG_PAST_MEMORY);
    if (status != LUA_OK)
        dg_count_work(lua, 50);
    luaL_checkstack(lua, 2, NULL);
    return status == LUA_OK;
}

static int guarded_pcall(lua_State *lua)
{
    luaL_checkany(lua, 1);
    lua_pushboolean(lua, try_call(lua, 1));
    lua_insert(lua, 1);
    return lua_gettop(lua);
}

/* The handler runs after the stack has unwound: before that, the budget would not apply to it. */
static int guarded_xpcall(lua_State *lua)
{
    luaL_checktype(lua, 2, LUA_TFUNCTION);
    lua_pushvalue(lua, 1);
    lua_copy(lua, 2, 1);
    lua_replace(lua, 2);
    const bool succeeded = try_call(lua, 2);
    if (succeeded)
        lua_remove(lua, 1);
    else
        lua_call(lua, 1, 1);
    lua_pushboolean(lua, succeeded);
    lua_insert(lua, 1);
    return lua_gettop(lua);
}

/* The metatables of strings, of userdata and of modules serve all scripts, so none may see them. */
static bool has_shared_metatable(lua_State *lua)
{
    const int type = lua_type(lua, 1);
    return type == LUA_TSTRING || lua_isuserdata(lua, 1) ||
           (type == LUA_TTABLE && dg_module_of(lua, 1) != DG_MODULES);
}

static int guarded_getmetatable(lua_State *lua)
{
    if (!has_shared_metatable(lua))
        return dg_call_original(lua, DG_LUA_GETMETATABLE);
    lua_pushboolean(lua, false);
    return 1;
}

static int type_of_entry(lua_State *lua, int table, const char *name)
{
    lua_pushstring(lua, name);
    const int type = lua_rawget(lua, table);
    lua_pop(lua, 1);
    return type;
}

/* Finalizers run outside the budget, a __mode would do nothing, and Lua follows a __call that is a
 * table without end. */
static int guarded_setmetatable(lua_State *lua)
{
    static const char *const refused[] = {"__gc", "__mode"};
    luaL_checktype(lua, 1, LUA_TTABLE);
    if (has_shared_metatable(lua))
        return luaL_error(lua, "cannot change a protected metatable");
    for (size_t i = 0; i < DG_COUNT(refused) && lua_istable(lua, 2); i++)
        if (type_of_entry(lua, 2, refused[i]) != LUA_TNIL)
            return luaL_error(lua, "scripts cannot use %s", refused[i]);
    luaL_argcheck(lua, !lua_istable(lua, 2) || type_of_entry(lua, 2, "__call") != LUA_TTABLE, 2,
                  "its __call must be a function");
    return dg_call_original(lua, DG_LUA_SETMETATABLE);
}

/* Replaces a value that would print as an address by the name of its type. */
static void hide_address(lua_State *lua, int index)
{
    if (lua_type(lua, index) <= LUA_TSTRING && !lua_islightuserdata(lua, index))
        return;
    if (luaL_getmetafield(lua, index, "__tostring") != LUA_TNIL) {
        lua_pop(lua, 1);
        return;
    }
    lua_pushstring(lua, luaL_typename(lua, index));
    lua_replace(lua, index);
}

static int plain_tostring(lua_State *lua)
{
    hide_address(lua, 1);
    return dg_call_original(lua, DG_LUA_TOSTRING);
}

static int plain_format(lua_State *lua)
{
    for (const char *c = luaL_checkstring(lua, 1); (c = strchr(c, '%'));) {
        c += 1 + strspn(c + 1, "-+ #.0123456789");
        luaL_argcheck(lua, *c != 'p', 1, "scripts cannot use %p");
        c += *c != '\0';
    }
    for (int i = 2; i <= lua_gettop(lua); i++)
        hide_address(lua, i);
    return dg_call_original(lua, DG_LUA_FORMAT);
}

static int print_line(lua_State *lua)
{
    const dg_sandbox *sandbox = dg_sandbox_of(lua);
    const int count = lua_gettop(lua);
    luaL_Buffer line;
    dg_count_work(lua, 1000);
    for (int i = 1; i <= count; i++)
        hide_address(lua, i);
    luaL_buffinit(lua, &line);
    for (int i = 1; i <= count; i++) {
        luaL_addstring(&line, i > 1 ? "\t" : "");
        luaL_tolstring(lua, i, NULL);
        dg_count_work(lua, 1 + (double)lua_rawlen(lua, -1));
        luaL_addvalue(&line);
    }
    luaL_pushresult(&line);
    if (sandbox->options->print && sandbox->caller->path && !sandbox->muted)
        sandbox->options->print(sandbox->options->user, sandbox->caller->path,
                                lua_tostring(lua, -1));
    return 0;
}

static int seeded_random(lua_State *lua)
{
    const int count = lua_gettop(lua);
    uint64_t *state = &dg_sandbox_of(lua)->caller->random;
    if (count == 0) {
        lua_pushnumber(lua, dg_random_share(state));
        return 1;
    }
    const lua_Integer low = count > 1 ? luaL_checkinteger(lua, 1) : 1;
    const lua_Integer high = luaL_checkinteger(lua, count > 1 ? 2 : 1);
    luaL_argcheck(lua, low <= high, count, "interval is empty");
    const uint64_t span = (uint64_t)high - (uint64_t)low + 1, bits = dg_random_bits(state);
    const uint64_t drawn = (uint64_t)low + (span ? bits % span : bits);
    lua_pushinteger(lua, (lua_Integer)drawn);
    return 1;
}

static int reseed(lua_State *lua)
{
    dg_sandbox_of(lua)->caller->random = (uint64_t)luaL_checkinteger(lua, 1);
    return 0;
}

const dg_replacement dg_guarded_functions[] = {
    {DG_GLOBALS, DG_NO_ORIGINAL, "pcall", guarded_pcall},
    {DG_GLOBALS, DG_NO_ORIGINAL, "xpcall", guarded_xpcall},
    {DG_GLOBALS, DG_LUA_GETMETATABLE, "getmetatable", guarded_getmetatable},
    {DG_GLOBALS, DG_LUA_SETMETATABLE, "setmetatable", guarded_setmetatable},
    {DG_GLOBALS, DG_LUA_TOSTRING, "tostring", plain_tostring},
    {DG_GLOBALS, DG_NO_ORIGINAL, "print", print_line},
    {DG_STRING_MODULE, DG_LUA_FORMAT, "format", plain_format},
    {DG_MATH, DG_NO_ORIGINAL, "random", seeded_random},
    {DG_MATH, DG_NO_ORIGINAL, "randomseed", reseed},
    {0}};
