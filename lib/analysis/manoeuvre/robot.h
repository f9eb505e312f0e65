/* The driving robot. It works the clutch and the gears by itself, and is told what else to do. */
#ifndef DG_ANALYSIS_MANOEUVRE_ROBOT_H
#define DG_ANALYSIS_MANOEUVRE_ROBOT_H

#include "analysis/manoeuvre/site.h"
#include "scene/speed_controller.h"

#define TORQUE_BINS 200

typedef struct robot {
    test_site *site;
    double throttle, brake, steering; /* for the next step */
    int gear;                         /* 0 is neutral */
    bool racing;                      /* changes up by hand when the next gear pulls harder */

    dg_speed_controller speed;
    double pulling_time, easing;
    double torque_felt[TORQUE_BINS]; /* the engine's most, by its speed */
} robot;

/* Begins a run. If that fails, so does the first step. */
robot dg_robot_start(test_site *site, const run_start *start);
bool dg_robot_step(robot *self);

/* These set the controls for one step. */
void dg_robot_hold_speed(robot *self, double speed);
void dg_robot_hold_heading(robot *self);
/* Full throttle, eased while a wheel spins. */
void dg_robot_accelerate(robot *self);
/* By hand, the gear with pull to spare at a speed. A box that shifts by itself is left to. */
void dg_robot_choose_gear(robot *self, double speed);

#endif
