#include "script/sandbox/trace.h"

#include <limits.h>
#include <stdlib.h>

#include "formats/file/files.h"

#define LONGEST_PATH 56 /* that is given in full */

/* NULL if the running script has no such chunk. */
static const char *path_of(const dg_sandbox *sandbox, const char *chunk)
{
    if (dg_same(chunk, DG_SCRIPT_CHUNK))
        return sandbox->caller->file;
    return sandbox->binder ? sandbox->binder->path_of(sandbox, chunk) : NULL;
}

bool dg_find_lua_frame(lua_State *lua, lua_Debug *frame)
{
    for (int level = 0; lua_getstack(lua, level, frame); level++)
        if (lua_getinfo(lua, "Sl", frame) && frame->currentline > 0)
            return true;
    return false;
}

dg_where dg_current_place(lua_State *lua)
{
    const dg_sandbox *sandbox = dg_sandbox_of(lua);
    lua_Debug frame;
    return dg_find_lua_frame(lua, &frame)
               ? (dg_where){path_of(sandbox, frame.short_src), frame.currentline}
               : (dg_where){sandbox->caller->file, 0};
}

dg_where dg_place_defined(lua_State *lua)
{
    const dg_sandbox *sandbox = dg_sandbox_of(lua);
    lua_Debug function;
    if (!lua_isfunction(lua, -1) || lua_iscfunction(lua, -1))
        return (dg_where){sandbox->caller->file, 1};
    lua_pushvalue(lua, -1);
    lua_getinfo(lua, ">S", &function);
    return (dg_where){path_of(sandbox, function.short_src), function.linedefined};
}

/* By bisection, since Lua walks to each level from the top. */
static int depth_of(lua_State *lua)
{
    lua_Debug frame;
    int present = 0, absent = 1;
    for (; lua_getstack(lua, absent, &frame); absent *= 2)
        present = absent;
    while (absent - present > 1) {
        const int middle = present + (absent - present) / 2;
        *(lua_getstack(lua, middle, &frame) ? &present : &absent) = middle;
    }
    return absent;
}

void dg_trace_calls(lua_State *lua, dg_trace *trace)
{
    const int outer = depth_of(lua) - DG_OUTER_CALLS;
    lua_Debug frame;
    trace->count = 0;
    for (int level = 0, skipped = 0;; level++) {
        if (trace->count == DG_INNER_CALLS && level < outer) {
            skipped = outer - level;
            level = outer;
        }
        if (!lua_getstack(lua, level, &frame))
            return;
        if (!lua_getinfo(lua, "Slt", &frame) || frame.currentline <= 0)
            continue;
        DG_ASSERT(trace->count < (int)DG_COUNT(trace->calls));
        const dg_where where = {path_of(dg_sandbox_of(lua), frame.short_src), frame.currentline};
        trace->calls[trace->count++] = (struct dg_traced_call){where, skipped, frame.istailcall};
        skipped = 0;
    }
}

const char *dg_take_position(const dg_sandbox *sandbox, const char *message, dg_where *where)
{
    char chunk[LUA_IDSIZE] = "", *end = NULL;
    const size_t length = strcspn(message, ":");
    if (length >= sizeof chunk || !message[length])
        return message;
    const char *path = path_of(sandbox, memcpy(chunk, message, length));
    const long line = strtol(message + length + 1, &end, 10);
    if ((!path && !dg_same(chunk, DG_SCRIPT_CHUNK)) || !dg_starts_with(end, ": ") || line < 1 ||
        line > INT_MAX)
        return message;
    *where = (dg_where){path, (int)line};
    return end + 2;
}

/* An error may blame a caller, or have been caught and raised again. */
static int first_caller(const dg_trace *trace)
{
    for (int i = 0; i < trace->count; i++)
        if (trace->calls[i].where.file == trace->where.file &&
            trace->calls[i].where.line == trace->where.line)
            return i + 1;
    return 0;
}

void dg_write_calls(const dg_trace *trace, dg_writer *writer)
{
    const int first = first_caller(trace);
    for (int i = first; i < trace->count && trace->calls[i].where.file; i++) {
        const struct dg_traced_call *call = &trace->calls[i];
        const char *path = call->where.file;
        dg_write(writer, "%s", i == first ? "; called from " : ", from ");
        if (call->skipped)
            dg_write(writer, "%d more, from ", call->skipped);
        else if (i && call[-1].is_tail)
            dg_write(writer, "a tail call, from ");
        dg_write(writer, "%.*s:%d", LONGEST_PATH,
                 strlen(path) > LONGEST_PATH ? dg_base_name(path) : path, call->where.line);
    }
}
