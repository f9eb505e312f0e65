/* Raw heightmaps, little-endian: int32 nx, ny; float64 x0, y0, dx, dy; float64 h[iy * nx + ix]. */
#include "formats/terrain/internal.h"

#define HEADER_SIZE 40

static inline uint32_t word_at(const char *bytes)
{
    const unsigned char *b = (const unsigned char *)bytes;
    return b[0] | (uint32_t)b[1] << 8 | (uint32_t)b[2] << 16 | (uint32_t)b[3] << 24;
}

static inline double double_at(const char *bytes)
{
    const uint64_t bits = word_at(bytes) | (uint64_t)word_at(bytes + 4) << 32;
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

bool dg_bin_fits(const dg_file *file)
{
    if (file->size < HEADER_SIZE)
        return false;
    const double count = (double)word_at(file->bytes) * word_at(file->bytes + 4);
    return (double)file->size == HEADER_SIZE + count * sizeof(double);
}

bool dg_bin_read(const dg_terrain_reader *r, dg_grid *grid)
{
    const char *bytes = r->file->bytes;
    const size_t size = r->file->size;
    if (size < HEADER_SIZE)
        return DG_BAD_FILE(r, "the file ends after %zu bytes; expected a header of %d", size,
                           HEADER_SIZE);
    if (!dg_grid_set_counts(r, 0, (int32_t)word_at(bytes), (int32_t)word_at(bytes + 4), grid))
        return false;
    const size_t count = grid->nx * grid->ny, wanted = HEADER_SIZE + count * sizeof(double);
    if (size != wanted)
        return DG_BAD_FILE(r, "the file has %zu bytes; expected %zu for %zu x %zu float64 heights",
                           size, wanted, grid->nx, grid->ny);
    grid->x0 = double_at(bytes + 8);
    grid->y0 = double_at(bytes + 16);
    grid->dx = double_at(bytes + 24);
    grid->dy = double_at(bytes + 32);
    if (!dg_grid_check_place(r, grid))
        return false;
    grid->heights = DG_NEW(r->kept, double, count);
    for (size_t i = 0; i < count; i++)
        grid->heights[i] = double_at(bytes + HEADER_SIZE + i * sizeof(double));
    return true;
}
