/* What the benchmarks share: a clock, a landscape, and two drives at 60 Hz in which the host writes
 * the controls at every step. */
#ifndef DG_BENCH_COURSE_H
#define DG_BENCH_COURSE_H

#include <drivegraph.h>

#define RATE 60
#define STEPS (60 * RATE)
#define LAP_STEPS (15 * RATE)
/* The field for laps has this many samples each way, a metre apart and centred on the origin. */
#define FIELD_SIDE 256

enum {
    THROTTLE,
    BRAKE,
    STEERING,
    GEAR,
    CONTROLS
};

typedef struct cockpit {
    const dg_field *controls[CONTROLS], *speed;
} cockpit;

extern dg_errors *errors;

/* Prints the errors and exits, unless the status is DG_OK. */
void require(dg_status status);
/* Of this thread's work, which other load on the machine does not add to. */
double microseconds(void);
double wall_microseconds(void);
/* Sorts them. */
double median(double *values, size_t count);

/* Hills with slopes up to 15 %, and ripples. */
double landscape(double x, double y);
/* Writes it as a `.bin` heightmap, a metre between samples and centred on the origin. */
void write_landscape(const char *file, int side);
dg_ground *load_field(void);

cockpit find_cockpit(const dg_model *model);
/* Takes a started vehicle through a minute of launch, shifts, a slalom, braking and standstill.
 * Returns the mean time of a step in microseconds. */
double drive(const dg_model *model, dg_vehicle *vehicle);

/* A lap weaves round a circle at up to 9 m/s, and ends in a stop. */
void lap_controls(int step, double speed, double controls[CONTROLS]);
dg_placement lap_start(int index);
dg_vehicle *enter_lap(const dg_model *model, const dg_ground *field, int index);
void step_lap(const cockpit *c, dg_vehicle *vehicle, int step);

/* A parameter that is given a new value in every step, too near its own to change the drive. */
typedef struct knob {
    const dg_field *field;
    double value;
} knob;

knob find_knob(const dg_model *model, const dg_vehicle *vehicle, const char *path);
void turn_knob(const knob *k, dg_vehicle *vehicle, int step);

/* Many on their laps, stepped by one call on one thread. */
typedef struct pack {
    int count;
    dg_vehicle **vehicles;
    dg_fleet *fleet;
    double *speeds, (*controls)[CONTROLS];
} pack;

pack enter_pack(const dg_model *model, const dg_ground *field, int count);
void step_pack(const pack *p, int step);
void destroy_pack(const pack *p);

#endif
