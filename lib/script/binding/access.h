/* What a script sees of its fields: `self`, its inputs, parameters and outputs, and a view of each
 * array, list or table. Each is known by a number, its handle, and means that of the instance that
 * is running. It is a light userdata, which takes no memory, or else a proxy (see self.c). */
#ifndef DG_SCRIPT_BINDING_ACCESS_H
#define DG_SCRIPT_BINDING_ACCESS_H

#include "script/binding/instance.h"
#include "script/sandbox/objects.h"

/* The light userdata below these are for other uses, and never reach a script. */
enum {
    DG_SELF_HANDLE = 1 << 28,
    DG_ROLE_HANDLE,                               /* plus a role */
    DG_VIEW_HANDLE = DG_ROLE_HANDLE + DG_PORT + 1 /* plus a field's place among the script's */
};

/* Its data begins with a handle. Light userdata have its metatable too; and so do the tables behind
 * a proxy, with their handle under this class's address. */
extern const dg_class dg_handle_class;
/* What a proxy needs of those methods, if it is a view and if it is not. */
extern const luaL_Reg *const dg_view_methods, *const dg_proxy_methods;

/* Ends in NULL. */
extern const char *const dg_self_members[];
/* The member of `self` for each role of field, or NULL. */
const char *dg_member_for(uint64_t role);
bool dg_has_view(const dg_field *field);

void dg_push_handle(lua_State *lua, int handle);
/* 0 if the value at `index` has none. */
int dg_to_handle(lua_State *lua, int index);
/* The field that a handle is a view of, or NULL. */
const dg_field *dg_viewed_field(lua_State *lua, int handle);

void dg_push_state(lua_State *lua, int self);
/* Pops a table, and makes it self.state. Takes no memory. */
void dg_set_state(lua_State *lua, int self);

#endif
