/* Making an instance, and speaking to the importer. */
#include "apps/fmi/instance.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "apps/fmi/manifest.h"

#define LINE_SIZE 1024

typedef struct request {
    fmu *unit;
    const char *guid, *uri;
    dg_status status;
} request;

const char *fmi2GetTypesPlatform(void)
{
    return "default";
}

const char *fmi2GetVersion(void)
{
    return "2.0";
}

/* Not every importer expands a format, so the line is one that needs no arguments. */
fmu_status fmu_say(const fmu *unit, fmu_status status, const char *format, ...)
{
    char line[LINE_SIZE], escaped[2 * LINE_SIZE], *end = escaped;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    for (const char *c = dg_make_printable(line, "\t\n"); *c; *end++ = *c++)
        if (*c == '%' || *c == '#')
            *end++ = *c;
    *end = '\0';
    const char *category = status == FMU_OK        ? FMU_LOG_SCRIPTS
                           : status == FMU_WARNING ? FMU_LOG_WARNING
                                                   : FMU_LOG_ERROR;
    if (unit->callbacks.log)
        unit->callbacks.log(unit->callbacks.importer, unit->name, status, category, escaped);
    return status;
}

fmu_status fmu_report(const fmu *unit, dg_status status)
{
    if (status == DG_OK)
        return FMU_OK;
    for (const char *line = dg_errors_text(unit->errors); *line;) {
        const size_t length = strcspn(line, "\n");
        fmu_say(unit, FMU_ERROR, "%.*s", (int)length, line);
        line += length + (line[length] != '\0');
    }
    dg_errors_clear(unit->errors);
    return FMU_ERROR;
}

bool fmu_allows(const fmu *unit, const char *call, unsigned phases)
{
    if (!unit || unit->phase & phases)
        return unit != NULL;
    fmu_say(unit, FMU_ERROR, "%s is not allowed %s", call,
            unit->phase == FMU_INSTANTIATED   ? "before fmi2EnterInitializationMode"
            : unit->phase == FMU_INITIALIZING ? "in initialization mode"
            : unit->phase == FMU_RUNNING      ? "after fmi2ExitInitializationMode"
                                              : "after fmi2Terminate");
    return false;
}

static void print_script_line(void *user, const char *path, const char *line)
{
    const fmu *unit = user;
    if (unit->logs_scripts)
        fmu_say(unit, FMU_OK, "%s: %s", path, line);
}

/* A file is read again for each wheel that names it. */
static void log_note(void *user, const dg_error *note)
{
    fmu *unit = user;
    const size_t count = unit->notes.count;
    dg_report(&unit->notes, (dg_where){note->file, note->line}, "%s", note->message);
    if (unit->notes.count > count)
        fmu_say(unit, FMU_WARNING, "%s:%d: %s", note->file, note->line, note->message);
}

static dg_status load(fmu *unit, const char *guid, const char *uri)
{
    dg_errors *errors = unit->errors;
    const fmu_resources *resources = &unit->resources;
    unit->name = dg_copy(&unit->pool, unit->name);
    if (!fmu_read_resources(&unit->pool, uri, &unit->resources, errors))
        return DG_BAD_INPUT;
    if (!dg_same(guid, resources->guid))
        return DG_REFUSE(errors, DG_BAD_INPUT, "the GUID '%s' is of another FMU; this one is %s",
                         guid, resources->guid);
    const dg_context_def def = {.size = sizeof def,
                                .search_path = "",
                                .data_directory = resources->folder,
                                .print = print_script_line,
                                .user = unit,
                                .note = log_note};
    dg_status status;
    if ((status = dg_context_create(&def, &unit->context, errors)) != DG_OK ||
        (status = dg_scene_load(unit->context, &resources->scene, &unit->scene, errors)) != DG_OK ||
        (status = dg_snapshot_create(&unit->unstarted, errors)) != DG_OK ||
        (status = dg_snapshot_create(&unit->pristine, errors)) != DG_OK)
        return status;
    unit->variables = fmu_list_variables(&unit->pool, unit->scene, resources->scene.log);
    unit->vehicle = unit->variables.vehicle;
    unit->slots = DG_NEW(&unit->pool, fmu_slot, unit->variables.all.count);
    return dg_vehicle_save(unit->vehicle, unit->pristine, errors);
}

static void serve(void *argument)
{
    request *r = argument;
    r->status = load(r->unit, r->guid, r->uri);
}

fmu *fmi2Instantiate(const char *name, fmu_interface interface, const char *guid,
                     const char *resources_uri, const fmu_callbacks *callbacks, int visible,
                     int logging)
{
    (void)visible;
    const fmu draft = {.name = name ? name : "",
                       .callbacks = callbacks ? *callbacks : (fmu_callbacks){0},
                       .logs_scripts = logging,
                       .phase = FMU_INSTANTIATED,
                       .stop_time = INFINITY};
    if (interface != FMU_CO_SIMULATION) {
        fmu_say(&draft, FMU_ERROR, "this FMU is for co-simulation, and not for model exchange");
        return NULL;
    }
    request r = {malloc(sizeof(fmu)), guid ? guid : "", resources_uri ? resources_uri : "", DG_OK};
    if (r.unit) {
        *r.unit = draft;
        r.unit->errors = dg_errors_create();
    }
    if (!r.unit || !r.unit->errors || !dg_pool_run(&r.unit->pool, serve, &r))
        fmu_say(&draft, FMU_ERROR, "out of memory");
    else if (fmu_report(r.unit, r.status) == FMU_OK)
        return r.unit;
    fmi2FreeInstance(r.unit);
    return NULL;
}

void fmi2FreeInstance(fmu *unit)
{
    if (!unit)
        return;
    for (size_t i = 0; unit->slots && i < unit->variables.all.count; i++)
        free(unit->slots[i].text);
    dg_snapshot_destroy(unit->pristine);
    dg_snapshot_destroy(unit->unstarted);
    dg_scene_destroy(unit->scene);
    dg_context_destroy(unit->context);
    dg_errors_destroy(unit->errors);
    dg_errors_clear(&unit->notes);
    dg_pool_free(&unit->pool);
    free(unit);
}

/* Errors and warnings explain a status, so they are never turned off. */
fmu_status fmi2SetDebugLogging(fmu *unit, int logging, size_t count, const char *const categories[])
{
    static const char *const known[] = {FMU_LOG_SCRIPTS, FMU_LOG_WARNING, FMU_LOG_ERROR, NULL};
    if (!unit)
        return FMU_ERROR;
    bool for_scripts = count == 0;
    for (size_t i = 0; i < count; i++) {
        const char *category = categories && categories[i] ? categories[i] : "";
        if (dg_word_index(known, category) < 0)
            return fmu_say(unit, FMU_ERROR, "the log has no category '%s'", category);
        for_scripts |= dg_same(category, FMU_LOG_SCRIPTS);
    }
    if (for_scripts)
        unit->logs_scripts = logging;
    return FMU_OK;
}
