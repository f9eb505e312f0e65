/* Limits on what one load may take. Each part of a file has a limit of its own, but they multiply:
 * a long table for each of a thousand wheels, or a wire from every field to every other. */
#ifndef DG_BASE_QUOTA_H
#define DG_BASE_QUOTA_H

#include "base/errors.h"

#define DG_MAX_LOAD_MEMORY ((size_t)512 << 20)
#define DG_MAX_COMPARISONS ((size_t)50000000)

/* As dg_pool_run, but within the limits, and in the C locale. If the job does not finish, it
 * reports why: DG_BAD_INPUT for a limit, and otherwise DG_NO_MEMORY. */
dg_status dg_run_on_quota(dg_pool *pool, void (*job)(void *), void *argument, dg_errors *errors);

/* Counts work that takes no memory, as comparisons of names. A limit that is met from here on is
 * reported at `where`. */
void dg_spend(dg_pool *pool, dg_where where, size_t comparisons);

/* In those: a spelling hint's candidate, and a scan of a list. */
#define DG_HINT_COST 16
#define DG_SCAN_COST(list) (1 + (list).count / 4)

#endif
