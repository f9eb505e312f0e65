/* Tells a graph's author what a test needs, in lines that can be pasted into the graph. */
#ifndef DG_ANALYSIS_MANOEUVRE_ADVICE_H
#define DG_ANALYSIS_MANOEUVRE_ADVICE_H

#include "analysis/manoeuvre/parts.h"

/* What a test asks of a graph. */
enum {
    NEEDS_DRIVE = 1,
    NEEDS_BRAKES = 2,
    NEEDS_STEERING = 4,
    NEEDS_NEUTRAL = 8,
    NEEDS_BOX = 16,
    NEEDS_HANDLING = NEEDS_DRIVE | NEEDS_STEERING
};

typedef struct advice {
    const char *text; /* what to add; NULL if nothing is lacking */
    const char *file;
    int line;
} advice;

advice dg_advise(const vehicle_parts *car, dg_pool *pool, unsigned needs);

#endif
