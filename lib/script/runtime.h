/* One vehicle's scripts: a sandbox, with an instance in it for each script component. */
#ifndef DG_SCRIPT_RUNTIME_H
#define DG_SCRIPT_RUNTIME_H

#include "base/values.h"
#include "script/sandbox.h"

typedef struct dg_instance {
    const dg_program *program;
    const dg_group *group;
    dg_caller caller;
    int self, callbacks[DG_CALLBACKS]; /* references in the registry */
    int lines[DG_CALLBACKS];
} dg_instance;

typedef struct dg_runtime {
    dg_sandbox sandbox;
    dg_values *values;
    dg_instance *instances; /* the owner fills in each one's program and group */
    size_t count;
    double time, dt;
} dg_runtime;

/* Runs the top level of every instance. The thread must be in the C locale, as for calls. */
bool dg_runtime_open(dg_runtime *runtime, const dg_script_options *options, uint64_t seed,
                     dg_errors *errors);
void dg_runtime_close(dg_runtime *runtime);

/* Does nothing if the script lacks the callback. */
bool dg_runtime_call(dg_runtime *runtime, size_t instance, dg_callback callback, dg_errors *errors);

/* access.c */
void dg_open_access(lua_State *lua);
/* Pushes what a script sees as self.inputs, self.parameters or self.outputs. */
void dg_push_fields(lua_State *lua, const dg_group *group, dg_role role);

#endif
