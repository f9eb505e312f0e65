#include "script/sandbox/require.h"

#include "script/sandbox/budget.h"
#include "script/sandbox/fuel.h"
#include "script/sandbox/modules.h"
#include "script/sandbox/trace.h"

/* With a suffix, it must fit in the LUA_IDSIZE of a position. */
#define LONGEST_NAME 50
#define DEEPEST_NESTING 32
#define ROOM_FOR_A_MESSAGE 8 /* values. A larger stack would be copied in each step. */
#define MOST_SEARCHED_LEVELS 500

enum {
    NAME = 1,
    CHUNK, /* its name, which calls further in look for */
    FUNCTION,
    RESULTS
}; /* on the stack */

/* Its address is the registry's key to what each module has returned, by its chunk's name. */
static const char LOADED = 0;

/* No such name can lead out of a folder. */
static bool is_module_name(const char *name, size_t length)
{
    bool at_start = true;
    for (const char *c = name; c < name + length; c++) {
        const bool divides = *c == '.' || *c == '/';
        if (divides ? at_start : !dg_is_word_character(*c) && *c != '-' && !(*c & 0x80))
            return false;
        at_start = divides;
    }
    return !at_start;
}

static const char *check_name(lua_State *lua)
{
    static const char *const withheld[] = {"coroutine", "debug", "io", "os",
                                           "package",   "utf8",  NULL};
    size_t length;
    const char *name = luaL_checklstring(lua, NAME, &length);
    if (length > LONGEST_NAME)
        luaL_error(lua, "a module's name may have at most %d bytes", LONGEST_NAME);
    if (strspn(name, "/\\~") || strstr(name, "..") || strchr(name, ':'))
        luaL_error(lua,
                   "the module '%s' is outside the allowed folders; put it beside the script, or "
                   "its folder on DRIVEGRAPH_PATH",
                   name);
    if (!is_module_name(name, length) || dg_has_extension(name, ".lua"))
        luaL_error(lua, "'%s' is not a module's name; for a/b.lua, write require(\"a.b\")", name);
    if (dg_word_index(withheld, name) >= 0)
        luaL_error(lua, "scripts cannot use Lua's '%s' library", name);
    return name;
}

/* Pushes the chunk of each `require` that this one is inside, from the innermost. */
static void push_waiting(lua_State *lua)
{
    lua_Debug frame;
    for (int level = 1; level < MOST_SEARCHED_LEVELS && lua_getstack(lua, level, &frame); level++) {
        dg_count_work(lua, level / 16.0);
        luaL_checkstack(lua, ROOM_FOR_A_MESSAGE, NULL);
        lua_getinfo(lua, "f", &frame);
        const bool waits = lua_tocfunction(lua, -1) == dg_require_module;
        lua_pop(lua, 1);
        if (waits)
            lua_getlocal(lua, &frame, CHUNK);
        if (lua_gettop(lua) - RESULTS == DEEPEST_NESTING)
            luaL_error(lua, "modules are nested more than %d deep", DEEPEST_NESTING);
    }
    lua_pushliteral(lua, DG_SCRIPT_CHUNK);
}

static void check_for_circle(lua_State *lua)
{
    push_waiting(lua);
    int first = lua_gettop(lua);
    while (first > RESULTS && !lua_rawequal(lua, first, CHUNK))
        first--;
    if (first > RESULTS) {
        lua_pushliteral(lua, "");
        for (; first > RESULTS; first--, lua_concat(lua, 2))
            lua_pushfstring(lua, "%s -> ", lua_tostring(lua, first));
        luaL_error(lua, "modules require each other in a circle: %s%s", lua_tostring(lua, -1),
                   lua_tostring(lua, CHUNK));
    }
    lua_settop(lua, RESULTS);
}

/* Leaves what it returns. */
static void run_module(lua_State *lua, lua_Debug *caller)
{
    lua_getinfo(lua, "f", caller);
    lua_upvaluejoin(lua, FUNCTION, DG_FUEL, -1, DG_FUEL);
    lua_upvaluejoin(lua, FUNCTION, DG_REFUEL, -1, DG_REFUEL);
    lua_copy(lua, FUNCTION, -1);
    lua_pushglobaltable(lua);
    lua_call(lua, 1, 1);
    if (lua_isnil(lua, -1))
        lua_pushboolean(lua, true);
}

int dg_require_module(lua_State *lua)
{
    dg_sandbox *sandbox = dg_sandbox_of(lua);
    lua_Debug caller;
    if (!sandbox->at_top_level || !dg_find_lua_frame(lua, &caller))
        return luaL_error(lua, "modules are required at the top of the file, not in a callback");
    const char *name = check_name(lua);
    const dg_builtin *builtin = dg_builtin_named(lua, DG_GLOBALS, name, strlen(name));
    if (builtin && builtin->kind == DG_A_MODULE) {
        lua_getglobal(lua, name);
        return 1;
    }
    lua_settop(lua, NAME);
    sandbox->binder->push_module(sandbox, caller.short_src, luaL_gsub(lua, name, "/", "."));
    lua_remove(lua, CHUNK);
    if (lua_rawgetp(lua, LUA_REGISTRYINDEX, &LOADED) == LUA_TNIL) {
        lua_newtable(lua);
        lua_copy(lua, -1, RESULTS);
        lua_rawsetp(lua, LUA_REGISTRYINDEX, &LOADED);
    }
    if (lua_getfield(lua, RESULTS, lua_tostring(lua, CHUNK)) != LUA_TNIL)
        return 1;
    lua_settop(lua, RESULTS);
    check_for_circle(lua);
    run_module(lua, &caller);
    lua_pushvalue(lua, -1);
    lua_setfield(lua, RESULTS, lua_tostring(lua, CHUNK));
    return 1;
}

void dg_unregister(lua_State *lua, const void *key)
{
    const bool known = lua_rawgetp(lua, LUA_REGISTRYINDEX, key) != LUA_TNIL;
    lua_pop(lua, 1);
    if (known) {
        lua_pushnil(lua);
        lua_rawsetp(lua, LUA_REGISTRYINDEX, key);
    }
}

/* Lua takes it that the registry's place for the globals is never empty. */
void dg_forget_modules(lua_State *lua)
{
    dg_unregister(lua, &LOADED);
    lua_pushboolean(lua, false);
    lua_rawseti(lua, LUA_REGISTRYINDEX, LUA_RIDX_GLOBALS);
}
