/* Lists all that scripts get, once for each script of a model. */
#ifndef DG_SCRIPT_SANDBOX_LIBRARY_H
#define DG_SCRIPT_SANDBOX_LIBRARY_H

#include "script/sandbox/modules.h"

const dg_library *dg_library_new(dg_pool *pool);

#endif
