/* Reading and writing fields, by handle or as a tuning. */
#include "graph/layer.h"
#include "sim/vehicle.h"
#include "yaml/reader.h"

static bool is_usable(const dg_vehicle *vehicle, const dg_field *field)
{
    return vehicle && field && field->group->model == vehicle->model && field->info.role != DG_PORT;
}

/* An alias has the unit of its first target, so there is nothing to convert. */
static dg_value value_of(const dg_vehicle *vehicle, const dg_field *field)
{
    return dg_value_of(vehicle->state, field->targets.items[0].field);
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
    if (!field || !dg_is_scalar(field->info.type) || field->info.array)
        return DG_MISUSE;
    return dg_get_numbers(vehicle, field, value, 1, NULL);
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

static bool check_writable(const dg_vehicle *vehicle, const dg_field *field, dg_where where,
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

static dg_status check_handle(const dg_vehicle *vehicle, const dg_field *field, dg_errors *errors)
{
    if (!vehicle || !field || field->group->model != vehicle->model)
        return DG_REFUSE(errors, DG_MISUSE, "expected a vehicle, and a field of its model");
    return check_writable(vehicle, field, DG_NOWHERE, errors) ? DG_OK : DG_MISUSE;
}

static dg_status write_value(dg_vehicle *vehicle, const dg_field *field, dg_value value,
                             dg_errors *errors)
{
    if (!dg_values_write(&vehicle->values, field, value))
        return DG_REFUSE(errors, DG_NO_MEMORY,
                         "%s: there is no room for it in the vehicle's memory", field->info.path);
    return DG_OK;
}

dg_status dg_set_numbers(dg_vehicle *vehicle, const dg_field *field, const double *numbers,
                         size_t count, dg_errors *errors)
{
    const dg_status status = check_handle(vehicle, field, errors);
    if (status != DG_OK)
        return status;
    const dg_field_info *info = &field->info;
    if (info->type == DG_STRING || (count && !numbers) ||
        (!dg_is_indirect(info->type) && count != dg_field_width(field)))
        return DG_REFUSE(errors, DG_MISUSE, "%s has type %s, which cannot be set from %zu numbers",
                         info->path, dg_type_names[info->type], count);
    const dg_value value = {numbers, count};
    if (count && info->optional && info->type != DG_TABLE && isnan(numbers[0]))
        return DG_REFUSE(errors, DG_BAD_INPUT, "%s: got nan; to unset it, set the text \"none\"",
                         info->path);
    const bool valid = info->role == DG_INPUT
                           ? dg_value_check_form(field, value, DG_NOWHERE, errors)
                           : dg_value_check(field, value, DG_NOWHERE, errors);
    return valid ? write_value(vehicle, field, value, errors) : DG_BAD_INPUT;
}

/* For a host's controls, which it writes at every step. If this gives up half way, the general path
 * writes all the targets again. */
static bool set_control(dg_vehicle *vehicle, const dg_field *field, double value)
{
    if (!is_usable(vehicle, field) || field->info.wired || field->info.array ||
        !dg_takes_as_it_is(&field->info, value))
        return false;
    DG_EACH (dg_target, target, field->targets) {
        const dg_field_info *info = &target->field->info;
        if (target->scale != 1 || info->array || !dg_takes_as_it_is(info, value))
            return false;
        *dg_numbers_at(vehicle->state, target->field->offset) = value;
    }
    return true;
}

dg_status dg_set(dg_vehicle *vehicle, const dg_field *field, double value, dg_errors *errors)
{
    if (set_control(vehicle, field, value))
        return DG_OK;
    if (field && (!dg_is_scalar(field->info.type) || field->info.array))
        return DG_REFUSE(errors, DG_MISUSE, "%s is not a single number", field->info.path);
    return dg_set_numbers(vehicle, field, &value, 1, errors);
}

/* Values that are all read and checked before any is written. */
typedef struct transaction {
    dg_vehicle *vehicle;
    dg_pool pool;
    dg_errors errors;
    dg_reader reader;
    dg_layer layer;

    const dg_field *field; /* with `text`, or else */
    const char *text;      /* alone, a tuning, or else */
    const char *file;      /* that holds one, or else */
    const dg_setting *settings;
    size_t count;
} transaction;

static void read_tuning(transaction *t)
{
    const dg_yaml *mapping =
        t->file
            ? dg_yaml_load_tuning(&t->reader, t->file, DG_NOWHERE)
            : dg_yaml_read(&t->reader, &(dg_file){"tuning", "tuning", t->text, strlen(t->text)});
    const dg_settings settings = dg_yaml_settings(&t->reader, mapping, "a tuning");
    t->settings = settings.items;
    t->count = settings.count;
}

/* So that a running vehicle can take back a tuning that was saved from it. */
static bool repeats_constant(const dg_vehicle *vehicle, const dg_assignment *assignment)
{
    const dg_field *field = assignment->field;
    return field->info.role == DG_CONSTANT &&
           dg_values_equal(assignment->value, value_of(vehicle, field));
}

static void gather(void *argument)
{
    transaction *t = argument;
    if (t->field)
        dg_layer_add(&t->layer, t->field, t->field->info.path, t->text, DG_NOWHERE);
    else if (t->text || t->file)
        read_tuning(t);
    for (size_t i = 0; i < t->count; i++) {
        const dg_setting *setting = &t->settings[i];
        dg_lookup lookup = {.pool = &t->pool,
                            .errors = &t->errors,
                            .scope = t->vehicle->model->root,
                            .where = {setting->file, setting->line}};
        dg_layer_set(&t->layer, &lookup, setting->path, setting->value);
    }
    dg_layer_settle(&t->layer);
    DG_EACH (dg_assignment, assignment, t->layer.assignments)
        if (!repeats_constant(t->vehicle, assignment))
            check_writable(t->vehicle, assignment->field, assignment->where, &t->errors);
}

static bool commit(dg_vehicle *vehicle, const void *layer, dg_errors *errors)
{
    DG_EACH (dg_assignment, assignment, ((const dg_layer *)layer)->assignments)
        if (write_value(vehicle, assignment->field, assignment->value, errors) != DG_OK)
            return false;
    return true;
}

static dg_status transact(transaction *t, dg_errors *errors)
{
    t->reader =
        (dg_reader){.pool = &t->pool, .errors = &t->errors, .sources = t->vehicle->model->sources};
    t->layer.reader = &t->reader;
    dg_status status = dg_run_on_quota(&t->pool, gather, t, &t->errors);
    if (status == DG_OK && t->errors.raised)
        status = DG_BAD_INPUT;
    if (status == DG_OK && !dg_attempt(t->vehicle, commit, &t->layer, &t->errors))
        status = DG_NO_MEMORY;
    dg_errors_move(errors, &t->errors, DG_NOWHERE);
    dg_pool_free(&t->pool);
    return status;
}

dg_status dg_set_text(dg_vehicle *vehicle, const dg_field *field, const char *text,
                      dg_errors *errors)
{
    const dg_status status = text ? check_handle(vehicle, field, errors)
                                  : DG_REFUSE(errors, DG_MISUSE, "the text is null");
    if (status != DG_OK)
        return status;
    return transact(&(transaction){.vehicle = vehicle, .field = field, .text = text}, errors);
}

bool dg_settings_are_complete(const dg_setting *settings, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (!settings || !settings[i].path || !settings[i].value)
            return false;
    return true;
}

dg_status dg_vehicle_apply(dg_vehicle *vehicle, const dg_setting *settings, size_t count,
                           dg_errors *errors)
{
    if (!vehicle || !dg_settings_are_complete(settings, count))
        return DG_REFUSE(errors, DG_MISUSE,
                         "expected a vehicle, and settings with paths and values");
    return transact(&(transaction){.vehicle = vehicle, .settings = settings, .count = count},
                    errors);
}

dg_status dg_vehicle_load_tuning(dg_vehicle *vehicle, const char *file, dg_errors *errors)
{
    if (!vehicle || !file)
        return DG_REFUSE(errors, DG_MISUSE, "expected a vehicle and the name of a file");
    return transact(&(transaction){.vehicle = vehicle, .file = file}, errors);
}

dg_status dg_vehicle_set_tuning(dg_vehicle *vehicle, const char *text, dg_errors *errors)
{
    if (!vehicle || !text)
        return DG_REFUSE(errors, DG_MISUSE, "expected a vehicle and the text of a tuning");
    return transact(&(transaction){.vehicle = vehicle, .text = text}, errors);
}
