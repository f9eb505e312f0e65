#include <stdlib.h>

#include "script/sandbox/sandbox.h"

#define LISTING_MEMORY ((size_t)64 << 10)

static const char *const MODULE_NAMES[] = {"_G", "math", "string", "table", NULL};

/* ---- Listing ---- */

static int by_name(const void *first, const void *second)
{
    const dg_builtin *a = first, *b = second;
    return a->module != b->module ? (int)a->module - (int)b->module : strcmp(a->name, b->name);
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
        builtin.kind = dg_word_index(dg_role_names, name) < 0 ? DG_A_FUNCTION : DG_A_DECLARATION;
    else if (lua_type(lua, -1) == LUA_TNUMBER)
        builtin.kind = lua_isinteger(lua, -1) ? DG_AN_INTEGER : DG_A_REAL;
    else
        builtin.kind = lua_istable(lua, -1) ? DG_A_MODULE : DG_THE_VERSION;
    return builtin;
}

/* The module's table is on top of the stack. */
static void list(lua_State *lua, dg_pool *pool, dg_catalogue *catalogue, dg_module module)
{
    for (lua_pushnil(lua); lua_next(lua, -2); lua_pop(lua, 1)) {
        if (module == DG_STRING_OPERATORS && !lua_isfunction(lua, -1))
            continue;
        const dg_builtin builtin = describe(lua, module);
        *DG_PUSH(pool, catalogue->builtins) = builtin;
        if (builtin.kind == DG_A_MODULE)
            list(lua, pool, catalogue, (dg_module)builtin.integer);
    }
}

/* Leaves the metatable of strings and the table of globals. */
static int furnish(lua_State *lua)
{
    lua_newtable(lua);
    dg_open_library(lua, lua_touserdata(lua, 1));
    dg_open_charges(lua, lua_touserdata(lua, 1));
    dg_open_ordering(lua);
    dg_open_geometry(lua);
    dg_open_declarations(lua);
    lua_pushliteral(lua, "");
    lua_getmetatable(lua, -1);
    lua_pushvalue(lua, 2);
    return 2;
}

static void destroy_heap(void *heap)
{
    dg_heap_destroy(heap);
}

static void free_locale(void *locale)
{
    freelocale(locale);
}

const dg_catalogue *dg_catalogue_new(dg_pool *pool)
{
    dg_catalogue *catalogue = DG_NEW(pool, dg_catalogue, 1);
    dg_heap *heap = DG_NEW(pool, dg_heap, 1);
    void **owned_locale = dg_pool_adopt(pool, free_locale);
    *dg_pool_adopt(pool, destroy_heap) = heap;
    *owned_locale = catalogue->locale = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    lua_State *lua = catalogue->locale && dg_heap_create(heap, LISTING_MEMORY, LISTING_MEMORY)
                         ? dg_new_lua(heap)
                         : NULL;
    if (!lua)
        dg_pool_exhausted(pool);
    lua_pushcfunction(lua, furnish);
    lua_pushlightuserdata(lua, catalogue);
    if (lua_pcall(lua, 1, 2, 0) != LUA_OK)
        dg_pool_exhausted(pool);
    list(lua, pool, catalogue, DG_GLOBALS);
    lua_pop(lua, 1);
    list(lua, pool, catalogue, DG_STRING_OPERATORS);
    dg_sort(catalogue->builtins.items, catalogue->builtins.count, sizeof(dg_builtin), by_name);
    dg_heap_destroy(heap);
    return catalogue;
}

const dg_builtin *dg_builtin_named(const dg_catalogue *catalogue, dg_module module,
                                   const char *name, size_t length)
{
    dg_builtin wanted = {.module = module};
    if (!name || length >= sizeof wanted.name || memchr(name, 0, length))
        return NULL;
    memcpy(wanted.name, name, length);
    return bsearch(&wanted, catalogue->builtins.items, catalogue->builtins.count, sizeof wanted,
                   by_name);
}

const dg_builtin *dg_builtin_of(const dg_catalogue *catalogue, lua_CFunction function)
{
    DG_EACH (dg_builtin, builtin, catalogue->builtins)
        if (builtin->function == function)
            return builtin;
    return NULL;
}

/* ---- Handing out ---- */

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
static int inherit(lua_State *lua, dg_module module)
{
    size_t length = 0;
    const char *name = lua_type(lua, 2) == LUA_TSTRING ? lua_tolstring(lua, 2, &length) : NULL;
    const dg_builtin *builtin =
        dg_builtin_named(dg_sandbox_of(lua)->catalogue, module, name, length);
    if (!builtin) {
        lua_settop(lua, 1);
        return module == DG_GLOBALS && length == 2 && dg_same(name, MODULE_NAMES[DG_GLOBALS]);
    }
    push_builtin(lua, builtin);
    if (builtin->kind != DG_A_DECLARATION && lua_istable(lua, 1)) {
        lua_pushvalue(lua, 2);
        lua_pushvalue(lua, -2);
        lua_rawset(lua, 1);
    }
    return 1;
}

static int inherit_global(lua_State *lua)
{
    return inherit(lua, DG_GLOBALS);
}

static int inherit_math(lua_State *lua)
{
    return inherit(lua, DG_MATH);
}

static int inherit_string(lua_State *lua)
{
    return inherit(lua, DG_STRING_MODULE);
}

static int inherit_table(lua_State *lua)
{
    return inherit(lua, DG_TABLE_MODULE);
}

static const luaL_Reg INHERITING[DG_MODULES][2] = {{{"__index", inherit_global}},
                                                   {{"__index", inherit_math}},
                                                   {{"__index", inherit_string}},
                                                   {{"__index", inherit_table}}};
static const dg_class CLASSES[DG_MODULES] = {{NULL, INHERITING[DG_GLOBALS]},
                                             {NULL, INHERITING[DG_MATH]},
                                             {NULL, INHERITING[DG_STRING_MODULE]},
                                             {NULL, INHERITING[DG_TABLE_MODULE]}};

void dg_set_module(lua_State *lua, dg_module module)
{
    dg_set_class(lua, &CLASSES[module]);
}

dg_module dg_module_with(lua_State *lua)
{
    dg_module module = DG_GLOBALS;
    while (module < DG_MODULES && !dg_is_metatable_of(lua, &CLASSES[module]))
        module++;
    return module;
}

void dg_fill_module(lua_State *lua, int index)
{
    if (!lua_getmetatable(lua, index))
        return;
    const dg_module module = dg_module_with(lua);
    lua_pop(lua, 1);
    if (module == DG_GLOBALS || module == DG_MODULES)
        return;
    DG_EACH (dg_builtin, builtin, dg_sandbox_of(lua)->catalogue->builtins)
        if (builtin->module == module) {
            lua_getfield(lua, index, builtin->name);
            lua_pop(lua, 1);
        }
}

/* The metatable is hidden, or one script could change another's strings. */
void dg_open_strings(lua_State *lua)
{
    const dg_catalogue *catalogue = dg_sandbox_of(lua)->catalogue;
    const dg_builtin *const end = catalogue->builtins.items + catalogue->builtins.count;
    const dg_builtin *first = end;
    while (first[-1].module == DG_STRING_OPERATORS)
        first--;
    lua_pushliteral(lua, "");
    dg_push_metatable(lua, INHERITING[DG_STRING_MODULE], (int)(end - first));
    for (; first < end; first++) {
        lua_pushcfunction(lua, first->function);
        lua_setfield(lua, -2, first->name);
    }
    lua_setmetatable(lua, -2);
    lua_pop(lua, 1);
}
