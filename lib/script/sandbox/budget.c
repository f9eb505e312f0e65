#include "script/sandbox/budget.h"

#include <time.h>

#include "base/geometry.h"
#include "script/sandbox/fuel.h"
#include "script/sandbox/trace.h"

/* What a call may have without the hook. At worst that takes about as long as the limit on time. */
#define UNWATCHED_INSTRUCTIONS 100000
#define UNWATCHED_WORK 10000
#define UNWATCHED_TRAFFIC 65536
#define UNWATCHED_MEMORY ((size_t)128 << 10)
#define UNWATCHED_STRING 2048

/* Instructions between two calls of the hook. */
#define INTERVAL 256
#define INTERVAL_WITH_LONG_STRINGS 8
#define LONG_STRING ((size_t)64 << 10)
#define ENDLESS_FUEL ((lua_Integer)1 << 40)

#define TRAFFIC_RATIO 64 /* bytes for each instruction of the budget, or each byte of memory */
#define SECONDS_AN_INSTRUCTION 5e-7
#define LEAST_SECONDS 5
#define SECONDS_BETWEEN_READINGS 0.01 /* of the thread's clock, which takes a system call */
#define MANY_ARGUMENTS 32
/* Lua's first block begins with the running thread. What follows changes only as it allocates. */
#define THREAD_BYTES 256

static double traffic_limit(const dg_sandbox *sandbox)
{
    return TRAFFIC_RATIO * dg_max(sandbox->options->instructions, (double)sandbox->heap->capacity);
}

static double time_limit(const dg_script_options *options)
{
    return options->seconds > 0
               ? options->seconds
               : dg_max(SECONDS_AN_INSTRUCTION * options->instructions, LEAST_SECONDS);
}

static bool is_large(const dg_sandbox *sandbox)
{
    return sandbox->longest_string > UNWATCHED_STRING || sandbox->heap->top > UNWATCHED_MEMORY;
}

/* A collection starts when memory has grown to this many percent. */
void dg_collect_early(dg_sandbox *sandbox, bool early)
{
    sandbox->collects_early = early;
    lua_gc(sandbox->lua, LUA_GCINC, early ? 102 : 200, 0, 0);
}

/* ---- The hook ---- */

/* The instructions since the last time, without those that took fuel. */
static double count_instructions(lua_State *lua, lua_Debug *frame, dg_budget *budget)
{
    lua_getinfo(lua, "f", frame);
    lua_getupvalue(lua, -1, DG_FUEL);
    const double run = lua_gethookcount(lua), fuel = lua_tonumber(lua, -1);
    const double taken = dg_max(budget->fuel - fuel, 0);
    budget->fuel = fuel;
    return dg_max(run - DG_FUEL_INSTRUCTIONS * taken, run / 8);
}

/* A library function may read each of its arguments, and all of them may be one long string. */
static double weigh_arguments(lua_State *lua, lua_Debug *frame)
{
    const int count = lua_gettop(lua);
    if (count <= MANY_ARGUMENTS || !lua_getinfo(lua, "f", frame) || !lua_iscfunction(lua, -1))
        return 0;
    double bytes = 0;
    for (int i = 1; i <= count; i++)
        bytes += lua_type(lua, i) == LUA_TSTRING ? (double)lua_rawlen(lua, i) : 1;
    return bytes / 64;
}

/* It runs at each call too, since library functions can call each other with no instruction. */
static void hook(lua_State *lua, lua_Debug *frame)
{
    dg_sandbox *sandbox = dg_sandbox_of(lua);
    if (sandbox->collects_early && is_large(sandbox))
        dg_collect_early(sandbox, false);
    if (frame->event != LUA_HOOKCOUNT)
        dg_count_work(lua, weigh_arguments(lua, frame));
    else
        dg_count_work(
            lua, sandbox->budget.counted ? count_instructions(lua, frame, &sandbox->budget) : 0);
}

/* Safe even in the allocator. */
static void set_hook(dg_sandbox *sandbox)
{
    const int interval =
        sandbox->longest_string > LONG_STRING ? INTERVAL_WITH_LONG_STRINGS : INTERVAL;
    sandbox->budget.watched = true;
    lua_sethook(sandbox->lua, hook, LUA_MASKCOUNT | LUA_MASKCALL,
                sandbox->budget.overrun ? 1 : interval);
}

void dg_watch(dg_sandbox *sandbox)
{
    if (!sandbox->budget.watched && sandbox->lua)
        set_hook(sandbox);
}

int dg_refuel(lua_State *lua)
{
    dg_sandbox *sandbox = dg_sandbox_of(lua);
    const lua_Integer fuel = sandbox->budget.counted ? lua_tointeger(lua, 1) : 0;
    if (!sandbox->budget.counted)
        set_hook(sandbox);
    sandbox->budget.counted = true;
    lua_pushinteger(lua, fuel > 0 ? fuel - 1 : ENDLESS_FUEL);
    return 1;
}

/* An instruction takes five bytes: four, and one for its line. */
int dg_fuel_for(const dg_script_options *options, size_t code_size)
{
    return (int)(dg_min(options->instructions, UNWATCHED_INSTRUCTIONS) * 5 / (double)code_size);
}

void dg_budget_renew(dg_sandbox *sandbox)
{
    dg_slot *const fuel = sandbox->caller->fuel;
    const bool was_watched = sandbox->budget.watched;
    sandbox->budget = (dg_budget){.counted = !fuel};
    DG_ASSERT(!fuel || fuel->tag == DG_SLOT_INTEGER);
    if (fuel)
        fuel->integer = sandbox->caller->full_fuel;
    if (!fuel || is_large(sandbox))
        set_hook(sandbox);
    else if (was_watched)
        lua_sethook(sandbox->lua, NULL, 0, 0);
}

/* ---- Spending ---- */

void dg_exhaust(lua_State *lua, dg_overrun overrun)
{
    dg_sandbox *sandbox = dg_sandbox_of(lua);
    if (!sandbox->budget.overrun) {
        const dg_where where = dg_current_place(lua);
        if (where.line && overrun != DG_PAST_MEMORY)
            sandbox->trace->where = where;
        sandbox->budget.overrun = overrun;
        set_hook(sandbox);
    }
    lua_pushnil(lua);
    lua_error(lua);
}

static double read_clock(clockid_t clock)
{
    struct timespec now = {0};
    clock_gettime(clock, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

static bool is_time_up(dg_sandbox *sandbox)
{
    dg_budget *budget = &sandbox->budget;
    const double now = read_clock(CLOCK_MONOTONIC), due = budget->next_reading;
    if (now < due)
        return false;
    budget->next_reading = now + SECONDS_BETWEEN_READINGS;
    const double used = due > 0 ? read_clock(CLOCK_THREAD_CPUTIME_ID) : 0;
    budget->began = budget->began > 0 ? budget->began : used;
    return used - budget->began > time_limit(sandbox->options);
}

void dg_count_work(lua_State *lua, double instructions)
{
    dg_sandbox *sandbox = dg_sandbox_of(lua);
    dg_budget *budget = &sandbox->budget;
    budget->work += instructions > 0 ? instructions : 0;
    if (budget->overrun || budget->work > sandbox->options->instructions)
        dg_exhaust(lua, DG_PAST_WORK);
    if (budget->traffic > traffic_limit(sandbox))
        dg_exhaust(lua, DG_PAST_TRAFFIC);
    if (budget->work > UNWATCHED_WORK)
        dg_watch(sandbox);
    if (budget->watched && is_time_up(sandbox))
        dg_exhaust(lua, DG_PAST_TIME);
}

void dg_count_traffic(lua_State *lua, double bytes)
{
    dg_budget *budget = &dg_sandbox_of(lua)->budget;
    budget->traffic += bytes;
    if (budget->traffic > UNWATCHED_TRAFFIC)
        dg_count_work(lua, 0);
}

/* Of a new block, `old_size` is the type. After a refusal Lua collects, and asks once more. */
void *dg_allocate(void *context, void *block, size_t old_size, size_t new_size)
{
    dg_sandbox *sandbox = context;
    dg_budget *budget = &sandbox->budget;
    if (!new_size && !dg_heap_holds(sandbox->heap, block))
        return NULL; /* nothing, or part of a prototype that is the model's */
    unsigned char *moved = dg_heap_resize(sandbox->heap, block, block ? old_size : 0, new_size);
    if (!new_size)
        return NULL;
    const size_t type = block ? LUA_TNIL : old_size;
    const bool is_string = type == LUA_TSTRING;
    const size_t changing = type == LUA_TTHREAD ? THREAD_BYTES : 0;
    if (moved &&
        (is_string || type == LUA_TFUNCTION || !sandbox->caller || sandbox->caller->is_stable))
        dg_heap_make_stable(sandbox->heap, moved + changing, new_size - changing);
    sandbox->credit -= new_size < sandbox->credit ? new_size : sandbox->credit;
    budget->traffic += moved ? (double)new_size : 2 * (double)sandbox->heap->top;
    budget->starved |= !moved && budget->refused;
    budget->refused = !moved;
    const bool is_longest = is_string && new_size > sandbox->longest_string;
    sandbox->longest_string = is_longest ? new_size : sandbox->longest_string;
    if (is_longest && new_size > LONG_STRING)
        set_hook(sandbox);
    if (budget->traffic > UNWATCHED_TRAFFIC || is_large(sandbox))
        dg_watch(sandbox);
    return moved;
}

void dg_describe_overrun(const dg_sandbox *sandbox, dg_overrun overrun, dg_writer *writer)
{
    if (overrun == DG_PAST_WORK)
        dg_write(writer, "ran past its budget of %d instructions; is there an endless loop?",
                 sandbox->options->instructions);
    else if (overrun == DG_PAST_TRAFFIC)
        dg_write(writer,
                 "ran past its budget of %.0f MB of memory traffic; does a loop build long "
                 "strings, or is the scripts' memory nearly full?",
                 traffic_limit(sandbox) / 1e6);
    else if (overrun == DG_PAST_TIME)
        dg_write(writer, "ran past its limit of %g s of processor time; is there an endless loop?",
                 time_limit(sandbox->options));
    else if (sandbox->heap->denied)
        dg_write(writer, "the system has no more memory for the scripts");
    else
        dg_write(writer, "ran past the scripts' budget of %zu KiB of memory",
                 sandbox->options->memory / 1024);
}
