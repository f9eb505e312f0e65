/* A scene's `expect`: what must hold as it runs. lib/analysis/test.c judges that. */
#ifndef DG_SCENE_EXPECT_H
#define DG_SCENE_EXPECT_H

#include "scene/comparison.h"
#include "scene/gauges.h"

/* Compares a gauge with `number`, or with `number` times another gauge. */
typedef struct dg_claim {
    const char *text;
    dg_gauge gauge;
    const dg_gauge *other; /* or NULL */
    dg_comparison comparison;
    double number;
    double margin, share; /* within which it is equal: in its unit, and of the right side */
    const char *unit;     /* as it was written, for messages */
    double scale;         /* from that to the gauge's */
} dg_claim;

/* In the order of their keys. */
typedef enum dg_quantifier {
    DG_AT,
    DG_ALWAYS,
    DG_EVER,
    DG_NEVER
} dg_quantifier;

/* Of one number. A list or a pattern makes one for each. */
typedef struct dg_expectation {
    dg_where where;
    dg_quantifier quantifier;
    dg_claim claim;
    const dg_claim *guard; /* `while`, or NULL */
    double from, until;    /* both are `at`; the end of the run is infinite */
} dg_expectation;

/* Once the fleet is read. */
void dg_read_expectations(dg_scene_reader *r, const dg_yaml *root);

#endif
