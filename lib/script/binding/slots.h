/* The quick way between a script and its fields. Their numbers and booleans stand in Lua tables,
 * which the interpreter reads and writes by itself, with no call. The place of each in Lua's
 * memory, its slot, is found once. Before a callback the slots of inputs and parameters are filled
 * in, and after it those of the outputs that it wrote are checked and stored.
 *
 * No script can reach those tables but through a proxy, so no key is ever added, and none moves. */
#ifndef DG_SCRIPT_BINDING_SLOTS_H
#define DG_SCRIPT_BINDING_SLOTS_H

#include "script/binding/instance.h"

typedef struct dg_slot dg_slot;

typedef struct dg_slots {
    dg_slot *time, *dt;
    dg_slot *fields[]; /* for each, the first of its elements; or NULL */
} dg_slots;

static inline bool dg_has_slots(const dg_field *field)
{
    const dg_type type = field->info.type;
    return (type == DG_REAL || type == DG_INTEGER || type == DG_BOOL) && field->info.length;
}

/* These go by the table on top of the stack. The first needs it to be a sequence. */
dg_slot *dg_sequence_slots(lua_State *lua);
/* For each value that is the address of a member of `slots`, points that member to its slot. */
void dg_find_slots(lua_State *lua, dg_slots *slots, size_t field_count);

void dg_fill_slots(const dg_runtime *runtime, const dg_instance *instance);
/* Makes the next callback's writes pass the slots by, so that each is checked as it is made. */
void dg_bypass_slots(const dg_instance *instance);
/* Returns an output that cannot hold what it was given, or NULL. That value stays in its slot. */
const dg_field *dg_store_outputs(dg_values *values, const dg_instance *instance);

#endif
