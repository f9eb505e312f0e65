/* The struct that all joints share. Their types are in types.c, and their rows in rows.c. */
#ifndef DG_COMPONENTS_JOINT_H
#define DG_COMPONENTS_JOINT_H

#include "sdk/component.h"
#include "sdk/library.h"

/* A slide or a twist, with what acts along it. */
typedef struct dg_freedom {
    double min, max, motor_speed, motor_limit, stiffness, damping, rest;
    double position, speed, force;
} dg_freedom;

typedef struct dg_joint_part {
    int parent, child;
    const dg_element *element;
    dg_vec anchor, axis;
    double locked, max_swing;
    dg_freedom slide, twist;

    double gap, load, moment, swing;
    dg_vec rotation;

    dg_pose placement; /* of its assembly, in the outermost graph's frame */
    int index;         /* among the layout's joints */
    int scratch;       /* of its Jacobians */
    dg_joint joint;
    double held[DG_JOINT_COORDINATES]; /* where a lock holds it */
    unsigned posed;   /* the freedoms that were given a target, until the vehicle has settled */
    unsigned settles; /* those that settling may move */
    double horizon;   /* half of the last long step, fading over the next two of that length, s */
    bool is_ram;      /* oil works it */
    double effort;    /* of a ram's oil along its freedom, in the last solve */

    /* For this step: by how much each coordinate's mean speed exceeds J v, as its path curves. */
    double curving[DG_JOINT_COORDINATES];
    bool has_passed; /* a stop that was left out */
} dg_joint_part;

typedef double dg_joint_jacobian[DG_JOINT_SPEEDS];

/* The rows of its element: one to hold each coordinate, these for each of slide and twist, and last
 * the stop of its swing. */
enum {
    DG_LOW_STOP,
    DG_HIGH_STOP,
    DG_MOTOR,
    DG_SPRING,
    DG_FREEDOM_ROWS
};
#define DG_JOINT_ROWS (DG_JOINT_COORDINATES + 2 * DG_FREEDOM_ROWS + 1)

#define DG_FREEDOM_ROW_NAMES(name) \
    name " 1 low_stop", name " 1 high_stop", name " 1 motor", name " 1 spring"
#define DG_JOINT_ROW_NAMES                                                              \
    "hold 1 slide", "hold 1 side_y", "hold 1 side_z", "hold 1 twist", "hold 1 swing_y", \
        "hold 1 swing_z", DG_FREEDOM_ROW_NAMES("slide"), DG_FREEDOM_ROW_NAMES("twist"), \
        "swing 1 stop"

/* Of each coordinate, from `prepare` to the end of the step. */
static inline dg_joint_jacobian *dg_joint_jacobians_of(const dg_joint_part *part,
                                                       const dg_system *system)
{
    return (dg_joint_jacobian *)(void *)(system->scratch + part->scratch);
}

/* NULL for a coordinate that is neither a free slide nor a free twist. */
static inline const dg_freedom *dg_freedom_of(const dg_joint_part *part, int coordinate)
{
    return !dg_is_freedom(&part->joint, coordinate) ? NULL
           : coordinate == DG_SLIDE                 ? &part->slide
           : coordinate == DG_TWIST                 ? &part->twist
                                                    : NULL;
}

/* types.c */

/* Its kinematics, from its fields and where its bodies' frames are with every joint at zero. */
dg_joint dg_joint_of(const dg_joint_part *part, dg_pose parent, dg_pose child);
/* Puts it at rest at `values`, where a lock then holds it. */
void dg_joint_set(dg_joint_part *part, const double *values);
extern const dg_saved dg_joint_saved[];
extern const dg_component_type dg_hinge_type, dg_prismatic_type;

/* reversal.c */

double dg_ball_alignment(const dg_joint_part *part, const dg_system *system);
/* 1, but for a ball that has swung far: that falls to 0 as its axis is reversed. */
static inline double dg_alignment(const dg_joint_part *part, const dg_system *system)
{
    return dg_is_freedom(&part->joint, DG_SWING_Y) ? dg_ball_alignment(part, system) : 1;
}
/* The share of its twist that its spring feels, at that alignment. */
static inline double dg_twist_weight(double alignment)
{
    return alignment * (2 - alignment);
}
/* After a step. */
void dg_unwind(dg_joint_part *part, const dg_system *system);
/* Its spring and damper below 1. Turns the twist's Jacobian into their row's. */
dg_row_law dg_fading_spring(const dg_joint_part *part, const dg_step *step,
                            double jacobian[DG_JOINT_SPEEDS]);

/* rows.c: the component's callbacks. */

double dg_joint_pace(const void *self, const dg_step *step, const dg_ground_query *ground);
void dg_joint_prepare(void *self, const dg_step *step, const dg_ground_query *ground);
void dg_joint_describe(void *self, const dg_step *step);
bool dg_joint_review(void *self, const dg_step *step);
void dg_joint_advance(void *self, const dg_step *step);
extern const dg_settling dg_joint_settling;
extern const char *const dg_joint_row_names[];

#endif
