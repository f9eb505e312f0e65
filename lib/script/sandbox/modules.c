#include "script/sandbox/modules.h"

#include <stdlib.h>

#include "base/text.h"
#include "script/sandbox/objects.h"

int dg_compare_builtins(const void *first, const void *second)
{
    const dg_builtin *a = first, *b = second;
    return a->module != b->module ? (int)a->module - (int)b->module : strcmp(a->name, b->name);
}

const dg_builtin *dg_builtin_named(lua_State *lua, dg_module module, const char *name,
                                   size_t length)
{
    const dg_library *library = dg_sandbox_of(lua)->library;
    dg_builtin wanted = {.module = module};
    if (!name || length >= sizeof wanted.name || memchr(name, 0, length))
        return NULL;
    memcpy(wanted.name, name, length);
    return bsearch(&wanted, library->builtins.items, library->builtins.count, sizeof wanted,
                   dg_compare_builtins);
}

const dg_builtin *dg_builtin_of(lua_State *lua, lua_CFunction function)
{
    DG_EACH (dg_builtin, builtin, dg_sandbox_of(lua)->library->builtins)
        if (builtin->function == function)
            return builtin;
    return NULL;
}

static void push_builtin(lua_State *lua, const dg_builtin *builtin)
{
    switch (builtin->kind) {
    case DG_A_REAL:
        lua_pushnumber(lua, builtin->real);
        break;
    case DG_AN_INTEGER:
        lua_pushinteger(lua, builtin->integer);
        break;
    case DG_A_MODULE:
        lua_newtable(lua);
        dg_set_module(lua, (dg_module)builtin->integer);
        break;
    case DG_THE_VERSION:
        lua_pushliteral(lua, LUA_VERSION);
        break;
    default:
        lua_pushcfunction(lua, builtin->function);
    }
}

/* The __index of a module's copy, which keeps what it is given, and of strings. */
static int inherit(lua_State *lua)
{
    const dg_module module = lua_istable(lua, 1) ? dg_module_of(lua, 1) : DG_STRING_MODULE;
    size_t length = 0;
    const char *name = lua_type(lua, 2) == LUA_TSTRING ? lua_tolstring(lua, 2, &length) : NULL;
    const dg_builtin *builtin = dg_builtin_named(lua, module, name, length);
    if (!builtin) {
        lua_settop(lua, 1);
        return module == DG_GLOBALS && length == 2 && dg_same(name, "_G");
    }
    push_builtin(lua, builtin);
    if (builtin->kind != DG_A_DECLARATION && lua_istable(lua, 1)) {
        lua_pushvalue(lua, 2);
        lua_pushvalue(lua, -2);
        lua_rawset(lua, 1);
    }
    return 1;
}

static const luaL_Reg INHERITING[] = {{"__index", inherit}, {NULL, NULL}};
static const dg_class CLASSES[DG_MODULES] = {
    {NULL, INHERITING}, {NULL, INHERITING}, {NULL, INHERITING}, {NULL, INHERITING}};

void dg_set_module(lua_State *lua, dg_module module)
{
    dg_set_class(lua, &CLASSES[module]);
}

dg_module dg_module_of(lua_State *lua, int index)
{
    if (!lua_getmetatable(lua, index))
        return DG_MODULES;
    dg_module module = DG_GLOBALS;
    for (; module < DG_MODULES; module++) {
        lua_rawgetp(lua, LUA_REGISTRYINDEX, &CLASSES[module]);
        const bool is_its = lua_rawequal(lua, -1, -2);
        lua_pop(lua, 1);
        if (is_its)
            break;
    }
    lua_pop(lua, 1);
    return module;
}

void dg_fill_module(lua_State *lua, int index)
{
    const dg_module module = dg_module_of(lua, index);
    if (module == DG_GLOBALS || module == DG_MODULES)
        return;
    DG_EACH (dg_builtin, builtin, dg_sandbox_of(lua)->library->builtins)
        if (builtin->module == module) {
            lua_getfield(lua, index, builtin->name);
            lua_pop(lua, 1);
        }
}

void dg_open_strings(lua_State *lua)
{
    const dg_library *library = dg_sandbox_of(lua)->library;
    const dg_builtin *const end = library->builtins.items + library->builtins.count;
    const dg_builtin *first = end;
    while (first[-1].module == DG_STRING_OPERATORS)
        first--;
    lua_pushliteral(lua, "");
    dg_push_metatable(lua, INHERITING, (int)(end - first));
    for (; first < end; first++) {
        lua_pushcfunction(lua, first->function);
        lua_setfield(lua, -2, first->name);
    }
    lua_setmetatable(lua, -2);
    lua_pop(lua, 1);
}
