/* A tyre file, by itself. */
#ifndef DRIVEGRAPH_TIRE_H
#define DRIVEGRAPH_TIRE_H

#include "errors.h"

DG_BEGIN_API

typedef struct dg_tire_info {
    double nominal_load; /* FNOMIN times LFZO, in N */
} dg_tire_info;

/* Reads a Magic Formula .tir file: PAC2002, 5.2 or 6.1. */
DG_API dg_status dg_tire_load(const dg_context *context, const char *file, dg_tire **tire,
                              dg_errors *errors);
DG_API void dg_tire_destroy(dg_tire *tire);
DG_API const dg_tire_info *dg_tire_describe(const dg_tire *tire);
/* What was assumed where the file is silent. NULL past the last. */
DG_API const dg_error *dg_tire_note(const dg_tire *tire, size_t index);
/* Stores Fx, Fy and Mz, steady at its nominal speed, in SI units and the file's own signs. */
DG_API dg_status dg_tire_forces(const dg_tire *tire, double load, double slip_ratio,
                                double slip_angle, double camber, double forces[3],
                                dg_errors *errors);

DG_END_API

#endif
