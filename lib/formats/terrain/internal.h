/* What the readers of terrain files share. Those that return bool report why they fail. */
#ifndef DG_FORMATS_TERRAIN_INTERNAL_H
#define DG_FORMATS_TERRAIN_INTERNAL_H

#include "base/assert.h"
#include "formats/terrain/terrain.h"

/* The most bytes that one byte of a deflate stream can stand for. */
#define DG_DEFLATE_RATIO 1032

#define DG_BAD_LINE(r, line, ...) \
    DG_FAIL((r)->reader->errors, ((dg_where){(r)->file->path, line}), __VA_ARGS__)
#define DG_BAD_FILE(r, ...) DG_BAD_LINE(r, 0, __VA_ARGS__)
#define DG_TERRAIN_NOTE(r, ...) dg_report((r)->notes, (dg_where){(r)->file->path, 0}, __VA_ARGS__)

typedef struct dg_georeference dg_georeference;

/* ---- The formats, each of which has a line in format.c ---- */

/* Leaves gaps as NaN. The grid is in metres, unless it sets `is_map` in `g` and describes it. */
typedef bool dg_grid_reader(const dg_terrain_reader *r, dg_georeference *g, dg_grid *grid);
dg_grid_reader dg_bin_read, dg_asc_read, dg_tiff_read, dg_png_read;
bool dg_obj_read(const dg_terrain_reader *r, dg_triangles *triangles);

/* From a reader's samples to heights in metres, without gaps. */
bool dg_grid_read(const dg_terrain_reader *r, dg_grid_reader *read, dg_grid *grid);
/* As dg_bin_write wrote it, with no search for voids. */
bool dg_bin_read_exactly(const dg_terrain_reader *r, dg_grid *grid);

/* Whether a file begins with a key of an ESRI header. */
bool dg_asc_begins(dg_pool *pool, const dg_file *file);
/* Whether a file is as long as its first bytes would say that a raw heightmap is. */
bool dg_bin_fits(const dg_file *file);

static inline bool dg_is_coordinate(double value)
{
    return fabs(value) <= DG_MAX_COORDINATE;
}

/* NaN for a gap. Samples that were once floats hold `no_data` as a float rounds it. */
static inline double dg_unless_gap(double sample, double no_data)
{
    const bool rounded = dg_is_coordinate(no_data) && sample == (float)no_data;
    return sample == no_data || rounded ? NAN : sample;
}

/* Brightness, by ITU-R BT.601. The weights are whole, so that grey is exact. */
static inline double dg_luma(double red, double green, double blue)
{
    return (299 * red + 587 * green + 114 * blue) / 1000;
}

/* ---- Grids ---- */

/* Sets nx and ny, if a grid may have them. `line` is 0 outside text. */
bool dg_grid_set_counts(const dg_terrain_reader *r, int line, double nx, double ny, dg_grid *grid);
/* Places a grid whose counts are set by the options of an image, which `what` names. */
bool dg_grid_place_image(const dg_terrain_reader *r, const char *what, dg_grid *grid);
bool dg_grid_check_place(const dg_terrain_reader *r, const dg_grid *grid);

/* Makes gaps of the voids that the file did not declare. A sample of 1 is `unit` metres.
 * Without `any_value`, only those that have a customary value. */
void dg_grid_find_voids(dg_grid *grid, double unit, bool any_value);

/* Loads the file whose name is the terrain's with more after it. False if it is absent or bad. */
bool dg_load_companion(const dg_terrain_reader *r, const char *suffix, dg_file *file);

/* ---- Text ---- */

static inline bool dg_is_blank(char c)
{
    return c == ' ' || c == '\t';
}

static inline bool dg_ends_line(char c)
{
    return c == '\n' || c == '\r' || c == '\0';
}

/* As dg_file_text, but plain ASCII is not copied. */
const char *dg_terrain_text(const dg_terrain_reader *r);
/* The line of `text` that `at` is on. A line ends in LF, CR or both. */
int dg_line_at(const char *text, const char *at);
/* The word that begins at `at`, cut short for a message. */
const char *dg_word_at(dg_pool *pool, const char *at);

/* ---- Polygons ---- */

#define DG_MAX_CONCAVE_CORNERS 4096

typedef struct dg_splitter {
    dg_pool *scratch;
    dg_triangles *mesh; /* has its vertices, and room for the triangles to come */
    struct dg_corner *ring;
    size_t capacity; /* of `ring` */
} dg_splitter;

/* Appends up to count - 2 triangles, wound as the polygon is, leaving out those without area.
 * False, with no report, if it is concave and has over DG_MAX_CONCAVE_CORNERS corners. */
bool dg_polygon_split(dg_splitter *splitter, const uint32_t *vertices, size_t count);

#endif
