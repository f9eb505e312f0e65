/* Where a vehicle may trust the formula: the file's ranges, where they make sense, and no further
 * than the fit keeps its grip and its stiffness, and its shifts stay small. */
#include "base/geometry.h"
#include "formats/tir/tir.h"
#include "physics/tire/formula.h"

#define STEPS 100
#define LEAST_LOAD 1e-9 /* of the nominal load, as are the next two */
#define USUAL_LOAD 2.5
#define MOST_LOAD 10

/* A range about zero. An end nearer than `least` is no range at all. */
typedef struct range_rule {
    const char *low, *high;
    double least, usual, most;
} range_rule;

static const range_rule KAPPA = {"KPUMIN", "KPUMAX", 0.05, 1, 100};
static const range_rule ALPHA = {"ALPMIN", "ALPMAX", 0.05, 1, 1.57};
static const range_rule GAMMA = {"CAMMIN", "CAMMAX", 0.005, 0.2, DG_PI / 2};

/* Rounding, as in 1.5708 for a right angle, needs no note. */
static void note_end(const dg_tir *tir, const char *key, double given, double used)
{
    const dg_tir_entry *entry = dg_tir_find(tir, NULL, key);
    if (!entry)
        dg_report(tir->notes, tir->end, "ranges that the file does not give take usual values");
    else if (fabs(given - used) > 1e-3 * (1 + fabs(used)))
        dg_report(tir->notes, entry->where, "on a vehicle, %s is %g and not %g, in SI units", key,
                  used, given);
}

/* A tyre that was tested one way only, as in braking, is trusted as far the other way. */
static double reach(const range_rule *rule, double own, double opposite)
{
    const double end = own >= rule->least ? own : opposite >= rule->least ? opposite : rule->usual;
    return dg_min(end, rule->most);
}

static dg_interval span_about_zero(const range_rule *rule, double low, double high)
{
    return (dg_interval){-reach(rule, -low, high), reach(rule, high, -low)};
}

static void note_span(const dg_tir *tir, const range_rule *rule, dg_interval given,
                      dg_interval used)
{
    note_end(tir, rule->low, given.low, used.low);
    note_end(tir, rule->high, given.high, used.high);
}

static bool resembles(dg_tire_curve curve, dg_tire_curve nominal)
{
    const double grip = curve.d / nominal.d, stiffness = curve.stiffness / nominal.stiffness;
    return grip > 0.2 && grip < 3 && stiffness > 0.05 && stiffness < 20 &&
           fabs(curve.sh - nominal.sh) < 0.1 && fabs(curve.sv - nominal.sv) < fabs(curve.d) / 2;
}

static bool is_sound(const dg_magic_formula *t, double load, double camber)
{
    const dg_tire_point nominal = {.load = t->nominal_load, .friction = 1};
    const dg_tire_point at = {.load = load, .camber = camber, .friction = 1};
    return resembles(dg_longitudinal_curve(t, &at), dg_longitudinal_curve(t, &nominal)) &&
           resembles(dg_lateral_curve(t, &at), dg_lateral_curve(t, &nominal));
}

static double last_sound_camber(const dg_magic_formula *t, double end)
{
    for (int i = 1; i <= STEPS; i++)
        if (!is_sound(t, t->nominal_load, end * i / STEPS))
            return end * (i - 1) / STEPS;
    return end;
}

static double last_sound_load(const dg_magic_formula *t, double end)
{
    double last = t->nominal_load;
    for (int i = STEPS - 1; i >= 0; i--) {
        const double load = end + (t->nominal_load - end) * i / STEPS;
        if (!is_sound(t, load, 0) || !is_sound(t, load, t->cambers.low) ||
            !is_sound(t, load, t->cambers.high))
            break;
        last = load;
    }
    return last;
}

static void settle_loads(const dg_tir *tir)
{
    dg_magic_formula *t = tir->tire;
    const double nominal = t->nominal_load;
    const double low = t->fzmin <= nominal ? t->fzmin : 0;
    const double high = t->fzmax >= nominal ? t->fzmax : USUAL_LOAD * nominal;
    t->loads = (dg_interval){last_sound_load(t, dg_max(low, LEAST_LOAD * nominal)),
                             last_sound_load(t, dg_min(high, MOST_LOAD * nominal))};
    note_end(tir, "FZMIN", t->fzmin, t->loads.low);
    note_end(tir, "FZMAX", t->fzmax, t->loads.high);
}

void dg_tir_settle_ranges(const dg_tir *tir)
{
    dg_magic_formula *t = tir->tire;
    const dg_interval angles = span_about_zero(&ALPHA, t->alpmin, t->alpmax);
    const dg_interval cambers = span_about_zero(&GAMMA, t->cammin, t->cammax);
    t->slips[0] = span_about_zero(&KAPPA, t->kpumin, t->kpumax);
    t->slips[1] = (dg_interval){tan(angles.low), tan(angles.high)};
    t->cambers =
        (dg_interval){last_sound_camber(t, cambers.low), last_sound_camber(t, cambers.high)};
    note_span(tir, &KAPPA, (dg_interval){t->kpumin, t->kpumax}, t->slips[0]);
    note_span(tir, &ALPHA, (dg_interval){t->alpmin, t->alpmax}, angles);
    note_span(tir, &GAMMA, (dg_interval){t->cammin, t->cammax}, t->cambers);
    settle_loads(tir);
}
