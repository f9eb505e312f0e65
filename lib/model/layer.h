/* Values that are given together: the <set>s of one graph, or one tuning. Their order does not
 * matter. A literal path beats a pattern, both beat a preset, and any other disagreement is an
 * error. */
#ifndef DG_MODEL_LAYER_H
#define DG_MODEL_LAYER_H

#include "model/preset.h"

typedef struct dg_layer {
    dg_reader *reader;
    dg_assignments assignments;
} dg_layer;

/* Reads `text` for `field`, and so for each of its targets. */
bool dg_layer_add(dg_layer *layer, const dg_field *field, const char *path, const char *text,
                  dg_where where);
/* Resolves `path` first, and respects seals. The path "preset" chooses presets. */
void dg_layer_set(dg_layer *layer, dg_lookup *lookup, const char *path, const char *text);
/* Leaves one assignment for each field, and reports disagreements. */
void dg_layer_settle(dg_layer *layer);
/* The settled layer of some presets. Names that the model lacks give nothing. */
dg_assignments dg_preset_values(dg_pool *pool, const dg_model *model, const char *names);

/* False and an error for an output or a port. */
bool dg_check_writable(const dg_field *field, dg_where where, dg_errors *errors);

#endif
