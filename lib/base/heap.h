/* A vehicle's own memory, for Lua and for retuned tables, so that a step never calls the system's
 * allocator. What it is expected to need is one small block, which lies close to other vehicles'.
 * If it outgrows that, pages are mapped for it in annexes that double, and stay until the end. */
#ifndef DG_BASE_HEAP_H
#define DG_BASE_HEAP_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define DG_HEAP_CLASSES 120

typedef struct dg_region {
    unsigned char *base;
    size_t size, used;
} dg_region;

typedef struct dg_heap {
    dg_region block;
    struct dg_annex *annex; /* the latest */
    dg_region spare;        /* pages for a copy of all that */
    size_t capacity;
    size_t top;  /* how many bytes have ever been handed out */
    bool denied; /* the system refused the latest annex that was asked for */
    struct dg_free_block *free[DG_HEAP_CLASSES];
} dg_heap;

bool dg_heap_create(dg_heap *heap, size_t expected, size_t capacity);
void dg_heap_destroy(dg_heap *heap);

bool dg_heap_holds(const dg_heap *heap, const void *address);

/* As realloc, but the caller remembers the size. A new size of 0 frees. NULL when it is full. */
void *dg_heap_resize(dg_heap *heap, void *block, size_t old_size, size_t new_size);

/* All that a heap holds at one moment. */
typedef struct dg_heap_copy {
    dg_heap heap;
    const unsigned char *head; /* of its block */
    size_t head_size;
} dg_heap_copy;

/* Into `room` as far as it goes, and then into the spare pages, so only the latest copy is good.
 * False if the system refuses those. */
bool dg_heap_save(dg_heap *heap, dg_heap_copy *copy, unsigned char *room, size_t size);
/* Every block is then as it was, at its old address. */
void dg_heap_roll_back(dg_heap *heap, const dg_heap_copy *copy);

#endif
