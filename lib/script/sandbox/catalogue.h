/* What scripts get of Lua's library, listed once when a model loads. A vehicle's Lua state starts
 * empty, and takes each name from the list when a script first asks for it. */
#ifndef DG_SCRIPT_CATALOGUE_H
#define DG_SCRIPT_CATALOGUE_H

#include <lua.h>

#include "base/number.h"
#include "base/pool.h"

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
    DG_SETMETATABLE,
    DG_TOSTRING,
    DG_FORMAT,
    DG_TONUMBER,
    DG_GREATEST,
    DG_LEAST,
    DG_REP,
    DG_BYTE,
    DG_CHAR,
    DG_PACK,
    DG_PACKSIZE,
    DG_UNPACK_STRING,
    DG_CONCAT,
    DG_UNPACK,
    DG_MOVE,
    DG_INSERT,
    DG_REMOVE,
    DG_ORIGINALS
} dg_original;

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
    lua_CFunction function;
    lua_Number real;
    lua_Integer integer; /* or the module */
} dg_builtin;

typedef struct dg_catalogue {
    dg_locale locale; /* "C": Lua formats, parses and compares by the thread's */
    lua_CFunction originals[DG_ORIGINALS];
    DG_LIST_OF(dg_builtin) builtins; /* by module, then by name */
} dg_catalogue;

const dg_catalogue *dg_catalogue_new(dg_pool *pool);

/* These give NULL if there is none. */
const dg_builtin *dg_builtin_named(const dg_catalogue *catalogue, dg_module module,
                                   const char *name, size_t length);
const dg_builtin *dg_builtin_of(const dg_catalogue *catalogue, lua_CFunction function);

/* Makes the table on top of the stack a script's own copy of a module, filled as it is used. */
void dg_set_module(lua_State *lua, dg_module module);
/* The module that has the metatable on top of the stack, or DG_MODULES. */
dg_module dg_module_with(lua_State *lua);
/* If the table at `index` is a library, takes in all that it still lacks. */
void dg_fill_module(lua_State *lua, int index);
void dg_open_strings(lua_State *lua);

/* These add to the table of globals on top of the stack, which is then listed. */
void dg_open_library(lua_State *lua, dg_catalogue *catalogue);
void dg_open_charges(lua_State *lua, dg_catalogue *catalogue);
void dg_open_ordering(lua_State *lua);
void dg_open_geometry(lua_State *lua);
void dg_open_declarations(lua_State *lua);
/* These two change the module on top of the stack. */
void dg_open_patterns(lua_State *lua);
void dg_wrap(lua_State *lua, const char *name, lua_CFunction wrapper, lua_CFunction *original);

#endif
