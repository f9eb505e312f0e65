/* Scripts with a rate of their own. One is called in each step in which a multiple of its period
 * falls. That depends on the clock alone, so there is nothing to drift, to save or to roll back. */
#ifndef DG_SCRIPT_BINDING_PERIOD_H
#define DG_SCRIPT_BINDING_PERIOD_H

#include "script/binding/instance.h"

/* The parameter, which a script has only if its element gives it. It follows the script's own. */
extern const dg_spec dg_period_spec;

/* What self.dt is, for an instance with a period. */
double dg_interval_of(const dg_runtime *runtime, const dg_instance *instance);
/* Whether such an instance sits out this callback. */
bool dg_is_holding(const dg_runtime *runtime, const dg_instance *instance, dg_callback callback);

static inline double dg_dt_of(const dg_runtime *runtime, const dg_instance *instance)
{
    return instance->has_period ? dg_interval_of(runtime, instance) : runtime->dt;
}

#endif
