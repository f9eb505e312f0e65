/* Writes the raw heightmaps that bin.c reads. */
#include "formats/terrain/terrain.h"

static void write_little_endian(FILE *stream, uint64_t bits, int bytes)
{
    for (int i = 0; i < bytes; i++)
        putc_unlocked((int)(bits >> 8 * i & 0xff), stream);
}

static void write_reals(FILE *stream, const double *numbers, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        uint64_t bits;
        memcpy(&bits, &numbers[i], sizeof bits);
        write_little_endian(stream, bits, sizeof bits);
    }
}

void dg_bin_write(FILE *stream, const dg_grid *grid)
{
    write_little_endian(stream, grid->nx | (uint64_t)grid->ny << 32, 8);
    write_reals(stream, (const double[]){grid->x0, grid->y0, grid->dx, grid->dy}, 4);
    write_reals(stream, grid->heights, grid->nx * grid->ny);
}
