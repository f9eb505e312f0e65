#include "base/pool.h"

#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/number.h"

/* Under AddressSanitizer each allocation stands alone, so that overruns are seen. */
#if defined(__SANITIZE_ADDRESS__) || defined(DG_POOL_UNCHUNKED)
#define CHUNK_SIZE 0
#else
#define CHUNK_SIZE 32768
#endif

struct dg_chunk {
    struct dg_chunk *next;
    max_align_t bytes[];
};

struct dg_cleanup {
    struct dg_cleanup *next;
    void (*release)(void *);
    void *object;
};

static size_t aligned(size_t size)
{
    const size_t unit = _Alignof(max_align_t);
    return (size + unit - 1) / unit * unit;
}

bool dg_pool_run(dg_pool *pool, void (*job)(void *), void *argument)
{
    jmp_buf unwind;
    jmp_buf *const outer = pool->unwind;
    if (setjmp(unwind)) {
        pool->unwind = outer;
        return false;
    }
    pool->unwind = &unwind;
    job(argument);
    pool->unwind = outer;
    return true;
}

void dg_pool_exhausted(dg_pool *pool)
{
    longjmp(*pool->unwind, 1);
}

void dg_pool_free(dg_pool *pool)
{
    for (struct dg_cleanup *cleanup = pool->cleanups; cleanup; cleanup = cleanup->next)
        if (cleanup->object)
            cleanup->release(cleanup->object);
    struct dg_chunk *chunk = pool->chunks;
    *pool = (dg_pool){0};
    while (chunk) {
        struct dg_chunk *next = chunk->next;
        free(chunk);
        chunk = next;
    }
}

static void add_chunk(dg_pool *pool, size_t size)
{
    const size_t capacity = size > CHUNK_SIZE ? size : CHUNK_SIZE;
    if (pool->quota && (pool->quota->bytes += capacity) > pool->quota->max_bytes)
        dg_pool_exhausted(pool);
    struct dg_chunk *chunk = calloc(1, sizeof *chunk + capacity);
    if (!chunk)
        dg_pool_exhausted(pool);
    chunk->next = pool->chunks;
    pool->chunks = chunk;
    pool->used = 0;
    pool->capacity = capacity;
}

void *dg_alloc(dg_pool *pool, size_t count, size_t size)
{
    if (size && count > SIZE_MAX / 2 / size)
        dg_pool_exhausted(pool);
    const size_t bytes = count * size;
    if (!pool->chunks || pool->used + bytes > pool->capacity)
        add_chunk(pool, bytes);
    void *memory = (unsigned char *)pool->chunks->bytes + pool->used;
    pool->used += aligned(bytes);
    return memory;
}

void **dg_pool_adopt(dg_pool *pool, void (*release)(void *))
{
    struct dg_cleanup *cleanup = DG_NEW(pool, struct dg_cleanup, 1);
    *cleanup = (struct dg_cleanup){pool->cleanups, release, NULL};
    pool->cleanups = cleanup;
    return &cleanup->object;
}

static void free_child(void *child)
{
    dg_pool_free(child);
}

dg_pool *dg_pool_child(dg_pool *parent)
{
    dg_pool *child = DG_NEW(parent, dg_pool, 1);
    child->unwind = parent->unwind;
    return *dg_pool_adopt(parent, free_child) = child;
}

char *dg_copy(dg_pool *pool, const char *text)
{
    return text ? dg_copy_part(pool, text, strlen(text)) : NULL;
}

char *dg_copy_part(dg_pool *pool, const char *text, size_t length)
{
    char *copy = DG_NEW(pool, char, length + 1);
    if (length)
        memcpy(copy, text, length);
    return copy;
}

char *dg_format(dg_pool *pool, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    dg_locale outer = dg_locale_enter();
    const int length = vsnprintf(NULL, 0, format, arguments);
    dg_locale_leave(outer);
    va_end(arguments);
    if (length < 0)
        dg_pool_exhausted(pool);
    char *text = DG_NEW(pool, char, (size_t)length + 1);
    va_start(arguments, format);
    outer = dg_locale_enter();
    vsnprintf(text, (size_t)length + 1, format, arguments);
    dg_locale_leave(outer);
    va_end(arguments);
    return text;
}

void *dg_grow(dg_pool *pool, void *items, size_t count, size_t *capacity, size_t size)
{
    if (count < *capacity) {
        memset((unsigned char *)items + count * size, 0, size);
        return items;
    }
    const size_t larger = count ? 2 * count : 4;
    void *moved = dg_alloc(pool, larger, size);
    if (count)
        memcpy(moved, items, count * size);
    *capacity = larger;
    return moved;
}

void dg_sort(void *items, size_t count, size_t size, int (*compare)(const void *, const void *))
{
    if (count > 1)
        qsort(items, count, size, compare);
}

void *dg_carve(dg_carver *carver, size_t count, size_t size)
{
    void *memory = carver->base ? carver->base + carver->used : NULL;
    carver->used += aligned(count * size);
    return memory;
}
