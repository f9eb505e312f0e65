/* Writes the raw heightmaps that bin.c reads. */
#include "formats/terrain/terrain.h"

void dg_bin_write(dg_bytes *out, const dg_grid *grid)
{
    dg_put_word(out, grid->nx | (uint64_t)grid->ny << 32);
    dg_put_real(out, grid->x0);
    dg_put_real(out, grid->y0);
    dg_put_real(out, grid->dx);
    dg_put_real(out, grid->dy);
    for (size_t i = 0; grid->heights && i < grid->nx * grid->ny; i++)
        dg_put_real(out, grid->heights[i]);
}
