/* Raw heightmaps, little-endian: int32 nx, ny; float64 x0, y0, dx, dy; float64 h[iy * nx + ix]. */
#include "formats/terrain/internal.h"

#define HEADER_SIZE 40

bool dg_bin_fits(const dg_file *file)
{
    const uint64_t counts =
        dg_take_word(&(dg_cursor){(const void *)file->bytes, file->size, false});
    const double count = (double)(uint32_t)counts * (uint32_t)(counts >> 32);
    return (double)file->size == HEADER_SIZE + count * sizeof(double);
}

bool dg_bin_read_exactly(const dg_terrain_reader *r, dg_grid *grid)
{
    const size_t size = r->file->size;
    if (size < HEADER_SIZE)
        return DG_BAD_FILE(r, "the file ends after %zu bytes; expected a header of %d", size,
                           HEADER_SIZE);
    dg_cursor in = {(const void *)r->file->bytes, size, false};
    const uint64_t counts = dg_take_word(&in);
    if (!dg_grid_set_counts(r, 0, (int32_t)counts, (int32_t)(counts >> 32), grid))
        return false;
    const size_t count = grid->nx * grid->ny, wanted = HEADER_SIZE + count * sizeof(double);
    if (size != wanted)
        return DG_BAD_FILE(r, "the file has %zu bytes; expected %zu for %zu x %zu float64 heights",
                           size, wanted, grid->nx, grid->ny);
    grid->x0 = dg_take_real(&in);
    grid->y0 = dg_take_real(&in);
    grid->dx = dg_take_real(&in);
    grid->dy = dg_take_real(&in);
    if (!dg_grid_check_place(r, grid))
        return false;
    grid->heights = DG_NEW(r->kept, double, count);
    for (size_t i = 0; i < count; i++)
        grid->heights[i] = dg_take_real(&in);
    DG_ASSERT(!in.left && !in.failed);
    return true;
}

bool dg_bin_read(const dg_terrain_reader *r, dg_georeference *g, dg_grid *grid)
{
    (void)g;
    if (!dg_bin_read_exactly(r, grid))
        return false;
    dg_grid_find_voids(grid, 1, false);
    return true;
}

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
