/* Fields' values as Lua's, and back. A value that does not suit its field raises an error. */
#ifndef DG_SCRIPT_BINDING_CONVERT_H
#define DG_SCRIPT_BINDING_CONVERT_H

#include "base/geometry.h"
#include "script/binding/instance.h"

static inline lua_Integer dg_whole_number(double number)
{
    return (lua_Integer)dg_clamp(number, -0x1p62, 0x1p62);
}

/* How many items an array or a list has, or rows a table. */
size_t dg_item_count(lua_State *lua, const dg_field *field);
/* Pushes one of those, or the only item of any other field. */
void dg_push_item(lua_State *lua, const dg_field *field, size_t item);

/* These write the value on top of the stack. */
void dg_write_field(lua_State *lua, const dg_field *field);
void dg_write_element(lua_State *lua, const dg_field *field, size_t element);

#endif
