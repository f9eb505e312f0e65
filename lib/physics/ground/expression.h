/* Arithmetic in x and y, compiled so that it gives tangents and bounds on curvature, four places at
 * a time. */
#ifndef DG_PHYSICS_GROUND_EXPRESSION_H
#define DG_PHYSICS_GROUND_EXPRESSION_H

#include "physics/collision/heightfield.h"

#define DG_MAX_OPERATIONS 128

/* constant + scale * an earlier result + the sum, over x and y, of
 * linear * coordinate + square * (coordinate - center)^2 */
typedef struct dg_operand {
    double constant, linear[2], square[2], center[2];
    double scale;
    int result; /* counted from 1; 0 for none */
} dg_operand;

typedef enum dg_operator {
    DG_COPY,
    DG_EXP,
    DG_LOG,
    DG_SIN,
    DG_ATAN,
    DG_SQRT,
    DG_RECIPROCAL,
    DG_PRODUCT,
    DG_MAXIMUM
} dg_operator;

/* Its result is weight * kind(a, b) + carry * the result `carried`. */
typedef struct dg_operation {
    dg_operator kind;
    dg_operand a, b;
    double weight, carry;
    int carried;
} dg_operation;

/* Its value is the last result. */
typedef DG_LIST_OF(dg_operation) dg_expression;

/* From Lua's notation: numbers, x, y, pi, + - * / ^, and abs, atan, cos, exp, log, max, min, sin,
 * sqrt and tan. NULL if there is anything else, or too much. */
dg_expression *dg_expression_parse(dg_pool *pool, const char *text);

/* These take the expression as `user`. */
dg_height_fn dg_expression_at;
dg_tangents_fn dg_expression_tangents;

#endif
