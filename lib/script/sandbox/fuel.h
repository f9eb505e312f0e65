/* Lua's hook slows every instruction, and most callbacks are too short to need it. To know which,
 * each script is compiled with a counter, its fuel, that every call, every pass of a loop and every
 * goto takes one from. Between two of those no instruction runs twice, so the fuel bounds all that
 * runs. When it is spent, the script calls a function that sets the hook. */
#ifndef DG_SCRIPT_SANDBOX_FUEL_H
#define DG_SCRIPT_SANDBOX_FUEL_H

#include <lua.h>

#include "base/text.h"

/* The upvalues of every function of a script. */
enum {
    DG_FUEL = 1,
    DG_REFUEL, /* is given the fuel, and returns more */
    DG_FIRST_OWN_UPVALUE
};

/* Lua's instructions for taking one. */
#define DG_FUEL_INSTRUCTIONS 4

static inline bool dg_is_word_character(char c)
{
    return dg_is_letter(c) || dg_is_digit(c) || c == '_';
}

/* Pushes the source as a function of its globals, or raises its error. */
void dg_compile_with_fuel(lua_State *lua, const char *source, const char *chunk);

#endif
