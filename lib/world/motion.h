/* How objects move. */
#ifndef DG_WORLD_MOTION_H
#define DG_WORLD_MOTION_H

#include "world/world.h"

static inline dg_pose dg_pose_after(const dg_motion *motion, double time)
{
    const double *q = motion->rotation;
    const dg_quat rotation = {q[0], q[1], q[2], q[3]};
    const dg_vec turn = dg_scale(dg_load(motion->spin), time);
    return (dg_pose){dg_add_scaled(dg_load(motion->position), time, dg_load(motion->velocity)),
                     dg_dot(turn, turn) > 0
                         ? dg_quat_normalized(dg_quat_times(dg_quat_from_turn(turn), rotation))
                         : rotation};
}

static inline void dg_put_pose(dg_motion *motion, dg_pose pose)
{
    const dg_quat q = pose.rotation;
    dg_store(motion->position, pose.position);
    memcpy(motion->rotation, (const double[]){q.x, q.y, q.z, q.w}, sizeof motion->rotation);
}

#endif
