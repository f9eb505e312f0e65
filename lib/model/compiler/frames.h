/* A wheel's transform is measured in its assembly, on its body. Those of wheels that differ in
 * either cannot be compared, so a script that is wired from such wheels gets them all in the frame
 * of one body: the first that carries any of them, with every joint at zero. */
#ifndef DG_MODEL_FRAMES_H
#define DG_MODEL_FRAMES_H

#include "model/model.h"

typedef struct dg_reframing {
    dg_pose placement;           /* of the wheel's assembly, on its body */
    const dg_part *body, *frame; /* that body, and the one that the script sees from */
} dg_reframing;

/* `block` is a vehicle's values, which say where its bodies are. */
dg_pose dg_reframe(const dg_reframing *reframing, const unsigned char *block, dg_pose transform);

#endif
