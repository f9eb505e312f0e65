/* Linear least squares, by the normal equations. */
#ifndef DG_ANALYSIS_MANOEUVRE_FIT_H
#define DG_ANALYSIS_MANOEUVRE_FIT_H

#include <stdbool.h>

#define FIT_MAX_TERMS 20

/* Start from `(fit){.terms = n}`. */
typedef struct fit {
    int terms;
    double matrix[FIT_MAX_TERMS][FIT_MAX_TERMS], right[FIT_MAX_TERMS];
} fit;

/* Asks that factors . solution = value. */
void dg_fit_add(fit *problem, const double *factors, double value);
/* False, with NaN throughout, if what was asked does not determine it. */
bool dg_fit_solve(const fit *problem, double *solution);

#endif
