/* One vehicle's scripts: a sandbox, with an instance in it for each script component. */
#ifndef DG_SCRIPT_RUNTIME_H
#define DG_SCRIPT_RUNTIME_H

#include "base/bytes.h"
#include "fields/values.h"
#include "script/sandbox/sandbox.h"

typedef struct dg_instance {
    bool has[DG_CALLBACKS];
    dg_caller caller;
    uint64_t kept_random; /* its generator, as it was before the step */
    int lines[DG_CALLBACKS];
    int function_count, variable_count; /* in its anchor; see instance.h */

    const dg_program *program;
    const dg_group *group;
    dg_code reloaded; /* in the vehicle's heap; once there is any, it replaces the program's */
} dg_instance;

typedef struct dg_runtime {
    dg_sandbox sandbox;
    dg_values *values;
    dg_instance *instances; /* the owner fills in each one's program and group */
    size_t count;
    double time, dt;
    bool muted; /* its sandbox is, from the moment that it opens */
} dg_runtime;

static inline const dg_code *dg_code_of(const dg_instance *instance)
{
    return instance->reloaded.size ? &instance->reloaded : &instance->program->code;
}

/* About how many bytes of Lua these instances will need. */
size_t dg_runtime_estimate(const dg_runtime *runtime);
/* Runs the top level of every instance. */
bool dg_runtime_open(dg_runtime *runtime, const dg_script_options *options, uint64_t seed,
                     dg_errors *errors);
void dg_runtime_close(dg_runtime *runtime);

bool dg_runtime_invoke(dg_runtime *runtime, size_t instance, dg_callback callback,
                       dg_errors *errors);

/* Does nothing if the script lacks the callback. */
static inline bool dg_runtime_call(dg_runtime *runtime, size_t instance, dg_callback callback,
                                   dg_errors *errors)
{
    return !runtime->instances[instance].has[callback] ||
           dg_runtime_invoke(runtime, instance, callback, errors);
}

/* All that the scripts hold at one moment. Lua is all in the heap, and needs only its bytes. */
typedef struct dg_script_checkpoint {
    bool is_open;
    dg_heap_copy heap;
    struct dg_owned_array *arrays;
    dg_budget budget;
} dg_script_checkpoint;

/* Uses `room` as far as it goes. Only the latest is good. False if the system has no memory. */
bool dg_runtime_checkpoint(dg_runtime *runtime, dg_script_checkpoint *checkpoint,
                           unsigned char *room, size_t size);
void dg_runtime_roll_back(dg_runtime *runtime, const dg_script_checkpoint *checkpoint);

/* state.c: these need it open. */

/* Appends a block for each instance. */
bool dg_runtime_save(dg_runtime *runtime, dg_bytes *bytes, dg_errors *errors);
/* From what that wrote for the same code. A failure changes nothing. */
bool dg_runtime_restore(dg_runtime *runtime, dg_cursor blocks, dg_errors *errors);
/* The same, from the contents of one block. */
bool dg_runtime_restore_one(dg_runtime *runtime, size_t instance, dg_cursor data,
                            dg_errors *errors);
/* Fills the empty `bytes` with such contents, marking what cannot be saved as such. */
void dg_runtime_sketch(dg_runtime *runtime, size_t instance, dg_bytes *bytes);

/* merge.c */

typedef enum dg_fate {
    DG_STARTED_AFRESH,
    DG_KEPT_UNSURE, /* it differs from the new script's, and may be state or an edited constant */
    DG_WOULD_BE_LOST
} dg_fate;

/* What is left of an earlier version of a script. */
typedef struct dg_legacy {
    dg_cursor data;
    dg_cursor start;     /* its data at a fresh start; empty if that is not known */
    dg_cursor words;     /* of its code; likewise */
    const char *derived; /* without `start`: variables that are known not to be state, as " a b " */
    void (*tell)(void *listener, dg_fate fate, const char *variable); /* may be NULL */
    void *listener;
} dg_legacy;

/* Gives an instance that has just started what is state in that. */
bool dg_runtime_merge(dg_runtime *runtime, size_t instance, const dg_legacy *legacy,
                      dg_errors *errors);
/* Appends the names that the code mentions, as " a b ". */
void dg_put_words(dg_bytes *bytes, const dg_code *code);

/* reload.c */

typedef struct dg_reload {
    const dg_program *const *programs; /* for each instance, with the same fields; or NULL */
    uint64_t seed;
    void (*undo)(void *context); /* puts back the values of all fields, as they were at first */
    void *context;
} dg_reload;

/* Replaces all of them or none, whether it is open or not. */
dg_status dg_runtime_reload(dg_runtime *runtime, const dg_reload *reload, dg_errors *errors);

#endif
