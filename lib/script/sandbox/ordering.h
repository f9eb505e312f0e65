/* pairs, next and table.sort, in an order that is the same on every run. Lua's own depend on
 * addresses and on the clock. Keys go by type (numbers, strings, booleans), then by value. */
#ifndef DG_SCRIPT_SANDBOX_ORDERING_H
#define DG_SCRIPT_SANDBOX_ORDERING_H

#include "script/sandbox/modules.h"

extern const dg_replacement dg_ordered_functions[];

#endif
