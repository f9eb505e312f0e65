/* Level or inclined ground, through the origin. */
#include "physics/ground/shape.h"

static dg_vec normal_of(const dg_ground_shape *shape)
{
    return ((const dg_plane *)shape)->normal;
}

static void collide_wheel(const dg_ground_shape *shape, dg_ground_query *query)
{
    const dg_vec normal = normal_of(shape), hub = dg_load(query->center);
    dg_add_touch(query, dg_add_scaled(hub, -dg_dot(hub, normal), normal), normal, 0);
}

static DG_WIDE unsigned collide_wheels(const dg_ground_shape *shape, const dg_wheel_probes *wheels,
                                       dg_wheel_touches *touches)
{
    const dg_vec4 normal = dg_splat_vec(normal_of(shape));
    const dg_quad height = dg_dot4(wheels->center, normal);
    touches->normal = normal;
    touches->point = dg_add_scaled4(wheels->center, -height, normal);
    return dg_bits(dg_abs4(height) < INFINITY);
}

static void collide_box(const dg_ground_shape *shape, dg_ground_query *query)
{
    const dg_vec normal = normal_of(shape);
    if (dg_dot(dg_load(query->center), normal) - dg_box_span(query, normal) > query->reach)
        return;
    for (int i = 0; i < DG_BOX_TOUCHES; i++) {
        const dg_vec corner = dg_box_corner(query, i);
        const double depth = -dg_dot(corner, normal);
        if (depth >= -query->reach)
            dg_add_touch(query, dg_add_scaled(corner, depth, normal), normal, depth);
    }
}

static void collide_convex(const dg_ground_shape *shape, dg_ground_query *query)
{
    const dg_vec normal = normal_of(shape);
    dg_touch plane = {.normal = {normal.x, normal.y, normal.z}};
    if (dg_dot(dg_load(query->center), normal) - dg_box_span(query, normal) <= query->reach)
        dg_collide_convex_surface(&(dg_surface){dg_gap_to_plane, &plane, false}, query);
}

static void collide_plumb(const dg_ground_shape *shape, dg_ground_query *query)
{
    const dg_vec normal = normal_of(shape), from = dg_load(query->center);
    const double z = 0 - (from.x * normal.x + from.y * normal.y) / normal.z;
    if (z <= from.z)
        dg_add_touch(query, (dg_vec){from.x, from.y, z}, normal, 0);
}

const dg_plane dg_level_plane = {{.wheel = collide_wheel,
                                  .box = collide_box,
                                  .plumb = collide_plumb,
                                  .convex = collide_convex,
                                  .wheels = collide_wheels,
                                  .info.kind = "plane"},
                                 {0, 0, 1}};

const dg_ground_shape *dg_plane_shape(dg_pool *pool, double grade, double bank)
{
    dg_plane *plane = DG_NEW(pool, dg_plane, 1);
    *plane = dg_level_plane;
    plane->normal = dg_normalized((dg_vec){0 - tan(grade), 0 - tan(bank), 1});
    return &plane->shape;
}
