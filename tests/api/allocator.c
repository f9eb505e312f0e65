/* NOLINTNEXTLINE(bugprone-reserved-identifier): for RTLD_NEXT */
#define _GNU_SOURCE
#include "allocator.h"

#include <dlfcn.h>
#include <errno.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

/* These run before AddressSanitizer is ready, and must be seen by shared libraries. */
#define EARLY __attribute__((no_sanitize("address", "undefined")))
#define STAND_IN EARLY __attribute__((visibility("default")))
#define SLOTS ((size_t)1 << 17)

static struct {
    bool on, for_good;
    size_t failing;
    allocation_report report;
} watch;

/* The blocks that are out, by linear probing. A slot is taken if it has this watch's stamp. */
static struct slot {
    const void *block;
    unsigned stamp;
} slots[SLOTS];
static unsigned stamp;

EARLY static struct slot *slot_of(const void *block)
{
    size_t at = ((uintptr_t)block >> 4) * 2654435761U % SLOTS;
    while (slots[at].stamp == stamp && slots[at].block != block)
        at = (at + 1) % SLOTS;
    return &slots[at];
}

/* AddressSanitizer cannot start a thread without memory, so under it new threads are spared. */
#ifdef __SANITIZE_ADDRESS__
static _Thread_local bool is_watched;
#else
static bool is_watched;
#endif

EARLY static bool refuses(void)
{
    if (!watch.on || !is_watched)
        return false;
    if (++watch.report.asked == SLOTS / 2)
        abort();
    const bool fails = watch.report.asked == watch.failing ||
                       (watch.for_good && watch.report.asked > watch.failing);
    errno = fails ? ENOMEM : errno;
    return fails;
}

EARLY static void *note(void *block)
{
    if (watch.on && block) {
        *slot_of(block) = (struct slot){block, stamp};
        watch.report.leaked++;
    }
    return block;
}

EARLY static void forget(const void *block)
{
    struct slot *slot = watch.on && block ? slot_of(block) : NULL;
    if (slot && slot->stamp == stamp) {
        slot->block = NULL;
        watch.report.leaked--;
    }
}

#define NEXT(name, result, ...)         \
    static result (*next)(__VA_ARGS__); \
    if (!next)                          \
    *(void **)&next = dlsym(RTLD_NEXT, name)

STAND_IN void *malloc(size_t size)
{
    NEXT("malloc", void *, size_t);
    return refuses() ? NULL : note(next(size));
}

STAND_IN void *calloc(size_t nmemb, size_t size)
{
    NEXT("calloc", void *, size_t, size_t);
    return refuses() ? NULL : note(next(nmemb, size));
}

STAND_IN void *realloc(void *ptr, size_t size)
{
    NEXT("realloc", void *, void *, size_t);
    if (refuses())
        return NULL;
    forget(ptr);
    return note(next(ptr, size));
}

/* dlsym may itself free something. */
STAND_IN void free(void *ptr)
{
    static bool looking;
    if (looking)
        return;
    looking = true;
    NEXT("free", void, void *);
    looking = false;
    forget(ptr);
    next(ptr);
}

void watch_allocations(size_t failing, bool for_good)
{
    stamp++;
    memset(&watch, 0, sizeof watch);
    watch.failing = failing;
    watch.for_good = for_good;
    watch.on = is_watched = true;
}

allocation_report stop_watching(void)
{
    watch.on = false;
    return watch.report;
}
