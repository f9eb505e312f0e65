/* A tyre file by itself, as on a test rig. */
#include <stdlib.h>

#include "scene/reader.h"
#include "sdk/tire_file.h"

struct dg_tire {
    dg_tir_data formula;
    dg_tire_info info;
    dg_errors notes;
};

typedef struct loading {
    dg_scene_reader r;
    const char *name;
    dg_tire *tire;
} loading;

static void read_tire(void *argument)
{
    loading *l = argument;
    dg_file file;
    if (!dg_file_load(&l->r.reader, l->name, DG_NOWHERE, &file))
        return;
    const dg_tire_fit *fit = dg_read_tire_file(&l->r.reader, &file, &l->tire->notes);
    if (fit)
        l->tire->formula = fit->data;
    l->tire->info.nominal_load = l->tire->formula.nominal_load;
}

dg_status dg_tire_load(const dg_context *context, const char *file, dg_tire **tire,
                       dg_errors *errors)
{
    if (tire)
        *tire = NULL;
    if (!file || !tire)
        return DG_REFUSE(errors, DG_MISUSE, "loading needs a file, and a place for the tyre");
    dg_pool pool = {0};
    dg_errors found = {0};
    loading l = {
        {.context = context, .pool = &pool, .errors = &found}, file, calloc(1, sizeof(dg_tire))};
    const dg_status status =
        l.tire ? dg_run_reader(&l.r, read_tire, &l, errors) : DG_OUT_OF_MEMORY(errors);
    dg_pool_free(&pool);
    if (status == DG_OK)
        *tire = l.tire;
    else
        dg_tire_destroy(l.tire);
    return status;
}

void dg_tire_destroy(dg_tire *tire)
{
    if (tire)
        dg_errors_clear(&tire->notes);
    free(tire);
}

const dg_error *dg_tire_note(const dg_tire *tire, size_t index)
{
    return tire ? dg_errors_at(&tire->notes, index) : NULL;
}

const dg_tire_info *dg_tire_describe(const dg_tire *tire)
{
    return tire ? &tire->info : NULL;
}

dg_status dg_tire_forces(const dg_tire *tire, double load, double slip_ratio, double slip_angle,
                         double camber, double forces[3], dg_errors *errors)
{
    if (!tire || !forces)
        return DG_REFUSE(errors, DG_MISUSE, "forces need a tyre, and a place for three numbers");
    forces[0] = forces[1] = forces[2] = 0;
    if (!isfinite(load) || !isfinite(slip_ratio) || !isfinite(slip_angle) || !isfinite(camber))
        return DG_REFUSE(errors, DG_BAD_INPUT,
                         "the load, a slip or the camber is not finite; expected numbers");
    if (load <= 0)
        return DG_OK;

    const dg_tir_data *t = &tire->formula;
    const double mirror = t->mirrored ? -1 : 1;
    const double sliding = t->longvl * hypot(slip_ratio, tan(slip_angle));
    const dg_tire_point at = {
        load, {slip_ratio, mirror * slip_angle}, mirror * camber, dg_sliding_share(t, sliding)};
    const dg_tire_response response = dg_tire_respond(t, &at);
    const double found[3] = {load * dg_line_at(response.forces[0], at.slip[0]),
                             mirror * load * dg_line_at(response.forces[1], at.slip[1]),
                             mirror * load * response.moment};
    if (!isfinite(found[0] + found[1] + found[2]))
        return DG_REFUSE(errors, DG_BAD_INPUT,
                         "the formula overflows at Fz %g, kappa %g, alpha %g and gamma %g; "
                         "expected a point nearer to the file's ranges",
                         load, slip_ratio, slip_angle, camber);
    memcpy(forces, found, sizeof found);
    return DG_OK;
}
