/* One free list for each class of size: every 8 bytes up to 256, then four to a doubling. */
/* NOLINTNEXTLINE(bugprone-reserved-identifier): for MAP_ANONYMOUS */
#define _DEFAULT_SOURCE
#include "base/heap.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#define GRAIN ((size_t)8)
#define LEAST_RESERVE ((size_t)64 << 10)
#define LEAST_ANNEX ((size_t)16 << 10)
#define SMALL_CLASSES 32
#define SMALL_LIMIT (GRAIN * SMALL_CLASSES)

struct dg_free_block {
    struct dg_free_block *next;
};

/* At the start of its own pages. */
struct dg_annex {
    struct dg_annex *earlier;
    dg_region region; /* which includes this */
};

static size_t class_size(int index)
{
    if (index < SMALL_CLASSES)
        return GRAIN * (size_t)(index + 1);
    index -= SMALL_CLASSES;
    return (SMALL_LIMIT / 4 << (index / 4 & 31)) * (size_t)(5 + index % 4);
}

/* The smallest class that holds `size`. */
static int class_of(size_t size)
{
    if (size <= SMALL_LIMIT)
        return (int)((size - 1) / GRAIN);
    int index = SMALL_CLASSES;
    while (class_size(index) < size)
        index++;
    return index;
}

bool dg_heap_create(dg_heap *heap, size_t expected, size_t capacity)
{
    const size_t most = (size_t)1 << 30;
    *heap = (dg_heap){.capacity = capacity < most ? capacity : most};
    heap->block.size = expected + LEAST_RESERVE < heap->capacity ? expected : heap->capacity;
    return !heap->block.size || (heap->block.base = malloc(heap->block.size));
}

static void unmap_annexes(dg_heap *heap, const struct dg_annex *kept)
{
    for (struct dg_annex *annex; (annex = heap->annex) != kept;) {
        heap->annex = annex->earlier;
        munmap(annex, annex->region.size);
    }
}

static void unmap_spare(dg_heap *heap)
{
    if (heap->spare.base)
        munmap(heap->spare.base, heap->spare.size);
    heap->spare = (dg_region){0};
}

void dg_heap_destroy(dg_heap *heap)
{
    free(heap->block.base);
    heap->block = (dg_region){0};
    unmap_annexes(heap, NULL);
    unmap_spare(heap);
}

static bool is_within(const dg_region *region, const void *address)
{
    return (uintptr_t)address - (uintptr_t)region->base < region->used;
}

bool dg_heap_holds(const dg_heap *heap, const void *address)
{
    const struct dg_annex *annex = heap->annex;
    while (annex && !is_within(&annex->region, address))
        annex = annex->earlier;
    return annex || is_within(&heap->block, address);
}

/* Returns any multiple of the grain to the free lists, largest pieces first. */
static void release(dg_heap *heap, unsigned char *memory, size_t size)
{
    while (size) {
        int index = class_of(size);
        index -= index > 0 && class_size(index) > size;
        struct dg_free_block *block = (struct dg_free_block *)(void *)memory;
        block->next = heap->free[index];
        heap->free[index] = block;
        memory += class_size(index);
        size -= class_size(index);
    }
}

static void *extend(dg_heap *heap, dg_region *region, size_t size)
{
    heap->top += size;
    region->used += size;
    return region->base + region->used - size;
}

/* What is left of an earlier annex is never touched, and does not count against the capacity. */
static void *extend_annex(dg_heap *heap, size_t size)
{
    struct dg_annex *annex = heap->annex;
    if (!annex || size > annex->region.size - annex->region.used) {
        const size_t left = heap->capacity - heap->top, doubled = annex ? heap->top : 0;
        const size_t wanted = size > doubled ? size : doubled < left ? doubled : left;
        const size_t mapped =
            (wanted + sizeof *annex + LEAST_ANNEX - 1) / LEAST_ANNEX * LEAST_ANNEX;
        annex = mmap(NULL, mapped, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        heap->denied = annex == MAP_FAILED;
        if (heap->denied)
            return NULL;
        *annex = (struct dg_annex){heap->annex, {(unsigned char *)annex, mapped, sizeof *annex}};
        heap->annex = annex;
    }
    return extend(heap, &annex->region, size);
}

/* From the smallest free block that will do. */
static void *reuse(dg_heap *heap, int index)
{
    const size_t size = class_size(index);
    for (; index < DG_HEAP_CLASSES; index++) {
        struct dg_free_block *block = heap->free[index];
        if (block) {
            heap->free[index] = block->next;
            release(heap, (unsigned char *)block + size, class_size(index) - size);
            return block;
        }
    }
    return NULL;
}

/* Free blocks are never joined again, so they are split only to put off the first annex, and when
 * the capacity is spent. */
static void *acquire(dg_heap *heap, int index)
{
    const size_t size = class_size(index);
    struct dg_free_block *block = heap->free[index];
    if (block) {
        heap->free[index] = block->next;
        return block;
    }
    if (size <= heap->block.size - heap->block.used)
        return extend(heap, &heap->block, size);
    const size_t annexed = heap->top - heap->block.used;
    const bool has_room = size <= heap->capacity - heap->block.size - annexed;
    void *reused = has_room && annexed ? NULL : reuse(heap, index);
    return reused || !has_room ? reused : extend_annex(heap, size);
}

void *dg_heap_resize(dg_heap *heap, void *block, size_t old_size, size_t new_size)
{
    if (new_size > heap->capacity)
        return NULL;
    const size_t had = block ? class_size(class_of(old_size)) : 0;
    const size_t needs = new_size ? class_size(class_of(new_size)) : 0;
    if (needs == had)
        return block;
    void *moved = needs ? acquire(heap, class_of(new_size)) : NULL;
    if (needs && !moved)
        return NULL;
    if (moved && block)
        memcpy(moved, block, old_size < new_size ? old_size : new_size);
    release(heap, block, had);
    return moved;
}

/* A heap that has outgrown its block may well grow on. */
static bool reserve_spare(dg_heap *heap, size_t size)
{
    if (size <= heap->spare.size)
        return true;
    unmap_spare(heap);
    size = heap->annex ? 2 * size : size + heap->block.size - heap->block.used;
    void *pages = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (pages != MAP_FAILED)
        heap->spare = (dg_region){pages, size, 0};
    return pages != MAP_FAILED;
}

/* The spare pages get the rest of the block, and then each annex, which begins with its extent. */
bool dg_heap_save(dg_heap *heap, dg_heap_copy *copy, unsigned char *room, size_t size)
{
    const size_t head = heap->block.used < size ? heap->block.used : size;
    const size_t tail = heap->block.used - head;
    size_t spilt = tail;
    for (const struct dg_annex *annex = heap->annex; annex; annex = annex->earlier)
        spilt += annex->region.used;
    if (!reserve_spare(heap, spilt))
        return false;
    copy->heap = *heap;
    copy->head = memcpy(room, heap->block.base, head);
    copy->head_size = head;
    if (!spilt)
        return true;
    unsigned char *at =
        (unsigned char *)memcpy(heap->spare.base, heap->block.base + head, tail) + tail;
    for (const struct dg_annex *annex = heap->annex; annex; annex = annex->earlier)
        at = (unsigned char *)memcpy(at, annex, annex->region.used) + annex->region.used;
    return true;
}

void dg_heap_roll_back(dg_heap *heap, const dg_heap_copy *copy)
{
    unmap_annexes(heap, copy->heap.annex);
    *heap = copy->heap;
    const size_t tail = heap->block.used - copy->head_size;
    memcpy(heap->block.base, copy->head, copy->head_size);
    if (!heap->spare.base)
        return;
    memcpy(heap->block.base + copy->head_size, heap->spare.base, tail);
    const unsigned char *at = heap->spare.base + tail;
    for (struct dg_annex *annex = heap->annex; annex; annex = annex->earlier) {
        memcpy(annex, at, sizeof *annex);
        memcpy(annex, at, annex->region.used);
        at += annex->region.used;
    }
}
