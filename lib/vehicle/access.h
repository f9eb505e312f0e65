/* Reading and writing fields, by handle. */
#ifndef DG_VEHICLE_ACCESS_H
#define DG_VEHICLE_ACCESS_H

#include "vehicle/outputs.h"

/* False for an output, a port, a field that a wire writes, or a constant once it has started. */
bool dg_may_write(const dg_vehicle *vehicle, const dg_field *field, dg_where where,
                  dg_errors *errors);
/* The same for a host's handle, which may be null, sealed or of another model. */
dg_status dg_check_handle(const dg_vehicle *vehicle, const dg_field *field, dg_errors *errors);
/* The value has been checked. */
dg_status dg_write_value(dg_vehicle *vehicle, const dg_field *field, dg_value value,
                         dg_errors *errors);

/* dg_set_text, for a field that may be sealed. */
dg_status dg_write_text(dg_vehicle *vehicle, const dg_field *field, const char *text,
                        dg_errors *errors);

/* The first number of a field of the vehicle's model. NaN if `field` is NULL. */
static inline double dg_read_number(const dg_vehicle *vehicle, const dg_field *field)
{
    if (!field)
        return NAN;
    field = field->targets.items[0].field;
    DG_ASSERT(field->group->model == vehicle->model && !dg_is_indirect(field->info.type));
    if (field->derived)
        dg_derive(vehicle, vehicle->model->parts.items[field->group->index]);
    return *dg_numbers_of(vehicle->state, field->offset, field->detail);
}

/* Writes a component's input, if it is a real that needs no check, limit or retuning for that. */
static inline bool dg_store_input(dg_vehicle *vehicle, const dg_field *field, double number)
{
    if (field->info.array || !dg_takes_as_it_is(&field->info, number))
        return false;
    *dg_numbers_at(vehicle->state, field->offset) = number;
    return true;
}

/* To a writable real, integer, bool or enum, which is limited to its range. */
void dg_write_number(dg_vehicle *vehicle, const dg_field *field, double number);

bool dg_settings_are_complete(const dg_setting *settings, size_t count);

#endif
