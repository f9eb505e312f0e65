/* Lists all that scripts get, once for each script of a model. */
#include <lualib.h>

#include "base/text.h"
#include "script/sandbox/modules.h"
#include "script/sandbox/require.h"
#include "script/sandbox/vectors.h"

#define MOST_BUILTINS 112

static const char *const MODULE_NAMES[] = {"_G", "math", "string", "table", NULL};

/* ---- Declarations ---- */

static int declare(lua_State *lua, dg_role role)
{
    dg_sandbox *sandbox = dg_sandbox_of(lua);
    if (!sandbox->at_top_level)
        return luaL_error(lua, "fields are declared at the top of the file, not in a callback");
    sandbox->binder->declare(sandbox, role);
    return 0;
}

static int declare_input(lua_State *lua)
{
    return declare(lua, DG_INPUT);
}

static int declare_parameter(lua_State *lua)
{
    return declare(lua, DG_PARAMETER);
}

static int declare_output(lua_State *lua)
{
    return declare(lua, DG_OUTPUT);
}

static const luaL_Reg DECLARATIONS[] = {{"input", declare_input},
                                        {"parameter", declare_parameter},
                                        {"output", declare_output},
                                        {"require", dg_require_module},
                                        {NULL, NULL}};

/* ---- The list ---- */

/* Each module's table is on the stack, in the order of dg_module. */
static int place_of(dg_module module)
{
    return 1 + (int)module;
}

static void replace(lua_State *lua, dg_library *library, const dg_replacement *each)
{
    for (; each->name; each++, lua_pop(lua, 1)) {
        lua_getfield(lua, place_of(each->module), each->name);
        if (each->original != DG_NO_ORIGINAL)
            library->originals[each->original] = lua_tocfunction(lua, -1);
        lua_pushcfunction(lua, each->function);
        lua_setfield(lua, place_of(each->module), each->name);
    }
}

static int open_modules(lua_State *lua)
{
    static const lua_CFunction openers[] = {luaopen_base, luaopen_math, luaopen_string,
                                            luaopen_table};
    static const char *const kept[] = {
        "assert", "error",    "getmetatable", "ipairs",       "rawequal", "rawget",
        "rawlen", "rawset",   "select",       "setmetatable", "tonumber", "tostring",
        "type",   "_VERSION", "math",         "string",       "table"};
    dg_library *library = lua_touserdata(lua, 1);
    lua_settop(lua, 0);
    library->has_known_layout = dg_has_known_layout(lua);
    lua_settop(lua, 0);
    for (dg_module module = DG_GLOBALS; module < DG_MODULES; module++)
        luaL_requiref(lua, MODULE_NAMES[module], openers[module], true);
    lua_newtable(lua);
    for (size_t i = 0; i < DG_COUNT(kept); i++) {
        lua_getglobal(lua, kept[i]);
        lua_setfield(lua, -2, kept[i]);
    }
    luaL_setfuncs(lua, DECLARATIONS, 0);
    luaL_setfuncs(lua, dg_geometry_constructors, 0);
    lua_replace(lua, place_of(DG_GLOBALS));
    lua_pushnil(lua);
    lua_setfield(lua, place_of(DG_STRING_MODULE), "dump");
    replace(lua, library, dg_arithmetic_functions);
    replace(lua, library, dg_guarded_functions);
    replace(lua, library, dg_bounded_functions);
    replace(lua, library, dg_ordered_functions);
    lua_pushliteral(lua, "");
    lua_getmetatable(lua, -1);
    lua_replace(lua, -2);
    return place_of(DG_STRING_OPERATORS);
}

/* The name and its value are on top of the stack. */
static dg_builtin describe(lua_State *lua, dg_module module)
{
    const char *name = lua_tostring(lua, -2);
    dg_builtin builtin = {.module = module,
                          .function = lua_tocfunction(lua, -1),
                          .real = lua_tonumber(lua, -1),
                          .integer = lua_istable(lua, -1) ? dg_word_index(MODULE_NAMES, name)
                                                          : lua_tointeger(lua, -1)};
    memcpy(builtin.name, name, strnlen(name, sizeof builtin.name - 1));
    if (builtin.function)
        builtin.kind = DG_A_FUNCTION;
    else if (lua_type(lua, -1) == LUA_TNUMBER)
        builtin.kind = lua_isinteger(lua, -1) ? DG_AN_INTEGER : DG_A_REAL;
    else
        builtin.kind = lua_istable(lua, -1) ? DG_A_MODULE : DG_THE_VERSION;
    for (const luaL_Reg *each = DECLARATIONS; each->name; each++)
        builtin.kind = each->func == builtin.function ? DG_A_DECLARATION : builtin.kind;
    return builtin;
}

static void free_locale(void *locale)
{
    freelocale(locale);
}

const dg_library *dg_library_new(dg_pool *pool)
{
    dg_library *library = DG_NEW(pool, dg_library, 1);
    void **locale = dg_pool_adopt(pool, free_locale);
    dg_builtin *builtins = library->builtins.items = DG_NEW(pool, dg_builtin, MOST_BUILTINS);
    *locale = library->locale = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    lua_State *lua = library->locale ? luaL_newstate() : NULL;
    if (!lua)
        dg_pool_exhausted(pool);
    lua_pushcfunction(lua, open_modules);
    lua_pushlightuserdata(lua, library);
    const bool opened = lua_pcall(lua, 1, LUA_MULTRET, 0) == LUA_OK;
    size_t count = 0;
    for (dg_module module = DG_GLOBALS; opened && module <= DG_STRING_OPERATORS; module++)
        for (lua_pushnil(lua); lua_next(lua, place_of(module)); lua_pop(lua, 1))
            if (count < MOST_BUILTINS && (module != DG_STRING_OPERATORS || lua_isfunction(lua, -1)))
                builtins[count++] = describe(lua, module);
    lua_close(lua);
    if (!opened)
        dg_pool_exhausted(pool);
    DG_ASSERT(count < MOST_BUILTINS);
    dg_sort(builtins, library->builtins.count = count, sizeof *builtins, dg_compare_builtins);
    return library;
}
