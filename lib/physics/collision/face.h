/* The part of a shape's surface that looks in a direction, and where two of those meet. */
#ifndef DG_PHYSICS_COLLISION_FACE_H
#define DG_PHYSICS_COLLISION_FACE_H

#include "physics/collision/convex.h"
#include "physics/collision/spots.h"

#define DG_FACE_CORNERS 32
#define DG_RIM_CORNERS 16 /* of a cylinder's end that lies flat */

/* A convex polygon; or of a cylinder's side, a line; or of a sphere, a point. */
typedef struct dg_face {
    int count;
    unsigned id; /* below 512 */
    dg_vec normal;
    dg_vec corners[DG_FACE_CORNERS]; /* anticlockwise about that */
    dg_vec aside; /* of a line: half the width of the strip that is as good as flat */
} dg_face;

/* The one that holds the shape's extreme along a unit vector, where the shape stands. */
void dg_face_towards(const dg_convex *shape, dg_vec direction, dg_face *face);
void dg_hull_face(const dg_convex *shape, int index, dg_face *face);
/* At the `side` of its z that is 1 or -1, with its first corner towards `first` in its axes. */
void dg_cylinder_end(const dg_convex *cylinder, double side, dg_vec first, int count,
                     dg_face *face);
/* The corners of the two faces' overlap, seen along `normal`, as spots on the first. Returns how
 * many; `spots` has room for twice DG_FACE_CORNERS. */
int dg_overlap_faces(const dg_face faces[2], dg_vec normal, dg_spot *spots);

#endif
