#include "script/binding/runtime.h"

#include "script/binding/access.h"
#include "script/binding/slots.h"
#include "script/sandbox/prototypes.h"
#include "script/sandbox/require.h"

/* Bytes of Lua, a little above what the shipped scripts take: for the state, for each byte of code,
 * for each instance, for each byte of its modules, and for each field and each array of one that
 * runs in each step. */
#define STATE_BYTES 9500
#define CODE_BYTES 1.6
#define INSTANCE_BYTES 380
#define MODULE_BYTES 0.5
#define FIELD_BYTES 130
#define ARRAY_BYTES 500
/* Values. With less, each collection would shrink the stack, and the next call grow it again. */
#define USUAL_STACK 40

static bool runs_in_each_step(const dg_program *program)
{
    return program->has[DG_PRE_STEP] || program->has[DG_POST_STEP];
}

size_t dg_runtime_estimate(const dg_runtime *runtime)
{
    size_t bytes = runtime->count ? STATE_BYTES : 0;
    for (size_t i = 0; i < runtime->count; i++) {
        const dg_program *program = runtime->instances[i].program;
        size_t first = 0;
        while (runtime->instances[first].program != program)
            first++;
        DG_EACH_CHUNK (chunk, &program->code)
            bytes += (size_t)(((first == i ? CODE_BYTES : 0) + (chunk.index ? MODULE_BYTES : 0)) *
                              (double)chunk.bytecode.left);
        bytes += INSTANCE_BYTES;
        DG_EACH (dg_spec, field, program->fields)
            bytes += !runs_in_each_step(program) ? 0 : field->array ? ARRAY_BYTES : FIELD_BYTES;
    }
    return bytes;
}

/* Instances that run one chunk share its functions' code. */
static void push_chunk(lua_State *lua, dg_instance *instance, const dg_chunk *chunk)
{
    const dg_cursor code = chunk->bytecode;
    if (lua_rawgetp(lua, LUA_REGISTRYINDEX, code.at) != LUA_TNIL)
        return;
    lua_pop(lua, 1);
    const bool was_stable = instance->caller.is_stable;
    instance->caller.is_stable = true;
    if (luaL_loadbufferx(lua, (const char *)code.at, code.left, chunk->name, "b") != LUA_OK)
        dg_exhaust(lua, DG_PAST_MEMORY);
    if (!instance->reloaded.size)
        dg_share_prototype(lua, instance->program->prototypes.items[chunk->index]);
    lua_pushvalue(lua, -1);
    lua_rawsetp(lua, LUA_REGISTRYINDEX, code.at);
    instance->caller.is_stable = was_stable;
}

void dg_forget_chunks(lua_State *lua, const dg_code *code)
{
    DG_EACH_CHUNK (chunk, code)
        dg_unregister(lua, chunk.bytecode.at);
}

/* Code is stable, and so is the data of a script that does not run in each step. */
static int instantiate(lua_State *lua)
{
    dg_instance *instance = lua_touserdata(lua, 1);
    dg_push_handle(lua, DG_SELF_HANDLE);
    dg_set_class(lua, &dg_handle_class); /* which is then that of all light userdata */
    push_chunk(lua, instance, (dg_chunk[]){dg_first_chunk(dg_code_of(instance))});
    instance->caller.is_stable = !runs_in_each_step(instance->program);
    dg_run_chunk(lua);
    dg_push_self(lua, instance, lua_gettop(lua));
    return 1;
}

/* The model knows the fields already. */
static void skip_declaration(dg_sandbox *sandbox, dg_role role)
{
    (void)sandbox, (void)role;
}

static void push_module(dg_sandbox *sandbox, const char *from, const char *name)
{
    dg_instance *instance = dg_running_instance(sandbox->lua);
    const dg_code *code = dg_code_of(instance);
    const dg_chunk chunk =
        dg_chunk_named(code, dg_follow_link(dg_chunk_named(code, from).links, name));
    if (!chunk.name)
        luaL_error(sandbox->lua, "the module '%s' was not loaded with the model", name);
    lua_pushstring(sandbox->lua, chunk.name);
    push_chunk(sandbox->lua, instance, &chunk);
}

static const char *path_of(const dg_sandbox *sandbox, const char *chunk)
{
    return dg_chunk_named(dg_code_of(dg_running_instance(sandbox->lua)), chunk).path;
}

static const dg_binder BINDER = {skip_declaration, push_module, path_of};

/* A unit of fuel pays for one pass through one function, which is in one chunk. */
static int fuel_for(const dg_script_options *options, const dg_code *code)
{
    size_t largest = 1;
    DG_EACH_CHUNK (chunk, code)
        largest = chunk.bytecode.left > largest ? chunk.bytecode.left : largest;
    return dg_fuel_for(options, largest);
}

bool dg_instantiate(dg_runtime *runtime, dg_instance *instance, uint64_t seed, dg_errors *errors)
{
    dg_sandbox *sandbox = &runtime->sandbox;
    const char *path = instance->group->info.path;
    instance->caller = (dg_caller){instance->program->path,
                                   path,
                                   dg_hash(path) + seed,
                                   .line = 1,
                                   .full_fuel = fuel_for(sandbox->options, dg_code_of(instance)),
                                   .is_stable = true};
    if (!lua_checkstack(sandbox->lua, DG_SPARE_SLOTS))
        return DG_FAIL(errors, DG_NOWHERE, "the scripts' memory budget is too small for %s", path);
    lua_pushcfunction(sandbox->lua, instantiate);
    lua_pushlightuserdata(sandbox->lua, instance);
    sandbox->at_top_level = true;
    const bool made = dg_sandbox_call(sandbox, &instance->caller, 1, 1, "the top level", errors);
    sandbox->at_top_level = false;
    dg_forget_modules(sandbox->lua);
    return made;
}

/* It must not depend on where the files are, since it orders what the scripts print. */
static size_t size_of(const dg_code *code)
{
    size_t size = 0;
    DG_EACH_CHUNK (chunk, code)
        size += chunk.bytecode.left;
    return size;
}

/* Among the instances whose `self` is still nil; NULL if there are none. */
static const dg_code *largest_waiting(const dg_runtime *runtime)
{
    const dg_code *largest = NULL;
    for (size_t i = 0; i < runtime->count; i++) {
        const dg_code *code = dg_code_of(&runtime->instances[i]);
        if (lua_isnil(runtime->sandbox.lua, dg_place_of_self(i)) &&
            (!largest || size_of(code) > size_of(largest)))
            largest = code;
    }
    return largest;
}

/* A top level leaves about as much garbage as it keeps. Smaller ones can make do with that. */
static bool instantiate_all(dg_runtime *runtime, uint64_t seed, dg_errors *errors)
{
    lua_State *lua = runtime->sandbox.lua;
    lua_settop(lua, dg_place_of_self(runtime->count - 1));
    for (const dg_code *code; (code = largest_waiting(runtime));) {
        for (size_t i = 0; i < runtime->count; i++) {
            if (dg_code_of(&runtime->instances[i]) != code)
                continue;
            if (!dg_instantiate(runtime, &runtime->instances[i], seed, errors))
                return false;
            lua_replace(lua, dg_place_of_self(i));
        }
        dg_forget_chunks(lua, code);
        dg_collect(&runtime->sandbox);
    }
    return true;
}

bool dg_runtime_open(dg_runtime *runtime, const dg_script_options *options, uint64_t seed,
                     dg_errors *errors)
{
    dg_sandbox *sandbox = &runtime->sandbox;
    DG_ASSERT(!runtime->values->heap.deferred);
    if (!runtime->count)
        return true;
    if (!dg_sandbox_open(sandbox, &runtime->values->heap, options,
                         runtime->instances->program->library) ||
        !lua_checkstack(sandbox->lua, (int)runtime->count + USUAL_STACK))
        return DG_FAIL(errors, DG_NOWHERE, "the scripts' memory budget is too small to start Lua");
    sandbox->owner = runtime;
    sandbox->binder = &BINDER;
    sandbox->muted = runtime->muted;
    dg_collect_early(sandbox, true);
    return instantiate_all(runtime, seed, errors);
}

void dg_runtime_close(dg_runtime *runtime)
{
    dg_sandbox_close(&runtime->sandbox);
}

static inline bool call(dg_runtime *runtime, dg_instance *instance, int self, dg_callback callback,
                        dg_errors *errors)
{
    lua_getiuservalue(runtime->sandbox.lua, self, instance->callbacks[callback]);
    lua_pushvalue(runtime->sandbox.lua, self);
    return dg_sandbox_call(&runtime->sandbox, &instance->caller, 1, 0, dg_callback_names[callback],
                           errors);
}

/* A slot does not tell which line wrote it. The failure will be undone, so the callback can run
 * once more, with each write checked as it is made. */
static void report_output(dg_runtime *runtime, dg_instance *instance, int self,
                          dg_callback callback, const dg_field *output, dg_errors *errors)
{
    const bool was_muted = runtime->sandbox.muted;
    dg_errors found = {0};
    runtime->sandbox.muted = true;
    dg_clear_outputs(instance->slots, true);
    call(runtime, instance, self, callback, &found);
    runtime->sandbox.muted = was_muted;
    if (found.count && dg_starts_with(found.items->message, output->info.path))
        dg_errors_move(errors, &found, DG_NOWHERE);
    else
        dg_report(errors, (dg_where){instance->caller.file, instance->lines[callback]},
                  "%s: expected a finite value of type %s (in %s of %s)", output->info.path,
                  dg_type_names[output->info.type], dg_callback_names[callback],
                  instance->caller.path);
    dg_errors_clear(&found);
}

bool dg_call_back(dg_runtime *runtime, dg_instance *instance, int self, dg_callback callback,
                  dg_errors *errors)
{
    DG_ASSERT(instance->callbacks[callback]);
    instance->caller.line = instance->lines[callback];
    if (instance->slots)
        dg_fill_slots(instance, runtime);
    const bool returned = call(runtime, instance, self, callback, errors);
    const dg_field *refused =
        instance->slots ? dg_store_outputs(instance->slots, runtime->values) : NULL;
    if (!refused)
        return returned;
    if (errors)
        report_output(runtime, instance, self, callback, refused, errors);
    dg_clear_outputs(instance->slots, false);
    return false;
}

bool dg_runtime_checkpoint(dg_runtime *runtime, dg_script_checkpoint *checkpoint,
                           unsigned char *room, size_t size)
{
    DG_ASSERT(!runtime->sandbox.caller);
    checkpoint->is_open = runtime->sandbox.lua != NULL;
    checkpoint->arrays = runtime->values->owned;
    for (size_t i = 0; i < runtime->count; i++)
        runtime->instances[i].saved_random = runtime->instances[i].caller.random;
    return !checkpoint->is_open ||
           dg_sandbox_save(&runtime->sandbox, &checkpoint->heap, (dg_region){room, size, 0});
}

void dg_runtime_roll_back(dg_runtime *runtime, const dg_script_checkpoint *checkpoint)
{
    if (!checkpoint->is_open)
        return;
    dg_sandbox_roll_back(&runtime->sandbox, &checkpoint->heap);
    runtime->values->owned = checkpoint->arrays;
    for (dg_instance *each = runtime->instances; each < runtime->instances + runtime->count;
         each++) {
        each->caller.random = each->saved_random;
        if (each->slots) /* they are stable, so the copy may be from the middle of a callback */
            dg_clear_outputs(each->slots, false);
    }
}
