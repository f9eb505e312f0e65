/* A vehicle, a ground and a rate, all drawn from one seed. */
#ifndef DG_TESTS_TRIAL_H
#define DG_TESTS_TRIAL_H

#include "base/random.h"
#include "vehicle/vehicle.h"

#define GRAVITY 9.81
#define MOST_AXLES 5

typedef struct trial {
    uint64_t dice;
    bool driven;   /* or else it has no source of energy */
    bool tracked;  /* it has tracks in place of axles */
    bool lossless; /* it has no dampers, drag or gear losses, which could hide a gain */
    dg_writer graph, road, terrain;
    int names; /* given so far */

    bool on_plane; /* of one material */
    int axles;
    double mass, radius; /* of the chassis, and of a wheel */
    double torque;       /* that would about spin one wheel */
} trial;

/* One draw to a statement, since the order of a call's arguments is the compiler's choice. */

static inline double uniform(trial *t, double low, double high)
{
    return dg_lerp(low, high, dg_random_share(&t->dice));
}

/* Uniform in the logarithm. */
static inline double spread(trial *t, double low, double high)
{
    return low * pow(high / low, uniform(t, 0, 1));
}

static inline int pick(trial *t, int count)
{
    return (int)uniform(t, 0, count);
}

static inline bool chance(trial *t, double share)
{
    return uniform(t, 0, 1) < share;
}

typedef struct name {
    char text[48];
} name;

/* writing.c: an element is begun, given attributes, and ended. */

name begin(trial *t, const char *type);
void number(trial *t, const char *field, double value);
/* Leaves it at its default half of the time. */
void perhaps(trial *t, const char *field, double low, double high);
/* The same, and always in a lossless vehicle. */
void loss(trial *t, const char *field, double low, double high);
void vector(trial *t, const char *field, dg_vec value);
/* One of `words`, which have spaces between them. Returns its place. */
int choice(trial *t, const char *field, const char *words);
void end(trial *t);
name port(name part, const char *field);
void join(trial *t, name from, name to);
/* For a context, whose user is the trial: the files that it has written or may name. */
bool read_file(void *user, const char *path, const void **bytes, size_t *size);

/* vehicles.c, drivelines.c and grounds.c */

void draw_vehicle(trial *t);
/* `wheels` are left and right, for each axle in turn. */
void draw_driveline(trial *t, name chassis, const name *wheels);
void draw_ground(trial *t);

/* circuits.c. `flow` is about what the circuit will carry. */

name draw_valve(trial *t, double flow, const name ends[2]);
/* A motor behind a shut valve needs these, or its load could burst it. */
void draw_cross_reliefs(trial *t, double pressure, const name ends[2]);
/* Relief and check valves, a tank, and perhaps hoses and accumulators. */
void draw_protection(trial *t, double pressure, double flow, const name ends[2]);
void draw_ram(trial *t, name hinge, double x);

/* energy.c */

/* At the end of a step, in joules. */
typedef struct energy {
    double least, most; /* the total, as the integrator keeps it with tyres pressed or landing */
    double lead;        /* by how much it would differ if all were read half a step later */
    double unrest;      /* in the wheels' travel and the bodies' turning */
    double turning;     /* the first-order error of axes that turn through the substep */
    double in_tires;    /* what they hold */
    double pressing;    /* the work of their loads over a substep */
    double box_loads;   /* N */
} energy;

typedef struct reading {
    double kinetic, potential, in_tires;
} reading;

energy energy_of(dg_vehicle *vehicle, double dt);

/* tracks.c */

void draw_tracks(trial *t, name chassis, dg_vec size, name tracks[2]);
void move_track_back(void *track, const dg_system *system, double time);
/* Once it has been prepared for a step. */
void add_track(const void *track, const dg_system *system, reading *sum);
void add_track_doubts(const void *track, const dg_system *system, energy *e);

#endif
