#include "vehicle/solids.h"

bool dg_vehicle_get_body(const dg_vehicle *vehicle, size_t index, dg_body_info *info)
{
    if (!vehicle || vehicle->phase == DG_UNSTARTED || index >= vehicle->model->bodies.count ||
        !info ||
        info->size < offsetof(dg_body_info, angular_velocity) + sizeof info->angular_velocity)
        return false;
    const dg_body *body = &vehicle->system.bodies[index];
    const double *speeds = dg_body_speeds(&vehicle->system, (int)index);
    const dg_pose pose = dg_body_pose(body, DG_ZERO);
    info->component = &vehicle->model->bodies.items[index]->group;
    memcpy(info->pose, &pose, sizeof info->pose);
    info->mass = body->mass;
    dg_store(info->center, body->center);
    memcpy(info->inertia, body->inertia, sizeof info->inertia);
    dg_store(info->velocity, dg_from_axes(&body->axes, dg_load(speeds)));
    dg_store(info->angular_velocity, dg_from_axes(&body->axes, dg_load(speeds + 3)));
    return true;
}

static void describe(const dg_part *part, const dg_solid *solid, dg_shape_info *info)
{
    const dg_convex *shape = &solid->shape;
    const dg_hull *hull = shape->hull;
    info->component = &part->group;
    info->body = (size_t)solid->body;
    info->kind = shape->kind;
    dg_store(info->center, shape->center);
    memcpy(info->axes, &shape->axes, sizeof info->axes);
    dg_store(info->extent, shape->half);
    info->friction = solid->friction;
    info->is_stand_in = solid->is_stand_in;
    info->vertex_count = hull ? (size_t)hull->vertex_count : 0;
    info->triangle_count = hull ? (size_t)hull->triangle_count : 0;
    info->vertices = hull ? (const void *)hull->vertices : NULL;
    info->triangles = hull ? hull->triangles : NULL;
    info->scale = hull ? shape->scale : 1;
}

bool dg_vehicle_get_shape(const dg_vehicle *vehicle, size_t index, dg_shape_info *info)
{
    if (!vehicle || vehicle->phase == DG_UNSTARTED || !info ||
        info->size < offsetof(dg_shape_info, scale) + sizeof info->scale)
        return false;
    for (size_t i = 0; i < vehicle->model->solids.count; i++) {
        dg_solid solid;
        if (dg_solid_of(vehicle, i, &solid) && index-- == 0) {
            describe(vehicle->model->solids.items[i], &solid, info);
            return true;
        }
    }
    return false;
}
