/* Compiles graph files into a model. */
#ifndef DG_MODEL_COMPILER_COMPILE_H
#define DG_MODEL_COMPILER_COMPILE_H

#include "model/model.h"

/* Fills a model that has its pool, sources, script options and types. `xml`, unless it is NULL,
 * stands in for what the file holds. False if there were mistakes. */
bool dg_compile(dg_model *model, const char *file, const char *xml, dg_errors *errors);

#endif
