/* What ties the suspensions of a left and a right wheel together. */
#ifndef DG_COMPONENTS_AXLE_H
#define DG_COMPONENTS_AXLE_H

#include "wheels/wheel.h"

enum {
    DG_INDEPENDENT,
    DG_SOLID
};

typedef struct dg_axle {
    int ends[2]; /* left and right: the distance to each wheel's struct */
    const dg_element *element;
    double kind, anti_roll_stiffness, anti_roll_damping, spring_spacing, damper_spacing;
    double roll_center_height, roll_steer, roll_inertia;
    const dg_array *heave_steer_table;
    double roll, anti_roll_torque;
} dg_axle;

static inline const dg_wheel *dg_axle_end(const dg_axle *axle, int end)
{
    return (const dg_wheel *)(const void *)((const char *)axle + axle->ends[end]);
}

/* Only for a wheel whose `suspension` is connected. */
static inline const dg_axle *dg_axle_of(const dg_wheel *wheel)
{
    return (const dg_axle *)(const void *)((const char *)wheel + wheel->suspension);
}

/* The other wheel's coordinate of travel, if this one is on a solid axle; else 0. */
int dg_declare_opposite(dg_wheel *wheel, dg_layout *layout);
/* Adds what the axle does to where one of its wheels is, and to how it moves. */
void dg_axle_guide(const dg_axle *axle, const dg_wheel *wheel, const dg_system *system,
                   dg_guide *guide);

#endif
