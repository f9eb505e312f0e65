/* An instance's life, from its initialization to its end. */
#include "apps/fmi/instance.h"

#include <math.h>

/* Spans that differ by less than this share of a step are the same. */
#define SAME_SPAN 1e-6
/* Of a step: what the sum of an importer's spans may have gained by rounding. */
#define STOP_SLACK 1e-3
#define MAX_STEPS 1e15

fmu_status fmi2SetupExperiment(fmu *unit, int has_tolerance, double tolerance, double start,
                               int has_stop, double stop)
{
    (void)has_tolerance, (void)tolerance;
    if (!fmu_allows(unit, __func__, FMU_INSTANTIATED))
        return FMU_ERROR;
    if (!isfinite(start))
        return fmu_say(unit, FMU_ERROR, "the start time is %g; expected a finite one", start);
    if (has_stop && !(stop >= start))
        return fmu_say(unit, FMU_ERROR, "the stop time is %g; expected one from %g on", stop,
                       start);
    unit->time = start;
    unit->stop_time = has_stop ? stop : INFINITY;
    return FMU_OK;
}

fmu_status fmi2EnterInitializationMode(fmu *unit)
{
    if (!fmu_allows(unit, __func__, FMU_INSTANTIATED))
        return FMU_ERROR;
    unit->phase = FMU_INITIALIZING;
    return FMU_OK;
}

fmu_status fmi2ExitInitializationMode(fmu *unit)
{
    if (!fmu_allows(unit, __func__, FMU_INITIALIZING) ||
        (!unit->previewing && fmu_report(unit, fmu_start(unit)) != FMU_OK))
        return FMU_ERROR;
    unit->previewing = false;
    unit->phase = FMU_RUNNING;
    return FMU_OK;
}

/* A span of whole steps takes exactly those that `drivegraph run` would, whatever the rounding in
 * the importer's clock. Any other is divided evenly, into steps that are no longer. */
fmu_status fmi2DoStep(fmu *unit, double time, double span, int never_rewound)
{
    (void)never_rewound;
    if (!fmu_allows(unit, __func__, FMU_RUNNING))
        return FMU_ERROR;
    const double rate = dg_scene_describe(unit->scene)->rate, steps = span * rate;
    if (!(steps > -SAME_SPAN && steps < MAX_STEPS))
        return fmu_say(unit, FMU_ERROR, "the step is %g s; expected a finite one, forwards", span);
    if (!(fabs(time - unit->time) * rate < 0.5))
        return fmu_say(unit, FMU_ERROR, "the step begins at %.15g s, but the FMU is at %.15g s",
                       time, unit->time);
    if ((time + span - unit->stop_time) * rate > STOP_SLACK)
        return fmu_say(unit, FMU_ERROR, "the step ends at %.15g s, past the stop time of %.15g s",
                       time + span, unit->stop_time);
    const double count = fabs(ceil(steps - SAME_SPAN));
    const double dt = count - steps < SAME_SPAN ? 1 / rate : span / count;
    for (uint64_t i = 0; i < (uint64_t)count; i++)
        if (fmu_report(unit, dg_vehicle_step(unit->vehicle, dt, unit->errors)) != FMU_OK) {
            unit->time = time + (double)i * dt;
            return fmu_say(unit, FMU_ERROR, "the simulation failed at %.10g s", unit->time);
        }
    unit->time = time + span;
    return FMU_OK;
}

fmu_status fmi2CancelStep(fmu *unit)
{
    return unit ? fmu_say(unit, FMU_ERROR, "steps end before they return, so none can be cancelled")
                : FMU_ERROR;
}

fmu_status fmi2Terminate(fmu *unit)
{
    if (!fmu_allows(unit, __func__, FMU_RUNNING))
        return FMU_ERROR;
    unit->phase = FMU_TERMINATED;
    return fmu_report(unit, dg_vehicle_stop(unit->vehicle, unit->errors));
}

fmu_status fmi2Reset(fmu *unit)
{
    if (!unit ||
        fmu_report(unit, dg_vehicle_restore(unit->vehicle, unit->pristine, unit->errors)) != FMU_OK)
        return FMU_ERROR;
    for (size_t i = 0; i < unit->variables.count; i++)
        unit->slots[i].warned = false;
    unit->phase = FMU_INSTANTIATED;
    unit->previewing = false;
    unit->time = 0;
    unit->stop_time = INFINITY;
    return FMU_OK;
}

fmu_status fmi2GetRealStatus(fmu *unit, fmu_question question, double *answer)
{
    if (!unit || !answer || question != FMU_LAST_GOOD_TIME)
        return unit && answer ? FMU_DISCARD : FMU_ERROR;
    *answer = unit->time;
    return FMU_OK;
}

fmu_status fmi2GetBooleanStatus(fmu *unit, fmu_question question, int *answer)
{
    if (!unit || !answer || question != FMU_WANTS_TO_END)
        return unit && answer ? FMU_DISCARD : FMU_ERROR;
    *answer = false;
    return FMU_OK;
}

/* The other questions are about steps that run in the background. */

fmu_status fmi2GetStatus(fmu *unit, fmu_question question, fmu_status *answer)
{
    (void)question, (void)answer;
    return unit ? FMU_DISCARD : FMU_ERROR;
}

fmu_status fmi2GetIntegerStatus(fmu *unit, fmu_question question, int *answer)
{
    (void)question, (void)answer;
    return unit ? FMU_DISCARD : FMU_ERROR;
}

fmu_status fmi2GetStringStatus(fmu *unit, fmu_question question, const char **answer)
{
    (void)question, (void)answer;
    return unit ? FMU_DISCARD : FMU_ERROR;
}
