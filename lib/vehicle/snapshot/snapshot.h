/* A snapshot has two forms. An image is a copy of a vehicle's memory: quick, and good for its model
 * alone. A file is made of named records, and is turned into an image to be restored. */
#ifndef DG_VEHICLE_SNAPSHOT_SNAPSHOT_H
#define DG_VEHICLE_SNAPSHOT_SNAPSHOT_H

#include "vehicle/snapshot/archive.h"
#include "vehicle/vehicle.h"

/* What a vehicle has outside its block of state. */
typedef struct dg_vitals {
    dg_phase phase;
    uint64_t seed;
    dg_vec gravity;
    dg_statistics statistics;
    double time_error, dt;
} dg_vitals;

typedef struct dg_image {
    const dg_model *model;
    dg_vitals vitals;
    dg_bytes state;   /* the block */
    dg_bytes arrays;  /* that are not the model's: each one's place in the block, and its bytes */
    dg_bytes sources; /* for each script: its hash, and its code if that was reloaded */
    dg_bytes scripts; /* a block for each, once they have started */

    /* If it was made from a file: */
    dg_bytes unsaved; /* the index of each field that has the graph's value, and not a saved one */
    dg_errors notes;
} dg_image;

struct dg_snapshot {
    dg_image *images;
    size_t count, capacity;
    dg_bytes scene; /* its own records, if it is of a scene */
    dg_bytes file;  /* may be empty if there are images */
    char *path;     /* that the file was read from, for messages; may be NULL */
};

/* image.c */

void dg_image_free(dg_image *image);
/* These two leave the scripts' data out. The second is false, with nothing changed, for lack of
 * room. */
void dg_capture_mechanics(dg_image *image, dg_vehicle *vehicle);
bool dg_impose_mechanics(const dg_image *image, dg_vehicle *vehicle);
bool dg_image_is_whole(const dg_image *image);
dg_status dg_capture(dg_image *image, dg_vehicle *vehicle, dg_errors *errors);
void dg_put_vitals(dg_vehicle *vehicle, const dg_vitals *vitals);
/* The next of an image's sources. It is empty but for its hash, unless it was reloaded. */
dg_code dg_take_source(dg_cursor *sources);
/* Whether it is of the vehicle's model, and of its scripts as they now are. */
bool dg_image_suits(const dg_image *image, const dg_vehicle *vehicle);
/* For one that suits. The vehicle takes its notes, as being about `where`. */
dg_status dg_impose(const dg_image *image, dg_vehicle *vehicle, dg_where where, dg_errors *errors);

/* records.c */

dg_status dg_write_image(dg_archive *archive, const dg_image *image);
/* Makes an image that suits `target`. */
dg_status dg_read_image(dg_archive *archive, const dg_vehicle *target, dg_image *image);

/* file.c */

/* Writes a snapshot's images. */
dg_status dg_write_file(const dg_snapshot *snapshot, dg_bytes *file, dg_errors *errors);
/* Of a file that has been checked. */
dg_cursor dg_records_of(const dg_bytes *file);

/* snapshot.c */

void dg_snapshot_clear(dg_snapshot *snapshot);
/* Adds an image, or empties the snapshot. */
dg_status dg_snapshot_add(dg_snapshot *snapshot, dg_vehicle *vehicle, dg_errors *errors);
/* Fills the empty `made` with images for these vehicles, and any records of a scene. If the
 * snapshot's own will do, it does nothing. Either way, `suited` is then the one to use. */
dg_status dg_snapshot_suit(const dg_snapshot *snapshot, dg_vehicle *const *vehicles, size_t count,
                           dg_snapshot *made, const dg_snapshot **suited, dg_errors *errors);
/* Frees what it holds, but not itself. */
void dg_snapshot_release(dg_snapshot *snapshot);

static inline dg_where dg_snapshot_where(const dg_snapshot *snapshot)
{
    return (dg_where){snapshot->path, 0};
}

#endif
