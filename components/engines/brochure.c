#include "engines/brochure.h"

/* The torque at idle where none is given, as a share of the peak. */
#define USUAL_IDLE_TORQUE 0.5

bool dg_brochure_is_used(const dg_brochure *b)
{
    return !isnan(b->idle_torque) || !isnan(b->peak_torque) || !isnan(b->peak_torque_rpm) ||
           !isnan(b->peak_power) || !isnan(b->peak_power_rpm) || !isnan(b->max_rpm);
}

void dg_brochure_check(const dg_brochure *b, double idle_rpm, dg_writer *fault)
{
    const double least = b->peak_torque * b->peak_torque_rpm * DG_RPM;
    const double most = b->peak_torque * b->peak_power_rpm * DG_RPM;
    if (isnan(b->peak_torque + b->peak_torque_rpm + b->peak_power + b->peak_power_rpm + b->max_rpm))
        dg_write(fault,
                 "expected a torque_table, or all of peak_torque, peak_torque_rpm, peak_power, "
                 "peak_power_rpm and max_rpm");
    else if (dg_check_below(fault, "idle_rpm", idle_rpm, "peak_torque_rpm", b->peak_torque_rpm) &&
             dg_check_below(fault, "peak_torque_rpm", b->peak_torque_rpm, "peak_power_rpm",
                            b->peak_power_rpm) &&
             dg_check_below(fault, "peak_power_rpm", b->peak_power_rpm, "max_rpm", b->max_rpm) &&
             dg_check_below(fault, "idle_torque", b->idle_torque, "peak_torque", b->peak_torque) &&
             (b->peak_power < least || b->peak_power > most))
        dg_write(fault, "peak_power is %g; with this peak_torque, expected %g to %g W",
                 b->peak_power, least, most);
}

/* A parabola with its top at the peak. */
static double rising_torque(const dg_brochure *b, double idle_rpm, double rpm, double *slope)
{
    const double idle = isnan(b->idle_torque) ? USUAL_IDLE_TORQUE * b->peak_torque : b->idle_torque;
    const double span = b->peak_torque_rpm - idle_rpm,
                 left = dg_min((b->peak_torque_rpm - rpm) / span, 1);
    *slope = left < 1 ? 2 * (b->peak_torque - idle) * left / span : 0;
    return b->peak_torque - (b->peak_torque - idle) * left * left;
}

/* Between the peaks, power is P - (P - P0) u^m, with u falling from 1 to 0 and m such that the
 * torque is level at its peak. That is concave, so neither peak is exceeded. Past peak power it
 * falls as a parabola to nothing. Here power is torque times rpm. */
static double power_curve(const dg_brochure *b, double rpm, double *slope)
{
    const double peak = b->peak_power / DG_RPM;
    if (rpm >= b->peak_power_rpm) {
        const double span = b->max_rpm - b->peak_power_rpm,
                     past = dg_min((rpm - b->peak_power_rpm) / span, 1);
        *slope = past < 1 ? -2 * peak * past / span : 0;
        return peak * (1 - past * past);
    }
    const double span = b->peak_power_rpm - b->peak_torque_rpm,
                 u = (b->peak_power_rpm - rpm) / span;
    const double gain = peak - b->peak_torque * b->peak_torque_rpm;
    const double bend = gain > 0 ? pow(u, b->peak_torque * span / gain - 1) : 0;
    *slope = b->peak_torque * bend;
    return peak - gain * bend * u;
}

double dg_brochure_torque(const dg_brochure *b, double idle_rpm, double rpm, double *slope)
{
    if (rpm <= b->peak_torque_rpm)
        return rising_torque(b, idle_rpm, rpm, slope);
    const double torque = power_curve(b, rpm, slope) / rpm;
    *slope = (*slope - torque) / rpm;
    return torque;
}
