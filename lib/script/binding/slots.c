/* Lua's interface has no way to keep the address of a table's value, and going through it costs ten
 * times as much. So this file, and no other, knows how Lua 5.4 lays out a value and a table. It
 * checks that as it finds each slot. */
#include "script/binding/slots.h"

#include "script/binding/convert.h"

struct dg_slot {
    union {
        lua_Number real;
        lua_Integer integer;
        void *pointer;
    };
    unsigned char tag;
};

/* A key shares the padding of its value, so a slot is only ever written member by member. */
typedef struct node {
    dg_slot value;
    void *key;
} node;

typedef struct table {
    void *next;
    unsigned char type, marks, flags, log2_of_nodes;
    unsigned length;
    dg_slot *sequence;
    node *nodes;
} table;

/* An output's slot holds a null pointer until it is written. */
enum tag {
    TAG_NIL = LUA_TNIL,
    TAG_FALSE = LUA_TBOOLEAN,
    TAG_TRUE = LUA_TBOOLEAN | 1 << 4,
    TAG_POINTER = LUA_TLIGHTUSERDATA,
    TAG_INTEGER = LUA_TNUMBER,
    TAG_REAL = LUA_TNUMBER | 1 << 4
};

static void expect_layout(lua_State *lua, bool fact)
{
    if (!fact)
        luaL_error(lua, "the system's Lua does not lay out tables as Lua 5.4 does");
}

dg_slot *dg_sequence_slots(lua_State *lua)
{
    const table *t = lua_topointer(lua, -1);
    lua_pushnumber(lua, DG_PI);
    lua_rawseti(lua, -2, 1);
    expect_layout(lua, dg_heap_holds(dg_sandbox_of(lua)->heap, t->sequence) &&
                           t->sequence->tag == TAG_REAL && t->sequence->real == DG_PI);
    return t->sequence;
}

void dg_find_slots(lua_State *lua, dg_slots *slots, size_t field_count)
{
    const table *t = lua_topointer(lua, -1);
    const size_t size = sizeof *slots + field_count * sizeof(dg_slot *);
    expect_layout(lua, dg_heap_holds(dg_sandbox_of(lua)->heap, t->nodes));
    for (node *n = t->nodes; n < t->nodes + ((size_t)1 << t->log2_of_nodes); n++)
        if (n->value.tag == TAG_POINTER && (uintptr_t)n->value.pointer - (uintptr_t)slots < size)
            *(dg_slot **)n->value.pointer = &n->value;
}

static inline void put_real(dg_slot *slot, double number)
{
    slot->real = number;
    slot->tag = TAG_REAL;
}

static inline void put_unwritten(dg_slot *slot)
{
    slot->pointer = NULL;
    slot->tag = TAG_POINTER;
}

static inline bool is_written(const dg_slot *slot)
{
    return slot->tag != TAG_POINTER || slot->pointer;
}

static inline void fill(dg_slot *slot, const dg_field_info *info, const double *number)
{
    const dg_slot *const end = slot + info->length;
    if (info->role == DG_OUTPUT) {
        do
            put_unwritten(slot);
        while (++slot < end);
    } else if (info->type == DG_REAL) {
        do
            put_real(slot, *number++);
        while (++slot < end);
    } else {
        for (; slot < end; slot++, number++) {
            slot->integer = dg_whole_number(*number);
            slot->tag = info->type == DG_INTEGER ? TAG_INTEGER : *number ? TAG_TRUE : TAG_FALSE;
        }
    }
}

void dg_fill_slots(const dg_runtime *runtime, const dg_instance *instance)
{
    unsigned char *const block = runtime->values->block;
    dg_slot *const *slot = instance->slots->fields;
    dg_field *const *field = instance->group->fields.items;
    put_real(instance->slots->time, runtime->time);
    put_real(instance->slots->dt, runtime->dt);
    for (size_t left = instance->group->fields.count; left; left--, field++, slot++)
        if (*slot)
            fill(*slot, &(*field)->info, dg_numbers_at(block, (*field)->offset));
}

/* Lua takes an entry that is nil to be absent, and turns to __newindex. */
void dg_bypass_slots(const dg_instance *instance)
{
    for (size_t i = 0; i < instance->group->fields.count; i++) {
        const dg_field_info *info = &instance->group->fields.items[i]->info;
        dg_slot *slot = instance->slots->fields[i];
        for (size_t k = 0; slot && info->role == DG_OUTPUT && k < info->length; k++)
            slot[k].tag = TAG_NIL;
    }
}

/* All that is not a real well within its range. False if the field cannot hold it. */
static __attribute__((noinline)) bool store_other(dg_values *values, const dg_field *field,
                                                  size_t element, const dg_slot *slot)
{
    const bool is_bool = slot->tag == TAG_TRUE || slot->tag == TAG_FALSE;
    const double number = is_bool                    ? slot->tag == TAG_TRUE
                          : slot->tag == TAG_REAL    ? slot->real
                          : slot->tag == TAG_INTEGER ? (double)slot->integer
                                                     : NAN;
    const dg_field_info *info = &field->info;
    if (is_bool != (info->type == DG_BOOL) || !isfinite(number) ||
        (info->type == DG_INTEGER && number != floor(number)))
        return false;
    if (number >= info->min && number <= info->max)
        dg_numbers_at(values->block, field->offset)[element] = number;
    else
        dg_values_write_numbers(values, field, field, element, (dg_value){&number, 1});
    return true;
}

const dg_field *dg_store_outputs(dg_values *values, const dg_instance *instance)
{
    const dg_field *refused = NULL;
    dg_slot *const *first = instance->slots->fields;
    dg_field *const *field = instance->group->fields.items;
    for (size_t left = instance->group->fields.count; left; left--, field++, first++) {
        const dg_field_info *info = &(*field)->info;
        if (info->role != DG_OUTPUT || !*first)
            continue;
        double *numbers = dg_numbers_at(values->block, (*field)->offset);
        for (size_t i = 0; i < info->length; i++) {
            dg_slot *slot = *first + i;
            if (slot->tag == TAG_REAL && info->type == DG_REAL && slot->real > info->min &&
                slot->real < info->max) {
                numbers[i] = slot->real;
            } else if (is_written(slot) && !store_other(values, *field, i, slot)) {
                refused = refused ? refused : *field;
                continue;
            }
            put_unwritten(slot);
        }
    }
    return refused;
}
