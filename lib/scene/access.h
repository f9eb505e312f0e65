/* Reading and writing a vehicle's fields between its steps. */
#ifndef DG_SCENE_ACCESS_H
#define DG_SCENE_ACCESS_H

#include "vehicle/access.h"

/* The first number of a field of the vehicle's model. NaN if `field` is NULL. */
static inline double dg_read_number(const dg_vehicle *vehicle, const dg_field *field)
{
    return field ? *dg_read_value(vehicle, field->targets.items[0].field).numbers : NAN;
}

/* To a real, an integer, a bool or an enum, within its range. Most steps change few of a scene's
 * inputs, and comparing is cheaper than writing any but a real. */
static inline void dg_write_number(dg_vehicle *vehicle, const dg_field *field, double number)
{
    const dg_field_info *info = &field->info;
    if (!(number > info->min && number < info->max))
        number = dg_value_limit(field, 0, number);
    if (info->type == DG_REAL && info->role == DG_INPUT &&
        dg_set(vehicle, field, number, NULL) == DG_OK)
        return;
    DG_EACH (dg_target, target, field->targets)
        if (dg_read_number(vehicle, target->field) != number * target->scale) {
            dg_write_value(vehicle, field, (dg_value){&number, 1}, NULL);
            return;
        }
}

#endif
