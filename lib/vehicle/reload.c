/* Reads a vehicle's scripts again, and checks that they still suit its model. */
#include "script/state/reload.h"
#include "vehicle/outputs.h"
#include "vehicle/vehicle.h"

#define WHOLE_GRAPH "; load the graph again for that"

typedef struct rereading {
    const dg_vehicle *vehicle;
    dg_pool pool;
    dg_errors errors;
    const dg_program **programs; /* for each script; NULL if it is unchanged */
    size_t changed;
    unsigned char *block; /* room for a copy of the values */
} rereading;

static bool same_choices(const char *const *a, const char *const *b)
{
    for (; a && b && *a && *b && dg_same(*a, *b); a++, b++)
        continue;
    return a && b ? !*a && !*b : a == b;
}

/* Defaults and descriptions have no part in a vehicle that exists. */
static bool same_form(const dg_spec *a, const dg_spec *b)
{
    return a->role == b->role && a->type == b->type && a->array == b->array &&
           dg_same(a->unit ? a->unit : "", b->unit ? b->unit : "") &&
           a->range.flags == b->range.flags && a->range.min == b->range.min &&
           a->range.max == b->range.max && same_choices(a->choices, b->choices);
}

static void check_fields(const dg_program *old, const dg_program *new, dg_errors *errors)
{
    const dg_where where = {new->path, 0};
    DG_EACH (dg_spec, spec, new->fields) {
        const dg_spec *earlier = dg_map_get(&old->names, spec->name);
        if (!earlier)
            dg_report(errors, where, "it declares a new field, %s" WHOLE_GRAPH, spec->name);
        else if (!same_form(earlier, spec))
            dg_report(errors, where, "%s has another role, type, unit or range" WHOLE_GRAPH,
                      spec->name);
    }
    DG_EACH (dg_spec, spec, old->fields)
        if (!dg_map_get(&new->names, spec->name))
            dg_report(errors, where, "it no longer declares %s" WHOLE_GRAPH, spec->name);
}

/* The model renews wired inputs for a post_step only if it knew of one. */
static void check_post_step(const dg_instance *instance, const dg_program *new, dg_errors *errors)
{
    DG_EACH (dg_field *, field, instance->group->fields)
        if ((*field)->info.wired && new->has[DG_POST_STEP] && !instance->program->has[DG_POST_STEP])
            dg_report(errors, (dg_where){new->path, 0},
                      "it has a post_step now, which changes its wiring" WHOLE_GRAPH);
}

static const dg_program *read_changed(rereading *r, const dg_instance *instance)
{
    const dg_model *model = r->vehicle->model;
    dg_reader reader = {.pool = &r->pool, .errors = &r->errors, .sources = model->sources};
    dg_file file;
    if (!dg_file_load(&reader, instance->program->path, DG_NOWHERE, &file))
        return NULL;
    if (!dg_same(file.path, instance->program->path)) {
        dg_report(&r->errors, (dg_where){instance->program->path, 0},
                  "it is gone, and %s is another script", file.path);
        return NULL;
    }
    const char *source = dg_file_text(&reader, &file);
    if (!source || dg_source_hash(source) == dg_code_of(instance)->hash)
        return NULL;
    const dg_program *program = dg_program_load(&reader, &file, model->script_options);
    if (!program || program->code.hash == dg_code_of(instance)->hash)
        return NULL; /* only running its top level tells which modules it has */
    check_fields(instance->program, program, &r->errors);
    return program;
}

static void read_all(void *argument)
{
    rereading *r = argument;
    const dg_runtime *runtime = &r->vehicle->runtime;
    r->programs = DG_NEW(&r->pool, const dg_program *, runtime->count);
    for (size_t i = 0; i < runtime->count; i++) {
        const dg_instance *instance = &runtime->instances[i];
        size_t first = 0;
        while (runtime->instances[first].program != instance->program)
            first++;
        r->programs[i] = first < i ? r->programs[first] : read_changed(r, instance);
        if (r->programs[i])
            check_post_step(instance, r->programs[i], &r->errors);
        r->changed += r->programs[i] != NULL;
    }
    r->block = DG_NEW(&r->pool, unsigned char, r->vehicle->model->values_size);
}

/* Scripts write nothing but their outputs, and count those that saturate. */
typedef struct rollback {
    dg_vehicle *vehicle;
    unsigned char *block;
    uint64_t saturations;
    const dg_field *last_saturated;
} rollback;

static void undo(void *context)
{
    const rollback *before = context;
    dg_values *values = &before->vehicle->values;
    memcpy(values->block, before->block, before->vehicle->model->values_size);
    values->saturations = before->saturations;
    values->last_saturated = before->last_saturated;
}

/* Each new script then has its paused_update before the next step. */
static dg_status replace(dg_vehicle *vehicle, const rereading *r, dg_errors *errors)
{
    dg_values *values = &vehicle->values;
    dg_derive_all(vehicle);
    rollback before = {vehicle, r->block, values->saturations, values->last_saturated};
    values->backup = memcpy(r->block, values->block, vehicle->model->values_size);
    const dg_status status = dg_runtime_reload(
        &vehicle->runtime, &(dg_reload){r->programs, vehicle->seed, undo, &before}, errors);
    values->backup = NULL;
    for (size_t i = 0; status == DG_OK && i < vehicle->runtime.count; i++)
        values->retuned[vehicle->runtime.instances[i].group->index] |= r->programs[i] != NULL;
    return status;
}

dg_status dg_vehicle_reload_scripts(dg_vehicle *vehicle, size_t *reloaded, dg_errors *errors)
{
    if (reloaded)
        *reloaded = 0;
    if (!vehicle)
        return DG_REFUSE(errors, DG_MISUSE, "the vehicle is null");
    rereading r = {.vehicle = vehicle};
    const dg_status status = !dg_pool_run(&r.pool, read_all, &r) ? DG_OUT_OF_MEMORY(errors)
                             : r.errors.raised                   ? DG_BAD_INPUT
                             : r.changed                         ? replace(vehicle, &r, errors)
                                                                 : DG_OK;
    dg_errors_move(errors, &r.errors, DG_NOWHERE);
    dg_pool_free(&r.pool);
    if (reloaded && status == DG_OK)
        *reloaded = r.changed;
    return status;
}
