/* Postures: jointed bodies, posed without simulating. */
#ifndef DRIVEGRAPH_POSTURE_H
#define DRIVEGRAPH_POSTURE_H

#include "values.h"

DG_BEGIN_API

typedef struct dg_joint_target {
    const char *joint; /* its path */
    int coordinate;    /* 0 for its position; 1 for a cylindrical joint's angle */
    double value;      /* m or rad; an angle counts whole turns */
} dg_joint_target;

typedef struct dg_posture_def {
    size_t size;
    const char *reference; /* the body that stays put [the chassis] */
    const dg_joint_target *targets;
    size_t target_count;
    uint32_t extra_iterations; /* beyond a thousand */
    bool respect_ground;       /* keeps wheels and boxes out of it; the vehicle must have started */
} dg_posture_def;

typedef struct dg_posture_info {
    double max_violation; /* of a joint, a range or a target, in m or rad */
} dg_posture_info;

typedef struct dg_body_place {
    const char *body; /* its path */
    double pose[7];   /* in the world; for a vehicle that has not started, in the graph's frame */
} dg_body_place;

enum dg_posture_flag {
    DG_KEEP_VELOCITIES = 1, /* all go on as one with the reference, and nothing settles */
    DG_DO_NOT_SETTLE = 2    /* the bodies stay exactly as computed, though their weight has moved */
};

/* Reads "waist" or "spindle.angle", and a value that may carry a unit. */
DG_API dg_status dg_joint_target_parse(const dg_model *model, const dg_setting *setting,
                                       dg_joint_target *target, dg_errors *errors);
/* Moves a copy of the vehicle's joints to the targets, and the others as little as they can.
 * DG_FAILED for a target that is out of range, out of reach or in conflict. */
DG_API dg_status dg_posture_compute(const dg_vehicle *vehicle, const dg_posture_def *def,
                                    dg_posture **posture, dg_errors *errors);
/* Destroy it before its model. */
DG_API void dg_posture_destroy(dg_posture *posture);
DG_API const dg_posture_info *dg_posture_describe(const dg_posture *posture);
/* These enumerate, and return NULL past the last. */
DG_API const dg_body_place *dg_posture_body(const dg_posture *posture, size_t index);
DG_API const dg_joint_target *dg_posture_coordinate(const dg_posture *posture, size_t index);
/* Puts a vehicle of the same model into it, at rest and settled on its wheels; locks and motors
 * hold it there. A vehicle that has not started will start in it. */
DG_API dg_status dg_posture_apply(const dg_posture *posture, dg_vehicle *vehicle, unsigned flags,
                                  dg_errors *errors);

DG_END_API

#endif
