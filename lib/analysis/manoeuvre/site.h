/* The proving ground. A test is a series of runs, each with a new vehicle. */
#ifndef DG_ANALYSIS_MANOEUVRE_SITE_H
#define DG_ANALYSIS_MANOEUVRE_SITE_H

#include "analysis/manoeuvre/parts.h"

/* How a run begins. It heads along x. */
typedef struct run_start {
    double x, y, speed;
    double grade;    /* rad */
    double friction; /* 0 for the site's */
    double rate;     /* likewise */
    bool crawling;   /* in first gear and low range, with the differentials locked */
    bool in_neutral;
    bool traced; /* it is one that the figures come from, and not part of a search */
} run_start;

/* Of the chassis's centre of mass, in level axes that follow its heading. */
typedef struct motion {
    double time, x, y, z, yaw, roll, pitch;
    double distance; /* along its path */
    double speed;    /* over the ground; negative when it goes backwards */
    double sideslip, yaw_rate, ax, ay;
    double steer_angle; /* of the foremost axle, less that of the rearmost */
} motion;

typedef struct test_site {
    dg_pool *pool;
    dg_errors *errors;
    dg_manoeuvre_def def; /* of which the tuning, the settings and the callbacks are used */
    size_t preset_count;  /* the first so many settings, which act before the tuning */
    vehicle_parts car;
    double rate, mu;
    double speed, radius, lateral; /* as the user asked; 0 leaves the choice to the test */

    struct flat_out *flat_out; /* what is known of its performance, or NULL */
    double *upshift_speeds;    /* where a driver left each gear in that run; 0 if not */

    dg_status status;    /* once it is not DG_OK, nothing more runs */
    bool cancelled;      /* by the host, so that every step fails */
    dg_vehicle *vehicle; /* after a failure the last one stays, so a test can always read it */
    dg_ground *ground;
    double h; /* the step, s */
    double grade;
    const char *instability; /* the first of this run, to follow "it", as in "overturns"; or NULL */
    bool traced;
    int traced_runs;
    motion now, before;
} test_site;

/* Ends in NULL. */
extern const char *const dg_trace_columns[];

/* These return false, and leave the cause in `status`, if the library refuses or fails. */

/* Makes a vehicle with the user's values. Controls may then be worked before it starts. */
bool dg_site_prepare(test_site *site, const run_start *start);
bool dg_site_start(test_site *site, const run_start *start);
bool dg_site_step(test_site *site);
bool dg_site_lay_ground(test_site *site, double grade, double bank, double friction);
/* Destroys its vehicle and its ground. */
void dg_site_clear(test_site *site);

/* Within the control's range. Does nothing if the graph lacks it. */
void dg_site_work(test_site *site, dg_control which, double value);

static inline double site_read(const test_site *site, const dg_field *field)
{
    return dg_read_number(site->vehicle, field);
}

/* The load on the wheels of one side, 1 or -1, as a share of half the weight. */
double dg_site_side_load(const test_site *site, int side);
/* The greatest slip ratio of any wheel that carries load. */
double dg_site_wheelspin(const test_site *site);

#endif
