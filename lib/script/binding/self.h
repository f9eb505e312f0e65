/* Makes an instance's `self`. */
#ifndef DG_SCRIPT_BINDING_SELF_H
#define DG_SCRIPT_BINDING_SELF_H

#include "script/binding/instance.h"

/* For the globals that its top level has left at `globals`. Fills in the instance. */
void dg_push_self(lua_State *lua, dg_instance *instance, int globals);

#endif
