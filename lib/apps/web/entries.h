/* The panel's edits beside what a vehicle's entry in the scene gives the same fields. An entry has
 * many ways to name a field, so they are compared by the component fields that they stand for. */
#ifndef DG_APPS_WEB_ENTRIES_H
#define DG_APPS_WEB_ENTRIES_H

#include "apps/web/edits.h"

/* The paths of the interfaces' parameters that a timeline drives, as the keys of an object. */
json_t *web_timed_parameters(const web_editor *editor);

/* Changes the entry, in the simulation's document, so that the edits act. They go under `set`,
 * unless its tuning is to have them. Adds what the user should know to `notes`, an array of
 * sentences. */
bool web_enter_edits(const web_editor *editor, bool in_tuning, json_t *notes);

/* The paths in a tuning, a `set` or `inputs`, where a nested mapping continues the path: an
 * array of `const char *`. */
GArray *web_paths_in(cli_pool *pool, json_t *mapping);
/* What a path, a pattern or several of them stand for: an array of `const dg_field *`. */
GArray *web_fields_named(cli_pool *pool, const dg_model *model, const char *paths);

#endif
