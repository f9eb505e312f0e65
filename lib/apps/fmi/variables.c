#include "apps/fmi/variables.h"

#include <limits.h>

#include "base/geometry.h"
#include "fields/field.h"

#define FIRST_ANGLE 3

const char *const fmu_type_names[] = {"Real", "Integer", "Boolean", "String", "Enumeration"};

/* Text can say "none", which no number can. */
static fmu_type type_of(const dg_vehicle *vehicle, const dg_field *field, dg_role role)
{
    const dg_field_info *info = dg_field_describe(field);
    double first = 0;
    dg_get_numbers(vehicle, field, &first, 1, NULL);
    if (dg_is_indirect(info->type) || (role != DG_OUTPUT && isnan(first)))
        return FMU_STRING;
    return info->type == DG_INTEGER ? FMU_INTEGER
           : info->type == DG_BOOL  ? FMU_BOOLEAN
           : info->type == DG_ENUM  ? FMU_ENUMERATION
                                    : FMU_REAL;
}

static void add_field(dg_pool *pool, fmu_variables *variables, const dg_field *field, dg_role role)
{
    static const char *const parts[] = {".x", ".y", ".z", ".roll", ".pitch", ".yaw"};
    const dg_field_info *info = dg_field_describe(field);
    fmu_variable variable = {
        info->path, "", type_of(variables->vehicle, field, role), role, field, info, 0, 0};
    if (variable.type == FMU_STRING) {
        *DG_PUSH(pool, variables->all) = variable;
        return;
    }
    const size_t width = dg_type_width(info->type);
    const size_t part_count = info->type == DG_TRANSFORM ? DG_COUNT(parts) : width;
    for (size_t element = 0; element < info->length; element++)
        for (variable.part = 0; variable.part < part_count; variable.part++) {
            const char *index = info->array ? dg_format(pool, "[%zu]", element + 1) : "";
            variable.name = dg_format(pool, "%s%s%s", info->path, index,
                                      part_count > 1 ? parts[variable.part] : "");
            variable.unit = variable.part < FIRST_ANGLE ? info->unit : "rad";
            variable.first = element * width;
            *DG_PUSH(pool, variables->all) = variable;
        }
    if (width * info->length > variables->width)
        variables->width = width * info->length;
}

static void add_interface(dg_pool *pool, fmu_variables *variables, const dg_group *interface)
{
    const dg_field *field;
    for (size_t i = 0; (field = dg_group_field(interface, i)); i++) {
        const dg_field_info *info = dg_field_describe(field);
        if (info->role != DG_PORT)
            add_field(pool, variables, field, info->wired ? DG_OUTPUT : info->role);
    }
}

static bool is_listed(const fmu_variables *variables, const dg_field *field)
{
    DG_EACH (const fmu_variable, variable, variables->all)
        if (variable->field == field)
            return true;
    return false;
}

fmu_variables fmu_list_variables(dg_pool *pool, const dg_scene *scene, bool log_given)
{
    const dg_entrant *entrant = dg_scene_entrant(scene, 0);
    fmu_variables variables = {.vehicle = entrant->vehicle};
    const dg_group *interface;
    for (size_t i = 0; (interface = dg_model_interface(entrant->model, i)); i++)
        if (!strchr(dg_group_describe(interface)->path, '.')) /* not of an assembly */
            add_interface(pool, &variables, interface);
    const dg_column *column;
    const bool logs = log_given || !dg_scene_describe(scene)->is_graph;
    for (size_t i = 0; logs && (column = dg_scene_column(scene, i)); i++)
        if (!is_listed(&variables, column->field))
            add_field(pool, &variables, column->field, DG_OUTPUT);
    variables.numbers = DG_NEW(pool, double, variables.width);
    return variables;
}

static void read_angles(const double *transform, double angles[3])
{
    const dg_axes axes =
        dg_axes_of((dg_quat){transform[3], transform[4], transform[5], transform[6]});
    dg_store(angles, dg_angles_of(&axes));
}

double fmu_get_number(const fmu_variables *variables, const fmu_variable *variable)
{
    const double *element = variables->numbers + variable->first;
    double angles[3];
    dg_get_numbers(variables->vehicle, variable->field, variables->numbers, variables->width, NULL);
    if (variable->part < FIRST_ANGLE)
        return element[variable->part];
    read_angles(element, angles);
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
        read_angles(element, angles);
        angles[variable->part - FIRST_ANGLE] = value;
        const dg_quat q = dg_quat_from_angles(dg_load(angles));
        memcpy(element + FIRST_ANGLE, (double[]){q.x, q.y, q.z, q.w}, sizeof(double[4]));
    }
    return dg_set_numbers(variables->vehicle, variable->field, variables->numbers, count, errors);
}

int fmu_to_integer(double value)
{
    return isnan(value) ? 0 : (int)fmax(INT_MIN, fmin(value, INT_MAX));
}
