/* Decodes a TIFF and its mask. Strips and tiles are both blocks here. */
#include "formats/terrain/tiff_file.h"

#define PACKBITS_RATIO 64
#define LZW_RATIO 2731 /* a code of 12 bits stands for at most 4096 bytes */
#define MAX_IMAGES 64  /* in a file, that are searched for its mask */

typedef struct blocks {
    bool tiled, planar;
    size_t width, height;     /* of each, in pixels */
    size_t across, count;     /* in one band, if each has blocks of its own */
    size_t row_size;          /* in bytes */
    char *room[DG_ALPHA + 1]; /* for each channel that is decoded by itself */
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
    uint16_t planar = PLANARCONFIG_CONTIG;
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
    b->planar = planar != PLANARCONFIG_CONTIG;
    b->row_size = (b->width * t->pixels.bits * (b->planar ? 1 : t->pixels.bands) + 7) / 8;
    const double size = (double)b->row_size * (double)b->height;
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
    return b->row_size * (b->tiled ? b->height : w.height);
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

/* A block that is left out holds zeros. */
static bool decode_block(const dg_tiff *t, const blocks *b, uint32_t block, size_t size,
                         char *bytes)
{
    if (is_left_out(t, block)) {
        memset(bytes, 0, size);
        return true;
    }
    const tmsize_t got = b->tiled ? TIFFReadEncodedTile(t->handle, block, bytes, (tmsize_t)size)
                                  : TIFFReadEncodedStrip(t->handle, block, bytes, (tmsize_t)size);
    return got == (tmsize_t)size || dg_tiff_damaged(t);
}

static bool decode_channels(const dg_tiff *t, blocks *b, uint32_t block, size_t size)
{
    for (int c = 0; c <= DG_ALPHA; c++) {
        const size_t band = (size_t)(c == DG_ALPHA ? t->pixels.alpha : c);
        if (c && !(b->planar && (c == DG_ALPHA ? band > 0 : c < t->pixels.colours)))
            continue;
        if (!b->room[c])
            b->room[c] = dg_alloc(t->r->reader->pool, b->height, b->row_size);
        if (!decode_block(t, b, (uint32_t)(block + band * b->count), size, b->room[c]))
            return false;
    }
    return true;
}

static void convert_block(const dg_tiff *t, const blocks *b, window w, bool present, dg_grid *grid)
{
    const size_t ix = t->east_first ? grid->nx - 1 - w.left : w.left;
    for (size_t y = 0; y < w.height; y++) {
        const size_t iy = t->south_first ? w.top + y : grid->ny - 1 - w.top - y;
        dg_tiff_row row = {.is_planar = b->planar};
        for (int c = 0; c <= DG_ALPHA && present; c++)
            row.channels[c] = b->room[b->room[c] ? c : 0] + y * b->row_size;
        dg_tiff_convert_row(t, present ? &row : NULL, w.width, grid->heights + iy * grid->nx + ix);
    }
}

static bool read_blocks(const dg_tiff *t, dg_grid *grid)
{
    blocks b = {0};
    if (!measure_blocks(t, grid, &b) || !check_storage(t, &b, grid))
        return false;
    for (uint32_t i = 0; i < b.count; i++) {
        const window w = window_of(&b, grid, i);
        const bool present = !is_left_out(t, i);
        if (present && !decode_channels(t, &b, i, decoded_size(&b, w)))
            return false;
        /* Some codecs have no greatest ratio, so a block must decode before the size is trusted. */
        if (!grid->heights)
            grid->heights = DG_NEW(t->r->kept, double, grid->nx * grid->ny);
        convert_block(t, &b, w, present, grid);
    }
    return true;
}

static bool has_size_of(const dg_tiff *t, const dg_grid *grid)
{
    uint32_t width = 0, height = 0;
    TIFFGetField(t->handle, TIFFTAG_IMAGEWIDTH, &width);
    TIFFGetField(t->handle, TIFFTAG_IMAGELENGTH, &height);
    return width == grid->nx && height == grid->ny;
}

/* A further image of the same size may be a mask, which is 0 at the gaps. */
static bool is_mask(const dg_tiff *t, const dg_grid *grid)
{
    uint32_t kind = 0;
    TIFFGetField(t->handle, TIFFTAG_SUBFILETYPE, &kind);
    return kind == FILETYPE_MASK && has_size_of(t, grid);
}

/* GDAL may keep the mask in a file of its own, NAME.tif.msk. */
static bool read_outer_mask(const dg_tiff *t, dg_grid *grid)
{
    dg_pool *pool = t->r->reader->pool;
    const size_t raised = t->r->reader->errors->raised;
    dg_file *file = DG_NEW(pool, dg_file, 1);
    if (!dg_load_companion(t->r, ".msk", file))
        return t->r->reader->errors->raised == raised;
    dg_terrain_reader *r = DG_NEW(pool, dg_terrain_reader, 1);
    *r = *t->r;
    r->file = file;
    dg_tiff *mask = dg_tiff_open(r);
    if (!mask)
        return false;
    mask->is_mask = true;
    mask->east_first = t->east_first;
    mask->south_first = t->south_first;
    return has_size_of(mask, grid)
               ? dg_tiff_describe_pixels(mask) && read_blocks(mask, grid)
               : DG_BAD_FILE(r, "this mask is not of its grid's size; expected %zu x %zu", grid->nx,
                             grid->ny);
}

bool dg_tiff_read_samples(dg_tiff *t, dg_grid *grid)
{
    if (!read_blocks(t, grid))
        return false;
    for (int i = 0; i < MAX_IMAGES && !t->is_mask && !TIFFLastDirectory(t->handle); i++) {
        if (!TIFFReadDirectory(t->handle))
            return dg_tiff_damaged(t);
        t->is_mask = is_mask(t, grid);
    }
    t->no_data = NAN;
    return t->is_mask ? dg_tiff_describe_pixels(t) && read_blocks(t, grid)
                      : read_outer_mask(t, grid);
}
