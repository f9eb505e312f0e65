/* Ground whose height is a Lua expression in x and y. */
#ifndef DG_WORLD_FORMULA_GROUND_H
#define DG_WORLD_FORMULA_GROUND_H

#include "formats/file/files.h"
#include "physics/ground/shape.h"
#include "script/sandbox/options.h"

/* NULL and an error if `expression` is not one. */
const dg_ground_shape *dg_formula_shape(dg_reader *reader, const char *expression, dg_where where,
                                        const dg_script_options *options);

#endif
