/* Where the ends of ropes are. */
#ifndef DG_WORLD_ANCHORS_H
#define DG_WORLD_ANCHORS_H

#include "couplings/winch.h"
#include "world/motion.h"

static inline const dg_winch *dg_winch_at(const dg_world *world, const dg_anchor *anchor)
{
    return dg_self(world->vehicles.items[anchor->entity].vehicle, anchor->winch);
}

/* In the frame of what it is on. */
static inline dg_vec dg_anchor_place(const dg_world *world, const dg_anchor *anchor)
{
    return anchor->winch ? dg_winch_at(world, anchor)->fairlead : anchor->at;
}

/* In the world. An object is moved on by `elapsed`, as the vehicles in a step have been. */
static inline dg_vec dg_anchor_point(const dg_world *world, const dg_anchor *anchor, double elapsed)
{
    if (anchor->entity == DG_NO_ENTITY)
        return anchor->at;
    if (dg_is_object(anchor->entity))
        return dg_pose_apply(
            dg_pose_after(&dg_object_of(world, anchor->entity)->object.motion, elapsed),
            anchor->at);
    const dg_system *system = &world->vehicles.items[anchor->entity].vehicle->system;
    return dg_body_point(&system->bodies[anchor->body], dg_anchor_place(world, anchor));
}

#endif
