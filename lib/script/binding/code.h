/* A script and its modules as bytecode, in one block that can be copied anywhere. It was compiled
 * here, so it can be trusted. */
#ifndef DG_SCRIPT_BINDING_CODE_H
#define DG_SCRIPT_BINDING_CODE_H

#include "base/bytes.h"
#include "base/pool.h"

typedef struct dg_code {
    char *bytes; /* each chunk, with the script's first */
    size_t size;
    uint64_t hash; /* of the sources */
} dg_code;

/* One for each chunk, which vehicles share. */
typedef DG_LIST_OF(const struct dg_lua_prototype *) dg_prototypes;

/* The hash of a script with this text that requires nothing. The ends of lines do not count. */
uint64_t dg_source_hash(const char *source);

/* One file. */
typedef struct dg_chunk {
    const char *name, *path;
    dg_cursor links; /* pairs of strings: a name that it requires, and the chunk which that is */
    dg_cursor bytecode;
    int index;
    dg_cursor rest;
} dg_chunk;

/* Takes at most DG_CHUNK_OVERHEAD bytes beyond those of its parts. */
void dg_put_chunk(dg_bytes *bytes, const dg_chunk *chunk);
#define DG_CHUNK_OVERHEAD 32

/* Past the last, and where there is no such chunk, the name is NULL. */
dg_chunk dg_first_chunk(const dg_code *code);
dg_chunk dg_next_chunk(const dg_chunk *chunk);
dg_chunk dg_chunk_named(const dg_code *code, const char *name);
/* The chunk that a required name leads to, or NULL. */
const char *dg_follow_link(dg_cursor links, const char *name);

#define DG_EACH_CHUNK(chunk, code) \
    for (dg_chunk chunk = dg_first_chunk(code); (chunk).name; (chunk) = dg_next_chunk(&(chunk)))

#endif
