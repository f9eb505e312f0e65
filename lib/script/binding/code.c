#include "script/binding/code.h"

#include "base/text.h"

uint64_t dg_source_hash(const char *source)
{
    uint64_t hash = DG_FIRST_HASH;
    for (; *source; source++)
        if (source[0] != '\r' || source[1] != '\n')
            hash = dg_hash_bytes(hash, source, 1);
    return hash;
}

void dg_put_chunk(dg_bytes *bytes, const dg_chunk *chunk)
{
    dg_put(bytes, chunk->name, strlen(chunk->name) + 1);
    dg_put(bytes, chunk->path, strlen(chunk->path) + 1);
    dg_put_sized(bytes, chunk->links.at, chunk->links.left);
    dg_put_sized(bytes, chunk->bytecode.at, chunk->bytecode.left);
}

static const char *take_string(dg_cursor *cursor)
{
    return (const char *)dg_take(cursor, strlen((const char *)cursor->at) + 1).at;
}

dg_chunk dg_next_chunk(const dg_chunk *chunk)
{
    dg_chunk next = {.index = chunk->index + 1, .rest = chunk->rest};
    if (next.rest.left) {
        next.name = take_string(&next.rest);
        next.path = take_string(&next.rest);
        next.links = dg_take_sized(&next.rest);
        next.bytecode = dg_take_sized(&next.rest);
    }
    return next;
}

dg_chunk dg_first_chunk(const dg_code *code)
{
    const dg_cursor all = {(const unsigned char *)code->bytes, code->size, false};
    return dg_next_chunk(&(dg_chunk){.index = -1, .rest = all});
}

dg_chunk dg_chunk_named(const dg_code *code, const char *name)
{
    DG_EACH_CHUNK (chunk, code)
        if (name && dg_same(chunk.name, name))
            return chunk;
    return (dg_chunk){0};
}

const char *dg_follow_link(dg_cursor links, const char *name)
{
    while (links.left) {
        const char *required = take_string(&links), *chunk = take_string(&links);
        if (dg_same(required, name))
            return chunk;
    }
    return NULL;
}
