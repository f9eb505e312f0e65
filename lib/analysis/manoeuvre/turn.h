/* Steady turns, for the steady circle and the step steer. */
#ifndef DG_ANALYSIS_MANOEUVRE_TURN_H
#define DG_ANALYSIS_MANOEUVRE_TURN_H

#include "analysis/manoeuvre/robot.h"

typedef enum turn_state {
    TURN_HELD,
    TURN_UNSETTLED,
    TURN_LACKS_POWER,
    TURN_SPINS_WHEEL,
    TURN_RUNS_WIDE,
    TURN_SPINS,
    TURN_LIFTS,
    TURN_UNSTABLE
} turn_state;

/* Start with the first two, and the rest zero. */
typedef struct turn {
    robot *self;
    double curvature; /* positive to the left, 1/m */
    double trim;      /* the steering input that it has found to give that */
    double first_trim;
    double pace;                 /* the speed that it aims at, on its way to the one asked for */
    double wide_time, slow_time; /* for which it has been failing so */
} turn;

/* Means over a second, signed as for a left turn. */
typedef struct turn_point {
    double speed, yaw_rate, ay, steer_angle, steering_input, roll, sideslip;
} turn_point;

/* One step at a speed. Anything but TURN_HELD means that the turn is lost. */
turn_state dg_turn_step(turn *bend, double speed);
/* Drives until it has been steady for three seconds. */
turn_state dg_turn_settle(turn *bend, double speed, turn_point *point);
/* To follow "it", as in "runs wide". */
const char *dg_turn_failure(turn_state state);

#endif
