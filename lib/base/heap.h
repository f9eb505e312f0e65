/* A vehicle's own memory, for Lua and for retuned tables, so that a step never calls the system's
 * allocator. What it is expected to need is one small block, which lies close to other vehicles'.
 * If it outgrows that, pages are mapped for it in annexes that double, and stay until the end. */
#ifndef DG_BASE_HEAP_H
#define DG_BASE_HEAP_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define DG_HEAP_LINES 112

typedef struct dg_region {
    unsigned char *base;
    size_t size, used;
} dg_region;

typedef struct dg_heap {
    dg_region block;        /* which begins with a bit for each 8 of its bytes that are volatile */
    struct dg_annex *annex; /* the latest */
    dg_region spare;        /* pages for a copy of all that */
    size_t capacity;
    size_t top;                    /* the most bytes that it has ever spanned */
    size_t annexed;                /* those outside the block */
    size_t freed;                  /* since free blocks were last joined */
    bool denied;                   /* the system refused the latest annex that was asked for */
    unsigned idle_saves;           /* since it was last touched */
    struct dg_heap_copy *deferred; /* a copy that has only the volatile blocks so far */
    size_t line_count; /* of the block's cache lines that have volatile bytes; 0 if not known */
    uint16_t lines[DG_HEAP_LINES];
    struct dg_free_block **free; /* by class: after the bits, or else in the first annex */
    int class_count;
} dg_heap;

bool dg_heap_create(dg_heap *heap, size_t expected, size_t capacity);
void dg_heap_destroy(dg_heap *heap);

bool dg_heap_holds(const dg_heap *heap, const void *address);

/* As realloc, but the caller remembers the size. A new size of 0 frees. NULL when it is full. */
void *dg_heap_resize(dg_heap *heap, void *block, size_t old_size, size_t new_size);

/* A block is volatile until this declares it stable: any change to it that a rollback must undo
 * comes after the heap has been touched. dg_heap_resize touches it too. */
void dg_heap_make_stable(dg_heap *heap, const void *block, size_t size);
void dg_heap_touch(dg_heap *heap);

/* All that a heap holds at one moment. */
typedef struct dg_heap_copy {
    const unsigned char *lines; /* its volatile ones, if the rest was deferred */
    dg_region room;             /* for the head of its block */
    bool is_whole;              /* so it has that, and what follows here */
    dg_heap heap;
} dg_heap_copy;

/* Into `room` as far as it goes, and then into the spare pages, so only the latest copy is good.
 * False if the system refuses those. If it `may_defer`, the stable blocks of a small heap are
 * copied only if it is touched before dg_heap_drop_copy. */
bool dg_heap_save(dg_heap *heap, dg_heap_copy *copy, dg_region room, bool may_defer);
/* Every block is then as it was, at its old address. */
void dg_heap_roll_back(dg_heap *heap, const dg_heap_copy *copy);

static inline void dg_heap_drop_copy(dg_heap *heap)
{
    heap->deferred = NULL;
}

#endif
