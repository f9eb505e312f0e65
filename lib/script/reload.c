/* Replaces running scripts by new versions. Each is tried out for a step on a copy, and nothing is
 * replaced until all have been built. */
#include <stdlib.h>

#include "script/instance.h"

typedef struct reloading {
    dg_runtime *runtime;
    const dg_reload *reload;
    dg_errors *errors;
    dg_instance *successors;
    dg_carry carry;
} reloading;

/* Until it calls `undo`, what this does to the fields stays. */
static bool call(reloading *r, dg_instance *instance, dg_callback callback)
{
    dg_sandbox *sandbox = &r->runtime->sandbox;
    return !instance->has[callback] ||
           dg_call_back(sandbox, instance, lua_gettop(sandbox->lua), callback, r->errors);
}

static void undo(const reloading *r)
{
    r->reload->undo(r->reload->context);
}

/* The old code may be unable to start from the present inputs, which is no fault of the new. */
static bool push_fresh_old(reloading *r, dg_instance *fresh)
{
    dg_errors *const errors = r->errors;
    if (!dg_instantiate(r->runtime, fresh, r->reload->seed, errors))
        return false;
    r->errors = NULL;
    call(r, fresh, DG_ON_START);
    r->errors = errors;
    undo(r);
    return true;
}

/* Pushes the anchor of a successor that has taken over the data. */
static bool push_successor(reloading *r, size_t index, bool muted)
{
    dg_sandbox *sandbox = &r->runtime->sandbox;
    lua_State *lua = sandbox->lua;
    const dg_instance *running = &r->runtime->instances[index];
    dg_instance fresh = *running, *successor = &r->successors[index];
    sandbox->muted = true;
    if (!push_fresh_old(r, &fresh))
        return false;
    sandbox->muted = muted;
    const bool started = dg_instantiate(r->runtime, successor, r->reload->seed, r->errors) &&
                         call(r, successor, DG_ON_START);
    undo(r);
    if (!started)
        return false;

    r->carry.instances[DG_RUNNING_ONE] = running;
    r->carry.instances[DG_FRESH_OLD] = &fresh;
    r->carry.instances[DG_FRESH_NEW] = successor;
    successor->caller.random = running->caller.random;
    lua_pushcfunction(lua, dg_carry_data);
    lua_pushvalue(lua, dg_anchor_of(index));
    lua_pushvalue(lua, -4);
    lua_pushvalue(lua, -4);
    lua_pushlightuserdata(lua, &r->carry);
    const bool carried =
        dg_sandbox_call(sandbox, &successor->caller, DG_VERSIONS + 1, 0, "reloading", r->errors);
    lua_replace(lua, -2);
    return carried && !r->carry.out_of_memory;
}

static bool build(reloading *r, size_t index)
{
    dg_instance *successor = &r->successors[index];
    const bool works = push_successor(r, index, true) && call(r, successor, DG_PAUSED_UPDATE) &&
                       call(r, successor, DG_PRE_STEP) && call(r, successor, DG_POST_STEP);
    undo(r);
    if (!works)
        return false;
    lua_pop(r->runtime->sandbox.lua, 1);
    return push_successor(r, index, false);
}

static bool is_replaced(const reloading *r, size_t index)
{
    return r->reload->programs[index] != NULL;
}

static bool replace_running(reloading *r)
{
    dg_runtime *runtime = r->runtime;
    lua_State *lua = runtime->sandbox.lua;
    const int top = lua_gettop(lua);
    bool built = true;
    for (size_t i = 0; built && i < runtime->count; i++)
        built = !is_replaced(r, i) || build(r, i);
    runtime->sandbox.muted = false;
    for (size_t i = runtime->count; built && i-- > 0;)
        if (is_replaced(r, i))
            lua_replace(lua, dg_anchor_of(i));
    lua_settop(lua, top);
    for (size_t i = 0; i < runtime->count; i++) {
        dg_forget_chunk(lua, dg_code_of(&runtime->instances[i]));
        dg_forget_chunk(lua, dg_code_of(&r->successors[i]));
    }
    return built;
}

static bool copy_code(reloading *r, size_t index)
{
    const dg_program *program = r->reload->programs[index];
    char *bytes = dg_heap_resize(&r->runtime->values->heap, NULL, 0, program->code.size);
    if (!bytes)
        return DG_FAIL(r->errors, ((dg_where){program->path, 0}),
                       "there is no room for it in the scripts' memory");
    r->successors[index].reloaded = program->code;
    r->successors[index].reloaded.bytes = memcpy(bytes, program->code.bytes, program->code.size);
    return true;
}

dg_status dg_runtime_reload(dg_runtime *runtime, const dg_reload *reload, dg_errors *errors)
{
    reloading r = {.runtime = runtime,
                   .reload = reload,
                   .errors = errors,
                   .successors = malloc(runtime->count * sizeof(dg_instance))};
    if (!r.successors)
        return DG_OUT_OF_MEMORY(errors);
    memcpy(r.successors, runtime->instances, runtime->count * sizeof(dg_instance));
    bool replaced = true;
    for (size_t i = 0; replaced && i < runtime->count; i++)
        replaced = !is_replaced(&r, i) || copy_code(&r, i);
    replaced = replaced && (!runtime->sandbox.lua || replace_running(&r));

    for (size_t i = 0; i < runtime->count; i++) {
        const dg_code old = runtime->instances[i].reloaded, new = r.successors[i].reloaded;
        const dg_code unused = replaced ? old : new;
        if (old.bytes != new.bytes)
            dg_heap_resize(&runtime->values->heap, unused.bytes, unused.size, 0);
        if (replaced)
            runtime->instances[i] = r.successors[i];
    }
    free(r.successors);
    for (size_t i = 0; i < DG_COUNT(r.carry.bytes); i++)
        dg_bytes_free(&r.carry.bytes[i]);
    return r.carry.out_of_memory ? DG_OUT_OF_MEMORY(errors) : replaced ? DG_OK : DG_BAD_INPUT;
}
