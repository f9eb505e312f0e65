/* A suspension's spring and damper, where a table gives them. */
#include "wheels/wheel.h"

/* A solve is repeated if a spring's force was out by this share of itself and the wheel's weight.
 */
#define FORCE_TOLERANCE 0.02
#define NOMINAL_GRAVITY 10.0

/* The table, carried on beyond its ends at `outer` slope. */
static double extended(const dg_array *table, double outer, double x, double *slope)
{
    const double within = dg_clamp(x, table->numbers[0], table->numbers[table->count - 2]);
    const double force = dg_curve_at(table, within, slope);
    if (x != within)
        *slope = outer;
    return force + outer * (x - within);
}

/* Gives the steeper of the tangent and the chord to x + reach. A step along a flatter line could
 * overshoot: a digressive damper would push, and settling would bounce off a bump rubber. */
static double read_curve(const dg_array *table, double outer, double x, double reach, double *slope)
{
    double unused;
    const double force = extended(table, outer, x, slope);
    if (fabs(reach) > 1e-9)
        *slope = dg_max(*slope, (extended(table, outer, x + reach, &unused) - force) / reach);
    return force;
}

/* The mean force between the middle of the last step and the middle of this one, and its slope
 * against the surplus. Its work is exactly what the spring stores, however the table bends. */
static double mean_force(const dg_wheel *wheel, dg_stroke stroke, double *slope)
{
    const dg_array *table = wheel->spring_table;
    const double k = wheel->suspension_stiffness, from = stroke.travel - stroke.move / 2;
    const double span = stroke.move + stroke.surplus / 2;
    const double first = extended(table, k, from, slope);
    if (fabs(span) < 1e-7) {
        *slope /= 4;
        return first + 2 * *slope * span;
    }
    const double last = extended(table, k, from + span, slope);
    const double high = dg_max(from, from + span);
    double x = dg_min(from, from + span), force = span > 0 ? first : last, twice = 0;
    for (const double *row = table->numbers; row < table->numbers + table->count && *row < high;
         row += 2)
        if (*row > x) {
            twice += (row[0] - x) * (force + row[1]);
            x = row[0];
            force = row[1];
        }
    const double mean = (twice + (high - x) * (force + (span > 0 ? last : first))) /
                        (2 * (high - dg_min(from, from + span)));
    *slope = dg_max((last - mean) / (2 * span), 0);
    return mean;
}

dg_resistance dg_tabled_spring(const dg_wheel *wheel, const dg_step *step, dg_stroke stroke)
{
    double slope;
    if (step->settling) {
        const double force = read_curve(wheel->spring_table, wheel->suspension_stiffness,
                                        stroke.travel, -stroke.surplus, &slope);
        return (dg_resistance){wheel->suspension_preload + force, dg_spring_inertia(step, slope)};
    }
    const double force = mean_force(wheel, stroke, &slope);
    return (dg_resistance){wheel->suspension_preload + force - slope * stroke.surplus,
                           step->h * step->h * slope};
}

bool dg_spring_was_off(const dg_wheel *wheel, dg_stroke estimate, double surplus)
{
    if (!wheel->spring_table->count)
        return false;
    double slope;
    double used = mean_force(wheel, estimate, &slope);
    used += slope * (surplus - estimate.surplus);
    estimate.surplus = surplus;
    return fabs(mean_force(wheel, estimate, &slope) - used) >
           FORCE_TOLERANCE *
               (fabs(wheel->suspension_preload + used) + NOMINAL_GRAVITY * wheel->mass);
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
