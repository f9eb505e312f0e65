/* Where the matrix has entries, which is found when a graph is compiled. */
#ifndef DG_PHYSICS_SOLVER_PATTERN_H
#define DG_PHYSICS_SOLVER_PATTERN_H

#include "physics/solver/layout.h"

/* Once all is declared. False if the system is past the limits in layout.h. */
bool dg_layout_finish(dg_layout *layout);

#endif
