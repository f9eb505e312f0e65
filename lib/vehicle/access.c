#include "vehicle/access.h"

#include "model/layer.h"
#include "model/seal.h"

static bool is_usable(const dg_vehicle *vehicle, const dg_field *field)
{
    return vehicle && field && field->group->model == vehicle->model && field->info.role != DG_PORT;
}

/* An alias has the unit of its first target, so there is nothing to convert. */
static dg_value value_of(const dg_vehicle *vehicle, const dg_field *field)
{
    return dg_read_value(vehicle, field->targets.items[0].field);
}

dg_status dg_get_numbers(const dg_vehicle *vehicle, const dg_field *field, double *numbers,
                         size_t capacity, size_t *count)
{
    if (!is_usable(vehicle, field) || field->info.type == DG_STRING || (capacity && !numbers))
        return DG_MISUSE;
    const dg_value value = value_of(vehicle, field);
    for (size_t i = 0; i < value.count && i < capacity; i++)
        numbers[i] = value.numbers[i];
    if (count)
        *count = value.count;
    return DG_OK;
}

dg_status dg_get(const dg_vehicle *vehicle, const dg_field *field, double *value)
{
    if (!is_usable(vehicle, field) || !dg_is_scalar(field->info.type) || field->info.array ||
        !value)
        return DG_MISUSE;
    *value = dg_read_number(vehicle, field);
    return DG_OK;
}

dg_status dg_get_text(const dg_vehicle *vehicle, const dg_field *field, char *text, size_t capacity,
                      size_t *length)
{
    if (!is_usable(vehicle, field) || (capacity && !text))
        return DG_MISUSE;
    dg_writer writer = {text, capacity, 0};
    dg_value_write(&writer, field, value_of(vehicle, field));
    if (length)
        *length = writer.length;
    return DG_OK;
}

bool dg_may_write(const dg_vehicle *vehicle, const dg_field *field, dg_where where,
                  dg_errors *errors)
{
    if (!dg_check_writable(field, where, errors))
        return false;
    if (field->info.wired)
        return DG_FAIL(errors, where, "%s is written by a wire, so it cannot be given a value",
                       field->info.path);
    return field->info.role != DG_CONSTANT || vehicle->phase == DG_UNSTARTED ||
           DG_FAIL(errors, where, "%s is a constant, and the vehicle has started",
                   field->info.path);
}

dg_status dg_check_handle(const dg_vehicle *vehicle, const dg_field *field, dg_errors *errors)
{
    if (!vehicle || !field || field->group->model != vehicle->model)
        return DG_REFUSE(errors, DG_MISUSE, "expected a vehicle, and a field of its model");
    return dg_check_open_to_hosts(field, errors) && dg_may_write(vehicle, field, DG_NOWHERE, errors)
               ? DG_OK
               : DG_MISUSE;
}

dg_status dg_write_value(dg_vehicle *vehicle, const dg_field *field, dg_value value,
                         dg_errors *errors)
{
    /* Derived outputs are those of the last step, and so of the parameters that it had. */
    DG_EACH (dg_target, target, field->targets)
        if (target->field->info.role == DG_PARAMETER)
            dg_derive(vehicle, vehicle->model->parts.items[target->field->group->index]);
    if (!dg_values_write(&vehicle->values, field, value))
        return DG_REFUSE(errors, DG_NO_MEMORY,
                         "%s: there is no room for it in the vehicle's memory", field->info.path);
    return DG_OK;
}

dg_status dg_set_numbers(dg_vehicle *vehicle, const dg_field *field, const double *numbers,
                         size_t count, dg_errors *errors)
{
    const dg_status status = dg_check_handle(vehicle, field, errors);
    if (status != DG_OK)
        return status;
    const dg_field_info *info = &field->info;
    if (info->type == DG_STRING || (count && !numbers) ||
        (!dg_is_indirect(info->type) && count != dg_field_width(field)))
        return DG_REFUSE(errors, DG_MISUSE, "%s has type %s, which cannot be set from %zu numbers",
                         info->path, dg_type_names[info->type], count);
    const dg_value value = {numbers, count};
    if (count && info->optional && !dg_has_rows(info->type) && isnan(numbers[0]))
        return DG_REFUSE(errors, DG_BAD_INPUT, "%s: got nan; to unset it, set the text \"none\"",
                         info->path);
    const bool valid = info->role == DG_INPUT
                           ? dg_value_check_form(field, value, DG_NOWHERE, errors)
                           : dg_value_check(field, value, DG_NOWHERE, errors);
    return valid ? dg_write_value(vehicle, field, value, errors) : DG_BAD_INPUT;
}

/* For a host's controls, which it writes at every step. If this gives up half way, the general path
 * writes all the targets again. */
static bool set_control(dg_vehicle *vehicle, const dg_field *field, double value)
{
    if (!is_usable(vehicle, field) || field->info.wired || field->info.array ||
        !dg_takes_as_it_is(&field->info, value))
        return false;
    DG_EACH (dg_target, target, field->targets)
        if (target->scale != 1 || !dg_store_input(vehicle, target->field, value))
            return false;
    return true;
}

dg_status dg_set(dg_vehicle *vehicle, const dg_field *field, double value, dg_errors *errors)
{
    if (field && !field->seal && set_control(vehicle, field, value))
        return DG_OK;
    if (field && (!dg_is_scalar(field->info.type) || field->info.array))
        return DG_REFUSE(errors, DG_MISUSE, "%s is not a single number", field->info.path);
    return dg_set_numbers(vehicle, field, &value, 1, errors);
}

/* Most steps change few of a scene's values, and for any but a real input it is cheaper to compare
 * than to write. */
void dg_write_number(dg_vehicle *vehicle, const dg_field *field, double number)
{
    if (field->info.type == DG_REAL && set_control(vehicle, field, number))
        return;
    number = dg_value_limit(field, 0, number);
    DG_EACH (dg_target, target, field->targets)
        if (dg_read_number(vehicle, target->field) != number * target->scale) {
            dg_write_value(vehicle, field, (dg_value){&number, 1}, NULL);
            return;
        }
}

bool dg_settings_are_complete(const dg_setting *settings, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (!settings || !settings[i].path || !settings[i].value)
            return false;
    return true;
}
