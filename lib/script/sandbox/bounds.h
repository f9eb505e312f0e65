/* Lua's functions whose time the size of their arguments does not bound, each behind a charge. */
#ifndef DG_SCRIPT_SANDBOX_BOUNDS_H
#define DG_SCRIPT_SANDBOX_BOUNDS_H

#include "script/sandbox/modules.h"

extern const dg_replacement dg_bounded_functions[];

#endif
