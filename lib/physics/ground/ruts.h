/* What soil remembers. A rut is a chain of straight pieces, each of one width and depth, so it has
 * no grid and is the same at any heading. Where pieces overlap, the deepest counts.
 *
 * A step only reads the store. What it presses is fresh, and is seen by its own vehicle alone until
 * it has succeeded. So a failed step has nothing to undo, and vehicles on many threads can share a
 * store, into which their fresh ruts are then merged in order. */
#ifndef DG_PHYSICS_GROUND_RUTS_H
#define DG_PHYSICS_GROUND_RUTS_H

#include "base/bytes.h"
#include "base/geometry.h"
#include "drivegraph.h"

/* The pieces that a store holds. Past that, it forgets the oldest. */
#define DG_VEHICLE_RUTS 16384
#define DG_WORLD_RUTS 262144
/* A reading divides its width into so many. */
#define DG_STRIPS 4

/* A store. NULL is an empty one. */
typedef struct dg_ruts dg_ruts;

/* One vehicle's dealings with ruts. All zero, until it presses one or joins a world. */
typedef struct dg_rutting {
    dg_ruts *own, *fresh;
    dg_ruts *shared;   /* its world's, in place of its own; or NULL */
    bool lacks_memory; /* a rut could not be pressed, so the step must fail */
} dg_rutting;

/* Across a strip of ground, from right to left. Its surface is lower by the sum of the two, m. */
typedef struct dg_rut_section {
    double pressed[DG_STRIPS]; /* the soil bears the pressure of this sinkage without yielding */
    double dug[DG_STRIPS];     /* what spinning has taken away */
} dg_rut_section;

/* ---- In a step. Points are in the world, on the surface as it was before any rut. ---- */

/* The section of that width through `point`, square to `heading`, whose length and z do not count.
 * Running gear that reads a tenth of its width or more ahead of what it has pressed, in the
 * direction of travel, does not meet its own fresh rut. `rutting` may be NULL. */
void dg_read_ruts(const dg_rutting *rutting, dg_vec point, dg_vec heading, double width,
                  dg_rut_section *section);
/* Depths count from that surface, and not from an earlier rut. Nothing is kept if the rut that is
 * there is as deep. Press about every half metre, and not in every step. `rutting` may be NULL. */
void dg_press_rut(dg_rutting *rutting, dg_vec from, dg_vec to, double width, double pressed,
                  double dug);

/* ---- After it ---- */

/* Moves its fresh ruts into its store. If that is shared, any that it made before go there too. */
void dg_keep_fresh_ruts(dg_rutting *rutting);
void dg_drop_fresh_ruts(dg_rutting *rutting);

static inline const dg_ruts *dg_store_of(const dg_rutting *rutting)
{
    return rutting->shared ? rutting->shared : rutting->own;
}

/* ---- Stores ---- */

/* Maps one, unless it exists. Its pages take memory only as they fill. False if that is refused. */
bool dg_ruts_provide(dg_ruts **ruts, size_t capacity);
void dg_ruts_destroy(dg_ruts *ruts);
void dg_ruts_clear(dg_ruts *ruts);
/* In bytes. */
size_t dg_ruts_memory(const dg_ruts *ruts);

dg_rut_range dg_ruts_range(const dg_ruts *ruts);
bool dg_ruts_get(const dg_ruts *ruts, uint64_t number, dg_rut *rut);

/* Appends its pieces as reals, the oldest first. */
void dg_ruts_save(const dg_ruts *ruts, dg_bytes *bytes);
/* Whether bytes from a file could be those. */
bool dg_ruts_are_sound(dg_cursor saved);
/* Replaces its pieces. The store must exist if there are any. */
void dg_ruts_restore(dg_ruts *ruts, dg_cursor saved);

#endif
