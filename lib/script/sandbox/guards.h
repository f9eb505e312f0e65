/* The functions that could escape a budget, reveal an address, or reach outside the sandbox. */
#ifndef DG_SCRIPT_SANDBOX_GUARDS_H
#define DG_SCRIPT_SANDBOX_GUARDS_H

#include "script/sandbox/modules.h"

extern const dg_replacement dg_guarded_functions[];

#endif
