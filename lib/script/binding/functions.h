/* Finds the functions that a script's top level has made, and their variables. Every run finds them
 * in the same order, so that a snapshot can name them by number. */
#ifndef DG_SCRIPT_BINDING_FUNCTIONS_H
#define DG_SCRIPT_BINDING_FUNCTIONS_H

#include "script/binding/instance.h"

/* Pushes each function that the globals lead to, followed by the number of each of its upvalues
 * that is a new variable. Counts both in the instance. Returns where the first is. */
int dg_push_functions(lua_State *lua, dg_instance *instance, int globals);

#endif
