/* GeoTIFF elevation models, and plain TIFFs as heightmaps. */
#include <xtiffio.h>

#include "base/number.h"
#include "formats/terrain/tiff_file.h"

#define MAX_SKEW 1e-9 /* of a matrix that counts as unrotated */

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

/* The third dimension of the same tags, which is 0 in a flat map. Some programs copy the cell's
 * width there, and then name no system of heights. */
static void scale_by_tags(const dg_tiff *t, dg_georeference *g)
{
    const double *scale = dg_tiff_numbers(t, TIFFTAG_GEOPIXELSCALE, 3);
    const double *tie = dg_tiff_numbers(t, TIFFTAG_GEOTIEPOINTS, 6);
    const double *m = dg_tiff_numbers(t, TIFFTAG_GEOTRANSMATRIX, 16);
    const bool is_tied = scale && tie;
    if (!is_tied && !m)
        return;
    const double step = is_tied ? scale[2] : m[10], cell = is_tied ? scale[0] : m[0];
    if (step == 0 || (step == cell && step != 1 && g->height_unit == 0))
        return;
    g->scale = step;
    g->offset = is_tied ? tie[5] - tie[2] * step : m[11];
}

/* Black and white are the ends of an integer's range, or 0 and 1 in floats. */
static void scale_by_options(dg_tiff *t)
{
    const dg_tiff_pixels *p = &t->pixels;
    const double *height = t->r->options.height;
    t->scale = (height[!p->is_inverted] - height[p->is_inverted]) / (p->white - p->black);
    t->offset = height[p->is_inverted] - p->black * t->scale;
}

/* Its values are shades, not heights, if it is in colour or the scene gives them a range. */
static bool is_picture(const dg_tiff *t)
{
    const dg_tiff_pixels *p = &t->pixels;
    return p->colours > 1 || p->palette[0] ||
           (t->r->options.has_height && p->format == SAMPLEFORMAT_UINT);
}

static bool read_heights(dg_tiff *t, dg_georeference *g, dg_grid *grid)
{
    /* SRTM marks its voids so, and not every copy of it says that. */
    if (isnan(t->no_data) && t->pixels.format == SAMPLEFORMAT_INT && t->pixels.bits == 16)
        t->no_data = INT16_MIN;
    /* GDAL may repeat in its metadata what the tags say. */
    if (g->scale == 1 && g->offset == 0)
        scale_by_tags(t, g);
    t->pixels.is_premultiplied = false; /* GDAL has marked its alpha so, and left the heights */
    const dg_terrain_key key = t->r->options.image_key;
    if (key.name)
        dg_report(t->r->notes, key.where, "'%s' has no effect; this GeoTIFF has its own", key.name);
    return dg_tiff_read_samples(t, grid);
}

static bool read_shades(dg_tiff *t, dg_georeference *g, dg_grid *grid)
{
    if (!t->r->options.has_height)
        return DG_BAD_FILE(t->r, "the GeoTIFF holds colours, not heights; if their brightness is "
                                 "the height, give `height: [at black, at white]` in the scene");
    scale_by_options(t);
    g->scale = g->height_unit = 1;
    g->offset = 0;
    g->is_depth = false;
    return dg_tiff_read_samples(t, grid);
}

static bool read_image(dg_tiff *t, dg_grid *grid)
{
    uint16_t orientation = ORIENTATION_TOPLEFT;
    TIFFGetField(t->handle, TIFFTAG_ORIENTATION, &orientation);
    if (orientation > ORIENTATION_BOTLEFT)
        return DG_BAD_FILE(t->r, "the image is stored on its side; expected it in rows");
    t->east_first = orientation == ORIENTATION_TOPRIGHT || orientation == ORIENTATION_BOTRIGHT;
    t->south_first = orientation >= ORIENTATION_BOTRIGHT;
    scale_by_options(t);
    return dg_grid_place_image(t->r, "a TIFF without georeferencing", grid) &&
           dg_tiff_read_samples(t, grid);
}

static bool is_georeferenced(const dg_tiff *t)
{
    return dg_tiff_numbers(t, TIFFTAG_GEOPIXELSCALE, 1) ||
           dg_tiff_numbers(t, TIFFTAG_GEOTIEPOINTS, 1) ||
           dg_tiff_numbers(t, TIFFTAG_GEOTRANSMATRIX, 1);
}

bool dg_tiff_read(const dg_terrain_reader *r, dg_georeference *g, dg_grid *grid)
{
    dg_tiff *t = dg_tiff_open(r);
    if (!t)
        return false;
    uint32_t width = 0, height = 0;
    TIFFGetField(t->handle, TIFFTAG_IMAGEWIDTH, &width);
    TIFFGetField(t->handle, TIFFTAG_IMAGELENGTH, &height);
    if (!dg_grid_set_counts(r, 0, width, height, grid) || !dg_tiff_describe_pixels(t) ||
        !read_no_data(t))
        return false;
    g->is_map = is_georeferenced(t) && !(is_picture(t) && r->options.has_size);
    if (!g->is_map)
        return read_image(t, grid);
    return place_by_tags(t, grid) && dg_tiff_read_keys(t, g, grid) &&
           dg_grid_check_place(r, grid) &&
           (is_picture(t) ? read_shades(t, g, grid) : read_heights(t, g, grid));
}
