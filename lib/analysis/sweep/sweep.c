/* Hands a sweep's runs to its threads, and their rows to the host. */
#include <stdlib.h>

#include "analysis/sweep/plan.h"
#include "vehicle/access.h"

struct dg_sweep {
    dg_sweep_info info;
    sweep_plan plan;
    dg_thread_pool *threads;
    _Atomic bool stopping;

    bool *is_waiting;     /* by run: it is submitted, and has not begun */
    size_t waiting, next; /* how many are; none is before `next` */
    sweep_run *slots;     /* one for each thread, and one for the row that the host has */
    sweep_run *lent;      /* that one, or NULL */
};

typedef struct loading {
    dg_sweep *sweep;
    dg_sweep_def def;
    dg_status status;
} loading;

static void load(void *argument)
{
    loading *l = argument;
    dg_sweep *sweep = l->sweep;
    if (!dg_plan_sweep(&sweep->plan, &l->def))
        return;
    const size_t runs = sweep->plan.runs, wanted = l->def.threads ? l->def.threads : dg_cpu_count();
    sweep->threads =
        dg_thread_pool_create((size_t)dg_min((double)wanted, dg_min((double)runs, DG_MAX_THREADS)));
    const size_t threads = sweep->threads ? dg_thread_pool_size(sweep->threads) : 0;
    sweep->info = (dg_sweep_info){runs, sweep->plan.columns.count, threads, 0};
    sweep->is_waiting = DG_NEW(&sweep->plan.pool, bool, runs);
    sweep->slots = DG_NEW(&sweep->plan.pool, sweep_run, threads + 1);
    l->status = threads
                    ? DG_OK
                    : DG_REFUSE(sweep->plan.errors, DG_NO_MEMORY, "the system allows no thread");
}

static bool is_complete(const dg_sweep_def *def, const dg_scene_def *scene)
{
    for (size_t i = 0; i < def->axis_count; i++)
        if (!def->axes || !def->axes[i].path || !def->axes[i].values)
            return false;
    return def->axis_count && scene->file &&
           dg_settings_are_complete(scene->settings, scene->setting_count);
}

dg_status dg_sweep_load(const dg_context *context, const dg_sweep_def *def, dg_sweep **sweep,
                        dg_errors *errors)
{
    loading l = {.status = DG_BAD_INPUT};
    sweep_plan plan = {.errors = errors, .context = context};
    if (!dg_copy_sized(&l.def, sizeof l.def, def, errors) ||
        !dg_copy_sized(&plan.def, sizeof plan.def, l.def.scene, errors))
        return DG_MISUSE;
    if (!sweep || !is_complete(&l.def, &plan.def))
        return DG_REFUSE(errors, DG_MISUSE,
                         "a sweep needs a scene, whole axes and a place to be stored");
    *sweep = NULL;
    l.sweep = calloc(1, sizeof *l.sweep);
    if (!l.sweep)
        return DG_OUT_OF_MEMORY(errors);
    l.sweep->plan = plan;
    const dg_locale outer = dg_locale_enter(); /* the axes print and read numbers */
    const dg_status status =
        dg_pool_run(&l.sweep->plan.pool, load, &l) ? l.status : DG_OUT_OF_MEMORY(errors);
    dg_locale_leave(outer);
    if (status == DG_OK)
        *sweep = l.sweep;
    else
        dg_sweep_destroy(l.sweep);
    return status;
}

void dg_sweep_destroy(dg_sweep *sweep)
{
    if (!sweep)
        return;
    sweep->stopping = true;
    dg_thread_pool_destroy(sweep->threads);
    for (size_t i = 0; sweep->slots && i <= sweep->info.threads; i++)
        dg_pool_free(&sweep->slots[i].pool);
    dg_scene_destroy(sweep->plan.scene);
    dg_pool_free(&sweep->plan.pool);
    free(sweep);
}

const dg_sweep_info *dg_sweep_describe(const dg_sweep *sweep)
{
    return sweep ? &sweep->info : NULL;
}

const dg_column *dg_sweep_column(const dg_sweep *sweep, size_t index)
{
    return sweep && index < sweep->plan.columns.count ? &sweep->plan.columns.items[index] : NULL;
}

/* Gives each idle thread a run. A slot without a plan is free. */
static void dispatch(dg_sweep *sweep)
{
    for (sweep_run *slot = sweep->slots;
         sweep->waiting && sweep->info.pending - sweep->waiting < sweep->info.threads;
         sweep->waiting--) {
        while (slot->plan)
            slot++;
        while (!sweep->is_waiting[sweep->next])
            sweep->next++;
        DG_ASSERT(slot <= sweep->slots + sweep->info.threads &&
                  sweep->next < sweep->info.run_count);
        sweep->is_waiting[sweep->next] = false;
        *slot = (sweep_run){.job.run = dg_simulate_run,
                            .plan = &sweep->plan,
                            .stop = &sweep->stopping,
                            .row.run = sweep->next};
        dg_thread_pool_submit(sweep->threads, &slot->job);
    }
}

dg_status dg_sweep_submit(dg_sweep *sweep, size_t first, size_t count, dg_errors *errors)
{
    if (!sweep || first > sweep->info.run_count || count > sweep->info.run_count - first)
        return DG_REFUSE(errors, DG_MISUSE, "expected a sweep, and runs below its run_count");
    if (!sweep->waiting || first < sweep->next)
        sweep->next = first;
    for (size_t run = first; run < first + count; run++) {
        sweep->waiting += !sweep->is_waiting[run];
        sweep->info.pending += !sweep->is_waiting[run];
        sweep->is_waiting[run] = true;
    }
    dispatch(sweep);
    return DG_OK;
}

dg_status dg_sweep_collect(dg_sweep *sweep, double timeout, const dg_sweep_row **row,
                           dg_errors *errors)
{
    if (!sweep || !row || !(timeout >= 0))
        return DG_REFUSE(errors, DG_MISUSE,
                         "expected a sweep, a timeout of at least 0 and a place for the row");
    if (sweep->lent) {
        dg_pool_free(&sweep->lent->pool);
        sweep->lent->plan = NULL;
    }
    *row = NULL;
    sweep->lent =
        sweep->info.pending ? (sweep_run *)dg_thread_pool_collect(sweep->threads, timeout) : NULL;
    if (!sweep->lent)
        return DG_OK;
    DG_ASSERT(sweep->lent->plan && sweep->info.pending > sweep->waiting);
    sweep->info.pending--;
    dispatch(sweep);
    if (!sweep->lent->has_row)
        return DG_REFUSE(errors, DG_NO_MEMORY, "run %zu ran out of memory", sweep->lent->row.run);
    *row = &sweep->lent->row;
    return DG_OK;
}
