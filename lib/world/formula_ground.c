/* Heights from a Lua expression. Plain arithmetic is compiled; Lua has the rest, and any place that
 * has no height. Vehicles on several threads take turns at its one state. */
#include "world/formula_ground.h"

#include <pthread.h>

#include "physics/ground/expression.h"
#include "script/sandbox/library.h"
#include "script/sandbox/sandbox.h"

/* Nothing is known about its features, so it is sampled this finely, in metres. */
#define DETAIL 0.125
/* How far aside a point such as the middle of sin(r) / r is sampled instead, in metres. */
#define ASIDE 1e-7
#define MEMORY ((size_t)1 << 20)
#define FUNCTION "dg.surface"

static const char PREAMBLE[] =
    "local abs, acos, asin, atan, ceil, cos, exp, floor, log, max, min, pi, sin, sqrt, tan = "
    "math.abs, math.acos, math.asin, math.atan, math.ceil, math.cos, math.exp, math.floor, "
    "math.log, math.max, math.min, math.pi, math.sin, math.sqrt, math.tan ";

typedef struct machine {
    pthread_mutex_t lock;
    dg_heap heap;
    dg_script_options options;
    dg_sandbox sandbox;
    const char *source;
    double x, y, z;
    double failed_x, failed_y; /* of the latest sample that was not finite */
} machine;

typedef struct formula {
    dg_expression *compiled; /* or NULL */
    dg_where where;
    machine *machine;
} formula;

static int compile(lua_State *lua)
{
    const machine *m = dg_sandbox_of(lua)->owner;
    dg_compile_chunk(lua, m->source);
    dg_run_chunk(lua);
    lua_getfield(lua, -1, "surface");
    lua_setfield(lua, LUA_REGISTRYINDEX, FUNCTION);
    return 0;
}

static int evaluate(lua_State *lua)
{
    machine *m = dg_sandbox_of(lua)->owner;
    lua_getfield(lua, LUA_REGISTRYINDEX, FUNCTION);
    lua_pushnumber(lua, m->x);
    lua_pushnumber(lua, m->y);
    lua_call(lua, 2, 1);
    if (lua_type(lua, -1) != LUA_TNUMBER)
        return luaL_error(lua, "got a %s; expected a number", luaL_typename(lua, -1));
    m->z = lua_tonumber(lua, -1);
    return 0;
}

/* Each call starts the generator anew, so that a place has one height. */
static bool call(machine *m, lua_CFunction function, double x, double y, dg_errors *errors)
{
    dg_caller caller = {0};
    m->x = x;
    m->y = y;
    m->z = NAN;
    lua_pushcfunction(m->sandbox.lua, function);
    return dg_sandbox_call(&m->sandbox, &caller, 0, 0, "", errors);
}

static bool is_height(double z)
{
    return fabs(z) <= DG_MAX_COORDINATE;
}

static void tangents(const void *user, const dg_discs *discs, bool bounded, dg_tangents *out)
{
    dg_expression_tangents(((const formula *)user)->compiled, discs, bounded, out);
}

static double height_at(void *user, double x, double y)
{
    const formula *f = user;
    const double compiled = f->compiled ? dg_expression_at(f->compiled, x, y) : NAN;
    if (is_height(compiled))
        return compiled;
    machine *m = f->machine;
    pthread_mutex_lock(&m->lock);
    if (call(m, evaluate, x, y, NULL) && isnan(m->z))
        call(m, evaluate, x + ASIDE, y + ASIDE, NULL);
    const double z = is_height(m->z) ? m->z : NAN;
    if (isnan(z)) {
        m->failed_x = x;
        m->failed_y = y;
    }
    pthread_mutex_unlock(&m->lock);
    return z;
}

/* Reports any error of Lua's at the line of the scene. */
static bool try_call(const formula *f, lua_CFunction function, double x, double y,
                     dg_errors *errors)
{
    dg_errors raised = {0};
    const bool succeeded = call(f->machine, function, x, y, &raised);
    const char *message = raised.count ? raised.items[0].message : "out of memory";
    if (!succeeded && function == compile)
        dg_report(errors, f->where, "surface: %s; expected a Lua expression in x and y", message);
    else if (!succeeded)
        dg_report(errors, f->where, "surface: at x = %g, y = %g: %s", x, y, message);
    dg_errors_clear(&raised);
    return succeeded;
}

static void explain(const void *user, dg_errors *errors)
{
    const formula *f = user;
    machine *m = f->machine;
    pthread_mutex_lock(&m->lock);
    if (try_call(f, evaluate, m->failed_x, m->failed_y, errors))
        dg_report(errors, f->where, "surface: at x = %g, y = %g it has no finite height", m->x,
                  m->y);
    pthread_mutex_unlock(&m->lock);
}

static void release(void *object)
{
    machine *m = object;
    dg_heap_destroy(&m->heap);
    pthread_mutex_destroy(&m->lock);
}

static machine *open_machine(dg_pool *pool, const dg_script_options *options)
{
    machine *m = DG_NEW(pool, machine, 1);
    void **owned = dg_pool_adopt(pool, release);
    if (pthread_mutex_init(&m->lock, NULL) != 0)
        dg_pool_exhausted(pool);
    *owned = m;
    m->options = (dg_script_options){.instructions = options->instructions, .memory = MEMORY};
    if (!dg_heap_create(&m->heap, MEMORY, MEMORY) ||
        !dg_sandbox_open(&m->sandbox, &m->heap, &m->options, dg_library_new(pool)))
        dg_pool_exhausted(pool);
    m->sandbox.owner = m;
    return m;
}

const dg_ground_shape *dg_formula_shape(dg_reader *reader, const char *expression, dg_where where,
                                        const dg_script_options *options)
{
    dg_pool *pool = reader->pool;
    formula *f = DG_NEW(pool, formula, 1);
    *f = (formula){dg_expression_parse(pool, expression), where, open_machine(pool, options)};
    const dg_heightfield field = {height_at,
                                  f,
                                  DETAIL,
                                  INFINITY,
                                  .has_cliff = dg_sample_for_cliff,
                                  .tangents = f->compiled ? tangents : NULL,
                                  .explain = explain};
    f->machine->source =
        dg_format(pool, "%sfunction surface(x, y) return (%s\n) end", PREAMBLE, expression);
    return try_call(f, compile, 0, 0, reader->errors) && try_call(f, evaluate, 0, 0, reader->errors)
               ? dg_heightfield_shape(pool, "surface", &field)
               : NULL;
}
