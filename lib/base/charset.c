/* libmagic tells an encoding by rules. A table has too few letters for a statistical detector:
 * uchardet takes "t [µs]" for IBM 852, even in UTF-8. */
#include <magic.h>

#include "base/text.h"

/* libmagic takes eight times this in memory. */
#define MAX_SAMPLE ((size_t)1 << 20)

static void close_magic(void *magic)
{
    magic_close(magic);
}

const char *dg_encoding_of(dg_pool *pool, const char *bytes, size_t size)
{
    dg_pool *scratch = dg_pool_child(pool);
    const size_t length = size < MAX_SAMPLE ? size + 1 : MAX_SAMPLE;
    char *sample = DG_NEW(scratch, char, length);
    /* One control character, such as DOS's end of file, would make it call the whole "binary". */
    for (size_t i = 0; i < length; i++)
        sample[i] =
            (char)(i == size || (bytes[i] > 0 && bytes[i] < ' ') || bytes[i] == 0x7f ? ' '
                                                                                     : bytes[i]);

    /* It wants a database of file types, which may be empty. */
    void **owner = dg_pool_adopt(scratch, close_magic);
    magic_t magic = *owner =
        magic_open(MAGIC_MIME_ENCODING | (MAGIC_NO_CHECK_BUILTIN & ~MAGIC_NO_CHECK_ENCODING));
    const bool is_ready = magic && magic_load(magic, "/dev/null") == 0 &&
                          magic_setparam(magic, MAGIC_PARAM_ENCODING_MAX, &length) == 0;
    const char *name = is_ready ? magic_buffer(magic, sample, length) : NULL;
    if (!name)
        dg_pool_exhausted(pool);
    const char *encoding = dg_same(name, "utf-8")           ? "UTF-8"
                           : dg_starts_with(name, "utf-16") ? "UTF-16"
                                                            : "WINDOWS-1252";
    dg_pool_free(scratch);
    return encoding;
}
