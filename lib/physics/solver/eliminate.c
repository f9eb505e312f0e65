/* Chooses which shaft follows the others in each mesh.
 *
 * A shaft that belongs to just one of the remaining meshes can follow that mesh, which then
 * leaves. This peels the network from its ends, and yields a triangular system whose pivots are
 * the meshes' own coefficients, so the choice holds for any ratios that they are retuned to. Where
 * nothing can be peeled the meshes form a loop, which may be redundant or may bind: one of them is
 * kept as a rigid row, since rows tolerate both. */
#include "physics/solver/layout.h"

typedef struct peeling {
    dg_layout *layout;
    int *uses;  /* for each coordinate: by the remaining meshes */
    bool *gone; /* for each mesh */
} peeling;

static void remove_mesh(const peeling *p, int index)
{
    const dg_mesh *mesh = &p->layout->meshes.items[index];
    p->gone[index] = true;
    for (int k = 0; k < mesh->count; k++)
        p->uses[mesh->shafts[k]]--;
}

static bool try_to_eliminate(const peeling *p, int index, bool even_if_kept)
{
    dg_layout *layout = p->layout;
    dg_mesh *mesh = &layout->meshes.items[index];
    for (int k = 0; k < mesh->count && !p->gone[index]; k++) {
        dg_coordinate *shaft = &layout->coordinates.items[mesh->shafts[k]];
        if (p->uses[mesh->shafts[k]] == 1 && (even_if_kept || !shaft->kept)) {
            mesh->follower = k;
            shaft->unknown = -1;
            *DG_PUSH(layout->pool, layout->eliminated) = index;
            remove_mesh(p, index);
            return true;
        }
    }
    return false;
}

static bool eliminate_one(const peeling *p, bool even_if_kept)
{
    for (size_t i = 0; i < p->layout->meshes.count; i++)
        if (try_to_eliminate(p, (int)i, even_if_kept))
            return true;
    return false;
}

static void keep_as_row(const peeling *p, int index)
{
    dg_mesh *mesh = &p->layout->meshes.items[index];
    int coordinates[DG_CROSSING_SPEEDS], count = 0;
    for (; count < mesh->count; count++)
        coordinates[count] = mesh->shafts[count];
    for (int i = 0; mesh->crossing && i < 6; i++)
        coordinates[count++] =
            p->layout->bodies.items[mesh->crossing->bodies[i / 3]].first + 3 + i % 3;
    mesh->element = dg_declare_element(p->layout, DG_ROWS_ONLY, coordinates, count, 1);
    remove_mesh(p, index);
}

static void keep_one_as_row(const peeling *p)
{
    int index = 0;
    while (p->gone[index])
        index++;
    keep_as_row(p, index);
}

void dg_eliminate_meshes(dg_layout *layout)
{
    const peeling p = {layout, DG_NEW(layout->pool, int, layout->coordinates.count),
                       DG_NEW(layout->pool, bool, layout->meshes.count)};
    DG_EACH (dg_mesh, mesh, layout->meshes)
        for (int k = 0; k < mesh->count; k++)
            p.uses[mesh->shafts[k]]++;
    size_t left = layout->meshes.count;
    for (size_t i = 0; i < layout->meshes.count; i++)
        if (layout->meshes.items[i].crossing) {
            keep_as_row(&p, (int)i);
            left--;
        }
    for (; left > 0; left--)
        if (!eliminate_one(&p, false) && !eliminate_one(&p, true))
            keep_one_as_row(&p);
}
