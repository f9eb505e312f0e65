#include "wheels/springs.h"

/* A solve is repeated if a spring was out by this share of its force and its wheel's weight. */
#define FORCE_TOLERANCE 0.02

/* The table, carried on beyond its ends at `outer` slope. */
static double extended(const dg_array *table, double outer, double x, double *slope)
{
    DG_ASSERT(table->count >= 2);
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
static double mean_force(const dg_wheels *w, int lane, dg_stroke stroke, double *slope)
{
    const dg_array *table = w->spring_table[lane];
    const double k = w->suspension_stiffness[lane], from = stroke.travel - stroke.move / 2;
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

dg_resistance dg_spring(const dg_wheels *w, int lane, const dg_scheme *scheme, dg_stroke stroke)
{
    const dg_array *table = w->spring_table[lane];
    const double preload = w->suspension_preload[lane];
    double slope = w->suspension_stiffness[lane], force;
    if (!table->count)
        return (dg_resistance){slope * stroke.travel + preload, scheme->spring * slope};
    if (scheme->damper == 0) { /* settling */
        force = read_curve(table, slope, stroke.travel, -stroke.surplus, &slope);
    } else {
        force = mean_force(w, lane, stroke, &slope);
        force -= slope * stroke.surplus;
    }
    return (dg_resistance){force + preload, scheme->h * scheme->h * slope};
}

dg_resistance dg_damper(const dg_wheels *w, int lane, const dg_scheme *scheme, double rate)
{
    const dg_array *table = w->damper_table[lane];
    double slope = w->suspension_damping[lane];
    const double force =
        table->count ? read_curve(table, slope, rate, -rate, &slope) : slope * rate;
    return (dg_resistance){force, scheme->damper * slope};
}

bool dg_spring_was_off(const dg_wheels *w, int lane, dg_stroke estimate, double surplus)
{
    if (!w->spring_table[lane]->count)
        return false;
    double slope;
    double used = mean_force(w, lane, estimate, &slope);
    used += slope * (surplus - estimate.surplus);
    estimate.surplus = surplus;
    return fabs(mean_force(w, lane, estimate, &slope) - used) >
           FORCE_TOLERANCE *
               (fabs(w->suspension_preload[lane] + used) + DG_NOMINAL_GRAVITY * w->mass[lane]);
}

static bool ever_falls(const dg_array *table)
{
    for (size_t i = 3; i < table->count; i += 2)
        if (table->numbers[i] < table->numbers[i - 2])
            return true;
    return false;
}

bool dg_check_springs(const dg_wheels *w, int lane, dg_writer *fault)
{
    double slope;
    const dg_array *damper = w->damper_table[lane];
    const double at_rest =
        damper->count ? extended(damper, w->suspension_damping[lane], 0, &slope) : 0;
    if (ever_falls(w->spring_table[lane]))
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
