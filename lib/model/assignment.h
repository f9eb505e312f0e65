/* A value that has been read for a field, and is yet to be written. */
#ifndef DG_MODEL_ASSIGNMENT_H
#define DG_MODEL_ASSIGNMENT_H

#include "fields/value.h"

typedef struct dg_assignment {
    dg_field *field; /* a component's */
    dg_value value;
    dg_where where;
    const char *path; /* as it was written */
    bool literal, from_preset;
    size_t order;
} dg_assignment;

typedef DG_LIST_OF(dg_assignment) dg_assignments;

#endif
