#include "importer.h"

#include <ctype.h>
#include <dlfcn.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void *binary;
static char description[1 << 16], own_guid[64], own_uri[3 * PATH_MAX];
static _Thread_local char log_text[1 << 13];

void expect(bool holds, const char *text, int line)
{
    if (holds)
        return;
    printf("line %d: expected %s\nThe log has:\n%s", line, text, log_text);
    exit(EXIT_FAILURE);
}

void open_fmu(const char *folder)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/modelDescription.xml", folder);
    FILE *stream = fopen(path, "r");
    EXPECT(stream && fread(description, 1, sizeof description - 1, stream) && !fclose(stream));
    const char *guid = strstr(description, "guid=\"");
    EXPECT(guid && sscanf(guid, "guid=\"%63[^\"]", own_guid) == 1);

    char *end = own_uri + sprintf(own_uri, "file://");
    for (const unsigned char *c = (const unsigned char *)folder; *c; c++)
        end += isalnum(*c) || *c == '/' ? sprintf(end, "%c", *c) : sprintf(end, "%%%02X", *c);
    sprintf(end, "/resources");

    snprintf(path, sizeof path, "%s/binaries/linux%zu/bench.so", folder, 8 * sizeof(void *));
    binary = dlopen(path, RTLD_NOW);
    expect(binary != NULL, binary ? "" : dlerror(), __LINE__);
}

void close_fmu(void)
{
    EXPECT(dlclose(binary) == 0);
}

void *find_function(const char *name)
{
    void *function = dlsym(binary, name);
    expect(function != NULL, name, __LINE__);
    return function;
}

__attribute__((format(printf, 5, 6))) static void keep_line(void *importer, const char *instance,
                                                            fmu_status status, const char *category,
                                                            const char *message, ...)
{
    char line[2048];
    va_list arguments;
    va_start(arguments, message);
    vsnprintf(line, sizeof line, message, arguments);
    va_end(arguments);
    EXPECT(importer == &binary && strcmp(instance, "tested") == 0);
    const size_t used = strlen(log_text);
    snprintf(log_text + used, sizeof log_text - used, "%d %s %s\n", (int)status, category, line);
}

bool logged(const char *text)
{
    const bool found = strstr(log_text, text) != NULL;
    if (found)
        *log_text = '\0';
    return found;
}

fmu *instantiate_as(fmu_interface interface, const char *guid, const char *uri)
{
    const fmu_callbacks callbacks = {.log = keep_line, .importer = &binary};
    return FMI(Instantiate)("tested", interface, guid ? guid : own_guid, uri ? uri : own_uri,
                            &callbacks, false, false);
}

fmu *instantiate(void)
{
    fmu *unit = instantiate_as(FMU_CO_SIMULATION, NULL, NULL);
    EXPECT(unit != NULL);
    return unit;
}

void initialize(fmu *unit)
{
    EXPECT(FMI(EnterInitializationMode)(unit) == FMU_OK);
    EXPECT(FMI(ExitInitializationMode)(unit) == FMU_OK);
}

unsigned find_variable(const char *prefix, const char *name)
{
    char opening[128];
    const int length =
        snprintf(opening, sizeof opening, "name=\"%s%s\" valueReference=\"", prefix, name);
    const char *found = strstr(description, opening);
    expect(found != NULL, opening, __LINE__);
    return found ? (unsigned)strtoul(found + length, NULL, 10) : 0;
}

unsigned id_of(const char *name)
{
    return find_variable("bench.", name);
}

double get_real(fmu *unit, const char *name)
{
    double value = 0;
    EXPECT(FMI(GetReal)(unit, (unsigned[]){id_of(name)}, 1, &value) == FMU_OK);
    return value;
}

int get_integer(fmu *unit, const char *name)
{
    int value = 0;
    EXPECT(FMI(GetInteger)(unit, (unsigned[]){id_of(name)}, 1, &value) == FMU_OK);
    return value;
}

const char *get_string(fmu *unit, const char *name)
{
    const char *value = "";
    EXPECT(FMI(GetString)(unit, (unsigned[]){id_of(name)}, 1, &value) == FMU_OK);
    return value;
}

fmu_status set_real(fmu *unit, const char *name, double value)
{
    return FMI(SetReal)(unit, (unsigned[]){id_of(name)}, 1, &value);
}

fmu_status set_integer(fmu *unit, const char *name, int value)
{
    return FMI(SetInteger)(unit, (unsigned[]){id_of(name)}, 1, &value);
}

fmu_status set_boolean(fmu *unit, const char *name, int value)
{
    return FMI(SetBoolean)(unit, (unsigned[]){id_of(name)}, 1, &value);
}

fmu_status set_string(fmu *unit, const char *name, const char *value)
{
    return FMI(SetString)(unit, (unsigned[]){id_of(name)}, 1, &value);
}
