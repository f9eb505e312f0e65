/* What the benchmarks share: a clock, and a minute's drive at 60 Hz through launch, shifts, a
 * slalom, braking and standstill, with the host writing the controls at every step. */
#ifndef DG_BENCH_COURSE_H
#define DG_BENCH_COURSE_H

#include <drivegraph.h>

#define RATE 60
#define STEPS (60 * RATE)

extern dg_errors *errors;

/* Prints the errors and exits, unless the status is DG_OK. */
void require(dg_status status);
double microseconds(void);
/* Sorts them. */
double median(double *values, size_t count);
/* Drives a started vehicle, and returns the mean time of a step in microseconds. */
double drive(const dg_model *model, dg_vehicle *vehicle);

#endif
