/* A host's ground that moves. It tells its present velocity, but a vehicle moves by one velocity
 * for all of a step, and would creep unless that matched the ground's mean. */
#ifndef DG_VEHICLE_DECKS_H
#define DG_VEHICLE_DECKS_H

#include "vehicle/vehicle.h"

/* In place of a host's body, for a touch that is not of the host's ground at all. */
extern const dg_host_body dg_not_the_hosts;

/* Once the substep is chosen: gives those touches that mean, unless their bodies are solved. */
void dg_foresee_decks(dg_vehicle *vehicle, const dg_step *step, double elapsed);

/* Gives a touch the velocity that spinning ground has where it is really met. Rows that bear on a
 * body of the solve need none of this. */
void dg_spin_to_contact(const dg_ground_query *query, dg_touch *touch, dg_vec spin);

/* A body goes straight within a step. This adds to a touch what takes it round the centre of a deck
 * instead, as far as both turn. */
void dg_ride_round(dg_touch *touch, dg_probe probe, const dg_step *step, int body, dg_vec center,
                   dg_vec spin);

#endif
