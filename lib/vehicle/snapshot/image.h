/* Copies a vehicle's memory out, and in again. */
#ifndef DG_VEHICLE_SNAPSHOT_IMAGE_H
#define DG_VEHICLE_SNAPSHOT_IMAGE_H

#include "vehicle/snapshot/archive.h"
#include "vehicle/vehicle.h"

/* What a vehicle has outside its block of state. */
typedef struct dg_run_state {
    dg_phase phase;
    uint64_t seed;
    dg_vec gravity;
    dg_statistics statistics;
    double time_error, dt;
} dg_run_state;

typedef struct dg_image {
    const dg_model *model;
    dg_run_state run_state;
    dg_bytes state;   /* the block */
    dg_bytes arrays;  /* that are not the model's: each one's place in the block, and its bytes */
    dg_bytes sources; /* for each script: its hash, and its code if that was reloaded */
    dg_bytes scripts; /* a block for each, once they have started */
    dg_bytes ruts;    /* its own */

    /* If it was made from a file: */
    dg_bytes unsaved; /* the index of each field that has the graph's value, and not a saved one */
    dg_errors notes;
} dg_image;

void dg_image_free(dg_image *image);
/* These two leave out the scripts' data and the ruts. The second is false, with nothing changed,
 * for lack of room. */
void dg_capture_mechanics(dg_image *image, dg_vehicle *vehicle);
bool dg_restore_mechanics(const dg_image *image, dg_vehicle *vehicle);
bool dg_image_is_whole(const dg_image *image);
dg_status dg_capture(dg_image *image, dg_vehicle *vehicle, dg_errors *errors);
void dg_put_run_state(dg_vehicle *vehicle, const dg_run_state *run_state);
/* The next of an image's sources. It is empty but for its hash, unless it was reloaded. */
dg_code dg_take_source(dg_cursor *sources);
/* Whether it is of the vehicle's model, and of its scripts as they now are. */
bool dg_image_matches(const dg_image *image, const dg_vehicle *vehicle);
/* For one that suits. The vehicle takes its notes, as being about `where`. */
dg_status dg_restore_image(const dg_image *image, dg_vehicle *vehicle, dg_where where,
                           dg_errors *errors);

#endif
