/* Making objects, and moving them. */
#ifndef DG_WORLD_OBJECTS_H
#define DG_WORLD_OBJECTS_H

#include "drivegraph.h"

/* Checks it, and brings its rotation to unit length. The two may be one. */
bool dg_read_motion(const dg_name *name, const dg_motion *given, dg_motion *motion,
                    dg_errors *errors);

#endif
