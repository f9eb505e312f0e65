/* Places where a shape may be touched, and choosing the few of them that hold it best. */
#ifndef DG_PHYSICS_COLLISION_SPOTS_H
#define DG_PHYSICS_COLLISION_SPOTS_H

#include <stdint.h>

#include "base/geometry.h"

#define DG_MAX_SPOTS 72

typedef struct dg_spot {
    dg_vec point;  /* on the shape, from its centre */
    dg_vec normal; /* into it */
    double gap;
    uint32_t id;
} dg_spot;

/* Brings at most `most` to the front, and returns how many: the deepest, and then each time the one
 * that adds most to those before it. `size` is what a radian between two normals is worth. */
int dg_choose_spots(dg_spot *spots, int count, int most, double size);

#endif
