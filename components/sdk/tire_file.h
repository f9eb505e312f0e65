/* From a .tir file to a fit that a vehicle can use. */
#ifndef DG_COMPONENTS_SDK_TIRE_FILE_H
#define DG_COMPONENTS_SDK_TIRE_FILE_H

#include "fields/field.h"
#include "physics/tire/fit.h"

/* In the reader's pool; or NULL and errors that name the file, the line and the cause. With no
 * list for `notes`, they go to the context's callback. */
const dg_tire_fit *dg_read_tire_file(dg_reader *reader, const dg_file *file, dg_errors *notes);
/* The same, for a field that names such a file. */
dg_load_fn dg_load_tire_file;

#endif
