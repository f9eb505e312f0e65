/* The pedals, by a PID controller that looks a little ahead. It knows nothing of the vehicle but
 * how it responds. A scene's driver and a manoeuvre's both use it. */
#ifndef DG_SCENE_SPEED_CONTROLLER_H
#define DG_SCENE_SPEED_CONTROLLER_H

#include <stdbool.h>

#define DG_SPEED_PREVIEW 0.35 /* s */

/* All zero is one that has not begun. */
typedef struct dg_speed_controller {
    double trim;       /* the integral term */
    double felt_speed; /* lags the true one, which gives the derivative term */
    bool has_begun;
} dg_speed_controller;

/* Speeds along `way`, which is 1 forward and -1 in reverse. Neither is negative. */
typedef struct dg_speed_target {
    int way;
    double now, ahead; /* at present, and after DG_SPEED_PREVIEW */
} dg_speed_target;

typedef struct dg_pedals {
    double throttle, brake;
} dg_pedals;

/* For a step of `h`, from the vehicle's forward `speed`. A target of 0 is held on the brake. */
dg_pedals dg_control_speed(dg_speed_controller *controller, double speed, dg_speed_target target,
                           double h);

#endif
