/* Grounds of triangles, and plumb lines onto them. */
#include "physics/ground/mesh.h"

/* A plumb line this close to a triangle meets it, so that none slips through a seam. In metres. */
#define SEAM 1e-7
/* A triangle whose normal has less z is a wall, which a plumb line passes. */
#define WALL 1e-6
/* How far a step extends each way, in metres. */
#define STEP_EXTENT 1e6

typedef struct plumb {
    dg_search search;
    double from, z; /* `z` is the highest ground so far */
    dg_vec normal;
} plumb;

static void visit(dg_search *search, const dg_vec corners[3])
{
    plumb *p = (plumb *)search;
    const dg_vec wound = dg_normalized(dg_triangle_normal(corners));
    if (fabs(wound.z) < WALL)
        return;
    const double side = wound.z > 0 ? 1 : -1;
    for (int i = 0; i < 3; i++) {
        const dg_vec a = corners[i], edge = dg_sub(corners[(i + 1) % 3], a);
        if (side * (a.x * edge.y - a.y * edge.x) < -SEAM * dg_hypot(edge.x, edge.y))
            return;
    }
    const double z = corners[0].z + (corners[0].x * wound.x + corners[0].y * wound.y) / wound.z;
    if (z <= p->from && z > p->z) {
        p->z = z;
        p->normal = dg_add(DG_ZERO, dg_scale(wound, side));
    }
}

static void meet_plumb(const dg_ground_shape *shape, dg_ground_query *query)
{
    const dg_vec foot = {query->center[0], query->center[1], 0};
    plumb p = {{foot, {SEAM, SEAM, INFINITY}, NULL, visit}, query->center[2], -INFINITY, DG_UP};
    dg_hierarchy_search(dg_tree_of(shape), &p.search);
    if (isfinite(p.z))
        dg_add_touch(query, (dg_vec){foot.x, foot.y, p.z}, p.normal, 0);
}

static void search_tree(void *tree, dg_search *search)
{
    dg_hierarchy_search(tree, search);
}

void dg_mesh_meet_wheel(const dg_ground_shape *shape, dg_ground_query *query)
{
    dg_facets_meet_wheel((dg_facets){search_tree, (void *)dg_tree_of(shape)}, query);
}

static void meet_box(const dg_ground_shape *shape, dg_ground_query *query)
{
    dg_facets_meet_box((dg_facets){search_tree, (void *)dg_tree_of(shape)}, query);
}

static dg_ground_info describe(const dg_triangles *triangles)
{
    dg_ground_info info = {.kind = "mesh",
                           .bounded = true,
                           .min = {INFINITY, INFINITY, INFINITY},
                           .max = {-INFINITY, -INFINITY, -INFINITY}};
    for (size_t i = 0; i < 3 * triangles->count; i++) {
        double vertex[3];
        dg_store(vertex, triangles->vertices[triangles->corners[i / 3][i % 3]]);
        for (int k = 0; k < 3; k++) {
            info.min[k] = dg_min(info.min[k], vertex[k]);
            info.max[k] = dg_max(info.max[k], vertex[k]);
        }
    }
    return info;
}

static dg_ground_shape *make_mesh(dg_pool *pool, const dg_triangles *triangles)
{
    const dg_ground_info info = describe(triangles);
    const dg_vec middle = dg_scale(dg_add(dg_load(info.min), dg_load(info.max)), 0.5);
    dg_mesh_ground *mesh = DG_NEW(pool, dg_mesh_ground, 1);
    mesh->shape = (dg_ground_shape){
        .wheel = dg_mesh_meet_wheel, .box = meet_box, .plumb = meet_plumb, .info = info};
    mesh->tree = dg_hierarchy_build(pool, triangles, middle);
    return &mesh->shape;
}

const dg_ground_shape *dg_mesh_shape(dg_pool *pool, const dg_triangles *triangles)
{
    return make_mesh(pool, triangles);
}

/* Three rectangles, so that its face is a real wall. */
const dg_ground_shape *dg_step_shape(dg_pool *pool, double x, double height)
{
    const double section[4][2] = {{-STEP_EXTENT, 0}, {0, 0}, {0, height}, {STEP_EXTENT, height}};
    dg_triangles step = {.vertex_count = 8, .vertices = DG_NEW(pool, dg_vec, 8)};
    step.corners = dg_alloc(pool, 6, sizeof *step.corners);
    for (uint32_t i = 0; i < 8; i++) {
        step.vertices[i] =
            (dg_vec){x + section[i / 2][0], i % 2 ? STEP_EXTENT : -STEP_EXTENT, section[i / 2][1]};
        if (i < 6 && (height != 0 || i / 2 != 1))
            memcpy(step.corners[step.count++], (uint32_t[]){i, i + 1, i + 2}, sizeof *step.corners);
    }
    dg_ground_shape *shape = make_mesh(pool, &step);
    shape->info = (dg_ground_info){.kind = "step"};
    return shape;
}
