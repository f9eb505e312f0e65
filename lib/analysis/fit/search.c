/* The search, by MINPACK's Levenberg-Marquardt, with the derivatives found side by side.
 *
 * MINPACK knows no bounds, so its steps are projected: a point outside them is run at the nearest
 * one inside, and moved there once it is accepted. An unknown is held at a bound by zeroing its
 * derivatives: for one iteration if the gradient presses it there, and for the rest of the pass if
 * a step has, since the others' steps would go on counting on a move that it cannot make. */
#include <cminpack.h>
#include <dlfcn.h>
#include <stdlib.h>

#include "analysis/fit/problem.h"
#include "base/random.h"

#define OFFSET 1           /* of MINPACK's x from a share, since its tolerance is relative to x */
#define FIRST_STEP 0.5     /* at most, in shares */
#define SUM_TOLERANCE 1e-5 /* of the sum of squares */
#define TOLERANCE 1e-6     /* of x; and an error that is as good as none */
#define PROGRESS 1e-3      /* the share of the error that a pass must remove to be worth another */
#define STALL 4            /* iterations, within which it must remove as much to go on */
#define FLAT 1e-7          /* a derivative that is only rounding */
#define FAILED 1e100       /* each residual of a run that fails */
#define ITERATIONS 100
#define SPARE_STARTS 30 /* for those at which the run fails */

/* In shares. The second sees past what changes only with a whole step, such as a shift's time. */
static const double DIFFERENCES[] = {1e-3, 3e-2};

typedef struct search search;

/* A run at the search's point, or the derivatives there by one unknown. */
typedef struct probe {
    dg_job job;
    const search *search;
    size_t unknown;
    double *out;
    size_t runs, failed_runs;
    dg_status status;
} probe;

struct search {
    dg_fit *fit;
    size_t m, n; /* residuals and unknowns */
    double x[FIT_MAX_UNKNOWNS], shares[FIT_MAX_UNKNOWNS];
    const double *residuals;      /* at those, while the derivatives are found */
    int sides;                    /* of the differences */
    int bounds[FIT_MAX_UNKNOWNS]; /* that the accepted point is at: -1, 0 or 1 */
    bool is_held[FIT_MAX_UNKNOWNS];
    probe probes[FIT_MAX_UNKNOWNS];
    dg_errors *errors; /* of the first run */
    double *fvec, *fjac, *work;

    size_t iterations_left;
    double earlier[STALL]; /* errors, by the iteration */
    double least;          /* error, from this start */
    double *best;          /* shares, from any */
    bool lacks_memory;
};

static void close_library(void *library)
{
    dlclose(library);
}

void dg_open_minpack(fit_loader *l)
{
    void **owned = dg_pool_adopt(l->r.pool, close_library);
    *owned = dlopen(DG_CMINPACK, RTLD_NOW | RTLD_LOCAL);
    l->fit->lmder = *owned ? dlsym(*owned, "lmder") : NULL;
}

static double dot(const double *a, const double *b, size_t count)
{
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += a[i] * b[i];
    return sum;
}

static bool try_point(probe *p, const double *shares, double *residuals)
{
    const dg_fit *fit = p->search->fit;
    if (fit->stopping || p->status == DG_NO_MEMORY)
        return false;
    p->status = dg_find_residuals(fit, shares, residuals, p->search->errors);
    p->runs++;
    p->failed_runs += p->status != DG_OK && !fit->stopping;
    return p->status == DG_OK;
}

static void evaluate(dg_job *job)
{
    probe *p = (probe *)job;
    try_point(p, p->search->shares, p->out);
}

/* Forwards, or backwards if that fails or leaves the bounds; or both. False if it finds none. */
static bool take_differences(probe *p, double size, double *moved)
{
    const search *s = p->search;
    double shares[FIT_MAX_UNKNOWNS], *share = &shares[p->unknown];
    int taken = 0;
    memcpy(shares, s->shares, sizeof shares);
    for (int way = 1; way >= -1 && taken < s->sides; way -= 2) {
        *share = s->shares[p->unknown] + way * size;
        if (*share < 0 || *share > 1 || !try_point(p, shares, moved))
            continue;
        for (size_t i = 0; i < s->m; i++) {
            const double slope = (moved[i] - s->residuals[i]) / (way * size);
            p->out[i] = taken ? (p->out[i] + slope) / 2 : slope;
        }
        taken++;
    }
    return taken && dot(p->out, p->out, s->m) > FLAT * FLAT;
}

static void differentiate(dg_job *job)
{
    probe *p = (probe *)job;
    double *moved = malloc(p->search->m * sizeof *moved);
    bool found = false;
    p->status = moved ? DG_OK : DG_NO_MEMORY;
    for (size_t i = 0;
         moved && !found && !p->search->is_held[p->unknown] && i < DG_COUNT(DIFFERENCES); i++)
        found = take_differences(p, DIFFERENCES[i], moved);
    if (!found)
        memset(p->out, 0, p->search->m * sizeof *p->out);
    free(moved);
}

static void run_probes(search *s, void (*run)(dg_job *), size_t count, double *out)
{
    dg_fit_info *info = &s->fit->info;
    for (size_t i = 0; i < count; i++)
        s->probes[i] = (probe){{.run = run}, s, i, .out = out + i * s->m, .status = DG_FAILED};
    dg_run_jobs(s->fit, s->probes, count, sizeof *s->probes);
    for (size_t i = 0; i < count; i++) {
        info->runs += s->probes[i].runs;
        info->failed_runs += s->probes[i].failed_runs;
        s->lacks_memory |= s->probes[i].status == DG_NO_MEMORY;
    }
    s->errors = NULL;
}

/* False if the run fails. */
static bool find_residuals(search *s, double *residuals)
{
    dg_fit_info *info = &s->fit->info;
    run_probes(s, evaluate, 1, residuals);
    if (s->probes[0].status != DG_OK) {
        for (size_t i = 0; i < s->m; i++)
            residuals[i] = FAILED;
        return false;
    }
    const double error = sqrt(dot(residuals, residuals, s->m));
    s->least = dg_min(s->least, error);
    if (!(error >= info->error)) {
        info->error = error;
        memcpy(s->best, s->shares, s->n * sizeof *s->best);
    }
    return true;
}

static void find_jacobian(search *s, const double *residuals, double *jacobian)
{
    for (size_t j = 0; j < s->n; j++) {
        s->is_held[j] |= s->bounds[j] * (s->x[j] - OFFSET - s->shares[j]) > 0;
        s->bounds[j] = (s->shares[j] == 1) - (s->shares[j] == 0);
        s->x[j] = OFFSET + s->shares[j];
    }
    s->residuals = residuals;
    run_probes(s, differentiate, s->n, jacobian);
    for (size_t j = 0; j < s->n; j++) {
        double *column = jacobian + j * s->m;
        if (s->bounds[j] * dot(column, residuals, s->m) < 0)
            memset(column, 0, s->m * sizeof *column);
    }
    s->iterations_left--;
    s->fit->info.iterations++;
}

/* Along a flat valley, it could go on gaining nothing that the data can show. */
static bool should_go_on(search *s)
{
    double *earlier = &s->earlier[s->iterations_left % STALL];
    const bool gains = s->least < (1 - PROGRESS) * *earlier;
    *earlier = s->least;
    return gains && s->iterations_left;
}

/* MINPACK asks for the residuals with 1, and with 2 for the Jacobian at the point that it has
 * accepted, which is the search's own x. Below 0 ends it. */
static int answer(void *user, int m, int n, const double *x, double *fvec, double *fjac, int stride,
                  int request)
{
    search *s = user;
    (void)m, (void)n, (void)stride;
    for (size_t j = 0; j < s->n; j++)
        s->shares[j] = dg_clamp(x[j] - OFFSET, 0, 1);
    if (request == 1 ? !find_residuals(s, fvec) && isinf(s->least) : !should_go_on(s))
        return -1;
    if (request == 2)
        find_jacobian(s, fvec, fjac);
    return s->fit->stopping || s->lacks_memory ? -1 : 0;
}

/* Returns MINPACK's `info`. The unknowns are scaled by their ranges alone. */
static int take_pass(search *s)
{
    __typeof__(lmder) *minimise;
    memcpy(&minimise, &s->fit->lmder, sizeof minimise);
    double scales[FIT_MAX_UNKNOWNS], work[4][FIT_MAX_UNKNOWNS];
    int pivots[FIT_MAX_UNKNOWNS], counts[2];
    for (size_t j = 0; j < s->n; j++) {
        s->x[j] = dg_clamp(s->x[j], OFFSET, OFFSET + 1);
        scales[j] = 1;
        s->is_held[j] = false;
    }
    for (size_t i = 0; i < STALL; i++)
        s->earlier[i] = INFINITY;
    return minimise(answer, s, (int)s->m, (int)s->n, s->x, s->fvec, s->fjac, (int)s->m,
                    SUM_TOLERANCE, TOLERANCE, 0, INT32_MAX, scales, 2,
                    FIRST_STEP / sqrt(dot(s->x, s->x, s->n)), 0, &counts[0], &counts[1], pivots,
                    work[0], work[1], work[2], work[3], s->work);
}

/* A failed run, a bound or a jump in the residuals can shrink MINPACK's steps until it ends short
 * of the minimum. So it begins again, for as long as that helps. False if the first run fails. */
static bool descend(search *s)
{
    dg_fit_info *info = &s->fit->info;
    s->iterations_left = s->fit->def.iterations ? s->fit->def.iterations : ITERATIONS;
    s->least = INFINITY;
    bool gains = true, ended = false;
    while (gains && s->iterations_left && !s->fit->stopping && !s->lacks_memory) {
        const double before = s->least;
        ended = take_pass(s) > 0;
        gains = s->least < (1 - PROGRESS) * before && s->least > TOLERANCE;
    }
    if (s->least <= info->error)
        info->converged = ended || (!gains && !s->fit->stopping);
    return isfinite(s->least);
}

/* The scene's own values, then the middle of the bounds, then anywhere. */
static void choose_start(search *s, size_t index)
{
    uint64_t state = index;
    for (size_t j = 0; j < s->n; j++) {
        const fit_unknown *u = &s->fit->unknowns.items[j];
        s->x[j] =
            OFFSET + (index > 1                         ? dg_random_share(&state)
                      : index || isnan(u->value.before) ? 0.5
                                                        : dg_share_of_value(u, u->value.before));
    }
}

static void clear_errors(void *errors)
{
    dg_errors_clear(errors);
}

/* Differences to both sides are exact enough to show unknowns whose effects are the same. */
static void assess_best(search *s)
{
    memcpy(s->shares, s->best, s->n * sizeof *s->best);
    memset(s->is_held, 0, sizeof s->is_held);
    s->sides = 2;
    s->residuals = s->fvec;
    if (find_residuals(s, s->fvec))
        run_probes(s, differentiate, s->n, s->fjac);
    if (!s->fit->stopping && !s->lacks_memory)
        dg_assess(s->fit, s->best, s->fvec, s->fjac);
}

bool dg_search(dg_fit *fit, double *shares, dg_errors *errors)
{
    dg_pool *pool = &fit->pool;
    const size_t m = dg_residual_count(fit), n = fit->unknowns.count;
    dg_errors *first = DG_NEW(pool, dg_errors, 1);
    *dg_pool_adopt(pool, clear_errors) = first;
    search s = {fit, m, n, .sides = 1, .errors = first, .best = shares};
    s.fvec = DG_NEW(pool, double, m);
    s.fjac = DG_NEW(pool, double, m *n);
    s.work = DG_NEW(pool, double, m);
    const size_t wanted = fit->def.starts ? fit->def.starts : 1;
    for (size_t i = 0, done = 0;
         done < wanted && i - done < SPARE_STARTS && !fit->stopping && !s.lacks_memory; i++) {
        choose_start(&s, i);
        done += descend(&s);
    }
    const bool found = !isnan(fit->info.error);
    if (found)
        assess_best(&s);
    if (s.lacks_memory)
        dg_pool_exhausted(pool);
    if (!found && !fit->stopping) {
        dg_report(errors, DG_NOWHERE, "all %zu runs failed, the first like this:", fit->info.runs);
        dg_errors_move(errors, first, DG_NOWHERE);
    }
    return found;
}
