/* Finds the functions that a script's top level has made, and their variables. Every run finds them
 * in the same order, so that a snapshot can name them by number. */
#include "script/binding/instance.h"

/* A variable is stored as its function's place in the anchor, times this, plus its upvalue. */
#define UPVALUES 256

typedef struct census {
    lua_State *lua;
    int found; /* a table: the objects in order, and as keys their addresses and the variables' */
    int count;
    int functions, variables;
} census;

static bool is_new(census *c, const void *address)
{
    const bool unseen = lua_rawgetp(c->lua, c->found, address) == LUA_TNIL;
    lua_pop(c->lua, 1);
    if (unseen) {
        lua_pushboolean(c->lua, true);
        lua_rawsetp(c->lua, c->found, address);
    }
    return unseen;
}

static void meet(census *c, int index)
{
    lua_State *lua = c->lua;
    const int type = lua_type(lua, index);
    const bool is_code = type == LUA_TFUNCTION && !lua_iscfunction(lua, index);
    if ((type != LUA_TTABLE && !is_code) || !is_new(c, lua_topointer(lua, index)))
        return;
    lua_pushvalue(lua, index);
    lua_rawseti(lua, c->found, ++c->count);
}

static void search_table(census *c, int table)
{
    lua_State *lua = c->lua;
    lua_Integer length = 0;
    for (; lua_rawgeti(lua, table, length + 1) != LUA_TNIL; length++, lua_pop(lua, 1))
        meet(c, -1);
    if (lua_getmetatable(lua, table) && dg_module_with(lua) == DG_MODULES)
        meet(c, -1);
    dg_entries entries;
    dg_push_entries(lua, table, length, &entries);
    for (size_t i = 0; i < entries.count && dg_has_order(&entries.items[i]); i++)
        meet(c, entries.items[i].key + 1);
    lua_settop(lua, table - 1);
}

/* Leaves it on the stack, with its new variables above it. */
static void search_function(census *c, int function)
{
    lua_State *lua = c->lua;
    const lua_Integer place = DG_FIRST_FUNCTION + c->functions++;
    for (int i = 1; lua_getupvalue(lua, function, i); i++) {
        const bool unseen = is_new(c, lua_upvalueid(lua, function, i));
        if (unseen)
            meet(c, -1);
        lua_pop(lua, 1);
        if (unseen) {
            luaL_checkstack(lua, DG_SPARE_SLOTS, "too many functions");
            lua_pushinteger(lua, place * UPVALUES + i);
            c->variables++;
        }
    }
}

static void note_callbacks(lua_State *lua, dg_instance *instance, int globals)
{
    for (int i = 0; i < DG_CALLBACKS; i++) {
        lua_pushstring(lua, dg_callback_names[i]);
        instance->has[i] = lua_rawget(lua, globals) != LUA_TNIL;
        instance->lines[i] = dg_line_defined(lua);
        lua_rawseti(lua, -2, DG_FIRST_CALLBACK + i);
    }
}

void dg_push_anchor(lua_State *lua, dg_instance *instance, int globals)
{
    lua_createtable(lua, 4, 4);
    census c = {.lua = lua, .found = lua_gettop(lua)};
    meet(&c, globals);
    for (int i = 1; i <= c.count; i++) {
        luaL_checkstack(lua, DG_SPARE_SLOTS, "too many functions");
        if (lua_rawgeti(lua, c.found, i) == LUA_TTABLE)
            search_table(&c, lua_gettop(lua));
        else
            search_function(&c, lua_gettop(lua));
    }

    const int last = lua_gettop(lua);
    int next_function = DG_FIRST_FUNCTION, next_variable = next_function + c.functions;
    lua_createtable(lua, next_variable + c.variables - 1, 0);
    for (int i = c.found + 1; i <= last; i++) {
        lua_pushvalue(lua, i);
        lua_rawseti(lua, -2, lua_isfunction(lua, i) ? next_function++ : next_variable++);
    }
    lua_pushvalue(lua, globals);
    lua_rawseti(lua, -2, DG_OWN_GLOBALS);
    note_callbacks(lua, instance, globals);
    instance->function_count = c.functions;
    instance->variable_count = c.variables;
    lua_replace(lua, c.found);
    lua_settop(lua, c.found);
}

int dg_push_owner(lua_State *lua, const dg_instance *instance, int anchor, int variable)
{
    lua_rawgeti(lua, anchor, DG_FIRST_FUNCTION + instance->function_count + variable);
    const lua_Integer packed = lua_tointeger(lua, -1);
    lua_pop(lua, 1);
    lua_rawgeti(lua, anchor, packed / UPVALUES);
    return (int)(packed % UPVALUES);
}
