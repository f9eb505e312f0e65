/* Entities come and go. */
#ifndef DG_WORLD_ENTITIES_H
#define DG_WORLD_ENTITIES_H

#include "world/world.h"

/* Makes room in each list for one more. */
bool dg_make_room(dg_world *world);
/* Each of these is DG_NO_ENTITY if it is not in this world. */
int dg_entity_of_vehicle(const dg_world *world, const dg_vehicle *vehicle);
int dg_entity_of_object(const dg_world *world, const dg_object *object);
/* Takes out the vehicles that have been destroyed. */
void dg_sweep_vacancies(dg_world *world);

#endif
