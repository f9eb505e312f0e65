/* A vehicle trusts a fit over its stated ranges, where they make sense, and no further than it
 * keeps its grip and its stiffness, and its shifts stay small. */
#include "physics/tire/fit.h"

#include "base/geometry.h"

#define STEPS 100
#define LEAST_LOAD 1e-9 /* of the nominal load, as are the next two */
#define USUAL_LOAD 2.5
#define MOST_LOAD 10

/* A range about zero. An end nearer than `least` is no range at all. */
typedef struct range_rule {
    double least, usual, most;
} range_rule;

static const range_rule KAPPA = {0.05, 1, 100};
static const range_rule ALPHA = {0.05, 1, 1.57};
static const range_rule GAMMA = {0.005, 0.2, DG_PI / 2};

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

static bool resembles(dg_tire_curve curve, dg_tire_curve nominal)
{
    const double grip = curve.d / nominal.d, stiffness = curve.stiffness / nominal.stiffness;
    return grip > 0.2 && grip < 3 && stiffness > 0.05 && stiffness < 20 &&
           fabs(curve.sh - nominal.sh) < 0.1 && fabs(curve.sv - nominal.sv) < fabs(curve.d) / 2;
}

static bool is_sound(const dg_tir_data *t, double load, double camber)
{
    const dg_tire_point nominal = {.load = t->nominal_load, .friction = 1};
    const dg_tire_point at = {.load = load, .camber = camber, .friction = 1};
    return resembles(dg_longitudinal_curve(t, &at), dg_longitudinal_curve(t, &nominal)) &&
           resembles(dg_lateral_curve(t, &at), dg_lateral_curve(t, &nominal));
}

static double last_sound_camber(const dg_tir_data *t, double end)
{
    for (int i = 1; i <= STEPS; i++)
        if (!is_sound(t, t->nominal_load, end * i / STEPS))
            return end * (i - 1) / STEPS;
    return end;
}

static double last_sound_load(const dg_tir_data *t, dg_interval cambers, double end)
{
    double last = t->nominal_load;
    for (int i = STEPS - 1; i >= 0; i--) {
        const double load = end + (t->nominal_load - end) * i / STEPS;
        if (!is_sound(t, load, 0) || !is_sound(t, load, cambers.low) ||
            !is_sound(t, load, cambers.high))
            break;
        last = load;
    }
    return last;
}

static void find_ranges(dg_tire_fit *fit)
{
    const dg_tir_data *t = &fit->data;
    const dg_interval cambers = span_about_zero(&GAMMA, t->cammin, t->cammax);
    fit->angles = span_about_zero(&ALPHA, t->alpmin, t->alpmax);
    fit->slips[0] = span_about_zero(&KAPPA, t->kpumin, t->kpumax);
    fit->slips[1] = (dg_interval){tan(fit->angles.low), tan(fit->angles.high)};
    fit->cambers =
        (dg_interval){last_sound_camber(t, cambers.low), last_sound_camber(t, cambers.high)};

    const double nominal = t->nominal_load;
    const double low = t->fzmin <= nominal ? t->fzmin : 0;
    const double high = t->fzmax >= nominal ? t->fzmax : USUAL_LOAD * nominal;
    fit->loads = (dg_interval){last_sound_load(t, fit->cambers, dg_max(low, LEAST_LOAD * nominal)),
                               last_sound_load(t, fit->cambers, dg_min(high, MOST_LOAD * nominal))};
}

static double camber_thrust(const dg_tir_data *t, double camber)
{
    const dg_tire_curve y = dg_lateral_curve(t, &(dg_tire_point){t->nominal_load, {0}, camber, 1});
    return y.stiffness * y.sh + y.sv;
}

/* In ISO's signs, Fx rises with kappa, Fy falls with alpha and gamma, and the trail is positive. */
static void find_signs(dg_tire_fit *fit, const dg_tire_curve curves[2])
{
    const dg_tir_data *t = &fit->data;
    const double nudge = 1e-4;
    fit->force_sign[0] = copysign(1, curves[0].stiffness);
    fit->force_sign[1] = -copysign(1, curves[1].stiffness);
    fit->moment_sign = t->qdz1 * t->ltr < 0 ? -fit->force_sign[1] : fit->force_sign[1];
    const double thrust = fit->force_sign[1] * (camber_thrust(t, nudge) - camber_thrust(t, -nudge));
    fit->camber_sign = thrust > 0 ? -1 : 1;
}

dg_tire_fit dg_tire_fit_of(const dg_tir_data *data)
{
    dg_tire_fit fit = {.data = *data};
    const dg_tire_point nominal = {.load = data->nominal_load, .friction = 1};
    const dg_tire_curve curves[2] = {dg_longitudinal_curve(data, &nominal),
                                     dg_lateral_curve(data, &nominal)};
    for (int i = 0; i < 2; i++) {
        const double shape = fabs(curves[i].c);
        fit.peak_tangent[i] = shape > 1.01 ? tan(DG_PI / 2 / shape) : 0;
    }
    find_signs(&fit, curves);
    find_ranges(&fit);
    return fit;
}
