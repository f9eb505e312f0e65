#include "script/binding/entries.h"

enum {
    INTEGER,
    REAL,
    STRING,
    BOOLEAN,
    OBJECT
};

static dg_entry describe(lua_State *lua, int key)
{
    size_t length;
    uint64_t bits;
    switch (lua_type(lua, key)) {
    case LUA_TSTRING: {
        const char *text = lua_tolstring(lua, key, &length);
        return (dg_entry){key, STRING, length, text};
    }
    case LUA_TNUMBER:
        if (lua_isinteger(lua, key))
            return (dg_entry){key, INTEGER, (uint64_t)lua_tointeger(lua, key), NULL};
        memcpy(&bits, &(double){lua_tonumber(lua, key)}, sizeof bits);
        return (dg_entry){key, REAL, bits, NULL};
    case LUA_TBOOLEAN:
        return (dg_entry){key, BOOLEAN, (uint64_t)lua_toboolean(lua, key), NULL};
    default:
        return (dg_entry){key, OBJECT, (uint64_t)key, NULL};
    }
}

static int by_key(const void *first, const void *second)
{
    const dg_entry *a = first, *b = second;
    if (a->rank != b->rank)
        return a->rank - b->rank;
    if (a->bits != b->bits)
        return a->bits < b->bits ? -1 : 1;
    return a->text ? memcmp(a->text, b->text, a->bits) : 0;
}

void dg_push_entries(lua_State *lua, int table, lua_Integer length, dg_entries *entries)
{
    const int first = lua_gettop(lua) + 1;
    size_t count = 0;
    for (lua_pushnil(lua); lua_next(lua, table);) {
        if (lua_isinteger(lua, -2) &&
            (lua_Unsigned)lua_tointeger(lua, -2) - 1 < (lua_Unsigned)length) {
            lua_pop(lua, 1);
            continue;
        }
        if (count++ % 4 == 0)
            luaL_checkstack(lua, 2 * 4 + DG_SPARE_SLOTS, "too many entries in a table");
        lua_pushvalue(lua, -2);
    }
    const bool few = count <= DG_COUNT(entries->few);
    entries->count = count;
    entries->items = few ? entries->few : lua_newuserdatauv(lua, count * sizeof(dg_entry), 0);
    for (size_t i = 0; i < count; i++)
        entries->items[i] = describe(lua, first + 2 * (int)i);
    dg_sort(entries->items, count, sizeof(dg_entry), by_key);
}

bool dg_has_order(const dg_entry *entry)
{
    return entry->rank != OBJECT;
}
