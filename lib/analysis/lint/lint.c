/* Applies the rules to a model, or to each vehicle of a scene. */
#include <inttypes.h>

#include "analysis/lint/rules.h"
#include "base/bytes.h"
#include "script/lint/spelling.h"
#include "vehicle/vehicle.h"

typedef struct request {
    const dg_model *model; /* or else */
    dg_scene *scene;
    dg_pool pool;
    dg_errors warnings, trial;
    dg_map seen;
} request;

/* A fleet has many vehicles that are alike, and a vehicle many instances of one script. */
static bool is_new(request *r, const void *thing, uint64_t version)
{
    const char *key = dg_format(&r->pool, "%p %" PRIx64, thing, version);
    const bool seen = dg_map_get(&r->seen, key);
    dg_map_put(&r->pool, &r->seen, key, r);
    return !seen;
}

static void destroy_vehicle(void *vehicle)
{
    dg_vehicle_destroy(vehicle);
}

/* It goes with the pool. */
static dg_vehicle *make_vehicle(dg_pool *pool, const dg_model *model)
{
    void **owned = dg_pool_adopt(pool, destroy_vehicle);
    dg_vehicle *vehicle = NULL;
    if (dg_vehicle_create(model, &vehicle, NULL) != DG_OK)
        dg_pool_exhausted(pool);
    return *owned = vehicle;
}

/* Each of its values is valid, but they may not go with the graph's others. */
static void lint_preset(request *r, const dg_model *model, const dg_preset_info *preset)
{
    dg_pool *pool = dg_pool_child(&r->pool);
    dg_vehicle *vehicle = make_vehicle(pool, model);
    dg_status status = dg_vehicle_set_preset(vehicle, preset->name, &r->trial);
    status = status == DG_OK ? dg_vehicle_check(vehicle, &r->trial) : status;
    if (status == DG_NO_MEMORY)
        dg_pool_exhausted(pool);
    for (size_t i = 0; i < r->trial.count; i++)
        dg_report(&r->warnings, (dg_where){preset->file, preset->line}, "with the preset '%s', %s",
                  preset->name, r->trial.items[i].message);
    dg_errors_clear(&r->trial);
    dg_pool_free(pool);
}

static void lint_graph(request *r, const dg_linter *l)
{
    const dg_model *model = l->model;
    dg_reader reader = {.pool = l->pool, .errors = l->warnings, .sources = model->sources};
    DG_EACH (dg_part *, script, model->scripts)
        if (is_new(r, (*script)->program, 0))
            dg_lint_program(&reader, (*script)->program);
    dg_lint_driveline(l);
    DG_EACH (dg_preset_info, preset, model->presets)
        if (!model->exposes_ports)
            lint_preset(r, model, preset);
}

static void lint_vehicle(request *r, dg_vehicle *vehicle, const dg_actor *actor)
{
    const dg_model *model = vehicle->model;
    const dg_linter l = {dg_pool_child(&r->pool), &r->warnings, model};
    if (is_new(r, model, 0))
        lint_graph(r, &l);
    dg_lint_inputs(&l, actor);
    if (is_new(r, model, dg_hash_bytes(DG_FIRST_HASH, vehicle->state, model->values_size)))
        dg_lint_wheels(&l, vehicle);
    dg_pool_free(l.pool);
}

static void lint(void *argument)
{
    request *r = argument;
    if (r->model)
        lint_vehicle(r, make_vehicle(&r->pool, r->model), NULL);
    else
        DG_EACH (dg_actor, actor, r->scene->fleet)
            lint_vehicle(r, actor->entrant.vehicle, actor);
}

static dg_status run(request *r, dg_errors *warnings, dg_errors *errors)
{
    if (!warnings || (!r->model && !r->scene))
        return DG_REFUSE(errors, DG_MISUSE, "expected something to check, and a list for warnings");
    const dg_locale outer = dg_locale_enter();
    const bool finished = dg_pool_run(&r->pool, lint, r);
    dg_locale_leave(outer);
    dg_errors_move(finished ? warnings : NULL, &r->warnings, DG_NOWHERE);
    dg_errors_clear(&r->trial);
    dg_pool_free(&r->pool);
    return finished ? DG_OK : DG_OUT_OF_MEMORY(errors);
}

dg_status dg_model_lint(const dg_model *model, dg_errors *warnings, dg_errors *errors)
{
    return run(&(request){.model = model}, warnings, errors);
}

dg_status dg_scene_lint(dg_scene *scene, dg_errors *warnings, dg_errors *errors)
{
    return run(&(request){.scene = scene}, warnings, errors);
}
