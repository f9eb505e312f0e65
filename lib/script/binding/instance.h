/* One vehicle's scripts: a sandbox, with an instance in it for each script component.
 *
 * An instance's `self` holds all that it is made of, as user values:
 *
 *     self.state, its globals, each function, each callback
 *
 * The functions are those that its top level made, and its variables are their upvalues, once each.
 * Which those are never changes, so everything else is data. */
#ifndef DG_SCRIPT_BINDING_INSTANCE_H
#define DG_SCRIPT_BINDING_INSTANCE_H

#include "fields/values.h"
#include "script/binding/program.h"
#include "script/sandbox/sandbox.h"

enum {
    DG_OWN_STATE = 1,
    DG_OWN_GLOBALS,
    DG_FIRST_FUNCTION
};

typedef struct dg_variable {
    uint16_t function; /* a user value */
    uint8_t upvalue;
} dg_variable;

typedef struct dg_instance {
    dg_caller caller;
    uint64_t saved_random;            /* its generator at the latest checkpoint */
    uint16_t callbacks[DG_CALLBACKS]; /* user values; 0 for those that it lacks */
    uint16_t function_count;
    int lines[DG_CALLBACKS];
    int variable_count;
    bool has_period;
    dg_variable *variables;
    struct dg_slots *slots; /* NULL unless it runs in each step */

    const dg_program *program;
    const dg_group *group;
    dg_code reloaded; /* in the vehicle's heap; once there is any, it replaces the program's */
} dg_instance;

typedef struct dg_runtime {
    dg_sandbox sandbox;
    dg_values *values;
    dg_instance *instances; /* the owner fills them in, by dg_instance_of */
    size_t count;
    double time, dt;
    bool muted; /* its sandbox is, from the moment that it opens */
} dg_runtime;

static inline dg_instance dg_instance_of(const dg_program *program, const dg_group *group)
{
    return (dg_instance){.has_period = group->fields.count > program->fields.count,
                         .program = program,
                         .group = group};
}

static inline const dg_code *dg_code_of(const dg_instance *instance)
{
    return instance->reloaded.size ? &instance->reloaded : &instance->program->code;
}

/* Each `self` stays at the bottom of the stack. */
static inline int dg_place_of_self(size_t instance)
{
    return DG_HANDLER + 1 + (int)instance;
}

/* These two are for use inside a call. */
static inline dg_runtime *dg_runtime_of(lua_State *lua)
{
    return dg_sandbox_of(lua)->owner;
}

static inline dg_instance *dg_running_instance(lua_State *lua)
{
    DG_ASSERT(dg_sandbox_of(lua)->caller);
    return (dg_instance *)dg_sandbox_of(lua)->caller;
}

/* Pushes the function that has a variable, and returns which of its upvalues that is. */
static inline int dg_push_owner(lua_State *lua, const dg_instance *instance, int self, int variable)
{
    DG_ASSERT(variable < instance->variable_count);
    lua_getiuservalue(lua, self, instance->variables[variable].function);
    return instance->variables[variable].upvalue;
}

#define DG_VARIABLE_NAME_SIZE 160

/* Pushes that function and the variable's value. Returns its name, which for a module's is put
 * together in `text`, as "module.name". */
const char *dg_push_variable(lua_State *lua, const dg_instance *instance, int self, int variable,
                             char text[DG_VARIABLE_NAME_SIZE]);

/* Pushes each function that the globals lead to, followed by the number of each of its upvalues
 * that is a new variable. Counts both in the instance. Returns where the first is. */
int dg_push_functions(lua_State *lua, dg_instance *instance, int globals);
/* Makes `self` for the globals that its top level has left at `globals`. Fills in the instance. */
void dg_push_self(lua_State *lua, dg_instance *instance, int globals);

#endif
