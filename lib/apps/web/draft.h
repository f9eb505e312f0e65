/* Changes to a scene's text that keep the rest of it as it was written, comments included.
 * A document is what a text says: aliases and merge keys are resolved, and scalars are strings. */
#ifndef DG_APPS_WEB_DRAFT_H
#define DG_APPS_WEB_DRAFT_H

#include "apps/web/json.h"

/* The pool owns it, and no two of its parts are one. NULL unless the text is a YAML mapping. */
json_t *web_draft_read(cli_pool *pool, const char *text);
/* The text, changed so that it says `document`; NULL if that cannot be done. What refers to an
 * anchor keeps its own meaning. */
const char *web_draft_write(cli_pool *pool, const char *text, json_t *document);
/* These two are on one line, with quotes only where they are needed. */
const char *web_yaml_scalar(cli_pool *pool, const char *text);
const char *web_yaml_of(cli_pool *pool, json_t *value);

/* The key's value, which becomes {} if it is absent or empty. */
json_t *web_mapping_at(json_t *mapping, const char *key);
json_t *web_fleet_entry(const json_t *document, size_t index);

#endif
