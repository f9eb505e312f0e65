#include "script/binding/slots.h"

#include "script/binding/convert.h"
#include "script/binding/period.h"

static __attribute__((noinline)) void fill_whole_numbers(const dg_binding *b, const double *numbers)
{
    const bool is_bool = b->field->info.type == DG_BOOL;
    for (size_t i = 0; i < b->field->info.length; i++) {
        b->slot[i].integer = dg_whole_number(numbers[i]);
        b->slot[i].tag = !is_bool ? DG_SLOT_INTEGER : numbers[i] ? DG_SLOT_TRUE : DG_SLOT_FALSE;
    }
}

void dg_fill_slots(const dg_instance *instance, const dg_runtime *runtime)
{
    const dg_slots *slots = instance->slots;
    unsigned char *const block = runtime->values->block;
    if (slots->time) {
        dg_put_slot(slots->time, runtime->time);
        dg_put_slot(slots->dt, dg_dt_of(runtime, instance));
    }
    for (const dg_binding *b = slots->bindings, *const end = slots->outputs; b < end; b++) {
        const double *number = dg_numbers_at(block, b->field->offset);
        dg_slot *slot = b->slot;
        if (b->field->info.type != DG_REAL)
            fill_whole_numbers(b, number);
        else
            for (size_t left = b->field->info.length; dg_put_slot(slot++, *number++), --left;)
                continue;
    }
}

/* No script can make a null pointer. Lua takes nil for no entry, and turns to __newindex. */
static inline void clear(dg_slot *slot, bool bypassed)
{
    slot->pointer = NULL;
    slot->tag = bypassed ? DG_SLOT_NIL : DG_SLOT_POINTER;
}

void dg_clear_outputs(const dg_slots *slots, bool bypassed)
{
    for (const dg_binding *b = slots->outputs; b < slots->end; b++)
        for (size_t i = 0; i < b->field->info.length; i++)
            clear(&b->slot[i], bypassed);
}

/* Anything but a real within its range. False if the field cannot hold it. */
static __attribute__((noinline)) bool store_other(const dg_binding *b, dg_slot *slot,
                                                  dg_values *values)
{
    const dg_field_info *info = &b->field->info;
    const bool is_bool = slot->tag == DG_SLOT_TRUE || slot->tag == DG_SLOT_FALSE;
    const double number = is_bool                        ? slot->tag == DG_SLOT_TRUE
                          : slot->tag == DG_SLOT_REAL    ? slot->real
                          : slot->tag == DG_SLOT_INTEGER ? (double)slot->integer
                                                         : NAN;
    if (is_bool != (info->type == DG_BOOL) || !isfinite(number) ||
        (info->type == DG_INTEGER && number != floor(number)))
        return slot->tag == DG_SLOT_POINTER && !slot->pointer;
    const size_t element = (size_t)(slot - b->slot);
    if (number >= info->min && number <= info->max)
        dg_numbers_at(values->block, b->field->offset)[element] = number;
    else
        dg_values_write_numbers(values, b->field, b->field, element, (dg_value){&number, 1});
    return true;
}

const dg_field *dg_store_outputs(const dg_slots *slots, dg_values *values)
{
    const dg_field *refused = NULL;
    for (const dg_binding *b = slots->outputs; b < slots->end; b++) {
        const dg_field_info *info = &b->field->info;
        double *number = dg_numbers_at(values->block, b->field->offset);
        DG_ASSERT(info->role == DG_OUTPUT);
        for (dg_slot *slot = b->slot, *const end = slot + info->length; slot < end;
             slot++, number++) {
            if (slot->tag == DG_SLOT_REAL && info->type == DG_REAL && slot->real > info->min &&
                slot->real < info->max) {
                *number = slot->real;
            } else if (!store_other(b, slot, values)) {
                refused = refused ? refused : b->field;
                continue;
            }
            clear(slot, false);
        }
    }
    return refused;
}
