/* A host's component reads and writes its fields. */
#include "custom/custom.h"
#include "sdk/library.h"

#define SCALARS (1U << DG_REAL | 1U << DG_INTEGER | 1U << DG_BOOL | 1U << DG_ENUM)
#define ANY (~0U)
#define IN_MOTION (DG_IN_DESCRIBE | DG_IN_ADVANCE | DG_IN_PUBLISH)

static size_t read_numbers(dg_component *self, const dg_field *field, double *numbers,
                           size_t capacity)
{
    double speeds[6];
    const void *stored = dg_custom_at(self->instance, field);
    dg_value value = {stored, dg_field_width(field)};
    if (dg_is_indirect(field->info.type)) {
        const dg_array *array = *(const dg_array *const *)stored;
        value = (dg_value){array->numbers, array->count};
    } else if (field->info.role == DG_PORT) {
        if (!dg_custom_allows(self, "reading a port", IN_MOTION))
            return 0;
        value = (dg_value){speeds, dg_custom_speeds(self, field, speeds)};
    }
    for (size_t i = 0; i < value.count && i < capacity; i++)
        numbers[i] = value.numbers[i];
    return value.count;
}

double dg_component_get(dg_component *self, size_t field)
{
    double value = 0;
    const dg_field *found = dg_custom_field(self, __func__, field, SCALARS | 1U << DG_SHAFT);
    if (found)
        read_numbers(self, found, &value, 1);
    return value;
}

size_t dg_component_get_numbers(dg_component *self, size_t field, double *numbers, size_t capacity)
{
    const dg_field *found = dg_custom_field(self, __func__, field, ANY);
    if (found && capacity && !numbers)
        DG_CUSTOM_FAIL(self, "%s: the numbers are null", __func__);
    return found ? read_numbers(self, found, numbers, numbers ? capacity : 0) : 0;
}

double dg_component_look_up(dg_component *self, size_t field, double x, double *slope)
{
    const dg_field *found = dg_custom_field(self, __func__, field, 1U << DG_TABLE);
    if (found && !isnan(x))
        return dg_curve_at(*(const dg_array **)dg_custom_at(self->instance, found), x, slope);
    if (found)
        DG_CUSTOM_FAIL(self, "%s was looked up at nan", found->info.name);
    if (slope)
        *slope = 0;
    return 0;
}

double dg_component_look_up_map(dg_component *self, size_t field, double x, double y,
                                double slopes[2])
{
    const dg_field *found = dg_custom_field(self, __func__, field, 1U << DG_MAP);
    if (found && !isnan(x) && !isnan(y))
        return dg_chart_at(*(const dg_array **)dg_custom_at(self->instance, found), x, y, slopes);
    if (found)
        DG_CUSTOM_FAIL(self, "%s was looked up at nan", found->info.name);
    if (slopes)
        slopes[0] = slopes[1] = 0;
    return 0;
}

static void write_numbers(dg_component *self, const dg_field *field, dg_value value)
{
    if (!field || !dg_custom_allows(self, "writing a field", ~(unsigned)DG_IN_TUNE))
        return;
    const dg_field_info *info = &field->info;
    if (info->role != DG_OUTPUT)
        DG_CUSTOM_FAIL(self, "%s is not an output, so it cannot write it", info->name);
    else if (!value.numbers || value.count != dg_field_width(field))
        DG_CUSTOM_FAIL(self, "%s takes %zu numbers", info->name, dg_field_width(field));
    else if (!dg_value_check_form(field, value, DG_NOWHERE, NULL))
        DG_CUSTOM_FAIL(self, "what it wrote to %s is not a finite, valid %s", info->name,
                       dg_type_names[info->type]);
    else
        for (size_t i = 0; i < value.count; i++)
            ((double *)dg_custom_at(self->instance, field))[i] =
                dg_value_limit(field, i, value.numbers[i]);
}

void dg_component_set(dg_component *self, size_t field, double value)
{
    write_numbers(self, dg_custom_field(self, __func__, field, SCALARS), (dg_value){&value, 1});
}

void dg_component_set_numbers(dg_component *self, size_t field, const double *numbers, size_t count)
{
    write_numbers(self, dg_custom_field(self, __func__, field, ANY), (dg_value){numbers, count});
}
