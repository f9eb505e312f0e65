/* pairs, next and table.sort, in an order that is the same on every run. Lua's own depend on
 * addresses and on the clock. Keys go by type (numbers, strings, booleans), then by value. */
#include "script/sandbox/budget.h"
#include "script/sandbox/modules.h"

/* Whether the value at one index goes before the value at another. */
typedef bool precedes(lua_State *lua, int a, int b);

static int type_rank(lua_State *lua, int index)
{
    const int type = lua_type(lua, index);
    if (type != LUA_TNUMBER && type != LUA_TSTRING && type != LUA_TBOOLEAN)
        luaL_error(lua, "a key that is a %s has no fixed order; use numbers or strings as keys",
                   lua_typename(lua, type));
    return type == LUA_TBOOLEAN ? LUA_TTABLE : type;
}

static bool key_precedes(lua_State *lua, int a, int b)
{
    const int rank_a = type_rank(lua, a), rank_b = type_rank(lua, b);
    if (rank_a != rank_b)
        return rank_a < rank_b;
    if (lua_isboolean(lua, a))
        return lua_toboolean(lua, a) < lua_toboolean(lua, b);
    return lua_compare(lua, a, b, LUA_OPLT);
}

/* By the function that table.sort was given, if any. */
static bool item_precedes(lua_State *lua, int a, int b)
{
    if (lua_isnil(lua, 2))
        return lua_compare(lua, a, b, LUA_OPLT);
    lua_pushvalue(lua, 2);
    lua_pushvalue(lua, a);
    lua_pushvalue(lua, b);
    lua_call(lua, 2, 1);
    const bool result = lua_toboolean(lua, -1);
    lua_pop(lua, 1);
    return result;
}

/* A stable merge sort of list[first..last]. A spare table is on top of the stack. */
static void merge_sort(lua_State *lua, int list, lua_Integer first, lua_Integer last,
                       precedes *less)
{
    if (first >= last)
        return;
    const int spare = lua_gettop(lua), left = spare + 1, right = spare + 2;
    const lua_Integer middle = first + (last - first) / 2, count = middle - first + 1;
    merge_sort(lua, list, first, middle, less);
    merge_sort(lua, list, middle + 1, last, less);
    for (lua_Integer i = 0; i < count; i++) {
        lua_geti(lua, list, first + i);
        lua_rawseti(lua, spare, i + 1);
    }
    for (lua_Integer i = 1, j = middle + 1, to = first; i <= count; to++) {
        dg_count_work(lua, 1);
        lua_rawgeti(lua, spare, i);
        if (j <= last)
            lua_geti(lua, list, j);
        const bool takes_right = j <= last && less(lua, right, left);
        lua_pushvalue(lua, takes_right ? right : left);
        lua_seti(lua, list, to);
        lua_settop(lua, spare);
        j += takes_right;
        i += !takes_right;
    }
}

static int stable_sort(lua_State *lua)
{
    luaL_checktype(lua, 1, LUA_TTABLE);
    lua_settop(lua, 2);
    const lua_Integer count = luaL_len(lua, 1);
    dg_count_work(lua, (double)count);
    lua_newtable(lua);
    merge_sort(lua, 1, 1, count, item_precedes);
    return 0;
}

/* Its upvalues are the table, its sorted keys, and how many of them have been visited. */
static int visit_next(lua_State *lua)
{
    dg_heap_touch(dg_sandbox_of(lua)->heap); /* functions are stable */
    for (lua_Integer at = lua_tointeger(lua, lua_upvalueindex(3)) + 1;; at++) {
        lua_settop(lua, 0);
        if (lua_rawgeti(lua, lua_upvalueindex(2), at) == LUA_TNIL)
            return 1;
        lua_pushinteger(lua, at);
        lua_replace(lua, lua_upvalueindex(3));
        lua_pushvalue(lua, 1);
        if (lua_rawget(lua, lua_upvalueindex(1)) != LUA_TNIL)
            return 2;
    }
}

static int ordered_pairs(lua_State *lua)
{
    luaL_checkany(lua, 1);
    lua_settop(lua, 1);
    if (luaL_getmetafield(lua, 1, "__pairs") != LUA_TNIL) {
        lua_insert(lua, 1);
        lua_call(lua, 1, 3);
        return 3;
    }
    luaL_checktype(lua, 1, LUA_TTABLE);
    dg_fill_module(lua, 1);
    lua_newtable(lua);
    lua_Integer count = 0;
    for (lua_pushnil(lua); lua_next(lua, 1);) {
        lua_copy(lua, -2, -1);
        lua_rawseti(lua, 2, ++count);
    }
    lua_newtable(lua);
    merge_sort(lua, 2, 1, count, key_precedes);
    lua_pop(lua, 1);
    lua_pushinteger(lua, 0);
    lua_pushcclosure(lua, visit_next, 3);
    return 1;
}

/* The least key after the one given. */
static int ordered_next(lua_State *lua)
{
    enum {
        TABLE = 1,
        AFTER,
        BEST,
        KEY
    };
    luaL_checktype(lua, TABLE, LUA_TTABLE);
    lua_settop(lua, AFTER);
    if (lua_isnil(lua, AFTER))
        dg_fill_module(lua, TABLE);
    lua_pushnil(lua);
    for (lua_pushnil(lua); lua_next(lua, TABLE); lua_pop(lua, 1)) {
        dg_count_work(lua, 1);
        if ((lua_isnil(lua, AFTER) || key_precedes(lua, AFTER, KEY)) &&
            (lua_isnil(lua, BEST) || key_precedes(lua, KEY, BEST)))
            lua_copy(lua, KEY, BEST);
    }
    if (lua_isnil(lua, BEST))
        return 1;
    lua_pushvalue(lua, BEST);
    lua_rawget(lua, TABLE);
    return 2;
}

const dg_replacement dg_ordered_functions[] = {
    {DG_GLOBALS, DG_NO_ORIGINAL, "pairs", ordered_pairs},
    {DG_GLOBALS, DG_NO_ORIGINAL, "next", ordered_next},
    {DG_TABLE_MODULE, DG_NO_ORIGINAL, "sort", stable_sort},
    {0}};
