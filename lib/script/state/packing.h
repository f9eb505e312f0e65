/* A script's data as bytes, and back. Equal data gives equal bytes, unless it has objects for keys.
 *
 * A value is a tag and what that calls for. Objects are numbered as they are first met, after those
 * that both sides know already. The contents of tables follow the value that led to them, in that
 * order, so that no depth of nesting takes any depth of stack. All this raises Lua's errors. */
#ifndef DG_SCRIPT_STATE_PACKING_H
#define DG_SCRIPT_STATE_PACKING_H

#include "base/bytes.h"
#include "script/binding/access.h"
#include "script/binding/entries.h"
#include "script/sandbox/vectors.h"

/* State files hold these numbers. */
typedef enum dg_tag {
    DG_TAG_NIL,
    DG_TAG_FALSE,
    DG_TAG_TRUE,
    DG_TAG_INTEGER, /* a word */
    DG_TAG_REAL,
    DG_TAG_STRING,
    DG_TAG_AGAIN, /* the number of an object */
    /* A word: its length, and in the upper half how many other entries it has. Its contents are
     * its metatable, a value for each index, and those keys and values. */
    DG_TAG_TABLE,
    DG_TAG_VECTOR,    /* three reals, and whether it is frozen */
    DG_TAG_TRANSFORM, /* seven reals */
    DG_TAG_BUILTIN,   /* a module and a name */
    DG_TAG_MODULE,    /* as a metatable: the table is a copy of that module */
    DG_TAG_SELF,
    DG_TAG_FIELDS, /* a role */
    DG_TAG_VIEW    /* a field's name */
} dg_tag;

/* The arguments of a function that dg_run_on calls. */
enum {
    DG_SELF = 1,
    DG_JOB
};

/* Leaves what the function returns. */
static inline bool dg_run_on(dg_sandbox *sandbox, dg_instance *instance, int self,
                             lua_CFunction function, void *job, const char *doing,
                             dg_errors *errors)
{
    instance->caller.line = 0;
    lua_pushcfunction(sandbox->lua, function);
    lua_pushvalue(sandbox->lua, self);
    lua_pushlightuserdata(sandbox->lua, job);
    return dg_sandbox_call(sandbox, &instance->caller, DG_JOB, LUA_MULTRET, doing, errors);
}

typedef struct dg_packer {
    lua_State *lua;
    int objects; /* a table on the stack */
    int paths;   /* of objects, if it is to say what it has refused; otherwise 0 */
    int count, finished;
    dg_bytes *bytes;
    bool refused; /* it has met what is not data, and has written it as a field with no name */
    char culprit[160];
} dg_packer;

/* Pushes what it needs. */
void dg_packer_begin(dg_packer *packer, lua_State *lua, dg_bytes *bytes, bool explains);
/* These two pop a value. */
void dg_packer_know(dg_packer *packer);
void dg_pack(dg_packer *packer, const char *name);

typedef struct dg_unpacker {
    lua_State *lua;
    int objects;
    int count, finished;
    dg_cursor cursor;
    bool lenient; /* a field that the script lacks is a null light userdata, and no error */
} dg_unpacker;

void dg_unpacker_begin(dg_unpacker *unpacker, lua_State *lua, dg_cursor cursor);
void dg_unpacker_know(dg_unpacker *unpacker);
/* Pushes a value. */
void dg_unpack(dg_unpacker *unpacker);
/* Pops a script's own table, and makes it the metatable of the table below. */
void dg_attach_metatable(lua_State *lua);
/* Raises an error unless that is so, and all reading so far has succeeded. */
void dg_unpacker_expect(const dg_unpacker *unpacker, bool fact);

#endif
