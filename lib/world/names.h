/* The names of entities, which the world keeps copies of. */
#ifndef DG_WORLD_NAMES_H
#define DG_WORLD_NAMES_H

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "drivegraph.h"

/* Replaces its texts by copies, in one block. Without an id, it is called "KIND NUMBER". False,
 * with no texts, if memory runs out. */
static inline bool dg_own_name(dg_name *name, const char *kind, size_t number)
{
    char made[48];
    snprintf(made, sizeof made, "%s %zu", kind, number);
    const char *id = name->id ? name->id : made, *file = name->file;
    const size_t first = strlen(id) + 1, second = file ? strlen(file) + 1 : 0;
    char *block = malloc(first + second);
    name->id = block ? memcpy(block, id, first) : NULL;
    name->file = block && file ? memcpy(block + first, file, second) : NULL;
    return block;
}

static inline void dg_free_name(const dg_name *name)
{
    free((void *)name->id);
}

#endif
