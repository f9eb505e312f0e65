/* The FMU's binary. It has the library inside it, and its instances share nothing. */
#ifndef DG_APPS_FMI_INSTANCE_H
#define DG_APPS_FMI_INSTANCE_H

#include <string.h>

#include "apps/fmi/fmi2.h"
#include "apps/fmi/variables.h"

/* Bits, so that a call can name all those in which it is allowed. */
typedef enum fmu_phase {
    FMU_INSTANTIATED = 1,
    FMU_INITIALIZING = 2,
    FMU_RUNNING = 4,
    FMU_TERMINATED = 8,
    FMU_ANY_PHASE = 15
} fmu_phase;

/* What is kept for each variable. */
typedef struct fmu_slot {
    char *text; /* that the importer was last given */
    bool warned;
} fmu_slot;

struct fmu {
    char *name;
    char guid[FMU_GUID_LENGTH + 1];
    fmu_callbacks callbacks;
    bool logs_scripts;
    dg_errors *errors;
    dg_errors *notes; /* those that have been logged */

    dg_package *package;
    dg_context *context;
    dg_scene *scene;
    dg_vehicle *vehicle;
    fmu_variables variables;
    fmu_slot *slots;

    fmu_phase phase;
    double time;            /* the importer's; the vehicle's own begins at 0 */
    double stop_time;       /* by that clock; infinite unless the importer gives one */
    bool previewing;        /* it was started only to read outputs while initializing */
    dg_snapshot *unstarted; /* from just before that */
    dg_snapshot *pristine;
};

/* Logs a line, and returns `status`. */
fmu_status fmu_say(const fmu *unit, fmu_status status, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
/* Logs and clears the instance's errors, and returns the status that goes with the library's. */
fmu_status fmu_report(const fmu *unit, dg_status status);
/* False, with a line in the log, unless the instance is in one of these phases. */
bool fmu_allows(const fmu *unit, const char *call, unsigned phases);

/* The scene has set the vehicle up, and has no further part. */
dg_status fmu_start(const fmu *unit);
/* While initializing, an importer may read outputs and then still set what they depend on. The
 * first starts the vehicle, if it has yet to be, and the second takes that back. */
dg_status fmu_begin_preview(fmu *unit);
dg_status fmu_end_preview(fmu *unit);

#endif
