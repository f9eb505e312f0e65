/* A TIFF in memory, and the steps of reading it as terrain. */
#ifndef DG_TERRAIN_TIFF_FILE_H
#define DG_TERRAIN_TIFF_FILE_H

#include <tiffio.h>

#include "terrain/internal.h"

typedef struct dg_tiff {
    const dg_terrain_reader *r;
    TIFF *handle;
    uint64_t position;
    char problem[200]; /* the first that a library reported */
    bool lost_a_tag;

    uint16_t sample_format, sample_bits;
    bool east_first, south_first; /* against the usual order of columns, and of rows */
    bool in_degrees, states_units;
    /* A height is offset + scale * sample. */
    double offset, scale, no_data;
} dg_tiff;

/* NULL and an error if it cannot be opened. It is closed with the reader's pool. */
dg_tiff *dg_tiff_open(const dg_terrain_reader *r);
/* Reports `problem`, and returns false. */
bool dg_tiff_damaged(const dg_tiff *t);
/* These give NULL for a tag that is absent or of another type. */
const double *dg_tiff_numbers(const dg_tiff *t, uint32_t tag, size_t at_least);
const char *dg_tiff_text(const dg_tiff *t, uint32_t tag);

/* Reads the units and the scale of heights into `t`. Takes a grid placed as if samples lay at the
 * pixels' corners, in the file's units, and leaves it where they do lie, in metres or degrees. */
bool dg_tiff_read_keys(dg_tiff *t, dg_grid *grid);
/* Allocates the heights of a grid whose counts are set, and fills them from the first band. */
bool dg_tiff_read_samples(dg_tiff *t, dg_grid *grid);

#endif
