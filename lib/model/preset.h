/* Presets: named sets of values, which belong to the model. */
#ifndef DG_MODEL_PRESET_H
#define DG_MODEL_PRESET_H

#include "model/assignment.h"
#include "model/names.h"

/* The path of a setting that chooses presets, and the name that chooses none. */
#define DG_PRESET "preset"
#define DG_NO_PRESET "none"

/* One <preset>. Those of one name in a graph and in its bases act as one. */
typedef struct dg_preset {
    const char *name;
    const dg_sheet *sheet;
    const dg_sheet *hidden_by; /* that removed it, or NULL */
    dg_assignments values;
} dg_preset;

/* Appends the values of the presets that are named, in the lookup's pool. A graph chooses
 * among those of the graphs inside it. False if one is not found. */
bool dg_choose_presets(dg_assignments *all, dg_lookup *lookup, const char *names);

#endif
