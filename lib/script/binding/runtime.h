/* Starts a vehicle's scripts, calls them, and takes them back to before a step that fails. */
#ifndef DG_SCRIPT_BINDING_RUNTIME_H
#define DG_SCRIPT_BINDING_RUNTIME_H

#include "script/binding/period.h"

/* About how many bytes of Lua these instances will need. */
size_t dg_runtime_estimate(const dg_runtime *runtime);
/* Runs the top level of every instance. */
bool dg_runtime_open(dg_runtime *runtime, const dg_script_options *options, uint64_t seed,
                     dg_errors *errors);
void dg_runtime_close(dg_runtime *runtime);

/* Runs the top level of the instance's code, and pushes its new `self`. */
bool dg_instantiate(dg_runtime *runtime, dg_instance *instance, uint64_t seed, dg_errors *errors);
/* Lets go of the code that was loaded for that, which instances can share until then. */
void dg_forget_chunks(lua_State *lua, const dg_code *code);
/* The instance must have the callback. */
bool dg_call_back(dg_runtime *runtime, dg_instance *instance, int self, dg_callback callback,
                  dg_errors *errors);

/* Does nothing if the script lacks the callback, or is between two of its periods. */
static inline bool dg_runtime_call(dg_runtime *runtime, size_t index, dg_callback callback,
                                   dg_errors *errors)
{
    dg_instance *instance = &runtime->instances[index];
    return !instance->callbacks[callback] ||
           (instance->has_period && dg_is_holding(runtime, instance, callback)) ||
           dg_call_back(runtime, instance, dg_place_of_self(index), callback, errors);
}

/* All that the scripts hold at one moment. Lua is all in the heap, and needs only its bytes. */
typedef struct dg_script_checkpoint {
    bool is_open;
    struct dg_owned_array *arrays;
    dg_heap_copy heap;
} dg_script_checkpoint;

/* Uses `room` as far as it goes, until dg_runtime_drop_checkpoint. There is one at a time. False if
 * the system has no memory. */
bool dg_runtime_checkpoint(dg_runtime *runtime, dg_script_checkpoint *checkpoint,
                           unsigned char *room, size_t size);
void dg_runtime_roll_back(dg_runtime *runtime, const dg_script_checkpoint *checkpoint);

static inline void dg_runtime_drop_checkpoint(dg_runtime *runtime)
{
    dg_heap_drop_copy(&runtime->values->heap);
}

#endif
