#include "script/sandbox/objects.h"

/* Every userdata that a script can reach is one of these. */
typedef struct object {
    const dg_class *its_class;
    double data[];
} object;

void dg_push_metatable(lua_State *lua, const luaL_Reg *methods, int more)
{
    int count = 0;
    while (methods[count].name)
        count++;
    lua_createtable(lua, 0, count + more);
    luaL_setfuncs(lua, methods, 0);
}

void dg_set_class(lua_State *lua, const dg_class *its_class)
{
    if (lua_rawgetp(lua, LUA_REGISTRYINDEX, its_class) == LUA_TNIL) {
        lua_pop(lua, 1);
        dg_push_metatable(lua, its_class->methods, its_class->name != NULL);
        if (its_class->name) {
            lua_pushstring(lua, its_class->name);
            lua_setfield(lua, -2, "__name");
        }
        lua_pushvalue(lua, -1);
        lua_rawsetp(lua, LUA_REGISTRYINDEX, its_class);
    }
    lua_setmetatable(lua, -2);
}

void *dg_push_object(lua_State *lua, const dg_class *its_class, size_t size, int user_values)
{
    object *made = lua_newuserdatauv(lua, sizeof(object) + size, user_values);
    made->its_class = its_class;
    dg_set_class(lua, its_class);
    return made->data;
}

void *dg_to_object(lua_State *lua, int index, const dg_class *its_class)
{
    object *found = lua_type(lua, index) == LUA_TUSERDATA ? lua_touserdata(lua, index) : NULL;
    return found && found->its_class == its_class ? found->data : NULL;
}
