/* Lua counts instructions, but one of them can compare two megabytes or copy a long list of values.
 * So the hook looks in now and then, and prices the instructions since its last look by what the
 * running function holds. The gaps are uneven, so that no loop keeps in step with them. */
#include <time.h>

#include "script/sandbox/sandbox.h"

#define USUAL_INTERVAL 1024
/* Looks come sooner once there are long strings: at most this many of their bytes apart. */
#define BYTES_BETWEEN_LOOKS ((uint32_t)1 << 24)
/* Bytes of traffic for each instruction of the budget, or for each byte of memory if that is more.
 */
#define TRAFFIC_RATIO 64
#define SECONDS_AN_INSTRUCTION 5e-7
#define LEAST_SECONDS 5
#define UNTIMED_WORK 10000 /* so that ordinary callbacks never read the clock */
#define LARGE_BLOCK 1024
/* Lua follows __index and __newindex no further than this. */
#define LONGEST_CHAIN 2000

/* How many of each go to an instruction. */
#define COMPARED_BYTES 4096
#define ZERO_BYTES 8 /* `<` starts anew after each */
#define NUMERAL_BYTES 32
#define LINKS 8
#define VALUES 64
#define CALLS 16

static void look_in(lua_State *lua, lua_Debug *frame);

static double traffic_limit(const dg_sandbox *sandbox)
{
    return TRAFFIC_RATIO * dg_max(sandbox->options->instructions, (double)sandbox->heap->capacity);
}

static double time_limit(const dg_sandbox *sandbox)
{
    return dg_max(SECONDS_AN_INSTRUCTION * sandbox->options->instructions, LEAST_SECONDS);
}

/* Safe even in the allocator. */
static void look_next(const dg_sandbox *sandbox)
{
    if (sandbox->lua)
        lua_sethook(sandbox->lua, look_in, LUA_MASKCOUNT, 1);
}

void dg_exhaust(lua_State *lua, dg_overrun overrun)
{
    dg_sandbox *sandbox = dg_sandbox_of(lua);
    if (!sandbox->budget.overrun) {
        sandbox->budget.overrun = (uint8_t)overrun;
        sandbox->line = overrun == DG_PAST_MEMORY ? sandbox->line : dg_current_line(lua);
        sandbox->line = sandbox->line ? sandbox->line : sandbox->caller->line;
        look_next(sandbox);
    }
    lua_pushnil(lua);
    lua_error(lua);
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
                 time_limit(sandbox));
    else if (overrun == DG_LOST_ENTRIES)
        dg_write(writer, "scripts cannot use __mode");
    else if (sandbox->heap->denied)
        dg_write(writer, "the system has no more memory for the scripts");
    else
        dg_write(writer, "ran past the scripts' budget of %zu KiB of memory",
                 sandbox->options->memory / 1024);
}

void dg_charge(lua_State *lua, double instructions)
{
    dg_sandbox *sandbox = dg_sandbox_of(lua);
    dg_budget *budget = &sandbox->budget;
    budget->work += instructions > 0 ? instructions : 0;
    if (budget->overrun || budget->work > sandbox->options->instructions)
        dg_exhaust(lua, DG_PAST_WORK);
    if (budget->traffic > traffic_limit(sandbox))
        dg_exhaust(lua, DG_PAST_TRAFFIC);
}

void dg_charge_traffic(lua_State *lua, double bytes)
{
    dg_sandbox_of(lua)->budget.traffic += bytes;
    dg_charge(lua, 0);
}

/* ---- Weights ---- */

static size_t string_weight(lua_State *lua, int index)
{
    size_t length, zeros = 0;
    const char *text = lua_tolstring(lua, index, &length), *const end = text + length;
    if (length < (size_t)2 * ZERO_BYTES)
        return 0;
    for (const char *c = text; (c = memchr(c, 0, (size_t)(end - c))); c++)
        zeros++;
    const bool may_be_numeral = length >= NUMERAL_BYTES && *text <= '9';
    const size_t numeral =
        may_be_numeral ? strspn(text, " \t\n\v\f\r+-.0123456789abcdefpxABCDEFPX") : 0;
    return length / COMPARED_BYTES + zeros / ZERO_BYTES +
           (numeral == length ? numeral / NUMERAL_BYTES : 0);
}

static int chain_length(lua_State *lua, int index, const char *event)
{
    const int top = lua_gettop(lua);
    int links = 0;
    lua_pushvalue(lua, index);
    for (; links < LONGEST_CHAIN && luaL_getmetafield(lua, -1, event) == LUA_TTABLE; links++)
        lua_replace(lua, -2);
    lua_settop(lua, top);
    return links;
}

double dg_weight(lua_State *lua, int index)
{
    const int type = lua_type(lua, index);
    size_t weight = type == LUA_TSTRING ? string_weight(lua, index) : 0;
    if (type == LUA_TTABLE && dg_sandbox_of(lua)->budget.collects_at)
        weight =
            (size_t)(chain_length(lua, index, "__index") + chain_length(lua, index, "__newindex")) /
            LINKS;
    return (double)weight;
}

/* These two count in powers of two, and give 0 for a few. */
static int vararg_weight(lua_State *lua, const lua_Debug *frame)
{
    int weight = 0;
    for (int count = VALUES; lua_getlocal(lua, frame, -count); count *= 2, lua_pop(lua, 1))
        weight = count / VALUES;
    return weight;
}

/* Setting the hook walks all the calls that are under way, and so does catching an error. */
static int depth_weight(lua_State *lua)
{
    lua_Debug frame;
    int weight = 0;
    for (int depth = 4 * CALLS; lua_getstack(lua, depth, &frame); depth *= 2)
        weight = 2 * depth / CALLS;
    return weight;
}

/* In a hook, the stack is the running function's: its registers, and the values that it is passing
 * on. Weighing takes about as long as using each, so that is charged too. */
static double frame_weight(lua_State *lua, lua_Debug *frame)
{
    const int registers = lua_gettop(lua);
    const bool has_chains = dg_sandbox_of(lua)->budget.collects_at != 0;
    double heaviest = 0;
    for (int i = 1; i <= registers; i++) {
        const double weight = dg_weight(lua, i);
        heaviest = dg_max(heaviest, weight);
        if (weight > 0)
            dg_charge(lua, 2 * weight);
    }
    if (has_chains && lua_getinfo(lua, "f", frame))
        for (int i = 1; lua_getupvalue(lua, registers + 1, i); i++, lua_pop(lua, 1)) {
            const double weight = lua_istable(lua, -1) ? dg_weight(lua, -1) : 0;
            heaviest = dg_max(heaviest, weight);
            dg_charge(lua, 2 * weight);
        }
    lua_settop(lua, registers);
    const int listed = registers > UINT8_MAX ? registers / VALUES : 0;
    return heaviest + listed + vararg_weight(lua, frame);
}

void dg_charge_caught_error(lua_State *lua)
{
    dg_budget *budget = &dg_sandbox_of(lua)->budget;
    if (budget->starved)
        dg_exhaust(lua, DG_PAST_MEMORY);
    budget->traffic += budget->longest / 2.0;
    dg_charge(lua, 50 + depth_weight(lua));
}

/* ---- The hook ---- */

static int usual_interval(const dg_budget *budget)
{
    if (budget->longest <= BYTES_BETWEEN_LOOKS / USUAL_INTERVAL)
        return USUAL_INTERVAL;
    return (int)(BYTES_BETWEEN_LOOKS / budget->longest) + 2;
}

static void look_after(dg_sandbox *sandbox, int interval)
{
    const int left = sandbox->options->instructions - (int)sandbox->budget.work;
    sandbox->budget.interval = (uint16_t)(interval <= left ? interval : left + 1);
    lua_sethook(sandbox->lua, look_in, LUA_MASKCOUNT, sandbox->budget.interval);
}

static void check_time(lua_State *lua)
{
    dg_sandbox *sandbox = dg_sandbox_of(lua);
    struct timespec clock = {0};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &clock);
    const uint32_t now = (uint32_t)((uint64_t)clock.tv_sec * 1000 + clock.tv_nsec / 1000000) | 1;
    if (!sandbox->budget.began)
        sandbox->budget.began = now;
    if (now - sandbox->budget.began > 1000 * time_limit(sandbox))
        dg_exhaust(lua, DG_PAST_TIME);
}

static void look_in(lua_State *lua, lua_Debug *frame)
{
    dg_sandbox *sandbox = dg_sandbox_of(lua);
    dg_budget *budget = &sandbox->budget;
    dg_charge(lua, budget->interval);
    dg_charge(lua, budget->interval * frame_weight(lua, frame) + depth_weight(lua));
    if (budget->collects_at && !dg_tend_collector(lua))
        dg_exhaust(lua, DG_LOST_ENTRIES);
    if (budget->work > UNTIMED_WORK)
        check_time(lua);
    budget->dice = (uint16_t)(budget->dice * 25173U + 13849U);
    const int usual = usual_interval(budget);
    look_after(sandbox, usual / 2 + (usual + 1) * budget->dice / (UINT16_MAX + 1));
}

void dg_budget_renew(dg_sandbox *sandbox)
{
    dg_budget *budget = &sandbox->budget;
    budget->work = budget->traffic = 0;
    budget->dice = 0;
    budget->began = 0;
    budget->overrun = DG_WITHIN_BUDGET;
    budget->starved = false;
    const bool intact = !budget->collects_at || dg_tend_collector(sandbox->lua);
    look_after(sandbox, intact ? usual_interval(budget) : 1);
}

/* ---- Memory ---- */

void dg_note_code(lua_State *lua, size_t size)
{
    dg_budget *budget = &dg_sandbox_of(lua)->budget;
    budget->longest = size > budget->longest ? (uint32_t)size : budget->longest;
}

static void note_large_block(dg_sandbox *sandbox, bool is_string, uint32_t size)
{
    dg_budget *budget = &sandbox->budget;
    uint32_t *record = is_string ? &budget->longest : &budget->largest;
    *record = size > *record ? size : *record;
    budget->allowance -= size < budget->allowance ? size : budget->allowance;
    if (budget->interval > 2 * usual_interval(budget) ||
        (budget->collects_at && !budget->allowance) || budget->traffic > traffic_limit(sandbox))
        look_next(sandbox);
}

/* Lua now collects all its garbage, and asks once more. */
static void note_refusal(dg_sandbox *sandbox)
{
    dg_budget *budget = &sandbox->budget;
    budget->traffic += 2 * (double)sandbox->heap->top;
    budget->starved |= budget->refusals > 0;
    budget->refusals = 1;
    budget->unguarded = true;
    look_next(sandbox);
}

/* Of a new block, `old_size` is the type. */
void *dg_allocate(void *context, void *block, size_t old_size, size_t new_size)
{
    dg_sandbox *sandbox = context;
    void *moved = dg_heap_resize(sandbox->heap, block, block ? old_size : 0, new_size);
    if (moved) {
        sandbox->budget.traffic += (double)new_size;
        sandbox->budget.refusals = 0;
        if (new_size >= LARGE_BLOCK)
            note_large_block(sandbox, !block && old_size == LUA_TSTRING, (uint32_t)new_size);
    } else if (new_size) {
        note_refusal(sandbox);
    }
    return moved;
}
