/* A hash map from text to pointers, in a pool. */
#ifndef DG_BASE_MAP_H
#define DG_BASE_MAP_H

#include "base/pool.h"

/* All zero is an empty map. Keys are not copied. */
typedef struct dg_map {
    struct dg_map_entry *entries;
    size_t count, capacity;
} dg_map;

void *dg_map_get(const dg_map *map, const char *key);
void dg_map_put(dg_pool *pool, dg_map *map, const char *key, void *value);

#endif
