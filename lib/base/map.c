#include "base/map.h"

#include "base/assert.h"
#include "base/text.h"

struct dg_map_entry {
    const char *key;
    void *value;
};

/* The key's entry, or the empty one where it belongs. The capacity is a power of two. */
static struct dg_map_entry *probe(const dg_map *map, const char *key)
{
    const size_t mask = map->capacity - 1;
    DG_ASSERT(map->count < map->capacity && !(map->capacity & mask));
    size_t at = dg_hash(key) & mask;
    while (map->entries[at].key && !dg_same(map->entries[at].key, key))
        at = (at + 1) & mask;
    return &map->entries[at];
}

static void enlarge(dg_pool *pool, dg_map *map)
{
    dg_map larger = {.count = map->count, .capacity = map->capacity ? 2 * map->capacity : 16};
    larger.entries = DG_NEW(pool, struct dg_map_entry, larger.capacity);
    for (size_t i = 0; i < map->capacity; i++)
        if (map->entries[i].key)
            *probe(&larger, map->entries[i].key) = map->entries[i];
    *map = larger;
}

void *dg_map_get(const dg_map *map, const char *key)
{
    return map->capacity ? probe(map, key)->value : NULL;
}

void dg_map_put(dg_pool *pool, dg_map *map, const char *key, void *value)
{
    if (2 * map->count >= map->capacity)
        enlarge(pool, map);
    struct dg_map_entry *entry = probe(map, key);
    map->count += !entry->key;
    *entry = (struct dg_map_entry){key, value};
}
