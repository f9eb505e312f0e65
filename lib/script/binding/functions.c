/* Finds the functions that a script's top level has made, and their variables. Every run finds them
 * in the same order, so that a snapshot can name them by number. */
#include "script/binding/entries.h"
#include "script/binding/instance.h"
#include "script/sandbox/fuel.h"

/* A userdata has fewer than 65,535 user values. */
#define MOST_FUNCTIONS 65000

typedef struct search {
    lua_State *lua;
    int found; /* a table: the objects in order, and as keys their addresses and the variables' */
    int count;
    int functions, variables;
} search;

static bool is_new(search *s, const void *address)
{
    const bool unseen = lua_rawgetp(s->lua, s->found, address) == LUA_TNIL;
    lua_pop(s->lua, 1);
    if (unseen) {
        lua_pushboolean(s->lua, true);
        lua_rawsetp(s->lua, s->found, address);
    }
    return unseen;
}

static void meet(search *s, int index)
{
    lua_State *lua = s->lua;
    const int type = lua_type(lua, index);
    const bool is_code = type == LUA_TFUNCTION && !lua_iscfunction(lua, index);
    if ((type != LUA_TTABLE && !is_code) || !is_new(s, lua_topointer(lua, index)))
        return;
    lua_pushvalue(lua, index);
    lua_rawseti(lua, s->found, ++s->count);
}

static void search_table(search *s, int table)
{
    lua_State *lua = s->lua;
    lua_Integer length = 0;
    for (; lua_rawgeti(lua, table, length + 1) != LUA_TNIL; length++, lua_pop(lua, 1))
        meet(s, -1);
    if (dg_module_of(lua, table) == DG_MODULES && lua_getmetatable(lua, table))
        meet(s, -1);
    dg_entries entries;
    dg_push_entries(lua, table, length, &entries);
    for (size_t i = 0; i < entries.count && dg_has_order(&entries.items[i]); i++)
        meet(s, entries.items[i].key + 1);
    lua_settop(lua, table - 1);
}

/* Leaves it on the stack, with its new variables above it. */
static void search_function(search *s, int function)
{
    lua_State *lua = s->lua;
    if (++s->functions > MOST_FUNCTIONS)
        luaL_error(lua, "too many functions");
    for (int i = DG_FIRST_OWN_UPVALUE; lua_getupvalue(lua, function, i); i++) {
        const bool unseen = is_new(s, lua_upvalueid(lua, function, i));
        if (unseen)
            meet(s, -1);
        lua_pop(lua, 1);
        if (unseen) {
            luaL_checkstack(lua, DG_SPARE_SLOTS, "too many functions");
            lua_pushinteger(lua, i);
            s->variables++;
        }
    }
}

int dg_push_functions(lua_State *lua, dg_instance *instance, int globals)
{
    lua_createtable(lua, 4, 4);
    search s = {.lua = lua, .found = lua_gettop(lua)};
    meet(&s, globals);
    for (int i = 1; i <= s.count; i++) {
        luaL_checkstack(lua, DG_SPARE_SLOTS, "too many functions");
        if (lua_rawgeti(lua, s.found, i) == LUA_TTABLE)
            search_table(&s, lua_gettop(lua));
        else
            search_function(&s, lua_gettop(lua));
    }
    instance->function_count = (uint16_t)s.functions;
    instance->variable_count = s.variables;
    return s.found + 1;
}

const char *dg_push_variable(lua_State *lua, const dg_instance *instance, int self, int variable,
                             char text[DG_VARIABLE_NAME_SIZE])
{
    lua_Debug owner;
    const int upvalue = dg_push_owner(lua, instance, self, variable);
    lua_pushvalue(lua, -1);
    lua_getinfo(lua, ">S", &owner);
    const char *name = lua_getupvalue(lua, -1, upvalue);
    if (dg_same(owner.short_src, DG_SCRIPT_CHUNK))
        return name;
    dg_write(&(dg_writer){text, DG_VARIABLE_NAME_SIZE, 0}, "%s.%s", owner.short_src, name);
    return text;
}
