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
    bool lacks_memory;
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

/* ---- notes.c ---- */

/* `member` may be empty. */
void dg_list(dg_restoring *r, dg_topic topic, dg_cursor path, dg_cursor member);
/* A field or some state that a script has gained, or that every component of a type has. */
void dg_list_gain(dg_restoring *r, const dg_part *part, const char *member);
/* Saved state has no place. That is an error, unless the graph says that it drops it. */
void dg_lose(dg_restoring *r, dg_cursor path, dg_cursor member, const char *reason);
bool dg_has_notes(const dg_restoring *r);
void dg_write_notes(const dg_restoring *r, dg_errors *notes);

/* ---- matching.c ---- */

void dg_match_components(dg_restoring *r, dg_archive *components);

/* ---- fields.c ---- */

void dg_write_fields(dg_archive *archive, dg_vehicle *vehicle, const dg_part *part);
void dg_read_fields(dg_restoring *r, const dg_part *part);
/* Reads its outputs again, after something has written to them. */
void dg_reread_outputs(dg_restoring *r, const dg_part *part);
void dg_write_latches(dg_archive *archive, dg_vehicle *vehicle);
void dg_read_latches(dg_restoring *r, dg_archive *archive);

/* ---- mechanics.c ---- */

void dg_write_mechanics(dg_archive *archive, dg_vehicle *vehicle, const dg_part *part);
void dg_read_mechanics(dg_restoring *r, const dg_part *part);
/* Shafts that have been joined since take the speed that keeps their momentum. Needs a tuning. */
void dg_join_shafts(dg_restoring *r);

/* ---- rows.c ---- */

void dg_archive_rows(dg_archive *archive, const dg_system *system, const dg_part *part);

/* ---- scripts.c ---- */

/* Starts the vehicle's scripts, and so comes last. */
void dg_write_scripts(dg_archive *archive, dg_vehicle *spare, const dg_image *image);
/* True if every script is as it was saved. The image then has their data. */
bool dg_copy_scripts(dg_restoring *r, dg_archive *archive);
/* Otherwise: starts the spare's, and gives them what they can take. */
bool dg_adapt_scripts(dg_restoring *r, dg_archive *archive);

/* ---- additions.c ---- */

/* Starts the components that the snapshot lacks, at the speeds of their neighbours. */
bool dg_start_additions(dg_restoring *r);

/* ---- records.c ---- */

dg_status dg_write_image(dg_archive *archive, const dg_image *image);
/* Makes an image that suits `target`. */
dg_status dg_read_image(dg_archive *archive, const dg_vehicle *target, dg_image *image);

#endif
