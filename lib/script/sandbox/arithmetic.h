/* `clamp`, and the functions of `math` that controllers call most. These take numbers straight from
 * the stack, and leave any other arguments to Lua's own. */
#ifndef DG_SCRIPT_SANDBOX_ARITHMETIC_H
#define DG_SCRIPT_SANDBOX_ARITHMETIC_H

#include "script/sandbox/modules.h"

extern const dg_replacement dg_arithmetic_functions[];

#endif
