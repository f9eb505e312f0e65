/* Where each part of a YAML text lies, and what it stands for. */
#ifndef DG_APPS_WEB_OUTLINE_H
#define DG_APPS_WEB_OUTLINE_H

#include <yaml.h>

#include "apps/web/json.h"

#define WEB_MERGE_KEY "<<"

typedef struct web_node {
    yaml_event_type_t type;
    const char *scalar; /* "" for a collection */
    size_t start, end, column;
    bool flow;
    struct web_node **children; /* a mapping's are its keys and its values in turn */
    size_t count;               /* of those */
    struct web_node *anchor;    /* of an alias */
    size_t weight;              /* its size with aliases expanded */
    json_t *value;              /* once it is known */
    bool cut;                   /* from the text, so that no alias can refer to it */
} web_node;

/* The top level; NULL unless the text is YAML and that is a mapping. */
web_node *web_outline(cli_pool *pool, const char *text);
/* With aliases and merge keys resolved, and every scalar a string. NULL if it needs a node that is
 * cut. The pool owns it, and it shares its parts with other values. */
json_t *web_value_of(cli_pool *pool, web_node *node);
/* The same, for the keys that the value of a merge key gives. */
json_t *web_merged_keys(cli_pool *pool, web_node *bases);

#endif
