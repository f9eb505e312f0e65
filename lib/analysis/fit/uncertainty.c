/* How well the data determine each unknown.
 *
 * Errors e in the data move the unknowns by (J'J)^-1 J' e. The errors are taken to be like the
 * residuals, which are seldom independent: a signal whose residuals stay alike for tau samples has
 * only 1 / tau as many that count, and two signals may share their errors. With w the unknown's row
 * of (J'J)^-1 J', and C the covariance of the residuals of signals a and b,
 *
 *     variance = sum over a and b of  sqrt(tau_a tau_b) C_ab (w_a . w_b). */
#include "analysis/fit/problem.h"

/* An inflation is the factor by which the other unknowns raise the variance of one. */
#define RIDGE 1e-10     /* keeps all of them finite */
#define SINGULAR 1e6    /* beyond this, the differences' own errors are all that tell them apart */
#define ENTANGLED 10    /* beyond this, the others are to blame if it is vague */
#define VAGUE_SHARE 0.1 /* of the range */
#define VAGUE_RATIO 0.3 /* of a value whose bounds have one sign */
#define RIVALRY 0.4     /* of the part that its chief rival takes */

typedef struct assessment {
    dg_fit *fit;
    size_t m, n, width; /* residuals, unknowns and signals */
    const double *jacobian;
    double *norms;     /* of its columns */
    double *inverse;   /* of J'J, once those are 1 */
    double *noise;     /* sqrt(tau_a tau_b) C_ab */
    double *influence; /* w */
} assessment;

static double dot(const double *a, const double *b, size_t end, size_t stride)
{
    double sum = 0;
    for (size_t i = 0; i < end; i += stride)
        sum += a[i] * b[i];
    return sum;
}

/* By Gauss-Jordan elimination, in place. It is positive definite, so it needs no pivoting. */
static void invert(double *matrix, size_t n)
{
    for (size_t k = 0; k < n; k++) {
        double *pivot_row = matrix + k * n;
        const double pivot = pivot_row[k];
        pivot_row[k] = 1;
        for (size_t j = 0; j < n; j++)
            pivot_row[j] /= pivot;
        for (double *row = matrix; row < matrix + n * n; row += n) {
            const double share = row == pivot_row ? 0 : row[k];
            row[k] -= share;
            for (size_t j = 0; j < n; j++)
                row[j] -= share * pivot_row[j];
        }
    }
}

static void find_inverse(assessment *a)
{
    for (size_t j = 0; j < a->n; j++) {
        const double *column = a->jacobian + j * a->m;
        const double norm = sqrt(dot(column, column, a->m, 1));
        a->fit->unknowns.items[j].value.is_idle = norm == 0;
        a->norms[j] = norm > 0 ? norm : 1;
        a->inverse[j * a->n + j] = 1 + RIDGE;
        for (size_t k = 0; k < j; k++)
            a->inverse[j * a->n + k] = a->inverse[k * a->n + j] =
                dot(column, a->jacobian + k * a->m, a->m, 1) / a->norms[j] / a->norms[k];
    }
    invert(a->inverse, a->n);
}

/* tau = 1 + 2 (the sum of the autocorrelations, until two in a row sum to 0 or less). Long lags
 * are sampled. */
static double correlation_time(const double *samples, size_t count)
{
    const double power = dot(samples, samples, count, 1);
    double tau = -1;
    for (size_t lag = 0, step; power > 0 && lag + 1 < count; lag += 2 * step) {
        const double pair = dot(samples, samples + lag, count - lag, 1) +
                            dot(samples, samples + lag + 1, count - lag - 1, 1);
        if (pair <= 0)
            break;
        step = 1 + lag / 32;
        tau += 2 * (double)step * pair / power;
    }
    return dg_max(tau, 1);
}

/* Fitting hides a part of the errors: one of their independent samples for each unknown. */
static void find_noise(assessment *a, const double *residuals)
{
    const dg_fit *fit = a->fit;
    double *scales = DG_NEW(&a->fit->pool, double, a->width), independent = 0;
    for (size_t s = 0; s < a->width; s++) {
        const fit_signal *signal = &fit->signals.items[s];
        size_t count = 0;
        for (size_t row = fit->first_row; row < fit->end_row && signal->factor > 0; row++)
            if (fit->info.is_fitted[row] && !isnan(signal->info.measured[row]))
                a->influence[count++] = residuals[(row - fit->first_row) * a->width + s];
        const double own = (double)count / correlation_time(a->influence, count);
        scales[s] = count ? 1 / sqrt(own) : 0;
        independent += own;
    }
    const double hidden = dg_max(independent / dg_max(independent - (double)a->n, 1), 1);
    for (size_t s = 0; s < a->width; s++)
        for (size_t t = 0; t < a->width; t++)
            a->noise[s * a->width + t] =
                hidden * scales[s] * scales[t] * dot(residuals + s, residuals + t, a->m, a->width);
}

/* Of an unknown's share. */
static double deviation(const assessment *a, size_t j)
{
    memset(a->influence, 0, a->m * sizeof *a->influence);
    for (size_t k = 0; k < a->n; k++) {
        const double factor = a->inverse[j * a->n + k] / a->norms[j] / a->norms[k];
        for (size_t i = 0; i < a->m; i++)
            a->influence[i] += factor * a->jacobian[k * a->m + i];
    }
    double variance = 0;
    for (size_t s = 0; s < a->width; s++)
        for (size_t t = 0; t < a->width; t++)
            variance += a->noise[s * a->width + t] *
                        dot(a->influence + s, a->influence + t, a->m, a->width);
    return sqrt(dg_max(variance, 0));
}

/* The mix of the others' effects that is most like its own is in proportion to its row. */
static const char *const *find_rivals(const assessment *a, size_t j)
{
    const char **rivals = DG_NEW(&a->fit->pool, const char *, a->n), **next = rivals;
    const double *row = a->inverse + j * a->n;
    double chief = 0;
    for (size_t k = 0; k < a->n; k++)
        chief = k == j ? chief : dg_max(chief, fabs(row[k]));
    for (size_t k = 0; k < a->n; k++)
        if (k != j && fabs(row[k]) >= RIVALRY * chief)
            *next++ = a->fit->unknowns.items[k].value.path;
    return rivals;
}

void dg_assess(dg_fit *fit, const double *shares, const double *residuals, const double *jacobian)
{
    dg_pool *pool = &fit->pool;
    const size_t m = dg_residual_count(fit), n = fit->unknowns.count, width = fit->signals.count;
    assessment a = {fit, m, n, width, jacobian, .norms = DG_NEW(pool, double, n)};
    a.inverse = DG_NEW(pool, double, n *n);
    a.noise = DG_NEW(pool, double, width *width);
    a.influence = DG_NEW(pool, double, m);
    find_inverse(&a);
    find_noise(&a, residuals);
    for (size_t j = 0; j < n; j++) {
        fit_unknown *u = &fit->unknowns.items[j];
        dg_fit_value *v = &u->value;
        const double inflation = a.inverse[j * n + j], value = dg_value_at_share(u, shares[j]);
        const double share = v->is_idle || inflation > SINGULAR ? INFINITY : deviation(&a, j);
        v->uncertainty =
            share * (u->is_logarithmic ? value * log(v->high / v->low) : v->high - v->low);
        const bool is_vague = share > VAGUE_SHARE ||
                              (v->low * v->high > 0 && v->uncertainty > VAGUE_RATIO * fabs(value));
        if (inflation > ENTANGLED && is_vague)
            v->rivals = find_rivals(&a, j);
    }
}
