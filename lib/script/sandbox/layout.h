/* How Lua 5.4 lays out a value, and where it keeps them. Its interface cannot hold on to a value's
 * address, and takes ten times as long over each read and write. Only this file knows the layout,
 * and dg_has_known_layout tries all of it. */
#ifndef DG_SCRIPT_SANDBOX_LAYOUT_H
#define DG_SCRIPT_SANDBOX_LAYOUT_H

#include <lua.h>
#include <stdbool.h>
#include <stdint.h>

typedef enum dg_slot_tag {
    DG_SLOT_NIL = LUA_TNIL,
    DG_SLOT_FALSE = LUA_TBOOLEAN,
    DG_SLOT_TRUE = LUA_TBOOLEAN | 1 << 4,
    DG_SLOT_POINTER = LUA_TLIGHTUSERDATA,
    DG_SLOT_INTEGER = LUA_TNUMBER,
    DG_SLOT_REAL = LUA_TNUMBER | 1 << 4,
    DG_SLOT_SHORT_STRING = LUA_TSTRING | 1 << 6
} dg_slot_tag;

/* A table uses the padding, so its slots are only ever written member by member. */
typedef struct dg_slot {
    union {
        lua_Number real;
        lua_Integer integer;
        void *pointer;
    };
    unsigned char tag;
} dg_slot;

typedef struct dg_lua_node {
    dg_slot value;
    void *key;
} dg_lua_node;

/* What lua_topointer gives for a table, what lua_upvalueid gives, and a lua_State. */
typedef struct dg_lua_table {
    void *next;
    unsigned char header[3], log2_of_nodes;
    dg_slot *sequence;
    dg_lua_node *nodes;
} dg_lua_table;

typedef struct dg_lua_upvalue {
    void *next;
    unsigned char header[2];
    dg_slot *value;
} dg_lua_upvalue;

typedef struct dg_lua_thread {
    void *next;
    unsigned char header[2];
    dg_slot *top;
    void *shared;
    dg_slot **function; /* of the running call; its arguments follow it */
} dg_lua_thread;

typedef struct dg_lua_string {
    void *next;
    unsigned char type, colour;
    void *same_hash;
    char text[];
} dg_lua_string;

/* What a prototype knows of a local, or of an upvalue. */
typedef struct dg_lua_variable {
    dg_lua_string *name;
    int place[2];
} dg_lua_variable;

typedef struct dg_lua_prototype {
    void *next;
    unsigned char header[5];
    int upvalue_count, constant_count, code_count, line_count, inner_count, local_count;
    int long_jump_count, first_line, last_line;
    dg_slot *constants;
    uint32_t *code;
    struct dg_lua_prototype **inner;
    dg_lua_variable *upvalues;
    signed char *lines;
    void *long_jumps; /* among the lines */
    dg_lua_variable *locals;
} dg_lua_prototype;

/* What lua_topointer gives for a Lua function. */
typedef struct dg_lua_closure {
    void *next;
    unsigned char header[3];
    void *next_gray;
    dg_lua_prototype *prototype;
} dg_lua_closure;

/* Those of the running C function, if it has so many; or else NULL. */
static inline dg_slot *dg_arguments(lua_State *lua, int count)
{
    const dg_lua_thread *thread = (const dg_lua_thread *)lua;
    return thread->top - count == *thread->function + 1 ? thread->top - count : NULL;
}

static inline void dg_put_slot(dg_slot *slot, double number)
{
    slot->real = number;
    slot->tag = DG_SLOT_REAL;
}

/* For a call with no arguments. */
bool dg_has_known_layout(lua_State *lua);

#endif
