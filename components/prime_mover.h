/* What a gearbox knows of the engines and motors that drive it, and asks of them. */
#ifndef DG_COMPONENTS_PRIME_MOVER_H
#define DG_COMPONENTS_PRIME_MOVER_H

#include "component.h"

/* The first member of an engine's struct, and of a motor's. */
typedef struct dg_prime_mover {
    int next;         /* bytes to the gearbox's next one; 0 for the last */
    bool geared;      /* a gear comes between, so it does not turn with the gearbox's input */
    bool one_way;     /* it must not be turned backwards */
    bool interrupted; /* in this step the gearbox wants no torque */
    double top_speed; /* to which it can drive itself, rad/s; infinite if nothing says */
} dg_prime_mover;

/* While the model is compiled. */
void dg_transmission_add_mover(void *self, dg_prime_mover *mover, bool geared);

/* The struct that is `bytes` from another, in a block of values; NULL for 0. */
static inline void *dg_partner_at(const void *from, int bytes)
{
    return bytes ? (char *)from + bytes : NULL;
}

static inline int dg_bytes_to(const void *from, const void *partner)
{
    return partner ? (int)((const char *)partner - (const char *)from) : 0;
}

#endif
