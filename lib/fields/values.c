#include "fields/values.h"

#include <math.h>

#include "base/quads.h"

/* The array follows this header. */
struct dg_owned_array {
    struct dg_owned_array *next;
    size_t size;
};

static dg_array *array_of(struct dg_owned_array *owned)
{
    return (dg_array *)(void *)(owned + 1);
}

static DG_WIDE void copy_lines(unsigned char *to, const unsigned char *from, const dg_lines *lines)
{
    const uint32_t *const end = lines->items + lines->count;
#pragma GCC unroll 4
    for (const uint32_t *line = lines->items; line < end; line++) {
        const size_t first = *line, second = first + sizeof(dg_quad);
        DG_QUAD(to + first) = DG_QUAD(from + first);
        DG_QUAD(to + second) = DG_QUAD(from + second);
    }
}

void dg_values_begin_backup(dg_values *values, unsigned char *backup, const dg_lines *now,
                            const dg_lines *later)
{
    DG_ASSERT(!values->backup && (uintptr_t)backup % DG_CACHE_LINE == 0);
    copy_lines(backup, values->block, now);
    values->backup = backup;
    values->unsaved = later;
}

void dg_values_back_up(dg_values *values)
{
    if (values->unsaved)
        copy_lines(values->backup, values->block, values->unsaved);
    values->unsaved = NULL;
}

static bool is_in_use(const dg_values *values, const dg_array *array)
{
    DG_EACH (size_t, offset, *values->indirect)
        if (*dg_array_at(values->block, *offset) == array ||
            (values->backup && *dg_array_at(values->backup, *offset) == array))
            return true;
    return false;
}

/* Frees the arrays that nothing points to, except one that holds `kept`. */
static void sweep(dg_values *values, const double *kept)
{
    dg_values_back_up(values);
    for (struct dg_owned_array **link = &values->owned; *link;) {
        struct dg_owned_array *owned = *link;
        if (array_of(owned)->numbers == kept || is_in_use(values, array_of(owned))) {
            link = &owned->next;
            continue;
        }
        *link = owned->next;
        dg_heap_resize(&values->heap, owned, owned->size, 0);
    }
}

void dg_values_sweep(dg_values *values)
{
    sweep(values, NULL);
}

dg_array *dg_values_recent(const dg_values *values, size_t later)
{
    struct dg_owned_array *owned = values->owned;
    while (later--)
        owned = owned->next;
    return array_of(owned);
}

dg_array *dg_values_add_array(dg_values *values, size_t count)
{
    if (count > values->heap.capacity / sizeof(double))
        return NULL;
    const size_t size = sizeof(struct dg_owned_array) + sizeof(dg_array) + count * sizeof(double);
    struct dg_owned_array *owned = dg_heap_resize(&values->heap, NULL, 0, size);
    if (!owned)
        return NULL;
    memset(owned, 0, size);
    *owned = (struct dg_owned_array){values->owned, size};
    values->owned = owned;
    array_of(owned)->count = count;
    return array_of(owned);
}

static bool is_shared(const dg_values *values, size_t offset)
{
    const dg_array *array = *dg_array_at(values->block, offset);
    size_t holders = !dg_heap_holds(&values->heap, array);
    DG_EACH (size_t, other, *values->indirect)
        holders += (*dg_array_at(values->block, *other) == array) +
                   (values->backup && *dg_array_at(values->backup, *other) == array);
    return holders > 1;
}

bool dg_values_unshare(dg_values *values, size_t offset)
{
    dg_values_back_up(values);
    if (!is_shared(values, offset))
        return true;
    const dg_array **shared = dg_array_at(values->block, offset);
    if (dg_heap_holds(&values->heap, *shared))
        sweep(values, NULL);
    dg_array *own = dg_values_add_array(values, (*shared)->count);
    if (own)
        *shared = memcpy(own, *shared, sizeof *own + own->count * sizeof(double));
    return own != NULL;
}

static void prepare_change(dg_values *values, const dg_field *field)
{
    if (field->info.role != DG_PARAMETER && field->info.role != DG_CONSTANT)
        return;
    dg_values_back_up(values);
    values->retuned[field->group->index] = true;
}

/* The number at `index`, as it arrives in `field`. */
static double arriving(dg_values *values, const dg_field *via, const dg_field *field, size_t index,
                       double number)
{
    const double limited = dg_value_limit(via, index, number);
    if (limited != number && !isnan(number)) {
        values->saturations++;
        values->last_saturated = via;
    }
    return via == field ? limited
                        : dg_value_limit(field, index, limited * dg_value_scale(via, field, index));
}

void dg_values_write_numbers(dg_values *values, const dg_field *via, const dg_field *field,
                             size_t first, dg_value value)
{
    DG_ASSERT(!dg_is_indirect(field->info.type) && via->info.type == field->info.type);
    DG_ASSERT(first * dg_type_width(field->info.type) + value.count <= dg_field_width(field));
    double *numbers = dg_numbers_of(values->block, field->offset, field->detail) +
                      first * dg_type_width(field->info.type);
    for (size_t i = 0; i < value.count; i++) {
        const double number = arriving(values, via, field, i, value.numbers[i]);
        if (numbers[i] != number)
            prepare_change(values, field);
        numbers[i] = number;
    }
}

static bool holds_already(const dg_values *values, const dg_field *via, const dg_field *field,
                          dg_value value)
{
    const dg_value held = dg_value_of(values->block, field);
    if (field->info.type == DG_STRING)
        return dg_values_equal(held, value);
    for (size_t i = 0; i < value.count && held.count == value.count; i++)
        if (held.numbers[i] !=
            value.numbers[i] * dg_value_scale(via, field, dg_place_in(field, value, i)))
            return false;
    return held.count == value.count;
}

static void fill(dg_values *values, const dg_field *via, const dg_field *field, dg_value value,
                 dg_array *array)
{
    if (field->info.type == DG_STRING)
        memcpy(array->numbers, value.numbers, value.count * sizeof(double));
    else
        for (size_t i = 0; i < value.count; i++)
            array->numbers[i] =
                arriving(values, via, field, dg_place_in(field, value, i), value.numbers[i]);
    prepare_change(values, field);
    *dg_array_at(values->block, field->offset) = array;
}

/* Takes all the memory first, so that every target is written or none. */
static bool write_arrays(dg_values *values, const dg_field *via, dg_value value)
{
    bool unchanged = true;
    DG_EACH (dg_target, target, via->targets)
        unchanged = unchanged && holds_already(values, via, target->field, value);
    if (unchanged)
        return true;

    sweep(values, value.numbers);
    for (size_t i = 0; i < via->targets.count; i++)
        if (!dg_values_add_array(values, value.count))
            return false;
    struct dg_owned_array *fresh = values->owned;
    DG_EACH (dg_target, target, via->targets) {
        fill(values, via, target->field, value, array_of(fresh));
        fresh = fresh->next;
    }
    return true;
}

bool dg_values_write(dg_values *values, const dg_field *field, dg_value value)
{
    DG_ASSERT(field->info.role != DG_PORT && field->targets.count > 0);
    if (dg_is_indirect(field->info.type))
        return write_arrays(values, field, value);
    DG_EACH (dg_target, target, field->targets)
        if (target->field->detail && !dg_values_unshare(values, target->field->offset))
            return false;
    const size_t elements = value.count / dg_type_width(field->info.type);
    DG_EACH (dg_target, target, field->targets)
        for (size_t first = 0; elements && first < target->field->info.length; first += elements)
            dg_values_write_numbers(values, field, target->field, first, value);
    return true;
}
