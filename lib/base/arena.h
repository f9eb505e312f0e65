/* Scratch whose size is not known beforehand. It is taken piece by piece, and given back at once.
 * Its block doubles when it runs out, so work that repeats soon allocates nothing. */
#ifndef DG_BASE_ARENA_H
#define DG_BASE_ARENA_H

#include <stdint.h>
#include <string.h>

#include "base/assert.h"
#include "base/pool.h"
#include "base/prefetch.h"

typedef struct dg_arena {
    dg_pool *pool; /* of its blocks: it is used within dg_pool_run */
    unsigned char *base;
    size_t size, used;
} dg_arena;

/* Begins a cache line, and is not zeroed. */
static inline void *dg_arena_take(dg_arena *arena, size_t size)
{
    size += -size % DG_CACHE_LINE;
    if (!arena->base || size > arena->size - arena->used) {
        const size_t larger = 2 * (arena->size + size);
        unsigned char *block = dg_alloc(arena->pool, larger + DG_CACHE_LINE, 1);
        *arena = (dg_arena){arena->pool, block + -(uintptr_t)block % DG_CACHE_LINE, larger, 0};
    }
    DG_ASSERT(arena->base);
    arena->used += size;
    return arena->base + arena->used - size;
}

static inline void *dg_arena_take_zeroed(dg_arena *arena, size_t size)
{
    return memset(dg_arena_take(arena, size), 0, size);
}

#define DG_TAKE(arena, type, count) ((type *)dg_arena_take(arena, (size_t)(count) * sizeof(type)))
#define DG_TAKE_ZEROED(arena, type, count) \
    ((type *)dg_arena_take_zeroed(arena, (size_t)(count) * sizeof(type)))

static inline void dg_arena_clear(dg_arena *arena)
{
    arena->used = 0;
}

#endif
