/* A table's entries in a fixed order. Lua's own depends on addresses and on the clock. */
#ifndef DG_SCRIPT_BINDING_ENTRIES_H
#define DG_SCRIPT_BINDING_ENTRIES_H

#include "script/sandbox/sandbox.h"

typedef struct dg_entry {
    int key; /* on the stack, with its value after it */
    int rank;
    uint64_t bits; /* of a number or a boolean, or a string's length */
    const char *text;
} dg_entry;

typedef struct dg_entries {
    size_t count;
    dg_entry *items;
    dg_entry few[16];
} dg_entries;

/* Pushes the entries of a table, but for those from 1 to `length`, and lists them. Keys that are
 * objects have no order, and come last. */
void dg_push_entries(lua_State *lua, int table, lua_Integer length, dg_entries *entries);
bool dg_has_order(const dg_entry *entry);

#endif
