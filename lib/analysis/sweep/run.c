#include "analysis/sweep/run.h"

#include "base/assert.h"
#include "vehicle/vehicle.h"

typedef struct tally {
    double last, min, max;
    double sum, lost; /* Neumaier's sum, so that a long run's mean keeps its digits */
    size_t count;
} tally;

typedef struct trial {
    sweep_run *run;
    dg_errors errors;
    dg_scene *scene;
    double *values;
    const char **texts;
} trial;

/* Samples change fastest, and are the same at every point of the grid. */
static dg_status load(trial *t)
{
    const sweep_plan *plan = t->run->plan;
    const size_t number = t->run->row.run;
    DG_ASSERT(number < plan->runs && plan->samples > 0);
    dg_pool *pool = &t->run->pool;
    dg_setting *settings = DG_NEW(pool, dg_setting, plan->axes.count);
    for (size_t i = 0; i < plan->axes.count; i++) {
        const sweep_axis *axis = &plan->axes.items[i];
        const sweep_value value =
            axis->is_sampled ? dg_axis_draw(pool, axis, plan->seed, number % plan->samples)
                             : axis->values.items[number / axis->stride % axis->values.count];
        settings[i] = (dg_setting){axis->path, value.text, axis->where.file, 0};
        t->values[i] = value.number;
        t->texts[i] = isnan(value.number) ? value.text : NULL;
    }
    const dg_status status =
        dg_load_variant(pool, plan, settings, plan->axes.count, &t->scene, &t->errors);
    if (status == DG_OK &&
        dg_scene_describe(t->scene)->column_count != dg_scene_describe(plan->scene)->column_count)
        return DG_REFUSE(&t->errors, DG_BAD_INPUT, "this run logs other columns than the rest");
    return status;
}

/* They have no counts, so that a host can tell each once for all runs. */
static void tell_notes(const trial *t)
{
    const dg_sources *host = dg_sources_of(t->run->plan->context);
    dg_pool *pool = &t->run->pool;
    const dg_error *note;
    const dg_entrant *entrant;
    if (!host->note)
        return;
    for (size_t i = 0; (note = dg_ground_note(dg_scene_ground(t->scene), i)); i++)
        host->note(host->user, note);
    for (size_t i = 0; (entrant = dg_scene_entrant(t->scene, i)); i++) {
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

static dg_status simulate(trial *t, tally *tallies)
{
    const sweep_plan *plan = t->run->plan;
    const dg_scene_info *info = dg_scene_describe(t->scene);
    const bool only_last = plan->statistics.count == 1 && plan->statistics.items[0] == SWEEP_LAST;
    dg_status status = dg_scene_start(t->scene, &t->errors);
    if (status != DG_OK)
        return status;
    while (status == DG_OK && !*t->run->stop) {
        const double *row = only_last && !info->finished ? NULL : dg_scene_row(t->scene);
        for (size_t i = 0; row && i < info->column_count; i++)
            observe(&tallies[i], row[i]);
        if (info->finished)
            break;
        status = dg_scene_step(t->scene, &t->errors);
    }
    const dg_status stopped = dg_scene_stop(t->scene, &t->errors);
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
    trial *t = argument;
    sweep_run *run = t->run;
    const sweep_plan *plan = run->plan;
    const size_t logged = dg_scene_describe(plan->scene)->column_count;
    tally *tallies = DG_NEW(&run->pool, tally, logged);
    run->row.values = t->values = DG_NEW(&run->pool, double, plan->columns.count);
    run->row.texts = t->texts = DG_NEW(&run->pool, const char *, plan->columns.count);
    dg_status status = load(t);
    if (status == DG_OK)
        status = simulate(t, tallies);
    if (status == DG_NO_MEMORY)
        dg_pool_exhausted(&run->pool);
    tell_notes(t);

    double *value = t->values + plan->axes.count;
    for (size_t i = 0; i < logged; i++)
        DG_EACH (const sweep_statistic, statistic, plan->statistics)
            *value++ = status == DG_OK ? statistic_of(&tallies[i], *statistic) : NAN;
    DG_ASSERT(value + 1 == t->values + plan->columns.count);
    *value = t->scene ? dg_scene_describe(t->scene)->time : NAN;
    run->row.error = status == DG_OK ? NULL : explain(&run->pool, &t->errors);
}

void dg_simulate_run(dg_job *job)
{
    trial t = {.run = (sweep_run *)job};
    t.run->has_row = dg_pool_run(&t.run->pool, make_row, &t);
    dg_scene_destroy(t.scene);
    dg_errors_clear(&t.errors);
}
