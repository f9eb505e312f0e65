/* Snapshots: all of a vehicle's or a scene's state, saved and restored. What follows a restore is
 * what followed the save, bit for bit, on the same ground and with the same inputs. */
#ifndef DRIVEGRAPH_SNAPSHOT_H
#define DRIVEGRAPH_SNAPSHOT_H

#include "errors.h"

DG_BEGIN_API

typedef struct dg_snapshot dg_snapshot;

/* An empty one. Saving into it again reuses its memory. */
DG_API dg_status dg_snapshot_create(dg_snapshot **snapshot, dg_errors *errors);
DG_API void dg_snapshot_destroy(dg_snapshot *snapshot);

/* Before the start, between steps or after the stop. All but the ground is saved. The snapshot then
 * refers to the vehicle's model, and can be used only while that lives. DG_FAILED if a script holds
 * what cannot be saved; any failure leaves the snapshot empty. */
DG_API dg_status dg_vehicle_save(dg_vehicle *vehicle, dg_snapshot *snapshot, dg_errors *errors);
/* Into any vehicle, started or not; fastest if it has the same model. If its graph or its scripts
 * differ, everything is restored by name, and DG_BAD_INPUT names any state that would be lost. Any
 * failure leaves the vehicle as it was. Several threads may restore from one snapshot. */
DG_API dg_status dg_vehicle_restore(dg_vehicle *vehicle, const dg_snapshot *snapshot,
                                    dg_errors *errors);
/* What its latest restore, or its scene's, started afresh or found edited. NULL past the last. */
DG_API const dg_error *dg_restore_note(const dg_vehicle *vehicle, size_t index);

/* The same for a running scene: its vehicles, its clock, its drivers and its events. */
DG_API dg_status dg_scene_save(dg_scene *scene, dg_snapshot *snapshot, dg_errors *errors);
/* In place of dg_scene_start, or at any time after it. The scene then runs to its own duration. */
DG_API dg_status dg_scene_restore(dg_scene *scene, const dg_snapshot *snapshot, dg_errors *errors);

/* The bytes of a state file, which other processes and later releases can read. They are valid
 * until the snapshot changes. */
DG_API dg_status dg_snapshot_encode(dg_snapshot *snapshot, const void **bytes, size_t *size,
                                    dg_errors *errors);
/* Copies such bytes, after which the snapshot refers to no model. DG_BAD_INPUT, with the snapshot
 * unchanged, if they are damaged. */
DG_API dg_status dg_snapshot_decode(dg_snapshot *snapshot, const void *bytes, size_t size,
                                    dg_errors *errors);
/* The same two, with a file. One that exists is replaced only once the new one is whole. */
DG_API dg_status dg_snapshot_write(dg_snapshot *snapshot, const char *file, dg_errors *errors);
DG_API dg_status dg_snapshot_read(dg_snapshot *snapshot, const char *file, dg_errors *errors);

DG_END_API

#endif
