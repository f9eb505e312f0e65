/* Terrain files, read into a grid of heights or a set of triangles. */
#ifndef DG_FORMATS_TERRAIN_TERRAIN_H
#define DG_FORMATS_TERRAIN_TERRAIN_H

#include <stdio.h>

#include "base/bytes.h"
#include "base/terrain.h"
#include "formats/file/files.h"

#define DG_MAX_TERRAIN_FILE_SIZE ((size_t)768 << 20)
#define DG_MAX_GRID_SAMPLES ((size_t)8193 * 8193)
#define DG_MAX_TRIANGLES ((size_t)16 << 20)

/* A key that the user gave, for messages. The name is NULL if there is none. */
typedef struct dg_terrain_key {
    const char *name;
    dg_where where;
} dg_terrain_key;

/* What a file does not say about itself. */
typedef struct dg_terrain_options {
    bool y_up; /* of a mesh: (x, y, z) in the file is (x, -z, y) in the world */

    /* Of an image. */
    bool has_size, has_height;
    double size[2];   /* from the first sample to the last */
    double height[2]; /* at black, and at white */
    double origin[2]; /* of the bottom left sample */

    /* Of a map or a mesh, over any that the file names; 0 if not given. */
    double unit; /* in metres, or in degrees */
    bool in_degrees;
    double height_unit;

    dg_terrain_key mesh_key, image_key, unit_key; /* one of each of those groups */
} dg_terrain_options;

typedef struct dg_terrain_reader {
    dg_reader *reader;   /* its pool is freed once the file is read */
    dg_pool *kept;       /* holds the result */
    dg_errors *notes;    /* what was done to the data, such as filling its gaps */
    const dg_file *file; /* a zero follows its bytes, as dg_file_load leaves them */
    dg_terrain_options options;
} dg_terrain_reader;

/* One of the two is filled. */
typedef struct dg_terrain {
    dg_grid grid;
    dg_triangles triangles;
} dg_terrain;

/* By its ending. */
bool dg_is_terrain_name(const char *name);
/* In the format that its first bytes show, or else its name. False and an error that names the file
 * and the cause. */
bool dg_terrain_read(const dg_terrain_reader *r, dg_terrain *terrain);

/* Those of an OBJ file, in the reader's pool. There may be none. */
bool dg_obj_read_vertices(dg_reader *reader, const dg_file *file, const dg_vec **vertices,
                          size_t *count);

/* A unit of length as surveys spell it, such as "Meters" or "US survey foot". */
bool dg_length_named(const char *name, double *metres);

/* As a raw heightmap, which is read back bit for bit. Of a grid without heights, the header. */
void dg_bin_write(dg_bytes *out, const dg_grid *grid);

/* Gives each sample that is NaN a height from the samples around it. Returns how many there were;
 * if that is all of them, they stay NaN. */
size_t dg_grid_fill_gaps(dg_pool *scratch, dg_grid *grid);

#endif
