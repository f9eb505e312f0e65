/* A script's array is as long as its wires make it. */
#include "model/compiler/compiler.h"

static bool set_length(dg_compiler *c, const dg_wire *wire, dg_field *array, size_t length)
{
    if (array->info.length && length && array->info.length != length)
        dg_report(c->errors, wire->statement->node->where,
                  "the array %s has %zu elements here, and %zu in another connection",
                  array->info.path, length, array->info.length);
    if (array->info.length || !length)
        return false;
    array->info.length = length;
    return true;
}

static bool joins_arrays(const dg_wire *wire)
{
    return wire->from->info.array && wire->to->info.array;
}

static bool spread_lengths(dg_compiler *c)
{
    bool spread = false;
    dg_spend(c->pool, DG_NOWHERE, c->wires.count);
    DG_EACH (dg_wire, wire, c->wires)
        if (joins_arrays(wire))
            spread |= set_length(c, wire, wire->to, wire->from->info.length) ||
                      set_length(c, wire, wire->from, wire->to->info.length);
    return spread;
}

static size_t length_among(const dg_group *script)
{
    DG_EACH (dg_field *, field, script->fields)
        if ((*field)->info.array && (*field)->info.length)
            return (*field)->info.length;
    return 0;
}

/* An array whose wires do not say how long it is matches the first of its script's that has a
 * length. Failing that, one that a single field fills has one element. */
static bool borrow_a_length(dg_compiler *c, size_t otherwise)
{
    DG_EACH (dg_wire, wire, c->wires) {
        dg_field *array = wire->fills ? wire->to : joins_arrays(wire) ? wire->from : NULL;
        if (!array || array->info.length)
            continue;
        const size_t length = length_among(array->group);
        if (set_length(c, wire, array, length || !wire->fills ? length : otherwise))
            return true;
    }
    return false;
}

void dg_size_arrays(dg_compiler *c)
{
    DG_EACH (dg_wire, wire, c->wires)
        set_length(c, wire, wire->to->info.array ? wire->to : wire->from, wire->count);
    while (spread_lengths(c) || borrow_a_length(c, 0) || borrow_a_length(c, 1))
        continue;
}
