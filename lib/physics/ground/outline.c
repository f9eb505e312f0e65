/* What a host needs in order to draw a built-in ground. */
#include "physics/ground/ground.h"
#include "physics/ground/mesh.h"

bool dg_ground_get_area(const dg_ground *ground, size_t index, dg_ground_area *area)
{
    if (!ground || !ground->shape || index > ground->patches.count || !area ||
        area->size < offsetof(dg_ground_area, soil) + sizeof area->soil)
        return false;
    const dg_patch all = {{-INFINITY, INFINITY}, {-INFINITY, INFINITY}, ground->material};
    const dg_patch *patch = index ? &ground->patches.items[index - 1] : &all;
    memcpy(area->x, patch->x, sizeof area->x);
    memcpy(area->y, patch->y, sizeof area->y);
    area->friction = patch->material.friction;
    area->soil = patch->material.soil;
    return true;
}

bool dg_ground_get_triangle(const dg_ground *ground, size_t index, double corners[3][3])
{
    if (!ground || !ground->shape || ground->shape->wheel != dg_mesh_meet_wheel || !corners)
        return false;
    const dg_triangles *triangles = &dg_tree_of(ground->shape)->triangles;
    for (int k = 0; k < 3 && index < triangles->count; k++)
        dg_store(corners[k], triangles->vertices[triangles->corners[index][k]]);
    return index < triangles->count;
}
