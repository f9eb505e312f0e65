#include "sdk/hull_file.h"

#include "formats/terrain/terrain.h"

bool dg_load_hull_file(dg_reader *reader, const dg_file *file, const void **content, size_t *size)
{
    dg_hull *hull = DG_NEW(reader->pool, dg_hull, 1);
    dg_reader own = {dg_pool_child(reader->pool), reader->errors, .sources = reader->sources};
    const dg_vec *points;
    size_t count;
    const bool read = dg_obj_read_vertices(&own, file, &points, &count);
    if (read)
        dg_hull_build(hull, points, count);
    dg_pool_free(own.pool);
    *content = hull;
    *size = sizeof *hull;
    return read;
}

void dg_check_hull(const dg_hull *hull, double scale, const char *name, dg_writer *fault)
{
    const double size = 2 * scale * dg_max(dg_max(hull->half.x, hull->half.y), hull->half.z);
    if (hull->fault == DG_EMPTY_HULL)
        dg_write(fault, "%s has no vertices; expected an OBJ file, with lines such as 'v 0 0 1'",
                 name);
    else if (hull->fault == DG_FLAT_HULL)
        dg_write(fault, "the hull of %s is flat; expected vertices that enclose a volume", name);
    else if (hull->fault == DG_CROWDED_HULL)
        dg_write(fault, "%s has too many vertices; expected at most %d", name, DG_MAX_HULL_POINTS);
    else if (hull->fault == DG_INTRICATE_HULL)
        dg_write(fault, "the hull of %s has over %d corners; expected a simpler mesh", name,
                 DG_MAX_VERTICES);
    else if (!(size >= DG_LEAST_SHAPE && size <= DG_LARGEST_SHAPE))
        dg_write(fault, "the hull of %s is %g m across; expected %g to %g m: check its scale", name,
                 size, DG_LEAST_SHAPE, DG_LARGEST_SHAPE);
}
