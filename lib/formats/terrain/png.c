/* PNG heightmaps. A sample is taken as it is stored, whatever gamma or profile the file names. */
#include <png.h>
#include <stdio.h>

#include "formats/terrain/internal.h"

#define SIGNATURE_SIZE 8

typedef struct image {
    const dg_terrain_reader *r;
    png_structp png;
    png_infop info;
    size_t position;
    size_t channels, sample_size; /* once expanded; the size is in bytes */
    char problem[200];
} image;

static void on_error(png_structp png, png_const_charp message)
{
    image *im = png_get_error_ptr(png);
    snprintf(im->problem, sizeof im->problem, "%s", message);
    png_longjmp(png, 1);
}

static void on_warning(png_structp png, png_const_charp message)
{
    (void)png;
    (void)message;
}

static void read_bytes(png_structp png, png_bytep bytes, size_t size)
{
    image *im = png_get_io_ptr(png);
    if (size > im->r->file->size - im->position)
        png_error(png, "the file ends early");
    memcpy(bytes, im->r->file->bytes + im->position, size);
    im->position += size;
}

static void release(void *object)
{
    image *im = object;
    png_destroy_read_struct(&im->png, &im->info, NULL);
}

static inline unsigned channel(const image *im, const png_byte *pixel, size_t index)
{
    return im->sample_size == 2 ? (unsigned)pixel[2 * index] << 8 | pixel[2 * index + 1]
                                : pixel[index];
}

static inline double luma(const image *im, const png_byte *pixel)
{
    return im->channels < 3
               ? channel(im, pixel, 0)
               : dg_luma(channel(im, pixel, 0), channel(im, pixel, 1), channel(im, pixel, 2));
}

static void convert_row(const image *im, const png_byte *pixel, size_t count, double *heights)
{
    const double low = im->r->options.height[0], high = im->r->options.height[1];
    const double white = im->sample_size == 2 ? UINT16_MAX : UINT8_MAX;
    const bool has_alpha = im->channels % 2 == 0;
    for (size_t i = 0; i < count; i++, pixel += im->channels * im->sample_size)
        heights[i] = has_alpha && !channel(im, pixel, im->channels - 1)
                         ? NAN
                         : dg_lerp(low, high, luma(im, pixel) / white);
}

static void read_rows(image *im, dg_grid *grid)
{
    png_set_expand(im->png);
    const int passes = png_set_interlace_handling(im->png);
    png_read_update_info(im->png, im->info);
    im->channels = png_get_channels(im->png, im->info);
    im->sample_size = png_get_bit_depth(im->png, im->info) / 8;

    /* Interlaced rows are kept from one pass to the next. */
    const size_t row_size = png_get_rowbytes(im->png, im->info);
    png_byte *rows = dg_alloc(im->r->reader->pool, passes > 1 ? grid->ny : 1, row_size);
    grid->heights = DG_NEW(im->r->kept, double, grid->nx * grid->ny);
    for (int pass = 1; pass <= passes; pass++)
        for (size_t y = 0; y < grid->ny; y++) {
            png_byte *row = passes > 1 ? rows + y * row_size : rows;
            png_read_row(im->png, row, NULL);
            if (pass == passes)
                convert_row(im, row, grid->nx, grid->heights + (grid->ny - 1 - y) * grid->nx);
        }
    png_read_end(im->png, NULL);
}

static bool read_image(image *im, dg_grid *grid)
{
    const dg_terrain_reader *r = im->r;
    png_set_read_fn(im->png, im, read_bytes);
    png_set_user_limits(im->png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
    png_set_crc_action(im->png, PNG_CRC_ERROR_QUIT, PNG_CRC_ERROR_QUIT);
    /* Skips every chunk but those of pixels, palette and transparency. */
    png_set_keep_unknown_chunks(im->png, PNG_HANDLE_CHUNK_NEVER, NULL, -1);
    png_read_info(im->png, im->info);
    if (!dg_grid_set_counts(r, 0, png_get_image_width(im->png, im->info),
                            png_get_image_height(im->png, im->info), grid))
        return false;
    if (png_get_rowbytes(im->png, im->info) * grid->ny / DG_DEFLATE_RATIO > r->file->size)
        return DG_BAD_FILE(r, "the file ends early: %zu bytes cannot hold %zu x %zu pixels",
                           r->file->size, grid->nx, grid->ny);
    if (!dg_grid_place_image(r, "a PNG", grid))
        return false;
    read_rows(im, grid);
    return true;
}

static bool report_damage(const image *im)
{
    return DG_BAD_FILE(im->r, "the PNG is damaged: %s", im->problem);
}

static bool read_or_report(image *im, dg_grid *grid)
{
    if (setjmp(png_jmpbuf(im->png)))
        return report_damage(im);
    return read_image(im, grid);
}

bool dg_png_read(const dg_terrain_reader *r, dg_georeference *g, dg_grid *grid)
{
    (void)g;
    if (r->file->size < SIGNATURE_SIZE ||
        png_sig_cmp((png_const_bytep)r->file->bytes, 0, SIGNATURE_SIZE))
        return DG_BAD_FILE(r, "this is not a PNG; expected its signature in the first bytes");
    dg_pool *pool = r->reader->pool;
    image *im = DG_NEW(pool, image, 1);
    *dg_pool_adopt(pool, release) = im;
    im->r = r;
    im->png = png_create_read_struct(PNG_LIBPNG_VER_STRING, im, on_error, on_warning);
    im->info = png_create_info_struct(im->png);
    if (!im->info)
        dg_pool_exhausted(pool);
    return read_or_report(im, grid);
}
