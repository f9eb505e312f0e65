/* Scripts in a file. Beside its data, each has what a fresh start would give it, by which a later
 * version of the script tells its state from its constants. */
#ifndef DG_VEHICLE_SNAPSHOT_SCRIPTS_H
#define DG_VEHICLE_SNAPSHOT_SCRIPTS_H

#include "vehicle/snapshot/restoring.h"

/* Starts the vehicle's scripts, and so comes last. */
void dg_write_scripts(dg_archive *archive, dg_vehicle *spare, const dg_image *image);
/* True if every script is as it was saved. The image then has their data. */
bool dg_copy_scripts(dg_restoring *r, dg_archive *archive);
/* Otherwise: starts the spare's, and gives them what they can take. */
bool dg_adapt_scripts(dg_restoring *r, dg_archive *archive);

#endif
