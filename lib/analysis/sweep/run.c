/* One run of a sweep, from its number to its row. */
#include "analysis/sweep/plan.h"
#include "vehicle/vehicle.h"

typedef struct tally {
    double last, min, max;
    double sum, lost; /* Neumaier's sum, so that a long run's mean keeps its digits */
    size_t count;
} tally;

/* Samples change fastest, and are the same at every point of the grid. */
static dg_status load(sweep_run *run, double *values, const char **texts)
{
    const sweep_plan *plan = run->plan;
    const size_t number = run->row.run;
    DG_ASSERT(number < plan->runs && plan->samples > 0);
    dg_pool *pool = &run->pool;
    dg_setting *settings = DG_NEW(pool, dg_setting, plan->axes.count);
    for (size_t i = 0; i < plan->axes.count; i++) {
        const sweep_axis *axis = &plan->axes.items[i];
        const sweep_value value =
            axis->is_sampled ? dg_axis_draw(pool, axis, plan->seed, number % plan->samples)
                             : axis->values.items[number / axis->stride % axis->values.count];
        settings[i] = (dg_setting){axis->path, value.text, axis->where.file, 0};
        values[i] = value.number;
        texts[i] = isnan(value.number) ? value.text : NULL;
    }
    const dg_status status =
        dg_load_variant(pool, plan, settings, plan->axes.count, &run->scene, &run->errors);
    if (status == DG_OK &&
        dg_scene_describe(run->scene)->column_count != dg_scene_describe(plan->scene)->column_count)
        return DG_REFUSE(&run->errors, DG_BAD_INPUT, "this run logs other columns than the rest");
    return status;
}

/* They have no counts, so that a host can tell each once for all runs. */
static void tell_notes(sweep_run *run)
{
    const dg_sources *host = dg_sources_of(run->plan->context);
    dg_pool *pool = &run->pool;
    const dg_error *note;
    const dg_entrant *entrant;
    if (!host->note)
        return;
    for (size_t i = 0; (note = dg_ground_note(dg_scene_ground(run->scene), i)); i++)
        host->note(host->user, note);
    for (size_t i = 0; (entrant = dg_scene_entrant(run->scene, i)); i++) {
        const dg_statistics *counts = dg_vehicle_statistics(entrant->vehicle);
        const char *doubts[] = {
            counts->saturations ? dg_format(pool, "%s was out of range and was limited",
                                            counts->last_saturated->info.path)
                                : NULL,
            counts->unconverged ? "the solver stopped short of the exact answer" : NULL};
        for (size_t k = 0; k < DG_COUNT(doubts); k++)
            if (doubts[k])
                host->note(host->user,
                           &(dg_error){.message = dg_format(pool, "%s: in some runs, %s",
                                                            entrant->id, doubts[k])});
    }
}

/* A field that is unset reads as NaN, and is left out. */
static void observe(tally *sofar, double value)
{
    sofar->last = value;
    if (isnan(value))
        return;
    const double sum = sofar->sum + value;
    sofar->lost +=
        fabs(sofar->sum) >= fabs(value) ? sofar->sum - sum + value : value - sum + sofar->sum;
    sofar->sum = sum;
    sofar->min = !sofar->count || value < sofar->min ? value : sofar->min;
    sofar->max = !sofar->count || value > sofar->max ? value : sofar->max;
    sofar->count++;
}

static double statistic_of(const tally *all, sweep_statistic statistic)
{
    if (statistic == SWEEP_LAST || !all->count)
        return all->last;
    if (statistic == SWEEP_MEAN)
        return fmin(fmax((all->sum + all->lost) / (double)all->count, all->min), all->max);
    return statistic == SWEEP_MIN ? all->min : all->max;
}

static dg_status simulate(sweep_run *run, tally *tallies)
{
    const sweep_plan *plan = run->plan;
    const dg_scene_info *info = dg_scene_describe(run->scene);
    const bool only_last = plan->statistics.count == 1 && plan->statistics.items[0] == SWEEP_LAST;
    dg_status status = dg_scene_start(run->scene, &run->errors);
    if (status != DG_OK)
        return status;
    while (status == DG_OK && !*run->stop) {
        const double *row = only_last && !info->finished ? NULL : dg_scene_row(run->scene);
        for (size_t i = 0; row && i < info->column_count; i++)
            observe(&tallies[i], row[i]);
        if (info->finished)
            break;
        status = dg_scene_step(run->scene, &run->errors);
    }
    const dg_status stopped = dg_scene_stop(run->scene, &run->errors);
    return status == DG_OK ? stopped : status;
}

static const char *explain(dg_pool *pool, dg_errors *errors)
{
    const dg_words lines = dg_split(pool, dg_errors_text(errors), "\n");
    const char *text = lines.count ? lines.items[0] : "failed";
    for (size_t i = 1; i < lines.count; i++)
        text = dg_format(pool, "%s; %s", text, lines.items[i]);
    return text;
}

static void make_row(void *argument)
{
    sweep_run *run = argument;
    const sweep_plan *plan = run->plan;
    const size_t logged = dg_scene_describe(plan->scene)->column_count;
    tally *tallies = DG_NEW(&run->pool, tally, logged);
    double *values = DG_NEW(&run->pool, double, plan->columns.count);
    const char **texts = DG_NEW(&run->pool, const char *, plan->columns.count);
    dg_status status = load(run, values, texts);
    if (status == DG_OK)
        status = simulate(run, tallies);
    if (status == DG_NO_MEMORY)
        dg_pool_exhausted(&run->pool);
    tell_notes(run);

    double *value = values + plan->axes.count;
    for (size_t i = 0; i < logged; i++)
        DG_EACH (const sweep_statistic, statistic, plan->statistics)
            *value++ = status == DG_OK ? statistic_of(&tallies[i], *statistic) : NAN;
    DG_ASSERT(value + 1 == values + plan->columns.count);
    *value = run->scene ? dg_scene_describe(run->scene)->time : NAN;
    run->row.values = values;
    run->row.texts = texts;
    run->row.error = status == DG_OK ? NULL : explain(&run->pool, &run->errors);
}

void dg_simulate_run(dg_job *job)
{
    sweep_run *run = (sweep_run *)job;
    run->has_row = dg_pool_run(&run->pool, make_row, run);
    dg_scene_destroy(run->scene);
    dg_errors_clear(&run->errors);
}
