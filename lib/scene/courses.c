#include "scene/courses.h"

#include "base/geometry.h"

static dg_vec vector_at(const dg_points *points, double time)
{
    if (!points->count)
        return DG_ZERO;
    const dg_point *before = points->items, *last = before + points->count - 1;
    for (size_t span = points->count; span > 1; span -= span / 2)
        before += before[span / 2].time <= time + DG_SAME_TIME ? span / 2 : 0;
    const dg_vec from = dg_load(before->value.numbers);
    if (before == last || time <= before->time)
        return from;
    return dg_add_scaled(from, (time - before->time) / (before[1].time - before->time),
                         dg_sub(dg_load(before[1].value.numbers), from));
}

void dg_steer_object(dg_world *world, const dg_course *course, double time)
{
    dg_motion motion = course->object->motion;
    dg_store(motion.velocity, vector_at(&course->velocity, time));
    dg_store(motion.spin, vector_at(&course->spin, time));
    dg_world_move_object(world, course->object, &motion, NULL);
}
