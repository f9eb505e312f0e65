#include "apps/fmi/variables.h"

#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define FIRST_ANGLE 3

const char *const fmu_type_names[] = {"Real", "Integer", "Boolean", "String", "Enumeration"};

/* Text can say "none", which no number can. */
static fmu_type type_of(const dg_vehicle *vehicle, const dg_field *field, dg_role role)
{
    const dg_field_info *info = dg_field_describe(field);
    double first = 0;
    dg_get_numbers(vehicle, field, &first, 1, NULL);
    if (info->type == DG_LIST || info->type == DG_TABLE || info->type == DG_MAP ||
        info->type == DG_STRING || (role != DG_OUTPUT && isnan(first)))
        return FMU_STRING;
    return info->type == DG_INTEGER ? FMU_INTEGER
           : info->type == DG_BOOL  ? FMU_BOOLEAN
           : info->type == DG_ENUM  ? FMU_ENUMERATION
                                    : FMU_REAL;
}

/* An input needs a number to start from, so an unset one is given that with which it would. */
static void set_unset_input(const dg_entrant *entrant, const dg_field *field)
{
    dg_vehicle *vehicle = entrant->vehicle;
    dg_snapshot *unstarted = NULL;
    double value = 0;
    if (dg_get(vehicle, field, &value) != DG_OK || !isnan(value))
        return;
    if (dg_snapshot_create(&unstarted, NULL) == DG_OK &&
        dg_vehicle_save(vehicle, unstarted, NULL) == DG_OK &&
        dg_vehicle_start(vehicle, entrant->placement, NULL) == DG_OK) {
        dg_get(vehicle, field, &value);
        dg_vehicle_restore(vehicle, unstarted, NULL);
        dg_set(vehicle, field, value, NULL);
    }
    dg_snapshot_destroy(unstarted);
}

static bool add_field(fmu_variables *variables, const dg_field *field, dg_role role)
{
    static const char *const parts[] = {".x", ".y", ".z", ".roll", ".pitch", ".yaw"};
    const dg_field_info *info = dg_field_describe(field);
    const fmu_type type = type_of(variables->vehicle, field, role);
    const bool is_text = type == FMU_STRING;
    const size_t width = is_text                      ? 1
                         : info->type == DG_TRANSFORM ? 7
                         : info->type == DG_VECTOR    ? 3
                                                      : 1;
    const size_t part_count = width == 7 ? 6 : width, length = is_text ? 1 : info->length;
    fmu_variable *items =
        realloc(variables->items, (variables->count + length * part_count + 1) * sizeof *items);
    if (!items)
        return false;
    variables->items = items;
    for (size_t i = 0; i < length * part_count; i++) {
        const size_t element = i / part_count, part = i % part_count;
        const char *unit = part < FIRST_ANGLE ? info->unit : "rad";
        fmu_variable *v = &items[variables->count++];
        *v = (fmu_variable){"", unit, type, role, field, info, element * width, part};
        const int used = info->array && !is_text ? sprintf(v->suffix, "[%zu]", element + 1) : 0;
        sprintf(v->suffix + used, "%s", part_count > 1 ? parts[part] : "");
    }
    if (width * length > variables->width)
        variables->width = width * length;
    return true;
}

static bool add_interface(fmu_variables *variables, const dg_entrant *entrant,
                          const dg_group *interface)
{
    const dg_field *field;
    for (size_t i = 0; (field = dg_group_field(interface, i)); i++) {
        const dg_field_info *info = dg_field_describe(field);
        if (info->role == DG_INPUT && !info->wired)
            set_unset_input(entrant, field);
        if (info->role != DG_PORT &&
            !add_field(variables, field, info->wired ? DG_OUTPUT : info->role))
            return false;
    }
    return true;
}

static bool is_listed(const fmu_variables *variables, const dg_field *field)
{
    FMU_EACH (variable, *variables)
        if (variable->field == field)
            return true;
    return false;
}

bool fmu_list_variables(const dg_scene *scene, bool log_given, fmu_variables *variables)
{
    const dg_entrant *entrant = dg_scene_entrant(scene, 0);
    *variables = (fmu_variables){.vehicle = entrant->vehicle, .width = 1};
    const dg_group *interface;
    for (size_t i = 0; (interface = dg_model_interface(entrant->model, i)); i++)
        if (!strchr(dg_group_describe(interface)->path, '.') && /* not of an assembly */
            !add_interface(variables, entrant, interface))
            return false;
    const dg_column *column;
    const bool logs = log_given || !dg_scene_describe(scene)->is_graph;
    for (size_t i = 0; logs && (column = dg_scene_column(scene, i)); i++)
        if (!is_listed(variables, column->field) && !add_field(variables, column->field, DG_OUTPUT))
            return false;
    variables->numbers = calloc(variables->width, sizeof(double));
    return variables->numbers != NULL;
}

void fmu_free_variables(fmu_variables *variables)
{
    free(variables->items);
    free(variables->numbers);
}

double fmu_get_number(const fmu_variables *variables, const fmu_variable *variable)
{
    const double *element = variables->numbers + variable->first;
    double angles[3];
    dg_get_numbers(variables->vehicle, variable->field, variables->numbers, variables->width, NULL);
    if (variable->part < FIRST_ANGLE)
        return element[variable->part];
    dg_rotation_to_angles(element + FIRST_ANGLE, angles);
    return angles[variable->part - FIRST_ANGLE];
}

dg_status fmu_set_number(const fmu_variables *variables, const fmu_variable *variable, double value,
                         dg_errors *errors)
{
    double *element = variables->numbers + variable->first, angles[3];
    size_t count = 0;
    dg_get_numbers(variables->vehicle, variable->field, variables->numbers, variables->width,
                   &count);
    if (variable->part < FIRST_ANGLE) {
        element[variable->part] = value;
    } else {
        dg_rotation_to_angles(element + FIRST_ANGLE, angles);
        angles[variable->part - FIRST_ANGLE] = value;
        dg_rotation_from_angles(angles, element + FIRST_ANGLE);
    }
    return dg_set_numbers(variables->vehicle, variable->field, variables->numbers, count, errors);
}

int fmu_to_integer(double value)
{
    return isnan(value) ? 0 : (int)fmax(INT_MIN, fmin(value, INT_MAX));
}
