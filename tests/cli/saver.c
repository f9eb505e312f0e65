/* A host that leaves signals as they are, and saves through the library: saver KIND GRAPH FILE.
 * With SYNC_FAILS set, the disk reports a fault when a file is synced. */
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "drivegraph.h"

int fsync(int file);

int fsync(int file)
{
    (void)file;
    errno = EIO;
    return getenv("SYNC_FAILS") ? -1 : 0;
}

static bool save_state(dg_vehicle *vehicle, const char *file, dg_errors *errors)
{
    dg_snapshot *snapshot = NULL;
    const bool saved = dg_vehicle_start(vehicle, NULL, errors) == DG_OK &&
                       dg_snapshot_create(&snapshot, errors) == DG_OK &&
                       dg_vehicle_save(vehicle, snapshot, errors) == DG_OK &&
                       dg_snapshot_write(snapshot, file, errors) == DG_OK;
    dg_snapshot_destroy(snapshot);
    return saved;
}

static bool save_tuning(dg_vehicle *vehicle, const char *file, dg_errors *errors)
{
    const dg_setting change = {"chassis.mass", "2 t", NULL, 0};
    return dg_vehicle_apply(vehicle, &change, 1, errors) == DG_OK &&
           dg_vehicle_save_tuning(vehicle, file, errors) == DG_OK;
}

int main(int count, char **words)
{
    if (count != 4)
        return 2;
    dg_errors *errors = dg_errors_create();
    dg_model *model = NULL;
    dg_vehicle *vehicle = NULL;
    const bool saved =
        dg_model_load(NULL, words[2], &model, errors) == DG_OK &&
        dg_vehicle_create(model, &vehicle, errors) == DG_OK &&
        (strcmp(words[1], "state") == 0 ? save_state : save_tuning)(vehicle, words[3], errors);
    fputs(dg_errors_text(errors), stderr);
    dg_vehicle_destroy(vehicle);
    dg_model_destroy(model);
    dg_errors_destroy(errors);
    return !saved;
}
