/* Vehicles. */
#ifndef DRIVEGRAPH_VEHICLE_H
#define DRIVEGRAPH_VEHICLE_H

#include "errors.h"

DG_BEGIN_API

typedef struct dg_placement {
    size_t size;
    double x, y, z; /* the chassis's centre of mass */
    double yaw;
    double speed;   /* forward; wheels, shafts, gear and engine start to match */
    bool has_z;     /* settle on the ground below z, not the topmost; if unsettled, start at z */
    bool unsettled; /* at zero travel and not in equilibrium */
    double roll, pitch; /* if unsettled */
} dg_placement;

typedef struct dg_statistics {
    double time;
    uint64_t steps;
    uint64_t substeps;       /* more than the steps only where the ground called for it */
    uint64_t factorizations; /* of the system's matrix; one a step at best */
    uint64_t unconverged;    /* solves that ended at their limit of passes */
    uint64_t saturations;    /* values that arrived out of range and were limited */
    const dg_field *last_saturated;
    size_t memory; /* bytes in use, Lua's included */
} dg_statistics;

/* A vehicle with the graph's values, on level ground of friction 1, not yet started. */
DG_API dg_status dg_vehicle_create(const dg_model *model, dg_vehicle **vehicle, dg_errors *errors);
DG_API void dg_vehicle_destroy(dg_vehicle *vehicle);

/* The ground must outlive its use. NULL restores the default. */
DG_API dg_status dg_vehicle_set_ground(dg_vehicle *vehicle, const dg_ground *ground);
/* In m/s^2, downwards [9.81]. */
DG_API dg_status dg_vehicle_set_gravity(dg_vehicle *vehicle, double gravity);
/* For all that is random, from the next start on [0]. */
DG_API dg_status dg_vehicle_set_seed(dg_vehicle *vehicle, uint64_t seed);

/* Checks that the present values make sense together, as starting would, but runs nothing. */
DG_API dg_status dg_vehicle_check(dg_vehicle *vehicle, dg_errors *errors);
/* Runs on_simulation_start and paused_update, then places the vehicle (NULL: at rest at the
 * origin). Outputs then hold the state at time 0. */
DG_API dg_status dg_vehicle_start(dg_vehicle *vehicle, const dg_placement *placement,
                                  dg_errors *errors);
/* Advances by `dt` seconds, which may differ on every call. Starts the vehicle if need be. */
DG_API dg_status dg_vehicle_step(dg_vehicle *vehicle, double dt, dg_errors *errors);
/* Runs on_simulation_stop. Fields stay readable; only a reset lets it run again. */
DG_API dg_status dg_vehicle_stop(dg_vehicle *vehicle, dg_errors *errors);
/* Back to before the start, keeping the inputs, parameters and constants that were written. */
DG_API dg_status dg_vehicle_reset(dg_vehicle *vehicle);
/* Moves a running vehicle, in the posture that it has. Its clock and scripts go on. */
DG_API dg_status dg_vehicle_place(dg_vehicle *vehicle, const dg_placement *placement,
                                  dg_errors *errors);
/* Adds a force at a point (NULL: the centre of mass) and a torque to the chassis, for the next
 * step. All are in the world's frame, and any may be NULL. */
DG_API dg_status dg_vehicle_push(dg_vehicle *vehicle, const double force[3], const double point[3],
                                 const double torque[3], dg_errors *errors);
DG_API const dg_statistics *dg_vehicle_statistics(dg_vehicle *vehicle);

/* Reads the vehicle's script files again, replaces the scripts whose text has changed, and counts
 * them in `reloaded`, which may be NULL. The vehicle keeps its state, and each script the data that
 * it has changed. The model and its other vehicles are not affected.
 *
 * DG_BAD_INPUT, with all the old scripts still running, if a new one does not load, declares other
 * fields, or fails in a trial step. */
DG_API dg_status dg_vehicle_reload_scripts(dg_vehicle *vehicle, size_t *reloaded,
                                           dg_errors *errors);

DG_END_API

#endif
