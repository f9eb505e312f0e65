/* One free list for each class of size: every 8 bytes up to 256, then four to a doubling. */
/* NOLINTNEXTLINE(bugprone-reserved-identifier): for MAP_ANONYMOUS */
#define _DEFAULT_SOURCE
#include "base/heap.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "base/assert.h"
#include "base/quads.h"

#define GRAIN ((size_t)8)
#define LINE (8 * GRAIN) /* a cache line, and what one byte of the bits stands for */
#define LEAST_BLOCK 512
#define LEAST_RESERVE ((size_t)64 << 10)
#define LEAST_ANNEX ((size_t)16 << 10)
#define MOST_COALESCED ((size_t)48 << 10)
#define SMALL_CLASSES 32
#define ALL_CLASSES 120
#define SMALL_LIMIT (GRAIN * SMALL_CLASSES)

struct dg_free_block {
    struct dg_free_block *next;
};

/* At the start of its own pages. */
struct dg_annex {
    struct dg_annex *earlier;
    dg_region region;                        /* which includes this */
    struct dg_free_block *free[ALL_CLASSES]; /* used in the first alone */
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
    const size_t size = expected + LEAST_RESERVE < heap->capacity ? expected : heap->capacity;
    if (size < LEAST_BLOCK)
        return true;
    heap->block.size = size / LINE * LINE;
    heap->block.base = aligned_alloc(LINE, heap->block.size);
    if (!heap->block.base)
        return false;
    const size_t bits = (size / LINE + GRAIN - 1) / GRAIN * GRAIN;
    heap->free = (struct dg_free_block **)(void *)(heap->block.base + bits);
    heap->class_count = class_of(heap->block.size) + 1;
    heap->top = heap->block.used = bits + (size_t)heap->class_count * sizeof(void *);
    DG_ASSERT(heap->block.used <= heap->block.size);
    return memset(heap->block.base, 0, heap->block.used);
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

/* Annexes have no bits: a heap that has one is always copied whole. */
static void mark(dg_heap *heap, const void *block, size_t size, bool is_volatile)
{
    if (heap->annex || !size)
        return;
    DG_ASSERT(is_within(&heap->block, block) && !heap->deferred);
    heap->line_count = 0;
    const size_t first = (size_t)((const unsigned char *)block - heap->block.base) / GRAIN;
    const size_t end = first + (size + GRAIN - 1) / GRAIN;
    for (size_t at = first; at < end; at = (at | 7) + 1) {
        const unsigned bits = (end - at < 8 ? (1U << (end - at)) - 1 : 0xff) << at % 8;
        unsigned char *byte = &heap->block.base[at / 8];
        *byte = (unsigned char)(is_volatile ? *byte | bits : *byte & ~bits);
    }
}

void dg_heap_make_stable(dg_heap *heap, const void *block, size_t size)
{
    mark(heap, block, size, false);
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
    region->used += size;
    heap->annexed += region == &heap->block ? 0 : size;
    if (heap->top < heap->block.used + heap->annexed)
        heap->top = heap->block.used + heap->annexed;
    return region->base + region->used - size;
}

static void move_free_lists(dg_heap *heap, struct dg_annex *annex)
{
    for (int i = 0; i < heap->class_count; i++)
        annex->free[i] = heap->free[i];
    heap->free = annex->free;
    heap->class_count = ALL_CLASSES;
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
        annex->earlier = heap->annex;
        annex->region = (dg_region){(unsigned char *)annex, mapped, sizeof *annex};
        if (!heap->annex)
            move_free_lists(heap, annex);
        heap->annex = annex;
    }
    return extend(heap, &annex->region, size);
}

/* From the smallest free block that will do. */
static void *reuse(dg_heap *heap, int index)
{
    const size_t size = class_size(index);
    for (; index < heap->class_count; index++) {
        struct dg_free_block *block = heap->free[index];
        if (block) {
            heap->free[index] = block->next;
            release(heap, (unsigned char *)block + size, class_size(index) - size);
            return block;
        }
    }
    return NULL;
}

/* Joins the free blocks that are neighbours, and gives back those at the top. */
static void coalesce(dg_heap *heap)
{
    bool is_free[MOST_COALESCED / GRAIN];
    unsigned char *const base = heap->block.base;
    size_t end = heap->block.used / GRAIN;
    DG_ASSERT(!heap->annex && end <= sizeof is_free);
    memset(is_free, false, end);
    for (int i = 0; i < heap->class_count; i++)
        for (; heap->free[i]; heap->free[i] = heap->free[i]->next)
            memset(is_free + ((unsigned char *)heap->free[i] - base) / GRAIN, true,
                   class_size(i) / GRAIN);
    while (is_free[end - 1])
        end--;
    heap->block.used = end * GRAIN;
    for (const bool *run = is_free, *after;
         (run = memchr(run, true, end - (size_t)(run - is_free))); run = after) {
        after = memchr(run, false, end - (size_t)(run - is_free));
        release(heap, base + (size_t)(run - is_free) * GRAIN, (size_t)(after - run) * GRAIN);
    }
    heap->freed = 0;
}

/* A small heap is kept tight. Once there is an annex, free blocks are never joined again, so they
 * are split only when the capacity is spent. */
static void *acquire(dg_heap *heap, int index)
{
    const size_t size = class_size(index);
    const bool has_room = size <= heap->capacity - heap->block.size - heap->annexed;
    void *reused = !heap->annex || heap->free[index] || !has_room ? reuse(heap, index) : NULL;
    if (!reused && !heap->annex && heap->freed >= size && heap->block.used <= MOST_COALESCED) {
        coalesce(heap);
        reused = reuse(heap, index);
    }
    if (reused)
        return reused;
    if (size <= heap->block.size - heap->block.used)
        return extend(heap, &heap->block, size);
    return has_room ? extend_annex(heap, size) : NULL;
}

void *dg_heap_resize(dg_heap *heap, void *block, size_t old_size, size_t new_size)
{
    dg_heap_touch(heap);
    if (new_size > heap->capacity)
        return NULL;
    const size_t had = block ? class_size(class_of(old_size)) : 0;
    const size_t needs = new_size ? class_size(class_of(new_size)) : 0;
    void *moved = needs == had ? block : needs ? acquire(heap, class_of(new_size)) : NULL;
    if (needs && !moved)
        return NULL;
    mark(heap, block, had, false);
    mark(heap, moved, new_size, true);
    if (needs == had)
        return block;
    if (moved && block)
        memcpy(moved, block, old_size < new_size ? old_size : new_size);
    release(heap, block, had);
    heap->freed += had;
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
static bool save_whole(dg_heap *heap, dg_heap_copy *copy)
{
    const size_t head = heap->block.used < copy->room.size ? heap->block.used : copy->room.size;
    const size_t tail = heap->block.used - head;
    size_t spilt = tail;
    for (const struct dg_annex *annex = heap->annex; annex; annex = annex->earlier)
        spilt += annex->region.used;
    if (!reserve_spare(heap, spilt))
        return false;
    heap->deferred = NULL;
    copy->is_whole = true;
    copy->heap = *heap;
    copy->room.used = head;
    memcpy(copy->room.base, heap->block.base, head);
    if (!spilt)
        return true;
    unsigned char *at =
        (unsigned char *)memcpy(heap->spare.base, heap->block.base + head, tail) + tail;
    for (const struct dg_annex *annex = heap->annex; annex; annex = annex->earlier)
        at = (unsigned char *)memcpy(at, annex, annex->region.used) + annex->region.used;
    return true;
}

static void list_volatile_lines(dg_heap *heap)
{
    heap->line_count = 0;
    for (size_t i = 0; i * LINE < heap->block.used && heap->line_count <= DG_HEAP_LINES; i++)
        if (heap->block.base[i] && heap->line_count++ < DG_HEAP_LINES)
            heap->lines[heap->line_count - 1] = (uint16_t)i;
}

static DG_WIDE void copy_volatile_lines(unsigned char *to, const dg_heap *heap)
{
    const unsigned char *const base = heap->block.base;
#pragma GCC unroll 4
    for (const uint16_t *line = heap->lines, *end = line + heap->line_count; line < end;
         line++, to += LINE) {
        const unsigned char *from = base + *line * LINE;
        DG_QUAD(to) = DG_QUAD(from);
        DG_QUAD(to + LINE / 2) = DG_QUAD(from + LINE / 2);
    }
}

bool dg_heap_save(dg_heap *heap, dg_heap_copy *copy, dg_region room, bool may_defer)
{
    DG_ASSERT(!heap->deferred);
    may_defer = may_defer && !heap->annex && heap->block.used / LINE < UINT16_MAX;
    if (may_defer && !heap->line_count)
        list_volatile_lines(heap);
    const size_t size = heap->line_count * LINE;
    heap->idle_saves++;
    copy->room = room;
    copy->lines = NULL;
    copy->is_whole = false;
    if (!may_defer || heap->line_count > DG_HEAP_LINES || size > room.size)
        return save_whole(heap, copy);
    copy_volatile_lines(room.base, heap);
    copy->lines = room.base;
    copy->room = (dg_region){room.base + size, room.size - size, 0};
    if (heap->block.used > copy->room.size &&
        !reserve_spare(heap, heap->block.used - copy->room.size))
        return false;
    heap->deferred = copy;
    return true;
}

/* A deferred copy has room enough, and so cannot fail. */
void dg_heap_touch(dg_heap *heap)
{
    heap->idle_saves = 0;
    if (heap->deferred)
        save_whole(heap, heap->deferred);
    DG_ASSERT(!heap->deferred);
}

static void restore_whole(dg_heap *heap, const dg_heap_copy *copy)
{
    unmap_annexes(heap, copy->heap.annex);
    *heap = copy->heap;
    const size_t head = copy->room.used, tail = heap->block.used - head;
    memcpy(heap->block.base, copy->room.base, head);
    if (!heap->spare.base)
        return;
    memcpy(heap->block.base + head, heap->spare.base, tail);
    const unsigned char *at = heap->spare.base + tail;
    for (struct dg_annex *annex = heap->annex; annex; annex = annex->earlier) {
        memcpy(annex, at, sizeof *annex);
        memcpy(annex, at, annex->region.used);
        at += annex->region.used;
    }
}

/* The lines are the older copy, so they go last. Their stable bytes are left out, or a value that
 * straddles two lines could be half of each age. */
void dg_heap_roll_back(dg_heap *heap, const dg_heap_copy *copy)
{
    if (copy->is_whole)
        restore_whole(heap, copy);
    for (size_t i = 0; copy->lines && i < heap->line_count; i++)
        for (size_t line = heap->lines[i], at = 0; at < LINE; at += GRAIN)
            if (heap->block.base[line] >> at / GRAIN & 1)
                memcpy(heap->block.base + line * LINE + at, copy->lines + i * LINE + at, GRAIN);
}
