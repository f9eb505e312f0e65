/* A ground answers queries. A built-in one is a shape, which finds the touches, under materials,
 * which complete them. A host's is a callback. */
#ifndef DG_PHYSICS_GROUND_GROUND_H
#define DG_PHYSICS_GROUND_GROUND_H

#include "physics/ground/shape.h"

typedef struct dg_material {
    double friction;
    const dg_soil *soil; /* NULL if it is rigid */
} dg_material;

/* A rectangle of the map, with its lower bounds and without its upper ones. */
typedef struct dg_patch {
    double x[2], y[2];
    dg_material material;
} dg_patch;

struct dg_ground {
    dg_ground_fn *answer; /* a host's */
    void *user;
    dg_ground_info info;

    const dg_ground_shape *shape; /* NULL for a host's */
    dg_material material;
    DG_LIST_OF(dg_patch) patches; /* later ones lie on top */
    dg_errors *notes;
    dg_pool pool; /* holds its parts, unless it belongs to a scene */
};

/* The plane z = 0, with friction 1. */
extern const dg_ground dg_level_ground;
/* Ends in NULL. */
extern const char *const dg_soil_names[];

/* Makes it a built-in ground of that shape. */
void dg_ground_set_shape(dg_ground *ground, const dg_ground_shape *shape);

/* Clears the answers, asks, and checks what comes back. False and an error if it is unusable. */
bool dg_ground_ask(const dg_ground *ground, dg_ground_query *const *queries, size_t count,
                   dg_errors *errors);
/* A short cut for four wheels. Returns the lanes, as bits, that have exactly one touch, the same as
 * dg_ground_ask would give. The others are left to that. */
unsigned dg_ground_ask_wheels(const dg_ground *ground, const dg_wheel_probes *wheels,
                              dg_wheel_touches *touches);
/* The first ground below `from`. `touch` has no normal if there is none. `asker` may be NULL. */
bool dg_ground_plumb(const dg_ground *ground, const dg_vehicle *asker, dg_vec from, dg_touch *touch,
                     dg_errors *errors);

/* Whether there is one, and forces move it. */
static inline bool dg_is_loose(const dg_host_body *body)
{
    if (!body)
        return false;
    const double(*turns)[3] = body->inverse_inertia;
    return body->inverse_mass + turns[0][0] + turns[1][1] + turns[2][2] > 0;
}

static inline bool dg_is_found(const dg_touch *touch)
{
    return dg_length(dg_load(touch->normal)) > 0;
}

#endif
