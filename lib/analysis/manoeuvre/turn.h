/* Steady turns, for the steady circle and the step steer. */
#ifndef DG_ANALYSIS_MANOEUVRE_TURN_H
#define DG_ANALYSIS_MANOEUVRE_TURN_H

#include "analysis/manoeuvre/robot.h"

/* Ways to lose a turn, to follow "it". */
#define TURN_UNSETTLED "does not settle"
#define TURN_LACKS_POWER "runs out of power"
#define TURN_SPINS "oversteers and spins"
#define TURN_LIFTS "lifts its inner wheels"
#define TURN_UNSTABLE "jack-knifes, or overturns its trailer"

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

/* One step at a speed. Returns how the turn is lost, or NULL while it is held. */
const char *dg_turn_step(turn *bend, double speed);
/* Drives until it has been steady for three seconds. */
const char *dg_turn_settle(turn *bend, double speed, turn_point *point);

#endif
