/* The memory that a vehicle borrows in order to tune, start or step. */
#ifndef DG_VEHICLE_SCRATCH_H
#define DG_VEHICLE_SCRATCH_H

#include "vehicle/vehicle.h"

/* Lays scratch out over `memory`, which begins a cache line and need not be zeroed. Returns its
 * size; with NULL, that is all that it does. */
size_t dg_scratch_lend(dg_vehicle *vehicle, void *memory);
void dg_scratch_take_back(dg_vehicle *vehicle);

static inline size_t dg_whole_lines(size_t size)
{
    return size + -size % DG_CACHE_LINE;
}

static inline unsigned char *dg_next_line(void *memory)
{
    return (unsigned char *)memory + -(uintptr_t)memory % DG_CACHE_LINE;
}

#endif
