/* The test driver, who works the clutch and the gears by feel, and is told what else to do. */
#ifndef DG_ANALYSIS_MANOEUVRE_DRIVER_H
#define DG_ANALYSIS_MANOEUVRE_DRIVER_H

#include "analysis/manoeuvre/track.h"

#define TORQUE_BINS 200

typedef struct driver {
    track *site;
    double throttle, brake, steering; /* for the next step */
    int gear;                         /* 0 is neutral */
    bool racing;                      /* changes up by hand when the next gear pulls harder */

    double pedal_trim, felt_speed, pulling_time, easing;
    double torque_felt[TORQUE_BINS]; /* the engine's most, by its speed */
} driver;

/* Begins a run. If that fails, so does the first step. */
driver driver_start(track *site, const outset *start);
bool driver_step(driver *self);

/* These set the controls for one step. */
void driver_hold_speed(driver *self, double speed);
void driver_hold_heading(driver *self);
/* Full throttle, eased while a wheel spins. */
void driver_accelerate(driver *self);
/* By hand, the gear with pull to spare at a speed. A box that shifts by itself is left to. */
void driver_choose_gear(driver *self, double speed);

#endif
