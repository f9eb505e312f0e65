/* Memory that is about to be needed. In a fleet too large for the caches, fetching a vehicle line
 * by line as it is used doubles the time of its step. So the step before fetches it, a little at a
 * time from beginning to end: a burst only waits for the memory. */
#ifndef DG_BASE_PREFETCH_H
#define DG_BASE_PREFETCH_H

#include <stdint.h>

#include "base/quads.h"

#define DG_CACHE_LINE 64

typedef struct dg_stretch {
    uintptr_t from, end;
} dg_stretch;

typedef struct dg_prefetch {
    dg_stretch now, next;
} dg_prefetch;

/* How many lines to ask for after a component's callback, and after a stage that is longer. At
 * this pace, the shipped vehicles are fetched just as the step ends. */
#define DG_FEW_LINES 12
#define DG_MANY_LINES 32

/* `prefetch` may be NULL. */
static inline void dg_prefetch_lines(dg_prefetch *prefetch, int lines)
{
    for (; prefetch && lines > 0; lines -= 4) {
        if (prefetch->now.from >= prefetch->now.end)
            *prefetch = (dg_prefetch){.now = prefetch->next};
        if (!prefetch->now.end)
            return;
        /* NOLINTNEXTLINE(performance-no-int-to-ptr): it need not be within an object */
        const char *line = (const char *)prefetch->now.from;
        DG_UNROLL
        for (int i = 0; i < 4; i++)
            __builtin_prefetch(line + i * DG_CACHE_LINE, 0, 2);
        prefetch->now.from += 4 * DG_CACHE_LINE;
    }
}

#endif
