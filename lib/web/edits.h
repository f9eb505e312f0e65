/* What has been changed in the tuning panel, which outlasts resets and reloads. The list is an
 * object: {ID: {PATH: {text, before: {TARGET: text}}}}, in the order of the changes. */
#ifndef DG_WEB_EDITS_H
#define DG_WEB_EDITS_H

#include "web/channels.h"
#include "web/json.h"

typedef struct web_editor {
    dg_pool *pool;
    json_t *edits;
    dg_scene *scene;
    dg_errors *errors;
} web_editor;

/* Writes an input or a parameter. Only a parameter is remembered. */
bool web_edit(const web_editor *editor, size_t vehicle, const char *path, const char *text);
/* Gives a parameter back the values that it had before it was edited. */
bool web_revert(const web_editor *editor, size_t vehicle, const char *path);
/* Makes the edits in a scene that is newly loaded. Those that it has no place for are left out. */
void web_replay_edits(const web_editor *editor);
/* A scene's text with the edits under each vehicle's `set`; NULL if they cannot be put there. */
const char *web_draft_edits(const web_editor *editor, const char *text);

#endif
