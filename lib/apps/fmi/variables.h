/* An FMU's variables. FMI 2.0 has only scalars, so a field may make several. The command and the
 * FMU both list them here, and a variable's place in the list is its value reference. */
#ifndef DG_APPS_FMI_VARIABLES_H
#define DG_APPS_FMI_VARIABLES_H

#include "base/text.h"
#include "drivegraph.h"

typedef enum fmu_type {
    FMU_REAL,
    FMU_INTEGER,
    FMU_BOOLEAN,
    FMU_STRING,
    FMU_ENUMERATION /* is exchanged as an integer */
} fmu_type;

extern const char *const fmu_type_names[];

typedef struct fmu_variable {
    const char *name, *unit;
    fmu_type type;
    dg_role role; /* an output, for whatever the importer may only read */
    const dg_field *field;
    const dg_field_info *info;
    size_t first; /* of its element, among the field's numbers */
    size_t part;  /* of a vector or a transform: x, y, z, roll, pitch, yaw */
} fmu_variable;

typedef struct fmu_variables {
    DG_LIST_OF(fmu_variable) all;
    dg_vehicle *vehicle;
    double *numbers; /* room for the widest field */
    size_t width;
} fmu_variables;

/* The graph's own interfaces; and what is logged, if it is a scene or `log_given`. */
fmu_variables fmu_list_variables(dg_pool *pool, const dg_scene *scene, bool log_given);

/* These two are for any variable but a string. */
double fmu_get_number(const fmu_variables *variables, const fmu_variable *variable);
dg_status fmu_set_number(const fmu_variables *variables, const fmu_variable *variable, double value,
                         dg_errors *errors);
/* The nearest that an Integer can hold; 0 for NaN. */
int fmu_to_integer(double value);

#endif
