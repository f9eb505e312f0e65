/* A suspension's spring and damper, where a table gives them. */
#include "wheels/wheel.h"

/* The table, carried on beyond its ends at `outer` slope. */
static double extended(const dg_array *table, double outer, double x, double *slope)
{
    const double within = dg_clamp(x, table->numbers[0], table->numbers[table->count - 2]);
    const double force = dg_table_at(table, within, slope);
    if (x != within)
        *slope = outer;
    return force + outer * (x - within);
}

/* Gives the steeper of the tangent and the chord to x + reach. A step along a flatter line could
 * overshoot: a digressive damper would push, and a stiff bump rubber would add energy. */
static double read_curve(const dg_array *table, double outer, double x, double reach, double *slope)
{
    double unused;
    const double force = extended(table, outer, x, slope);
    if (fabs(reach) > 1e-9)
        *slope = dg_max(*slope, (extended(table, outer, x + reach, &unused) - force) / reach);
    return force;
}

dg_resistance dg_tabled_spring(const dg_wheel *wheel, const dg_step *step, double travel,
                               double stroke)
{
    double slope;
    const double force =
        read_curve(wheel->spring_table, wheel->suspension_stiffness, travel, stroke, &slope);
    return (dg_resistance){wheel->suspension_preload + force, dg_spring_inertia(step, slope)};
}

dg_resistance dg_tabled_damper(const dg_wheel *wheel, const dg_step *step, double rate)
{
    double slope;
    const double force =
        read_curve(wheel->damper_table, wheel->suspension_damping, rate, -rate, &slope);
    return (dg_resistance){force, dg_damper_inertia(step, slope)};
}

static bool ever_falls(const dg_array *table)
{
    for (size_t i = 3; i < table->count; i += 2)
        if (table->numbers[i] < table->numbers[i - 2])
            return true;
    return false;
}

bool dg_check_springs(const dg_wheel *wheel, dg_writer *fault)
{
    double slope;
    const dg_array *damper = wheel->damper_table;
    const double at_rest =
        damper->count ? extended(damper, wheel->suspension_damping, 0, &slope) : 0;
    if (ever_falls(wheel->spring_table))
        dg_write(fault, "spring_table falls; expected a force that rises with travel, which is up");
    else if (ever_falls(damper))
        dg_write(fault, "damper_table falls; expected a force that rises with speed, and is "
                        "negative in rebound");
    else if (fabs(at_rest) > 1e-6)
        dg_write(fault, "damper_table gives %g N at rest; expected 0", at_rest);
    else
        return true;
    return false;
}
