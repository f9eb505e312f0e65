#include "script/binding/instance.h"

/* Bytes of Lua, a little above what the shipped scripts take: for the state, for each instance,
 * and for each byte of code. */
#define STATE_BYTES 10000
#define INSTANCE_BYTES 1300
#define CODE_BYTES 2.35

size_t dg_runtime_estimate(const dg_runtime *runtime)
{
    size_t bytes = runtime->count ? STATE_BYTES : 0;
    for (size_t i = 0; i < runtime->count; i++) {
        const dg_program *program = runtime->instances[i].program;
        size_t first = 0;
        while (runtime->instances[first].program != program)
            first++;
        bytes +=
            INSTANCE_BYTES + (first == i ? (size_t)(CODE_BYTES * (double)program->code.size) : 0);
    }
    return bytes;
}

/* Instances that run one chunk share its functions' code. */
static void push_chunk(lua_State *lua, const dg_code *code)
{
    if (lua_rawgetp(lua, LUA_REGISTRYINDEX, code->bytes) != LUA_TNIL)
        return;
    lua_pop(lua, 1);
    dg_note_code(lua, code->size);
    if (luaL_loadbufferx(lua, code->bytes, code->size, "=script", "b") != LUA_OK)
        lua_error(lua);
    lua_pushvalue(lua, -1);
    lua_rawsetp(lua, LUA_REGISTRYINDEX, code->bytes);
}

void dg_forget_chunk(lua_State *lua, const dg_code *code)
{
    const bool known = lua_rawgetp(lua, LUA_REGISTRYINDEX, code->bytes) != LUA_TNIL;
    lua_pop(lua, 1);
    if (known) {
        lua_pushnil(lua);
        lua_rawsetp(lua, LUA_REGISTRYINDEX, code->bytes);
    }
}

static int instantiate(lua_State *lua)
{
    dg_instance *instance = lua_touserdata(lua, 1);
    push_chunk(lua, dg_code_of(instance));
    dg_run_chunk(lua);
    dg_push_anchor(lua, instance, 2);
    dg_push_self(lua, instance);
    lua_rawseti(lua, -2, DG_SELF);
    return 1;
}

/* The model knows the fields already. */
static void skip_declaration(dg_sandbox *sandbox, dg_role role)
{
    (void)sandbox, (void)role;
}

bool dg_instantiate(dg_runtime *runtime, dg_instance *instance, uint64_t seed, dg_errors *errors)
{
    dg_sandbox *sandbox = &runtime->sandbox;
    const char *path = instance->group->info.path;
    instance->caller = (dg_caller){instance->program->path, path, dg_hash(path) + seed, 1};
    if (!lua_checkstack(sandbox->lua, DG_SPARE_SLOTS))
        return DG_FAIL(errors, DG_NOWHERE, "the scripts' memory budget is too small for %s", path);
    lua_pushcfunction(sandbox->lua, instantiate);
    lua_pushlightuserdata(sandbox->lua, instance);
    sandbox->declare = skip_declaration;
    const bool made = dg_sandbox_call(sandbox, &instance->caller, 1, 1, "the top level", errors);
    sandbox->declare = NULL;
    return made;
}

/* Among the instances whose anchor is still nil; NULL if there are none. */
static const dg_code *largest_waiting(const dg_runtime *runtime)
{
    const dg_code *largest = NULL;
    for (size_t i = 0; i < runtime->count; i++) {
        const dg_code *code = dg_code_of(&runtime->instances[i]);
        if (lua_isnil(runtime->sandbox.lua, dg_anchor_of(i)) &&
            (!largest || code->size > largest->size))
            largest = code;
    }
    return largest;
}

/* A top level leaves about as much garbage as it keeps. Smaller ones can make do with that. */
static bool instantiate_all(dg_runtime *runtime, uint64_t seed, dg_errors *errors)
{
    lua_State *lua = runtime->sandbox.lua;
    lua_settop(lua, dg_anchor_of(runtime->count - 1));
    for (const dg_code *code; (code = largest_waiting(runtime));) {
        for (size_t i = 0; i < runtime->count; i++) {
            if (dg_code_of(&runtime->instances[i]) != code)
                continue;
            if (!dg_instantiate(runtime, &runtime->instances[i], seed, errors))
                return false;
            lua_replace(lua, dg_anchor_of(i));
        }
        dg_forget_chunk(lua, code);
        dg_collect(lua);
    }
    return true;
}

bool dg_runtime_open(dg_runtime *runtime, const dg_script_options *options, uint64_t seed,
                     dg_errors *errors)
{
    dg_sandbox *sandbox = &runtime->sandbox;
    if (!runtime->count)
        return true;
    if (!dg_sandbox_open(sandbox, &runtime->values->heap, options,
                         runtime->instances->program->catalogue) ||
        !lua_checkstack(sandbox->lua, (int)runtime->count + DG_SPARE_SLOTS))
        return DG_FAIL(errors, DG_NOWHERE, "the scripts' memory budget is too small to start Lua");
    sandbox->owner = runtime;
    sandbox->muted = runtime->muted;
    return instantiate_all(runtime, seed, errors);
}

void dg_runtime_close(dg_runtime *runtime)
{
    dg_sandbox_close(&runtime->sandbox);
}

bool dg_call_back(dg_sandbox *sandbox, dg_instance *instance, int anchor, dg_callback callback,
                  dg_errors *errors)
{
    instance->caller.line = instance->lines[callback];
    lua_rawgeti(sandbox->lua, anchor, DG_FIRST_CALLBACK + callback);
    lua_rawgeti(sandbox->lua, anchor, DG_SELF);
    return dg_sandbox_call(sandbox, &instance->caller, 1, 0, dg_callback_names[callback], errors);
}

bool dg_runtime_invoke(dg_runtime *runtime, size_t instance, dg_callback callback,
                       dg_errors *errors)
{
    return dg_call_back(&runtime->sandbox, &runtime->instances[instance], dg_anchor_of(instance),
                        callback, errors);
}

bool dg_runtime_checkpoint(dg_runtime *runtime, dg_script_checkpoint *checkpoint,
                           unsigned char *room, size_t size)
{
    checkpoint->is_open = runtime->sandbox.lua != NULL;
    checkpoint->arrays = runtime->values->owned;
    checkpoint->budget = runtime->sandbox.budget;
    for (size_t i = 0; i < runtime->count; i++)
        runtime->instances[i].kept_random = runtime->instances[i].caller.random;
    return !checkpoint->is_open ||
           dg_heap_save(&runtime->values->heap, &checkpoint->heap, room, size);
}

void dg_runtime_roll_back(dg_runtime *runtime, const dg_script_checkpoint *checkpoint)
{
    if (!checkpoint->is_open)
        return;
    dg_heap_roll_back(&runtime->values->heap, &checkpoint->heap);
    runtime->values->owned = checkpoint->arrays;
    runtime->sandbox.budget = checkpoint->budget;
    for (size_t i = 0; i < runtime->count; i++)
        runtime->instances[i].caller.random = runtime->instances[i].kept_random;
}
