/* The values of fields in a file. Those that are read are checked like any that a host writes. */
#include "snapshot/snapshot.h"

/* Where a value is, and what it has to suit. */
typedef struct slot {
    dg_archive *archive;
    dg_vehicle *vehicle;
    const dg_field *field;
    const char *name;
    size_t offset;
} slot;

static void check(const slot *s, dg_value value)
{
    const dg_field_info *info = &s->field->info;
    if (info->role == DG_OUTPUT)
        dg_value_check_form(s->field, value, DG_NOWHERE, s->archive->errors);
    else
        dg_value_check(s->field, value, DG_NOWHERE, s->archive->errors);
}

/* A value that nothing has written yet need not be a valid one. */
static void archive_numbers(const slot *s)
{
    double *numbers = dg_numbers_at(s->vehicle->state, s->offset);
    const size_t count = dg_field_width(s->field);
    if (dg_archive_reals(s->archive, s->name, numbers, count) && dg_is_reading(s->archive) &&
        memcmp(numbers, s->vehicle->model->values + s->offset, count * sizeof(double)) != 0)
        check(s, (dg_value){numbers, count});
}

static const dg_array **array_in(const dg_vehicle *vehicle, const slot *s)
{
    return dg_array_at(vehicle->state, s->offset);
}

static dg_array *replace_array(const slot *s, size_t count)
{
    dg_array *array = dg_values_add_array(&s->vehicle->values, count);
    if (array)
        *array_in(s->vehicle, s) = array;
    else
        dg_report(s->archive->errors, DG_NOWHERE, "%s: there is no room for it",
                  s->field->info.path);
    return array;
}

static void archive_list(const slot *s)
{
    const dg_array *initial = *array_in(s->vehicle, s);
    dg_cursor block;
    if (!dg_is_reading(s->archive)) {
        dg_archive_reals(s->archive, s->name, (double *)initial->numbers, initial->count);
        return;
    }
    if (!dg_archive_block(s->archive, s->name, DG_REALS_RECORD, &block) ||
        dg_cursor_equals(block, initial->numbers, initial->count * sizeof(double)))
        return;
    dg_array *array = replace_array(s, block.left / sizeof(double));
    for (size_t i = 0; array && i < array->count; i++)
        array->numbers[i] = dg_take_real(&block);
    if (array)
        check(s, (dg_value){array->numbers, array->count});
}

static const char *text_of(const dg_array *string)
{
    return string->count ? (const char *)string->numbers : "";
}

/* A snapshot holds the name of a file, and not what the file holds. */
static void archive_string(const slot *s, const dg_vehicle *target)
{
    const char *initial = text_of(*array_in(s->vehicle, s));
    dg_cursor text = {(const unsigned char *)initial, strlen(initial), false};
    dg_archive_block(s->archive, s->name, DG_TEXT_RECORD, &text);
    if (dg_cursor_spells(text, initial))
        return;
    const dg_array *loaded = target ? *array_in(target, s) : NULL;
    const bool is_loaded = loaded && dg_cursor_spells(text, text_of(loaded));
    dg_array *array = replace_array(s, is_loaded ? loaded->count : text.left / sizeof(double) + 1);
    if (!array)
        return;
    memcpy(array->numbers, is_loaded ? (const void *)loaded->numbers : text.at,
           is_loaded ? loaded->count * sizeof(double) : strnlen((const char *)text.at, text.left));
    if (!is_loaded && s->field->load && s->offset == s->field->offset)
        dg_set_text(s->vehicle, s->field, text_of(array), s->archive->errors);
}

static void archive_value(const slot *s, const dg_vehicle *target)
{
    if (s->field->info.type == DG_STRING)
        archive_string(s, target);
    else if (dg_is_indirect(s->field->info.type))
        archive_list(s);
    else
        archive_numbers(s);
}

void dg_archive_fields(dg_archive *archive, dg_vehicle *vehicle, const dg_part *part,
                       const dg_vehicle *target)
{
    dg_archive group = dg_enter_group(archive, "fields");
    DG_EACH (dg_field *, field, part->group.fields)
        if ((*field)->info.role != DG_PORT)
            archive_value(&(slot){&group, vehicle, *field, (*field)->info.name, (*field)->offset},
                          target);
    dg_leave_group(&group);
}

/* What delayed wires keep goes under the path of their source. */
void dg_archive_latches(dg_archive *archive, dg_vehicle *vehicle)
{
    dg_archive group = dg_enter_group(archive, "delayed");
    DG_EACH (dg_latch, latch, vehicle->model->latches)
        DG_EACH (dg_field *, field, vehicle->model->fields)
            if ((*field)->offset == latch->from && (*field)->info.length &&
                dg_field_width(*field) * sizeof(double) == latch->size)
                archive_value(&(slot){&group, vehicle, *field, (*field)->info.path, latch->to},
                              NULL);
    dg_leave_group(&group);
}
