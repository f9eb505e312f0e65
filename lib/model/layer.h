/* Values that are given together: the <set>s of one graph, or one tuning. Their order does not
 * matter. A literal path beats a pattern, and any other disagreement is an error. */
#ifndef DG_MODEL_LAYER_H
#define DG_MODEL_LAYER_H

#include "fields/value.h"
#include "model/names.h"

typedef struct dg_assignment {
    dg_field *field; /* a component's */
    dg_value value;
    dg_where where;
    const char *path; /* as it was written */
    bool literal;
    size_t order;
} dg_assignment;

typedef struct dg_layer {
    dg_reader *reader;
    DG_LIST_OF(dg_assignment) assignments;
} dg_layer;

/* Reads `text` for `field`, and so for each of its targets. */
void dg_layer_add(dg_layer *layer, const dg_field *field, const char *path, const char *text,
                  dg_where where);
/* Resolves `path` first. */
void dg_layer_set(dg_layer *layer, dg_lookup *lookup, const char *path, const char *text);
/* Leaves one assignment for each field, and reports disagreements. */
void dg_layer_settle(dg_layer *layer);

/* False and an error for an output or a port. */
bool dg_check_writable(const dg_field *field, dg_where where, dg_errors *errors);

#endif
