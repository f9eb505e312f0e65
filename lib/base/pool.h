/* Memory that is freed all at once. Loading allocates from a pool inside dg_pool_run, which
 * unwinds when memory runs out, so that the code in between needs no checks. */
#ifndef DG_BASE_POOL_H
#define DG_BASE_POOL_H

#include <setjmp.h>
#include <stdbool.h>
#include <stddef.h>

#define DG_COUNT(array) (sizeof(array) / sizeof((array)[0]))
#define DG_PRINTF(format_at, first) __attribute__((format(printf, format_at, first)))

/* What a job has taken so far; see quota.h. */
typedef struct dg_quota {
    size_t bytes, max_bytes;
    size_t comparisons;
    const char *file; /* that it has come to */
    int line;
} dg_quota;

/* All zero is an empty pool. */
typedef struct dg_pool {
    struct dg_chunk *chunks;
    size_t used, capacity; /* of the first chunk */
    struct dg_cleanup *cleanups;
    jmp_buf *unwind;
    dg_quota *quota; /* may be NULL */
} dg_pool;

/* Calls `job`. False if memory ran out during it. */
bool dg_pool_run(dg_pool *pool, void (*job)(void *), void *argument);
_Noreturn void dg_pool_exhausted(dg_pool *pool);
void dg_pool_free(dg_pool *pool);

/* Zeroed, and never NULL. */
void *dg_alloc(dg_pool *pool, size_t count, size_t size) __attribute__((returns_nonnull));
#define DG_NEW(pool, type, count) ((type *)dg_alloc(pool, count, sizeof(type)))

/* Returns a place for an object from another library, which `release` frees with the pool. */
void **dg_pool_adopt(dg_pool *pool, void (*release)(void *));

/* A pool for use within the present dg_pool_run of `parent`. It goes with that, or may be freed
 * sooner. */
dg_pool *dg_pool_child(dg_pool *parent);

char *dg_copy(dg_pool *pool, const char *text);
char *dg_copy_part(dg_pool *pool, const char *text, size_t length);
char *dg_format(dg_pool *pool, const char *format, ...) DG_PRINTF(2, 3);

/* A growing array in a pool. Growth moves the items. */
#define DG_LIST_OF(type)        \
    struct {                    \
        type *items;            \
        size_t count, capacity; \
    }

/* Appends a zeroed item, and yields its address. */
#define DG_PUSH(pool, list)                                                                  \
    ((list).items =                                                                          \
         dg_grow(pool, (list).items, (list).count, &(list).capacity, sizeof(*(list).items)), \
     &(list).items[(list).count++])

#define DG_EACH(type, item, list) \
    for (type *item = (list).items; item && item < (list).items + (list).count; item++)

void *dg_grow(dg_pool *pool, void *items, size_t count, size_t *capacity, size_t size)
    __attribute__((returns_nonnull));

/* qsort, which may be given an empty list. */
void dg_sort(void *items, size_t count, size_t size, int (*compare)(const void *, const void *));

/* Divides one block among several arrays. With a NULL base it only measures. */
typedef struct dg_carver {
    unsigned char *base;
    size_t used;
} dg_carver;

void *dg_carve(dg_carver *carver, size_t count, size_t size);
#define DG_CARVE(carver, type, count) ((type *)dg_carve(carver, (size_t)(count), sizeof(type)))

#endif
