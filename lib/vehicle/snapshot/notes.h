/* What a restore by name says that it did, and what it refuses to do. */
#ifndef DG_VEHICLE_SNAPSHOT_NOTES_H
#define DG_VEHICLE_SNAPSHOT_NOTES_H

#include "vehicle/snapshot/restoring.h"

/* `member` may be empty. */
void dg_list(dg_restoring *r, dg_topic topic, dg_cursor path, dg_cursor member);
/* A field or some state that a script has gained, or that every component of a type has. */
void dg_list_gain(dg_restoring *r, const dg_part *part, const char *member);
/* Saved state has no place. That is an error, unless the graph says that it drops it. */
void dg_lose(dg_restoring *r, dg_cursor path, dg_cursor member, const char *reason);
bool dg_has_notes(const dg_restoring *r);
void dg_write_notes(const dg_restoring *r, dg_errors *notes);

#endif
