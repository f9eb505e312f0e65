/* The names that a chunk of Lua uses, from its compiled code. None of it runs. */
#ifndef DG_SCRIPT_LINT_USES_H
#define DG_SCRIPT_LINT_USES_H

#include "base/text.h"

/* Of a global, or of a table's member by a literal key. */
typedef struct dg_use {
    const char *name;
    const char *owner; /* NULL for a global; else the name that the table was read by, or "" */
    int line;
    bool is_write, in_function;
    bool of_global; /* its owner is one */
} dg_use;

typedef struct dg_uses {
    DG_LIST_OF(dg_use) list;
    dg_words locals;
    bool is_dynamic; /* it takes hold of its table of globals, and so may set any */
} dg_uses;

/* None if the source does not compile. */
dg_uses dg_find_uses(dg_pool *pool, const char *source);

#endif
