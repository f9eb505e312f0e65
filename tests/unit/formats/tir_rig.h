/* What the suites of tyre files share: a plain 6.1 tyre in memory, and changes to it. */
#ifndef DG_TESTS_TIR_RIG_H
#define DG_TESTS_TIR_RIG_H

#include "physics/tire/fit.h"
#include "rig.h"

/* The plain tyre at its nominal load. It has no shifts, no curvature and no combined slip. */
#define TIR_LOAD 4000.0
#define TIR_RADIUS 0.3
#define TIR_MU_X 1.2
#define TIR_MU_Y 1.0
#define TIR_SHAPE_X 1.6
#define TIR_SHAPE_Y 1.4
#define TIR_KX 20.0    /* over the load */
#define TIR_KY (-16.0) /* likewise */
#define TIR_TRAIL 0.03

/* Changes to it. */
#define TIR_COMBINED " RBX1=12 RBX2=10 RCX1=1 RBY1=9 RBY2=7 RCY1=1 "
#define TIR_LOPSIDED                                                                            \
    " PHX1=0.002 PVX1=0.01 PEX1=0.3 PEX4=0.2 PDX2=-0.1 PHY1=0.003 PVY1=0.02 PVY3=-0.3 PKY6=-1 " \
    "PEY1=-0.5 PEY3=0.2 PDY2=-0.15 PDY3=2 RVY1=0.03 RVY5=1.9 RVY6=10 QDZ6=0.002 QDZ8=-0.1 "     \
    "QBZ9=10 QHZ1=0.002 SSZ1=0.01 SSZ2=0.03 "

typedef struct tir_forces {
    double x, y, moment;
} tir_forces;

/* Each change is KEY=value, and the last for a key wins. "KEY=-" leaves the key out. */
const char *tir_text(const char *changes);

/* These replace the tyre under test, which is the file "t.tir". */
dg_status try_tir(const char *content);
const dg_tire *load_tir(const char *changes);

tir_forces forces_at(double load, double kappa, double alpha, double gamma);
/* The same tyre, as a wheel holds it. */
const dg_tire_fit *tir_formula(void);
/* A line each. */
const char *tir_notes(void);
const char *shipped_tir(void);

#endif
