/* Changes to a scene's text that keep the rest of it as it was written, comments included. */
#ifndef DG_WEB_DRAFT_H
#define DG_WEB_DRAFT_H

#include "web/json.h"

/* `path` leads to a mapping through keys and positions, as in "fleet/0/set"; "" is the top level.
 * Its last key is added if need be. `value` is YAML on one line, or NULL to remove the key.
 * Returns the new text; or NULL if the text is NULL, is not YAML, or has no such mapping. */
const char *web_draft_put(dg_pool *pool, const char *text, const char *path, const char *key,
                          const char *value);
/* On one line, with quotes only where they are needed. */
const char *web_yaml_of(dg_pool *pool, json_t *value);

#endif
