/* The track of ISO 3888-2, and one run through it. */
#ifndef DG_ANALYSIS_MANOEUVRE_LANES_H
#define DG_ANALYSIS_MANOEUVRE_LANES_H

#include "analysis/manoeuvre/robot.h"

#define LANES 3
#define GATES_PER_LANE 13 /* where its edges are checked: at most a metre apart */
#define GATES (LANES * GATES_PER_LANE)
/* Room to the left and the right of each gate, then the load left on the lighter side. */
#define MARGINS (2 * GATES + 1)

#define KNOTS 15
#define KNOT_SPACING 4.5 /* m */
#define CHOICES (KNOTS + 1)

/* x runs from the entry, and y from the middle of the first lane. */
typedef struct lane {
    double start, length, right, width;
} lane;

/* What a driver chooses: the steering input at each knot along x, then the y to enter at. */
typedef struct plan {
    double speed;
    double choices[CHOICES];
} plan;

typedef struct passage {
    bool finished;           /* it came out at the far end on its wheels */
    double margins[MARGINS]; /* m; negative where it is over the line */
    double clearance;        /* the least of the gates' */
    bool clean;
    double entry_speed, exit_speed, peak_ay, peak_roll;
} passage;

void dg_lanes_lay_out(lane lanes[LANES], double vehicle_width);
passage dg_lanes_drive(test_site *site, const lane lanes[LANES], const plan *line, double rate,
                       bool traced);

#endif
