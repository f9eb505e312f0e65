#include "script/sandbox/sandbox.h"

#include "script/sandbox/fuel.h"
#include "script/sandbox/trace.h"

/* Compiling cannot be interrupted, and its time can grow as the square of the size. */
#define LONGEST_SOURCE ((size_t)256 << 10)
/* After a collection, Lua starts no other until it has allocated as much as it holds, which is
 * more than this many bytes. */
#define BYTES_BEFORE_COLLECTING 4096
/* How many checkpoints must pass with no allocation before a collection is likely to pay. */
#define IDLE_CHECKPOINTS 32
/* Of an error's message, what leaves room for the calls. */
#define MESSAGE_BEFORE_CALLS 400

/* ---- Calls ---- */

/* The message handler. As an error unwinds, Lua unlinks spare call frames before it frees them. */
static int note_calls(lua_State *lua)
{
    dg_sandbox *sandbox = dg_sandbox_of(lua);
    dg_heap_touch(sandbox->heap);
    dg_trace_calls(lua, sandbox->trace);
    if (sandbox->trace->count && !sandbox->budget.overrun)
        sandbox->trace->where = sandbox->trace->calls->where;
    return 1;
}

static __attribute__((noinline)) void report(dg_sandbox *sandbox, int status, const char *doing,
                                             dg_errors *errors)
{
    dg_trace *trace = sandbox->trace;
    char text[160] = "", calls[640] = "";
    const char *message = text;
    dg_overrun overrun = sandbox->budget.overrun;
    if (!overrun && (status == LUA_ERRMEM || sandbox->budget.starved))
        overrun = DG_PAST_MEMORY;
    if (overrun)
        dg_describe_overrun(sandbox, overrun, &(dg_writer){text, sizeof text, 0});
    else if (lua_type(sandbox->lua, -1) == LUA_TSTRING)
        message = dg_take_position(sandbox, lua_tostring(sandbox->lua, -1), &trace->where);
    else
        message = "raised an error that is not a string";
    if (overrun != DG_PAST_MEMORY)
        dg_write_calls(trace, &(dg_writer){calls, sizeof calls, 0});
    const int length = *calls ? MESSAGE_BEFORE_CALLS : -1;
    if (sandbox->caller->path)
        dg_report(errors, trace->where, "%.*s (in %s of %s)%s", length, message, doing,
                  sandbox->caller->path, calls);
    else
        dg_report(errors, trace->where, "%.*s%s", length, message, calls);
}

bool dg_sandbox_call(dg_sandbox *sandbox, dg_caller *caller, int arguments, int results,
                     const char *doing, dg_errors *errors)
{
    lua_State *lua = sandbox->lua;
    DG_ASSERT(!sandbox->caller && lua_isfunction(lua, -1 - arguments));
    if (caller->is_stable)
        dg_heap_touch(sandbox->heap);
    sandbox->caller = caller;
    dg_budget_renew(sandbox);
    dg_trace trace;
    trace.where = (dg_where){caller->file, caller->line};
    trace.count = 0;
    sandbox->trace = &trace;
    const dg_locale outer = uselocale(sandbox->library->locale);
    const int status = lua_pcall(lua, arguments, results, DG_HANDLER);
    uselocale(outer);
    if (status != LUA_OK) {
        report(sandbox, status, doing, errors);
        lua_pop(lua, 1);
    }
    sandbox->caller = NULL;
    sandbox->trace = NULL;
    return status == LUA_OK;
}

/* ---- Checkpoints ---- */

void dg_collect(dg_sandbox *sandbox)
{
    dg_heap_touch(sandbox->heap);
    lua_gc(sandbox->lua, LUA_GCCOLLECT);
    sandbox->credit = sandbox->collects_early ? 0 : BYTES_BEFORE_COLLECTING;
}

void dg_end_starting(dg_sandbox *sandbox)
{
    if (!sandbox->collects_early)
        return;
    dg_collect_early(sandbox, false);
    dg_collect(sandbox);
}

/* Lua changes its strings and its code only to collect garbage. So they are stable for as long as
 * its collector is sure to rest until the next allocation. */
bool dg_sandbox_save(dg_sandbox *sandbox, dg_heap_copy *copy, dg_region room)
{
    dg_end_starting(sandbox);
    if (!sandbox->credit && !sandbox->heap->annex && sandbox->heap->idle_saves > IDLE_CHECKPOINTS)
        dg_collect(sandbox);
    return dg_heap_save(sandbox->heap, copy, room, sandbox->credit > 0);
}

/* The hook and the collector may go back to any state. */
void dg_sandbox_roll_back(dg_sandbox *sandbox, const dg_heap_copy *copy)
{
    dg_heap_roll_back(sandbox->heap, copy);
    sandbox->budget = (dg_budget){.watched = true};
    sandbox->credit = 0;
}

/* ---- Chunks ---- */

void dg_compile_chunk(lua_State *lua, const char *source, const char *name)
{
    if (!dg_sandbox_of(lua)->library->has_known_layout)
        luaL_error(lua, "the system's Lua does not lay out its values as Lua 5.4 does");
    if (strlen(source) > LONGEST_SOURCE)
        luaL_error(lua, "%s has %I bytes; a script may have at most %I KiB",
                   dg_same(name, DG_SCRIPT_CHUNK) ? "it" : name, (lua_Integer)strlen(source),
                   (lua_Integer)LONGEST_SOURCE / 1024);
    dg_compile_with_fuel(lua, source, name);
}

void dg_run_chunk(lua_State *lua)
{
    DG_ASSERT(dg_sandbox_of(lua)->budget.counted);
    lua_pushinteger(lua, 0);
    lua_setupvalue(lua, -2, DG_FUEL);
    lua_pushcfunction(lua, dg_refuel);
    lua_setupvalue(lua, -2, DG_REFUEL);
    lua_newtable(lua);
    dg_set_module(lua, DG_GLOBALS);
    lua_pushvalue(lua, -1);
    lua_rawseti(lua, LUA_REGISTRYINDEX, LUA_RIDX_GLOBALS); /* for its modules */
    lua_insert(lua, -2);
    lua_pushvalue(lua, -2);
    lua_call(lua, 1, 0);
}

/* ---- The state ---- */

/* A weak table would show when the collector ran, and a script can add __mode to a metatable at any
 * time. But Lua knows that key by the address of a string that it made in our heap. Once that is
 * spelt otherwise, a script's "__mode" is another string. The new spelling must not lead to it
 * either, which depends on a hash, and so is tried. */
static void disable_weak_tables(lua_State *lua)
{
    char *name = (char *)lua_pushliteral(lua, "__mode");
    do {
        lua_pop(lua, 1);
        name[0]++;
    } while (lua_pushlstring(lua, name, strlen(name)) == name);
    lua_pop(lua, 1);
}

static int furnish(lua_State *lua)
{
    disable_weak_tables(lua);
    dg_open_strings(lua);
    return 0;
}

bool dg_sandbox_open(dg_sandbox *sandbox, dg_heap *heap, const dg_script_options *options,
                     const dg_library *library)
{
    *sandbox = (dg_sandbox){.heap = heap, .options = options, .library = library};
    lua_State *lua = lua_newstate(dg_allocate, sandbox);
    if (!lua)
        return false;
    *(dg_sandbox **)lua_getextraspace(lua) = sandbox;
    lua_pushcfunction(lua, note_calls);
    lua_pushcfunction(lua, furnish);
    const bool furnished = lua_pcall(lua, 0, 0, 0) == LUA_OK;
    sandbox->lua = lua;
    return furnished;
}

void dg_sandbox_close(dg_sandbox *sandbox)
{
    lua_State *lua = sandbox->lua;
    sandbox->lua = NULL;
    if (lua)
        lua_close(lua);
}
