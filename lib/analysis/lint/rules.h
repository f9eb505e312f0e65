/* Looks for what is valid, but likely to be a mistake. The rules go by ports, fields and traits, so
 * that they hold for new types. Where a thing may be meant, they are silent. */
#ifndef DG_ANALYSIS_LINT_RULES_H
#define DG_ANALYSIS_LINT_RULES_H

#include "scene/scene.h"

typedef struct dg_linter {
    dg_pool *pool;
    dg_errors *warnings;
    const dg_model *model;
} dg_linter;

/* At the component's element. The message follows its path. */
#define DG_WARN(l, part, format, ...)                                                              \
    dg_report((l)->warnings, dg_group_where(&(part)->group), "%s" format, (part)->group.info.path, \
              __VA_ARGS__)

/* `actor` may be NULL. */
void dg_lint_inputs(const dg_linter *l, const dg_actor *actor);
void dg_lint_driveline(const dg_linter *l);
/* The vehicle is left as it was. */
void dg_lint_wheels(const dg_linter *l, dg_vehicle *vehicle);

#endif
