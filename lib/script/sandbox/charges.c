/* Lua's functions whose time depends on their arguments, each behind a charge for it. That comes
 * first wherever the function could fail after its work. Those that only make a string, such as
 * string.upper, need none: the allocator counts it. */
#include "script/sandbox/sandbox.h"

/* Lua's stack never holds more. */
#define MOST_RESULTS 1e6

static double length_of(lua_State *lua, int index)
{
    return lua_type(lua, index) == LUA_TSTRING ? (double)lua_rawlen(lua, index) : 0;
}

static void charge_arguments(lua_State *lua)
{
    for (int i = lua_gettop(lua); i > 0; i--)
        dg_charge(lua, 0.25 + dg_weight(lua, i));
}

/* ---- Numbers ---- */

static int charged_tonumber(lua_State *lua)
{
    dg_charge(lua, length_of(lua, 1) / 16);
    return dg_call_original(lua, DG_TONUMBER);
}

/* Two arguments are as one `<`, which the hook has priced. */
static int charged_max(lua_State *lua)
{
    if (lua_gettop(lua) > 2)
        charge_arguments(lua);
    return dg_call_original(lua, DG_GREATEST);
}

static int charged_min(lua_State *lua)
{
    if (lua_gettop(lua) > 2)
        charge_arguments(lua);
    return dg_call_original(lua, DG_LEAST);
}

/* ---- Strings ---- */

static int charged_rep(lua_State *lua)
{
    dg_charge(lua, luaL_checknumber(lua, 2) / 8);
    return dg_call_original(lua, DG_REP);
}

static int charged_byte(lua_State *lua)
{
    const int count = dg_call_original(lua, DG_BYTE);
    if (count > 1)
        dg_charge(lua, count / 16.0);
    return count;
}

static int charged_char(lua_State *lua)
{
    charge_arguments(lua);
    return dg_call_original(lua, DG_CHAR);
}

static int by_layout(lua_State *lua, dg_original original)
{
    dg_charge(lua, length_of(lua, 1) / 4);
    return dg_call_original(lua, original);
}

static int charged_pack(lua_State *lua)
{
    charge_arguments(lua);
    return by_layout(lua, DG_PACK);
}

static int charged_packsize(lua_State *lua)
{
    return by_layout(lua, DG_PACKSIZE);
}

static int charged_unpack_string(lua_State *lua)
{
    return by_layout(lua, DG_UNPACK_STRING);
}

/* ---- Tables ---- */

/* Each item may be found at the end of a chain of __index. */
static void charge_items(lua_State *lua, double count, double each)
{
    dg_charge(lua, count * (each + dg_weight(lua, 1)));
}

/* How many items the argument at `first` and the next span. The last is filled in if it is absent,
 * so that __len runs once. 0 where Lua will refuse the arguments. */
static double count_range(lua_State *lua, int first)
{
    if (lua_type(lua, 1) != LUA_TTABLE && lua_type(lua, 1) != LUA_TUSERDATA &&
        lua_type(lua, 1) != LUA_TSTRING)
        return 0;
    const lua_Integer from = luaL_optinteger(lua, first, 1);
    if (lua_isnoneornil(lua, first + 1)) {
        lua_settop(lua, first);
        lua_pushinteger(lua, luaL_len(lua, 1));
    }
    const lua_Integer to = luaL_checkinteger(lua, first + 1);
    return to < from ? 0 : (double)((lua_Unsigned)to - (lua_Unsigned)from) + 1;
}

static int charged_concat(lua_State *lua)
{
    charge_items(lua, count_range(lua, 3), DG_NUMERAL_WORK);
    return dg_call_original(lua, DG_CONCAT);
}

static int charged_unpack(lua_State *lua)
{
    const double count = count_range(lua, 2);
    charge_items(lua, count <= MOST_RESULTS ? count : 0, 0.5);
    return dg_call_original(lua, DG_UNPACK);
}

static int charged_move(lua_State *lua)
{
    const lua_Integer from = luaL_checkinteger(lua, 2), to = luaL_checkinteger(lua, 3);
    if (from <= to)
        charge_items(lua, (double)((lua_Unsigned)to - (lua_Unsigned)from), 1 + dg_weight(lua, 5));
    return dg_call_original(lua, DG_MOVE);
}

/* For table.insert and table.remove, which shift as many items as __len claims. */
static int charged_shift(lua_State *lua, dg_original original, int arguments_at_end)
{
    luaL_checktype(lua, 1, LUA_TTABLE);
    luaL_argcheck(lua, luaL_getmetafield(lua, 1, "__len") == LUA_TNIL, 1, "it has a __len");
    if (lua_gettop(lua) > arguments_at_end && !lua_isnil(lua, 2)) {
        const lua_Unsigned length = lua_rawlen(lua, 1);
        const lua_Unsigned position = (lua_Unsigned)luaL_checkinteger(lua, 2);
        charge_items(lua, position && position < length ? (double)(length - position) : 0, 0.5);
    }
    return dg_call_original(lua, original);
}

static int charged_insert(lua_State *lua)
{
    return charged_shift(lua, DG_INSERT, 2);
}

static int charged_remove(lua_State *lua)
{
    return charged_shift(lua, DG_REMOVE, 1);
}

void dg_open_charges(lua_State *lua, dg_catalogue *catalogue)
{
    static const struct {
        const char *module, *name;
        lua_CFunction function;
        dg_original original;
    } charged[] = {{"math", "max", charged_max, DG_GREATEST},
                   {"math", "min", charged_min, DG_LEAST},
                   {"string", "rep", charged_rep, DG_REP},
                   {"string", "byte", charged_byte, DG_BYTE},
                   {"string", "char", charged_char, DG_CHAR},
                   {"string", "pack", charged_pack, DG_PACK},
                   {"string", "packsize", charged_packsize, DG_PACKSIZE},
                   {"string", "unpack", charged_unpack_string, DG_UNPACK_STRING},
                   {"table", "concat", charged_concat, DG_CONCAT},
                   {"table", "unpack", charged_unpack, DG_UNPACK},
                   {"table", "move", charged_move, DG_MOVE},
                   {"table", "insert", charged_insert, DG_INSERT},
                   {"table", "remove", charged_remove, DG_REMOVE}};
    dg_wrap(lua, "tonumber", charged_tonumber, &catalogue->originals[DG_TONUMBER]);
    for (size_t i = 0; i < DG_COUNT(charged); i++) {
        lua_getfield(lua, -1, charged[i].module);
        dg_wrap(lua, charged[i].name, charged[i].function,
                &catalogue->originals[charged[i].original]);
        lua_pop(lua, 1);
    }
}
