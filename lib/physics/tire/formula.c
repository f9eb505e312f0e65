/* The steady state without turn slip: Pacejka, Tire and Vehicle Dynamics (2012), section 4.3.2,
 * whose equation numbers these are. As in MFeval, alpha and gamma enter as angles, the vertical
 * shifts scale with the friction itself, and the trail and the arm of Fx scale with FNOMIN.
 * Terms that a version lacks hold their neutral values, so that most lines serve both. */
#include "physics/tire/formula.h"

#include "base/geometry.h"

#define TINY 1e-12

static double nonzero(double divisor)
{
    return fabs(divisor) < TINY ? copysign(TINY, divisor) : divisor;
}

static double cos_atan(double x)
{
    return 1 / sqrt(1 + x * x);
}

static double quadratic(double constant, double linear, double square, double x)
{
    return constant + (linear + square * x) * x;
}

/* C atan(Bx - E (Bx - atan Bx)). With E above 1 the curve would turn back on itself. */
static double magic_angle(double bx, double c, double e)
{
    return c * atan(bx - dg_min(e, 1) * (bx - atan(bx)));
}

static double load_change(const dg_tir_data *t, const dg_tire_point *at)
{
    return at->load / t->nominal_load - 1;
}

/* ---- Pure slip ---- */

/* 4.E9 to 4.E18 */
dg_tire_curve dg_longitudinal_curve(const dg_tir_data *t, const dg_tire_point *at)
{
    const double dfz = load_change(t, at), gamma = at->camber * t->lgax;
    const double lmux = t->lmux * at->friction;
    dg_tire_curve x = {
        .c = t->pcx1 * t->lcx,
        .d = (t->pdx1 + t->pdx2 * dfz) * quadratic(1, t->ppx3, t->ppx4, t->dpi) *
             (1 - t->pdx3 * gamma * gamma) * lmux,
        .stiffness = (t->pkx1 + t->pkx2 * dfz) * exp(t->pkx3 * dfz) *
                     quadratic(1, t->ppx1, t->ppx2, t->dpi) * t->lkx,
        .sh = (t->phx1 + t->phx2 * dfz) * t->lhx,
        .sv = (t->pvx1 + t->pvx2 * dfz) * t->lvx * lmux,
    };
    const double side = copysign(1, at->slip[0] + x.sh);
    x.b = x.stiffness / nonzero(x.c * x.d);
    x.e = quadratic(t->pex1, t->pex2, t->pex3, dfz) * (1 - t->pex4 * side) * t->lex;
    return x;
}

/* 4.E25 */
static double cornering_stiffness(const dg_tir_data *t, double load, double gamma)
{
    const double share = load / t->nominal_load;
    const double stiffest = (t->pky2 + t->pky5 * gamma * gamma) * (1 + t->ppy2 * t->dpi);
    return t->pky1 * (1 + t->ppy1 * t->dpi) * (1 - t->pky3 * fabs(gamma)) *
           sin(t->pky4 * atan(share / nonzero(stiffest))) * t->lky / share;
}

/* 4.E19 to 4.E30. Version 5.2 gives the shift that camber makes, and 6.1 the force. */
dg_tire_curve dg_lateral_curve(const dg_tir_data *t, const dg_tire_point *at)
{
    const double dfz = load_change(t, at), gamma = at->camber * t->lgay;
    const double lmuy = t->lmuy * at->friction;
    const double lift = (t->pvy3 + t->pvy4 * dfz) * gamma * t->lkyc * lmuy;
    const double thrust = (t->pky6 + t->pky7 * dfz) * (1 + t->ppy5 * t->dpi) * gamma * t->lkyc;
    dg_tire_curve y = {
        .c = t->pcy1 * t->lcy,
        .d = (t->pdy1 + t->pdy2 * dfz) * quadratic(1, t->ppy3, t->ppy4, t->dpi) *
             (1 - t->pdy3 * gamma * gamma) * lmuy,
        .stiffness = cornering_stiffness(t, at->load, gamma),
        .sh = (t->phy1 + t->phy2 * dfz) * t->lhy,
        .sv = (t->pvy1 + t->pvy2 * dfz) * t->lvy * lmuy + lift,
    };
    y.sh += t->is_6_1 ? (thrust - lift) / nonzero(y.stiffness) : t->phy3 * gamma * t->lkyc;
    const double side = copysign(1, at->slip[1] + y.sh);
    y.b = y.stiffness / nonzero(y.c * y.d);
    y.e = (t->pey1 + t->pey2 * dfz) *
          (1 + t->pey5 * gamma * gamma - (t->pey3 + t->pey4 * gamma) * side) * t->ley;
    return y;
}

/* ---- Combined slip ---- */

/* What slip in the other direction does to a force. One member is always neutral. */
typedef struct coupling {
    double weight;   /* the file's own G, or 1 */
    double crossing; /* on the ellipse, that slip times its stiffness over its peak; or 0 */
} coupling;

static double weighting(double b, double c, double e, double slip, double shift)
{
    return cos(magic_angle(b * (slip + shift), c, e)) / cos(magic_angle(b * shift, c, e));
}

static coupling by_ellipse(const dg_tire_curve *other, double other_slip)
{
    return (coupling){1, other->b * other->c * other_slip};
}

/* 4.E50 to 4.E57 */
static coupling couple_x(const dg_tir_data *t, const dg_tire_point *at, const dg_tire_curve *y)
{
    if (t->on_ellipse[0])
        return by_ellipse(y, at->slip[1]);
    const double b =
        (t->rbx1 + t->rbx3 * at->camber * at->camber) * cos_atan(t->rbx2 * at->slip[0]) * t->lxal;
    const double e = t->rex1 + t->rex2 * load_change(t, at);
    return (coupling){weighting(b, t->rcx1, e, at->slip[1], t->rhx1), 0};
}

/* 4.E59 to 4.E65 */
static coupling couple_y(const dg_tir_data *t, const dg_tire_point *at, const dg_tire_curve *x)
{
    if (t->on_ellipse[1])
        return by_ellipse(x, at->slip[0]);
    const double dfz = load_change(t, at);
    const double b = (t->rby1 + t->rby4 * at->camber * at->camber) *
                     cos_atan(t->rby2 * (at->slip[1] - t->rby3)) * t->lyka;
    const double e = t->rey1 + t->rey2 * dfz;
    return (coupling){weighting(b, t->rcy1, e, at->slip[0], t->rhy1 + t->rhy2 * dfz), 0};
}

/* On the ellipse, the curve is read at the length of the two normalised slips, and each direction
 * takes its share of that force. The vertical shift fades as the other direction slides. */
static dg_tire_line combine(const dg_tire_curve *curve, double slip, coupling by)
{
    const double own = curve->b * (slip + curve->sh), across = by.crossing / curve->c;
    const double bx = sqrt(own * own + across * across);
    const double secant = bx < TINY
                              ? curve->stiffness
                              : curve->d * sin(magic_angle(bx, curve->c, curve->e)) * curve->b / bx;
    return (dg_tire_line){by.weight * secant,
                          by.weight * (secant * curve->sh + curve->sv * cos_atan(by.crossing))};
}

/* The side force that longitudinal slip induces: 4.E66 and 4.E67. */
static double induced_force(const dg_tir_data *t, const dg_tire_point *at, double peak)
{
    return peak * (t->rvy1 + t->rvy2 * load_change(t, at) + t->rvy3 * at->camber) *
           cos_atan(t->rvy4 * at->slip[1]) * sin(t->rvy5 * atan(t->rvy6 * at->slip[0])) * t->lvyka;
}

/* ---- The aligning moment ---- */

/* atan sqrt(tan^2 alpha + (Kx kappa / Ky)^2). What it enters is even, so it needs no sign. */
static double equivalent_angle(double alpha, double kappa, const dg_tire_curve curves[2])
{
    const double along = kappa * curves[0].stiffness / nonzero(curves[1].stiffness);
    const double across = tan(alpha);
    return atan(sqrt(across * across + along * along));
}

/* 4.E40 to 4.E44 and 4.E73, with the camber terms that files have coefficients for. */
static double trail(const dg_tir_data *t, const dg_tire_point *at, const dg_tire_curve curves[2])
{
    const double dfz = load_change(t, at), gamma = at->camber * t->lgaz;
    const double alpha = at->slip[1] + t->qhz1 + t->qhz2 * dfz + (t->qhz3 + t->qhz4 * dfz) * gamma;
    const double b = quadratic(t->qbz1, t->qbz2, t->qbz3, dfz) *
                     (1 + t->qbz4 * gamma + t->qbz5 * fabs(gamma) + t->qbz6 * gamma * gamma) *
                     t->lky / (t->lmuy * at->friction);
    const double d = (t->qdz1 + t->qdz2 * dfz) * (1 - t->ppz1 * t->dpi) *
                     quadratic(1, t->qdz3, t->qdz4, gamma) * t->unloaded_radius * at->load /
                     t->fnomin * t->ltr;
    const double e = quadratic(t->qez1, t->qez2, t->qez3, dfz) *
                     (1 + (t->qez4 + t->qez5 * gamma) * (2 / DG_PI) * atan(b * t->qcz1 * alpha));
    return d * cos(magic_angle(b * equivalent_angle(alpha, at->slip[0], curves), t->qcz1, e));
}

/* 4.E37, 4.E38, 4.E45, 4.E47 and 4.E75 */
static double residual_moment(const dg_tir_data *t, const dg_tire_point *at,
                              const dg_tire_curve curves[2])
{
    const dg_tire_curve *y = &curves[1];
    const double dfz = load_change(t, at), gamma = at->camber * t->lgaz;
    const double lmuy = t->lmuy * at->friction;
    const double alpha = at->slip[1] + y->sh + y->sv / nonzero(y->stiffness);
    const double b = t->qbz9 * t->lky / lmuy + t->qbz10 * y->b * y->c;
    const double per_camber = (t->qdz8 + t->qdz9 * dfz) * (1 + t->ppz2 * t->dpi) +
                              (t->qdz10 + t->qdz11 * dfz) * fabs(gamma);
    const double d = ((t->qdz6 + t->qdz7 * dfz) * t->lres + per_camber * gamma * t->lkzc) *
                     t->unloaded_radius * lmuy;
    return d * cos_atan(b * equivalent_angle(alpha, at->slip[0], curves));
}

/* 4.E76 */
static double arm_of_fx(const dg_tir_data *t, const dg_tire_point *at, double fy)
{
    return (t->ssz1 + t->ssz2 * fy * at->load / t->fnomin +
            (t->ssz3 + t->ssz4 * load_change(t, at)) * at->camber) *
           t->unloaded_radius * t->ls;
}

/* In 6.1 the trail carries the side force of an upright tyre (4.E74); in 5.2, camber's too. */
static double trailing_force(const dg_tir_data *t, const dg_tire_point *at, coupling by,
                             dg_tire_line cambered)
{
    if (!t->is_6_1 || at->camber == 0)
        return dg_line_at(cambered, at->slip[1]);
    dg_tire_point upright = *at;
    upright.camber = 0;
    const dg_tire_curve curve = dg_lateral_curve(t, &upright);
    return dg_line_at(combine(&curve, at->slip[1], by), at->slip[1]);
}

dg_tire_response dg_tire_respond(const dg_tir_data *tire, const dg_tire_point *at)
{
    dg_tire_response r = {.curves = {dg_longitudinal_curve(tire, at), dg_lateral_curve(tire, at)}};
    const coupling by_kappa = couple_y(tire, at, &r.curves[0]);
    r.forces[0] = combine(&r.curves[0], at->slip[0], couple_x(tire, at, &r.curves[1]));
    r.forces[1] = combine(&r.curves[1], at->slip[1], by_kappa);
    const double trailing = trailing_force(tire, at, by_kappa, r.forces[1]);
    r.forces[1].offset += induced_force(tire, at, r.curves[1].d);

    const double fx = dg_line_at(r.forces[0], at->slip[0]);
    const double fy = dg_line_at(r.forces[1], at->slip[1]);
    r.moment = (residual_moment(tire, at, r.curves) - trail(tire, at, r.curves) * trailing) *
                   cos(at->slip[1]) +
               arm_of_fx(tire, at, fy) * fx;
    return r;
}
