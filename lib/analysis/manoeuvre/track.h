/* The proving ground. A test is a series of runs, each with a new vehicle. */
#ifndef DG_ANALYSIS_MANOEUVRE_TRACK_H
#define DG_ANALYSIS_MANOEUVRE_TRACK_H

#include "analysis/manoeuvre/sheet.h"
#include "analysis/manoeuvre/subject.h"

/* How a run begins. It heads along x. */
typedef struct outset {
    double x, y, speed;
    double grade;    /* rad */
    double friction; /* 0 for the track's */
    double rate;     /* likewise */
    bool crawling;   /* in first gear and low range, with the differentials locked */
    bool in_neutral;
    bool traced; /* it is one that the figures come from, and not part of a search */
} outset;

/* Of the chassis's centre of mass, in level axes that follow its heading. */
typedef struct motion {
    double time, x, y, z, yaw, roll, pitch;
    double distance; /* along its path */
    double speed;    /* over the ground; negative when it goes backwards */
    double sideslip, yaw_rate, ax, ay;
    double steer_angle; /* of the foremost axle, less that of the rearmost */
} motion;

typedef struct track {
    const cli_call *call;
    subject car;
    const char *tuning; /* a file, or NULL */
    DG_LIST_OF(dg_setting) settings;
    double rate, mu;
    double speed, radius, lateral; /* as the user asked; 0 leaves the choice to the test */
    FILE *trace;                   /* or NULL */

    struct flat_out *flat_out; /* what is known of its performance, or NULL */
    double *upshift_speeds;    /* where a driver left each gear in that run; 0 if not */

    dg_status status; /* once it is not DG_OK, nothing more runs */
    dg_vehicle *vehicle;
    dg_ground *ground;
    double h; /* the step, s */
    double grade;
    const char *mishap; /* the first of this run, as subject_mishap tells it; or NULL */
    bool traced;
    int traced_runs;
    double inputs[CONTROLS];
    motion now, before;
} track;

/* These return false, and leave the cause in `status`, if the library refuses or fails. */

/* Makes a vehicle with the user's values. Controls may then be worked before it starts. */
bool track_prepare(track *site, const outset *start);
bool track_start(track *site, const outset *start);
bool track_step(track *site);
bool track_lay_ground(track *site, double grade, double bank, double friction);
/* By an interrupt, or by a trace that cannot be written. Steps then fail without an error. */
bool track_is_halted(const track *site);
/* Destroys the vehicle and the ground of a track. */
void track_clear(void *object);

/* Within the control's range. Does nothing if the graph lacks it. */
void track_work(track *site, control which, double value);

static inline double track_read(const track *site, const dg_field *field)
{
    return subject_read(site->vehicle, field);
}

/* The load on the wheels of one side, 1 or -1, as a share of half the weight. */
double track_side_load(const track *site, int side);
/* The greatest slip ratio of any wheel that carries load. */
double track_wheelspin(const track *site);

#endif
