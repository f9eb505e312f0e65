/* An FMU's variables. FMI 2.0 has only scalars, so a field may make several. The command and the
 * FMU both list them here, and a variable's place in the list is its value reference. */
#ifndef DG_APPS_FMI_VARIABLES_H
#define DG_APPS_FMI_VARIABLES_H

#include <drivegraph.h>

/* In resources/, beside the package. */
#define FMU_GUID_FILE "guid"
#define FMU_GUID_LENGTH 38

/* The categories of the log. */
#define FMU_LOG_ERROR "logStatusError"
#define FMU_LOG_WARNING "logStatusWarning"
#define FMU_LOG_SCRIPTS "logScripts"

typedef enum fmu_type {
    FMU_REAL,
    FMU_INTEGER,
    FMU_BOOLEAN,
    FMU_STRING,
    FMU_ENUMERATION /* is exchanged as an integer */
} fmu_type;

extern const char *const fmu_type_names[];

typedef struct fmu_variable {
    char suffix[32]; /* of its name, after the field's path: "[2].x" */
    const char *unit;
    fmu_type type;
    dg_role role; /* an output, for whatever the importer may only read */
    const dg_field *field;
    const dg_field_info *info;
    size_t first; /* of its element, among the field's numbers */
    size_t part;  /* of a vector or a transform: x, y, z, roll, pitch, yaw */
} fmu_variable;

typedef struct fmu_variables {
    fmu_variable *items;
    size_t count;
    dg_vehicle *vehicle;
    double *numbers; /* room for the widest field */
    size_t width;
} fmu_variables;

#define FMU_EACH(variable, variables)                      \
    for (const fmu_variable *variable = (variables).items; \
         variable && variable < (variables).items + (variables).count; variable++)

/* The graph's own interfaces; and what is logged, if it is a scene or `log_given`. False if memory
 * runs out. Free them in either case. */
bool fmu_list_variables(const dg_scene *scene, bool log_given, fmu_variables *variables);
void fmu_free_variables(fmu_variables *variables);

/* These two are for any variable but a string. */
double fmu_get_number(const fmu_variables *variables, const fmu_variable *variable);
dg_status fmu_set_number(const fmu_variables *variables, const fmu_variable *variable, double value,
                         dg_errors *errors);
/* The nearest that an Integer can hold; 0 for NaN. */
int fmu_to_integer(double value);

#endif
