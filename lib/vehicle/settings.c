/* Values from text: one field's, a list of settings, or a tuning. */
#include "formats/yaml/reader.h"
#include "model/layer.h"
#include "vehicle/access.h"
#include "vehicle/transaction.h"

/* Values that are all read and checked before any is written. */
typedef struct batch {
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
} batch;

static void read_tuning(batch *t)
{
    const dg_yaml *mapping =
        t->file
            ? dg_yaml_load_tuning(&t->reader, t->file, DG_NOWHERE)
            : dg_yaml_read(&t->reader,
                           &(dg_file){.path = "tuning", .bytes = t->text, .size = strlen(t->text)});
    const dg_settings settings = dg_yaml_settings(&t->reader, mapping, "a tuning");
    t->settings = settings.items;
    t->count = settings.count;
}

/* So that a running vehicle can take back a tuning that was saved from it. */
static bool repeats_constant(const dg_vehicle *vehicle, const dg_assignment *assignment)
{
    const dg_field *field = assignment->field;
    return field->info.role == DG_CONSTANT &&
           dg_values_equal(assignment->value, dg_value_of(vehicle->state, field));
}

static void gather(void *argument)
{
    batch *t = argument;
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
            dg_may_write(t->vehicle, assignment->field, assignment->where, &t->errors);
}

static bool commit(dg_vehicle *vehicle, const void *layer, dg_errors *errors)
{
    DG_EACH (dg_assignment, assignment, ((const dg_layer *)layer)->assignments)
        if (dg_write_value(vehicle, assignment->field, assignment->value, errors) != DG_OK)
            return false;
    return true;
}

static dg_status apply_batch(batch *t, dg_errors *errors)
{
    t->reader =
        (dg_reader){.pool = &t->pool, .errors = &t->errors, .sources = t->vehicle->model->sources};
    t->layer.reader = &t->reader;
    dg_status status = dg_run_on_quota(&t->pool, gather, t, &t->errors);
    if (status == DG_OK && t->errors.raised)
        status = DG_BAD_INPUT;
    if (status == DG_OK && dg_transact(t->vehicle, commit, &t->layer, &t->errors) != DG_OK)
        status = DG_NO_MEMORY;
    dg_errors_move(errors, &t->errors, DG_NOWHERE);
    dg_pool_free(&t->pool);
    return status;
}

dg_status dg_write_text(dg_vehicle *vehicle, const dg_field *field, const char *text,
                        dg_errors *errors)
{
    return apply_batch(&(batch){.vehicle = vehicle, .field = field, .text = text}, errors);
}

dg_status dg_set_text(dg_vehicle *vehicle, const dg_field *field, const char *text,
                      dg_errors *errors)
{
    const dg_status status = text ? dg_check_handle(vehicle, field, errors)
                                  : DG_REFUSE(errors, DG_MISUSE, "the text is null");
    return status == DG_OK ? dg_write_text(vehicle, field, text, errors) : status;
}

dg_status dg_vehicle_apply(dg_vehicle *vehicle, const dg_setting *settings, size_t count,
                           dg_errors *errors)
{
    if (!vehicle || !dg_settings_are_complete(settings, count))
        return DG_REFUSE(errors, DG_MISUSE,
                         "expected a vehicle, and settings with paths and values");
    return apply_batch(&(batch){.vehicle = vehicle, .settings = settings, .count = count}, errors);
}

dg_status dg_vehicle_set_preset(dg_vehicle *vehicle, const char *names, dg_errors *errors)
{
    if (!vehicle || !names)
        return DG_REFUSE(errors, DG_MISUSE, "expected a vehicle and the name of a preset");
    return dg_vehicle_apply(vehicle, &(dg_setting){.path = DG_PRESET, .value = names}, 1, errors);
}

dg_status dg_vehicle_load_tuning(dg_vehicle *vehicle, const char *file, dg_errors *errors)
{
    if (!vehicle || !file)
        return DG_REFUSE(errors, DG_MISUSE, "expected a vehicle and the name of a file");
    return apply_batch(&(batch){.vehicle = vehicle, .file = file}, errors);
}

dg_status dg_vehicle_set_tuning(dg_vehicle *vehicle, const char *text, dg_errors *errors)
{
    if (!vehicle || !text)
        return DG_REFUSE(errors, DG_MISUSE, "expected a vehicle and the text of a tuning");
    return apply_batch(&(batch){.vehicle = vehicle, .text = text}, errors);
}
