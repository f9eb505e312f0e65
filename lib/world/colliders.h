/* What entities touch with, where they are now, and which of that may meet. */
#ifndef DG_WORLD_COLLIDERS_H
#define DG_WORLD_COLLIDERS_H

#include "physics/solver/coupling.h"
#include "world/world.h"

/* In metres: what is this near may touch within a step, whatever its speed. */
#define DG_CONTACT_MARGIN 0.02

/* A shape, or a wheel as a cylinder. All is in the world's frame. */
typedef struct dg_collider {
    dg_convex shape;
    dg_key key;
    const dg_vehicle *vehicle; /* NULL for an object */
    dg_end end;
    dg_ground_query *wheel; /* or NULL */
    double friction;
    bool is_stand_in;
    dg_vec velocity, spin; /* at its centre */
    double radius;
} dg_collider;

typedef DG_LIST_OF(dg_collider) dg_colliders;

static inline size_t dg_most_colliders(const dg_model *model)
{
    return model->solids.count + model->probing.count;
}

/* Of one of the model's `solids`. False if that has no shape. */
bool dg_collider_of_solid(const dg_vehicle *vehicle, int entity, size_t index,
                          dg_collider *collider);
/* Its shapes; and in a transaction, once its probes are aimed, its wheels. Returns how many. */
size_t dg_colliders_of(const dg_vehicle *vehicle, int entity, dg_collider *colliders);
dg_collider dg_collider_of_object(const dg_world *world, int entity, double elapsed);

static inline dg_vec dg_velocity_at(const dg_collider *collider, dg_vec point)
{
    return dg_add(collider->velocity,
                  dg_cross(collider->spin, dg_sub(point, collider->shape.center)));
}

/* As a ground's friction. A tyre's surface moves with its spin, which another's rows do not know
 * of, so it gives none. */
static inline double dg_friction_on(const dg_collider *collider)
{
    return collider->wheel ? 0 : collider->vehicle ? 1 : collider->friction;
}

/* False if they cannot be within `reach` of each other, or are of one vehicle and do not touch. */
bool dg_may_touch(const dg_collider *a, const dg_collider *b, double reach);
/* Whether any two of its own bodies could. */
bool dg_may_fold(const dg_vehicle *vehicle);

/* Two shapes, as dg_collide. A stand-in leaves to the wheels whatever they can stand on. */
bool dg_colliders_touch(const dg_collider *a, const dg_collider *b, dg_vec travel, double margin,
                        dg_manifold *manifold);
/* Where a wheel that is moved by `shift` is closest to a shape. Returns the gap, which is infinite
 * if it is beyond `reach`. */
double dg_wheel_meets(const dg_ground_query *wheel, const dg_convex *shape, dg_vec shift,
                      double reach, dg_touch *touch);
/* Leaves a wheel the best of its touches and one more. `sources` gets the place that each had, in
 * which the new one was last. */
void dg_offer_to_wheel(dg_ground_query *wheel, const dg_touch *touch,
                       int sources[DG_WHEEL_TOUCHES]);

#endif
