/* `clamp`, and the functions of `math` that controllers call most. These take numbers straight from
 * the stack, and leave any other arguments to Lua's own. */
#include <math.h>

#include "script/sandbox/modules.h"

/* NaN unless it is a real, or an integer that a real holds exactly. */
static inline double number_in(const dg_slot *slot)
{
    if (slot->tag == DG_SLOT_REAL)
        return slot->real;
    return slot->tag == DG_SLOT_INTEGER && slot->integer == (int32_t)slot->integer
               ? (double)slot->integer
               : NAN;
}

/* A result takes the place of the last argument. */
static inline int apply(lua_State *lua, double function(double), dg_original original)
{
    dg_slot *x = dg_arguments(lua, 1);
    if (!x || x->tag != DG_SLOT_REAL)
        return dg_call_original(lua, original);
    x->real = function(x->real);
    return 1;
}

static int quick_abs(lua_State *lua)
{
    return apply(lua, fabs, DG_LUA_ABS);
}

static int quick_sin(lua_State *lua)
{
    return apply(lua, sin, DG_LUA_SIN);
}

static int quick_cos(lua_State *lua)
{
    return apply(lua, cos, DG_LUA_COS);
}

static int quick_atan(lua_State *lua)
{
    dg_slot *x = dg_arguments(lua, 2);
    if (!x || x[0].tag != DG_SLOT_REAL || x[1].tag != DG_SLOT_REAL)
        return dg_call_original(lua, DG_LUA_ATAN);
    x[1].real = atan2(x[0].real, x[1].real);
    return 1;
}

static inline int choose(lua_State *lua, dg_original original)
{
    dg_slot *x = dg_arguments(lua, 2);
    const double a = x ? number_in(x) : NAN, b = x ? number_in(x + 1) : NAN;
    if (!x || isunordered(a, b))
        return dg_call_original(lua, original);
    if (!(original == DG_LUA_MIN ? b < a : a < b))
        x[1] = x[0];
    return 1;
}

static int quick_min(lua_State *lua)
{
    return choose(lua, DG_LUA_MIN);
}

static int quick_max(lua_State *lua)
{
    return choose(lua, DG_LUA_MAX);
}

static inline double check_number(lua_State *lua, const dg_slot *arguments, int index)
{
    const double number = arguments ? number_in(&arguments[index - 1]) : NAN;
    return isnan(number) ? luaL_checknumber(lua, index) : number;
}

static int clamp(lua_State *lua)
{
    const dg_slot *x = dg_arguments(lua, 3);
    const double value = check_number(lua, x, 1);
    const double low = check_number(lua, x, 2), high = check_number(lua, x, 3);
    lua_pushvalue(lua, value < low ? 2 : value > high ? 3 : 1);
    return 1;
}

const dg_replacement dg_arithmetic_functions[] = {
    {DG_MATH, DG_LUA_ABS, "abs", quick_abs},      {DG_MATH, DG_LUA_SIN, "sin", quick_sin},
    {DG_MATH, DG_LUA_COS, "cos", quick_cos},      {DG_MATH, DG_LUA_ATAN, "atan", quick_atan},
    {DG_MATH, DG_LUA_MIN, "min", quick_min},      {DG_MATH, DG_LUA_MAX, "max", quick_max},
    {DG_GLOBALS, DG_NO_ORIGINAL, "clamp", clamp}, {0}};
