/* A kind of test. Each is one file that defines one of these, and one line in manoeuvre.c. */
#ifndef DG_ANALYSIS_MANOEUVRE_PROCEDURE_H
#define DG_ANALYSIS_MANOEUVRE_PROCEDURE_H

#include "analysis/manoeuvre/advice.h"
#include "analysis/manoeuvre/robot.h"

typedef struct procedure {
    const char *name, *title;
    /* Fills the sheet, or says on it why it cannot. */
    void (*run)(test_site *site, sheet *page);
    unsigned needs;
    const char *options; /* those of "speed", "radius" and "lateral" that it takes */
} procedure;

/* Where between two samples a value was passed, from 0 to 1. */
static inline double crossing(double before, double now, double value)
{
    return now == before ? 1 : dg_clamp((value - before) / (now - before), 0, 1);
}

#endif
