/* A TIFF in memory, and the steps of reading it as terrain. */
#ifndef DG_FORMATS_TERRAIN_TIFF_FILE_H
#define DG_FORMATS_TERRAIN_TIFF_FILE_H

#include <tiffio.h>

#include "formats/terrain/georeference.h"

typedef struct dg_tiff_pixels {
    uint16_t format, bits, bands;
    int colours; /* 1 or 3: the first bands */
    int alpha;   /* its band; 0 if there is none */
    bool is_inverted, is_premultiplied;
    uint16_t *palette[3]; /* NULL if there is none */
    double black, white;  /* the ends of a pixel's value */
} dg_tiff_pixels;

/* The channels are grey, or red, green and blue; and then this. */
#define DG_ALPHA 3

/* A decoded row. Unless it is planar, its channels are all at one place. */
typedef struct dg_tiff_row {
    const void *channels[DG_ALPHA + 1];
    bool is_planar;
} dg_tiff_row;

typedef struct dg_tiff {
    const dg_terrain_reader *r;
    TIFF *handle;
    uint64_t position;
    char problem[200]; /* the first that a library reported */
    bool lost_a_tag;

    dg_tiff_pixels pixels;
    bool east_first, south_first; /* against the usual order of columns, and of rows */
    bool is_mask;                 /* the pixels only say where the gaps are */
    /* A pixel gives offset + scale * its value. */
    double offset, scale, no_data;
} dg_tiff;

/* NULL and an error if it cannot be opened. It is closed with the reader's pool. */
dg_tiff *dg_tiff_open(const dg_terrain_reader *r);
/* Reports `problem`, and returns false. */
bool dg_tiff_damaged(const dg_tiff *t);
/* These give NULL for a tag that is absent or of another type. */
const double *dg_tiff_numbers(const dg_tiff *t, uint32_t tag, size_t at_least);
const char *dg_tiff_text(const dg_tiff *t, uint32_t tag);

/* Reads the units and the scale of heights. Takes a grid placed as if samples lay at the pixels'
 * corners, and leaves it where they do lie. */
bool dg_tiff_read_keys(dg_tiff *t, dg_georeference *g, dg_grid *grid);

/* Fills in `pixels`. */
bool dg_tiff_describe_pixels(dg_tiff *t);
/* `heights` is that of the row's first pixel. `row` is NULL if the file leaves it out. */
void dg_tiff_convert_row(const dg_tiff *t, const dg_tiff_row *row, size_t count, double *heights);

/* Allocates the heights of a grid whose counts are set, and fills them. No tag can be read after.
 */
bool dg_tiff_read_samples(dg_tiff *t, dg_grid *grid);

#endif
