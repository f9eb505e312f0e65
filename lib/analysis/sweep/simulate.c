/* One run, from its number to its row. */
#include <math.h>
#include <stdlib.h>

#include "analysis/sweep/sweep.h"
#include "base/errors.h"
#include "base/number.h"

typedef struct tally {
    double last, min, max;
    double sum, lost; /* Neumaier's sum, so that a long run's mean keeps its digits */
    size_t count;
} tally;

typedef struct trial {
    const sweep_plan *plan;
    size_t run;
    const _Atomic bool *stop;
    dg_pool pool;
    dg_errors *errors;
    dg_scene *scene;
    dg_words cells;
    char *row;
} trial;

static void add_number(trial *t, double number)
{
    *DG_PUSH(&t->pool, t->cells) = isnan(number) ? "" : dg_copy(&t->pool, dg_exact(number).text);
}

/* Samples change fastest, and are the same at every point of the grid. */
static dg_status load(trial *t)
{
    const sweep_plan *plan = t->plan;
    dg_scene_def def = plan->scene;
    dg_setting *settings = DG_NEW(&t->pool, dg_setting, def.setting_count + plan->axes.count);
    for (size_t i = 0; i < def.setting_count; i++)
        settings[i] = def.settings[i];
    def.settings = settings;
    DG_EACH (const sweep_axis, axis, plan->axes) {
        const sweep_value value =
            axis->is_sampled ? sweep_draw(&t->pool, axis, plan->seed, t->run % plan->samples)
                             : axis->values.items[t->run / axis->stride % axis->values.count];
        settings[def.setting_count++] = (dg_setting){axis->path, value.text, axis->option, 0};
        *DG_PUSH(&t->pool, t->cells) = value.cell;
    }
    const dg_status status = dg_scene_load(plan->context, &def, &t->scene, t->errors);
    cli_note_ground(dg_scene_ground(t->scene));
    return status;
}

/* What `run` warns of. It has no counts, so that it is said once for all runs. */
static void note_doubts(trial *t)
{
    const dg_entrant *entrant;
    for (size_t i = 0; (entrant = dg_scene_entrant(t->scene, i)); i++) {
        const dg_statistics *counts = dg_vehicle_statistics(entrant->vehicle);
        const char *doubts[] = {
            counts->saturations ? dg_format(&t->pool, "%s was out of range and was limited",
                                            dg_field_describe(counts->last_saturated)->path)
                                : NULL,
            counts->unconverged ? "the solver stopped short of the exact answer" : NULL};
        for (size_t k = 0; k < DG_COUNT(doubts); k++)
            if (doubts[k])
                cli_note(NULL, &(dg_error){.message = dg_format(&t->pool, "%s: in some runs, %s",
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
    const dg_scene_info *info = dg_scene_describe(t->scene);
    const bool only_last =
        t->plan->statistics.count == 1 && t->plan->statistics.items[0] == SWEEP_LAST;
    dg_status status = dg_scene_start(t->scene, t->errors);
    if (status != DG_OK)
        return status;
    while (status == DG_OK && !*t->stop) {
        const double *row = only_last && !info->finished ? NULL : dg_scene_row(t->scene);
        for (size_t i = 0; row && i < t->plan->columns; i++)
            observe(&tallies[i], row[i]);
        if (info->finished)
            break;
        status = dg_scene_step(t->scene, t->errors);
    }
    const dg_status stopped = dg_scene_stop(t->scene, t->errors);
    note_doubts(t);
    return status == DG_OK ? stopped : status;
}

static const char *explain(trial *t)
{
    const dg_words lines = dg_split(&t->pool, dg_errors_text(t->errors), "\n");
    const char *text = lines.count ? lines.items[0] : "failed";
    for (size_t i = 1; i < lines.count; i++)
        text = dg_format(&t->pool, "%s; %s", text, lines.items[i]);
    return cli_csv_cell(&t->pool, text);
}

static char *join(dg_words cells)
{
    size_t size = 1;
    DG_EACH (const char *, cell, cells)
        size += strlen(*cell) + 1;
    char *row = malloc(size), *end = row;
    for (size_t i = 0; row && i < cells.count; i++)
        end = stpcpy(stpcpy(end, i ? "," : ""), cells.items[i]);
    return row;
}

/* Running out of memory says nothing about the run, so it makes no row. */
static void make_row(void *argument)
{
    trial *t = argument;
    tally *tallies = DG_NEW(&t->pool, tally, t->plan->columns);
    dg_status status = load(t);
    if (status == DG_OK && dg_scene_describe(t->scene)->column_count != t->plan->columns)
        status = DG_REFUSE(t->errors, DG_BAD_INPUT, "this run logs other columns than the rest");
    if (status == DG_OK)
        status = simulate(t, tallies);
    if (status == DG_NO_MEMORY || *t->stop)
        return;
    for (size_t i = 0; i < t->plan->columns; i++)
        DG_EACH (const sweep_statistic, statistic, t->plan->statistics)
            add_number(t, status == DG_OK ? statistic_of(&tallies[i], *statistic) : NAN);
    add_number(t, t->scene ? dg_scene_describe(t->scene)->time : NAN);
    const char *error = status == DG_OK ? "" : explain(t);
    *DG_PUSH(&t->pool, t->cells) = error;
    t->row = join(t->cells);
}

char *sweep_simulate(const sweep_plan *plan, size_t run, const _Atomic bool *stop)
{
    trial t = {.plan = plan, .run = run, .stop = stop, .errors = dg_errors_create()};
    if (t.errors)
        dg_pool_run(&t.pool, make_row, &t);
    dg_scene_destroy(t.scene);
    dg_errors_destroy(t.errors);
    dg_pool_free(&t.pool);
    return t.row;
}
