/* How a scene moves an object. */
#ifndef DG_SCENE_COURSES_H
#define DG_SCENE_COURSES_H

#include "scene/timeline.h"

/* Timelines of vectors, which are linear between their points. Either may be empty. */
typedef struct dg_course {
    const dg_object *object;
    dg_points velocity, spin;
} dg_course;

/* For the step that starts at `time`. */
void dg_steer_object(dg_world *world, const dg_course *course, double time);

#endif
