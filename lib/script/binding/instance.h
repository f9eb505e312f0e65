/* An instance inside Lua. Its anchor is a table that holds all that it is made of:
 *
 *     self, its globals, each callback, each function, each variable
 *
 * The functions are those that its top level made, in an order that is the same on every run. The
 * variables are their upvalues, once each. Those two never change, so everything else is data. */
#ifndef DG_SCRIPT_INSTANCE_H
#define DG_SCRIPT_INSTANCE_H

#include "script/binding/runtime.h"

enum {
    DG_SELF = 1,
    DG_OWN_GLOBALS,
    DG_FIRST_CALLBACK,
    DG_FIRST_FUNCTION = DG_FIRST_CALLBACK + DG_CALLBACKS
};

/* The anchors stay at the bottom of the stack, above the sandbox's handler. */
static inline int dg_anchor_of(size_t instance)
{
    return DG_HANDLER + 1 + (int)instance;
}

/* runtime.c */

/* Runs the top level of the instance's code, and pushes a new anchor. */
bool dg_instantiate(dg_runtime *runtime, dg_instance *instance, uint64_t seed, dg_errors *errors);
/* Lets go of the code that was loaded for that, which instances can share until then. */
void dg_forget_chunk(lua_State *lua, const dg_code *code);
bool dg_call_back(dg_sandbox *sandbox, dg_instance *instance, int anchor, dg_callback callback,
                  dg_errors *errors);

/* self.c */

void dg_push_self(lua_State *lua, const dg_instance *instance);
/* Pushes the table of `inputs`, `parameters`, `outputs` and `state` that is behind `self`. */
void dg_push_members(lua_State *lua, int anchor);
/* The member for each role of field; ends in NULL. */
extern const char *const dg_member_names[];
extern const dg_role dg_member_roles[];
#define DG_FIELD_MEMBERS 3

/* access.c */

/* Pushes what a script sees as self.inputs, self.parameters or self.outputs. */
void dg_push_fields(lua_State *lua, const dg_instance *instance, dg_role role);
/* Whether the value at `index` is one of those three. */
bool dg_to_fields(lua_State *lua, int index, dg_role *role);
/* The array, list or table field that the value at `index` stands for, or NULL. */
const dg_field *dg_to_view(lua_State *lua, int index);

/* census.c */

/* Pushes an anchor for the globals at `globals`, with all but `self` filled in. */
void dg_push_anchor(lua_State *lua, dg_instance *instance, int globals);
/* Pushes the function that has a variable, and returns which of its upvalues that is. */
int dg_push_owner(lua_State *lua, const dg_instance *instance, int anchor, int variable);

/* scopes.c */

/* Where a script keeps things by name. */
enum {
    DG_IN_STATE,
    DG_IN_GLOBALS,
    DG_IN_LOCALS,
    DG_SCOPES
};

/* Pushes a table for each, of which the last is a copy. Returns where the first is. */
int dg_push_scopes(lua_State *lua, const dg_instance *instance, int anchor);
/* Writes such a copy back. */
void dg_set_locals(lua_State *lua, const dg_instance *instance, int anchor, int locals);
/* Replaces the name on top of the stack by its key in that copy: the name, a space, and how many
 * variables have had it so far, which the table at `taken` counts. */
void dg_make_local_key(lua_State *lua, int taken);
/* Pushes a table that has `true` under the key of each variable. */
void dg_push_declared(lua_State *lua, const dg_instance *instance, int anchor);

/* state.c */

/* Fills the empty `bytes` with an instance's data, marking what cannot be saved as such. */
bool dg_sketch(dg_sandbox *sandbox, dg_instance *instance, int anchor, dg_bytes *bytes,
               dg_errors *errors);

/* merge.c */

bool dg_merge(dg_sandbox *sandbox, dg_instance *heir, int anchor, const dg_legacy *legacy,
              dg_errors *errors);

/* entries.c */

typedef struct dg_entry {
    int key; /* on the stack, with its value after it */
    int rank;
    uint64_t bits; /* of a number or a boolean, or a string's length */
    const char *text;
} dg_entry;

typedef struct dg_entries {
    size_t count;
    dg_entry *items;
    dg_entry few[16];
} dg_entries;

static inline bool dg_is_within(lua_State *lua, int key, lua_Integer length)
{
    return length && lua_isinteger(lua, key) &&
           (lua_Unsigned)lua_tointeger(lua, key) - 1 < (lua_Unsigned)length;
}

/* Pushes the entries of a table, but for those from 1 to `length`, and lists them in an order that
 * is the same on every run. Keys that are objects have no such order, and come last. */
void dg_push_entries(lua_State *lua, int table, lua_Integer length, dg_entries *entries);
bool dg_has_order(const dg_entry *entry);

#endif
