/* Lua's functions whose time the size of their arguments does not bound. Each counts its work
 * first. */
#include "script/sandbox/budget.h"
#include "script/sandbox/modules.h"
#include "script/sandbox/patterns.h"

/* Lua's stack never holds more values, and it follows __index and __newindex no further. */
#define MOST_RESULTS 1e6
#define LONGEST_CHAIN 2000

static int count_links(lua_State *lua, int index, const char *event)
{
    const int top = lua_gettop(lua);
    int links = 0;
    lua_pushvalue(lua, index);
    for (; links < LONGEST_CHAIN && luaL_getmetafield(lua, -1, event) == LUA_TTABLE; links++)
        lua_replace(lua, -2);
    lua_settop(lua, top);
    return links;
}

/* Each item of the table at `index` may be at the end of a chain of tables. */
static void count_items(lua_State *lua, int index, double count, double each)
{
    const int links = lua_istable(lua, index) ? count_links(lua, index, "__index") +
                                                    count_links(lua, index, "__newindex")
                                              : 0;
    dg_count_work(lua, count * (each + (links >> 3)));
}

/* ---- Strings ---- */

static int bounded_rep(lua_State *lua)
{
    dg_count_work(lua, luaL_checknumber(lua, 2) / 8);
    return dg_call_original(lua, DG_LUA_REP);
}

/* Without one of these characters, string.find takes a pattern as plain text. */
static bool is_plain(lua_State *lua)
{
    size_t length;
    const char *c = luaL_checklstring(lua, 2, &length), *const end = c + length;
    while ((c += strcspn(c, "^$*+?.([%-")) < end && !*c)
        c++;
    return c == end;
}

static int bounded_find(lua_State *lua)
{
    const bool plain = lua_toboolean(lua, 4) || is_plain(lua);
    dg_count_search(lua, (dg_search){luaL_optinteger(lua, 3, 1), 1, true, plain});
    return dg_call_original(lua, DG_LUA_FIND);
}

static int bounded_match(lua_State *lua)
{
    dg_count_search(lua, (dg_search){luaL_optinteger(lua, 3, 1), 1, true, false});
    return dg_call_original(lua, DG_LUA_MATCH);
}

/* Its upvalue is Lua's iterator, which an earlier callback may have paid for. */
static int next_match(lua_State *lua)
{
    dg_watch(dg_sandbox_of(lua));
    lua_settop(lua, 0);
    lua_pushvalue(lua, lua_upvalueindex(1));
    lua_call(lua, 0, LUA_MULTRET);
    return lua_gettop(lua);
}

static int bounded_gmatch(lua_State *lua)
{
    dg_count_search(lua, (dg_search){luaL_optinteger(lua, 3, 1), LUA_MAXINTEGER, false, false});
    dg_call_original(lua, DG_LUA_GMATCH);
    lua_pushcclosure(lua, next_match, 1);
    return 1;
}

static int bounded_gsub(lua_State *lua)
{
    const dg_search search = {1, luaL_optinteger(lua, 4, LUA_MAXINTEGER), true, false};
    const double template = lua_type(lua, 3) == LUA_TSTRING ? (double)lua_rawlen(lua, 3) : 8;
    count_items(lua, 3, (double)dg_count_search(lua, search), template / 8);
    return dg_call_original(lua, DG_LUA_GSUB);
}

/* ---- Tables ---- */

/* How many items the argument at `first` and the next span. The last is filled in if it is absent,
 * so that __len runs once. */
static double count_range(lua_State *lua, int first)
{
    luaL_argexpected(lua, lua_istable(lua, 1) || lua_isuserdata(lua, 1), 1, "table");
    const lua_Integer from = luaL_optinteger(lua, first, 1);
    if (lua_isnoneornil(lua, first + 1)) {
        lua_settop(lua, first);
        lua_pushinteger(lua, luaL_len(lua, 1));
    }
    const lua_Integer to = luaL_checkinteger(lua, first + 1);
    return to < from ? 0 : (double)((lua_Unsigned)to - (lua_Unsigned)from) + 1;
}

static int bounded_concat(lua_State *lua)
{
    count_items(lua, 1, count_range(lua, 3), 4);
    return dg_call_original(lua, DG_LUA_CONCAT);
}

static int bounded_unpack(lua_State *lua)
{
    const double count = count_range(lua, 2);
    count_items(lua, 1, count <= MOST_RESULTS ? count : 0, 0.5);
    return dg_call_original(lua, DG_LUA_UNPACK);
}

static int bounded_move(lua_State *lua)
{
    const lua_Integer from = luaL_checkinteger(lua, 2), to = luaL_checkinteger(lua, 3);
    const double count = from <= to ? (double)((lua_Unsigned)to - (lua_Unsigned)from) : 0;
    count_items(lua, 1, count, 1);
    count_items(lua, 5, count, 0);
    return dg_call_original(lua, DG_LUA_MOVE);
}

/* For table.insert and table.remove, which shift as many items as __len claims. */
static int bounded_shift(lua_State *lua, dg_original original, int arguments_at_end)
{
    luaL_checktype(lua, 1, LUA_TTABLE);
    luaL_argcheck(lua, luaL_getmetafield(lua, 1, "__len") == LUA_TNIL, 1, "it has a __len");
    if (lua_gettop(lua) > arguments_at_end && !lua_isnil(lua, 2)) {
        const lua_Unsigned length = lua_rawlen(lua, 1);
        const lua_Unsigned position = (lua_Unsigned)luaL_checkinteger(lua, 2);
        count_items(lua, 1, position && position < length ? (double)(length - position) : 0, 0.5);
    }
    return dg_call_original(lua, original);
}

static int bounded_insert(lua_State *lua)
{
    return bounded_shift(lua, DG_LUA_INSERT, 2);
}

static int bounded_remove(lua_State *lua)
{
    return bounded_shift(lua, DG_LUA_REMOVE, 1);
}

const dg_replacement dg_bounded_functions[] = {
    {DG_STRING_MODULE, DG_LUA_REP, "rep", bounded_rep},
    {DG_STRING_MODULE, DG_LUA_FIND, "find", bounded_find},
    {DG_STRING_MODULE, DG_LUA_MATCH, "match", bounded_match},
    {DG_STRING_MODULE, DG_LUA_GMATCH, "gmatch", bounded_gmatch},
    {DG_STRING_MODULE, DG_LUA_GSUB, "gsub", bounded_gsub},
    {DG_TABLE_MODULE, DG_LUA_CONCAT, "concat", bounded_concat},
    {DG_TABLE_MODULE, DG_LUA_UNPACK, "unpack", bounded_unpack},
    {DG_TABLE_MODULE, DG_LUA_MOVE, "move", bounded_move},
    {DG_TABLE_MODULE, DG_LUA_INSERT, "insert", bounded_insert},
    {DG_TABLE_MODULE, DG_LUA_REMOVE, "remove", bounded_remove},
    {0}};
