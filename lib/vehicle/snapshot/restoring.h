/* Reading a vehicle's records by name, into a graph that may have changed since they were written.
 * All of it is done on a spare vehicle, of which an image is then taken. */
#ifndef DG_VEHICLE_SNAPSHOT_RESTORING_H
#define DG_VEHICLE_SNAPSHOT_RESTORING_H

#include "vehicle/snapshot/image.h"

/* What a restore has to say. Each is one note, with a list of names. */
typedef enum dg_topic {
    DG_REWRITTEN,
    DG_AFRESH,
    DG_EDITED,
    DG_OVERRULED,
    DG_UNSURE,
    DG_LEFT_OUT,
    DG_TOPICS
} dg_topic;

typedef struct dg_listing {
    char text[400];
    size_t length;
    bool is_cut;
} dg_listing;

/* A component, and what the snapshot has of it. */
typedef struct dg_match {
    dg_archive records; /* not `found` if it starts afresh */
    dg_cursor path;     /* in the snapshot */
} dg_match;

typedef struct dg_restoring {
    dg_vehicle *spare;
    const dg_vehicle *target;
    dg_image *image;
    dg_errors *errors;
    dg_match *matches; /* for each component */
    bool *known;       /* for each coordinate: the snapshot has its speed */
    bool has_started;
    bool rewired;
    bool reshaped; /* a body or a joint has been moved in the graph */
    dg_listing listings[DG_TOPICS];
} dg_restoring;

static inline dg_match *dg_match_of(const dg_restoring *r, const dg_part *part)
{
    DG_ASSERT(part->group.model == r->spare->model);
    return &r->matches[part->group.index];
}

static inline dg_cursor dg_path_of(const dg_part *part)
{
    return dg_spelling(part->group.info.path);
}

#endif
