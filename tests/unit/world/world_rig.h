/* Scenes that have a world. */
#ifndef DG_TESTS_WORLD_RIG_H
#define DG_TESTS_WORLD_RIG_H

#include "rig.h"

/* crate.xml is a uniform cube of 1 m and 100 kg. truck.xml is the rig's, with its rear wheels
 * driven, and `more` elements. */
void add_crate_and_truck(const char *more);
#define CRATE_MASS 100.0
#define WORLD_TRUCK ((truck){2, 2, NULL})

/* Loads and starts it, in place of the rig's scene. `keys` are those after its rate. */
dg_status try_world(double rate, const char *keys);
void start_world(double rate, const char *keys);
void step_world(void);
void run_world(double seconds);
dg_world *world(void);
/* Of "ID/PATH". */
double of(const char *path);

#endif
