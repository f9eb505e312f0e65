/* Writing and reading bytes that mean the same on every machine. A failure is remembered, so that
 * one check at the end is enough. */
#ifndef DG_BASE_BYTES_H
#define DG_BASE_BYTES_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

/* A growing buffer. All zero is an empty one. */
typedef struct dg_bytes {
    unsigned char *data;
    size_t size, capacity;
    bool failed; /* memory ran out */
} dg_bytes;

/* What is left to read. Past the end, everything reads as zero or as empty. */
typedef struct dg_cursor {
    const unsigned char *at;
    size_t left;
    bool failed;
} dg_cursor;

/* Goes through the structs that it holds. */
#define DG_EACH_IN(type, item, bytes)               \
    for (type *item = (type *)(void *)(bytes).data; \
         item && (unsigned char *)item < (unsigned char *)(bytes).data + (bytes).size; item++)

void dg_bytes_free(dg_bytes *bytes);
/* Makes room for `more`. */
bool dg_bytes_reserve(dg_bytes *bytes, size_t more);
/* FNV-1a, of 64 bits. Begin with DG_FIRST_HASH. */
uint64_t dg_hash_bytes(uint64_t hash, const void *data, size_t size);
#define DG_FIRST_HASH UINT64_C(0xcbf29ce484222325)

static inline void dg_bytes_clear(dg_bytes *bytes)
{
    bytes->size = 0;
    bytes->failed = false;
}

static inline void dg_put(dg_bytes *bytes, const void *data, size_t size)
{
    if (!size || (size > bytes->capacity - bytes->size && !dg_bytes_reserve(bytes, size)))
        return;
    memcpy(bytes->data + bytes->size, data, size);
    bytes->size += size;
}

/* Seven bits to a byte, the lowest first; the eighth says that more follow. */
static inline void dg_put_count(dg_bytes *bytes, uint64_t count)
{
    for (; count >= 0x80; count >>= 7)
        dg_put(bytes, &(unsigned char){(count & 0x7f) | 0x80}, 1);
    dg_put(bytes, &(unsigned char){(unsigned char)count}, 1);
}

/* Between the machine's order of bytes and the stored one, in which the lowest is first. */
static inline uint64_t dg_little_endian(uint64_t word)
{
    return __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? __builtin_bswap64(word) : word;
}

static inline void dg_put_word(dg_bytes *bytes, uint64_t word)
{
    word = dg_little_endian(word);
    dg_put(bytes, &word, sizeof word);
}

static inline void dg_put_real(dg_bytes *bytes, double real)
{
    uint64_t word;
    memcpy(&word, &real, sizeof word);
    dg_put_word(bytes, word);
}

static inline void dg_patch_word(dg_bytes *bytes, size_t position, uint64_t word)
{
    word = dg_little_endian(word);
    if (!bytes->failed)
        memcpy(bytes->data + position, &word, sizeof word);
}

/* What is written between these two has its size in front of it, as a word. */
static inline size_t dg_begin_block(dg_bytes *bytes)
{
    dg_put_word(bytes, 0);
    return bytes->size;
}

static inline void dg_end_block(dg_bytes *bytes, size_t start)
{
    dg_patch_word(bytes, start - sizeof(uint64_t), bytes->size - start);
}

/* Its size as a count, then itself. */
static inline void dg_put_sized(dg_bytes *bytes, const void *data, size_t size)
{
    dg_put_count(bytes, size);
    dg_put(bytes, data, size);
}

static inline void dg_put_text(dg_bytes *bytes, const char *text)
{
    dg_put_sized(bytes, text, strlen(text));
}

static inline dg_cursor dg_cursor_over(const dg_bytes *bytes)
{
    return (dg_cursor){bytes->data, bytes->size, false};
}

/* The next `size` bytes, as a cursor of their own. */
static inline dg_cursor dg_take(dg_cursor *cursor, uint64_t size)
{
    cursor->failed |= size > cursor->left;
    if (cursor->failed || !size)
        return (dg_cursor){(const unsigned char *)"", 0, cursor->failed};
    cursor->at += size;
    cursor->left -= size;
    return (dg_cursor){cursor->at - size, size, false};
}

static inline uint64_t dg_take_count(dg_cursor *cursor)
{
    uint64_t count = 0;
    for (int shift = 0; shift < 64; shift += 7) {
        const unsigned char byte = *dg_take(cursor, 1).at;
        count |= (uint64_t)(byte & 0x7f) << shift;
        if (byte < 0x80)
            return count;
    }
    cursor->failed = true;
    return 0;
}

static inline uint64_t dg_take_word(dg_cursor *cursor)
{
    uint64_t word = 0;
    const dg_cursor bytes = dg_take(cursor, sizeof word);
    if (bytes.left)
        memcpy(&word, bytes.at, sizeof word);
    return dg_little_endian(word);
}

static inline double dg_take_real(dg_cursor *cursor)
{
    const uint64_t word = dg_take_word(cursor);
    double real;
    memcpy(&real, &word, sizeof real);
    return real;
}

static inline dg_cursor dg_take_sized(dg_cursor *cursor)
{
    return dg_take(cursor, dg_take_count(cursor));
}

static inline dg_cursor dg_take_block(dg_cursor *cursor)
{
    return dg_take(cursor, dg_take_word(cursor));
}

static inline bool dg_cursor_equals(dg_cursor cursor, const void *data, size_t size)
{
    return cursor.left == size && (!size || memcmp(cursor.at, data, size) == 0);
}

static inline bool dg_cursor_spells(dg_cursor cursor, const char *text)
{
    return dg_cursor_equals(cursor, text, strlen(text));
}

#endif
