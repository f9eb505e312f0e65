/* GeoTIFF elevation models, and plain TIFFs as heightmaps. */
#include <xtiffio.h>

#include "base/number.h"
#include "terrain/tiff_file.h"

#define MAX_SKEW 1e-9 /* of a matrix that counts as unrotated */

static bool read_sample_type(dg_tiff *t)
{
    uint16_t photometric = PHOTOMETRIC_MINISBLACK;
    TIFFGetField(t->handle, TIFFTAG_PHOTOMETRIC, &photometric);
    TIFFGetFieldDefaulted(t->handle, TIFFTAG_SAMPLEFORMAT, &t->sample_format);
    TIFFGetFieldDefaulted(t->handle, TIFFTAG_BITSPERSAMPLE, &t->sample_bits);
    if (photometric > PHOTOMETRIC_RGB)
        return DG_BAD_FILE(t->r, "the TIFF holds a palette, or colours other than RGB; expected "
                                 "heights or levels of grey");
    const int format = t->sample_format, bits = t->sample_bits;
    const bool whole = format == SAMPLEFORMAT_UINT || format == SAMPLEFORMAT_INT;
    return (whole && (bits == 8 || bits == 16 || bits == 32)) ||
           (format == SAMPLEFORMAT_IEEEFP && (bits == 32 || bits == 64)) ||
           DG_BAD_FILE(t->r,
                       "the samples have %d bits in format %d; expected integers of 8, 16 or 32 "
                       "bits, or floats of 32 or 64",
                       bits, format);
}

static bool read_no_data(dg_tiff *t)
{
    /* These are gaps in any case. The last is the greatest double, rounded up. */
    static const char *const unbounded[] = {"nan", "NaN", "inf", "1.79769313486232e+308", NULL};
    const char *text = dg_tiff_text(t, TIFFTAG_GDAL_NODATA);
    if (!text || !*text || dg_parse_number(text, &t->no_data))
        return true;
    t->no_data = NAN;
    return dg_word_index(unbounded, text + (*text == '-')) >= 0 ||
           DG_BAD_FILE(t->r, "NODATA is '%.40s'; expected a number or nan", text);
}

/* The corner of pixel (i, j) is at (x + i step_x, y + j step_y). */
static void place(dg_tiff *t, double x, double y, double step_x, double step_y, dg_grid *grid)
{
    t->east_first = step_x < 0;
    t->south_first = step_y > 0;
    grid->x0 = t->east_first ? x + (double)(grid->nx - 1) * step_x : x;
    grid->y0 = t->south_first ? y : y + (double)(grid->ny - 1) * step_y;
    grid->dx = fabs(step_x);
    grid->dy = fabs(step_y);
}

static bool place_by_tags(dg_tiff *t, dg_grid *grid)
{
    const double *scale = dg_tiff_numbers(t, TIFFTAG_GEOPIXELSCALE, 2);
    const double *tie = dg_tiff_numbers(t, TIFFTAG_GEOTIEPOINTS, 6);
    const double *m = dg_tiff_numbers(t, TIFFTAG_GEOTRANSMATRIX, 16);
    if (scale && tie) {
        place(t, tie[3] - tie[0] * scale[0], tie[4] + tie[1] * scale[1], scale[0], -scale[1], grid);
        return true;
    }
    if (!m)
        return DG_BAD_FILE(t->r, "the georeferencing is incomplete; expected a pixel scale with a "
                                 "tiepoint, or a transformation matrix");
    if (!(fabs(m[1]) <= MAX_SKEW * fabs(m[0]) && fabs(m[4]) <= MAX_SKEW * fabs(m[5])))
        return DG_BAD_FILE(t->r, "the grid is rotated; expected rows that run west to east, as "
                                 "gdalwarp writes them");
    place(t, m[3], m[7], m[0], m[5], grid);
    return true;
}

static bool read_map(dg_tiff *t, dg_grid *grid)
{
    /* SRTM marks its voids so, and not every copy of it says that. */
    if (isnan(t->no_data) && t->sample_format == SAMPLEFORMAT_INT && t->sample_bits == 16)
        t->no_data = INT16_MIN;
    if (!place_by_tags(t, grid) || !dg_tiff_read_keys(t, grid) ||
        !dg_grid_check_place(t->r, grid) || !dg_tiff_read_samples(t, grid))
        return false;
    const bool in_degrees = t->states_units ? t->in_degrees : dg_grid_seems_in_degrees(grid);
    return !in_degrees || dg_grid_from_degrees(t->r, grid);
}

/* Black and white are the ends of an integer's range, or 0 and 1 in floats. */
static bool read_image(dg_tiff *t, dg_grid *grid)
{
    uint16_t photometric = PHOTOMETRIC_MINISBLACK, orientation = ORIENTATION_TOPLEFT;
    TIFFGetField(t->handle, TIFFTAG_PHOTOMETRIC, &photometric);
    TIFFGetField(t->handle, TIFFTAG_ORIENTATION, &orientation);
    if (orientation > ORIENTATION_BOTLEFT)
        return DG_BAD_FILE(t->r, "the image is stored on its side; expected it in rows");
    t->east_first = orientation == ORIENTATION_TOPRIGHT || orientation == ORIENTATION_BOTRIGHT;
    t->south_first = orientation >= ORIENTATION_BOTRIGHT;

    const double *height = t->r->options.height, levels = ldexp(1, t->sample_bits);
    const double span = t->sample_format == SAMPLEFORMAT_IEEEFP ? 1 : levels - 1;
    const double least = t->sample_format == SAMPLEFORMAT_INT ? -levels / 2 : 0;
    const bool inverted = photometric == PHOTOMETRIC_MINISWHITE;
    t->scale = (height[!inverted] - height[inverted]) / span;
    t->offset = height[inverted] - least * t->scale;
    return dg_grid_place_image(t->r, "a TIFF without georeferencing", grid) &&
           dg_tiff_read_samples(t, grid);
}

static bool is_georeferenced(const dg_tiff *t)
{
    return dg_tiff_numbers(t, TIFFTAG_GEOPIXELSCALE, 1) ||
           dg_tiff_numbers(t, TIFFTAG_GEOTIEPOINTS, 1) ||
           dg_tiff_numbers(t, TIFFTAG_GEOTRANSMATRIX, 1);
}

bool dg_tiff_read(const dg_terrain_reader *r, dg_grid *grid)
{
    dg_tiff *t = dg_tiff_open(r);
    if (!t)
        return false;
    uint32_t width = 0, height = 0;
    TIFFGetField(t->handle, TIFFTAG_IMAGEWIDTH, &width);
    TIFFGetField(t->handle, TIFFTAG_IMAGELENGTH, &height);
    if (!dg_grid_set_counts(r, 0, width, height, grid) || !read_sample_type(t) || !read_no_data(t))
        return false;
    return is_georeferenced(t) ? read_map(t, grid) : read_image(t, grid);
}
