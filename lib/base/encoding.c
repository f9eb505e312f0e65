/* Text as editors and spreadsheets save it. The encoding follows from a fixed rule. A table has too
 * few letters for a statistical detector: uchardet 0.0.7 takes "t [µs]" for IBM 852, even in UTF-8,
 * and ICU 72 takes "m/s²" for ISO 8859-2. libmagic 5.44 corrupts the heap if memory runs out. */
#include <errno.h>
#include <iconv.h>

#include "base/text.h"

/* NULL unless all of the bytes are valid in `encoding`, and none stands for a zero. */
static char *convert(dg_pool *pool, const char *encoding, const char *bytes, size_t size)
{
    size_t room = 3 * size; /* the most that a byte can grow to */
    char *const text = DG_NEW(pool, char, room + 1);
    iconv_t converter = iconv_open("UTF-8", encoding);
    if ((intptr_t)converter == -1 && errno == ENOMEM)
        dg_pool_exhausted(pool);
    if ((intptr_t)converter == -1)
        return NULL;
    char *in = (char *)bytes, *out = text;
    const bool converted = iconv(converter, &in, &size, &out, &room) != (size_t)-1;
    iconv_close(converter);
    return converted && strlen(text) == (size_t)(out - text) ? text : NULL;
}

static char *decode_bytes(dg_pool *pool, const char *bytes, size_t size)
{
    size_t ascii = 0;
    while (ascii < size && bytes[ascii] && (unsigned char)bytes[ascii] < 0x80)
        ascii++;
    if (ascii == size)
        return dg_copy_part(pool, bytes, size);
    if (size >= 2 && (memcmp(bytes, "\xff\xfe", 2) == 0 || memcmp(bytes, "\xfe\xff", 2) == 0))
        return convert(pool, "UTF-16", bytes, size);
    char *text = convert(pool, "UTF-8", bytes, size);
    return text ? text : convert(pool, "WINDOWS-1252", bytes, size);
}

char *dg_decode(dg_pool *pool, const char *bytes, size_t size)
{
    static const char mark[] = "\xef\xbb\xbf";
    char *text = decode_bytes(pool, bytes, size);
    return text && dg_starts_with(text, mark) ? text + strlen(mark) : text;
}

/* What ASCII a character looks like: '\0' if it cannot be seen, and -1 for none. */
static int look_alike(unsigned code)
{
    static const struct {
        unsigned first, last;
        char plain;
    } ranges[] = {{0xa0, 0xa0, ' '},      {0xad, 0xad, '\0'},     {0xb9, 0xb9, '1'},
                  {0x2000, 0x200a, ' '},  {0x200b, 0x200f, '\0'}, {0x2010, 0x2013, '-'},
                  {0x2018, 0x2019, '\''}, {0x201c, 0x201e, '"'},  {0x202f, 0x202f, ' '},
                  {0x207b, 0x207b, '-'},  {0x2212, 0x2212, '-'},  {0x22c5, 0x22c5, '*'},
                  {0x3000, 0x3000, ' '},  {0x3010, 0x3010, '['},  {0x3011, 0x3011, ']'},
                  {0xfeff, 0xfeff, '\0'}};
    for (size_t i = 0; i < DG_COUNT(ranges); i++)
        if (code >= ranges[i].first && code <= ranges[i].last)
            return ranges[i].plain;
    return code >= 0xff01 && code <= 0xff5e ? (int)(code - 0xff01 + '!') : -1; /* full width */
}

char *dg_make_plain(char *text)
{
    char *out = text;
    for (const char *c = text; *c;) {
        const size_t size = dg_character_size(c);
        const int plain = size > 1 ? look_alike(dg_character_code(c)) : -1;
        for (size_t i = 0; plain < 0 && i < size; i++)
            *out++ = c[i];
        if (plain > 0)
            *out++ = (char)plain;
        c += size;
    }
    *out = '\0';
    return text;
}
