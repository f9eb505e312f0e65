/* Reading and writing variables. A call stops at the first that is refused. */
#include <stdlib.h>

#include "apps/fmi/instance.h"

static bool is_whole_call(const fmu *unit, const void *ids, size_t count, const void *values)
{
    if (unit && count && (!ids || !values))
        fmu_say(unit, FMU_ERROR, "the array of value references or of values is null");
    return unit && (!count || (ids && values));
}

static const fmu_variable *find(const fmu *unit, unsigned id, fmu_type type)
{
    const fmu_variable *variable = id < unit->variables.count ? &unit->variables.items[id] : NULL;
    if (variable && (variable->type == FMU_ENUMERATION ? FMU_INTEGER : variable->type) == type)
        return variable;
    fmu_say(unit, FMU_ERROR, "no %s has the value reference %u", fmu_type_names[type], id);
    return NULL;
}

static const fmu_variable *find_to_read(fmu *unit, unsigned id, fmu_type type)
{
    const fmu_variable *variable = find(unit, id, type);
    if (variable && variable->role == DG_OUTPUT &&
        fmu_report(unit, fmu_begin_preview(unit)) != FMU_OK)
        return NULL;
    return variable;
}

static const fmu_variable *find_to_write(fmu *unit, unsigned id, fmu_type type)
{
    const fmu_variable *variable = find(unit, id, type);
    if (!variable || !fmu_allows(unit, "setting a variable", FMU_ANY_PHASE & ~FMU_TERMINATED))
        return NULL;
    if (variable->role == DG_OUTPUT) {
        fmu_say(unit, FMU_ERROR, "%s%s is an output, so it cannot be set", variable->info->path,
                variable->suffix);
        return NULL;
    }
    return fmu_report(unit, fmu_end_preview(unit)) == FMU_OK ? variable : NULL;
}

static bool get_number(fmu *unit, unsigned id, fmu_type type, double *value)
{
    const fmu_variable *variable = find_to_read(unit, id, type);
    if (variable)
        *value = fmu_get_number(&unit->variables, variable);
    return variable != NULL;
}

/* Importers write start values back. That must leave alone a parameter whose targets differ. */
static fmu_status set_number(fmu *unit, unsigned id, fmu_type type, double value)
{
    const fmu_variable *variable = find_to_write(unit, id, type);
    if (!variable)
        return FMU_ERROR;
    if (variable->role != DG_INPUT && value == fmu_get_number(&unit->variables, variable))
        return FMU_OK;
    const uint64_t limited = dg_vehicle_statistics(unit->vehicle)->saturations;
    const dg_status status = fmu_set_number(&unit->variables, variable, value, unit->errors);
    if (status != DG_OK || dg_vehicle_statistics(unit->vehicle)->saturations == limited)
        return fmu_report(unit, status);
    if (!unit->slots[id].warned)
        fmu_say(unit, FMU_WARNING, "%s%s: %g is out of range, and was limited; this is said once",
                variable->info->path, variable->suffix, value);
    unit->slots[id].warned = true;
    return FMU_WARNING;
}

/* For the caller to free. NULL, with a line in the log, if memory runs out. */
static char *text_of(const fmu *unit, const fmu_variable *variable)
{
    size_t length = 0;
    dg_get_text(unit->vehicle, variable->field, NULL, 0, &length);
    char *text = malloc(length + 1);
    if (text)
        dg_get_text(unit->vehicle, variable->field, text, length + 1, NULL);
    else
        fmu_say(unit, FMU_ERROR, "out of memory");
    return text;
}

/* The importer's text stays valid until it reads another value of that variable. */
static const char *get_text(fmu *unit, unsigned id)
{
    const fmu_variable *variable = find_to_read(unit, id, FMU_STRING);
    char *text = variable ? text_of(unit, variable) : NULL;
    if (!text)
        return NULL;
    char **kept = &unit->slots[id].text;
    if (*kept && strcmp(*kept, text) == 0) {
        free(text);
    } else {
        free(*kept);
        *kept = text;
    }
    return *kept;
}

static fmu_status set_text(fmu *unit, unsigned id, const char *text)
{
    const fmu_variable *variable = find_to_write(unit, id, FMU_STRING);
    char *present = variable ? text_of(unit, variable) : NULL;
    if (!present)
        return FMU_ERROR;
    const bool unchanged = text && strcmp(text, present) == 0;
    free(present);
    return unchanged
               ? FMU_OK
               : fmu_report(unit, dg_set_text(unit->vehicle, variable->field, text, unit->errors));
}

/* `values` are doubles, ints or texts, by the type. */
static fmu_status get_all(fmu *unit, fmu_type type, const unsigned ids[], size_t count,
                          void *values)
{
    bool valid = is_whole_call(unit, ids, count, values);
    double number;
    for (size_t i = 0; i < count && valid; i++)
        if (type == FMU_STRING)
            valid = (((const char **)values)[i] = get_text(unit, ids[i])) != NULL;
        else if (type == FMU_REAL)
            valid = get_number(unit, ids[i], type, (double *)values + i);
        else if ((valid = get_number(unit, ids[i], type, &number)))
            ((int *)values)[i] = fmu_to_integer(number);
    return valid ? FMU_OK : FMU_ERROR;
}

static fmu_status set_one(fmu *unit, fmu_type type, unsigned id, const void *values, size_t index)
{
    if (type == FMU_STRING)
        return set_text(unit, id, ((const char *const *)values)[index]);
    const double number =
        type == FMU_REAL ? ((const double *)values)[index] : ((const int *)values)[index];
    return set_number(unit, id, type, type == FMU_BOOLEAN ? number != 0 : number);
}

static fmu_status set_all(fmu *unit, fmu_type type, const unsigned ids[], size_t count,
                          const void *values)
{
    fmu_status worst = is_whole_call(unit, ids, count, values) ? FMU_OK : FMU_ERROR;
    for (size_t i = 0; i < count && worst != FMU_ERROR; i++) {
        const fmu_status status = set_one(unit, type, ids[i], values, i);
        worst = status > worst ? status : worst;
    }
    return worst;
}

#define ACCESSORS(Name, type, value)                                                              \
    fmu_status fmi2Get##Name(fmu *unit, const unsigned ids[], size_t count, value values[])       \
    {                                                                                             \
        return get_all(unit, type, ids, count, (void *)values);                                   \
    }                                                                                             \
    fmu_status fmi2Set##Name(fmu *unit, const unsigned ids[], size_t count, value const values[]) \
    {                                                                                             \
        return set_all(unit, type, ids, count, (const void *)values);                             \
    }

ACCESSORS(Real, FMU_REAL, double)
ACCESSORS(Integer, FMU_INTEGER, int)
ACCESSORS(Boolean, FMU_BOOLEAN, int)
ACCESSORS(String, FMU_STRING, const char *)

static fmu_status refuse_derivatives(const fmu *unit)
{
    return unit ? fmu_say(unit, FMU_ERROR, "this FMU neither takes nor gives derivatives")
                : FMU_ERROR;
}

fmu_status fmi2GetDirectionalDerivative(fmu *unit, const unsigned unknowns[], size_t unknown_count,
                                        const unsigned knowns[], size_t known_count,
                                        const double direction[], double derivatives[])
{
    (void)unknowns, (void)unknown_count, (void)knowns, (void)known_count;
    (void)direction, (void)derivatives;
    return refuse_derivatives(unit);
}

fmu_status fmi2SetRealInputDerivatives(fmu *unit, const unsigned ids[], size_t count,
                                       const int orders[], const double values[])
{
    (void)ids, (void)count, (void)orders, (void)values;
    return refuse_derivatives(unit);
}

fmu_status fmi2GetRealOutputDerivatives(fmu *unit, const unsigned ids[], size_t count,
                                        const int orders[], double values[])
{
    (void)ids, (void)count, (void)orders, (void)values;
    return refuse_derivatives(unit);
}
