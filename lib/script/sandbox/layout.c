#include "script/sandbox/layout.h"

#include <lauxlib.h>
#include <string.h>

static bool has_known_prototype(const dg_lua_closure *closure)
{
    const dg_lua_prototype *p = closure->prototype;
    return p->upvalue_count == 1 && p->constant_count == 1 && p->code_count == p->line_count &&
           p->inner_count == 1 && p->local_count == 1 && p->last_line == 1 &&
           p->constants->tag == DG_SLOT_SHORT_STRING && p->inner[0]->first_line == 1 &&
           strcmp(p->upvalues->name->text, "up") == 0 && strcmp(p->locals->name->text, "x") == 0;
}

bool dg_has_known_layout(lua_State *lua)
{
    if (luaL_dostring(lua, "local up = 7 return 0.5, { 1, true }, { a = false, b = false }, "
                           "function(x) return up, 'k', function() end end") != LUA_OK)
        lua_error(lua);
    const dg_slot *stack = dg_arguments(lua, 4);
    if (!stack || stack->tag != DG_SLOT_REAL || stack->real != 0.5)
        return false;
    const dg_lua_table *list = lua_topointer(lua, 2), *map = lua_topointer(lua, 3);
    const dg_lua_upvalue *up = lua_upvalueid(lua, 4, 1);
    return map->log2_of_nodes == 1 && map->nodes[1].value.tag == DG_SLOT_FALSE &&
           list->sequence[1].tag == DG_SLOT_TRUE && up->value->tag == DG_SLOT_INTEGER &&
           up->value->integer == 7 && has_known_prototype(lua_topointer(lua, 4));
}
