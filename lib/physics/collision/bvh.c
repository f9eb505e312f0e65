/* Each node holds the boxes of four children, which are tested at once, and each leaf up to four
 * triangles. Triangles are split at the middle of their centres along the widest axis, which is
 * quick and suits ground. */
#include "physics/collision/bvh.h"

#include "base/random.h"

#define WIDTH 4
/* Below this depth nodes are split by count, which bounds the depth of the tree. */
#define MAX_SPATIAL_DEPTH 24
#define MAX_DEPTH 40
#define COUNT_BITS 3
#define CACHE_LINE 64
/* Covers the rounding of a sum of floats, as a share of its terms. */
#define ROUNDING 3e-7

typedef float floats __attribute__((vector_size(WIDTH * sizeof(float))));
typedef int32_t flags __attribute__((vector_size(WIDTH * sizeof(int32_t))));

/* Bounds are measured from the origin, and rounded outwards. An absent child's are NaN. */
typedef struct dg_bvh_node {
    floats low[3], high[3], slope;
    /* A leaf's first triangle above COUNT_BITS of their count, or a node's index above zeros. */
    uint32_t children[WIDTH];
} node;

/* ---- Building -------------------------------------------------------------------------------- */

typedef struct item {
    float center[3], slope;
    uint32_t corners[3];
} item;

typedef struct range {
    uint32_t first, count;
} range;

typedef struct builder {
    dg_bvh bvh;
    item *items;
    uint32_t node_count;
} builder;

static void enclose(dg_vec *low, dg_vec *high, dg_vec p)
{
    *low = (dg_vec){dg_min(low->x, p.x), dg_min(low->y, p.y), dg_min(low->z, p.z)};
    *high = (dg_vec){dg_max(high->x, p.x), dg_max(high->y, p.y), dg_max(high->z, p.z)};
}

static void make_leaf(builder *b, node *parent, int lane, range r)
{
    const dg_triangles *triangles = &b->bvh.triangles;
    dg_vec low = b->bvh.high, high = b->bvh.low;
    for (uint32_t i = r.first; i < r.first + r.count; i++) {
        memcpy(triangles->corners[i], b->items[i].corners, sizeof *triangles->corners);
        for (int k = 0; k < 3; k++)
            enclose(&low, &high, triangles->vertices[triangles->corners[i][k]]);
        parent->slope[lane] = fmaxf(parent->slope[lane], b->items[i].slope);
    }
    double bounds[2][3];
    dg_store(bounds[0], dg_sub(low, b->bvh.origin));
    dg_store(bounds[1], dg_sub(high, b->bvh.origin));
    for (int k = 0; k < 3; k++) {
        parent->low[k][lane] = nextafterf((float)bounds[0][k], -INFINITY);
        parent->high[k][lane] = nextafterf((float)bounds[1][k], INFINITY);
    }
    parent->children[lane] = r.first << COUNT_BITS | r.count;
}

/* Moves the items of the lower half to the front, and returns how many they are. */
static uint32_t partition(item *items, uint32_t count)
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

/* Splits the largest of the parts until there are enough, or all are leaves. */
static int split(builder *b, range parts[WIDTH], int depth)
{
    int count = 1;
    for (range *largest = parts; count < WIDTH && largest->count > WIDTH;) {
        uint32_t lower =
            depth < MAX_SPATIAL_DEPTH ? partition(b->items + largest->first, largest->count) : 0;
        lower = lower ? lower : largest->count / 2;
        parts[count++] = (range){largest->first + lower, largest->count - lower};
        largest->count = lower;
        for (range *part = parts; part < parts + count; part++)
            largest = part->count > largest->count ? part : largest;
    }
    return count;
}

static void adopt(node *parent, int lane, const node *child)
{
    for (int i = 0; i < WIDTH; i++) {
        for (int k = 0; k < 3; k++) {
            parent->low[k][lane] = fminf(parent->low[k][lane], child->low[k][i]);
            parent->high[k][lane] = fmaxf(parent->high[k][lane], child->high[k][i]);
        }
        parent->slope[lane] = fmaxf(parent->slope[lane], child->slope[i]);
    }
}

static const node *make_node(builder *b, range all, int depth)
{
    DG_ASSERT(depth < MAX_DEPTH && b->node_count <= b->bvh.triangles.count / 2);
    node *n = &b->bvh.nodes[b->node_count++];
    for (int k = 0; k < 3; k++)
        n->low[k] = n->high[k] = (floats){NAN, NAN, NAN, NAN};
    range parts[WIDTH] = {all};
    const int count = split(b, parts, depth);
    for (int lane = 0; lane < count; lane++)
        if (parts[lane].count <= WIDTH) {
            make_leaf(b, n, lane, parts[lane]);
        } else {
            n->children[lane] = b->node_count << COUNT_BITS;
            adopt(n, lane, make_node(b, parts[lane], depth + 1));
        }
    return n;
}

static dg_vec normal_of(const dg_triangles *triangles, const uint32_t c[3])
{
    const dg_vec *v = triangles->vertices;
    return dg_triangle_normal((dg_vec[]){v[c[0]], v[c[1]], v[c[2]]});
}

static uint64_t scrambled(uint64_t index)
{
    return dg_random_bits(&index);
}

/* Zero for each vertex inside a sheet. Seen from above, each neighbour of such a vertex begins one
 * triangle about it and ends another, so that their hashes cancel. */
static const uint64_t *find_open_vertices(dg_pool *pool, const dg_triangles *triangles)
{
    uint64_t *open = DG_NEW(pool, uint64_t, triangles->vertex_count);
    for (size_t i = 0; i < triangles->count; i++) {
        const uint32_t *c = triangles->corners[i];
        const double up = normal_of(triangles, c).z;
        const uint64_t turn = (uint64_t)((up > 0) - (up < 0));
        for (int k = 0; k < 3; k++)
            open[c[k]] += turn * (scrambled(c[(k + 1) % 3]) - scrambled(c[(k + 2) % 3]));
    }
    return open;
}

static item item_of(const dg_bvh *bvh, const uint32_t c[3], const uint64_t *open)
{
    dg_vec low = bvh->high, high = bvh->low;
    for (int k = 0; k < 3; k++)
        enclose(&low, &high, bvh->triangles.vertices[c[k]]);
    const dg_vec center = dg_sub(dg_scale(dg_add(low, high), 0.5), bvh->origin);
    const dg_vec normal = normal_of(&bvh->triangles, c);
    const double slope = dg_max(fabs(normal.x), fabs(normal.y)) / fabs(normal.z);
    const bool is_gentle = slope <= 1 && !(open[c[0]] | open[c[1]] | open[c[2]]);
    return (item){{(float)center.x, (float)center.y, (float)center.z},
                  is_gentle ? (float)(slope * (1 + ROUNDING)) : DG_ANY_SLOPE,
                  {c[0], c[1], c[2]}};
}

/* There is room for the most nodes that can be needed; pages that stay unused cost nothing. */
dg_bvh dg_bvh_build(dg_pool *pool, const dg_triangles *triangles)
{
    DG_ASSERT(triangles->count > 0 && triangles->count <= UINT32_MAX >> COUNT_BITS);
    dg_pool *scratch = dg_pool_child(pool);
    const dg_vec any = triangles->vertices[triangles->corners[0][0]];
    builder b = {{*triangles, any, any, any, NULL}, DG_NEW(scratch, item, triangles->count), 0};
    for (size_t i = 0; i < triangles->count; i++)
        for (int k = 0; k < 3; k++)
            enclose(&b.bvh.low, &b.bvh.high, triangles->vertices[triangles->corners[i][k]]);
    b.bvh.origin = dg_scale(dg_add(b.bvh.low, b.bvh.high), 0.5);

    const uint64_t *open = find_open_vertices(scratch, triangles);
    for (size_t i = 0; i < triangles->count; i++)
        b.items[i] = item_of(&b.bvh, triangles->corners[i], open);
    char *memory = dg_alloc(pool, triangles->count / 2 + 2, sizeof(node));
    b.bvh.nodes = (node *)(memory + -(uintptr_t)memory % CACHE_LINE);
    make_node(&b, (range){0, (uint32_t)triangles->count}, 0);
    dg_pool_free(scratch);
    return b.bvh;
}

/* ---- Searching ------------------------------------------------------------------------------- */

/* A search's region, from the origin, rounded outwards. */
typedef struct region {
    floats center[2], extent[2], column[2], flare[2];
    floats bottom, top;
} region;

static floats all_of(double value)
{
    const float single = (float)value;
    return (floats){single, single, single, single};
}

static region region_of(const dg_triangle_search *search, dg_vec center)
{
    const dg_vec e = search->extent;
    const double margin = ROUNDING * (fabs(center.x) + fabs(center.y) + e.x + e.y);
    return (region){{all_of(center.x), all_of(center.y)},
                    {all_of(e.x + margin), all_of(e.y + margin)},
                    {all_of(search->column[0] + margin), all_of(search->column[1] + margin)},
                    {all_of(search->flare[0]), all_of(search->flare[1])},
                    all_of(center.z - e.z),
                    all_of(center.z + e.z)};
}

/* A bit for each child. */
static unsigned overlapping(const node *n, const region *r)
{
    flags hits = (n->low[2] <= r->top) & (n->high[2] >= r->bottom);
    DG_UNROLL
    for (int k = 0; k < 2; k++) {
        floats half = r->column[k] + n->slope * r->flare[k];
        for (int i = 0; i < WIDTH; i++)
            half[i] = half[i] < r->extent[k][i] ? half[i] : r->extent[k][i];
        hits &= (n->low[k] <= r->center[k] + half) & (n->high[k] >= r->center[k] - half);
    }
#ifdef __SSE__
    return (unsigned)__builtin_ia32_movmskps((floats)hits);
#else
    return (hits[0] & 1) | (hits[1] & 2) | (hits[2] & 4) | (hits[3] & 8);
#endif
}

/* `center` is the search's, from the origin. */
static unsigned reaching_into(const node *n, const dg_half_space *space, dg_vec center)
{
    const dg_vec normal = space->normal;
    const dg_vec4 peak = {__builtin_convertvector((normal.x > 0 ? n->high : n->low)[0], dg_quad),
                          __builtin_convertvector((normal.y > 0 ? n->high : n->low)[1], dg_quad),
                          __builtin_convertvector((normal.z > 0 ? n->high : n->low)[2], dg_quad)};
    return dg_bits(dg_dot4(peak, dg_splat_vec(normal)) >= space->offset + dg_dot(center, normal));
}

static void visit_leaf(const dg_triangles *triangles, const node *parent, int lane,
                       dg_triangle_search *search)
{
    const uint32_t leaf = parent->children[lane], count = leaf % (1 << COUNT_BITS);
    const uint32_t *first = triangles->corners[leaf >> COUNT_BITS], *last = first + 3 * (count - 1);
    const uint32_t *second = count > 1 ? first + 3 : last, *third = count > 2 ? first + 6 : last;
    const dg_vec *v = triangles->vertices;
    dg_triangle4 four;
    four.count = (int)count;
    four.slope = parent->slope[lane];
    DG_UNROLL
    for (int k = 0; k < 3; k++)
        four.corners[k] = dg_sub4(dg_vec4_of(v[first[k]], v[second[k]], v[third[k]], v[last[k]]),
                                  dg_splat_vec(search->center));
    search->visit(search, &four);
}

static DG_WIDE void traverse(const void *tree, dg_triangle_search *search)
{
    const dg_bvh *bvh = tree;
    const dg_vec center = dg_sub(search->center, bvh->origin);
    const bool is_cut = search->half_space.offset > -INFINITY;
    region r = region_of(search, center);
    const node *stack[(WIDTH - 1) * MAX_DEPTH + 1], **top = stack;
    for (*top++ = bvh->nodes; top > stack;) {
        const node *n = *--top;
        unsigned hits = overlapping(n, &r);
        if (is_cut)
            hits &= reaching_into(n, &search->half_space, center);
        DG_EACH_LANE (lane, hits) {
            if (n->children[lane] % (1 << COUNT_BITS) == 0) {
                DG_ASSERT(top < stack + DG_COUNT(stack));
                *top++ = &bvh->nodes[n->children[lane] >> COUNT_BITS];
                continue;
            }
            const double height = search->extent.z;
            visit_leaf(&bvh->triangles, n, lane, search);
            if (search->extent.z < height)
                r = region_of(search, center);
        }
    }
}

dg_triangle_source dg_bvh_source(const dg_bvh *bvh)
{
    return (dg_triangle_source){traverse, bvh};
}
