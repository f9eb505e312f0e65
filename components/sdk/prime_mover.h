/* What a gearbox knows of the engines and motors that drive it and asks of them, and of the
 * running gear that it drives. */
#ifndef DG_COMPONENTS_SDK_PRIME_MOVER_H
#define DG_COMPONENTS_SDK_PRIME_MOVER_H

#include "sdk/component.h"

/* Part of the state of an engine, and of a motor. Speeds are in rad/s. */
typedef struct dg_prime_mover {
    int shaft;
    bool interrupted;   /* in this step a gearbox wants no torque */
    double top_speed;   /* to which it can drive itself; infinite if nothing says */
    double stall_speed; /* NaN if it may turn backwards */
} dg_prime_mover;

/* These belong to the model. They give places in bytes from the gearbox's struct. */
typedef struct dg_reduction {
    int ratio;                       /* of a part between the two */
    const struct dg_reduction *next; /* towards the gearbox */
} dg_reduction;

typedef struct dg_supply {
    int mover;
    const dg_reduction *reductions;
    const struct dg_supply *next;
} dg_supply;

typedef struct dg_running_gear {
    int part;
    const dg_component_type *type;
    const struct dg_running_gear *next;
} dg_running_gear;

/* While the model is compiled. */
void dg_transmission_add_running_gear(void *self, dg_running_gear *gear);
void dg_transmission_add_supply(void *self, dg_supply *supply);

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
