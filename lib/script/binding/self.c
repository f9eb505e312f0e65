/* `self` holds nothing, so that every write is seen. It stands in front of a table of members, so
 * that reading them stays inside the interpreter. */
#include "script/binding/instance.h"

const char *const dg_member_names[] = {"inputs", "parameters", "outputs", "state",
                                       "time",   "dt",         NULL};
const dg_role dg_member_roles[DG_FIELD_MEMBERS] = {DG_INPUT, DG_PARAMETER, DG_OUTPUT};

static int refuse_member(lua_State *lua, const char *problem)
{
    dg_hint hint = {.word = luaL_checkstring(lua, 2)};
    if (dg_word_index(dg_member_names, hint.word) >= 0)
        return luaL_error(lua, "self.%s cannot be replaced", hint.word);
    dg_hint_offer_all(&hint, dg_member_names);
    return luaL_error(lua, "self has no '%s'%s", hint.word,
                      hint.nearest || !problem ? dg_hint_text(&hint) : problem);
}

static int get_clock(lua_State *lua)
{
    const dg_runtime *runtime = dg_sandbox_of(lua)->owner;
    const char *name = luaL_checkstring(lua, 2);
    if (!dg_same(name, *name == 'd' ? "dt" : "time"))
        return refuse_member(lua, NULL);
    lua_pushnumber(lua, *name == 'd' ? runtime->dt : runtime->time);
    return 1;
}

static int set_member(lua_State *lua)
{
    if (!dg_same(luaL_checkstring(lua, 2), "state"))
        return refuse_member(lua, "; keep the script's own data in self.state");
    luaL_checktype(lua, 3, LUA_TTABLE);
    lua_getiuservalue(lua, 1, 1);
    lua_replace(lua, 1);
    lua_rawset(lua, 1);
    return 0;
}

static const luaL_Reg WRITING[] = {{"__newindex", set_member}, {NULL, NULL}};
static const luaL_Reg CLOCK[] = {{"__index", get_clock}, {NULL, NULL}};
static const dg_class MEMBERS = {NULL, CLOCK};

void dg_push_self(lua_State *lua, const dg_instance *instance)
{
    lua_newuserdatauv(lua, 0, 1);
    dg_push_metatable(lua, WRITING, 1);
    lua_createtable(lua, 0, DG_FIELD_MEMBERS + 1);
    for (size_t i = 0; i < DG_FIELD_MEMBERS; i++) {
        dg_push_fields(lua, instance, dg_member_roles[i]);
        lua_setfield(lua, -2, dg_member_names[i]);
    }
    lua_newtable(lua);
    lua_setfield(lua, -2, "state");
    dg_set_class(lua, &MEMBERS);
    lua_pushvalue(lua, -1);
    lua_setiuservalue(lua, -4, 1);
    lua_setfield(lua, -2, "__index");
    lua_setmetatable(lua, -2);
}

void dg_push_members(lua_State *lua, int anchor)
{
    lua_rawgeti(lua, anchor, DG_SELF);
    lua_getiuservalue(lua, -1, 1);
    lua_replace(lua, -2);
}
