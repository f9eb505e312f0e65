/* Grounds of triangles, and plumb lines onto them. */
#include "physics/collision/bvh.h"
#include "physics/ground/shape.h"

/* A plumb line this close to a triangle meets it, so that none slips through a seam. In metres. */
#define SEAM 1e-7
/* A triangle whose normal has less z is a wall, which a plumb line passes. */
#define WALL 1e-6
/* How far a step or a trench extends each way, in metres. */
#define EXTENT 1e6

typedef struct mesh {
    dg_ground_shape shape;
    dg_bvh bvh;
} mesh;

typedef struct plumb {
    dg_triangle_search search;
    double from, z; /* `z` is the highest ground so far */
    dg_vec normal;
} plumb;

static void drop_onto(plumb *p, const dg_vec corners[3])
{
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

static void visit(dg_triangle_search *search, const dg_triangle4 *triangles)
{
    for (int lane = 0; lane < triangles->count; lane++) {
        dg_vec corners[3];
        dg_triangle_in_lane(triangles, lane, corners);
        drop_onto((plumb *)search, corners);
    }
}

static dg_triangle_source source_of(const dg_ground_shape *shape)
{
    return dg_bvh_source(&((const mesh *)shape)->bvh);
}

static void collide_plumb(const dg_ground_shape *shape, dg_ground_query *query)
{
    const dg_vec foot = {query->center[0], query->center[1], 0};
    plumb p = {{foot, {SEAM, SEAM, INFINITY}, DG_ALL_SPACE, {SEAM, SEAM}, .visit = visit},
               query->center[2],
               -INFINITY,
               DG_UP};
    const dg_triangle_source source = source_of(shape);
    source.search(source.triangles, &p.search);
    if (isfinite(p.z))
        dg_add_touch(query, (dg_vec){foot.x, foot.y, p.z}, p.normal, 0);
}

static void collide_wheel(const dg_ground_shape *shape, dg_ground_query *query)
{
    dg_collide_wheel_triangles(source_of(shape), query);
}

static void collide_box(const dg_ground_shape *shape, dg_ground_query *query)
{
    dg_collide_box_triangles(source_of(shape), query);
}

static void collide_convex(const dg_ground_shape *shape, dg_ground_query *query)
{
    dg_collide_convex_triangles(source_of(shape), query);
}

dg_ground_shape *dg_mesh_shape(dg_pool *pool, const dg_triangles *triangles)
{
    mesh *m = DG_NEW(pool, mesh, 1);
    m->bvh = dg_bvh_build(pool, triangles);
    m->shape = (dg_ground_shape){collide_wheel,
                                 collide_box,
                                 collide_plumb,
                                 collide_convex,
                                 .info = {.kind = "mesh", .bounded = true},
                                 .triangles = &m->bvh.triangles};
    dg_store(m->shape.info.min, m->bvh.low);
    dg_store(m->shape.info.max, m->bvh.high);
    return &m->shape;
}

/* A line of corners (x, z), drawn out along y, so that its faces are real walls. */
static const dg_ground_shape *extrude(dg_pool *pool, const char *kind, const double (*section)[2],
                                      size_t count)
{
    dg_triangles sheet = {.vertex_count = 2 * count, .vertices = DG_NEW(pool, dg_vec, 2 * count)};
    sheet.corners = dg_alloc(pool, 2 * count - 2, sizeof *sheet.corners);
    for (uint32_t i = 0; i < 2 * count; i++) {
        const double *at = section[i / 2], *next = section[i / 2 + (i / 2 + 1 < count)];
        sheet.vertices[i] = (dg_vec){at[0], i % 2 ? EXTENT : -EXTENT, at[1]};
        if (at[0] != next[0] || at[1] != next[1])
            memcpy(sheet.corners[sheet.count++], (uint32_t[]){i, i + 1, i + 2},
                   sizeof *sheet.corners);
    }
    dg_ground_shape *shape = dg_mesh_shape(pool, &sheet);
    shape->info = (dg_ground_info){.kind = kind};
    return shape;
}

const dg_ground_shape *dg_step_shape(dg_pool *pool, double x, double height)
{
    const double section[][2] = {{x - EXTENT, 0}, {x, 0}, {x, height}, {x + EXTENT, height}};
    return extrude(pool, "step", section, DG_COUNT(section));
}

const dg_ground_shape *dg_trench_shape(dg_pool *pool, double x, double width, double depth)
{
    const double far = x + width;
    const double section[][2] = {{x - EXTENT, 0}, {x, 0},   {x, -depth},
                                 {far, -depth},   {far, 0}, {far + EXTENT, 0}};
    return extrude(pool, "trench", section, DG_COUNT(section));
}
