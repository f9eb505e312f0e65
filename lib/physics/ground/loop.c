/* The inside of a cylinder about a line along y. */
#include "physics/ground/shape.h"

typedef struct loop {
    dg_ground_shape shape;
    double x, z, radius;
} loop;

/* How far a point is into the wall, and the wall's normal there. */
static double depth_of(const loop *l, dg_vec point, dg_vec *normal)
{
    const dg_vec inward = {l->x - point.x, 0, l->z - point.z};
    const double distance = dg_length(inward);
    *normal = distance > 0 ? dg_scale(inward, 1 / distance) : DG_UP;
    return distance - l->radius;
}

static void collide_wheel(const dg_ground_shape *shape, dg_ground_query *query)
{
    dg_vec normal;
    const dg_vec hub = dg_load(query->center);
    const double depth = depth_of((const loop *)shape, hub, &normal);
    dg_add_touch(query, dg_add_scaled(hub, depth, normal), normal, 0);
}

/* The wall is hollow everywhere, so only corners can touch it. */
static void collide_box(const dg_ground_shape *shape, dg_ground_query *query)
{
    for (int i = 0; i < DG_BOX_TOUCHES; i++) {
        dg_vec normal;
        const dg_vec corner = dg_box_corner(query, i);
        const double depth = depth_of((const loop *)shape, corner, &normal);
        if (depth >= -query->reach)
            dg_add_touch(query, dg_add_scaled(corner, depth, normal), normal, depth);
    }
}

static double gap_to_wall(void *wall, dg_vec point, double enough, dg_vec *normal)
{
    (void)enough;
    return -depth_of(wall, point, normal);
}

static void collide_convex(const dg_ground_shape *shape, dg_ground_query *query)
{
    loop wall = *(const loop *)shape;
    dg_collide_convex_surface(&(dg_surface){gap_to_wall, &wall, false}, query);
}

/* Only its lower half can be stood on. */
static void collide_plumb(const dg_ground_shape *shape, dg_ground_query *query)
{
    const loop *l = (const loop *)shape;
    const dg_vec from = dg_load(query->center);
    const double across = l->x - from.x, squared = l->radius * l->radius - across * across;
    if (squared > 0 && l->z - sqrt(squared) <= from.z)
        dg_add_touch(query, (dg_vec){from.x, from.y, l->z - sqrt(squared)},
                     dg_normalized((dg_vec){across, 0, sqrt(squared)}), 0);
}

const dg_ground_shape *dg_loop_shape(dg_pool *pool, double center_x, double center_z, double radius)
{
    loop *l = DG_NEW(pool, loop, 1);
    *l = (loop){{.wheel = collide_wheel,
                 .box = collide_box,
                 .plumb = collide_plumb,
                 .convex = collide_convex,
                 .info.kind = "loop"},
                center_x,
                center_z,
                radius};
    return &l->shape;
}
