/* A shaft that belongs to just one of the remaining meshes can follow that mesh, which then leaves.
 * The pivots are then the meshes' own coefficients, so the choice holds for any ratios that they
 * are retuned to. A coordinate that is in no remaining mesh is an unknown. Of those that may go
 * next, the one with the fewest neighbours does, so a tree of differentials is eliminated from its
 * leaves and never fills in. */
#include "physics/solver/order.h"

#include <limits.h>
#include <stdint.h>

#include "base/assert.h"

/* The meshes that remain. */
typedef struct network {
    dg_layout *layout;
    int *uses;  /* for each coordinate: in how many of them it is */
    bool *gone; /* for each mesh */
} network;

static void remove_mesh(const network *n, int index)
{
    const dg_mesh *mesh = &n->layout->meshes.items[index];
    DG_ASSERT(!n->gone[index]);
    n->gone[index] = true;
    for (int k = 0; k < mesh->count; k++)
        n->uses[mesh->shafts[k]]--;
}

static network network_of(dg_layout *layout, dg_pool *scratch)
{
    const network n = {layout, DG_NEW(scratch, int, layout->coordinates.count),
                       DG_NEW(scratch, bool, layout->meshes.count)};
    DG_EACH (dg_mesh, mesh, layout->meshes)
        for (int k = 0; k < mesh->count; k++)
            n.uses[mesh->shafts[k]]++;
    DG_EACH (int, index, layout->row_meshes)
        remove_mesh(&n, *index);
    return n;
}

/* Looks at the first `reach` shafts of each mesh. */
static bool peel_one(const network *n, int reach)
{
    for (int i = 0; i < (int)n->layout->meshes.count; i++) {
        dg_mesh *mesh = &n->layout->meshes.items[i];
        for (int k = 0; !n->gone[i] && k < mesh->count && k < reach; k++)
            if (n->uses[mesh->shafts[k]] == 1) {
                mesh->upstream = k;
                *DG_PUSH(n->layout->pool, n->layout->peeled) = i;
                remove_mesh(n, i);
                return true;
            }
    }
    return false;
}

static void keep_as_row(const network *n, int index)
{
    dg_layout *layout = n->layout;
    dg_mesh *mesh = &layout->meshes.items[index];
    if (mesh->crossing) {
        int coordinates[DG_CROSSING_SPEEDS] = {mesh->shafts[0], mesh->shafts[1]};
        for (int i = 0; i < 6; i++)
            coordinates[2 + i] =
                layout->bodies.items[mesh->crossing->bodies[i / 3]].first + 3 + i % 3;
        mesh->element = dg_declare_element(layout, coordinates, DG_CROSSING_SPEEDS, 1);
    } else {
        mesh->element = dg_declare_element(layout, mesh->shafts, mesh->count, 1);
    }
    *DG_PUSH(layout->pool, layout->row_meshes) = index;
    remove_mesh(n, index);
}

/* Inputs go first where they can. Where nothing can be peeled the meshes form a loop, which may be
 * redundant or may bind: one of them is kept as a rigid row, since rows tolerate both. */
void dg_peel_meshes(dg_layout *layout, dg_pool *scratch)
{
    const network n = network_of(layout, scratch);
    const int count = (int)layout->meshes.count;
    for (int i = 0; i < count; i++)
        if (layout->meshes.items[i].crossing)
            keep_as_row(&n, i);
    for (int i = 0; i < count; i++)
        while (!n.gone[i])
            if (!peel_one(&n, 1) && !peel_one(&n, INT_MAX))
                keep_as_row(&n, i);
}

/* Which nodes are coupled: a bit for each pair. A body goes by its first coordinate. */
typedef struct graph {
    network meshes;
    int size, words;
    uint64_t *bits;
    uint64_t *left; /* those that are still to be eliminated */
    int *degrees;
} graph;

static uint64_t *neighbours(const graph *g, int vertex)
{
    return g->bits + (ptrdiff_t)vertex * g->words;
}

static bool has(const uint64_t *set, int member)
{
    return set[member / 64] >> member % 64 & 1;
}

static uint64_t bit(int member)
{
    return (uint64_t)1 << member % 64;
}

static bool is_of_body(const graph *g, int coordinate)
{
    return g->meshes.layout->coordinates.items[coordinate].body != DG_NO_BODY;
}

static int vertex_of(const dg_layout *layout, int coordinate)
{
    const int body = layout->coordinates.items[coordinate].body;
    return body == DG_NO_BODY ? coordinate : layout->bodies.items[body].first;
}

static void couple(const graph *g, const int *coordinates, int count)
{
    for (int i = 0; i < count; i++)
        for (int j = 0; j < count; j++) {
            const int other = vertex_of(g->meshes.layout, coordinates[j]);
            neighbours(g, vertex_of(g->meshes.layout, coordinates[i]))[other / 64] |= bit(other);
        }
}

static void count_neighbours(const graph *g, int vertex)
{
    neighbours(g, vertex)[vertex / 64] |= bit(vertex);
    g->degrees[vertex] = 0;
    for (int w = 0; w < g->words; w++)
        g->degrees[vertex] += __builtin_popcountll(neighbours(g, vertex)[w] & g->left[w]);
}

static graph graph_of(dg_layout *layout, const bool *skipped, dg_pool *scratch)
{
    const int size = (int)layout->coordinates.count, words = (size + 63) / 64;
    const graph g = {network_of(layout, scratch),
                     size,
                     words,
                     DG_NEW(scratch, uint64_t, (size_t)size * (size_t)words),
                     DG_NEW(scratch, uint64_t, words),
                     DG_NEW(scratch, int, size)};
    DG_EACH (dg_element *, element, layout->elements)
        couple(&g, (*element)->coordinates, (*element)->count);
    DG_EACH (dg_mesh, mesh, layout->meshes)
        couple(&g, mesh->shafts, mesh->count);
    DG_EACH (dg_rotor_shape, rotor, layout->rotors)
        if (rotor->body != DG_NO_BODY)
            couple(&g, (const int[]){rotor->shaft, layout->bodies.items[rotor->body].first}, 2);
    for (int i = 0; i < size; i++)
        if (!skipped[i] && vertex_of(layout, i) == i)
            g.left[i / 64] |= bit(i);
    for (int i = 0; i < size; i++)
        count_neighbours(&g, i);
    return g;
}

/* By minimum degree; -1 once there are no more of that kind. */
static int next_vertex(const graph *g, bool of_body)
{
    int best = -1;
    for (int i = 0; i < g->size; i++)
        if (has(g->left, i) && is_of_body(g, i) == of_body && g->meshes.uses[i] <= 1 &&
            (best < 0 || g->degrees[i] < g->degrees[best]))
            best = i;
    return best;
}

/* Takes away the mesh that a shaft is still in, and returns it; or -1. */
static int take_mesh(const network *n, int shaft)
{
    for (int i = 0; n->uses[shaft]; i++)
        for (int k = 0; !n->gone[i] && k < n->layout->meshes.items[i].count; k++)
            if (n->layout->meshes.items[i].shafts[k] == shaft) {
                remove_mesh(n, i);
                return i;
            }
    return -1;
}

/* Eliminating a node couples all of its remaining neighbours: that is the fill-in. */
static dg_pivot eliminate(const graph *g, int vertex)
{
    const uint64_t *around = neighbours(g, vertex);
    int *later = DG_NEW(g->meshes.layout->pool, int, g->degrees[vertex] - 1);
    dg_pivot node = {.coordinate = vertex, .later = later, .mesh = take_mesh(&g->meshes, vertex)};
    g->left[vertex / 64] &= ~bit(vertex);
    for (int of_body = 0; of_body < 2; of_body++)
        for (int i = 0; i < g->size; i++) {
            if (!has(around, i) || !has(g->left, i) || is_of_body(g, i) != of_body)
                continue;
            *later++ = i;
            ++*(of_body ? &node.body_count : &node.count);
            for (int w = 0; w < g->words; w++)
                neighbours(g, i)[w] |= around[w];
            count_neighbours(g, i);
        }
    DG_ASSERT(node.count + node.body_count == g->degrees[vertex] - 1);
    return node;
}

void dg_order_nodes(dg_layout *layout, const bool *skipped, dg_pool *scratch)
{
    const graph g = graph_of(layout, skipped, scratch);
    for (int next; (next = next_vertex(&g, false)) >= 0;)
        *DG_PUSH(layout->pool, layout->scalars) = eliminate(&g, next);
    for (int next; (next = next_vertex(&g, true)) >= 0;)
        *DG_PUSH(layout->pool, layout->blocks) = eliminate(&g, next);
    for (int w = 0; w < g.words; w++)
        DG_ASSERT(!g.left[w]);
}
