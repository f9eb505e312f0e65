/* The values of one vehicle's fields: a block of bytes, and the arrays that it points to. */
#ifndef DG_FIELDS_VALUES_H
#define DG_FIELDS_VALUES_H

#include "base/heap.h"
#include "base/prefetch.h"
#include "fields/value.h"

typedef DG_LIST_OF(size_t) dg_offsets;

/* A block is backed up in whole cache lines, each of which is named by its offset. */
typedef DG_LIST_OF(uint32_t) dg_lines;

typedef struct dg_values {
    unsigned char *block;
    unsigned char *backup;        /* laid out like the block; NULL outside a transaction */
    const dg_lines *unsaved;      /* the lines that it does not have yet, or NULL */
    const dg_offsets *indirect;   /* where a block points to arrays */
    struct dg_owned_array *owned; /* those that are not the model's */
    dg_heap heap;
    bool *retuned; /* for each component: a parameter has taken a new value */
    uint64_t saturations;
    const dg_field *last_saturated;
} dg_values;

static inline double *dg_numbers_at(unsigned char *block, size_t offset)
{
    DG_ASSERT(offset % sizeof(double) == 0);
    return (double *)(void *)(block + offset);
}

static inline const dg_array **dg_array_at(unsigned char *block, size_t offset)
{
    return (const dg_array **)(void *)(block + offset);
}

/* Those at `offset`, or for a detail those in the array that it points to. */
static inline double *dg_numbers_of(unsigned char *block, size_t offset, size_t detail)
{
    return detail ? dg_numbers_at((unsigned char *)*dg_array_at(block, offset), detail)
                  : dg_numbers_at(block, offset);
}

/* The value of a component's field, valid until it is written. */
static inline dg_value dg_value_of(unsigned char *block, const dg_field *field)
{
    DG_ASSERT(field->info.role != DG_PORT);
    if (!dg_is_indirect(field->info.type))
        return (dg_value){dg_numbers_of(block, field->offset, field->detail),
                          dg_field_width(field)};
    const dg_array *array = *dg_array_at(block, field->offset);
    return (dg_value){array->numbers, array->count};
}

void dg_values_begin_backup(dg_values *values, unsigned char *backup, const dg_lines *now,
                            const dg_lines *later);
/* Backs up the lines that were left for later. Call it before changing anything in them. */
void dg_values_back_up(dg_values *values);

/* Writes a value that has passed dg_value_check_form to the component fields behind `field`,
 * limited to its range and converted to their units. One element given to an array fills it.
 * False, with nothing written, if the heap has no room. */
bool dg_values_write(dg_values *values, const dg_field *field, dg_value value);

/* Writes the elements from `first` on of a component's field that is not indirect, from numbers in
 * the unit and within the range of `via`. A detail must have been unshared. */
void dg_values_write_numbers(dg_values *values, const dg_field *via, const dg_field *field,
                             size_t first, dg_value value);

/* Gives the pointer at `offset` an array that nothing else has, with the same numbers, so that its
 * details can be written. False if the heap has no room. */
bool dg_values_unshare(dg_values *values, size_t offset);

/* For those who fill a block themselves. A new array is zeroed, or NULL if there is no room. It
 * lasts until a sweep or a write finds that nothing points to it. */
dg_array *dg_values_add_array(dg_values *values, size_t count);
/* The one after which `later` more were added. */
dg_array *dg_values_recent(const dg_values *values, size_t later);
void dg_values_sweep(dg_values *values);

#endif
