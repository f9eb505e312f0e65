/* A fit's life: loading it, and running it. */
#include <stdlib.h>

#include "analysis/fit/problem.h"
#include "scene/sections.h"

static void destroy_scene(void *scene)
{
    dg_scene_destroy(scene);
}

static bool load_scene(fit_loader *l)
{
    dg_fit *fit = l->fit;
    dg_pool *pool = &fit->pool;
    dg_scene_def *own = &fit->scene_def;
    const size_t count = own->setting_count;
    l->settings = (dg_settings){dg_copy_settings(pool, own->settings, count), count, count};
    *own = (dg_scene_def){.size = sizeof *own,
                          .file = dg_copy(pool, own->file),
                          .rate = dg_copy(pool, own->rate),
                          .duration = dg_copy(pool, own->duration),
                          .settings = l->settings.items,
                          .setting_count = count};
    void **owned = dg_pool_adopt(pool, destroy_scene);
    if (dg_scene_load(fit->context, own, &fit->scene, l->r.errors) == DG_NO_MEMORY)
        dg_pool_exhausted(pool);
    *owned = l->r.scene = fit->scene;
    l->r.world = dg_scene_world(fit->scene);
    return fit->scene != NULL;
}

static void load(void *argument)
{
    fit_loader *l = argument;
    dg_fit *fit = l->fit;
    if (!load_scene(l) || !dg_read_unknowns(l) ||
        !dg_series_open(&l->r.reader, fit->def.data, fit->def.time, &l->data) ||
        !dg_choose_rows(l) || !dg_link_columns(l))
        return;
    if (fit->unknowns.count)
        dg_open_minpack(l);
    /* A run ends with its rows. Its log is not read, and need not be loaded. */
    const double end = fit->info.times[fit->info.row_count - 1] - fit->info.start;
    fit->scene_def.duration = dg_copy(&fit->pool, dg_exact(dg_max(end, 0)).text);
    fit->scene_def.log = "";
    fit->scene_def.settings = l->settings.items;
    fit->scene_def.setting_count = l->settings.count;
}

static dg_status start_threads(dg_fit *fit, dg_errors *errors)
{
    const size_t wanted = fit->def.threads ? fit->def.threads : dg_cpu_count();
    const size_t useful = fit->unknowns.count > 2 ? fit->unknowns.count : 2;
    fit->threads = dg_thread_pool_create(wanted < useful ? wanted : useful);
    fit->info.threads = fit->threads ? dg_thread_pool_size(fit->threads) : 0;
    return fit->info.threads ? DG_OK
                             : DG_REFUSE(errors, DG_NO_MEMORY, "the system allows no thread");
}

static bool is_complete(const dg_fit_def *def, const dg_scene_def *scene)
{
    return def->data && scene->file &&
           dg_settings_are_complete(scene->settings, scene->setting_count) &&
           dg_settings_are_complete(def->varied, def->varied_count) &&
           dg_settings_are_complete(def->matched, def->matched_count) &&
           dg_settings_are_complete(def->driven, def->driven_count) &&
           dg_settings_are_complete(def->weights, def->weight_count);
}

dg_status dg_fit_load(const dg_context *context, const dg_fit_def *def, dg_fit **fit,
                      dg_errors *errors)
{
    dg_fit_def own;
    dg_scene_def scene;
    if (!dg_copy_sized(&own, sizeof own, def, errors) ||
        !dg_copy_sized(&scene, sizeof scene, own.scene, errors))
        return DG_MISUSE;
    if (!fit || !is_complete(&own, &scene))
        return DG_REFUSE(errors, DG_MISUSE,
                         "a fit needs a scene, data, whole settings and a place to be stored");
    *fit = NULL;
    dg_fit *made = malloc(sizeof *made);
    if (!made)
        return DG_OUT_OF_MEMORY(errors);
    *made = (dg_fit){.info.error = NAN, .context = context, .def = own, .scene_def = scene};
    fit_loader l = {made,
                    .r = {.context = context, .pool = &made->pool, .errors = &(dg_errors){0}}};
    dg_status status = dg_run_reader(&l.r, load, &l, errors);
    if (status == DG_OK && made->unknowns.count && !made->lmder)
        status = DG_REFUSE(errors, DG_FAILED, "fitting needs the library %s; install cminpack",
                           DG_CMINPACK);
    if (status == DG_OK)
        status = start_threads(made, errors);
    if (status == DG_OK)
        *fit = made;
    else
        dg_fit_destroy(made);
    return status;
}

typedef struct running {
    dg_fit *fit;
    dg_errors *errors;
    dg_status status;
} running;

static void run(void *argument)
{
    running *r = argument;
    dg_fit *fit = r->fit;
    double shares[FIT_MAX_UNKNOWNS];
    const bool varies = fit->unknowns.count > 0,
               found = varies && dg_search(fit, shares, r->errors);
    if (found)
        dg_compose_tuning(fit, shares);
    const bool compared = (found || !varies) && !fit->stopping &&
                          dg_compare_runs(fit, found ? shares : NULL, r->errors);
    if (fit->stopping)
        dg_report(r->errors, DG_NOWHERE, "the fit was stopped before its end");
    r->status = compared && !fit->stopping ? DG_OK : DG_FAILED;
}

dg_status dg_fit_run(dg_fit *fit, dg_errors *errors)
{
    if (!fit || fit->has_run)
        return DG_REFUSE(errors, DG_MISUSE, "expected a fit that has not run");
    running r = {fit, errors, DG_FAILED};
    fit->has_run = true;
    return dg_pool_run(&fit->pool, run, &r) ? r.status : DG_OUT_OF_MEMORY(errors);
}

const dg_fit_info *dg_fit_describe(const dg_fit *fit)
{
    return fit ? &fit->info : NULL;
}

const dg_fit_value *dg_fit_value_at(const dg_fit *fit, size_t index)
{
    return fit && index < fit->unknowns.count ? &fit->unknowns.items[index].value : NULL;
}

const dg_fit_signal *dg_fit_signal_at(const dg_fit *fit, size_t index)
{
    return fit && index < fit->signals.count ? &fit->signals.items[index].info : NULL;
}

void dg_fit_destroy(dg_fit *fit)
{
    if (!fit)
        return;
    dg_thread_pool_destroy(fit->threads);
    dg_pool_free(&fit->pool);
    free(fit);
}
