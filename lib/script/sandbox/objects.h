/* Userdata that know their class. */
#ifndef DG_SCRIPT_SANDBOX_OBJECTS_H
#define DG_SCRIPT_SANDBOX_OBJECTS_H

#include <lauxlib.h>
#include <stdbool.h>

/* A state makes a class's metatable when it is first used. */
typedef struct dg_class {
    const char *name; /* for messages; may be NULL */
    const luaL_Reg *methods;
} dg_class;

/* Pushes a new metatable, with room for `more` entries. */
void dg_push_metatable(lua_State *lua, const luaL_Reg *methods, int more);
/* Of the value on top of the stack. The registry has the metatable under the class's address. */
void dg_set_class(lua_State *lua, const dg_class *its_class);

/* Returns its `size` bytes of data. */
void *dg_push_object(lua_State *lua, const dg_class *its_class, size_t size, int user_values);
/* The data of the value at `index` if it has that class, or else NULL. */
void *dg_to_object(lua_State *lua, int index, const dg_class *its_class);

#endif
