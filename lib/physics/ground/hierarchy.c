/* Builds and searches a bounding volume hierarchy. A branch is split at the middle of its
 * triangles' centres along their widest axis, which is quick and suits ground. */
#include "physics/ground/mesh.h"

#define LEAF_SIZE 4
/* Below this depth branches are split by count, which bounds the depth of the tree. */
#define MAX_SPATIAL_DEPTH 36
#define MAX_DEPTH 64

typedef struct item {
    float center[3];
    uint32_t corners[3];
} item;

typedef struct builder {
    dg_hierarchy tree;
    item *items;
    uint32_t node_count;
} builder;

static dg_vec lowest(dg_vec a, dg_vec b)
{
    return (dg_vec){dg_min(a.x, b.x), dg_min(a.y, b.y), dg_min(a.z, b.z)};
}

static dg_vec highest(dg_vec a, dg_vec b)
{
    return (dg_vec){dg_max(a.x, b.x), dg_max(a.y, b.y), dg_max(a.z, b.z)};
}

static void make_leaf(builder *b, dg_node *node, uint32_t first, uint32_t count)
{
    const dg_triangles *triangles = &b->tree.triangles;
    dg_vec low = {INFINITY, INFINITY, INFINITY}, high = dg_scale(low, -1);
    for (uint32_t i = first; i < first + count; i++)
        for (int k = 0; k < 3; k++) {
            triangles->corners[i][k] = b->items[i].corners[k];
            low = lowest(low, triangles->vertices[triangles->corners[i][k]]);
            high = highest(high, triangles->vertices[triangles->corners[i][k]]);
        }
    double bounds[2][3];
    dg_store(bounds[0], dg_sub(low, b->tree.origin));
    dg_store(bounds[1], dg_sub(high, b->tree.origin));
    *node = (dg_node){.first = first, .count = count};
    for (int k = 0; k < 3; k++) {
        node->low[k] = nextafterf((float)bounds[0][k], -INFINITY);
        node->high[k] = nextafterf((float)bounds[1][k], INFINITY);
    }
}

/* Moves the items of the lower half to the front, and returns how many they are. */
static uint32_t split(item *items, uint32_t count)
{
    double low[3] = {INFINITY, INFINITY, INFINITY}, high[3] = {-INFINITY, -INFINITY, -INFINITY};
    for (uint32_t i = 0; i < count; i++)
        for (int k = 0; k < 3; k++) {
            low[k] = dg_min(low[k], items[i].center[k]);
            high[k] = dg_max(high[k], items[i].center[k]);
        }
    int axis = 0;
    for (int k = 1; k < 3; k++)
        axis = high[k] - low[k] > high[axis] - low[axis] ? k : axis;
    uint32_t lower = 0;
    for (uint32_t i = 0; i < count; i++)
        if (items[i].center[axis] < (low[axis] + high[axis]) / 2) {
            const item moved = items[i];
            items[i] = items[lower];
            items[lower++] = moved;
        }
    return lower;
}

static void make_node(builder *b, dg_node *node, uint32_t first, uint32_t count, int depth)
{
    if (count <= LEAF_SIZE) {
        make_leaf(b, node, first, count);
        return;
    }
    uint32_t lower = depth < MAX_SPATIAL_DEPTH ? split(b->items + first, count) : 0;
    lower = lower ? lower : count / 2;
    dg_node *children = &b->tree.nodes[b->node_count];
    *node = (dg_node){.first = b->node_count};
    b->node_count += 2;
    make_node(b, &children[0], first, lower, depth + 1);
    make_node(b, &children[1], first + lower, count - lower, depth + 1);
    for (int k = 0; k < 3; k++) {
        node->low[k] = fminf(children[0].low[k], children[1].low[k]);
        node->high[k] = fmaxf(children[0].high[k], children[1].high[k]);
    }
}

/* There is room for the most nodes that can be needed; pages that stay unused cost nothing. */
dg_hierarchy dg_hierarchy_build(dg_pool *pool, const dg_triangles *triangles, dg_vec origin)
{
    dg_pool *scratch = dg_pool_child(pool);
    builder b = {{*triangles, origin, DG_NEW(pool, dg_node, 2 * triangles->count)},
                 DG_NEW(scratch, item, triangles->count),
                 1};
    for (size_t i = 0; i < triangles->count; i++) {
        const uint32_t *c = triangles->corners[i];
        const dg_vec p = triangles->vertices[c[0]], q = triangles->vertices[c[1]];
        const dg_vec r = triangles->vertices[c[2]];
        const dg_vec twice = dg_add(lowest(p, lowest(q, r)), highest(p, highest(q, r)));
        const dg_vec center = dg_sub(dg_scale(twice, 0.5), origin);
        b.items[i] =
            (item){{(float)center.x, (float)center.y, (float)center.z}, {c[0], c[1], c[2]}};
    }
    make_node(&b, b.tree.nodes, 0, (uint32_t)triangles->count, 0);
    dg_pool_free(scratch);
    return b.tree;
}

/* `center` is the region's, from the mesh's origin. */
static bool overlaps(const dg_node *node, dg_vec center, dg_vec extent)
{
    return node->low[0] <= center.x + extent.x && node->high[0] >= center.x - extent.x &&
           node->low[1] <= center.y + extent.y && node->high[1] >= center.y - extent.y &&
           node->low[2] <= center.z + extent.z && node->high[2] >= center.z - extent.z;
}

static bool rises_above(const dg_node *node, dg_vec origin, const dg_touch *plane)
{
    double peak[3];
    for (int k = 0; k < 3; k++)
        peak[k] = plane->normal[k] > 0 ? node->high[k] : node->low[k];
    return dg_height_above(plane, dg_add(origin, dg_load(peak))) >= DG_LEAST_LEDGE;
}

static bool is_wanted(const dg_search *search, const dg_vec corners[3])
{
    const dg_vec low = lowest(corners[0], lowest(corners[1], corners[2]));
    const dg_vec high = highest(corners[0], highest(corners[1], corners[2]));
    const dg_vec e = search->extent;
    if (low.x > e.x || low.y > e.y || low.z > e.z || high.x < -e.x || high.y < -e.y ||
        high.z < -e.z)
        return false;
    for (int k = 0; search->above && k < 3; k++)
        if (dg_height_above(search->above, dg_add(search->center, corners[k])) >= DG_LEAST_LEDGE)
            return true;
    return !search->above;
}

void dg_search_triangle(dg_search *search, const dg_vec corners[3])
{
    if (is_wanted(search, corners))
        search->visit(search, corners);
}

static void visit_leaf(const dg_triangles *triangles, const dg_node *leaf, dg_search *search)
{
    for (uint32_t i = leaf->first; i < leaf->first + leaf->count; i++) {
        dg_vec corners[3];
        for (int k = 0; k < 3; k++)
            corners[k] = dg_sub(triangles->vertices[triangles->corners[i][k]], search->center);
        dg_search_triangle(search, corners);
    }
}

void dg_hierarchy_search(const dg_hierarchy *tree, dg_search *search)
{
    const dg_vec center = dg_sub(search->center, tree->origin);
    uint32_t waiting[MAX_DEPTH] = {0};
    for (int count = 1; count > 0;) {
        const dg_node *node = &tree->nodes[waiting[--count]];
        if (!overlaps(node, center, search->extent) ||
            (search->above && !rises_above(node, tree->origin, search->above)))
            continue;
        if (node->count) {
            visit_leaf(&tree->triangles, node, search);
        } else {
            waiting[count++] = node->first + 1;
            waiting[count++] = node->first;
        }
    }
}
