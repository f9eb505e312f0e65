/* Heights from a Lua expression. Plain arithmetic is compiled; Lua has the rest, and any place that
 * has no height. Vehicles on several threads take turns at its one state. */
#include <pthread.h>

#include "physics/ground/expression.h"
#include "scene/road_keys.h"
#include "script/sandbox/sandbox.h"
#include "vehicle/vehicle.h"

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

typedef struct formula {
    dg_expression *compiled; /* or NULL */
    dg_where where;
    pthread_mutex_t lock; /* of all below */
    dg_heap heap;
    dg_script_options options;
    dg_sandbox sandbox;
    const char *source;
    double x, y, z;
    double failed_x, failed_y; /* of the latest sample that was not finite */
} formula;

static int compile(lua_State *lua)
{
    const formula *f = dg_sandbox_of(lua)->owner;
    dg_compile_chunk(lua, f->source, DG_SCRIPT_CHUNK);
    dg_run_chunk(lua);
    lua_getfield(lua, -1, "surface");
    lua_setfield(lua, LUA_REGISTRYINDEX, FUNCTION);
    return 0;
}

static int evaluate(lua_State *lua)
{
    formula *f = dg_sandbox_of(lua)->owner;
    lua_getfield(lua, LUA_REGISTRYINDEX, FUNCTION);
    lua_pushnumber(lua, f->x);
    lua_pushnumber(lua, f->y);
    lua_call(lua, 2, 1);
    if (lua_type(lua, -1) != LUA_TNUMBER)
        return luaL_error(lua, "got a %s; expected a number", luaL_typename(lua, -1));
    f->z = lua_tonumber(lua, -1);
    return 0;
}

/* Each call starts the generator anew, so that a place has one height. */
static bool call(formula *f, lua_CFunction function, double x, double y, dg_errors *errors)
{
    dg_caller caller = {0};
    f->x = x;
    f->y = y;
    f->z = NAN;
    lua_pushcfunction(f->sandbox.lua, function);
    return dg_sandbox_call(&f->sandbox, &caller, 0, 0, "", errors);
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
    formula *f = user;
    const double compiled = f->compiled ? dg_expression_at(f->compiled, x, y) : NAN;
    if (is_height(compiled))
        return compiled;
    pthread_mutex_lock(&f->lock);
    if (call(f, evaluate, x, y, NULL) && isnan(f->z))
        call(f, evaluate, x + ASIDE, y + ASIDE, NULL);
    const double z = is_height(f->z) ? f->z : NAN;
    if (isnan(z)) {
        f->failed_x = x;
        f->failed_y = y;
    }
    pthread_mutex_unlock(&f->lock);
    return z;
}

/* Reports any error of Lua's at the line of the scene. */
static bool try_call(formula *f, lua_CFunction function, double x, double y, dg_errors *errors)
{
    dg_errors raised = {0};
    const bool succeeded = call(f, function, x, y, &raised);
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
    formula *f = (formula *)user;
    pthread_mutex_lock(&f->lock);
    if (try_call(f, evaluate, f->failed_x, f->failed_y, errors))
        dg_report(errors, f->where, "surface: at x = %g, y = %g it has no finite height", f->x,
                  f->y);
    pthread_mutex_unlock(&f->lock);
}

static void release(void *object)
{
    formula *f = object;
    dg_heap_destroy(&f->heap);
    pthread_mutex_destroy(&f->lock);
}

static formula *open_sandbox(dg_pool *pool, const dg_script_options *options)
{
    formula *f = DG_NEW(pool, formula, 1);
    void **owned = dg_pool_adopt(pool, release);
    if (pthread_mutex_init(&f->lock, NULL) != 0)
        dg_pool_exhausted(pool);
    *owned = f;
    f->options = (dg_script_options){.instructions = options->instructions, .memory = MEMORY};
    if (!dg_heap_create(&f->heap, MEMORY, MEMORY) ||
        !dg_sandbox_open(&f->sandbox, &f->heap, &f->options, dg_library_new(pool)))
        dg_pool_exhausted(pool);
    f->sandbox.owner = f;
    return f;
}

const dg_ground_shape *dg_read_surface(dg_scene_reader *r, const dg_yaml *road)
{
    const dg_yaml *node = dg_scalar_key(r, road, "surface");
    if (!node)
        return NULL;
    formula *f = open_sandbox(r->pool, dg_script_options_of(r->context));
    f->compiled = dg_expression_parse(r->pool, node->text);
    f->where = node->where;
    const dg_heightfield field = {height_at,
                                  f,
                                  DETAIL,
                                  INFINITY,
                                  .has_cliff = dg_sample_for_cliff,
                                  .tangents = f->compiled ? tangents : NULL,
                                  .explain = explain};
    f->source =
        dg_format(r->pool, "%sfunction surface(x, y) return (%s\n) end", PREAMBLE, node->text);
    return try_call(f, compile, 0, 0, r->errors) && try_call(f, evaluate, 0, 0, r->errors)
               ? dg_heightfield_shape(r->pool, "surface", &field)
               : NULL;
}
