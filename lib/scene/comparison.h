/* "PATH >= VALUE", as events and expectations are written. */
#ifndef DG_SCENE_COMPARISON_H
#define DG_SCENE_COMPARISON_H

#include "scene/reader.h"

typedef enum dg_comparison {
    DG_AT_OR_ABOVE,
    DG_AT_OR_BELOW,
    DG_EQUAL,
    DG_UNEQUAL,
    DG_ABOVE,
    DG_BELOW
} dg_comparison;

typedef struct dg_phrase {
    const char *path; /* NULL if the text is no condition */
    dg_comparison comparison;
    const char *value; /* NULL after a path alone, which must be a bool's: it is unequal to 0 */
} dg_phrase;

dg_phrase dg_split_condition(dg_pool *pool, const char *text);
/* Reports that the node, which stands under `key`, is no condition. */
void dg_refuse_condition(dg_scene_reader *r, const char *key, const dg_yaml *node);
/* In the unit of a column, whose field may be NULL. */
bool dg_read_threshold(dg_scene_reader *r, const dg_column *column, const char *text,
                       dg_where where, double *threshold);
/* For a value that is `now` above its threshold. A real seldom lands on a value, so it is also
 * equal if it has passed it since it was `before` above it; 0 leaves that out. */
bool dg_compare(dg_comparison comparison, double now, double before);

#endif
