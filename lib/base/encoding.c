/* Text as editors and spreadsheets save it. */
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
