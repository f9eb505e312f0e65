/* A Lua state starts empty. Each script has its own table of globals, and its own `math`, `string`
 * and `table`, which take each name from the library's list when it is first asked for. */
#ifndef DG_SCRIPT_SANDBOX_MODULES_H
#define DG_SCRIPT_SANDBOX_MODULES_H

#include "base/number.h"
#include "base/pool.h"
#include "script/sandbox/context.h"

/* State files hold these numbers. */
typedef enum dg_module {
    DG_GLOBALS,
    DG_MATH,
    DG_STRING_MODULE,
    DG_TABLE_MODULE,
    DG_MODULES,
    DG_STRING_OPERATORS = DG_MODULES /* the metatable of strings */
} dg_module;

/* Lua's own functions, behind those that stand in for them. */
typedef enum dg_original {
    DG_LUA_GETMETATABLE,
    DG_LUA_SETMETATABLE,
    DG_LUA_TOSTRING,
    DG_LUA_FORMAT,
    DG_LUA_REP,
    DG_LUA_FIND,
    DG_LUA_MATCH,
    DG_LUA_GMATCH,
    DG_LUA_GSUB,
    DG_LUA_CONCAT,
    DG_LUA_UNPACK,
    DG_LUA_MOVE,
    DG_LUA_INSERT,
    DG_LUA_REMOVE,
    DG_LUA_ABS,
    DG_LUA_SIN,
    DG_LUA_COS,
    DG_LUA_ATAN,
    DG_LUA_MIN,
    DG_LUA_MAX,
    DG_ORIGINALS,
    DG_NO_ORIGINAL = DG_ORIGINALS
} dg_original;

/* A function in place of Lua's, or beside them. A list of these ends in one with no name. */
typedef struct dg_replacement {
    dg_module module;
    dg_original original;
    const char *name;
    lua_CFunction function;
} dg_replacement;

extern const dg_replacement dg_arithmetic_functions[], dg_bounded_functions[],
    dg_guarded_functions[], dg_ordered_functions[];

typedef struct dg_builtin {
    dg_module module;
    char name[16];
    enum {
        DG_A_FUNCTION,
        DG_A_DECLARATION, /* a function that only a top level needs, so that no table keeps it */
        DG_A_REAL,
        DG_AN_INTEGER,
        DG_A_MODULE,
        DG_THE_VERSION
    } kind;
    lua_CFunction function; /* none has an upvalue, so this is all there is to it */
    lua_Number real;
    lua_Integer integer; /* or the module */
} dg_builtin;

typedef struct dg_library {
    dg_locale locale; /* "C": Lua formats, parses and compares by the thread's */
    bool has_known_layout;
    lua_CFunction originals[DG_ORIGINALS];
    DG_LIST_OF(dg_builtin) builtins; /* in the order of dg_compare_builtins */
} dg_library;

static inline int dg_call_original(lua_State *lua, dg_original original)
{
    return dg_sandbox_of(lua)->library->originals[original](lua);
}

const dg_library *dg_library_new(dg_pool *pool);

/* By module, then by name. */
int dg_compare_builtins(const void *first, const void *second);
/* These give NULL if there is none. */
const dg_builtin *dg_builtin_named(lua_State *lua, dg_module module, const char *name,
                                   size_t length);
const dg_builtin *dg_builtin_of(lua_State *lua, lua_CFunction function);

/* Makes the table on top of the stack a script's own copy of a module. */
void dg_set_module(lua_State *lua, dg_module module);
/* The module that the table at `index` is a copy of, or DG_MODULES. */
dg_module dg_module_of(lua_State *lua, int index);
/* If that is a library, takes in all that it still lacks. */
void dg_fill_module(lua_State *lua, int index);
/* Gives strings their methods and their arithmetic. */
void dg_open_strings(lua_State *lua);

#endif
