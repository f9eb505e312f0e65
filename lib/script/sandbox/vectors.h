/* Vectors and transforms, for scripts. */
#ifndef DG_SCRIPT_SANDBOX_VECTORS_H
#define DG_SCRIPT_SANDBOX_VECTORS_H

#include "base/geometry.h"
#include "script/sandbox/objects.h"

typedef struct dg_boxed_vector {
    double numbers[3];
    bool frozen;
} dg_boxed_vector;

/* Of a dg_boxed_vector, and of a dg_pose. */
extern const dg_class dg_vector_class, dg_transform_class;
extern const luaL_Reg dg_geometry_constructors[];
/* Each ends in NULL. */
extern const char *const dg_vector_members[], *const dg_transform_members[];

/* These return 1. A vector that was read from a field is frozen, since changing it would not change
 * the field. */
int dg_push_vector(lua_State *lua, dg_vec vector, bool frozen);
int dg_push_transform(lua_State *lua, dg_pose pose);
/* These also take a table {x, y, z}, and a vector as a translation. */
bool dg_to_vector(lua_State *lua, int index, dg_vec *vector);
bool dg_to_transform(lua_State *lua, int index, dg_pose *pose);

#endif
