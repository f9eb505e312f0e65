/* What ties the suspensions of a left and a right wheel together. */
#ifndef DG_COMPONENTS_AXLE_H
#define DG_COMPONENTS_AXLE_H

#include "wheels/wheels.h"

enum {
    DG_INDEPENDENT,
    DG_SOLID
};

typedef struct dg_axle {
    int ends[2]; /* left and right: the distance to each wheel's `self` */
    int tandem;  /* the distance to the one that has its springs; 0 without one */
    const dg_element *element;
    double kind, anti_roll_stiffness, anti_roll_damping, spring_spacing, damper_spacing;
    double roll_center_height, roll_steer, roll_inertia;
    const dg_array *heave_steer_table;
    double roll, anti_roll_torque;
} dg_axle;

/* One wheel of a batch. */
typedef struct dg_wheel {
    dg_wheels *batch;
    int lane;
} dg_wheel;

#define DG_OWN(wheel, member) ((wheel).batch->member[(wheel).lane])
#define DG_OWN_VEC(wheel, member) dg_lane(&(wheel).batch->member, (wheel).lane)

static inline dg_wheel dg_axle_end(const dg_axle *axle, int end)
{
    const void *self = (const char *)axle + axle->ends[end];
    return (dg_wheel){dg_batched(self), dg_lane_of(self)};
}

static inline double dg_loaded_radius(dg_wheel wheel)
{
    return DG_OWN(wheel, tire.radius) - dg_flattening(wheel.batch, wheel.lane);
}

/* Only for a wheel whose `suspension` is connected. */
static inline const dg_axle *dg_axle_of(const dg_wheels *w, int lane)
{
    DG_ASSERT(w->suspension[lane]);
    return (const dg_axle *)(const void *)((const char *)&w->lanes.numbers[lane] +
                                           w->suspension[lane]);
}

/* Of a spring's motion, the share that comes from the wheel on its own side. */
double dg_own_spring_share(const dg_axle *axle, const dg_system *system);
/* The coordinate of travel of the wheel at the other end. */
int dg_declare_opposite(dg_wheels *w, int lane, dg_layout *layout);
/* Adds what their axles do to where wheels are, and to how they move. */
void dg_axles_guide(const dg_wheels *w, const dg_system *system, dg_guides *guides);
/* The guides' `shift` alone, for the lanes that are on axles. */
void dg_axles_shift(const dg_wheels *w, const dg_system *system, dg_vec4 *shift);

#endif
