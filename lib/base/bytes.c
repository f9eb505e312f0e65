#include "base/bytes.h"

#include <stdlib.h>

#define LEAST_CAPACITY 256

void dg_bytes_free(dg_bytes *bytes)
{
    free(bytes->data);
    *bytes = (dg_bytes){0};
}

bool dg_bytes_reserve(dg_bytes *bytes, size_t more)
{
    if (more <= bytes->capacity - bytes->size)
        return true;
    const size_t capacity = 2 * bytes->size + more + LEAST_CAPACITY;
    unsigned char *data = bytes->failed ? NULL : realloc(bytes->data, capacity);
    bytes->failed = !data;
    if (data) {
        bytes->data = data;
        bytes->capacity = capacity;
    }
    return data != NULL;
}

uint64_t dg_hash_bytes(uint64_t hash, const void *data, size_t size)
{
    for (size_t i = 0; i < size; i++)
        hash = (hash ^ ((const unsigned char *)data)[i]) * 0x100000001b3;
    return hash;
}
