#include "script/binding/period.h"

#include "base/geometry.h"

/* In seconds. A multiple that rounding has put just before a step's start belongs to that step. */
#define SLACK 1e-9

const dg_spec dg_period_spec = {.name = "dg_period",
                                .role = DG_PARAMETER,
                                .type = DG_REAL,
                                .label = "Period",
                                .doc = "Between its calls; 0 for every step",
                                .unit = "s",
                                .range = DG_AT_LEAST(0)};

double dg_interval_of(const dg_runtime *runtime, const dg_instance *instance)
{
    const dg_field *period = instance->group->fields.items[instance->program->fields.count];
    return dg_max(*dg_numbers_at(runtime->values->block, period->offset), runtime->dt);
}

bool dg_is_holding(const dg_runtime *runtime, const dg_instance *instance, dg_callback callback)
{
    const double period = dg_interval_of(runtime, instance), dt = runtime->dt;
    if ((callback != DG_PRE_STEP && callback != DG_POST_STEP) || period <= dt + SLACK)
        return false;
    const double from = runtime->time - (callback == DG_POST_STEP ? dt : 0) - SLACK;
    return ceil(from / period) == ceil((from + dt) / period);
}
