/* Finds a script's field by its name, in a few instructions and with no memory in the vehicle. */
#ifndef DG_SCRIPT_NAMES_H
#define DG_SCRIPT_NAMES_H

#include "fields/field.h"

typedef struct dg_name {
    const char *text; /* NULL in an empty slot */
    size_t length;
    dg_role role;
    int field; /* its place among the script's */
    int view;  /* from 1, among those of its role that are seen through a view; otherwise 0 */
} dg_name;

/* A hash table that is at most a quarter full. */
typedef struct dg_names {
    dg_name *slots;
    size_t mask;
} dg_names;

/* The slot that has the name, or else the empty one that it belongs in. `text` is terminated. */
static inline dg_name *dg_name_slot(const dg_names *names, const char *text, size_t length)
{
    const unsigned char *c = (const unsigned char *)text;
    size_t at = length + 5u * c[0] + 11u * c[length / 2] + 31u * c[length - (length > 0)];
    for (;; at++) {
        dg_name *slot = &names->slots[at & names->mask];
        if (!slot->text || (slot->length == length && memcmp(slot->text, text, length) == 0))
            return slot;
    }
}

static inline bool dg_has_view(dg_type type, bool array)
{
    return array || type == DG_LIST || type == DG_TABLE;
}

#endif
