#include "script/sandbox.h"

#include <limits.h>
#include <stdlib.h>

#define SHARED "dg.shared"
#define GLOBALS "dg.globals"
#define HANDLER 1 /* its place on the stack */

static void *allocate(void *heap, void *block, size_t old_size, size_t new_size)
{
    return dg_heap_resize(heap, block, block ? old_size : 0, new_size);
}

/* From now on every instruction fails, so nothing can catch the error and carry on. */
static void exhaust(lua_State *lua, lua_Debug *event)
{
    (void)event;
    dg_sandbox *sandbox = dg_sandbox_of(lua);
    sandbox->exhausted = true;
    lua_sethook(lua, exhaust, LUA_MASKCOUNT, 1);
    lua_pushfstring(lua, "ran past its budget of %d instructions; is there an endless loop?",
                    sandbox->options->instructions);
    lua_error(lua);
}

void dg_charge(lua_State *lua, double instructions)
{
    dg_sandbox *sandbox = dg_sandbox_of(lua);
    sandbox->work += dg_max(instructions, 0);
    if (sandbox->work > sandbox->options->instructions)
        exhaust(lua, NULL);
}

int dg_current_line(lua_State *lua)
{
    lua_Debug frame;
    for (int level = 0; lua_getstack(lua, level, &frame); level++)
        if (lua_getinfo(lua, "l", &frame) && frame.currentline > 0)
            return frame.currentline;
    return 0;
}

int dg_line_defined(lua_State *lua)
{
    lua_Debug function = {0};
    if (lua_isfunction(lua, -1)) {
        lua_pushvalue(lua, -1);
        lua_getinfo(lua, ">S", &function);
    }
    return function.linedefined > 0 ? function.linedefined : 1;
}

static int note_line(lua_State *lua)
{
    const int line = dg_current_line(lua);
    if (line)
        dg_sandbox_of(lua)->line = line;
    return 1;
}

/* Chunks are all named "script", so that a position can be told from the message after it. */
static const char *take_position(const char *message, int *line)
{
    static const char chunk[] = "script:";
    if (!dg_starts_with(message, chunk))
        return message;
    char *end = NULL;
    const long number = strtol(message + strlen(chunk), &end, 10);
    if (!dg_starts_with(end, ": ") || number < 1 || number > INT_MAX)
        return message;
    *line = (int)number;
    return end + 2;
}

static void report(dg_sandbox *sandbox, int status, const char *doing, dg_errors *errors)
{
    const dg_caller *caller = sandbox->caller;
    char text[128] = "";
    const char *message = text;
    if (status == LUA_ERRMEM)
        dg_write(&(dg_writer){text, sizeof text, 0},
                 "ran past the scripts' budget of %zu KiB of memory",
                 sandbox->options->memory / 1024);
    else if (lua_type(sandbox->lua, -1) == LUA_TSTRING)
        message = take_position(lua_tostring(sandbox->lua, -1), &sandbox->line);
    else
        message = "raised an error that is not a string";
    const dg_where where = {caller->file, sandbox->line};
    if (caller->path)
        dg_report(errors, where, "%s (in %s of %s)", message, doing, caller->path);
    else
        dg_report(errors, where, "%s", message);
}

bool dg_sandbox_call(dg_sandbox *sandbox, dg_caller *caller, int arguments, const char *doing,
                     dg_errors *errors)
{
    lua_State *lua = sandbox->lua;
    sandbox->caller = caller;
    sandbox->work = 0;
    sandbox->exhausted = false;
    sandbox->line = caller->line;
    lua_sethook(lua, exhaust, LUA_MASKCOUNT, sandbox->options->instructions);
    const int status = lua_pcall(lua, arguments, 0, HANDLER);
    if (status == LUA_OK)
        return true;
    report(sandbox, status, doing, errors);
    lua_settop(lua, HANDLER);
    return false;
}

void dg_register_class(lua_State *lua, const char *name, const luaL_Reg *methods)
{
    luaL_newmetatable(lua, name);
    luaL_setfuncs(lua, methods, 0);
    lua_pushboolean(lua, false);
    lua_setfield(lua, -2, "__metatable");
    lua_pop(lua, 1);
}

/* A script gets each standard name when it first asks, and its own copy of each library. */
static int inherit_global(lua_State *lua)
{
    lua_getfield(lua, LUA_REGISTRYINDEX, SHARED);
    lua_pushvalue(lua, 2);
    const int type = lua_rawget(lua, 3);
    if (type == LUA_TNIL)
        return 1;
    if (type == LUA_TTABLE) {
        lua_newtable(lua);
        for (lua_pushnil(lua); lua_next(lua, 4);) {
            lua_pushvalue(lua, -2);
            lua_insert(lua, -2);
            lua_rawset(lua, 5);
        }
    }
    lua_pushvalue(lua, 2);
    lua_pushvalue(lua, -2);
    lua_rawset(lua, 1);
    return 1;
}

void dg_run_chunk(lua_State *lua)
{
    lua_newtable(lua);
    luaL_setmetatable(lua, GLOBALS);
    lua_pushvalue(lua, -1);
    lua_setfield(lua, -2, "_G");
    lua_pushvalue(lua, -1);
    lua_setupvalue(lua, -3, 1);
    lua_insert(lua, -2);
    lua_call(lua, 0, 0);
}

static int declare(lua_State *lua)
{
    dg_sandbox *sandbox = dg_sandbox_of(lua);
    if (!sandbox->declare)
        return luaL_error(lua, "fields are declared at the top of the file, not in a callback");
    sandbox->declare(sandbox, (dg_role)lua_tointeger(lua, lua_upvalueindex(1)));
    return 0;
}

static int furnish(lua_State *lua)
{
    static const dg_role roles[] = {DG_INPUT, DG_PARAMETER, DG_OUTPUT};
    lua_newtable(lua);
    dg_open_library(lua);
    dg_open_ordering(lua);
    dg_open_geometry(lua);
    for (size_t i = 0; i < DG_COUNT(roles); i++) {
        lua_pushinteger(lua, roles[i]);
        lua_pushcclosure(lua, declare, 1);
        lua_setfield(lua, -2, dg_role_names[roles[i]]);
    }
    lua_setfield(lua, LUA_REGISTRYINDEX, SHARED);
    dg_register_class(lua, GLOBALS, (const luaL_Reg[]){{"__index", inherit_global}, {NULL, NULL}});
    return 0;
}

bool dg_sandbox_open(dg_sandbox *sandbox, dg_heap *heap, const dg_script_options *options)
{
    lua_State *lua = lua_newstate(allocate, heap);
    *sandbox = (dg_sandbox){.lua = lua, .options = options};
    if (!lua)
        return false;
    *(dg_sandbox **)lua_getextraspace(lua) = sandbox;
    lua_pushcfunction(lua, note_line);
    lua_pushcfunction(lua, furnish);
    return lua_pcall(lua, 0, 0, 0) == LUA_OK;
}

void dg_sandbox_close(dg_sandbox *sandbox)
{
    if (sandbox->lua)
        lua_close(sandbox->lua);
    sandbox->lua = NULL;
}
