/* A vehicle's joints while it is placed: which of them settle, and where they put its bodies. */
#ifndef DG_VEHICLE_JOINTS_H
#define DG_VEHICLE_JOINTS_H

#include "vehicle/vehicle.h"

/* Chooses the freedoms that settling may move: those that carry weight to wheels or springs, unless
 * they have just been posed. */
void dg_free_joints(dg_vehicle *vehicle);
/* Puts every body where its joints say, from the chassis. */
void dg_hang_bodies(dg_vehicle *vehicle);
/* The body with wheels that is ahead of a waist, if the chassis is behind it; or DG_NO_BODY. */
int dg_front_frame(const dg_vehicle *vehicle);

#endif
