#include "vehicle/outputs.h"

/* 0 x is 0 if x is finite, and otherwise NaN. */
static bool is_finite(const double *numbers, size_t count)
{
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += 0 * numbers[i];
    return sum == 0;
}

static DG_WIDE bool is_all_finite(const dg_vehicle *vehicle)
{
    const dg_model *model = vehicle->model;
    const dg_offsets quads = model->output_quads, numbers = model->output_numbers;
    dg_quad sum = {0};
    double rest = 0;
    const double *speed = vehicle->system.speeds, *end = speed + model->layout.coordinates.count;
    for (; end - speed >= 4; speed += 4)
        sum += 0 * DG_QUAD(speed);
    for (; speed < end; speed++)
        rest += 0 * *speed;
    for (size_t i = 0; i < quads.count; i++)
        sum += 0 * DG_QUAD(vehicle->state + quads.items[i]);
    for (size_t i = 0; i < numbers.count; i++)
        rest += 0 * *dg_numbers_at(vehicle->state, numbers.items[i]);
    return dg_quad_sum(sum) + rest == 0;
}

static bool report_non_finite(dg_vehicle *vehicle, dg_errors *errors)
{
    dg_values_back_up(&vehicle->values);
    DG_EACH (dg_field *, each, vehicle->model->fields) {
        const dg_field *field = *each;
        if (field->info.role == DG_OUTPUT && !dg_is_indirect(field->info.type) &&
            !is_finite(dg_read_value(vehicle, field).numbers, dg_field_width(field)))
            return DG_FAIL(errors, dg_group_where(field->group), "%s is no longer finite",
                           field->info.path);
    }
    return DG_FAIL(errors, DG_NOWHERE, "a shaft's speed is no longer finite");
}

static bool check_faults(const dg_vehicle *vehicle, dg_errors *errors)
{
    DG_EACH (dg_part *, each, vehicle->model->fallible) {
        const dg_part *part = *each;
        const char *fault = part->type->fault(dg_self(vehicle, part));
        if (*fault)
            return DG_FAIL(errors, dg_group_where(&part->group), "%s: %s", part->group.info.path,
                           fault);
    }
    return true;
}

void dg_derive(const dg_vehicle *vehicle, const dg_part *part)
{
    const dg_part *leader = part->leader;
    bool *stale = &vehicle->stale[leader->group.index];
    if (*stale && leader->type && leader->type->derive)
        leader->type->derive(dg_self(vehicle, leader), &vehicle->system);
    *stale = false;
}

void dg_derive_all(const dg_vehicle *vehicle)
{
    DG_EACH (dg_part *, part, vehicle->model->deriving)
        dg_derive(vehicle, *part);
    memset(vehicle->stale, false, vehicle->model->parts.count);
}

bool dg_publish(dg_vehicle *vehicle, dg_errors *errors)
{
    const dg_model *model = vehicle->model;
    DG_EACH_CALL (call, vehicle, model->publish)
        call->publish(vehicle->state + call->offset, &vehicle->system);
    memset(vehicle->stale, true, model->parts.count);
    DG_EACH (dg_part *, part, model->always_derived)
        dg_derive(vehicle, *part);
    return check_faults(vehicle, errors) &&
           (is_all_finite(vehicle) || report_non_finite(vehicle, errors));
}

void dg_means_add(dg_vehicle *vehicle, dg_means *means, double h)
{
    DG_ASSERT(h > 0 && means->sums);
    dg_values_back_up(&vehicle->values);
    dg_derive_all(vehicle);
    double *sum = means->sums;
    DG_EACH (size_t, offset, vehicle->model->means) {
        *sum = (means->time > 0 ? *sum : 0) + h * *dg_numbers_at(vehicle->state, *offset);
        sum++;
    }
    means->time += h;
}

void dg_means_publish(dg_vehicle *vehicle, const dg_means *means)
{
    const dg_offsets *offsets = &vehicle->model->means;
    for (size_t i = 0; means->time > 0 && i < offsets->count; i++)
        *dg_numbers_at(vehicle->state, offsets->items[i]) = means->sums[i] / means->time;
}
