/* The part of Lua's standard library that scripts get. Functions that could escape a budget or
 * reveal an address are wrapped. None has an upvalue, so that a pointer is all there is to each. */
#include <lualib.h>
#include <stdlib.h>

#include "base/random.h"
#include "script/sandbox/sandbox.h"

/* Calls the function at `function`, passing on the errors that must not be caught. */
static bool try_call(lua_State *lua, int function)
{
    dg_charge(lua, 1 + lua_gettop(lua) / 16.0);
    const int status = lua_pcall(lua, lua_gettop(lua) - function, LUA_MULTRET, 0);
    if (status == LUA_ERRMEM)
        dg_exhaust(lua, DG_PAST_MEMORY);
    if (status != LUA_OK)
        dg_charge_caught_error(lua);
    dg_charge(lua, lua_gettop(lua) / 16.0);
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

/* Finalizers run outside the budget, and weak tables would show when the collector ran. Lua follows
 * a __call that is a table without end. */
static int guarded_setmetatable(lua_State *lua)
{
    static const char *const refused[] = {"__gc", "__mode"};
    for (size_t i = 0; i < DG_COUNT(refused) && lua_istable(lua, 2); i++) {
        lua_pushstring(lua, refused[i]);
        if (lua_rawget(lua, 2) != LUA_TNIL)
            return luaL_error(lua, "scripts cannot use %s", refused[i]);
        lua_pop(lua, 1);
    }
    if (lua_istable(lua, 2)) {
        lua_pushliteral(lua, "__call");
        luaL_argcheck(lua, lua_rawget(lua, 2) != LUA_TTABLE, 2, "its __call must be a function");
        dg_watch_metatable(lua, 2);
    }
    return dg_call_original(lua, DG_SETMETATABLE);
}

/* Replaces a value that would print as an address by the name of its type. */
static void hide_address(lua_State *lua, int index)
{
    if (lua_type(lua, index) <= LUA_TSTRING)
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
    dg_charge(lua, DG_NUMERAL_WORK);
    hide_address(lua, 1);
    return dg_call_original(lua, DG_TOSTRING);
}

/* At worst, %q escapes each byte, and %f writes each digit before the point. */
static double formatting_work(lua_State *lua, int index)
{
    int exponent = 0;
    if (lua_type(lua, index) == LUA_TSTRING)
        return 1 + (double)lua_rawlen(lua, index);
    if (isfinite(lua_tonumber(lua, index)))
        (void)frexp(lua_tonumber(lua, index), &exponent);
    return 4 * DG_NUMERAL_WORK + abs(exponent) / 6.0;
}

static int plain_format(lua_State *lua)
{
    for (int i = lua_gettop(lua); i > 0; i--)
        dg_charge(lua, formatting_work(lua, i));
    for (const char *c = luaL_checkstring(lua, 1); (c = strchr(c, '%'));) {
        c += 1 + strspn(c + 1, "-+ #.0123456789");
        luaL_argcheck(lua, *c != 'p', 1, "scripts cannot use %p");
        c += *c != '\0';
    }
    for (int i = 2; i <= lua_gettop(lua); i++)
        hide_address(lua, i);
    return dg_call_original(lua, DG_FORMAT);
}

static int print_line(lua_State *lua)
{
    const dg_sandbox *sandbox = dg_sandbox_of(lua);
    const int count = lua_gettop(lua);
    luaL_Buffer line;
    dg_charge(lua, 1000);
    for (int i = 1; i <= count; i++)
        hide_address(lua, i);
    luaL_buffinit(lua, &line);
    for (int i = 1; i <= count; i++) {
        luaL_addstring(&line, i > 1 ? "\t" : "");
        luaL_tolstring(lua, i, NULL);
        dg_charge(lua, DG_NUMERAL_WORK + (double)lua_rawlen(lua, -1));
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

static int clamp(lua_State *lua)
{
    const double value = luaL_checknumber(lua, 1);
    const double low = luaL_checknumber(lua, 2), high = luaL_checknumber(lua, 3);
    lua_pushvalue(lua, value < low ? 2 : value > high ? 3 : 1);
    return 1;
}

void dg_wrap(lua_State *lua, const char *name, lua_CFunction wrapper, lua_CFunction *original)
{
    lua_getfield(lua, -1, name);
    *original = lua_tocfunction(lua, -1);
    lua_pop(lua, 1);
    lua_pushcfunction(lua, wrapper);
    lua_setfield(lua, -2, name);
}

static void open_module(lua_State *lua, lua_CFunction open)
{
    lua_pushcfunction(lua, open);
    lua_call(lua, 0, 1);
}

static void open_base(lua_State *lua, lua_CFunction *originals)
{
    static const char *const kept[] = {"assert", "error",    "getmetatable", "ipairs",  "rawequal",
                                       "rawget", "rawlen",   "rawset",       "select",  "tonumber",
                                       "type",   "_VERSION", "setmetatable", "tostring"};
    static const luaL_Reg added[] = {{"pcall", guarded_pcall},
                                     {"xpcall", guarded_xpcall},
                                     {"print", print_line},
                                     {"clamp", clamp},
                                     {NULL, NULL}};
    open_module(lua, luaopen_base);
    for (size_t i = 0; i < DG_COUNT(kept); i++) {
        lua_getfield(lua, -1, kept[i]);
        lua_setfield(lua, -3, kept[i]);
    }
    lua_pop(lua, 1);
    luaL_setfuncs(lua, added, 0);
    dg_wrap(lua, "setmetatable", guarded_setmetatable, &originals[DG_SETMETATABLE]);
    dg_wrap(lua, "tostring", plain_tostring, &originals[DG_TOSTRING]);
}

static void open_string(lua_State *lua, lua_CFunction *originals)
{
    open_module(lua, luaopen_string);
    dg_wrap(lua, "format", plain_format, &originals[DG_FORMAT]);
    dg_open_patterns(lua);
    lua_pushnil(lua);
    lua_setfield(lua, -2, "dump");
    lua_setfield(lua, -2, "string");
}

void dg_open_library(lua_State *lua, dg_catalogue *catalogue)
{
    static const luaL_Reg random[] = {
        {"random", seeded_random}, {"randomseed", reseed}, {NULL, NULL}};
    lua_CFunction *originals = catalogue->originals;
    open_base(lua, originals);
    open_string(lua, originals);

    open_module(lua, luaopen_math);
    luaL_setfuncs(lua, random, 0);
    lua_setfield(lua, -2, "math");

    open_module(lua, luaopen_table);
    lua_setfield(lua, -2, "table");
}
