/* Decodes the first band of a TIFF. Strips and tiles are both blocks here. */
#include "terrain/tiff_file.h"

#define PACKBITS_RATIO 64
#define LZW_RATIO 2731 /* a code of 12 bits stands for at most 4096 bytes */

typedef struct blocks {
    bool tiled;
    size_t width, height; /* of each, in pixels */
    size_t across, count;
    size_t pixel_size; /* in bytes, with the other bands if they are interleaved */
} blocks;

/* The part of a block that is in the image. */
typedef struct window {
    size_t left, top, width, height;
} window;

static size_t smaller(size_t a, size_t b)
{
    return a < b ? a : b;
}

static bool measure_blocks(const dg_tiff *t, const dg_grid *grid, blocks *b)
{
    uint32_t width = (uint32_t)grid->nx, height = 0;
    uint16_t bands = 1, planar = PLANARCONFIG_CONTIG;
    TIFFGetFieldDefaulted(t->handle, TIFFTAG_SAMPLESPERPIXEL, &bands);
    TIFFGetFieldDefaulted(t->handle, TIFFTAG_PLANARCONFIG, &planar);
    b->tiled = TIFFIsTiled(t->handle);
    if (b->tiled) {
        TIFFGetField(t->handle, TIFFTAG_TILEWIDTH, &width);
        TIFFGetField(t->handle, TIFFTAG_TILELENGTH, &height);
    } else {
        TIFFGetFieldDefaulted(t->handle, TIFFTAG_ROWSPERSTRIP, &height);
    }
    b->width = width;
    b->height = b->tiled ? height : smaller(height, grid->ny);
    b->pixel_size = (size_t)t->sample_bits / 8 * (planar == PLANARCONFIG_CONTIG ? bands : 1);
    const double size = (double)b->width * (double)b->height * (double)b->pixel_size;
    if (!b->width || !b->height || size > (double)DG_MAX_TERRAIN_FILE_SIZE)
        return DG_BAD_FILE(t->r, "a strip or tile has %.0f bytes; expected from 1 to %zu", size,
                           DG_MAX_TERRAIN_FILE_SIZE);
    b->across = (grid->nx - 1) / b->width + 1;
    b->count = b->across * ((grid->ny - 1) / b->height + 1);
    return true;
}

static window window_of(const blocks *b, const dg_grid *grid, size_t block)
{
    const size_t left = block % b->across * b->width, top = block / b->across * b->height;
    return (window){left, top, smaller(b->width, grid->nx - left),
                    smaller(b->height, grid->ny - top)};
}

/* Tiles are padded to their full size, but the last strip is not. */
static size_t decoded_size(const blocks *b, window w)
{
    return b->width * (b->tiled ? b->height : w.height) * b->pixel_size;
}

/* The most that a stored byte can grow to. */
static double greatest_ratio(uint16_t compression)
{
    switch (compression) {
    case COMPRESSION_NONE:
        return 1;
    case COMPRESSION_PACKBITS:
        return PACKBITS_RATIO;
    case COMPRESSION_DEFLATE:
    case COMPRESSION_ADOBE_DEFLATE:
        return DG_DEFLATE_RATIO;
    case COMPRESSION_LZW:
        return LZW_RATIO;
    default:
        return (double)DG_MAX_TERRAIN_FILE_SIZE;
    }
}

/* GDAL leaves out a block that has no data. */
static bool is_left_out(const dg_tiff *t, uint32_t block)
{
    return !TIFFGetStrileOffset(t->handle, block) && !TIFFGetStrileByteCount(t->handle, block);
}

static bool check_storage(const dg_tiff *t, const blocks *b, const dg_grid *grid)
{
    uint16_t compression = COMPRESSION_NONE;
    TIFFGetFieldDefaulted(t->handle, TIFFTAG_COMPRESSION, &compression);
    if (!TIFFIsCODECConfigured(compression))
        return DG_BAD_FILE(t->r, "libtiff cannot decode compression %u; expected LZW or deflate",
                           compression);
    size_t present = 0;
    for (uint32_t i = 0; i < b->count; i++) {
        if (is_left_out(t, i))
            continue;
        present++;
        const double start = (double)TIFFGetStrileOffset(t->handle, i);
        const double size = (double)TIFFGetStrileByteCount(t->handle, i);
        if (start + size > (double)t->r->file->size ||
            size * greatest_ratio(compression) < (double)decoded_size(b, window_of(b, grid, i)))
            return DG_BAD_FILE(t->r, "the TIFF is cut short: %s %u of %zu is not all there",
                               b->tiled ? "tile" : "strip", i + 1, b->count);
    }
    return present || DG_BAD_FILE(t->r, "the TIFF has no samples; expected at least one height");
}

/* libtiff has put the bytes in this machine's order, and each sample is aligned. */
static inline double sample_at(const dg_tiff *t, const void *at)
{
    const bool is_signed = t->sample_format == SAMPLEFORMAT_INT;
    if (t->sample_format == SAMPLEFORMAT_IEEEFP)
        return t->sample_bits == 32 ? *(const float *)at : *(const double *)at;
    if (t->sample_bits == 8)
        return is_signed ? *(const int8_t *)at : *(const uint8_t *)at;
    if (t->sample_bits == 16)
        return is_signed ? *(const int16_t *)at : *(const uint16_t *)at;
    return is_signed ? (double)*(const int32_t *)at : (double)*(const uint32_t *)at;
}

/* `bytes` is NULL for a block that was left out. */
static void convert_block(const dg_tiff *t, const blocks *b, window w, const char *bytes,
                          dg_grid *grid)
{
    for (size_t y = 0; y < w.height; y++) {
        const size_t iy = t->south_first ? w.top + y : grid->ny - 1 - w.top - y;
        for (size_t x = 0; x < w.width; x++) {
            const size_t ix = t->east_first ? grid->nx - 1 - w.left - x : w.left + x;
            const double sample =
                bytes ? sample_at(t, bytes + (y * b->width + x) * b->pixel_size) : NAN;
            grid->heights[iy * grid->nx + ix] =
                t->offset + t->scale * dg_unless_gap(sample, t->no_data);
        }
    }
}

static bool decode_block(const dg_tiff *t, const blocks *b, uint32_t block, size_t size,
                         char *bytes)
{
    const tmsize_t got = b->tiled ? TIFFReadEncodedTile(t->handle, block, bytes, (tmsize_t)size)
                                  : TIFFReadEncodedStrip(t->handle, block, bytes, (tmsize_t)size);
    return got == (tmsize_t)size || dg_tiff_damaged(t);
}

bool dg_tiff_read_samples(dg_tiff *t, dg_grid *grid)
{
    blocks b;
    if (!measure_blocks(t, grid, &b) || !check_storage(t, &b, grid))
        return false;
    char *bytes = dg_alloc(t->r->reader->pool, b.width * b.height, b.pixel_size);
    for (uint32_t i = 0; i < b.count; i++) {
        const window w = window_of(&b, grid, i);
        const bool present = !is_left_out(t, i);
        if (present && !decode_block(t, &b, i, decoded_size(&b, w), bytes))
            return false;
        /* Some codecs have no greatest ratio, so a block must decode before the header is trusted.
         */
        if (i == 0)
            grid->heights = DG_NEW(t->r->kept, double, grid->nx * grid->ny);
        convert_block(t, &b, w, present ? bytes : NULL, grid);
    }
    return true;
}
