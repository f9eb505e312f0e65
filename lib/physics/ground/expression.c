/* Forward differentiation, with a bound on the second derivative carried along by the chain rule:
 *
 *     |f(u)''| <= |f''| |u'|^2 + |f'| |u''|        |(u v)''| <= |u''| |v| + 2 |u'| |v'| + |u| |v''|
 *
 * Each factor is taken at its largest within the disc. */
#include "physics/ground/expression.h"

#include "base/trig.h"

/* Adding and subtracting this rounds to a whole number, which is left in the sum's lowest bits. */
#define ROUNDER 0x1.8p52
/* Beyond this either way, an exponential is infinite or zero. */
#define MAX_EXPONENT 708.0

typedef struct jet {
    dg_quad z, dx, dy, curvature;
} jet;

/* A function's value and derivative, and bounds on its first two derivatives nearby. */
typedef struct series {
    dg_quad value, derivative, first, second;
} series;

/* 2^n e^r, with ln 2 in two parts, and the Pade approximant of degree 6 for |r| <= ln 2 / 2. */
DG_INLINE dg_quad exp4(dg_quad x)
{
    x = dg_min4(dg_splat(MAX_EXPONENT + 1.7), x);
    const dg_quad shifted = x * M_LOG2E + (ROUNDER + 1023), n = shifted - (ROUNDER + 1023);
    const dg_quad r = x - n * 0x1.62e42fefa38p-1 - n * 0x1.ef35793c7673p-45, r2 = r * r;
    const dg_quad even = 665280 + r2 * (75600 + r2 * (840 + r2));
    const dg_quad odd = r * (332640 + r2 * (10080 + r2 * 42));
    typedef uint64_t words __attribute__((vector_size(sizeof(dg_quad))));
    return dg_keep(~(x < -MAX_EXPONENT),
                   (even + odd) / (even - odd) * (dg_quad)((words)shifted << 52));
}

/* For arguments within `spread` of z. */
DG_INLINE series series_of(dg_operator kind, dg_quad z, dg_quad spread, bool bounded)
{
    const dg_quad one = dg_splat(1);
    if (kind == DG_EXP) {
        const dg_quad value = exp4(z), most = bounded ? exp4(z + spread) : value;
        return (series){value, value, most, most};
    }
    if (kind == DG_SIN) {
        const dg_phasors p = dg_phasors_of(z - 2 * DG_PI * (z / (2 * DG_PI) + ROUNDER - ROUNDER));
        return (series){p.sin, p.cos, one, one};
    }
    if (kind == DG_ATAN)
        return (series){dg_atan4(z, one), 1 / (1 + z * z), one, 0.65 * one};
    const dg_quad most = 1 / dg_at_least(dg_abs4(z) - spread, 0); /* of 1 / |z| */
    if (kind == DG_RECIPROCAL)
        return (series){1 / z, -1 / (z * z), most * most, 2 * most * most * most};
    if (kind == DG_SQRT) {
        const dg_quad root = dg_sqrt4(z), first = dg_sqrt4(most) / 2;
        return (series){root, 0.5 / root, first, first * most / 2};
    }
    DG_ASSERT(kind == DG_LOG);
    return (series){{log(z[0]), log(z[1]), log(z[2]), log(z[3])}, 1 / z, most, most * most};
}

DG_INLINE jet add_scaled(jet a, double scale, const jet *b)
{
    return (jet){a.z + scale * b->z, a.dx + scale * b->dx, a.dy + scale * b->dy,
                 a.curvature + fabs(scale) * b->curvature};
}

DG_INLINE jet load(const dg_operand *o, const dg_discs *at, const jet *results)
{
    const dg_quad x = at->x - o->center[0], y = at->y - o->center[1];
    const dg_quad half_x = o->square[0] * x, half_y = o->square[1] * y;
    const jet own = {o->constant + o->linear[0] * at->x + o->linear[1] * at->y +
                         (half_x * x + half_y * y),
                     o->linear[0] + half_x + half_x, o->linear[1] + half_y + half_y,
                     dg_splat(2 * dg_max(fabs(o->square[0]), fabs(o->square[1])))};
    return o->result ? add_scaled(own, o->scale, &results[o->result]) : own;
}

/* The steepest that it is within `radius`. */
DG_INLINE dg_quad steepest(jet a, dg_quad radius)
{
    return dg_sqrt4(a.dx * a.dx + a.dy * a.dy) + a.curvature * radius;
}

DG_INLINE jet product(jet a, jet b, dg_quad radius)
{
    const dg_quad slope_a = steepest(a, radius), slope_b = steepest(b, radius);
    return (jet){a.z * b.z, a.dx * b.z + a.z * b.dx, a.dy * b.z + a.z * b.dy,
                 a.curvature * (dg_abs4(b.z) + slope_b * radius) + 2 * slope_a * slope_b +
                     b.curvature * (dg_abs4(a.z) + slope_a * radius)};
}

/* Where the two may cross there is a crease, and no bound. A NaN in either is kept. */
DG_INLINE jet maximum(jet a, jet b, dg_quad radius)
{
    const jet lead = add_scaled(a, -1, &b);
    const dg_mask first = lead.z > 0, apart = dg_abs4(lead.z) > steepest(lead, radius) * radius;
    return (jet){dg_pick(first, a.z, b.z) + 0 * lead.z, dg_pick(first, a.dx, b.dx),
                 dg_pick(first, a.dy, b.dy),
                 dg_pick(apart, dg_pick(first, a.curvature, b.curvature), dg_splat(INFINITY))};
}

DG_INLINE jet apply(const dg_operation *op, const dg_discs *at, bool bounded, const jet *results)
{
    const jet a = load(&op->a, at, results);
    if (op->kind == DG_COPY)
        return a;
    if (op->kind == DG_PRODUCT)
        return product(a, load(&op->b, at, results), at->radius);
    if (op->kind == DG_MAXIMUM)
        return maximum(a, load(&op->b, at, results), at->radius);
    const dg_quad slope = steepest(a, at->radius);
    const series f = series_of(op->kind, a.z, slope * at->radius, bounded);
    return (jet){f.value, f.derivative * a.dx, f.derivative * a.dy,
                 f.second * slope * slope + f.first * a.curvature};
}

/* Inlined once with bounds and once without, which drops all the work on them. */
DG_INLINE jet run(const dg_expression *e, const dg_discs *at, bool bounded)
{
    DG_ASSERT(e->count > 0 && e->count <= DG_MAX_OPERATIONS);
    jet results[DG_MAX_OPERATIONS + 1], *last = results;
    *last = (jet){{0}, {0}, {0}, {0}};
    for (const dg_operation *op = e->items; op < e->items + e->count; op++) {
        DG_ASSERT(results + op->a.result <= last && results + op->b.result <= last);
        const jet own = apply(op, at, bounded, results);
        const jet weighted = {op->weight * own.z, op->weight * own.dx, op->weight * own.dy,
                              fabs(op->weight) * own.curvature};
        const jet sum = add_scaled(weighted, op->carry, &results[op->carried]);
        *++last = (jet){sum.z, sum.dx, sum.dy, bounded ? sum.curvature : dg_splat(0)};
    }
    return *last;
}

static DG_WIDE void evaluate(const dg_expression *e, const dg_discs *at, bool bounded,
                             dg_tangents *out)
{
    const jet j = bounded ? run(e, at, true) : run(e, at, false);
    *out = (dg_tangents){j.z, j.dx, j.dy, j.curvature, {0}};
}

void dg_expression_tangents(const void *user, const dg_discs *discs, bool bounded, dg_tangents *out)
{
    evaluate(user, discs, bounded, out);
}

double dg_expression_at(void *user, double x, double y)
{
    dg_tangents t;
    evaluate(user, &(dg_discs){dg_splat(x), dg_splat(y), {0}}, false, &t);
    return t.z[0];
}
