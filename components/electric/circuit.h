/* A battery and the motors that are wired to its `power`. A wire is a step late, so the battery
 * deals with them directly: it hears what each wants, and allots what it has. */
#ifndef DG_COMPONENTS_CIRCUIT_H
#define DG_COMPONENTS_CIRCUIT_H

#include "sdk/prime_mover.h"

typedef enum dg_way {
    DG_DRAWN,
    DG_RETURNED,
    DG_WAYS
} dg_way;

/* A motor's end of the circuit. Powers are electric, in W, and are for this step. */
typedef struct dg_terminal {
    int next;               /* bytes from its motor to the battery's next one; 0 for the last */
    double share[DG_WAYS];  /* of its torque, as the battery empties or fills */
    double wanted[DG_WAYS]; /* with that share */
    double allowed[DG_WAYS];
} dg_terminal;

/* While the model is compiled. A follower's power comes by way of a script, so it counts among the
 * other loads, and heeds drive_limit and regeneration_limit as if they were wired to it. */
void dg_battery_add_motor(void *self, void *motor);
void dg_battery_add_follower(void *self, void *motor);

dg_terminal *dg_motor_terminal(void *self);
/* Fills its terminal's `wanted`, from the speeds at the start of the step. */
void dg_motor_ask(void *self, const dg_system *system);
/* What it drew in the step just taken; negative if it gave. */
double dg_motor_drew(const void *self, const dg_system *system);
/* What its output says that it drew. */
double dg_motor_reported(const void *self);

#endif
