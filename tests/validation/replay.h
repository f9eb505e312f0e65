/* Drives a vehicle through one of the reference runs, and reads figures from what it did. */
#ifndef DG_VALIDATION_REPLAY_H
#define DG_VALIDATION_REPLAY_H

#include <drivegraph.h>

typedef enum channel {
    TIME,
    DISTANCE, /* along the first heading */
    VX,
    GROUND_SPEED,
    SIDESLIP,
    YAW_RATE,
    AY,
    ROLL,
    PITCH,
    ENGINE_RPM,
    GEAR,
    FRONT_LOAD,
    AXLE_ANGLE, /* one for each axle: the mean of its two wheels */
    CHANNELS = AXLE_ANGLE + 4
} channel;

/* A row at time 0, and one after each step. */
typedef struct trace {
    size_t count;
    double (*rows)[CHANNELS];
} trace;

/* Each of these ends the program if it does not know a name, or if the simulation fails. */

/* Free its rows. */
trace replay(const char *graph, const char *name, double rate);
/* NaN if what the figure waits for never happens. */
double figure_of(const trace *t, const char *name);

_Noreturn void fail(const char *what, const char *name);

#endif
