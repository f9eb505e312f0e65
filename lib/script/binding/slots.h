/* The quick way between a script and its fields. Their numbers and booleans stand in Lua tables,
 * which the interpreter reads and writes by itself, with no call. The place of each in Lua's
 * memory, its slot, is found once. Before a callback the slots of inputs and parameters are filled
 * in, and after it those of the outputs that it wrote are checked and stored.
 *
 * No script can reach those tables but through a proxy, so no key is ever added, and none moves. */
#ifndef DG_SCRIPT_BINDING_SLOTS_H
#define DG_SCRIPT_BINDING_SLOTS_H

#include "script/binding/instance.h"

typedef struct dg_binding {
    dg_slot *slot; /* of its first element */
    const dg_field *field;
} dg_binding;

typedef struct dg_slots {
    dg_slot *time, *dt; /* both or neither */
    dg_binding *outputs, *end;
    dg_binding bindings[]; /* inputs and parameters, and then outputs */
} dg_slots;

static inline bool dg_has_slots(const dg_field *field)
{
    const dg_type type = field->info.type;
    return (type == DG_REAL || type == DG_INTEGER || type == DG_BOOL) && field->info.length;
}

void dg_fill_slots(const dg_instance *instance, const dg_runtime *runtime);
/* Leaves the outputs' slots as not written yet, or else as bypassed: each write is then checked as
 * it is made. */
void dg_clear_outputs(const dg_slots *slots, bool bypassed);
/* Clears those that it stores. Returns an output that cannot hold what it was given, or NULL. */
const dg_field *dg_store_outputs(const dg_slots *slots, dg_values *values);

#endif
