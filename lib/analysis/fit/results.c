/* What a fit comes to: the runs before and after, their errors, and the tuning. */
#include "analysis/fit/problem.h"

/* A share that is this near to its bound is at it. */
#define AT_BOUND 1e-4

typedef struct whole_run {
    dg_job job;
    const dg_fit *fit;
    const double *shares;
    double *signals;
    dg_errors *errors;
    dg_status status;
} whole_run;

static void run_whole(dg_job *job)
{
    whole_run *run = (whole_run *)job;
    const dg_fit *fit = run->fit;
    for (size_t i = 0; i < fit->info.row_count * fit->signals.count; i++)
        run->signals[i] = NAN;
    run->status = dg_run_trial(fit, run->shares, 0, fit->info.row_count, run->signals, run->errors);
}

static dg_fit_residual residual_over(const dg_fit *fit, const fit_signal *signal, const bool *rows)
{
    dg_fit_residual sums = {0};
    for (size_t row = 0; row < fit->info.row_count; row++) {
        const double measured = signal->info.measured[row];
        if (!rows[row] || isnan(measured))
            continue;
        sums.count++;
        sums.measured += measured * measured;
        sums.before += pow(signal->before[row] - measured, 2);
        sums.after += pow(signal->after[row] - measured, 2);
    }
    const double count = sums.count ? (double)sums.count : NAN;
    return (dg_fit_residual){sums.count, sqrt(sums.measured / count), sqrt(sums.before / count),
                             sqrt(sums.after / count)};
}

bool dg_compare_runs(dg_fit *fit, const double *shares, dg_errors *errors)
{
    const size_t rows = fit->info.row_count, width = fit->signals.count, count = shares ? 2 : 1;
    whole_run runs[2] = {{{.run = run_whole}, fit, shares, .errors = errors},
                         {{.run = run_whole}, fit, .shares = NULL}};
    const whole_run *after = &runs[0], *before = &runs[count - 1];
    for (size_t i = 0; i < count; i++)
        runs[i].signals = DG_NEW(&fit->pool, double, rows *width);
    dg_run_jobs(fit, runs, count, sizeof *runs);
    if (before->status == DG_NO_MEMORY || after->status == DG_NO_MEMORY)
        dg_pool_exhausted(&fit->pool);
    fit->info.runs += count;
    for (size_t i = 0; i < width; i++) {
        fit_signal *signal = &fit->signals.items[i];
        for (size_t row = 0; row < rows; row++) {
            signal->before[row] = before->signals[row * width + i];
            signal->after[row] = after->signals[row * width + i];
        }
        signal->info.fitted = residual_over(fit, signal, fit->info.is_fitted);
        signal->info.held_out = residual_over(fit, signal, fit->info.is_held_out);
    }
    return after->status == DG_OK;
}

static void destroy_scene(void *scene)
{
    dg_scene_destroy(scene);
}

static void destroy_vehicle(void *vehicle)
{
    dg_vehicle_destroy(vehicle);
}

/* These calls have succeeded in the search, so only memory can be lacking. */
static void require(dg_pool *pool, dg_status status)
{
    if (status != DG_OK)
        dg_pool_exhausted(pool);
}

static bool is_as_in_graph(const dg_vehicle *vehicle, const dg_field *field)
{
    DG_EACH (dg_target, target, field->targets)
        if (!dg_values_equal(dg_read_value(vehicle, target->field),
                             dg_value_of(vehicle->model->values, target->field)))
            return false;
    return true;
}

/* A vehicle's tuning leaves out its controls, and what is as in the graph, which a preset would
 * then decide. So those that were fitted are added. `bare` has the tuning so far. */
static const char *add_unstated(dg_pool *pool, const fit_unknown *u, const dg_vehicle *fitted,
                                dg_vehicle *bare, size_t entrant, const char *text)
{
    DG_EACH (dg_gauge, target, u->targets) {
        const dg_field *field = target->column.field, *first = field->targets.items[0].field;
        if (target->column.entrant != entrant)
            continue;
        const dg_value value = dg_read_value(fitted, first);
        const bool is_stated = is_as_in_graph(fitted, field)
                                   ? strstr(dg_format(pool, "\n%s", text),
                                            dg_format(pool, "\n%s: ", field->info.path)) != NULL
                                   : dg_values_equal(value, dg_read_value(bare, first));
        if (field->info.type == DG_TRANSFORM || is_stated)
            continue;
        require(pool, dg_write_value(bare, field, value, NULL));
        text = dg_format(pool, "%s%s: %s\n", dg_same(text, "{}\n") ? "" : text, field->info.path,
                         dg_value_text(pool, field, value));
    }
    return text;
}

/* It is that of the first vehicle that is varied. What it cannot hold is in comments. */
static const char *tuning_of(dg_fit *fit, const dg_scene *scene)
{
    dg_pool *pool = &fit->pool;
    size_t entrant = 0, length = 0;
    for (size_t j = fit->unknowns.count; j--;)
        if (fit->unknowns.items[j].targets.count)
            entrant = fit->unknowns.items[j].targets.items[0].column.entrant;
    const dg_vehicle *fitted = scene->vehicles.items[entrant];
    require(pool, dg_vehicle_get_tuning(fitted, NULL, 0, &length, NULL));
    char *own = DG_NEW(pool, char, length + 1);
    require(pool, dg_vehicle_get_tuning(fitted, own, length + 1, NULL, NULL));
    dg_vehicle *bare = NULL;
    void **owned = dg_pool_adopt(pool, destroy_vehicle);
    require(pool, dg_vehicle_create(fitted->model, &bare, NULL));
    *owned = bare;
    dg_vehicle_set_tuning(bare, own, NULL);

    const char *text = own, *comments = "";
    DG_EACH (fit_unknown, u, fit->unknowns) {
        bool is_held = false;
        DG_EACH (dg_gauge, target, u->targets)
            is_held |= target->column.entrant == entrant;
        text = add_unstated(pool, u, fitted, bare, entrant, text);
        if (!is_held)
            comments =
                dg_format(pool, "%s# For the scene: %s=%s%s%s\n", comments, u->value.path,
                          dg_exact(u->value.after).text, *u->value.unit ? " " : "", u->value.unit);
    }
    return dg_format(pool, "%s%s", text, comments);
}

void dg_compose_tuning(dg_fit *fit, const double *shares)
{
    for (size_t j = 0; j < fit->unknowns.count; j++) {
        fit_unknown *u = &fit->unknowns.items[j];
        u->value.after = dg_value_at_share(u, shares[j]);
        u->value.bound = (shares[j] > 1 - AT_BOUND) - (shares[j] < AT_BOUND);
    }
    dg_scene **scene = (dg_scene **)dg_pool_adopt(&fit->pool, destroy_scene);
    require(&fit->pool, dg_load_trial(fit, &fit->pool, shares, scene, NULL));
    fit->info.tuning = tuning_of(fit, *scene);
}
