/* Between an image and its records. Both ways lead through a spare vehicle, so that nothing here
 * knows how a block of state is laid out. */
#ifndef DG_VEHICLE_SNAPSHOT_RECORDS_H
#define DG_VEHICLE_SNAPSHOT_RECORDS_H

#include "vehicle/snapshot/image.h"

dg_status dg_write_image(dg_archive *archive, const dg_image *image);
/* Makes an image that suits `target`. */
dg_status dg_read_image(dg_archive *archive, const dg_vehicle *target, dg_image *image);

#endif
