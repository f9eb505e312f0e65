/* Opens a TIFF over bytes in memory, with libtiff's messages kept rather than printed. */
#include "formats/terrain/tiff_file.h"

#include <pthread.h>
#include <stdio.h>
#include <xtiffio.h>

static tmsize_t read_bytes(thandle_t handle, void *bytes, tmsize_t wanted)
{
    dg_tiff *t = handle;
    const dg_file *file = t->r->file;
    if (wanted <= 0 || t->position >= file->size)
        return 0;
    const size_t left = file->size - t->position;
    const size_t size = (size_t)wanted < left ? (size_t)wanted : left;
    memcpy(bytes, file->bytes + t->position, size);
    t->position += size;
    return (tmsize_t)size;
}

static tmsize_t write_nothing(thandle_t handle, void *bytes, tmsize_t size)
{
    (void)handle;
    (void)bytes;
    (void)size;
    return -1;
}

static toff_t size_of(thandle_t handle)
{
    return ((const dg_tiff *)handle)->r->file->size;
}

static toff_t seek(thandle_t handle, toff_t offset, int whence)
{
    dg_tiff *t = handle;
    t->position = offset + (whence == SEEK_CUR ? t->position : whence == SEEK_END ? size_of(t) : 0);
    return t->position;
}

static int close_nothing(thandle_t handle)
{
    (void)handle;
    return 0;
}

/* Returning 1 keeps a message from the handlers of the whole process. */
DG_PRINTF(4, 0)
static int on_error(TIFF *handle, void *user, const char *module, const char *format, va_list list)
{
    (void)handle;
    (void)module;
    dg_tiff *t = user;
    if (!*t->problem)
        vsnprintf(t->problem, sizeof t->problem, format, list);
    return 1;
}

/* libtiff only warns of a tag that lies past the file's end, but that may be the one for NODATA. */
DG_PRINTF(4, 0)
static int on_warning(TIFF *handle, void *user, const char *module, const char *format,
                      va_list list)
{
    if (!dg_starts_with(format, "IO error"))
        return 1;
    ((dg_tiff *)user)->lost_a_tag = true;
    return on_error(handle, user, module, format, list);
}

static void close_tiff(void *handle)
{
    TIFFClose(handle);
}

bool dg_tiff_damaged(const dg_tiff *t)
{
    return DG_BAD_FILE(t->r, "the TIFF is damaged or cut short%s%s", *t->problem ? ": " : "",
                       t->problem);
}

dg_tiff *dg_tiff_open(const dg_terrain_reader *r)
{
    /* This teaches libtiff the tags of GeoTIFF, for the whole process. */
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, XTIFFInitialize);

    dg_pool *pool = r->reader->pool;
    dg_tiff *t = DG_NEW(pool, dg_tiff, 1);
    *t = (dg_tiff){.r = r, .scale = 1, .no_data = NAN};
    void **owner = dg_pool_adopt(pool, close_tiff);
    TIFFOpenOptions *options = TIFFOpenOptionsAlloc();
    if (!options)
        dg_pool_exhausted(pool);
    TIFFOpenOptionsSetMaxSingleMemAlloc(options, (tmsize_t)DG_MAX_TERRAIN_FILE_SIZE);
    TIFFOpenOptionsSetErrorHandlerExtR(options, on_error, t);
    TIFFOpenOptionsSetWarningHandlerExtR(options, on_warning, t);
    *owner = t->handle =
        TIFFClientOpenExt(dg_base_name(r->file->path), "rm", t, read_bytes, write_nothing, seek,
                          close_nothing, size_of, NULL, NULL, options);
    TIFFOpenOptionsFree(options);
    if (!t->handle || t->lost_a_tag) {
        dg_tiff_damaged(t);
        return NULL;
    }
    *t->problem = '\0';
    return t;
}

/* How a tag is fetched depends on whether libtiff, the host or nobody declared it. */
static const void *tag_values(const dg_tiff *t, uint32_t tag, TIFFDataType type, size_t *count)
{
    const TIFFField *field = TIFFFindField(t->handle, tag, TIFF_ANY);
    void *values = NULL;
    uint32_t long_count = 0;
    uint16_t short_count = 0;
    if (!field || TIFFFieldDataType(field) != type)
        return NULL;
    if (!TIFFFieldPassCount(field)) {
        if (type == TIFF_ASCII && TIFFGetField(t->handle, tag, &values) && values)
            long_count = (uint32_t)strlen(values);
    } else if (TIFFFieldReadCount(field) == TIFF_VARIABLE2) {
        TIFFGetField(t->handle, tag, &long_count, &values);
    } else {
        TIFFGetField(t->handle, tag, &short_count, &values);
    }
    *count = long_count ? long_count : short_count;
    return values;
}

const double *dg_tiff_numbers(const dg_tiff *t, uint32_t tag, size_t at_least)
{
    size_t count = 0;
    const double *numbers = tag_values(t, tag, TIFF_DOUBLE, &count);
    return count >= at_least ? numbers : NULL;
}

const char *dg_tiff_text(const dg_tiff *t, uint32_t tag)
{
    size_t count = 0;
    const char *text = tag_values(t, tag, TIFF_ASCII, &count);
    return text ? dg_trimmed(t->r->reader->pool, text, strnlen(text, count)) : NULL;
}
