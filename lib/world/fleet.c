/* Many vehicles in one call. They share nothing that changes, so any thread may take any. */
#include <stdlib.h>

#include "base/threads.h"
#include "model/seal.h"
#include "vehicle/footprint.h"

struct dg_fleet {
    dg_fleet_info info;
    dg_pool pool;
    dg_fleet_def def; /* with lists of its own */
    dg_status *statuses;
    dg_footprint *footprints; /* the last is empty */
    dg_errors *causes;        /* for each vehicle, so that they are reported in order */
    dg_thread_pool *threads;
    bool has_repeats;
};

typedef struct step_call {
    dg_fleet *fleet;
    double dt;
    size_t steps;
    const double *inputs;
    double *outputs;
} step_call;

static bool check_fields(const dg_fleet_def *def, const dg_field *const *fields, size_t count,
                         size_t *width, dg_errors *errors)
{
    for (size_t i = 0; i < count; i++) {
        const dg_field *field = fields ? fields[i] : NULL;
        if (!field)
            return DG_FAIL(errors, DG_NOWHERE, "a fleet's field is null");
        if (field->info.role == DG_PORT || dg_is_indirect(field->info.type))
            return DG_FAIL(errors, DG_NOWHERE, "%s is not a fixed count of numbers",
                           field->info.path);
        for (size_t k = 0; k < def->vehicle_count; k++)
            if (def->vehicles[k]->model != field->group->model)
                return DG_FAIL(errors, DG_NOWHERE, "%s is not of the model of vehicle %zu",
                               field->info.path, k);
        *width += dg_field_width(field);
    }
    return true;
}

static bool check(const dg_fleet_def *def, dg_fleet_info *info, dg_errors *errors)
{
    for (size_t i = 0; i < def->vehicle_count; i++)
        if (!def->vehicles || !def->vehicles[i])
            return DG_FAIL(errors, DG_NOWHERE, "vehicle %zu is null", i);
    if (!check_fields(def, def->inputs, def->input_count, &info->input_width, errors) ||
        !check_fields(def, def->outputs, def->output_count, &info->output_width, errors))
        return false;
    for (size_t i = 0; i < def->input_count; i++) {
        const dg_field_info *input = &def->inputs[i]->info;
        if (!dg_check_open_to_hosts(def->inputs[i], errors))
            return false;
        if (input->role == DG_OUTPUT || input->wired)
            return DG_FAIL(errors, DG_NOWHERE, "%s is %s, so it cannot be a fleet's input",
                           input->path, input->wired ? "written by a wire" : "an output");
    }
    return true;
}

static size_t count_threads(const dg_fleet_def *def)
{
    const double wanted = (double)(def->threads ? def->threads : dg_cpu_count());
    return (size_t)dg_max(dg_min(wanted, dg_min((double)def->vehicle_count, DG_MAX_THREADS)), 1);
}

static void *copy_handles(dg_pool *pool, const void *handles, size_t count)
{
    void *copy = dg_alloc(pool, count, sizeof(void *));
    return count ? memcpy(copy, handles, count * sizeof(void *)) : copy;
}

static int by_address(const void *a, const void *b)
{
    return memcmp(a, b, sizeof(void *));
}

static void fill(void *argument)
{
    dg_fleet *fleet = argument;
    dg_fleet_def *def = &fleet->def;
    dg_pool *pool = &fleet->pool;
    def->vehicles = copy_handles(pool, def->vehicles, def->vehicle_count);
    def->inputs = copy_handles(pool, def->inputs, def->input_count);
    def->outputs = copy_handles(pool, def->outputs, def->output_count);
    fleet->statuses = DG_NEW(pool, dg_status, def->vehicle_count);
    fleet->footprints = DG_NEW(pool, dg_footprint, def->vehicle_count + 1);
    for (size_t i = 0; i < def->vehicle_count; i++)
        fleet->footprints[i] = dg_footprint_of(def->vehicles[i]);
    fleet->causes = DG_NEW(pool, dg_errors, def->vehicle_count);

    void **sorted = copy_handles(pool, def->vehicles, def->vehicle_count);
    dg_sort(sorted, def->vehicle_count, sizeof(void *), by_address);
    for (size_t i = 1; i < def->vehicle_count; i++)
        fleet->has_repeats |= sorted[i] == sorted[i - 1];
}

static dg_status assemble(dg_fleet *fleet, const dg_fleet_def *def, dg_errors *errors)
{
    if (!dg_copy_sized(&fleet->def, sizeof fleet->def, def, errors) ||
        !check(&fleet->def, &fleet->info, errors))
        return DG_MISUSE;
    fleet->info.vehicle_count = fleet->def.vehicle_count;
    if (!dg_pool_run(&fleet->pool, fill, fleet))
        return DG_OUT_OF_MEMORY(errors);
    if (fleet->has_repeats)
        return DG_REFUSE(errors, DG_MISUSE, "a vehicle is in the fleet twice");
    fleet->threads = dg_thread_pool_create(count_threads(&fleet->def) - 1);
    if (!fleet->threads)
        return DG_OUT_OF_MEMORY(errors);
    fleet->info.threads = dg_thread_pool_size(fleet->threads) + 1;
    return DG_OK;
}

dg_status dg_fleet_create(const dg_fleet_def *def, dg_fleet **created, dg_errors *errors)
{
    if (!def || !created)
        return DG_REFUSE(errors, DG_MISUSE, "a fleet needs a definition, and a place to be stored");
    *created = NULL;
    dg_fleet *fleet = calloc(1, sizeof *fleet);
    if (!fleet)
        return DG_OUT_OF_MEMORY(errors);
    const dg_status status = assemble(fleet, def, errors);
    if (status == DG_OK)
        *created = fleet;
    else
        dg_fleet_destroy(fleet);
    return status;
}

void dg_fleet_destroy(dg_fleet *fleet)
{
    if (!fleet)
        return;
    dg_thread_pool_destroy(fleet->threads);
    dg_pool_free(&fleet->pool);
    free(fleet);
}

const dg_fleet_info *dg_fleet_describe(const dg_fleet *fleet)
{
    return fleet ? &fleet->info : NULL;
}

const dg_status *dg_fleet_statuses(const dg_fleet *fleet)
{
    return fleet ? fleet->statuses : NULL;
}

static dg_status write_row(const dg_fleet_def *def, dg_vehicle *vehicle, const double *row,
                           dg_errors *errors)
{
    dg_status status = DG_OK;
    for (size_t i = 0; i < def->input_count && status == DG_OK; i++) {
        const size_t width = dg_field_width(def->inputs[i]);
        status = width == 1 && !def->inputs[i]->info.array
                     ? dg_set(vehicle, def->inputs[i], *row, errors)
                     : dg_set_numbers(vehicle, def->inputs[i], row, width, errors);
        row += width;
    }
    return status;
}

static void read_row(const dg_fleet_def *def, const dg_vehicle *vehicle, double *row)
{
    for (size_t i = 0; i < def->output_count; i++) {
        const size_t width = dg_field_width(def->outputs[i]);
        dg_get_numbers(vehicle, def->outputs[i], row, width, NULL);
        row += width;
    }
}

/* Outputs have no values before the start. So that reading changes nothing, the start is undone. */
static dg_status preview_row(const dg_fleet_def *def, dg_vehicle *vehicle, double *row,
                             dg_errors *errors)
{
    dg_snapshot *unstarted = NULL;
    dg_status status = dg_snapshot_create(&unstarted, errors);
    if (status == DG_OK)
        status = dg_vehicle_save(vehicle, unstarted, errors);
    if (status == DG_OK)
        status = dg_vehicle_start(vehicle, NULL, errors);
    read_row(def, vehicle, row);
    if (status == DG_OK)
        status = dg_vehicle_restore(vehicle, unstarted, errors);
    dg_snapshot_destroy(unstarted);
    return status;
}

static void drive(void *argument, size_t index)
{
    const step_call *o = argument;
    dg_fleet *fleet = o->fleet;
    dg_vehicle *vehicle = fleet->def.vehicles[index];
    dg_errors *errors = &fleet->causes[index];
    dg_status status = DG_OK;
    if (o->inputs)
        status =
            write_row(&fleet->def, vehicle, o->inputs + index * fleet->info.input_width, errors);
    dg_prefetch next = dg_plan_prefetch(&fleet->footprints[index + 1], vehicle);
    vehicle->system.upcoming = &next;
    for (size_t i = 0; i < o->steps && status == DG_OK; i++)
        status = dg_vehicle_step(vehicle, o->dt, errors);
    vehicle->system.upcoming = NULL;
    double *row = o->outputs ? o->outputs + index * fleet->info.output_width : NULL;
    if (row && status == DG_OK && vehicle->phase == DG_UNSTARTED)
        status = preview_row(&fleet->def, vehicle, row, errors);
    else if (row)
        read_row(&fleet->def, vehicle, row);
    fleet->statuses[index] = status;
}

static dg_status report(dg_fleet *fleet, dg_errors *errors)
{
    dg_status first = DG_OK;
    for (size_t i = 0; i < fleet->info.vehicle_count; i++) {
        if (fleet->statuses[i] == DG_OK)
            continue;
        first = first == DG_OK ? fleet->statuses[i] : first;
        const dg_error *cause;
        for (size_t k = 0; (cause = dg_errors_at(&fleet->causes[i], k)); k++)
            dg_report(errors, (dg_where){cause->file, cause->line}, "vehicle %zu: %s", i,
                      cause->message);
        dg_errors_clear(&fleet->causes[i]);
    }
    return first;
}

dg_status dg_fleet_step(dg_fleet *fleet, double dt, size_t steps, const double *inputs,
                        /* NOLINTNEXTLINE(readability-non-const-parameter): `drive` writes there */
                        double *outputs, dg_errors *errors)
{
    if (!fleet)
        return DG_REFUSE(errors, DG_MISUSE, "the fleet is null");
    if (!(dt > 0 && isfinite(dt)))
        return DG_REFUSE(errors, DG_MISUSE, "dt is %g; expected a finite time above 0", dt);
    dg_parallel_for(fleet->threads, fleet->info.vehicle_count, drive,
                    &(step_call){fleet, dt, steps, inputs, outputs});
    return report(fleet, errors);
}
