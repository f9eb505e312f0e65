#include "script/sandbox/sandbox.h"

#include <limits.h>
#include <stdlib.h>

/* Compiling cannot be interrupted, and its time can grow as the square of the size. */
#define LONGEST_SOURCE ((size_t)256 << 10)

static void *allocate(void *heap, void *block, size_t old_size, size_t new_size)
{
    return dg_heap_resize(heap, block, block ? old_size : 0, new_size);
}

int dg_current_line(lua_State *lua)
{
    lua_Debug frame;
    for (int level = 0; lua_getstack(lua, level, &frame); level++)
        if (lua_getinfo(lua, "l", &frame) && frame.currentline > 0)
            return frame.currentline;
    return 0;
}

int dg_line_defined(lua_State *lua)
{
    lua_Debug function = {0};
    if (lua_isfunction(lua, -1)) {
        lua_pushvalue(lua, -1);
        lua_getinfo(lua, ">S", &function);
    }
    return function.linedefined > 0 ? function.linedefined : 1;
}

static int note_line(lua_State *lua)
{
    const int line = dg_current_line(lua);
    if (line && !dg_sandbox_of(lua)->budget.overrun)
        dg_sandbox_of(lua)->line = line;
    return 1;
}

/* Chunks are all named "script", so that a position can be told from the message after it. */
static const char *take_position(const char *message, int *line)
{
    static const char chunk[] = "script:";
    if (!dg_starts_with(message, chunk))
        return message;
    char *end = NULL;
    const long number = strtol(message + strlen(chunk), &end, 10);
    if (!dg_starts_with(end, ": ") || number < 1 || number > INT_MAX)
        return message;
    *line = (int)number;
    return end + 2;
}

static void report(dg_sandbox *sandbox, int status, const char *doing, dg_errors *errors)
{
    const dg_caller *caller = sandbox->caller;
    char text[160] = "";
    const char *message = text;
    dg_overrun overrun = sandbox->budget.overrun;
    if (!overrun && (status == LUA_ERRMEM || sandbox->budget.starved))
        overrun = DG_PAST_MEMORY;
    if (overrun)
        dg_describe_overrun(sandbox, overrun, &(dg_writer){text, sizeof text, 0});
    else if (lua_type(sandbox->lua, -1) == LUA_TSTRING)
        message = take_position(lua_tostring(sandbox->lua, -1), &sandbox->line);
    else
        message = "raised an error that is not a string";
    const dg_where where = {caller->file, sandbox->line};
    if (caller->path)
        dg_report(errors, where, "%s (in %s of %s)", message, doing, caller->path);
    else
        dg_report(errors, where, "%s", message);
}

bool dg_sandbox_call(dg_sandbox *sandbox, dg_caller *caller, int arguments, int results,
                     const char *doing, dg_errors *errors)
{
    lua_State *lua = sandbox->lua;
    sandbox->caller = caller;
    sandbox->line = caller->line;
    dg_budget_renew(sandbox);
    const dg_locale outer = uselocale(sandbox->catalogue->locale);
    const int status = lua_pcall(lua, arguments, results, DG_HANDLER);
    uselocale(outer);
    if (status == LUA_OK)
        return true;
    report(sandbox, status, doing, errors);
    lua_pop(lua, 1);
    return false;
}

void dg_push_metatable(lua_State *lua, const luaL_Reg *methods, int more)
{
    int count = 0;
    while (methods[count].name)
        count++;
    lua_createtable(lua, 0, count + 1 + more);
    luaL_setfuncs(lua, methods, 0);
    lua_pushboolean(lua, false);
    lua_setfield(lua, -2, "__metatable");
}

void dg_set_class(lua_State *lua, const dg_class *its_class)
{
    if (lua_rawgetp(lua, LUA_REGISTRYINDEX, its_class) == LUA_TNIL) {
        lua_pop(lua, 1);
        dg_push_metatable(lua, its_class->methods, its_class->name != NULL);
        if (its_class->name) {
            lua_pushstring(lua, its_class->name);
            lua_setfield(lua, -2, "__name");
        }
        lua_pushvalue(lua, -1);
        lua_rawsetp(lua, LUA_REGISTRYINDEX, its_class);
    }
    lua_setmetatable(lua, -2);
}

bool dg_is_metatable_of(lua_State *lua, const dg_class *its_class)
{
    lua_rawgetp(lua, LUA_REGISTRYINDEX, its_class);
    const bool same = lua_rawequal(lua, -1, -2);
    lua_pop(lua, 1);
    return same;
}

void *dg_to_class(lua_State *lua, int index, const dg_class *its_class)
{
    void *data = lua_touserdata(lua, index);
    if (!data || !lua_getmetatable(lua, index))
        return NULL;
    const bool same = dg_is_metatable_of(lua, its_class);
    lua_pop(lua, 1);
    return same ? data : NULL;
}

/* Hands Lua the texts of a list that ends in NULL. */
static const char *next_piece(lua_State *lua, void *pieces, size_t *size)
{
    (void)lua;
    const char ***next = pieces;
    *size = **next ? strlen(**next) : 0;
    return **next ? *(*next)++ : NULL;
}

/* The globals are the chunk's argument. Bytecode is passed on as it is, for Lua to refuse. */
void dg_compile_chunk(lua_State *lua, const char *source)
{
    const char *pieces[] = {"local _ENV = ...; ", source, NULL};
    const char **next = pieces + (*source == *LUA_SIGNATURE);
    if (strlen(source) > LONGEST_SOURCE)
        luaL_error(lua, "it has %I bytes; a script may have at most %I KiB",
                   (lua_Integer)strlen(source), (lua_Integer)LONGEST_SOURCE / 1024);
    dg_note_code(lua, 4 * strlen(source));
    if (lua_load(lua, next_piece, &next, "=script", "t") != LUA_OK)
        lua_error(lua);
}

void dg_run_chunk(lua_State *lua)
{
    lua_createtable(lua, 0, 4);
    dg_set_module(lua, DG_GLOBALS);
    lua_insert(lua, -2);
    lua_pushvalue(lua, -2);
    lua_call(lua, 1, 0);
}

static int declare(lua_State *lua, dg_role role)
{
    dg_sandbox *sandbox = dg_sandbox_of(lua);
    if (!sandbox->declare)
        return luaL_error(lua, "fields are declared at the top of the file, not in a callback");
    sandbox->declare(sandbox, role);
    return 0;
}

static int declare_input(lua_State *lua)
{
    return declare(lua, DG_INPUT);
}

static int declare_parameter(lua_State *lua)
{
    return declare(lua, DG_PARAMETER);
}

static int declare_output(lua_State *lua)
{
    return declare(lua, DG_OUTPUT);
}

void dg_open_declarations(lua_State *lua)
{
    static const luaL_Reg declarations[] = {{"input", declare_input},
                                            {"parameter", declare_parameter},
                                            {"output", declare_output},
                                            {NULL, NULL}};
    luaL_setfuncs(lua, declarations, 0);
}

static int furnish(lua_State *lua)
{
    dg_open_strings(lua);
    return 0;
}

lua_State *dg_new_lua(dg_heap *heap)
{
    return lua_newstate(allocate, heap);
}

bool dg_sandbox_open(dg_sandbox *sandbox, dg_heap *heap, const dg_script_options *options,
                     const dg_catalogue *catalogue)
{
    *sandbox = (dg_sandbox){.heap = heap, .options = options, .catalogue = catalogue};
    lua_State *lua = sandbox->lua = lua_newstate(dg_allocate, sandbox);
    if (!lua)
        return false;
    *(dg_sandbox **)lua_getextraspace(lua) = sandbox;
    lua_pushcfunction(lua, note_line);
    lua_pushcfunction(lua, furnish);
    return lua_pcall(lua, 0, 0, 0) == LUA_OK;
}

void dg_sandbox_close(dg_sandbox *sandbox)
{
    lua_State *lua = sandbox->lua;
    sandbox->lua = NULL;
    if (lua)
        lua_close(lua);
}
