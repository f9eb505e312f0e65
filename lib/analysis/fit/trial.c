/* One run of a fit: from the unknowns to the signals at the data's times. */
#include "analysis/fit/problem.h"
#include "scene/sections.h"

/* A residual beyond this is a run that has diverged. */
#define ABSURD 1e50
#define PATIENCE 0.1 /* between calls to the host, s */

typedef struct trial {
    const dg_fit *fit;
    const double *shares;
    size_t first, end; /* rows */
    double *signals;
    dg_errors *errors;

    dg_pool pool;
    dg_scene *scene;
    dg_status status;
} trial;

static dg_status write_part(dg_pool *pool, dg_scene *scene, const dg_gauge *gauge, double number,
                            dg_errors *errors)
{
    const dg_field *field = gauge->column.field;
    dg_vehicle *vehicle = scene->vehicles.items[gauge->column.entrant];
    const dg_value value = dg_read_value(vehicle, field->targets.items[0].field);
    double *numbers = DG_NEW(pool, double, value.count);
    DG_ASSERT(gauge->index < value.count);
    memcpy(numbers, value.numbers, value.count * sizeof *numbers);
    numbers[gauge->index] = number;
    dg_scene_release(scene, gauge->column.entrant, field);
    return dg_set_numbers(vehicle, field, numbers, value.count, errors);
}

/* Keys of the scene go in as it is loaded, and fields after that. */
dg_status dg_load_trial(const dg_fit *fit, dg_pool *pool, const double *shares, dg_scene **scene,
                        dg_errors *errors)
{
    const size_t count = shares ? fit->unknowns.count : 0;
    dg_scene_def def = fit->scene_def;
    dg_setting *settings = DG_NEW(pool, dg_setting, def.setting_count + count);
    for (size_t i = 0; i < def.setting_count; i++)
        settings[i] = def.settings[i];
    def.settings = settings;
    for (size_t i = 0; i < count; i++) {
        const fit_unknown *u = &fit->unknowns.items[i];
        const dg_digits number = dg_exact(dg_value_at_share(u, shares[i]));
        if (!u->targets.count)
            settings[def.setting_count++] = (dg_setting){
                u->value.path, dg_format(pool, "%s %s", number.text, u->value.unit), NULL, 0};
    }
    dg_status status = dg_scene_load_like(fit->context, &def, fit->scene, scene, errors);
    for (size_t i = 0; status == DG_OK && i < (*scene)->fleet.count; i++) {
        dg_actor *actor = &(*scene)->fleet.items[i];
        actor->driver = fit->scene->fleet.items[i].driver;
        dg_seat_driver(&actor->driver, actor->entrant.vehicle);
    }
    for (size_t i = 0; i < count; i++) {
        const fit_unknown *u = &fit->unknowns.items[i];
        for (size_t k = 0; status == DG_OK && k < u->targets.count; k++)
            status = write_part(pool, *scene, &u->targets.items[k],
                                dg_value_at_share(u, shares[i]) * u->scales[k], errors);
    }
    return status;
}

/* As in a timeline, reals are linear between samples, and other types hold. */
static void drive(const dg_fit *fit, dg_scene *scene)
{
    const double time = scene->info.time;
    DG_EACH (fit_drive, each, fit->drives) {
        const dg_column *column = &each->gauge.column;
        const dg_array *curve = each->curve;
        double value = dg_curve_at(curve, time, NULL);
        if (column->field->info.type != DG_REAL && curve->count > 2) {
            const double *point = dg_curve_segment(curve, time + DG_SAME_TIME);
            value = round(point[time + DG_SAME_TIME < point[2] ? 1 : 3]);
        }
        dg_write_number(scene->vehicles.items[column->entrant], column->field, value);
    }
}

static double between(const fit_signal *signal, double before, double now, double share, size_t row)
{
    const dg_field *field = signal->gauge.column.field;
    if (share >= 1 - 1e-6)
        before = now;
    if (field && field->info.type != DG_REAL && dg_is_scalar(field->info.type))
        return before;
    if (!signal->is_heading)
        return dg_lerp(before, now, share);
    const double heading = before + share * remainder(now - before, 2 * DG_PI);
    const double measured = signal->info.measured[row];
    return isnan(measured) ? heading : measured + remainder(heading - measured, 2 * DG_PI);
}

/* Signals are read only in the two steps around a row. If an event stops the run, they hold. */
static dg_status simulate(trial *t)
{
    const dg_fit *fit = t->fit;
    const dg_scene_info *info = &t->scene->info;
    const size_t width = fit->signals.count;
    double *before = DG_NEW(&t->pool, double, width), *now = DG_NEW(&t->pool, double, width);
    double *out = t->signals;
    for (size_t row = t->first;;) {
        const double time = fit->info.start + info->time, dt = t->scene->dt;
        const bool is_near = info->finished || fit->info.times[row] < time + 1.5 * dt;
        for (size_t i = 0; is_near && i < width; i++) {
            const double value = dg_read_gauge(t->scene, &fit->signals.items[i].gauge);
            before[i] = t->scene->step ? now[i] : value;
            now[i] = value;
        }
        for (; row < t->end && (info->finished || fit->info.times[row] <= time + DG_SAME_TIME);
             row++)
            for (size_t i = 0; i < width; i++)
                *out++ = between(&fit->signals.items[i], before[i], now[i],
                                 dg_min(1 + (fit->info.times[row] - time) / dt, 1), row);
        if (row == t->end || fit->stopping)
            return row == t->end ? DG_OK : DG_FAILED;
        drive(fit, t->scene);
        const dg_status status = dg_scene_step(t->scene, t->errors);
        if (status != DG_OK)
            return status;
    }
}

static void run(void *argument)
{
    trial *t = argument;
    t->status = dg_load_trial(t->fit, &t->pool, t->shares, &t->scene, t->errors);
    if (t->status != DG_OK)
        return;
    DG_EACH (fit_drive, each, t->fit->drives)
        dg_scene_release(t->scene, each->gauge.column.entrant, each->gauge.column.field);
    drive(t->fit, t->scene);
    t->status = dg_scene_start(t->scene, t->errors);
    if (t->status == DG_OK)
        t->status = simulate(t);
}

dg_status dg_run_trial(const dg_fit *fit, const double *shares, size_t first, size_t end,
                       double *signals, dg_errors *errors)
{
    DG_ASSERT(first < end && end <= fit->info.row_count);
    trial t = {fit, shares, first, end, signals, .errors = errors};
    const bool had_room = dg_pool_run(&t.pool, run, &t);
    dg_scene_destroy(t.scene);
    dg_pool_free(&t.pool);
    return had_room ? t.status : DG_NO_MEMORY;
}

dg_status dg_find_residuals(const dg_fit *fit, const double *shares, double *residuals,
                            dg_errors *errors)
{
    const dg_status status =
        dg_run_trial(fit, shares, fit->first_row, fit->end_row, residuals, errors);
    for (size_t row = fit->first_row; status == DG_OK && row < fit->end_row; row++)
        DG_EACH (fit_signal, signal, fit->signals) {
            const double measured = signal->info.measured[row];
            const bool counts = fit->info.is_fitted[row] && !isnan(measured) && signal->factor > 0;
            *residuals = counts ? signal->factor * (*residuals - measured) : 0;
            if (!(fabs(*residuals++) < ABSURD))
                return DG_REFUSE(errors, DG_FAILED, "%s is unset or has diverged at %.10g s",
                                 signal->info.path, fit->info.times[row]);
        }
    return status;
}

void dg_run_jobs(dg_fit *fit, void *jobs, size_t count, size_t size)
{
    for (size_t i = 0; i < count; i++)
        dg_thread_pool_submit(fit->threads, (dg_job *)((char *)jobs + i * size));
    for (size_t done = 0; done < count;) {
        done += dg_thread_pool_collect(fit->threads, PATIENCE) != NULL;
        fit->info.share = (double)done / (double)count;
        if (fit->def.progress && !fit->stopping && !fit->def.progress(fit->def.user, &fit->info))
            fit->stopping = true;
    }
}
