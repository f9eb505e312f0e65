#include "script/state/scopes.h"

void dg_make_local_key(lua_State *lua, int taken)
{
    const char *name = lua_tostring(lua, -1);
    lua_getfield(lua, taken, name);
    const lua_Integer earlier = lua_tointeger(lua, -1);
    lua_pushinteger(lua, earlier + 1);
    lua_setfield(lua, taken, name);
    lua_pushfstring(lua, "%s %I", name, earlier);
    lua_replace(lua, -3);
    lua_pop(lua, 1);
}

typedef enum action {
    COPY,
    WRITE_BACK,
    LIST
} action;

static void visit_locals(lua_State *lua, int locals, action what)
{
    const dg_instance *instance = dg_running_instance(lua);
    lua_newtable(lua);
    const int taken = lua_gettop(lua), owner = taken + 1;
    for (int i = 0; i < instance->variable_count; i++, lua_settop(lua, taken)) {
        char text[DG_VARIABLE_NAME_SIZE];
        lua_pushstring(lua, dg_push_variable(lua, instance, DG_SELF, i, text));
        dg_make_local_key(lua, taken);
        if (what == WRITE_BACK) {
            lua_rawget(lua, locals);
            lua_setupvalue(lua, owner, instance->variables[i].upvalue);
            continue;
        }
        if (what == COPY)
            lua_pushvalue(lua, owner + 1);
        else
            lua_pushboolean(lua, true);
        lua_rawset(lua, locals);
    }
    lua_pop(lua, 1);
}

int dg_push_scopes(lua_State *lua)
{
    dg_push_state(lua, DG_SELF);
    lua_getiuservalue(lua, DG_SELF, DG_OWN_GLOBALS);
    lua_newtable(lua);
    visit_locals(lua, lua_gettop(lua), COPY);
    return lua_gettop(lua) - DG_IN_LOCALS;
}

void dg_set_locals(lua_State *lua, int locals)
{
    visit_locals(lua, locals, WRITE_BACK);
}

void dg_push_declared(lua_State *lua)
{
    lua_newtable(lua);
    visit_locals(lua, lua_gettop(lua), LIST);
}
