/* From an OBJ file to the convex hull of its vertices. */
#ifndef DG_COMPONENTS_SDK_HULL_FILE_H
#define DG_COMPONENTS_SDK_HULL_FILE_H

#include "fields/field.h"
#include "physics/collision/convex.h"

/* Its content is a dg_hull. That may have a fault, for whatever named the file to report. */
dg_load_fn dg_load_hull_file;
/* Writes what is wrong with the hull of the file `name`, if anything is. */
void dg_check_hull(const dg_hull *hull, double scale, const char *name, dg_writer *fault);

#endif
