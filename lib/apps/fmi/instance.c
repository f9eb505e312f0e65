/* Making an instance, and speaking to the importer. */
#include "apps/fmi/instance.h"

#include <ctype.h>
#include <limits.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

#define LINE_SIZE 1024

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
    dg_sanitize_text(line, "\t\n");
    for (const char *c = line; *c; *end++ = *c++)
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

dg_status fmu_start(const fmu *unit)
{
    return dg_vehicle_start(unit->vehicle, dg_scene_entrant(unit->scene, 0)->placement,
                            unit->errors);
}

dg_status fmu_begin_preview(fmu *unit)
{
    if (unit->previewing || unit->phase > FMU_INITIALIZING)
        return DG_OK;
    dg_status status = dg_vehicle_save(unit->vehicle, unit->unstarted, unit->errors);
    if (status == DG_OK)
        status = fmu_start(unit);
    unit->previewing = status == DG_OK;
    return status;
}

dg_status fmu_end_preview(fmu *unit)
{
    if (!unit->previewing)
        return DG_OK;
    const dg_status status = dg_vehicle_restore(unit->vehicle, unit->unstarted, unit->errors);
    unit->previewing = status != DG_OK;
    return status;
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
    size_t count = 0;
    while (dg_errors_at(unit->notes, count))
        count++;
    dg_errors_add(unit->notes, note->file, note->line, note->message);
    if (dg_errors_at(unit->notes, count))
        fmu_say(unit, FMU_WARNING, "%s:%d: %s", note->file, note->line, note->message);
}

/* "file:///a%20b", "file://localhost/a%20b" and "file:/a%20b" all mean "/a b". */
static bool find_folder(const char *uri, char folder[PATH_MAX])
{
    static const char *const starts[] = {"file://localhost/", "file:///", "file:/", NULL};
    const char *const *start = starts;
    while (*start && strncasecmp(uri, *start, strlen(*start)) != 0)
        start++;
    if (!*start || strlen(uri) >= PATH_MAX)
        return false;
    for (const char *c = uri + strlen(*start) - 1; *c; c++) {
        const bool escaped =
            *c == '%' && isxdigit((unsigned char)c[1]) && isxdigit((unsigned char)c[2]);
        *folder++ = (char)(escaped ? strtol((char[]){c[1], c[2], '\0'}, NULL, 16) : *c);
        c += escaped ? 2 : 0;
    }
    *folder = '\0';
    return true;
}

static bool read_guid(fmu *unit, const char *folder)
{
    char path[PATH_MAX + sizeof FMU_GUID_FILE];
    sprintf(path, "%s/" FMU_GUID_FILE, folder);
    FILE *stream = fopen(path, "r");
    const bool read = stream && fread(unit->guid, FMU_GUID_LENGTH, 1, stream) == 1;
    if (stream)
        fclose(stream);
    return read;
}

static dg_status load_scene(fmu *unit, const char *folder)
{
    dg_errors *errors = unit->errors;
    const dg_context_def def = {.size = sizeof def,
                                .search_path = "",
                                .data_directory = folder,
                                .print = print_script_line,
                                .user = unit,
                                .note = log_note};
    const dg_scene_def *scene = dg_package_scene(unit->package);
    dg_status status;
    if ((status = dg_context_create(&def, &unit->context, errors)) != DG_OK ||
        (status = dg_package_mount(unit->package, unit->context)) != DG_OK ||
        (status = dg_scene_load(unit->context, scene, &unit->scene, errors)) != DG_OK ||
        (status = dg_snapshot_create(&unit->unstarted, errors)) != DG_OK ||
        (status = dg_snapshot_create(&unit->pristine, errors)) != DG_OK)
        return status;
    if (!fmu_list_variables(unit->scene, scene->log, &unit->variables) ||
        !(unit->slots = calloc(unit->variables.count, sizeof *unit->slots))) {
        fmu_say(unit, FMU_ERROR, "out of memory");
        return DG_NO_MEMORY;
    }
    unit->vehicle = unit->variables.vehicle;
    return dg_vehicle_save(unit->vehicle, unit->pristine, errors);
}

static fmu_status load(fmu *unit, const char *guid, const char *uri)
{
    char folder[PATH_MAX];
    if (!find_folder(uri, folder))
        return fmu_say(unit, FMU_ERROR,
                       "the resources are said to be at '%s'; expected file:///FOLDER", uri);
    if (fmu_report(unit, dg_package_read(folder, &unit->package, unit->errors)) != FMU_OK)
        return FMU_ERROR;
    if (!read_guid(unit, folder))
        return fmu_say(unit, FMU_ERROR, "the FMU is damaged; unpack it again");
    if (strcmp(guid, unit->guid) != 0)
        return fmu_say(unit, FMU_ERROR, "the GUID '%s' is of another FMU; this one is %s", guid,
                       unit->guid);
    return fmu_report(unit, load_scene(unit, folder));
}

fmu *fmi2Instantiate(const char *name, fmu_interface interface, const char *guid,
                     const char *resources_uri, const fmu_callbacks *callbacks, int visible,
                     int logging)
{
    (void)visible;
    const fmu draft = {.name = (char *)(name ? name : ""),
                       .callbacks = callbacks ? *callbacks : (fmu_callbacks){0},
                       .logs_scripts = logging,
                       .phase = FMU_INSTANTIATED,
                       .stop_time = INFINITY};
    if (interface != FMU_CO_SIMULATION) {
        fmu_say(&draft, FMU_ERROR, "this FMU is for co-simulation, and not for model exchange");
        return NULL;
    }
    fmu *unit = malloc(sizeof *unit);
    if (unit) {
        *unit = draft;
        unit->name = strdup(draft.name);
        unit->errors = dg_errors_create();
        unit->notes = dg_errors_create();
    }
    if (!unit || !unit->name || !unit->errors || !unit->notes)
        fmu_say(&draft, FMU_ERROR, "out of memory");
    else if (load(unit, guid ? guid : "", resources_uri ? resources_uri : "") == FMU_OK)
        return unit;
    fmi2FreeInstance(unit);
    return NULL;
}

void fmi2FreeInstance(fmu *unit)
{
    if (!unit)
        return;
    for (size_t i = 0; unit->slots && i < unit->variables.count; i++)
        free(unit->slots[i].text);
    free(unit->slots);
    fmu_free_variables(&unit->variables);
    dg_snapshot_destroy(unit->pristine);
    dg_snapshot_destroy(unit->unstarted);
    dg_scene_destroy(unit->scene);
    dg_context_destroy(unit->context);
    dg_package_destroy(unit->package);
    dg_errors_destroy(unit->errors);
    dg_errors_destroy(unit->notes);
    free(unit->name);
    free(unit);
}

/* Errors and warnings explain a status, so they are never turned off. */
fmu_status fmi2SetDebugLogging(fmu *unit, int logging, size_t count, const char *const categories[])
{
    if (!unit)
        return FMU_ERROR;
    bool for_scripts = count == 0;
    for (size_t i = 0; i < count; i++) {
        const char *category = categories && categories[i] ? categories[i] : "";
        if (strcmp(category, FMU_LOG_SCRIPTS) == 0)
            for_scripts = true;
        else if (strcmp(category, FMU_LOG_WARNING) != 0 && strcmp(category, FMU_LOG_ERROR) != 0)
            return fmu_say(unit, FMU_ERROR, "the log has no category '%s'", category);
    }
    if (for_scripts)
        unit->logs_scripts = logging;
    return FMU_OK;
}
