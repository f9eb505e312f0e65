/* Each is tried out for a step on a copy, and nothing is replaced until all have been built. */
#include "script/state/reload.h"

#include <stdlib.h>

#include "script/binding/runtime.h"
#include "script/state/merge.h"
#include "script/state/state.h"

typedef struct reloading {
    dg_runtime *runtime;
    const dg_reload *reload;
    dg_errors *errors;
    dg_instance *successors;
    dg_bytes data, start; /* of the running script, and of a fresh one of its code */
} reloading;

/* Until it calls `undo`, what this does to the fields stays. */
static bool call(reloading *r, dg_instance *instance, dg_callback callback)
{
    return !instance->callbacks[callback] ||
           dg_call_back(r->runtime, instance, lua_gettop(r->runtime->sandbox.lua), callback,
                        r->errors);
}

static void undo(const reloading *r)
{
    r->reload->undo(r->reload->context);
}

static bool is_out_of_memory(const reloading *r)
{
    return r->data.failed || r->start.failed;
}

/* The old code may be unable to start from the present inputs, which is no fault of the new. */
static bool dump_old(reloading *r, size_t index)
{
    dg_sandbox *sandbox = &r->runtime->sandbox;
    dg_errors *const errors = r->errors;
    dg_instance running = r->runtime->instances[index], fresh = running;
    sandbox->muted = true;
    if (!dg_instantiate(r->runtime, &fresh, r->reload->seed, errors))
        return false;
    r->errors = NULL;
    call(r, &fresh, DG_ON_START);
    r->errors = errors;
    undo(r);
    r->data.size = r->start.size = 0;
    const bool dumped =
        dg_dump_data(sandbox, &fresh, lua_gettop(sandbox->lua), &r->start, errors) &&
        dg_dump_data(sandbox, &running, dg_place_of_self(index), &r->data, errors);
    lua_pop(sandbox->lua, 1);
    return dumped && !is_out_of_memory(r);
}

/* Pushes the `self` of a successor that has taken over the data. */
static bool push_successor(reloading *r, size_t index, bool muted)
{
    dg_sandbox *sandbox = &r->runtime->sandbox;
    dg_instance *successor = &r->successors[index];
    sandbox->muted = muted;
    const bool started = dg_instantiate(r->runtime, successor, r->reload->seed, r->errors) &&
                         call(r, successor, DG_ON_START);
    undo(r);
    /* With no words to go by, whatever has a name is taken over. */
    const dg_old_script old = {.data = dg_cursor_over(&r->data),
                               .start = dg_cursor_over(&r->start),
                               .words = {(const unsigned char *)" ", 1, false}};
    return started && dg_merge(sandbox, successor, lua_gettop(sandbox->lua), &old, r->errors);
}

static bool build(reloading *r, size_t index)
{
    dg_instance *successor = &r->successors[index];
    const bool works = dump_old(r, index) && push_successor(r, index, true) &&
                       call(r, successor, DG_PAUSED_UPDATE) && call(r, successor, DG_PRE_STEP) &&
                       call(r, successor, DG_POST_STEP);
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
            lua_replace(lua, dg_place_of_self(i));
    lua_settop(lua, top);
    for (size_t i = 0; i < runtime->count; i++) {
        dg_forget_chunks(lua, dg_code_of(&runtime->instances[i]));
        dg_forget_chunks(lua, dg_code_of(&r->successors[i]));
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
    const bool out_of_memory = is_out_of_memory(&r);
    dg_bytes_free(&r.data);
    dg_bytes_free(&r.start);
    return out_of_memory ? DG_OUT_OF_MEMORY(errors) : replaced ? DG_OK : DG_BAD_INPUT;
}
