#include "analysis/manoeuvre/fit.h"

#include <math.h>

#include "base/assert.h"

/* A pivot below this share of its diagonal is rounding error. */
#define SINGULAR 1e-13

void dg_fit_add(fit *problem, const double *factors, double value)
{
    DG_ASSERT(problem->terms > 0 && problem->terms <= FIT_MAX_TERMS);
    for (int i = 0; i < problem->terms; i++) {
        problem->right[i] += factors[i] * value;
        for (int k = 0; k < problem->terms; k++)
            problem->matrix[i][k] += factors[i] * factors[k];
    }
}

/* The matrix is positive definite, so Gauss-Jordan elimination needs no pivoting. */
bool dg_fit_solve(const fit *problem, double *solution)
{
    fit work = *problem;
    bool determined = true;
    for (int pivot = 0; pivot < work.terms && determined; pivot++) {
        determined = work.matrix[pivot][pivot] > SINGULAR * problem->matrix[pivot][pivot];
        for (int row = 0; row < work.terms && determined; row++) {
            if (row == pivot)
                continue;
            const double share = work.matrix[row][pivot] / work.matrix[pivot][pivot];
            work.right[row] -= share * work.right[pivot];
            for (int k = pivot; k < work.terms; k++)
                work.matrix[row][k] -= share * work.matrix[pivot][k];
        }
    }
    for (int i = 0; i < work.terms; i++)
        solution[i] = determined ? work.right[i] / work.matrix[i][i] : NAN;
    return determined;
}
