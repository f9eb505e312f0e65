/* What has been changed in the tuning panel, which outlasts resets and reloads. */
#ifndef DG_APPS_WEB_EDITS_H
#define DG_APPS_WEB_EDITS_H

#include "apps/web/simulation.h"

typedef struct web_editor {
    cli_pool *pool;
    web_simulation *sim;
    size_t vehicle;
    dg_errors *errors;
} web_editor;

/* The vehicle's part of the simulation's `edits`. */
json_t *web_edits_of(const web_editor *editor);
/* The names of the presets that are chosen, in the panel or else in its entry; or "none". */
const char *web_preset_of(const web_editor *editor);
/* Writes an input or a parameter. Only a parameter is remembered. */
bool web_edit(const web_editor *editor, const char *path, const char *text);
/* Gives a parameter back the values that it would have without its edit. */
bool web_revert(const web_editor *editor, const char *path);
/* Makes the edits in a simulation that is newly loaded. Those that it has no place for are left
 * out, and reported in `dropped`. False and errors if the others do not go together with its files.
 */
bool web_replay_edits(const web_editor *editor, dg_errors *dropped);
/* They are saved, and so are edits no more. */
void web_forget_edits(const web_editor *editor);

#endif
